/**
 * A filed item is a claim as one item of an ordinary list: the writer's own words, then a link to their source. It is
 * for pages that the owner wrote, in every layout.
 */

import { DATE_UNKNOWN } from "../../base";
import { codeBlocks, SYNTAX } from "../../markdown";
import type { Observation, ObservationForm, PlacedObservation } from "../notes/observation";

const CITES = " — Source: ";
const DAY = /\d{4}-\d\d-\d\d/;
const SUPERSEDED = /^[ >]*superseded::? (.*)/i;
/** A formatter may break an item's line at any space. What follows such a break is no item, quotation or remark. */
const BREAK = String.raw`[ \t]*\r?\n(?![ \t]*(?:[-*+>#] |\d+[.)] |[Ss]uperseded:|\r?$))[ \t]*`;
const GAP = `(?: |${BREAK})`;
/** The owner or a formatter may have changed the dash. A hyphen that opens a line is a bullet. */
const DASH = String.raw`(?:[—–―‒−]|(?<=[^\s>][ \t])-{1,3})`;
const LABEL = "[*_]{0,2}[Ss]ource:[*_]{0,2}";
const CITING = new RegExp(String.raw`${DASH}[\s>]+${LABEL}`);
const BEFORE_LINK = new RegExp(String.raw`${CITING.source}[\s>]+(?:\[[^\]]*\]\(<?|\[\[)?$`);
/** The item's words, its source and the rest of that line, a line that says what superseded it, and the lines that are nested in it. */
const FILED = new RegExp(
  String.raw`^([ \t]*)(?:[-*+]|\d+[.)]) +(.+?(?:${BREAK}.+?){0,30}?)${GAP}${DASH}${GAP}${LABEL}${GAP}(${SYNTAX.link})` +
    String.raw`(?:${GAP}\((${DAY.source}|${DATE_UNKNOWN.replace(" ", GAP)})\))?(.*)` +
    String.raw`(\r?\n[ >]*[Ss]uperseded::? .*)?((?:\r?\n\1[ \t]+\S.*)*)`,
  "gm",
);

/** The cheap test for `readFiledItems`. */
export function mayHoldFiledItems(text: string): boolean {
  return text.includes("ource:") && CITING.test(text);
}

/** Whether the link at this place is a filed item's source, whatever the owner has since done to the item. */
export function isFiledSource(text: string, linkStart: number): boolean {
  return BEFORE_LINK.test(text.slice(Math.max(0, linkStart - 300), linkStart));
}

/** The item without its bullet. `quote` is one line, and then any lines that are nested in it. */
export function filedItem({ quote = "", source, date }: Observation): string {
  const [first, ...nested] = quote.split("\n");
  const day = date && DAY.exec(source)?.[0] === date ? "" : ` (${date ?? DATE_UNKNOWN})`;
  return [`${first}${CITES}${source}${day}`, ...nested].join("\n");
}

/** An item with no day, or one that cites the web, is the owner's own. */
export function readFiledItems(text: string): PlacedObservation[] {
  if (!mayHoldFiledItems(text)) return [];
  const code = codeBlocks(text);
  return [...text.matchAll(FILED)].flatMap((match) => {
    const { index: start, 0: whole, 5: remark = "", 6: mark = "", 7: nested = "" } = match;
    const [words = "", source = ""] = match.slice(2, 4).map((part) => part.replace(/[ \t]*\r?\n[ \t]*/g, " "));
    const day = match[4] ?? DAY.exec(source + remark)?.[0];
    if (!day || /\]\(<?\w+:\/\//.test(source) || code.some(([from, to]) => from <= start && start < to)) return [];
    const date = DAY.test(day) ? day : undefined;
    const quote = words + nested.replaceAll("\r", "");
    const superseded = SUPERSEDED.exec(mark.trim())?.[1];
    return {
      text: words,
      source,
      date,
      quote,
      superseded,
      start,
      end: start + whole.length,
      filed: { remark, nested },
    };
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
