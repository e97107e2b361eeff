/** Takes out of a body the blocks that link to certain notes. */
import { outlineOf } from "./blocks";
import type { Range } from "./code";
import { pathIn } from "./links";

/** `[label]: address "title"`. The address and the title may each stand on a line of their own. */
const DEFINITION =
  /^[ \t>]*(?:[-*+] +)?\[([^[\]]{1,999})\]:\s{0,20}(<[^<>\n]+>|\S+).*(?:\r?\n[ \t>]*["'(].*["')][ \t]*$)?/gm;
const LABEL = /\[([^[\]]{1,999})\]/g;

/** Where a body defines a label for a path that `isPicked`, and where it uses such a label. */
export function referenceLinksTo(body: string, isPicked: (path: string) => boolean): Range[] {
  const definitions = [...body.matchAll(DEFINITION)].filter(([, , address = ""]) => {
    const path = pathIn(address);
    return path && isPicked(path);
  });
  if (definitions.length === 0) return [];
  const labels = new Set(definitions.map(labelOf));
  const uses = [...body.matchAll(LABEL)].filter((match) => labels.has(labelOf(match)));
  return [...definitions, ...uses].map(({ index, 0: text }) => [index, index + text.length]);
}

function labelOf([, label = ""]: RegExpMatchArray): string {
  return label
    .replace(/\s+(?:>\s*)*/g, " ")
    .trim()
    .toLowerCase();
}

/** A body with empty lines in place of every block that one of `places` touches. Nested items are blocks apart. */
export function withoutBlocksAt(body: string, places: readonly Range[]): string {
  if (places.length === 0) return body;
  const touches = (ranges: readonly Range[], from: number, to: number): boolean =>
    ranges.some(([start, end]) => start < to && from < end);
  const blocks = outlineOf(body).filter(({ start, end }) => touches(places, start, end));
  const gone = [...places, ...blocks.map(({ start, end }): Range => [start, end])];
  return body.replace(/.+/g, (line: string, at: number): string => (touches(gone, at, at + line.length) ? "" : line));
}
