/** The one way into the queue for all that is proposed outside a cycle: by the person, a script or an agent. */

import { Refusal } from "../../base";
import type { PhaseContext } from "../../phases/shared/phase";
import type { Draft, Proposal } from "../../review/proposal";
import { readDecisions } from "../../review/state/records";
import { outsideOf } from "../connections/outside";
import type { OpenBrain } from "../open/open-brain";
import type { QueueItem } from "../types/engine";
import { Intake } from "./intake";
import { StoredQueue } from "./stored-queue";

/** The `phase` of a proposal that the person asked for. */
const REQUESTED = "request";

/** All that drafting a proposal needs. `queue` no longer holds what is outdated. */
export type Drafting = Pick<PhaseContext, "brain" | "shared" | "queue" | "known" | "today">;
export type Drafter = (context: Drafting) => Draft | Promise<Draft>;

/**
 * Queues a draft after the same checks as a phase's. One that is pending already is given back as it is. `replaces` is
 * a pending proposal whose place it takes.
 */
export async function enqueue(
  open: OpenBrain,
  draftOf: Drafter,
  origin: Pick<Proposal, "phase" | "cycle">,
  replaces?: Proposal,
): Promise<QueueItem> {
  const queue = new StoredQueue(open);
  const others = new Map([...queue.pending].filter(([id]) => id !== replaces?.id));
  // The person's own request outranks their earlier rejection.
  const decided = readDecisions(open.state).filter(
    ({ verdict }) => origin.phase !== REQUESTED || verdict === "accepted",
  );
  const intake = new Intake(open.brain, open.read, others, decided, [], outsideOf(open));
  intake.discardOutdated();

  const { brain, shared } = open;
  const draft = await draftOf({ brain, shared, queue: intake, known: intake.known, today: open.today() });
  const result = await intake.admit(draft, origin);
  if (result.status === "refused") throw new Refusal(`Nothing was queued. ${result.reason}.`);
  const pending = others.get(result.proposal.id);
  if (!pending) {
    const what = draft.kind === "note" ? "A note with these quotations" : `This ${draft.kind}`;
    throw new Refusal(`Nothing was queued. ${what} was rejected, and its sources have not changed.`);
  }

  const queued = { ...pending, answers: replaces?.answers ?? pending.answers };
  if (result.status === "queued" || replaces)
    await open.writing(() => {
      // It may have been decided meanwhile, which `find` refuses.
      if (replaces) new StoredQueue(open).find(replaces.id);
      queue.save(queued);
      if (replaces && replaces.id !== queued.id) queue.remove(replaces.id);
    });
  return queue.preview(queued).item;
}

/** Queues what the person asked for in the editor. */
export function request(open: OpenBrain, draftOf: Drafter, replaces?: Proposal): Promise<QueueItem> {
  return enqueue(open, draftOf, { phase: REQUESTED, cycle: replaces?.cycle ?? "" }, replaces);
}
