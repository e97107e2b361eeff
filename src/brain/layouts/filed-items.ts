/**
 * A filed item is a claim as one item of an ordinary list: its words, then a link to their source. Where the words are
 * not the source's own, the quotation is nested beneath. Every layout reads such items, in any page.
 */

import { DATE_UNKNOWN, includesLabel } from "../../base";
import {
  checkBoxOf,
  codeBlocks,
  fenceAfter,
  isHeading,
  isListItem,
  isQuoteLine,
  SYNTAX,
  withoutLinks,
} from "../../markdown";
import type { Observation, ObservationForm, PlacedObservation, Quotation } from "../notes/observation";
import { ALSO, alsoLines, prefixed, readAlso } from "./callouts";

const CITES = " — Source: ";
const DAY = /\d{4}-\d\d-\d\d/;
const SUPERSEDED = /^[ >]*superseded::? (.*)/i;
/** A formatter may break an item's line at any space. What follows such a break is no item, quotation or remark. */
const BREAK = String.raw`[ \t]*\r?\n(?![ \t]*(?:[-*+>#] |\d+[.)] |[Ss]uperseded:|\r?$))[ \t]*`;
const GAP = `(?: |${BREAK})`;
const TRANSCRIPT = String.raw`Session${GAP}transcript${GAP}\S+(?:${GAP}${DAY.source})?`;
const DETAIL = `(?:${DAY.source}|${DATE_UNKNOWN.replace(" ", GAP)}|user|assistant|inferred)`;
/** The owner or a formatter may have changed the dash. A hyphen that opens a line is a bullet. */
const DASH = String.raw`(?:[—–―‒−]|(?<=[^\s>][ \t])-{1,3})`;
const LABEL = "[*_]{0,2}[Ss]ource:[*_]{0,2}";
const CITING = new RegExp(String.raw`${DASH}[\s>]+${LABEL}`);
const BEFORE_LINK = new RegExp(String.raw`${CITING.source}[\s>]+(?:\[[^\]]*\]\(<?|\[\[)?$`);
/**
 * The item's words, its source and the rest of that line, a line that says what superseded it, and the lines that are
 * nested in it. A formatter may put a blank line before or after a quotation.
 */
const FILED = new RegExp(
  String.raw`^([ \t]*)(?:[-*+]|\d+[.)]) +(.+?(?:${BREAK}.+?){0,30}?)${GAP}${DASH}${GAP}${LABEL}${GAP}(${SYNTAX.link}|${TRANSCRIPT})` +
    String.raw`(?:${GAP}\((${DETAIL}(?:,${GAP}${DETAIL}){0,2})\))?(.*)` +
    String.raw`(\r?\n[ \t>]*[Ss]uperseded::? .*)?((?:(?:\r?\n(?=\r?\n[ \t]+(?:>|[-*+] +${ALSO})))?\r?\n\1[ \t]+\S.*)*)`,
  "gm",
);
const FURTHER = new RegExp(String.raw`^[ \t]*[-*+] +${ALSO}`);

/** The cheap test for `readFiledItems`. */
export function mayHoldFiledItems(text: string): boolean {
  return includesLabel(text, "ource:") && CITING.test(text);
}

/** Whether the link at this place is a filed item's source, whatever the owner has since done to the item. */
export function isFiledSource(text: string, linkStart: number): boolean {
  return BEFORE_LINK.test(text.slice(Math.max(0, linkStart - 300), linkStart));
}

/** Whether a line that is nested in a stated item belongs to one of its passages. */
export function isPassageLine(line: string): boolean {
  return isQuoteLine(line.trimStart()) || FURTHER.test(line);
}

/** The item without its bullet. `quote` is one line, and then any lines that are nested in it. */
export function filedItem({ quote = "", source, date }: Quotation): string {
  const [first, ...nested] = quote.split("\n");
  return [first + citation({ source, date }), ...nested].join("\n");
}

/** Like `filedItem`, for a claim in words of its own. */
export function statedItem(observation: Observation): string {
  const { text, quote, superseded, also = [] } = observation;
  const below = [
    ...(superseded ? [`Superseded: ${superseded}`] : []),
    ...(quote && (quote !== text || also.length > 0) ? [prefixed("> ", quote)] : []),
    ...also.map((passage) => `-${prefixed("  ", alsoLines(passage)).slice(1)}`),
  ];
  return [text + citation(observation), ...below.map((lines) => prefixed("  ", lines))].join("\n");
}

/** Whether a claim would be read back from an item as it was written. */
export function fitsAnItem({ text, source, feedback }: Observation): boolean {
  const isCitable = new RegExp(`^(?:${SYNTAX.link}|${TRANSCRIPT})$`).test(source);
  const opensBlock = isListItem(text) || isHeading(text) || isQuoteLine(text) || fenceAfter(text, undefined);
  return isCitable && !feedback && !opensBlock && !checkBoxOf(text);
}

/** A day that shows in the source's name is not said again. A link's address does not show. */
function citation({ source, date, speaker, inferred }: Omit<Observation, "text">): string {
  const day =
    date && dayIn(source) === date && withoutLinks(source).includes(date) ? undefined : (date ?? DATE_UNKNOWN);
  const details = [day, speaker, inferred && "inferred"].filter(Boolean).join(", ");
  return CITES + source + (details && ` (${details})`);
}

function dayIn(source: string): string | undefined {
  return DAY.exec(source)?.[0];
}

/** An item with no day, or one that cites the web, is the owner's own. */
export function readFiledItems(text: string): PlacedObservation[] {
  if (!mayHoldFiledItems(text)) return [];
  const code = codeBlocks(text);
  return [...text.matchAll(FILED)].flatMap((match) => {
    const { index: start, 0: whole, 5: remark = "", 6: mark = "", 7: nested = "" } = match;
    const [words = "", source = ""] = match.slice(2, 4).map((part) => part.replace(/[ \t]*\r?\n[ \t]*/g, " "));
    const details = match[4] ?? "";
    const isUndated = details.includes("unknown");
    const date = isUndated ? undefined : (dayIn(details) ?? dayIn(source + remark));
    if (!(date || isUndated) || /\]\(<?\w+:\/\//.test(source)) return [];
    if (code.some(([from, to]) => from <= start && start < to)) return [];
    return {
      text: words,
      source,
      date,
      speaker: /user|assistant/.exec(details)?.[0],
      inferred: details.includes("inferred"),
      superseded: SUPERSEDED.exec(mark.trim())?.[1],
      ...passagesIn(words, nested.replaceAll("\r", "")),
      isItem: true,
      filed: { remark, nested, isStated: isQuoteLine(nested.trimStart()) },

      start,
      end: start + whole.length,
    };
  });
}

/** With no quotation right beneath them, an item's words and what is nested in them are the quotation. */
function passagesIn(words: string, nested: string): Pick<Observation, "quote" | "also"> {
  const lines = nested.split("\n").filter((line) => line.trim() !== "");
  const isQuoted = (line = ""): boolean => isQuoteLine(line.trimStart());
  if (!isQuoted(lines[0])) return { quote: words + nested };
  const further = lines.findIndex((line) => FURTHER.test(line));
  const own = (further < 0 ? lines : lines.slice(0, further)).filter(isQuoted);
  const quote = own.map((line) => line.replace(/^[ \t]*> ?/, "")).join("\n");
  return { quote, ...readAlso(lines.slice(own.length).map((line) => line.replace(FURTHER, ALSO))) };
}

/** A layout's form, which also reads and writes filed items. */
export function withFiledItems(form: ObservationForm): ObservationForm {
  return {
    ...form,
    write: (each: Observation): string => (each.isItem ? `- ${statedItem(each)}` : form.write(each)),
    read: (text: string): PlacedObservation[] =>
      mayHoldFiledItems(text)
        ? [...form.read(text), ...readFiledItems(text)].sort((a, b) => a.start - b.start)
        : form.read(text),
  };
}
