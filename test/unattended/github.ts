// A loopback stand-in for GitHub's pull request API, over a real bare repository.
import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export const TOKEN = "test-token";
const PULLS = "/repos/ada/brain/pulls";
const BODY_LIMIT = 65_536;

export async function startGitHub(bare: string) {
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Hub", "-c", "user.email=hub@example.invalid", ...args], {
      cwd: bare,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  const tipOf = (branch: string) => git("for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`);
  const hub = {
    url: "",
    git,
    pulls: [],
    requests: [] as string[],
    /** Given a request's method and path, may answer in GitHub's place. */
    intercept: (_request: string) => undefined,
    /** With none, a pull request is "clean" and auto-merge is refused. */
    hasRequiredChecks: true,
    allowsAutoMerge: true,
    /** What GitHub says, each time that it is asked, of whether a pull request can merge. */
    mergeStates: ["blocked"],
    add(branch: string, fields = {}) {
      const number = hub.pulls.length + 1;
      const pull = {
        ...{ number, node_id: `PR_${number}`, html_url: `${hub.url}/ada/brain/pull/${number}` },
        ...{ state: "open", merged_at: null, auto_merge: null, body: null },
        head: { ref: branch, sha: "0".repeat(40), repo: { id: 1 } },
        base: { ref: "main", repo: { id: 1 } },
        ...fields,
      };
      hub.pulls.push(pull);
      return pull;
    },
    close(number: number) {
      const pull = synced(hub.pulls[number - 1]);
      pull.state = "closed";
      git("branch", "-D", pull.head.ref);
    },
    merge(number: number, { squash = false } = {}) {
      const pull = synced(hub.pulls[number - 1]);
      const tree = git("merge-tree", "--write-tree", "main", pull.head.sha);
      const parents = ["-p", "main", ...(squash ? [] : ["-p", pull.head.sha])];
      git("update-ref", "refs/heads/main", git("commit-tree", tree, ...parents, "-m", "Merge"));
      Object.assign(pull, { state: "closed", merged_at: "2026-12-25T12:00:00Z" });
    },
  };

  function synced(pull) {
    const sha = pull.state === "open" && pull.head.ref.startsWith("sleep/") && tipOf(pull.head.ref);
    if (sha) {
      pull.head.sha = sha;
      git("update-ref", `refs/pull/${pull.number}/head`, sha);
    }
    return pull;
  }
  const invalid = (message: string) => [
    422,
    { message: "Validation Failed", errors: [{ resource: "PullRequest", code: "custom", message }] },
  ];

  function answer(method: string, url: URL, sent) {
    if (sent.body?.length > BODY_LIMIT) return invalid("body is too long (maximum is 65536 characters)");
    if (method === "GET" && url.pathname === PULLS) {
      const state = url.searchParams.get("state") ?? "open";
      const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
      const page = Number(url.searchParams.get("page") ?? 1);
      const all = hub.pulls.filter((pull) => state === "all" || pull.state === state).reverse();
      url.searchParams.set("page", String(page + 1));
      const link = page * size < all.length ? { link: `<${url}>; rel="next"` } : {};
      return [200, all.slice((page - 1) * size, page * size).map(synced), link];
    }
    if (method === "POST" && url.pathname === PULLS) {
      if (hub.pulls.some((pull) => pull.state === "open" && pull.head.ref === sent.head))
        return invalid(`A pull request already exists for ada:${sent.head}.`);
      if (!tipOf(sent.head) || git("rev-list", `${sent.base}..${sent.head}`) === "")
        return invalid(`No commits between ${sent.base} and ${sent.head}`);
      return [201, synced(hub.add(sent.head, { title: sent.title, body: sent.body }))];
    }
    if (method === "POST" && url.pathname === "/graphql") {
      const pull = synced(hub.pulls.find(({ node_id }) => node_id === sent.variables.id));
      const enables = sent.query.includes("enablePullRequestAutoMerge");
      const refusal = (message: string) => [200, { data: null, errors: [{ type: "UNPROCESSABLE", message }] }];
      if (enables && sent.variables.head !== pull.head.sha) return refusal("Head branch was modified");
      if (enables && !hub.allowsAutoMerge) return refusal("Auto merge is not allowed for this repository");
      if (enables && !hub.hasRequiredChecks) return refusal("Pull request Pull request is in clean status");
      pull.auto_merge = enables ? { merge_method: "merge" } : null;
      return [200, { data: {} }];
    }
    const [, number, merge] = new RegExp(`^${PULLS}/(\\d+)(/merge)?$`).exec(url.pathname) ?? [];
    const pull = hub.pulls[Number(number) - 1];
    if (pull && method === "GET" && !merge) return [200, { ...synced(pull), mergeable_state: hub.mergeStates.shift() }];
    if (pull && method === "PATCH" && !merge) return [200, Object.assign(synced(pull), sent)];
    if (!pull || method !== "PUT" || !merge) return [404, { message: "Not Found" }];
    if (sent.sha !== synced(pull).head.sha) return [409, { message: "Head branch was modified." }];
    hub.merge(pull.number);
    return [200, { merged: true, sha: tipOf("main"), message: "Pull Request successfully merged" }];
  }

  const server = createServer(async (request, response) => {
    const chunks: Buffer[] = [];
    for await (const chunk of request) chunks.push(chunk);
    const url = new URL(request.url, hub.url);
    const line = `${request.method} ${url.pathname.replace(PULLS, "/pulls")}`;
    hub.requests.push(line);
    const [status, body, headers] = request.headers.authorization?.endsWith(` ${TOKEN}`)
      ? (hub.intercept(line) ?? answer(request.method, url, JSON.parse(Buffer.concat(chunks).toString() || "{}")))
      : [401, { message: "Bad credentials" }];
    response.writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers });
    response.end(JSON.stringify(body));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  hub.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return hub;
}
