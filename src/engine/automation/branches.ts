/** The branches that `pr` has made, and what became of each. */
import { Refusal } from "../../base";
import type { GitHub, PullRequest } from "../../git/github";
import { REMOTE, type Repository } from "../../git/repository";
import type { GitHubAccess } from "../types/automation";

export const BRANCH_PREFIX = "sleep/consolidation-";
const LOCAL = "refs/heads/";
export const TRACKING = `refs/remotes/${REMOTE}/`;

export interface SleepBranch {
  readonly name: string;
  readonly tip: string;
  /** Nothing where it has none yet, or GitHub was not asked. */
  readonly pull?: PullRequest;
}

/** What GitHub said when it was asked. */
export interface GitHubState {
  readonly github: GitHub;
  readonly base: string;
  /** Newest first, to any base. */
  readonly pulls: readonly PullRequest[];
}

/** Lists the pull requests, and fetches the base and their branches. It moves no local branch. */
export async function fetchPullRequests(repository: Repository, access: GitHubAccess): Promise<GitHubState> {
  const base = access.base ?? repository.branch();
  if (!base) throw new Refusal("No git branch is checked out. Name the pull request's base with --base.");
  if (base.startsWith(BRANCH_PREFIX)) throw new Refusal(`${base} is a cycle's own branch. Check out the main one.`);
  if (repository.ask(["check-ref-format", LOCAL + base]) === undefined) throw new Refusal(`"${base}" is not a branch.`);
  const where = gitHubRepositoryOf(repository, access);
  const github = new (await import("../../git/github")).GitHub(where, access.token, access.apiUrl);
  const pulls = await github.pullRequests(BRANCH_PREFIX);

  const depth = repository.ask(["rev-parse", "--is-shallow-repository"]) === "true" ? ["--unshallow"] : [];
  const tracked = [base, `${BRANCH_PREFIX}*`].map((name) => `+${LOCAL}${name}:${TRACKING}${name}`);
  await repository.remote(["fetch", "--quiet", "--no-tags", "--prune", ...depth, REMOTE, ...tracked]);
  // GitHub keeps a pull request's commits after its branch is deleted.
  const lost = pulls.filter((pull) => pull.base === base && pull.state === "closed" && !repository.commitOf(pull.head));
  const heads = lost.map(({ number }) => `+refs/pull/${number}/head:refs/sleep-cycle/pull/${number}`);
  if (heads.length > 0) await repository.remote(["fetch", "--quiet", "--no-tags", REMOTE, ...heads]);
  return { github, base, pulls };
}

/** The branches with commits that `base` lacks, oldest first. */
export function sleepBranches(repository: Repository, base: string, hub?: GitHubState): SleepBranch[] {
  const tips = tipsOf(repository, [`--no-merged=${base}`]);
  const pulls = new Map(hub?.pulls.toReversed().map((pull) => [pull.branch, pull]));
  for (const pull of pulls.values()) {
    const isOver = pull.state === "closed" || (pull.state === "merged" && tips.has(pull.branch));
    if (pull.base !== hub?.base) tips.delete(pull.branch);
    else if (isOver && repository.commitOf(pull.head)) tips.set(pull.branch, pull.head);
  }
  return [...tips]
    .map(([name, tip]) => ({ name, tip, pull: pulls.get(name) }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** Named for the minute in UTC, or for the next minute that no branch or pull request has used. */
export function newBranchName(repository: Repository, now: Date, hub?: GitHubState): string {
  const taken = new Set([...tipsOf(repository, []).keys(), ...(hub?.pulls.map(({ branch }) => branch) ?? [])]);
  for (let time = now.getTime(); ; time += 60_000) {
    const name = BRANCH_PREFIX + new Date(time).toISOString().slice(0, 16).replace("T", "-").replace(":", "");
    if (!taken.has(name)) return name;
  }
}

/** The remote's tip counts, unless the local branch is ahead of it. */
function tipsOf(repository: Repository, filter: readonly string[]): Map<string, string> {
  const patterns = [LOCAL, TRACKING].map((folder) => `${folder}${BRANCH_PREFIX}*`);
  const tips = new Map<string, string>();
  const lines = repository.run(["for-each-ref", "--format=%(objectname) %(refname)", ...filter, ...patterns]);
  for (const [, tip = "", ref = ""] of lines.matchAll(/^(\S+) (\S+)$/gm)) {
    const name = ref.slice(ref.indexOf(BRANCH_PREFIX));
    const local = tips.get(name);
    if (!local || (local !== tip && !repository.contains(local, tip))) tips.set(name, tip);
  }
  return tips;
}

function gitHubRepositoryOf(repository: Repository, access: GitHubAccess): { owner: string; repo: string } {
  const address = repository.ask(["config", `remote.${REMOTE}.url`]);
  if (!address) throw new Refusal(`The repository has no remote named ${REMOTE}.`);
  const isOnGitHub = access.apiUrl !== undefined || /(^|[@/.])github\.com[:/]/.test(address);
  const [, owner, repo] =
    (access.repository === undefined
      ? isOnGitHub && /[:/\\]([\w.-]+)[/\\]([\w.-]+?)(?:\.git)?\/?$/.exec(address)
      : /^([\w.-]+)\/([\w.-]+)$/.exec(access.repository)) || [];
  if (owner && repo) return { owner, repo };
  throw new Refusal(`Cannot tell which repository on GitHub ${REMOTE} is. Set GITHUB_REPOSITORY to owner/name.`);
}
