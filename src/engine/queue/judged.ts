/** What QA's verdicts do to a pending proposal. */

import type { Annotation, Revision } from "../../phases/shared/phase";
import { isJudged, judgedMark } from "../../review/claims/check";
import { type Claim, placeOf, quotationsOf } from "../../review/claims/claim";
import { claimsOf, evidenceOf, type Proposal } from "../../review/proposal";
import { withoutClaims } from "./trimming";

/** A proposal with a phase's remarks. The stored one may have other claims than QA saw, and then it has not passed. */
export function annotated(proposal: Proposal, { judged, ...remarks }: Partial<Proposal> & Annotation): Proposal {
  if (!judged) return { ...proposal, ...remarks };
  const marked = withEachClaim({ ...proposal, ...remarks }, (claim) =>
    judged.includes(judgedMark(claim)) ? { ...claim, judged: judgedMark(claim) } : claim,
  );
  return marked.qa?.passed && !claimsOf(marked).every(isJudged) ? { ...marked, qa: undefined } : marked;
}

export function withRevision(proposal: Proposal, revision: Revision): Proposal {
  const reworded = withEachClaim(proposal, (claim) => revision.get(claim) ?? claim);
  const gone = [...revision].flatMap(([claim, repair]) => (repair ? [] : claim));
  return { ...withoutClaims(reworded, gone), qa: undefined };
}

/** Whether a proposal or a question quotes a passage of one of these claims. */
export function quotesAny(proposal: Proposal, claims: Iterable<Claim>): boolean {
  const places = new Set([...claims].flatMap(quotationsOf).map(placeOf));
  return [proposal, ...proposal.choices].flatMap(evidenceOf).some((each) => places.has(placeOf(each)));
}

function withEachClaim(proposal: Proposal, change: (claim: Claim) => Claim): Proposal {
  const operations = proposal.operations.map((each) =>
    each.op === "claims" ? { ...each, claims: each.claims.map(change) } : each,
  );
  return { ...proposal, operations };
}
