import { Refusal } from "../../base/refusal";
import type { Draft, Proposal } from "../../review/proposal";
import { readDecisions } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import type { QueueItem } from "../types/engine";
import { Intake } from "./intake";
import { StoredQueue } from "./stored-queue";

/** The `phase` of a proposal that the person asked for. */
const REQUESTED = "request";

/** Queues what the person asked for, after the same checks as a phase's. An earlier rejection does not stop it. */
export async function request(
  open: OpenBrain,
  draftOf: (queue: Intake) => Draft,
  replaces?: Proposal,
): Promise<QueueItem> {
  const stored = new StoredQueue(open);
  const others = new Map([...stored.pending].filter(([id]) => id !== replaces?.id));
  const accepted = readDecisions(open.state).filter(({ verdict }) => verdict === "accepted");
  const queue = new Intake(open.brain, open.read, others, accepted);
  const verdict = await queue.admit(draftOf(queue), { phase: REQUESTED, cycle: replaces?.cycle ?? "" });
  if (verdict.status === "refused") throw new Refusal(`Nothing was queued. ${verdict.reason}.`);
  const proposal = others.get(verdict.proposal.id) ?? verdict.proposal;
  const queued = { ...proposal, answers: replaces?.answers ?? proposal.answers };
  await open.writing(() => {
    if (replaces) new StoredQueue(open).find(replaces.id);
    stored.save(queued);
    if (replaces && replaces.id !== queued.id) stored.remove(replaces.id);
  });
  return stored.preview(queued).item;
}
