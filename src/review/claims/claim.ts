/**
 * A claim is one statement with the quotations that support it. `verify.ts` finds each in its source, and
 * `support.ts` checks that the claim says no more. `confidence.ts` grades a note by its claims.
 */

import * as z from "zod";
import { hashOf, memoized } from "../../base";
import type { Observation } from "../../brain/notes/observation";
import { ORIGINS, type Passage, SPEAKERS } from "../../brain/sources";
import { comparable, wording } from "../../markdown";
import { CLAIM_KINDS } from "./kinds";

export const evidenceSchema = z.object({
  /** A note's path, `Session transcript <id> <date>`, or the name of a commit, message or event. */
  source: z.string(),
  /** Only a note's quotation can be looked up again; the others stand as verified when queued. */
  origin: z.enum(ORIGINS),
  /** The source's own text. */
  quote: z.string().min(1),
  /** Offset in the note's body or the turn. Negative for a line of frontmatter. */
  start: z.number().int(),
  date: z.string().optional(),
  speaker: z.enum(SPEAKERS).optional(),
  session: z.string().optional(),
  turn: z.number().int().optional(),
});

export type Evidence = z.infer<typeof evidenceSchema>;

export const claimSchema = z.object({
  text: z.string().min(1),
  evidence: evidenceSchema,
  /** Set where a model has read the source. */
  kind: z.enum(CLAIM_KINDS).optional(),
  /** The other passages that it rests on, such as the complaint where `evidence` is the fix. */
  also: z.array(evidenceSchema).optional(),
  /** The `judgedMark` of the words that a model found true to their quotations. Other words are not judged. */
  judged: z.string().optional(),
  /** Set on an item taken word for word: the writer's own mark, such as "Decision". */
  label: z.string().optional(),
  /** Set on such an item: the words that introduce it in its source, with which `text` opens. */
  leadIn: z.string().optional(),
  /** The source implies it without saying it. */
  inferred: z.boolean().optional(),
  /** In a synthesis: the statement that it stands under, with the other claims that support it. */
  supports: z.string().optional(),
  /** Where the layout files entries: the claim gives the entry's reason or its use, and is no fact of its own. */
  part: z.enum(["why", "how"]).optional(),
  /** Set on a rule drawn from a correction. */
  feedback: z.object({ why: z.string(), how: z.string() }).optional(),
});

export type Claim = z.infer<typeof claimSchema>;

/** Every passage that a claim rests on, the main one first. */
export function quotationsOf({ evidence, also = [] }: Pick<Claim, "evidence" | "also">): Evidence[] {
  return [evidence, ...also];
}

/** The names of all that some claims cite, each once. */
export function sourcesCitedBy(claims: readonly Pick<Claim, "evidence" | "also">[]): string[] {
  return [...new Set(claims.flatMap(quotationsOf).map(({ source }) => source))];
}

/** Identifies a quotation by its source and its words, so edits elsewhere and a model's wording do not change it. */
export function placeOf({ source, quote }: Pick<Evidence, "source" | "quote">): string {
  return hashOf(`${source}\n${comparable(quote)}`);
}

/** Identifies a quotation by its words alone, so that neither a move nor a formatter changes it. */
export const quoteHash = memoized(({ quote }: Pick<Evidence, "quote">): string => hashOf(wording(quote)));

/** Names one claim of a proposal, even where two share a quotation. */
export function claimKey(claim: Claim): string {
  return hashOf(`${placeOf(claim.evidence)}\n${claim.text}`).slice(0, 8);
}

/** The same for two observations where the second would add nothing to a note. */
export function observationKey({ source, text, quote = "" }: Observation): string {
  return `${source}\n${wording(text)}\n${wording(quote)}`;
}

/** The whole of a passage as evidence. */
export function wholeOf({ text, offset = 0, context: _context, redacted: _redacted, ...place }: Passage): Evidence {
  return { ...place, quote: text, start: offset };
}

/** The note for marked items that have no subject. Its title is made of no source's words. */
export const CATCH_ALL_TITLE = "Decisions and lessons";

const LONGEST_LABEL = 20;

/** What a note shows above a claim's quotation. The writer's own words stand once, so only their label or lead-in does. */
export function headOf({ label, leadIn, text }: Pick<Claim, "label" | "leadIn" | "text">): string {
  return label ?? leadIn ?? text;
}

/** Whether what stands above a quotation only leads in to it. */
function isLeadIn(text: string): boolean {
  return /(?:[:：…]|\.\.\.)$/.test(text.slice(-3));
}

/** What a claim asserts. Where its text is only a label, such as "Decision", that is its quotation. */
export function wordingOf({ text, quote }: Pick<Observation, "text" | "quote">): string {
  if (quote && isLeadIn(text)) return `${text} ${quote}`;
  return quote && text.length < LONGEST_LABEL ? quote : text;
}
