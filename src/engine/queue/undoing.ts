/** The decisions that stand, and taking them back. Callers of `undo` hold the write lock. */
import { orConflict, Refusal } from "../../base/refusal";
import type { ReadFile } from "../../review/operations/definition";
import { combine, overlaid } from "../../review/plan";
import type { FileChange } from "../../review/proposal";
import { reversal, takeBack } from "../../review/state/decide";
import { type PastDecision, readHistory } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import type { HistoryEntry, Outcome, UndoTarget, WriteOptions } from "../types/engine";
import { committedHistory } from "./committed-history";
import { checkSaved, outcomeOf, refusalOf } from "./deciding";

/** Newest first. Where one of several cannot be undone, the others still are, except in a cycle: that is all or none. */
export function undo(open: OpenBrain, target: UndoTarget, { unsaved }: WriteOptions): Outcome[] {
  const history = (typeof target === "string" ? localHistory(open) : wholeHistory(open)).reverse();
  const chosen = select(history, target);
  const standing = new Set(history);
  const changesFor = (past: PastDecision, read: ReadFile, among: Iterable<PastDecision>): FileChange[] => {
    const dependant = [...among].find(
      (each) => each.verdict === "accepted" && each.proposal.requires.includes(past.proposal.id),
    );
    if (dependant) throw new Refusal(`${dependant.proposal.id} builds on it. Undo that first.`);
    const changes = reversal(past, read);
    checkSaved(changes, unsaved);
    return changes;
  };

  if (typeof target === "object" && "cycle" in target) {
    const made = new Map<string, FileChange>();
    const others = history.filter((past) => !chosen.includes(past));
    for (const past of chosen) {
      const refusal = refusalOf(() => combine(made, changesFor(past, overlaid(made, open.read), others)));
      if (refusal) return [outcomeOf(past.proposal, "refused", `${refusal} Nothing of the cycle was undone.`)];
    }
  }
  return chosen.map((past) => {
    const files = past.files.map(({ path }) => path);
    const refusal = refusalOf(() => takeBack(open.state, past, changesFor(past, open.read, standing)));
    if (!refusal) standing.delete(past);
    open.reload(files);
    return { ...outcomeOf(past.proposal, refusal ? "refused" : "undone", refusal), files };
  });
}

function select<Entry extends PastDecision>(history: readonly Entry[], target: UndoTarget): Entry[] {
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
function wholeHistory(open: OpenBrain): ReturnType<typeof readHistory> {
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
function localHistory(open: OpenBrain): ReturnType<typeof readHistory> {
  const decisions = new Set(open.state.list("decisions"));
  const isUndone = (past: PastDecision): boolean =>
    !past.decisions.some((name) => decisions.has(name)) && orConflict(() => reversal(past, open.read).length) === 0;
  return readHistory(open.state).filter((past) => !isUndone(past));
}
