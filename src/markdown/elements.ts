import type { Range } from "./code";

/** A pattern for the opening tags of elements with these names, which are patterns too, separated by spaces. */
export function openingTags(names: string): RegExp {
  return new RegExp(`(?<!\`)<(${names.split(/\s+/).join("|")})(?: [^<>\n]*)?>`, "g");
}

/**
 * Each element from its opening tag to its closing one. A tag that is never closed is a mention inside a line. At the
 * start of a line it opens an element that was cut short, which ends where `cutAt` says.
 */
export function elementRanges(
  text: string,
  openings: RegExp,
  cutAt: (start: number) => number = (): number => text.length,
): Range[] {
  const unclosed = new Set<string>();
  const ranges: Range[] = [];
  let reached = 0;
  for (const { 1: name, index } of text.matchAll(openings)) {
    if (index < reached) continue;
    const closing = `</${name}>`;
    const end = unclosed.has(closing) ? -1 : text.indexOf(closing, index);
    if (end < 0) unclosed.add(closing);
    if (end < 0 && index !== reached && text[index - 1] !== "\n") continue;
    reached = end < 0 ? cutAt(index) : end + closing.length;
    ranges.push([index, reached]);
  }
  return ranges;
}

/** The text with each range replaced. Ranges may come in any order, and those that overlap count as one. */
export function withRangesReplaced(text: string, ranges: readonly Range[], by: (part: string) => string): string {
  const merged: [number, number][] = [];
  for (const [start, end] of ranges.toSorted(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  const parts = merged.map(
    ([start, end], at) => text.slice(merged[at - 1]?.[1] ?? 0, start) + by(text.slice(start, end)),
  );
  return parts.join("") + text.slice(merged.at(-1)?.[1] ?? 0);
}

/** Whether a text is a whole HTML document, with nothing but comments after it. */
export function isWebPage(text: string): boolean {
  const end = text.search(/<\/html>/i);
  const rest = text.slice(end + "</html>".length).split(/\r?\n/);
  return (
    end > 0 && /^\s*(?:<!doctype html|<html)/i.test(text) && rest.every((line) => /^\s*(?:<!--.*-->\s*)?$/.test(line))
  );
}
