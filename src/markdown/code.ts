/** Finds the parts of Markdown that are code, in which nothing is a link, a tag or a claim. */
import type { Token } from "markdown-it";
import { tokenize } from "./tokenizer";

export type Range = readonly [start: number, end: number];

/** Any marks of the quotations and items that a line opens with. */
const MARKS = String.raw`[\uFEFF \t>*+\d.)-]*?`;
const FOUR_COLUMNS = String.raw`(?<![ \t])(?: {0,3}\t| {4})[ \t]*`;
/** A dash bullet or a property, which is never code, however far it is indented. */
const OUTLINE = String.raw`-(?:[ \t]|\r?\n|$)|[\w.-]+:: `;
const INDENTED_LINE = new RegExp(`${MARKS}${FOUR_COLUMNS}(?!${OUTLINE})[^ \t\n]`, "y");
const [NEWLINE, CAPITAL_A, BOM] = [0x0a, 0x41, 0xfeff];

/** Fenced and indented blocks, and Logseq's `#+BEGIN_SRC` blocks, as whole lines. */
export function codeBlocks(text: string): Range[] {
  return mayHoldCodeBlock(text) ? parsedCodeBlocks(text) : [];
}

/** The cheap test that spares most notes the parser. It may say yes wrongly, but never no. */
export function mayHoldCodeBlock(text: string): boolean {
  if (text.includes("```") || text.includes("~~~") || text.includes("+BEGIN_")) return true;
  for (let line = 0; line < text.length; line = text.indexOf("\n", line) + 1 || text.length) {
    // Most lines are empty or start with a letter, and this is several times quicker than the pattern.
    const first = text.charCodeAt(line);
    if (first === NEWLINE || (first >= CAPITAL_A && first !== BOM)) continue;
    INDENTED_LINE.lastIndex = line;
    if (INDENTED_LINE.test(text)) return true;
  }
  return false;
}

/** What `codeBlocks` gives, without the cheap test. */
export function parsedCodeBlocks(text: string): Range[] {
  const { tokens, startOf } = tokenize(text);
  return tokens.filter(isCode).map(({ map }) => [startOf(map?.[0] ?? 0), startOf(map?.[1] ?? 0)]);
}

export function isCode({ type }: Token): boolean {
  return type === "fence" || type === "code_block";
}

/** The text with its code blocks and spans blanked, so that offsets stay the same. */
export function withoutCode(text: string): string {
  const prose = blank(text, codeBlocks(text));
  return prose.includes("`") ? blank(prose, codeSpans(prose)) : prose;
}

/** A span closes at the next run of as many backticks in its paragraph or list item. */
function codeSpans(text: string): Range[] {
  const spans: Range[] = [];
  const runs: { readonly at: number; readonly length: number; closer?: number }[] = [];
  const waiting = new Map<number, number>();
  for (const match of text.matchAll(/`+|\n[ \t]*(?=\r?\n|[-*+#] )/g)) {
    if (match[0].startsWith("\n")) {
      waiting.clear();
      continue;
    }
    const opener = runs[waiting.get(match[0].length) ?? -1];
    if (opener) opener.closer = runs.length;
    waiting.set(match[0].length, runs.length);
    runs.push({ at: match.index, length: match[0].length });
  }
  for (let index = 0; index < runs.length; index++) {
    const run = runs[index];
    const closer = runs[run?.closer ?? -1];
    if (run?.closer === undefined || !closer) continue;
    spans.push([run.at, closer.at + closer.length]);
    index = run.closer;
  }
  return spans;
}

/** The text with spaces in place of everything but its line ends. */
export function blanked(text: string): string {
  return text.replace(/[^\r\n]/g, " ");
}

function blank(text: string, ranges: readonly Range[]): string {
  let result = "";
  let from = 0;
  for (const [start, end] of ranges) {
    result += `${text.slice(from, start)}${" ".repeat(end - start - 1)}${text[end - 1] === "\n" ? "\n" : " "}`;
    from = end;
  }
  return result + text.slice(from);
}
