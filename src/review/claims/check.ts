/** How far a claim's wording has been checked. Code has found the quotations of every claim, whatever its check. */

import { hashOf } from "../../base";
import { withoutLinks, wording } from "../../markdown";
import { type Claim, quotationsOf, quoteHash } from "./claim";

/**
 * A `verbatim` claim is its source's own words. A `judged` one is a paraphrase that a model, in a request of its own,
 * found true to its quotations. Any other is `unchecked`.
 */
export type Check = "verbatim" | "judged" | "unchecked";

export function checkOf(claim: Claim): Check {
  if (isVerbatim(claim)) return "verbatim";
  return isJudged(claim) ? "judged" : "unchecked";
}

/** Whether QA has passed these very words. */
export function isJudged(claim: Claim): boolean {
  return claim.judged !== undefined && claim.judged === judgedMark(claim);
}

/** Covers all that a judge reads of a claim, so a verdict never passes to other words or other quotations. */
export function judgedMark(claim: Claim): string {
  const { text, supports = "", feedback } = claim;
  const said = [text, supports, feedback?.why ?? "", feedback?.how ?? ""];
  return hashOf([...said, ...quotationsOf(claim).map(quoteHash)].join("\n")).slice(0, 12);
}

/** A part of a quotation is not verbatim, since the rest may deny it or set a condition. */
function isVerbatim({ text, label, leadIn, inferred, supports, feedback, evidence }: Claim): boolean {
  if (inferred || supports || feedback) return false;
  const words = (said: string): string => wording(withoutLinks(said)).replace(/[.。]$/, "");
  return (label ?? leadIn) !== undefined || words(text) === words(evidence.quote);
}
