/** Takes out of a proposal what has been decided, or no longer stands. */

import { orConflict } from "../../base";
import { listOf } from "../../markdown";
import { withClaimsRecounted } from "../../phases/knowledge/topics";
import { CATCH_ALL_TITLE, type Claim, type Evidence, quotationsOf, sourcesCitedBy } from "../../review/claims/claim";
import { withCurrentBasis } from "../../review/identity";
import type { PlanningContext } from "../../review/plan";
import { claimsOf, isPrecondition, type Operation, type Proposal } from "../../review/proposal";
import { mixingClaims } from "../../review/sharing";
import { checkQuotation } from "../../review/validate";

/** The proposal less some claims. Its stamps, and the counts in its title and reason, follow. */
export function withoutClaims(proposal: Proposal, gone: readonly Claim[]): Proposal {
  if (gone.length === 0) return proposal;
  const kept = claimsOf(proposal).filter((each) => !gone.includes(each));
  const quoted = new Set(sourcesCitedBy(kept));
  const operations = proposal.operations.flatMap((operation): Operation[] => {
    if (operation.op === "stamp") return quoted.has(operation.path) ? [operation] : [];
    if (operation.op !== "claims") return [operation];
    const rest = operation.claims.filter((each) => !gone.includes(each));
    return rest.length > 0 ? [{ ...operation, claims: rest }] : [];
  });
  return withClaimsRecounted({ ...proposal, operations });
}

/** The same proposal, but without the quotations that are gone or private now, and expecting the notes' present values. */
export function updated({ brain, shared }: Pick<PlanningContext, "brain" | "shared">, proposal: Proposal): Proposal {
  const stands = (evidence: Evidence): boolean => orConflict(() => checkQuotation(evidence, brain)) === undefined;
  const mixing = mixingClaims(proposal, brain, shared);
  const rest = withoutClaims(
    proposal,
    claimsOf(proposal).filter((claim) => !quotationsOf(claim).every(stands) || mixing.includes(claim)),
  );
  const operations = rest.operations.map((operation): Operation => {
    const note = brain.notes.get(operation.path);
    if (operation.op === "claims") return { ...operation, existing: note !== undefined };
    // A precondition that expected today's value would write the old one back.
    if (operation.op !== "set" || !note || isPrecondition(operation)) return operation;
    return { ...operation, was: listOf(note.fields[operation.key]) };
  });
  const evidence = proposal.evidence.filter(stands);
  const quoted = new Set([...evidence, ...claimsOf(rest).map((claim) => claim.evidence)].map(({ source }) => source));
  const isLeft = (source: string): boolean =>
    !quoted.has(source) && mixing.some((claim) => claim.evidence.source === source) && isOnlyQuotations(operations);
  const basis = Object.fromEntries(Object.entries(proposal.basis).filter(([source]) => !isLeft(source)));
  return withCurrentBasis({ ...rest, operations, evidence, basis }, brain);
}

/** Whether nothing in them, not even a title, can have come from a source that they do not quote. */
function isOnlyQuotations(operations: readonly Operation[]): boolean {
  return operations.every(
    (each) =>
      each.op === "claims" &&
      (each.existing || each.title === CATCH_ALL_TITLE) &&
      each.claims.every(({ label, leadIn, inferred }) => !inferred && (label ?? leadIn) !== undefined),
  );
}

/** Whether the person has changed a proposal that carries on the claims of `whole`, so that it is no mere copy. */
export function isWorkedOn(part: Proposal, whole: Proposal): boolean {
  return part.edits.length > 0 || part.dropped.length !== whole.dropped.length;
}
