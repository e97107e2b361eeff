/** The few calls to GitHub. Load this file with `import()`: most commands never need Octokit. */
import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/core";
import { type PaginatingEndpoints, paginateRest } from "@octokit/plugin-paginate-rest";
import { throttling } from "@octokit/plugin-throttling";
import { messageOf, Refusal } from "../base";

const Client = Octokit.plugin(paginateRest, throttling);
const LONGEST_WAIT_SECONDS = 120;
const RETRIES = 2;
const REQUEST_MS = 60_000;

export interface PullRequest {
  readonly number: number;
  readonly nodeId: string;
  readonly url: string;
  readonly body: string;
  readonly branch: string;
  readonly base: string;
  readonly head: string;
  readonly state: "open" | "merged" | "closed";
  readonly autoMerge: boolean;
}

/** A pull request as GitHub's API gives it. */
type Listed = PaginatingEndpoints["GET /repos/{owner}/{repo}/pulls"]["response"]["data"][number];

/** One repository on GitHub. Every failure is a `Refusal`. */
export class GitHub {
  private readonly client: InstanceType<typeof Client>;

  constructor(
    private readonly where: { readonly owner: string; readonly repo: string },
    token: string,
    apiUrl: string | undefined,
  ) {
    const mayWait = (seconds: number, _request: unknown, _client: unknown, retries: number): boolean =>
      seconds <= LONGEST_WAIT_SECONDS && retries < RETRIES;
    this.client = new Client({
      auth: token,
      userAgent: "sleep-cycle",
      ...(apiUrl ? { baseUrl: apiUrl.replace(/\/+$/, "") } : {}),
      throttle: { onRateLimit: mayWait, onSecondaryRateLimit: mayWait },
      request: {
        fetch: (url: string, init: RequestInit): Promise<Response> =>
          fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_MS) }),
      },
    });
  }

  /** Newest first. Those from forks are left out: anyone can give a fork's branch any name. */
  pullRequests(branchPrefix: string): Promise<PullRequest[]> {
    return this.attempt("list the pull requests", async () => {
      const query = { ...this.where, state: "all", per_page: 100 } as const;
      const all = await this.client.paginate("GET /repos/{owner}/{repo}/pulls", query);
      return all
        .filter(({ head, base }) => head.ref.startsWith(branchPrefix) && head.repo?.id === base.repo?.id)
        .map(pullRequestOf);
    });
  }

  /** Opens a pull request. If the branch has gained one meanwhile, that one is updated. */
  open(branch: string, base: string, title: string, body: string): Promise<PullRequest> {
    return this.attempt("open the pull request", async () => {
      try {
        const request = { ...this.where, head: branch, base, title, body };
        return pullRequestOf((await this.client.request("POST /repos/{owner}/{repo}/pulls", request)).data);
      } catch (error) {
        if (!/already exists/i.test(messageOf(error))) throw error;
        const existing = (await this.pullRequests(branch)).find(({ state }) => state === "open");
        if (!existing) throw error;
        return this.describe(existing, body);
      }
    });
  }

  describe(pull: PullRequest, body: string): Promise<PullRequest> {
    return this.attempt("update the pull request", async () => {
      const request = { ...this.where, pull_number: pull.number, body };
      const { data } = await this.client.request("PATCH /repos/{owner}/{repo}/pulls/{pull_number}", request);
      return pullRequestOf(data);
    });
  }

  /**
   * GitHub refuses auto-merge where no check is awaited, and in a repository that does not allow it. A pull request
   * that nothing holds up is then merged at once.
   */
  mergeWhenReady(pull: PullRequest, head: string): Promise<"enabled" | "merged"> {
    return this.attempt("set the pull request to merge", async () => {
      try {
        await this.client.graphql(
          `mutation($id: ID!, $head: GitObjectID!) {
            enablePullRequestAutoMerge(input: { pullRequestId: $id, expectedHeadOid: $head, mergeMethod: MERGE }) { clientMutationId }
          }`,
          { id: pull.nodeId, head },
        );
        return "enabled";
      } catch (error) {
        if (!/clean status/i.test(messageOf(error)) && !(await this.isReady(pull))) throw error;
        const request = { ...this.where, pull_number: pull.number, sha: head, merge_method: "merge" } as const;
        await this.client.request("PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge", request);
        return "merged";
      }
    });
  }

  /** Whether no check, review or conflict holds it up. GitHub takes a moment to work that out after a push. */
  private async isReady({ number }: PullRequest): Promise<boolean> {
    for (const pause of [0, 1000, 3000, 6000]) {
      await sleep(pause);
      const { data } = await this.client.request("GET /repos/{owner}/{repo}/pulls/{pull_number}", {
        ...this.where,
        pull_number: number,
      });
      if (data.mergeable_state !== "unknown") return ["clean", "has_hooks"].includes(data.mergeable_state);
    }
    return false;
  }

  /** Turns auto-merge off again. */
  async holdBack(pull: PullRequest): Promise<void> {
    await this.attempt("turn off auto-merge", () =>
      this.client.graphql(
        "mutation($id: ID!) { disablePullRequestAutoMerge(input: { pullRequestId: $id }) { clientMutationId } }",
        { id: pull.nodeId },
      ),
    );
  }

  private async attempt<Result>(what: string, call: () => Promise<Result>): Promise<Result> {
    try {
      return await call();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const cause = messageOf(error).replace(/\s+/g, " ").replace(/\.?$/, ".");
      throw new Refusal(
        `Could not ${what} on GitHub (${this.where.owner}/${this.where.repo}): ${cause}${advice(error)}`,
      );
    }
  }
}

function advice(error: unknown): string {
  const { status, response } = error as { status?: number; response?: { headers?: Record<string, string> } };
  const reset = Number(response?.headers?.["x-ratelimit-reset"]);
  if (response?.headers?.["x-ratelimit-remaining"] === "0" && reset > 0)
    return ` The limit resets at ${new Date(reset * 1000).toISOString()}.`;
  if (/not permitted to create/i.test(messageOf(error)))
    return " Allow it under Settings, Actions, General, Workflow permissions.";
  return status === 401 || status === 404 ? " Check that GITHUB_TOKEN is valid and may use this repository." : "";
}

function pullRequestOf(listed: Omit<Listed, "labels" | "requested_teams">): PullRequest {
  const { number, node_id, html_url, body, state, merged_at, auto_merge, head, base } = listed;
  return {
    number,
    nodeId: node_id,
    url: html_url,
    body: body ?? "",
    branch: head.ref,
    base: base.ref,
    head: head.sha,
    state: state === "open" ? "open" : merged_at ? "merged" : "closed",
    autoMerge: Boolean(auto_merge),
  };
}
