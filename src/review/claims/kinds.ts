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

/** The heading under which a note lists each kind, in the order of a new note. */
export const KIND_HEADINGS: Readonly<Record<ClaimKind, string>> = {
  fact: "Facts",
  decision: "Decisions",
  lesson: "Lessons",
  preference: "Preferences",
  event: "Events",
  plan: "Plans",
  commitment: "Commitments",
  idea: "Ideas",
  feeling: "Feelings",
};

/** The heading over claims whose kind nobody has stated. */
export const NO_KIND_HEADING = "Notes";
/** Our heading in a page that the owner wrote. */
export const PAGE_HEADING = "Worth remembering";
/** Every heading that is written over a list of claims. */
export const OUR_HEADINGS: readonly string[] = [NO_KIND_HEADING, ...Object.values(KIND_HEADINGS), PAGE_HEADING];

/** The kind of this name, in any case. */
export function claimKindNamed(name = ""): ClaimKind | undefined {
  return CLAIM_KINDS.find((kind) => kind === name.toLowerCase());
}
