/** Committing, pulling and pushing the branch that is checked out. Nothing here forces, stashes or rewrites. */
import { Refusal } from "../base";
import { REMOTE, type Repository } from "./repository";

const UNFINISHED_WORK = { MERGE_HEAD: "merge", REBASE_HEAD: "rebase", CHERRY_PICK_HEAD: "cherry-pick" };

/** Commits these files alone. Whatever else is staged stays staged. */
export function commitFiles(repository: Repository, paths: readonly string[], message: string): void {
  currentBranch(repository);
  const named = ["--pathspec-from-file=-", "--pathspec-file-nul"];
  const input = paths.join("\0");
  repository.run(["add", "--all", ...named], input);
  try {
    // The message is an argument, and Windows allows a command line 32,767 characters.
    repository.author(["commit", "--quiet", "--only", "--message", message.slice(0, 24_000), ...named], input);
  } catch (error) {
    repository.run(["reset", "--quiet", ...named], input);
    throw error;
  }
}

/** Pulls, and says whether anything came in. A merge that would conflict is never begun. */
export async function pull(repository: Repository): Promise<boolean> {
  const { remote, ref } = upstreamOf(repository);
  await repository.remote(["fetch", "--quiet", "--", remote, ref]);
  const theirs = repository.run(["rev-parse", "FETCH_HEAD"]);
  if (repository.contains("HEAD", theirs)) return false;
  const merged = repository.contains(theirs, "HEAD") ? undefined : repository.merge("HEAD", theirs);
  if (merged && "conflicts" in merged)
    throw new Refusal(`Nothing was pulled: ${remote} has conflicting changes in ${merged.conflicts.join(", ")}.`);
  repository.author(["merge", "--quiet", "--ff", "--no-edit", "--no-autostash", "-m", `Merge ${remote}`, theirs]);
  return true;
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
