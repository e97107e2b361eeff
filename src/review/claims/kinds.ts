/** What sort of thing a claim says. Its text is worded to match, so that an idea never reads as a decision. */

export const CLAIM_KINDS = [
  "fact",
  "decision",
  "lesson",
  "preference",
  "event",
  "plan",
  "commitment",
  "idea",
  "feeling",
] as const;

export type ClaimKind = (typeof CLAIM_KINDS)[number];

/** The kind of this name, in any case. */
export function claimKindNamed(name = ""): ClaimKind | undefined {
  return CLAIM_KINDS.find((kind) => kind === name.toLowerCase());
}
