/** The branches that `pr` has made, what became of each, and what a cycle must know of their records and notes. */

import type * as z from "zod";
import { attempt, isMarkdown, Refusal } from "../../base";
import { changesBetween, type TreeChange } from "../../git/changes";
import type { GitHub, PullRequest } from "../../git/github";
import { REMOTE, Repository } from "../../git/repository";
import { type Decision, decisionSchema } from "../../review/decision";
import type { ReadFile } from "../../review/operations/definition";
import { overlaid } from "../../review/plan";
import { type CycleRecord, cycleSchema, readAsked } from "../../review/state/records";
import { checkVersion } from "../../review/state/state";
import type { OpenBrain } from "../open/open-brain";
import type { GitHubAccess } from "../types/automation";
import { committedRecords } from "./committed-records";

export const BRANCH_PREFIX = "sleep/consolidation-";
const RECORD = /^\.sleep-cycle\/(cycles|decisions|asked)\/[\w.-]+\.json$/;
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

/** A branch with the records that it adds to the base. */
export interface LoadedBranch extends SleepBranch {
  readonly cycles: readonly CycleRecord[];
  readonly decisions: readonly Decision[];
  readonly asked: readonly Decision[];
}

export interface BranchRecords {
  readonly cycles: readonly CycleRecord[];
  /** Proposals that are on a branch, open or closed. None is made again while its sources stay the same. */
  readonly decisions: readonly Decision[];
  /** The notes that the open pull request changes. */
  readonly changes: readonly TreeChange[];
  /** Why nothing can be added to the open pull request. */
  readonly obstacle?: string;
}

export const NO_BRANCH_RECORDS: BranchRecords = { cycles: [], decisions: [], changes: [] };

/** Without access to GitHub this reads only the branches that the clone already has, and reaches no network. */
export async function readBranchRecords(open: OpenBrain, { online }: { online: boolean }): Promise<BranchRecords> {
  const repository = Repository.at(open.root);
  const head = repository?.commitOf("HEAD");
  if (!repository || !head) return NO_BRANCH_RECORDS;
  const { github } = open.options;
  const hub = github && online ? await fetchPullRequests(repository, github) : undefined;
  const branches = loadBranches(repository, head, hub);
  // A question can only be answered in a queue, so a cycle outside pull requests asks it again.
  const asked = github ? [...readAsked(open.state), ...branches.flatMap((branch) => branch.asked)] : [];
  const records = {
    cycles: branches.flatMap((branch) => branch.cycles),
    decisions: [...branches.flatMap((branch) => branch.decisions), ...asked],
    changes: [],
  };
  const current = hub && currentOf(branches);
  if (!current) return records;
  const base = TRACKING + hub.base;
  try {
    return { ...records, changes: changesBetween(repository, base, mergedTree(repository, current, base), isMarkdown) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...records, obstacle: error.message };
  }
}

/** Lays the open pull request over a cycle's own brain, so that what it proposes builds on that text. */
export function overlayPullRequest(open: OpenBrain, { changes }: BranchRecords): ReadFile {
  const lines = (text: string | undefined): string | undefined => text?.replaceAll("\r\n", "\n");
  const isVisible = (path: string): boolean =>
    path.split("/").every((part) => !part.startsWith(".") || open.layout.dotFolders.includes(part));
  const admitted = changes.filter(({ path, before }) => {
    const note = open.brain.notes.get(path);
    return before === undefined ? !note && isVisible(path) : lines(note?.written) === lines(before);
  });
  const read = overlaid(new Map(admitted.map((change) => [change.path, change])), open.read);
  open.brain.update(new Map(admitted.map(({ path }) => [path, read(path)])));
  return read;
}

export function loadBranches(repository: Repository, base: string, hub?: GitHubState): LoadedBranch[] {
  const branches = sleepBranches(repository, base, hub);
  if (branches.length === 0) return [];
  const landed = new Set(committedRecords(repository, base).map((name) => `.sleep-cycle/${name}`));
  return branches.flatMap((branch) => {
    const fork = repository.ask(["merge-base", base, branch.tip]);
    if (!fork) return [];
    const added = changesBetween(repository, fork, branch.tip, (path) => RECORD.test(path) && !landed.has(path));
    // After a squash the commits never reach the base, but their records do.
    if (added.length === 0 && branch.pull?.state !== "open") return [];
    const read = <Data>(folder: string, schema: z.ZodType<Data>): Data[] =>
      added.flatMap(({ path, after }) => (path.split("/")[1] === folder && recordOf(path, after, schema)) || []);
    return {
      ...branch,
      cycles: read("cycles", cycleSchema),
      decisions: read("decisions", decisionSchema),
      asked: read("asked", decisionSchema),
    };
  });
}

/** The branch that new proposals join: the open pull request's, or else the newest that has had none. */
export function currentOf(branches: readonly LoadedBranch[]): LoadedBranch | undefined {
  return branches.findLast(({ pull }) => pull?.state === "open") ?? branches.findLast(({ pull }) => !pull);
}

/** The branch's files with the base's later changes. */
export function mergedTree(repository: Repository, { name, tip, pull }: SleepBranch, base: string): string {
  if (repository.contains(tip, base)) return `${tip}^{tree}`;
  const merged = repository.merge(tip, base);
  if ("tree" in merged) return merged.tree;
  const way = pull ? `close pull request ${pull.number}` : "delete the branch";
  throw new Refusal(`${name} conflicts with its base in ${merged.conflicts.join(", ")}. Resolve that, or ${way}.`);
}

/** A damaged record counts as absent. */
function recordOf<Data>(path: string, text: string | undefined, schema: z.ZodType<Data>): Data | undefined {
  const data = attempt((): { version?: unknown } | null => JSON.parse(text ?? ""));
  checkVersion(path.slice(path.indexOf("/") + 1), data?.version);
  return schema.safeParse(data).data;
}
