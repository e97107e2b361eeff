/** Claims in the writer's own words, which are all that a cycle with no model can make. */

import { memoized, oneLine } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { bodyOf, type Note } from "../../brain/notes/note";
import { beforeBlockId, searchIn, withoutBold, withoutLinks, withoutQuoteMarks } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import type { Claim, Evidence } from "../../review/claims/claim";
import type { PhaseContext } from "../shared/phase";
import type { Episode } from "./episodes";
import { announces } from "./lead-ins";
import { type Mark, withoutLabel } from "./marks";

const LONGEST_ITEM = 2000;

/** Words on one line, without their markup. */
export function plainWords(words: string, { layout }: Snapshot): string {
  return oneLine(withoutBold(withoutQuoteMarks(withoutLinks(words, layout.labelFirst))));
}

/**
 * A span of an episode as a claim in the writer's own words. It stops before a block's unique id.
 * A note shows the quotation under its lead-ins, or else under a label.
 */
export function verbatimClaim(
  { note, date }: Episode,
  { start, end, label, leadIns = [] }: Span,
  brain: Snapshot,
): Claim {
  const quote = beforeBlockId(bodyOf(note).slice(start, end)).trimEnd();
  const plain = (words: string): string => plainWords(words, brain);
  const opening = leadIns.map(plain).map((each) => (announces(each) ? each : `${each}:`));
  const evidence: Evidence = { source: note.path, origin: "note", quote, start, date };
  return {
    text: [...opening, plain(quote)].join(" "),
    ...(opening.length === 0 ? { label } : { leadIn: opening.join(" ") }),
    evidence,
  };
}

/** The start of a claim's text that only introduces it: its lead-ins, and a label such as "Decision:". It may be empty. */
export function leadInOf({ text, leadIn = "" }: Claim): string {
  const said = withoutLabel(text.startsWith(leadIn) ? text.slice(leadIn.length).trimStart() : text);
  return said !== "" && text.endsWith(said) ? text.slice(0, -said.length) : "";
}

type Span = Pick<Mark, "start" | "end" | "label" | "leadIns">;

/** The claims that may be written; the report lists the others. */
export async function writable(claims: readonly Claim[], context: PhaseContext): Promise<Claim[]> {
  const kept: Claim[] = [];
  for (const claim of claims) {
    const { source, quote } = claim.evidence;
    const note = context.brain.notes.get(source);
    const reason =
      Math.max(quote.length, claim.text.length) > LONGEST_ITEM
        ? "it is too long to be one claim"
        : note && (await quotesSecret(claim, note)) && "it holds a secret";
    if (reason) context.leaveOut({ source, text: claim.label ?? "", reason });
    else kept.push(claim);
  }
  return kept;
}

/** For each note, a test of whether a passage is still in it once its secrets are taken out. */
const inRedacted = memoized(async (note: Note) => searchIn(await redact(note.text)));

/** The whole note is checked too, since a quotation may be one line of a longer secret. */
async function quotesSecret({ text, evidence: { quote } }: Claim, note: Note): Promise<boolean> {
  return (await redact(quote)) !== quote || (await redact(text)) !== text || !(await inRedacted(note))(quote);
}
