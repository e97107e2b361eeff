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
/** The item's line, a line that says what superseded it, and the lines that are nested in it. */
const FILED = new RegExp(
  String.raw`^([ \t]*)[-*+] (.+)${CITES}(${SYNTAX.link})(?: \((${DAY.source}|${DATE_UNKNOWN})\))?[ \t]*(?=\r?$)` +
    String.raw`(\r?\n[ >]*[Ss]uperseded::? .*)?((?:\r?\n\1[ \t]+\S.*)*)`,
  "gm",
);

/** The cheap test for `readFiledItems`. */
export function mayHoldFiledItems(text: string): boolean {
  return text.includes(CITES);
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
    const { index: start, 0: whole, 2: words = "", 3: source = "", 5: mark = "", 6: nested = "" } = match;
    const day = match[4] ?? DAY.exec(source)?.[0];
    if (!day || /\]\(<?\w+:\/\//.test(source) || code.some(([from, to]) => from <= start && start < to)) return [];
    const date = day === DATE_UNKNOWN ? undefined : day;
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
