/** Accepting and rejecting. Callers hold the write lock. */
import { attempt, Refusal } from "../../base";
import type { Plan } from "../../review/plan";
import { type FileChange, filesOf, hasUnchecked, type Proposal } from "../../review/proposal";
import { isWorkflow, unwrittenDataOf } from "../../review/state/decide";
import type { OpenBrain } from "../open/open-brain";
import type { AcceptOptions, AcceptTarget, Outcome, RejectTarget } from "../types/engine";
import { closedByAccepting, closedByRejecting, reopenFor } from "./answering";
import { forget } from "./forgetting";
import { StoredQueue } from "./stored-queue";

/** For acceptance by the engine itself, which reads the queue once for many proposals. */
interface Unattended {
  readonly automatic?: Outcome["automatic"];
  readonly queue?: StoredQueue;
}

export function accept(
  open: OpenBrain,
  target: AcceptTarget,
  { revisions = {}, unsaved }: AcceptOptions = {},
  { automatic, queue: shared }: Unattended = {},
): Outcome[] {
  const queue = shared ?? new StoredQueue(open);
  const isNamed = typeof target !== "string";
  const chosen = isNamed
    ? [...new Set(target.map((id) => queue.find(id)))]
    : queue.visible().filter(({ qa }) => target === "all" || qa?.passed);
  queue.refresh(chosen);
  // Checked before anything is written, since accepting one proposal may re-render the next.
  const unseen = new Set(
    chosen
      .filter((each) => each.id in revisions && revisions[each.id] !== queue.preview(each).revision)
      .map(({ id }) => id),
  );
  const outcomes: Outcome[] = [];
  for (const { id } of chosen) {
    const proposal = queue.pending.get(id);
    if (!proposal) continue;
    const plan =
      liftsPrivacy(proposal) && !(isNamed && chosen.length === 1)
        ? "It shares what may be private, so it is only accepted alone, by its own id."
        : acceptablePlan(queue, proposal, target);
    if (typeof plan === "string") outcomes.push(outcomeOf(proposal, isNamed ? "refused" : "skipped", plan));
    else {
      const refusal = refusalOf(() => {
        if (unseen.has(id)) throw new Refusal("Its files have changed since it was shown. Look at the new diff.");
        checkSaved(plan.changes, unsaved);
        for (const step of plan.steps)
          outcomes.push(apply(queue, step, plan.steps.length === 1 ? plan.changes : undefined, automatic));
      });
      if (refusal) outcomes.push(outcomeOf(proposal, "refused", refusal));
    }
  }
  // A note that has just been made may be renamed before the next cycle. The decisions stand if this fails.
  // What was read before a forgetting would bring its names back.
  if (!shared && !chosen.some(({ forgets }) => forgets) && outcomes.some(({ status }) => status === "accepted"))
    attempt(() => queue.standing.tracker().save(chosen));
  return outcomes;
}

/** The plan, or why the proposal stays pending. A workflow, or what QA failed, is accepted only by its id. */
function acceptablePlan(queue: StoredQueue, proposal: Proposal, target: AcceptTarget): Plan | string {
  const isNamed = typeof target !== "string";
  if (proposal.kind === "question") return "It is a question: pick one of its choices.";
  if (proposal.kind === "forget" && !isNamed) return "It cannot be undone, so it is only accepted by its own id.";
  const plan = queue.plan(proposal);
  if (typeof plan === "string") return `It is outdated. ${plan}.`;
  if (plan.steps.some((step) => isWorkflow(step) && (!isNamed || step !== proposal)))
    return "It installs a workflow, which is only accepted by its own id.";
  const failed = isNamed ? undefined : plan.steps.findLast(({ qa }) => qa?.passed === false);
  const unchecked = target === "passed" ? plan.steps.find(hasUnchecked) : undefined;
  if (!failed && unchecked)
    return `${unchecked.id} has a claim that QA has not judged. To take it anyway, accept it by its id.`;
  if (!failed) return plan;
  const what = failed === proposal ? "QA failed it" : `It requires ${failed.id}, which QA failed`;
  return `${what}. To take it anyway, accept it by its id.`;
}

function liftsPrivacy({ operations }: Proposal): boolean {
  return operations.some((each) => each.op === "set" && each.key === "private" && each.value === false);
}

function apply(
  queue: StoredQueue,
  proposal: Proposal,
  planned: readonly FileChange[] | undefined,
  automatic: Outcome["automatic"],
): Outcome {
  if (proposal.forgets) {
    const files = forget(queue.open, proposal, proposal.forgets).map(({ path }) => path);
    queue.readAgain();
    return { ...outcomeOf(proposal, "accepted"), files };
  }
  const plan = planned ? { changes: planned } : queue.plan(proposal);
  if (typeof plan === "string") throw new Refusal(`It is outdated. ${plan}.`);
  const question = closedByAccepting(proposal, queue);
  queue.decide({ proposal, verdict: "accepted", changes: plan.changes, question, automatic });
  const files = plan.changes.map(({ path }) => path);
  queue.open.reload(files);
  return { ...outcomeOf(proposal, "accepted"), files, ...(automatic ? { automatic } : {}) };
}

export function reject(open: OpenBrain, target: RejectTarget, reason?: string): Outcome[] {
  const queue = new StoredQueue(open);
  const chosen = target === "outdated" ? outdatedIn(queue) : [...new Set(target.map((id) => queue.find(id)))];
  return chosen.map((proposal) => {
    queue.refresh([proposal]);
    // The diff of a forgetting is made of the very words that the person may yet want gone.
    const plan = proposal.forgets ? undefined : queue.plan(proposal);
    const unwritten = typeof plan === "object" ? plan.changes.map(unwrittenDataOf) : [];
    const question = closedByRejecting(proposal, queue);
    queue.decide({ proposal, verdict: "rejected", reason, changes: [], unwritten, question });
    reopenFor(proposal, queue);
    return outcomeOf(proposal, "rejected");
  });
}

function outdatedIn(queue: StoredQueue): Proposal[] {
  const visible = queue.visible();
  queue.refresh(visible);
  return visible.filter((proposal) => typeof queue.plan(proposal) === "string");
}

export function checkSaved(changes: readonly FileChange[], unsaved: readonly string[] = []): void {
  const dirty = changes.find(({ path }) => unsaved.includes(path));
  if (dirty) throw new Refusal(`${dirty.path} has unsaved changes. Save or revert it first.`);
}

/** Gives the refusal, as a sentence, if there is one. */
export function refusalOf(work: () => void): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message.replace(/\.?$/, ".");
    throw error;
  }
}

export function outcomeOf(proposal: Proposal, status: Outcome["status"], reason?: string): Outcome {
  return { id: proposal.id, title: proposal.title, status, files: filesOf(proposal), ...(reason ? { reason } : {}) };
}
