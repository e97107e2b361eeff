/** Finds the parts of Markdown that are code, in which nothing is a link, a tag or a claim. */
import type { Token } from "markdown-it";
import { lastRemembered } from "../base";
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
export const withoutCode = lastRemembered((text: string): string => {
  const prose = blank(text, codeBlocks(text));
  return prose.includes("`") ? blank(prose, codeSpans(prose)) : prose;
});

/** A span closes at the next run of as many backticks in its paragraph or list item. */
function codeSpans(text: string): Range[] {
  const candidates: Range[] = [];
  /** Where the last run of each length starts. */
  const openers = new Map<number, number>();
  for (const { 0: run, index } of text.matchAll(/`+|\n[ \t]*(?=\r?\n|[-*+#] )/g)) {
    if (run.startsWith("\n")) openers.clear();
    else {
      const start = openers.get(run.length);
      if (start !== undefined) candidates.push([start, index + run.length]);
      openers.set(run.length, index);
    }
  }
  const spans: Range[] = [];
  for (const span of candidates.sort(([a], [b]) => a - b)) if (span[0] >= (spans.at(-1)?.[1] ?? 0)) spans.push(span);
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
