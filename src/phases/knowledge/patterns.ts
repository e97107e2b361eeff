/**
 * A pattern is something lasting that several episodes bear out. Whichever request a model named it in, this is where
 * its occasions are checked, compared with what is known, and proposed.
 */

import { clipped, compareDays } from "../../base";
import { holdsBlocks } from "../../brain/notes/entries";
import { comparable } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import { type Claim, type Evidence, placeOf } from "../../review/claims/claim";
import { unsupported } from "../../review/claims/support";
import type { Admission, PhaseContext } from "../shared/phase";
import { hasMarkup } from "../shared/prompt";
import { type Destination, noteDraft } from "./topics";

const LONGEST_STATEMENT = 400;

export interface Pattern {
  readonly statement: string;
  /** One verified quotation for each occasion. */
  readonly occasions: readonly Evidence[];
  /**
   * Present where an occasion states the pattern outright: that claim, and those that say why and how to use it.
   * Otherwise the pattern is inferred from all its occasions together.
   */
  readonly stated?: { readonly claims: readonly Claim[]; readonly reason: string };
}

/** One quotation for each source and day. The same words in another place are an echo, and no further occasion. */
export function separateOccasions(quotations: readonly Evidence[]): Evidence[] {
  const occasionOf = ({ source, origin, date }: Evidence): string => (origin === "note" ? `${source} ${date}` : source);
  const found: Evidence[] = [];
  for (const each of quotations) {
    const isRepeat = (other: Evidence): boolean =>
      occasionOf(other) === occasionOf(each) || comparable(other.quote) === comparable(each.quote);
    if (!found.some(isRepeat)) found.push(each);
  }
  return found;
}

/** Why a statement cannot be inferred from its occasions. `around` is the rest of their sources. */
export function inferenceFault({ statement, occasions }: Pattern, around: string): string | undefined {
  if (statement.length > LONGEST_STATEMENT) return "it is too long to be one claim";
  if (hasMarkup(statement)) return "it holds a link or markup";
  const quote = occasions.map((each) => each.quote).join("\n");
  return unsupported(statement, { quote, title: "", context: around, date: undefined, inferred: true });
}

/** Proposes a pattern as knowledge. It gives nothing where the pattern was proposed before. */
export async function proposePattern(
  pattern: Pattern,
  destination: Destination,
  context: PhaseContext,
): Promise<Admission | undefined> {
  const { occasions, stated } = pattern;
  if (wasProposed(occasions, context)) return undefined;
  const claims = stated?.claims ?? inferredClaims(pattern);
  const note = noteDraft(context, destination, claims, { how: "which together show a pattern", stamp: false });
  const admission = await context.propose(
    stated
      ? {
          ...note,
          title: `Promote the pattern “${clipped(pattern.statement, 90)}”`,
          reason: stated.reason,
          evidence: await furtherOccasions(occasions, claims),
          operations: [{ op: "claims", ...destination, type: "knowledge", date: context.today, claims: [...claims] }],
        }
      : { ...note, about: "pattern", title: `Pattern: ${destination.title}` },
  );
  if (admission.status === "queued")
    for (const each of occasions) context.readings.record("dream", "patterns", placeOf(each), [admission.id]);
  return admission;
}

/**
 * A model sees the same episodes again beside newer ones, and may word their pattern differently. So a pattern is a
 * repeat if all its occasions were in earlier patterns, or if most are blocks that knowledge quotes already.
 */
function wasProposed(occasions: readonly Evidence[], { brain, known, readings }: PhaseContext): boolean {
  const earlier = readings.marks("dream", "patterns");
  const quoted = occasions.filter((each) => holdsBlocks(each.source, brain.layout) && known.isQuoted(each));
  return occasions.every((each) => earlier.includes(placeOf(each))) || quoted.length * 2 > occasions.length;
}

function inferredClaims({ statement, occasions }: Pattern): Claim[] {
  return occasions
    .toSorted((a, b) => compareDays(a.date, b.date))
    .map((evidence, at) => ({ text: statement, evidence, inferred: true, ...(at > 0 && { label: "Seen again" }) }));
}

/** The occasions that no claim quotes, less any that holds a secret. */
async function furtherOccasions(occasions: readonly Evidence[], claims: readonly Claim[]): Promise<Evidence[]> {
  const further: Evidence[] = [];
  for (const each of occasions)
    if (!claims.some(({ evidence }) => evidence.quote === each.quote) && (await redact(each.quote)) === each.quote)
      further.push(each);
  return further;
}
