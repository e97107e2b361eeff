/**
 * A filed item is a claim as one item of an ordinary list: the writer's own words, then a link to their source. It is
 * for pages that the owner wrote, in every layout.
 */

import { DATE_UNKNOWN } from "../../base";
import { codeBlocks, SYNTAX } from "../../markdown";
import type { ObservationForm, PlacedObservation, Quotation } from "../notes/observation";

const CITES = " — Source: ";
const DAY = /\d{4}-\d\d-\d\d/;
const SUPERSEDED = /^[ >]*superseded::? (.*)/i;
/** A formatter may break an item's line at any space. What follows such a break is no item, quotation or remark. */
const BREAK = String.raw`[ \t]*\r?\n(?![ \t]*(?:[-*+>#] |\d+[.)] |[Ss]uperseded:|\r?$))[ \t]*`;
const GAP = `(?: |${BREAK})`;
/** The item's words and source, a line that says what superseded it, and the lines that are nested in it. */
const FILED = new RegExp(
  String.raw`^([ \t]*)[-*+] +(.+?(?:${BREAK}.+?){0,30}?)${GAP}—${GAP}Source:${GAP}(${SYNTAX.link})` +
    String.raw`(?:${GAP}\((${DAY.source}|${DATE_UNKNOWN.replace(" ", GAP)})\))?[ \t]*(?=\r?$)` +
    String.raw`(\r?\n[ >]*[Ss]uperseded::? .*)?((?:\r?\n\1[ \t]+\S.*)*)`,
  "gm",
);

/** The cheap test for `readFiledItems`. */
export function mayHoldFiledItems(text: string): boolean {
  return text.includes("Source:") && /—[\s>]+Source:/.test(text);
}

/** Whether the link at this place is a filed item's source, whatever the owner has since done to the item. */
export function isFiledSource(text: string, linkStart: number): boolean {
  return /—[\s>]+Source:[\s>]+(?:\[[^\]]*\]\(<?|\[\[)?$/.test(text.slice(Math.max(0, linkStart - 300), linkStart));
}

/** The item without its bullet. `quote` is one line, and then any lines that are nested in it. */
export function filedItem({ quote = "", source, date }: Quotation): string {
  const [first, ...nested] = quote.split("\n");
  const day = date && DAY.exec(source)?.[0] === date ? "" : ` (${date ?? DATE_UNKNOWN})`;
  return [`${first}${CITES}${source}${day}`, ...nested].join("\n");
}

/** An item with no day, or one that cites the web, is the owner's own. */
export function readFiledItems(text: string): PlacedObservation[] {
  if (!mayHoldFiledItems(text)) return [];
  const code = codeBlocks(text);
  return [...text.matchAll(FILED)].flatMap((match) => {
    const { index: start, 0: whole, 5: mark = "", 6: nested = "" } = match;
    const [words = "", source = ""] = match.slice(2, 4).map((part) => part.replace(/[ \t]*\r?\n[ \t]*/g, " "));
    const day = match[4] ?? DAY.exec(source)?.[0];
    if (!day || /\]\(<?\w+:\/\//.test(source) || code.some(([from, to]) => from <= start && start < to)) return [];
    const date = DAY.test(day) ? day : undefined;
    const quote = words + nested.replaceAll("\r", "");
    const superseded = SUPERSEDED.exec(mark.trim())?.[1];
    return { text: words, source, date, quote, superseded, start, end: start + whole.length };
  });
}

/** A layout's form, which also reads the filed items in a text. */
export function withFiledItems(form: ObservationForm): ObservationForm {
  return {
    ...form,
    read: (text: string): PlacedObservation[] =>
      mayHoldFiledItems(text)
        ? [...form.read(text), ...readFiledItems(text)].sort((a, b) => a.start - b.start)
        : form.read(text),
  };
}
