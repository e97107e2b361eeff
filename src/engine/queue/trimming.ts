/** Takes out of a proposal what has been decided, or no longer stands. */

import { orConflict } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { listOf } from "../../markdown";
import { withClaimsRecounted } from "../../phases/knowledge/topics";
import type { Claim, Evidence } from "../../review/claims/claim";
import { withCurrentBasis } from "../../review/identity";
import { claimsOf, isPrecondition, type Operation, type Proposal } from "../../review/proposal";
import { checkQuotation } from "../../review/validate";

/** The proposal less some claims. Its stamps, and the counts in its title and reason, follow. */
export function withoutClaims(proposal: Proposal, gone: readonly Claim[]): Proposal {
  if (gone.length === 0) return proposal;
  const kept = claimsOf(proposal).filter((each) => !gone.includes(each));
  const quoted = new Set(kept.map((each) => each.evidence.source));
  const operations = proposal.operations.flatMap((operation): Operation[] => {
    if (operation.op === "stamp") return quoted.has(operation.path) ? [operation] : [];
    if (operation.op !== "claims") return [operation];
    const rest = operation.claims.filter((each) => !gone.includes(each));
    return rest.length > 0 ? [{ ...operation, claims: rest }] : [];
  });
  return withClaimsRecounted({ ...proposal, operations });
}

/** The same proposal, but without the quotations that are gone, and expecting the values that the notes hold now. */
export function updated(brain: Snapshot, proposal: Proposal): Proposal {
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

/** Whether the person has changed a proposal that carries on the claims of `whole`, so that it is no mere copy. */
export function isWorkedOn(part: Proposal, whole: Proposal): boolean {
  return part.edits.length > 0 || part.dropped.length !== whole.dropped.length;
}
