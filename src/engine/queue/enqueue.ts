/** The one way into the queue for all that is proposed outside a cycle: by the person, a script or an agent. */

import { Refusal } from "../../base";
import type { PhaseContext } from "../../phases/shared/phase";
import { idOf, toldApartByFacts } from "../../review/identity";
import type { Draft, Proposal } from "../../review/proposal";
import { misplacedWords } from "../../review/sharing";
import { outsideOf } from "../connections/outside";
import type { OpenBrain } from "../open/open-brain";
import type { QueueItem } from "../types/engine";
import { claimsNewTo, joined, proposalToJoin, withLatestOf } from "./growing";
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
  queue.pending.delete(replaces?.id ?? "");
  const intake = new Intake(open.brain, open.shared, open.read, queue.standing, [], outsideOf(open));
  if (replaces) intake.retired.add(replaces.id, true);

  const { brain, shared } = open;
  const stated = await draftOf({ brain, shared, queue: intake, known: intake.known, today: open.today() });
  const twin = stated.kind === "note" && !stated.about ? intake.pending.get(idOf(stated)) : undefined;
  const draft = twin ? toldApartByFacts(stated, twin, claimsNewTo(twin, stated)) : stated;
  // What else the person asks for, such as a move under a private parent, is their own choice.
  const objection = draft.kind === "note" && misplacedWords(draft, shared);
  if (objection) throw new Refusal(`Nothing was queued. ${objection}.`);
  const old = proposalToJoin(draft, intake);
  const grown = old && (await grow(old, draft, { open, queue, intake, origin }));
  if (grown) return queue.preview(grown).item;
  const result = await intake.admit(draft, origin, { isRequested: origin.phase === REQUESTED });
  if (result.status === "refused") throw new Refusal(`Nothing was queued. ${result.reason}.`);
  const pending = intake.pending.get(result.proposal.id);
  if (!pending) {
    const what = draft.kind === "note" ? "A note with these quotations" : `This ${draft.kind}`;
    throw new Refusal(`Nothing was queued. ${what} was rejected, and the words that it quoted have not changed.`);
  }

  if (result.status === "known")
    for (const { text } of claimsNewTo(pending, draft))
      open.notice(`Left out: “${text}” (${pending.id} waits with the same quotations; reword or reject that first.)`);
  const queued = { ...pending, answers: replaces?.answers ?? pending.answers };
  if (result.status === "queued" || replaces)
    await open.writing(() => {
      // It may have been decided meanwhile, which `find` refuses.
      if (replaces) new StoredQueue(open).find(replaces.id);
      queue.save(queued);
      intake.retired.save();
      queue.standing.tracker().save([queued]);
    });
  return queue.preview(queued).item;
}

interface Queuing {
  readonly open: OpenBrain;
  readonly queue: StoredQueue;
  readonly intake: Intake;
  readonly origin: Pick<Proposal, "phase" | "cycle">;
}

/** Adds a draft's claims to the pending proposal on their subject. Gives nothing where they must stand by themselves. */
async function grow(
  old: Proposal,
  draft: Draft,
  { open, queue, intake, origin }: Queuing,
): Promise<Proposal | undefined> {
  if (claimsNewTo(old, draft).length === 0) return old;
  const { title, reason, operations } = joined(old, draft);
  const { status, proposal } = await intake.admit({ ...draft, title, reason, operations }, origin);
  if (status !== "queued") return undefined;
  return open.writing(() => {
    // The person may have revised or decided it meanwhile.
    const grown = withLatestOf(new StoredQueue(open).pending.get(old.id), draft, proposal);
    const successors = intake.succeed(old, grown).flatMap(([from, to]) => {
      // No cycle is there to say that its readings now count by the new id.
      intake.replace(from, to);
      queue.pending.delete(from);
      return intake.pending.get(to) ?? [];
    });
    for (const each of successors) queue.save(each);
    intake.retired.save();
    queue.standing.tracker().save(successors);
    return grown;
  });
}

/** Queues what the person asked for in the editor. */
export function request(open: OpenBrain, draftOf: Drafter, replaces?: Proposal): Promise<QueueItem> {
  return enqueue(open, draftOf, { phase: REQUESTED, cycle: replaces?.cycle ?? "" }, replaces);
}
