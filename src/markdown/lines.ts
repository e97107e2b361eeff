/** What one line is, judged by itself. Whether it stands in a code block is for `codeBlocks` and `outlineOf` to say. */

const HEADING = /^(#{1,6})[ \t]+/;
const BULLET = /^[ \t]*(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|(?=\r?\n|\r?$))/;
const TITLE = /^\s*# +(.+)/;
const LONGEST_UNDERLINED = 80;
/** A sentence, or what opens or closes as another sort of block, a formula or a line of frontmatter does. */
const NO_HEADING = /^(?:[#>|<$%]|```|~~~|[a-z_-]+: |[\w.-]+:: )|[.。,;>|]$/;

/** From 1 for `# Title` to 6, and 0 for a line that is no heading. */
export function headingLevel(line: string): number {
  return HEADING.exec(line)?.[1]?.length ?? 0;
}

export function isHeading(line: string): boolean {
  return HEADING.test(line);
}

export function withoutHeadingMark(line: string): string {
  return line.replace(HEADING, "");
}

/** Whether it opens with a bullet or a number, at any indentation. */
export function isListItem(line: string): boolean {
  return BULLET.test(line);
}

/** A list item without its indentation and its bullet or number. Any other line stays as it is. */
export function withoutBullet(line: string): string {
  return line.replace(BULLET, "");
}

/** The label and the value of a line that fills in a form, as `- **Born:** 1950` does. */
export function labelledValue(line: string): [label: string, value: string] | undefined {
  const [, label, value] = /^[*_]*(\p{L}[\p{L} -]{0,30})[*_]*::?[*_]* +(\S.*)/u.exec(withoutBullet(line).trim()) ?? [];
  return label && value ? [label, value] : undefined;
}

/** Logseq's `key:: value`. */
export function isProperty(line: string): boolean {
  return /^[\w.-]+::(?: |$)/.test(line);
}

/** Whether an HTML comment fills the line. */
export function isComment(line: string): boolean {
  return /^<!--.*-->\r?$/.test(line);
}

/** A horizontal rule, or a heading's underline. */
export function isRule(line: string): boolean {
  return /^[-*_=]{3,}\r?$/.test(line);
}

/** Whether there is enough of it to support anything: three words, or six characters of a script without spaces. */
export function isSubstantial(quote: string): boolean {
  const unspaced = quote.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu)?.length ?? 0;
  const words = quote.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word));
  return unspaced >= 6 || (words.length >= 3 && words.join("").length >= 12);
}

/**
 * Whether a line and the one under it look like a heading. People also type dashes to divide their text, so dashes make
 * a heading of a whole statement only if they were typed to its length.
 */
export function isUnderlined(line: string, underline: string): boolean {
  const [words, marks] = [line.trim(), underline.trim()];
  if (!/^(?:={3,}|-{3,})$/.test(marks) || words.length > LONGEST_UNDERLINED) return false;
  if (!/[\p{L}\p{N}]/u.test(words) || NO_HEADING.test(words) || isListItem(words)) return false;
  if (marks.startsWith("=")) return true;
  return !words.includes(": ") && (!isSubstantial(words) || Math.abs(marks.length - words.length) <= 2);
}

/** The fence that is open after this line, given the one that was open before it. For text that arrives line by line. */
export function fenceAfter(line: string, open: string | undefined): string | undefined {
  const [, fence, info] = /^\s*(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/.exec(line) ?? [];
  if (open === undefined) return fence;
  return fence?.startsWith(open) && !info?.trim() ? undefined : open;
}

/** The words of the `# Title` line with which a body opens. */
export function titleOf(body: string): string | undefined {
  return TITLE.exec(body)?.[1]?.trim();
}

export function withoutTitle(body: string): string {
  return body.replace(TITLE, "");
}

/** The line end that a text uses, judged by its first. */
export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

export function withLineEnds(text: string, eol: string): string {
  return text.replace(/\r?\n/g, eol);
}

export function isQuoteLine(line: string): boolean {
  return /^\s*>/.test(line);
}

/** Lines with one level of quotation taken off, if they all have one. */
export function outOfQuotation(lines: readonly string[]): readonly string[] {
  return lines.every(isQuoteLine) ? lines.map((line) => line.replace(/^\s*> ?/, "")) : lines;
}

export function withoutQuoteMarks(text: string): string {
  return text.replace(/^\s*>/gm, "");
}

/** The lines that are no heading, tag or HTML, and are not indented. */
export function proseLines(body: string): string[] {
  return body.match(/^[^#<\s].*/gm) ?? [];
}

/** Whether any line with a letter in it opens as neither a heading, a tag nor a comment does. */
export function hasProse(body: string): boolean {
  return /^(?!#|<!--).*\p{L}/mu.test(body);
}

/** The first line that is no heading or tag, and is not indented, with its offset. */
export function openingLine(body: string): { text: string; start: number } | undefined {
  const found = /^[^#\s].*\S/m.exec(body);
  return found ? { text: found[0], start: found.index } : undefined;
}

/** Whether the last line is an item of an outermost bulleted list. */
export function endsInBullet(text: string): boolean {
  return /(^|\n)[-*+] .*\r?\n?$/.test(text);
}

/** Where the cells of a table's row are, without their padding. An escaped separator divides nothing. */
export function cellsOf(row: string, separator = "|"): [start: number, end: number][] {
  const cells: [number, number][] = [];
  let start = separator === "|" ? (/^[\s>]*(?:[-*+] )?\|/.exec(row)?.[0].length ?? 0) : 0;
  for (let at = start; at <= row.length; at++) {
    if (at < row.length && (row[at] !== separator || row[at - 1] === "\\")) continue;
    const cell = row.slice(start, at);
    const from = at - cell.trimStart().length;
    cells.push([from, from + cell.trim().length]);
    start = at + 1;
  }
  return cells;
}

export function isTableRow(line: string): boolean {
  return /^\s*\|.*\|\s*$/.test(line);
}

/** The words in bold with which a line or an item opens, as "Open issue:" in "- **Open issue:** the latch". */
export function boldOpening(line: string): string | undefined {
  return /^\*\*(.+?)\*\*/.exec(withoutBullet(line))?.[1];
}

/** No editor wraps a line that is shorter than this. */
const SHORTEST_WRAPPED = 50;

/**
 * Where the first of several jotted lines ends, if a text is such lines and not one wrapped passage. A jotted line is
 * short and ends in a word, and the next one begins afresh. A labelled value belongs to the line above it.
 */
export function endOfJotting(text: string): number | undefined {
  let at = 0;
  const lines = text.split("\n");
  for (const [index, line] of lines.entries()) {
    const [words, next = ""] = [line.trimEnd(), lines[index + 1]];
    const isShort = words.length < SHORTEST_WRAPPED && /[\p{L}\p{N})]$/u.test(words);
    if (isShort && /^\p{Lu}\p{Ll}/u.test(next) && !labelledValue(next)) return at + words.length;
    at += line.length + 1;
  }
  return undefined;
}
