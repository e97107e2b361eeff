/** What pull requests' branches hold that a cycle must know: what was read, what was proposed, and the text of the open pull request. */
import type * as z from "zod";
import { attempt, isMarkdown, Refusal } from "../../base";
import { changesBetween, type TreeChange } from "../../git/changes";
import { Repository } from "../../git/repository";
import { type Decision, decisionSchema } from "../../review/decision";
import type { ReadFile } from "../../review/operations/definition";
import { overlaid } from "../../review/plan";
import { type CycleRecord, cycleSchema, readAsked } from "../../review/state/records";
import { checkVersion } from "../../review/state/state";
import type { OpenBrain } from "../open/open-brain";
import { fetchPullRequests, type GitHubState, type SleepBranch, sleepBranches, TRACKING } from "./branches";

const RECORD = /^\.sleep-cycle\/(cycles|decisions|asked)\/[\w.-]+\.json$/;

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
    return before === undefined ? !note && isVisible(path) : lines(note?.text) === lines(before);
  });
  const read = overlaid(new Map(admitted.map((change) => [change.path, change])), open.read);
  open.brain.update(new Map(admitted.map(({ path }) => [path, read(path)])));
  return read;
}

export function loadBranches(repository: Repository, base: string, hub?: GitHubState): LoadedBranch[] {
  const branches = sleepBranches(repository, base, hub);
  if (branches.length === 0) return [];
  const landed = new Set(repository.list(["ls-tree", "-r", "-z", "--name-only", base, "--", ".sleep-cycle"]));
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
