/** The decisions that stand, and taking them back. Callers of `undo` hold the write lock. */

import { isMarkdown, once, orConflict, Refusal } from "../../base";
import { changesBetween } from "../../git/changes";
import { Repository } from "../../git/repository";
import { soleAcceptedTitle } from "../../review/commit-message";
import { type FileChange, proposalSchema } from "../../review/proposal";
import { STATE_FOLDER } from "../../review/state/boundary";
import { reversal, takeBack, undoDataOf } from "../../review/state/decide";
import {
  localDecisionSchema,
  type PastDecision,
  readHistory,
  readSharedDecisions,
  type StoredDecision,
  sharedDecisionNames,
} from "../../review/state/records";
import { atCurrentPaths } from "../../review/state/renamed";
import { OpenBrain } from "../open/open-brain";
import type { HistoryEntry, Outcome, UndoTarget, WriteOptions } from "../types/engine";
import { checkSaved, outcomeOf, refusalOf } from "./deciding";

/** Newest first. Where one of several cannot be undone, the others still are. */
export function undo(open: OpenBrain, target: UndoTarget, { unsaved }: WriteOptions = {}): Outcome[] {
  const history = (typeof target === "string" ? localHistory(open) : wholeHistory(open)).reverse();
  const chosen = select(history, target);
  const standing = new Set(history);
  // The kept brain may not have heard of a rename yet.
  const notes = once(() => [...new OpenBrain(open.options).brain.notes.values()]);
  const moves = new Map<string, string>();
  const changesFor = (past: PastDecision): FileChange[] => {
    const dependant = [...standing].find(
      (each) => each.verdict === "accepted" && each.proposal.requires.includes(past.proposal.id),
    );
    if (dependant) throw new Refusal(`${dependant.proposal.id} builds on it. Undo that first.`);
    const changes = reversal(atCurrentPaths(past, open.read, notes, moves), open.read);
    checkSaved(changes, unsaved);
    return changes;
  };

  return chosen.map((past) => {
    if (past.proposal.kind === "forget" && past.verdict === "accepted") {
      const reason = "Forgetting cannot be undone. An earlier decision can, by its id.";
      return outcomeOf(past.proposal, target === "all" ? "skipped" : "refused", reason);
    }
    const refusal = refusalOf(() => takeBack(open.state, past, changesFor(past)));
    const files = past.files.map(({ path }) => moves.get(path) ?? path);
    if (!refusal) standing.delete(past);
    open.reload(files);
    return { ...outcomeOf(past.proposal, refusal ? "refused" : "undone", refusal), files };
  });
}

function select(history: readonly StoredDecision[], target: UndoTarget): StoredDecision[] {
  const accepted = history.filter((past) => past.verdict === "accepted");
  if (target === "all") return accepted;
  if (target === "last") return accepted.slice(0, 1);
  if ("cycle" in target) return accepted.filter((past) => past.proposal.cycle === target.cycle);
  const named = target.ids.map((id) => {
    const matches = history.filter((past) => id !== "" && past.proposal.id.startsWith(id));
    if (new Set(matches.map((past) => past.proposal.id)).size === 1) return matches[0];
    throw new Refusal(
      matches.length === 0
        ? `No decision on ${id} can be undone on this machine.`
        : `Several decisions have ids that start with ${id}.`,
    );
  });
  return history.filter((past) => named.includes(past));
}

/** Oldest first. This machine's own decisions keep their order, whatever the clock said. */
export function wholeHistory(open: OpenBrain): StoredDecision[] {
  const all = localHistory(open);
  for (const past of committedHistory(open, all)) all.splice(all.findLastIndex(({ at }) => at <= past.at) + 1, 0, past);
  return all;
}

export function history(open: OpenBrain): HistoryEntry[] {
  return wholeHistory(open)
    .reverse()
    .map(({ proposal: { id, kind, title, cycle, edits }, verdict, at, reason, files: written, automatic }) => {
      const [files, edited] = [written.map(({ path }) => path), edits.length > 0];
      return { id, kind, title, cycle, verdict, at, reason, files, edited, ...(automatic ? { automatic } : {}) };
    });
}

/** This machine's decisions, except those undone elsewhere: a pull has removed its decision and put its files back. */
export function localHistory(open: OpenBrain): StoredDecision[] {
  const decisions = new Set(sharedDecisionNames(open.state));
  const staysHere = (name: string): boolean =>
    open.state.read(`local/${name}`, localDecisionSchema)?.isCopy !== true && open.state.has(`local/${name}`);
  const isUndone = (past: PastDecision): boolean =>
    !past.decisions.some((name) => decisions.has(name) || staysHere(name)) &&
    orConflict(() => reversal(past, open.read).length) === 0;
  return readHistory(open.state).filter((past) => !isUndone(past));
}

/** Older ones are left to `git revert`, so that listing the history stays quick. */
const LATEST = 100;

/**
 * Automatic acceptances from another machine, oldest first, rebuilt from their commits so that they can be undone
 * here. A commit that holds several decisions, as a squash does, cannot be taken apart and is left out.
 */
function committedHistory(open: OpenBrain, local: readonly PastDecision[]): StoredDecision[] {
  const known = new Set(local.flatMap((past) => past.decisions));
  const foreign = [...readSharedDecisions(open.state)]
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
