import { listOf } from "../../brain/fields";
import { Refusal } from "../../brain/refusal";
import { orConflict } from "../../review/conflict";
import { withCurrentBasis } from "../../review/identity";
import { claimsOf, type Evidence, isPrecondition, type Operation, type Proposal } from "../../review/proposal";
import { checkQuotation } from "../../review/validate";
import { StoredQueue } from "../desk";
import type { OpenBrain } from "../open-brain";
import { PHASES } from "../phase-order";
import { withoutClaims } from "../revising";
import type { Remade } from "./api";

/**
 * Makes an outdated proposal again on today's notes. Where that takes a phase's judgement, it gives the cycle to run.
 * What the person typed is kept only where it still fits. Callers hold the write lock.
 */
export function remake(open: OpenBrain, id: string): Remade {
  const stored = new StoredQueue(open);
  const proposal = stored.find(id);
  stored.refresh([proposal]);
  const { item } = stored.preview(proposal);
  if (item.outdated === undefined) return { item };

  const fresh = ["note", "synthesis", "reparent"].includes(proposal.kind) ? rebased(open, proposal) : proposal;
  for (const attempt of [fresh, { ...fresh, edits: [] }]) {
    const made = stored.preview(attempt).item;
    if (made.outdated !== undefined) continue;
    stored.save(attempt);
    return { item: made };
  }
  if (!PHASES.some(({ name }) => name === proposal.phase))
    throw new Refusal(`It cannot be made again. ${item.outdated}.`);
  // A cycle takes an outdated proposal out of the queue only if the person has not typed in it.
  stored.save({ ...proposal, edits: [] });
  return { scope: { only: [proposal.phase] } };
}

/** The same intent: without the quotations that are gone, and expecting the values that the notes hold now. */
function rebased({ brain }: OpenBrain, proposal: Proposal): Proposal {
  const stands = (evidence: Evidence): boolean => orConflict(() => checkQuotation(evidence, brain)) === undefined;
  const rest = withoutClaims(
    proposal,
    claimsOf(proposal).filter((claim) => !stands(claim.evidence)),
  );
  const operations = rest.operations.map((operation): Operation => {
    const note = brain.notes.get(operation.path);
    if (operation.op === "claims") return { ...operation, existing: note !== undefined };
    // A precondition that expected today's value would write the old one back.
    if (operation.op !== "set" || !note || isPrecondition(operation)) return operation;
    return { ...operation, was: listOf(note.fields[operation.key]) };
  });
  return withCurrentBasis({ ...rest, operations, evidence: proposal.evidence.filter(stands) }, brain);
}
