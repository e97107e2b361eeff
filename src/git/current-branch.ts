/** Committing, pulling and pushing the branch that is checked out. Nothing here forces, stashes or rewrites. */
import { Refusal } from "../base";
import { uncommitted } from "./changes";
import { REMOTE, type Repository } from "./repository";

/** The paths come on standard input. */
const NAMED = ["--pathspec-from-file=-", "--pathspec-file-nul"];
const UNFINISHED_WORK = { MERGE_HEAD: "merge", REBASE_HEAD: "rebase", CHERRY_PICK_HEAD: "cherry-pick" };

/** Commits these files alone. Whatever else is staged stays staged. */
export function commitFiles(repository: Repository, paths: readonly string[], message: string): void {
  currentBranch(repository);
  const input = paths.join("\0");
  repository.run(["add", "--all", ...NAMED], input);
  try {
    // The message is an argument, and Windows allows a command line 32,767 characters.
    repository.author(["commit", "--quiet", "--only", "--message", message.slice(0, 24_000), ...NAMED], input);
  } catch (error) {
    repository.run(["reset", "--quiet", ...NAMED], input);
    throw error;
  }
}

/** What the remote has that this branch lacks, and what stands in the way of merging it. */
export interface Incoming {
  readonly remote: string;
  readonly commit: string;
  /** The latest commit that both have. */
  readonly base: string;
  /** Files that both sides have changed in ways that git cannot merge. */
  readonly conflicts: readonly string[];
  /** Files with uncommitted changes that the merge would overwrite with something else. */
  readonly overwritten: readonly string[];
}

/** Gives nothing if the branch is up to date. */
export async function fetchIncoming(repository: Repository): Promise<Incoming | undefined> {
  const { remote, ref } = upstreamOf(repository);
  await repository.remote(["fetch", "--quiet", "--", remote, ref]);
  const commit = repository.run(["rev-parse", "FETCH_HEAD"]);
  if (repository.contains("HEAD", commit)) return undefined;
  const base = repository.ask(["merge-base", "HEAD", commit]) ?? "HEAD";
  const merged = mergedWith(repository, commit);
  const conflicts = "conflicts" in merged ? merged.conflicts : [];
  const { differing } = uncommittedAmong(repository, base, commit);
  return { remote, commit, base, conflicts, overwritten: differing };
}

/** A merge that would conflict is never begun. */
export function mergeIncoming(repository: Repository, { remote, commit }: Incoming): void {
  const merged = mergedWith(repository, commit);
  if ("conflicts" in merged)
    throw new Refusal(`Nothing was pulled: ${remote} has conflicting changes in ${merged.conflicts.join(", ")}.`);
  // Git refuses to write over an uncommitted file even with the same bytes, so those make way, and the merge brings them.
  const { same } = uncommittedAmong(repository, "HEAD", merged.tree);
  const onSame = (...args: string[]): void => {
    if (same.length > 0) repository.run([...args, ...NAMED], same.join("\0"));
  };
  onSame("add", "--all");
  onSame("restore", "--source=HEAD", "--staged", "--worktree");
  try {
    repository.author(["merge", "--quiet", "--ff", "--no-edit", "--no-autostash", "-m", `Merge ${remote}`, commit]);
  } catch (error) {
    onSame("restore", `--source=${merged.tree}`, "--worktree");
    throw error;
  }
}

function mergedWith(repository: Repository, commit: string): ReturnType<Repository["merge"]> {
  return repository.contains(commit, "HEAD") ? { tree: commit } : repository.merge("HEAD", commit);
}

/** Of the files that change between two trees, those with uncommitted changes, by whether they already are as in `to`. */
function uncommittedAmong(repository: Repository, from: string, to: string): { same: string[]; differing: string[] } {
  const dirty = uncommitted(repository);
  const changed = repository.list(["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--relative", from, to]);
  const paths = changed.filter((path) => dirty.has(path));
  const same = paths.filter(
    (path) =>
      repository.ask(["hash-object", "--", path]) ===
      repository.ask(["rev-parse", "-q", "--verify", `${to}:./${path}`]),
  );
  return { same, differing: paths.filter((path) => !same.includes(path)) };
}

export async function push(repository: Repository): Promise<void> {
  const { remote, ref } = upstreamOf(repository);
  await repository.remote(["push", "--quiet", "--", remote, `HEAD:${ref}`]);
}

function upstreamOf(repository: Repository): { remote: string; ref: string } {
  const branch = currentBranch(repository);
  return {
    remote: repository.ask(["config", `branch.${branch}.remote`]) ?? REMOTE,
    ref: repository.ask(["config", `branch.${branch}.merge`]) ?? `refs/heads/${branch}`,
  };
}

function currentBranch(repository: Repository): string {
  const branch = repository.branch();
  const busy = Object.entries(UNFINISHED_WORK).find(
    // A finished rebase may leave its REBASE_HEAD behind, and one in progress always detaches HEAD.
    ([head]) => (head !== "REBASE_HEAD" || !branch) && repository.commitOf(head),
  );
  if (busy) throw new Refusal(`A git ${busy[1]} is in progress. Finish it first.`);
  if (!branch) throw new Refusal("No git branch is checked out.");
  return branch;
}
