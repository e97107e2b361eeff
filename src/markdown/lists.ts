/** Works on a list a line at a time, by indentation. */

import { isListItem } from "./lines";

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

/** Where the lines that are indented under line `at` end. */
export function endOfItem(lines: readonly { readonly text: string }[], at: number): number {
  const depth = indentOf(lines[at]?.text ?? "").length;
  let end = at + 1;
  for (let next = end; next < lines.length; next++) {
    const text = lines[next]?.text ?? "";
    if (!text.trim()) continue;
    if (indentOf(text).length <= depth) break;
    end = next + 1;
  }
  return end;
}

/** Turns the lines under a removed item into items at its depth, or they would read as part of the item above. */
export function outdent(lines: readonly { text: string }[], indent: string): void {
  const written = lines.filter(({ text }) => text.trim());
  let depth = Number.POSITIVE_INFINITY;
  let inProse = false;
  for (const line of written) {
    const own = indentOf(line.text).length;
    const isItem = isListItem(line.text);
    const opens: boolean = own < depth || (own === depth && (isItem || !inProse));
    if (opens) [depth, inProse] = [own, !isItem];
    line.text = indent + (inProse ? (opens ? "- " : "  ") : "") + line.text.slice(depth);
  }
}
