import { lastRemembered, oneLine } from "../../base";
import type { Passage } from "../../brain/sources";
import {
  findQuotation,
  isCalledOff,
  isSubstantial,
  isUnsettled,
  linksAndHtmlIn,
  outlineOf,
  pictureRanges,
  type Range,
  struckRanges,
  widen,
  withoutStruck,
} from "../../markdown";
import { redact } from "../../model/secrets/redact";
import { pastedRanges } from "../../transcripts/pasted";
import { type Claim, type Evidence, placeOf, wholeOf } from "./claim";
import { withAbsoluteDates } from "./periods";
import { settingOf } from "./setting";
import { unsupported } from "./support";
import { wrongSpeaker } from "./support-speakers";

const LONGEST_QUOTATION = 2000;
const MOST_PASSAGES = 8;

/** Why a claim or a quotation failed. `fault` is a clause for people; `code` names the faults that code acts on. */
export interface FailedCheck {
  readonly fault: string;
  readonly code?: "secret" | "not-found" | "pasted";
}

export type Checked<Verified> = { readonly verified: Verified } | FailedCheck;

const QUOTES_A_SECRET: FailedCheck = { fault: "its quotation holds a secret", code: "secret" };

/** Finds a quotation in the first passage that has it, and gives the source's own whole sentence or item. */
export async function verifyQuotation(passages: readonly Passage[], quote: string): Promise<Checked<Evidence>> {
  if (quote.includes("[REDACTED]")) return QUOTES_A_SECRET;
  if (!isSubstantial(quote)) return { fault: "its quotation is too short to support anything" };
  for (const passage of passages) {
    const { text, redacted, offset = 0 } = passage;
    const found = findQuotation(text, quote);
    if (!found) continue;
    if (isStruckOut(text, found)) return { fault: "its quotation is struck out in the source" };
    const [start, end] = besidePictures(text, widen(text, found), found);
    const whole = text.slice(start, end);
    if (whole.length > LONGEST_QUOTATION)
      return { fault: `its quotation runs to more than ${LONGEST_QUOTATION} characters` };
    if (await holdsSecret(whole, redacted ?? text)) return QUOTES_A_SECRET;
    return { verified: { ...wholeOf(passage), quote: whole, start: offset + start } };
  }
  return { fault: "its quotation is not in the source", code: "not-found" };
}

/** Like `verifyQuotation`, but what the person pasted into a conversation does not count. */
export async function verifySaid(passages: readonly Passage[], quote: string): Promise<Checked<Evidence>> {
  const found = await verifyQuotation(passages, quote);
  if ("fault" in found || found.verified.origin !== "transcript" || found.verified.speaker !== "user") return found;
  const { turn, start, quote: whole } = found.verified;
  const passage = passages.find((each) => each.turn === turn);
  const middle = start + whole.length / 2;
  if (!pastedRanges(passage?.text ?? "").some(([from, to]) => from <= middle && middle < to)) return found;
  const elsewhere = await verifySaid(
    passages.filter((each) => each !== passage),
    quote,
  );
  return "verified" in elsewhere
    ? elsewhere
    : { fault: "its quotation was pasted, and is not what the person said", code: "pasted" };
}

/** A quotation grows to its whole sentence, but not towards an inline picture in that sentence. */
function besidePictures(text: string, [from, to]: Range, [start, end]: Range): Range {
  const hasPicture = (...span: Range): boolean => pictureRanges(text.slice(...span)).length > 0;
  return [hasPicture(from, start) ? start : from, hasPicture(end, to) ? end : to];
}

function isStruckOut(text: string, [start, end]: readonly [number, number]): boolean {
  const from = text.lastIndexOf("\n", start) + 1;
  const [line = ""] = text.slice(from, end + LONGEST_QUOTATION).split("\n", 1);
  return struckRanges(line).some(([opens, closes]) => from + opens <= start && end <= from + closes);
}

const outlineOfSource = lastRemembered(outlineOf);

/** Whether a note's item is a to-do, or is cancelled itself or by what it stands under. */
function quotesUnsettled(passages: readonly Passage[], { origin, quote, start }: Evidence): boolean {
  const passage = passages.find(({ text, offset = 0 }) => text.startsWith(quote, start - offset));
  if (origin !== "note" || !passage) return false;
  const { text, offset = 0 } = passage;
  const own = outlineOfSource(text).find(({ end }) => end > start - offset);
  for (let above = own?.parent; above; above = above.parent)
    if (isCalledOff(text.slice(above.start, above.end))) return true;
  // A paragraph that opens with struck words may go on to say what holds instead.
  return own?.kind === "item" && isUnsettled(withoutStruck(text.slice(own.start, own.end)).trimStart());
}

/** The whole source is checked too, since a quotation may be one line of a longer secret. */
export async function holdsSecret(quote: string, whole: string): Promise<boolean> {
  return (await redact(quote)) !== quote || !(await redact(whole)).includes(quote);
}

/** A claim as a model, an agent or a script states it. A further passage with no source is in the claim's own. */
export interface UnverifiedClaim {
  readonly text: string;
  readonly quote: string;
  readonly kind?: string;
  readonly inferred?: boolean;
  readonly also?: readonly { readonly source?: string; readonly quote: string }[];
}

/**
 * The checks that every claim passes, whether a model, an agent or a script made it. `passages` are those of its main
 * source, and `passagesOf` gives those of a source that a further passage names.
 */
export async function verifyClaim(
  passages: readonly Passage[],
  stated: UnverifiedClaim,
  passagesOf: (source: string) => readonly Passage[] | undefined = () => passages,
): Promise<Checked<Claim>> {
  if ((stated.also?.length ?? 0) >= MOST_PASSAGES) return { fault: `it rests on more than ${MOST_PASSAGES} passages` };
  const cited: Cited[] = [];
  // Pasted text may show what happened, as an error does beside its fix, but never what the person wants.
  const mayCitePasted = ["lesson", "fact", "event", undefined].includes(stated.kind);
  for (const [at, { source, quote }] of [
    { source: undefined, quote: stated.quote },
    ...(stated.also ?? []),
  ].entries()) {
    const within = source === undefined ? passages : passagesOf(source);
    const found = within
      ? await verifySettled(within, quote, at > 0 && mayCitePasted)
      : { fault: "there is no such source" };
    if ("fault" in found) return at === 0 ? found : { ...found, fault: `in its passage ${at + 1}, ${found.fault}` };
    const evidence = found.verified;
    if (!cited.some((each) => placeOf(each.evidence) === placeOf(evidence)))
      cited.push({ evidence, passages: within ?? [], picked: quote });
  }
  const [evidence, ...also] = cited.map((each) => each.evidence) as [Evidence, ...Evidence[]];
  // "Yesterday" is worked out from the day of the passage that says it.
  const timed = [evidence, ...also].find(
    ({ quote, date }) => also.length > 0 && withAbsoluteDates(quote, date) !== quote,
  );
  const text = withAbsoluteDates(oneLine(stated.text), (timed ?? evidence).date);
  if (!/[\p{L}\p{N}]/u.test(text)) return { fault: "it says nothing" };
  if (text.length > LONGEST_QUOTATION) return { fault: "it is too long to be one claim" };
  if (text.includes("[REDACTED]") || (await redact(text)) !== text)
    return { fault: "it holds a secret", code: "secret" };
  const quote = cited.map((each) => each.evidence.quote).join("\n");
  const markup = linksAndHtmlIn(text).find((each) => !quote.includes(each));
  if (markup) return { fault: `the link or markup "${markup}" is not in its quotation` };
  const sources = [...new Set(cited.map((each) => each.passages))];
  const settings = cited.flatMap((each) => settingOf(each.passages, each.evidence, each.picked) ?? []);
  const fault =
    wrongSpeaker(text, settings) ??
    unsupported(text, {
      quote,
      passages: [evidence, ...also],
      speakers: settings.flatMap(({ speakers }) => speakers),
      answers: settings.flatMap(({ answers }) => answers ?? []).join("\n"),
      above: settings.flatMap(({ above }) => above).join("\n"),
      title: sources.map(([first]) => first?.context ?? "").join("\n"),
      context: sources.flatMap((each) => each.map((passage) => passage.text)).join("\n"),
      date: evidence.date,
      inferred: stated.inferred === true,
    });
  if (fault) return { fault };
  return { verified: { text, evidence, ...(also.length > 0 && { also }), ...(stated.inferred && { inferred: true }) } };
}

/** A quotation, with all the passages of its source. */
interface Cited {
  readonly evidence: Evidence;
  readonly passages: readonly Passage[];
  /** The words that were stated as the quotation, before it grew to whole sentences. */
  readonly picked: string;
}

async function verifySettled(
  passages: readonly Passage[],
  quote: string,
  mayBePasted: boolean,
): Promise<Checked<Evidence>> {
  const found = await (mayBePasted ? verifyQuotation : verifySaid)(passages, quote);
  const isUnsettled = "verified" in found && quotesUnsettled(passages, found.verified);
  return isUnsettled ? { fault: "its quotation is an item that is still open or was cancelled" } : found;
}
