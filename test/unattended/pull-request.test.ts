import { join } from "node:path";
import { expect, test } from "vitest";
import { brainAt, daily, makeBrain } from "../support/brain";
import { cli } from "../support/cli";
import {
  amendQueue,
  at,
  CLAY,
  commitAll,
  committedBrain,
  creating,
  enqueue,
  FACTS,
  GLAZE,
  hosted,
  KILN,
  ONLY,
  PASSED,
  reader,
} from "./support";

async function withProposal(options = {}) {
  const remote = await hosted(KILN);
  const brain = remote.clone({ github: remote.github, ...options });
  await brain.engine.run({ model: reader(), only: ONLY });
  return { ...remote, brain };
}

test.each(["", "vault/"])("--no-push makes one commit each and touches nothing else (brain in '%s')", async (sub) => {
  const files = Object.entries({ ...KILN, ...GLAZE }).map(([path, text]) => [sub + path, text]);
  const top = committedBrain({ ...Object.fromEntries(files), "other.txt": "a\n" });
  const brain = brainAt(join(top.root, sub));
  brain.write(...(Object.entries(CLAY)[0] as [string, string]));
  top.write("other.txt", "staged\n");
  top.git(["add", "other.txt"]);
  await brain.engine.run({ model: reader(), only: ONLY });
  const look = () => [
    top.snapshot({ state: true }),
    top.read(".git/index"),
    top.git(["log", "--format=%H %S", "--source", "HEAD"]),
  ];
  const before = look();

  const { json } = await cli(brain.root, ["pr", "--no-push", "--json", "--now", "2026-12-25T03:07Z"]);
  expect(json.branch).toBe("sleep/consolidation-2026-12-25-0307");
  expect(look()).toEqual(before);
  expect(
    top
      .git(["log", "--reverse", "--format=%s", `main..${json.branch}`])
      .trim()
      .split("\n"),
  ).toEqual(json.commits.map(({ title }) => title));
  expect(json.commits).toHaveLength(2);
  expect(json.left).toMatchObject([{ reason: expect.stringContaining("20261104-daily.md is gone") }]);
  for (const { path, after } of (await brain.engine.show(json.commits[0].id)).changes)
    expect(top.git(["show", `${json.branch}:${sub}${path}`])).toBe(after);
  expect(await brain.engine.pullRequest({ push: false })).toMatchObject({ branch: json.branch, commits: [] });

  top.git(["commit", "-q", "-m", "Mine"]);
  top.git(["merge", "-q", "--no-edit", json.branch]);
  const model = reader();
  await brain.engine.run({ model, only: ONLY });
  expect(model.requests).toEqual([]);
});

test("it says what is missing", async () => {
  await expect(makeBrain(KILN).engine.pullRequest({ push: false })).rejects.toThrow("not in a git repository");
  await expect(committedBrain(KILN).engine.pullRequest()).rejects.toThrow("needs GITHUB_TOKEN");
  const { clone, github } = await hosted(KILN);
  await expect(clone({ github: { ...github, token: "old" } }).engine.pullRequest()).rejects.toThrow(
    /Bad credentials.*Check that GITHUB_TOKEN/,
  );
});

test("the body has every part, fits the limit, and neither it nor a commit mentions or closes anything", async () => {
  const remote = await hosted({ ...KILN, ...daily("2026-11-01", "Swept the floor. ".repeat(400)) });
  const brain = remote.clone({ github: remote.github, settings: { consolidateSources: 1 } });
  await brain.engine.run({ model: reader(), only: ONLY });
  amendQueue(brain, () => ({ ...PASSED, flags: ["One source only."] }));
  const live = "@ada fixes #12, closes GH-3, resolves https://example.invalid/a/b/issues/4 <img src=x> &commat;bob";
  enqueue(brain, "question-00000001", { title: `Which? ${live}` });
  for (let index = 10; index < 45; index++) {
    const evidence = Array(8).fill({
      source: "mail",
      origin: "external",
      start: 0,
      quote: `${live} ${"語".repeat(300)}`,
    });
    enqueue(brain, `link-000000${index}`, { title: `${index} ${live}`, evidence, ...creating(`n${index}.md`) });
  }
  const { branch, commits } = await brain.engine.pullRequest();
  const { body } = remote.hub.pulls[0];
  expect(commits).toHaveLength(36);
  expect(Buffer.byteLength(body)).toBeLessThanOrEqual(65_536);
  for (const part of [
    "| Before | Projected |",
    FACTS.kiln,
    "QA passed it: Sound.",
    "One source only.",
    "Which?",
    "**44 ",
  ])
    expect(body).toContain(part);
  expect(body).toMatch(/## Cycle log.*## Next\n\n- Consolidate 1 unread episode/s);
  const messages = remote.hub.git("log", "--format=%B", `main..${branch}`);
  for (const text of [body, messages]) expect(text).not.toMatch(/@\w|#\d|GH-\d|:\/\/|\/issues\/\d/);
  expect(body).not.toMatch(/(?<!\\)(<img|&commat)/);
});

test("a question is listed once, also after the merge, and still reaches a queue at home", async () => {
  const { hub, clone, github } = await hosted(KILN);
  const publish = async () => {
    const brain = clone({ github });
    enqueue(brain, "question-00000001", { title: "Which kiln?" });
    return { report: await brain.engine.pullRequest(), queue: await brain.engine.queue() };
  };
  expect(await publish()).toMatchObject({ report: { number: 1, questions: 1 }, queue: [{ kind: "question" }] });
  expect((await publish()).report.questions).toBe(1);
  hub.merge(1);
  expect((await publish()).report.branch).toBeNull();
});

test("it finds its pull request on a later page, and passes over a fork's", async () => {
  const { hub, brain, write, clone, github } = await withProposal();
  await brain.engine.pullRequest();
  expect(await brain.engine.queue()).toEqual([]);
  for (let index = 0; index < 150; index++) hub.add(`feature-${index}`);
  hub.add("", {
    head: { ref: "sleep/consolidation-2027-01-01-0000", sha: "1".repeat(40), repo: { id: 2 } },
    state: "closed",
  });
  write(CLAY);
  const next = clone({ github });
  await next.engine.run({ model: reader(), only: ONLY });
  expect(await next.engine.pullRequest()).toMatchObject({ number: 1, commits: [{ kind: "note" }] });
});

test("a short rate limit is waited out, a long one is reported, and a 422 for a twin updates the twin", async () => {
  const { hub, brain } = await withProposal(at("2026-12-25T03:00Z"));
  const reset = Math.floor(Date.now() / 1000) + 3000;
  const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(reset) };
  hub.intercept = () => [403, { message: "API rate limit exceeded" }, spent];
  await expect(brain.engine.pullRequest()).rejects.toThrow(`resets at ${new Date(reset * 1000).toISOString()}`);

  let posts = 0;
  hub.intercept = (request) => {
    if (request !== "POST /pulls" || posts++ > 0) return undefined;
    hub.add("sleep/consolidation-2026-12-25-0300");
    return [429, { message: "You have exceeded a secondary rate limit." }, { "retry-after": "1" }];
  };
  expect((await brain.engine.pullRequest()).number).toBe(1);
  expect([posts, hub.pulls.length]).toEqual([2, 1]);
  expect(hub.pulls[0].body).toContain(FACTS.kiln);
});

test("after a rejected push or a refused pull request, the next call finishes the job", async () => {
  const { hub, brain, refusePushes, clone, github } = await withProposal();
  brain.write("unpushed.md", "# Not yet\n");
  brain.git(["add", "unpushed.md"]);
  brain.git(["commit", "-q", "-m", "Mine"]);
  refusePushes();
  await expect(brain.engine.pullRequest()).rejects.toThrow(/protected.*the queue is as it was/);
  expect(await brain.engine.queue()).toHaveLength(1);
  refusePushes(false);
  hub.intercept = (request) =>
    request === "POST /pulls"
      ? [403, { message: "GitHub Actions is not permitted to create pull requests" }]
      : undefined;
  await expect(brain.engine.pullRequest()).rejects.toThrow("Workflow permissions");
  hub.intercept = () => undefined;
  const { number, branch } = await clone({ github }).engine.pullRequest();
  expect(number).toBe(1);
  expect(hub.git("rev-list", "--count", `main..${branch}`)).toBe("1");
});

test("a pull request that conflicts stops a cycle before it pays", async () => {
  const { brain, write, clone, github } = await withProposal();
  const [path] = (await brain.engine.queue())[0].files;
  await brain.engine.pullRequest();
  write({ [path]: "# Written meanwhile\n", ...CLAY });
  const model = reader();
  await expect(clone({ github }).engine.run({ model })).rejects.toThrow(
    `${path}. Resolve that, or close pull request 1`,
  );
  expect(model.requests).toEqual([]);
});

test("level 4 merges what QA passed, and takes that back before pushing anything that must wait", async () => {
  const { hub, brain, github } = await withProposal({ automation: { trust: 4 } });
  amendQueue(brain, () => PASSED);
  expect((await brain.open({ automation: { trust: 3 } }).pullRequest({ push: false })).autoMerge).toBe("off");
  expect((await brain.engine.pullRequest()).autoMerge).toBe("enabled");
  expect(hub.pulls[0].auto_merge).not.toBeNull();
  enqueue(brain, "link-00000001", { phase: "dream", ...creating("dream.md") });
  expect(await brain.open({ github }).pullRequest()).toMatchObject({
    autoMerge: "off",
    reason: expect.stringContaining("because it is a dream"),
  });
  expect(hub.pulls[0].auto_merge).toBeNull();
});

test("level 4 merges at once where no check is awaited, and the change can be undone from History", async () => {
  const { hub, brain, clone } = await withProposal({ automation: { trust: 4 } });
  hub.hasRequiredChecks = false;
  amendQueue(brain, () => PASSED);
  const { autoMerge, commits } = await brain.engine.pullRequest();
  expect(autoMerge).toBe("merged");
  const laptop = clone();
  expect(await laptop.engine.history()).toMatchObject([
    { id: commits[0].id, title: commits[0].title, automatic: "qa" },
  ]);
  await laptop.engine.undo({ ids: [commits[0].id] });
  commitAll(laptop);
  expect(laptop.git(["diff", "HEAD~2", "--name-only", "--", "*.md"])).toBe("");
  expect(await laptop.engine.trust()).toMatchObject({ judged: 1, agreed: 0 });
});

test("level 4 merges in a repository without auto-merge, once no check is pending or failed", async () => {
  const { hub, brain } = await withProposal({ automation: { trust: 4 } });
  Object.assign(hub, { allowsAutoMerge: false, mergeStates: ["unstable", "unknown", "clean"] });
  amendQueue(brain, () => PASSED);
  expect((await brain.engine.pullRequest()).autoMerge).toBe("off");
  expect(hub.pulls[0].state).toBe("open");
  expect((await brain.engine.pullRequest()).autoMerge).toBe("merged");
  expect(hub.pulls[0].merged_at).not.toBeNull();
});

test("level 4 does not merge knowledge that QA has not judged", async () => {
  const { hub, brain } = await withProposal({ automation: { trust: 4 } });
  expect((await brain.engine.pullRequest()).reason).toContain("QA has not judged it");
  expect(hub.requests).not.toContain("POST /graphql");
});
