/** Accept, reject and undo. Callers hold the write lock. */

import type { Decoded } from "../brain/decode";
import { Refusal } from "../brain/refusal";
import { withCurrentBasis } from "../review/identity";
import { combine, type Plan, reading } from "../review/plan";
import { type FileChange, filesOf, type Proposal } from "../review/proposal";
import { decide, reversal, takeBack } from "../review/store/decide";
import { type Past, readHistory } from "../review/store/records";
import { isWorkflow } from "../review/store/workflow-file";
import type { AcceptOptions, AcceptTarget, HistoryEntry, Outcome, UndoTarget, WriteOptions } from "./api";
import { Desk } from "./desk";
import type { OpenBrain } from "./open-brain";
import { committedHistory } from "./unattended/committed-history";

/** For acceptance by the engine itself, which keeps one desk for many proposals. */
interface Unattended {
  readonly automatic?: Outcome["automatic"];
  readonly desk?: Desk;
}

export function accept(
  open: OpenBrain,
  target: AcceptTarget,
  { revisions = {}, unsaved }: AcceptOptions,
  { automatic, desk = new Desk(open) }: Unattended = {},
): Outcome[] {
  const isNamed = typeof target !== "string";
  const chosen = isNamed
    ? [...new Set(target.map((id) => desk.find(id)))]
    : desk.visible().filter(({ qa }) => target === "all" || qa?.passed);
  desk.refresh(chosen);
  // Checked before anything is written, since accepting one proposal may re-render the next.
  const unseen = new Set(
    chosen.filter((each) => each.id in revisions && revisions[each.id] !== desk.preview(each).revision),
  );
  const outcomes: Outcome[] = [];
  for (const proposal of chosen) {
    if (!desk.pending.has(proposal.id)) continue;
    const plan = acceptablePlan(desk, proposal, isNamed);
    if (typeof plan === "string") outcomes.push(outcomeOf(proposal, isNamed ? "refused" : "skipped", plan));
    else {
      const refusal = attempt(() => {
        if (unseen.has(proposal)) throw new Refusal("Its files have changed since it was shown. Look at the new diff.");
        checkSaved(plan.changes, unsaved);
        for (const step of plan.steps)
          outcomes.push(apply(desk, step, plan.steps.length === 1 ? plan.changes : undefined, automatic));
      });
      if (refusal) outcomes.push(outcomeOf(proposal, "refused", refusal));
    }
  }
  return outcomes;
}

/** The plan, or why the proposal stays pending. One that the person named may do what a whole queue's may not. */
function acceptablePlan(desk: Desk, proposal: Proposal, isNamed: boolean): Plan | string {
  if (proposal.kind === "question") return "It is a question: pick one of its choices.";
  const plan = desk.plan(proposal);
  if (typeof plan === "string") return `It is outdated. ${plan}.`;
  if (plan.steps.some((step) => isWorkflow(step) && (!isNamed || step !== proposal)))
    return "It installs a workflow, which is only accepted by its own id.";
  const failed = isNamed ? undefined : plan.steps.findLast(({ qa }) => qa?.passed === false);
  if (!failed) return plan;
  const what = failed === proposal ? "QA failed it" : `It requires ${failed.id}, which QA failed`;
  return `${what}. To take it anyway, accept it by its id.`;
}

function apply(
  desk: Desk,
  proposal: Proposal,
  planned: readonly FileChange[] | undefined,
  automatic: Outcome["automatic"],
): Outcome {
  const { open } = desk;
  const plan = planned ? { changes: planned } : desk.plan(proposal);
  if (typeof plan === "string") throw new Refusal(`It is outdated. ${plan}.`);
  const asked = desk.pending.get(proposal.answers ?? "");
  const question = asked && withCurrentBasis(asked, open.brain);
  const at = open.now().toISOString();
  decide(open.state, {
    proposal: withCurrentBasis(proposal, open.brain),
    verdict: "accepted",
    at,
    changes: plan.changes,
    question,
    automatic,
  });
  for (const settled of question ? [proposal, question] : [proposal]) desk.decided(settled.id);
  const files = plan.changes.map(({ path }) => path);
  open.reload(files);
  return { ...outcomeOf(proposal, "accepted"), files, ...(automatic ? { automatic } : {}) };
}

export function reject(open: OpenBrain, ids: readonly string[], reason: string | undefined): Outcome[] {
  const desk = new Desk(open);
  return [...new Set(ids.map((id) => desk.find(id)))].map((pending) => {
    desk.refresh([pending]);
    const proposal = withCurrentBasis(pending, open.brain);
    decide(open.state, { proposal, verdict: "rejected", at: open.now().toISOString(), reason, changes: [] });
    return outcomeOf(proposal, "rejected");
  });
}

/** Newest first. Where one of several cannot be undone, the others still are, except in a cycle: that is all or none. */
export function undo(open: OpenBrain, target: UndoTarget, { unsaved }: WriteOptions): Outcome[] {
  const history = (typeof target === "string" ? localHistory(open) : wholeHistory(open)).reverse();
  const chosen = select(history, target);
  const standing = new Set(history);
  const changesFor = (past: Past, read: (path: string) => Decoded | undefined, among: Iterable<Past>): FileChange[] => {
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
      const refusal = attempt(() => combine(made, changesFor(past, reading(made, open.read), others)));
      if (refusal) return [outcomeOf(past.proposal, "refused", `${refusal} Nothing of the cycle was undone.`)];
    }
  }
  return chosen.map((past) => {
    const files = past.files.map(({ path }) => path);
    const refusal = attempt(() => takeBack(open.state, past, changesFor(past, open.read, standing)));
    if (!refusal) standing.delete(past);
    open.reload(files);
    return { ...outcomeOf(past.proposal, refusal ? "refused" : "undone", refusal), files };
  });
}

function select<Entry extends Past>(history: readonly Entry[], target: UndoTarget): Entry[] {
  const accepted = history.filter((past) => past.verdict === "accepted");
  if (target === "all") return accepted;
  if (target === "last") return accepted.slice(0, 1);
  if ("cycle" in target) return accepted.filter((past) => past.proposal.cycle === target.cycle);
  const named = target.ids.map((id) => {
    const matches = history.filter((past) => past.proposal.id.startsWith(id));
    if (new Set(matches.map((past) => past.proposal.id)).size === 1) return matches[0];
    throw new Refusal(
      matches.length === 0
        ? `No decision on ${id} was made on this machine.`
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
    .map(({ proposal: { id, kind, title, cycle, edits }, verdict, at, reason, files, automatic }) => ({
      id,
      kind,
      title,
      cycle,
      verdict,
      at,
      reason,
      files: files.map(({ path }) => path),
      edited: edits.length > 0,
      ...(automatic ? { automatic } : {}),
    }));
}

/** Less what was undone on another machine: a pull has removed its decision and put its files back. */
function localHistory(open: OpenBrain): ReturnType<typeof readHistory> {
  const decisions = new Set(open.state.list("decisions"));
  const isUndone = (past: Past): boolean => {
    let isPutBack = false;
    if (!past.decisions.some((name) => decisions.has(name)))
      attempt(() => {
        isPutBack = reversal(past, open.read).length === 0;
      });
    return isPutBack;
  };
  return readHistory(open.state).filter((past) => !isUndone(past));
}

function checkSaved(changes: readonly FileChange[], unsaved: readonly string[] = []): void {
  const dirty = changes.find(({ path }) => unsaved.includes(path));
  if (dirty) throw new Refusal(`${dirty.path} has unsaved changes. Save or revert it first.`);
}

/** Gives the refusal, as a sentence, if there is one. */
function attempt(work: () => void): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message.replace(/\.?$/, ".");
    throw error;
  }
}

function outcomeOf(proposal: Proposal, status: Outcome["status"], reason?: string): Outcome {
  return { id: proposal.id, title: proposal.title, status, files: filesOf(proposal), ...(reason ? { reason } : {}) };
}
