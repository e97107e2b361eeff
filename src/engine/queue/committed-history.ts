/** Automatic acceptances that were made on another machine, rebuilt from their commits so that they can be undone here. */
import { isMarkdown } from "../../base/names";
import { changesBetween } from "../../git/changes";
import { Repository } from "../../git/repository";
import { soleAcceptedTitle } from "../../review/commit-message";
import { decisionSchema } from "../../review/decision";
import { proposalSchema } from "../../review/proposal";
import { STATE_FOLDER } from "../../review/state/boundary";
import { undoDataOf } from "../../review/state/decide";
import type { PastDecision } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";

/** Older ones are left to `git revert`, so that listing the history stays quick. */
const LATEST = 100;

/** Oldest first. A commit that holds several decisions, as a squash does, cannot be taken apart and is left out. */
export function committedHistory(
  open: OpenBrain,
  local: readonly PastDecision[],
): (PastDecision & { readonly name: string })[] {
  const known = new Set(local.flatMap((past) => past.decisions));
  const foreign = [...open.state.readEach("decisions", decisionSchema)]
    .filter(([name, decision]) => !known.has(name) && decision.automatic && decision.verdict === "accepted")
    .sort(([, a], [, b]) => a.at.localeCompare(b.at))
    .slice(-LATEST);
  const repository = foreign.length > 0 ? Repository.at(open.root) : undefined;
  if (!repository) return [];
  const commits = commitsOfDecisions(repository);

  return foreign
    .flatMap(([name, { id, kind, cycle, at, basis, automatic }]) => {
      const commit = commits.get(`${STATE_FOLDER}/${name}`);
      const title = commit && soleAcceptedTitle(commit.message, id);
      if (!commit || title === undefined) return [];
      const files = changesBetween(repository, commit.parent, commit.hash, isMarkdown).map((change) =>
        undoDataOf({ ...change, newFolders: 0 }),
      );
      const proposal = proposalSchema.safeParse({
        ...{ id, kind, cycle, basis, title, reason: "", phase: "" },
        ...{ evidence: [], operations: [], targets: [], holds: [], requires: [] },
        ...{ choices: [], flags: [], dropped: [], edits: [] },
      }).data;
      if (!proposal) return [];
      const past = { proposal, verdict: "accepted" as const, at, automatic, files, decisions: [name] };
      return [{ age: commit.age, past: { ...past, name: `local/history/committed-${id}.json` } }];
    })
    .sort((a, b) => b.age - a.age)
    .map(({ past }) => past);
}

interface Commit {
  readonly hash: string;
  readonly parent: string;
  readonly message: string;
  /** How many such commits came after it. */
  readonly age: number;
}

/** The commit that added each decision's file. */
function commitsOfDecisions(repository: Repository): Map<string, Commit> {
  const log = repository.ask([
    ...["log", "--topo-order", "--format=%x01%H %P%x02%B%x02", "--name-only", "--no-renames", "--relative"],
    ...["--diff-filter=A", "--", `${STATE_FOLDER}/decisions`],
  ]);
  const commits = new Map<string, Commit>();
  for (const [age, entry] of (log?.split("\x01").slice(1) ?? []).entries()) {
    const [hashes = "", message = "", names = ""] = entry.split("\x02");
    const [hash = "", parent = ""] = hashes.split(" ");
    for (const name of parent ? names.split("\n") : []) commits.set(name, { hash, parent, message, age });
  }
  return commits;
}
