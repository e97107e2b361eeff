/** Finds the parts of Markdown that are code, in one pass. */

export type Range = readonly [start: number, end: number];

const SIGNS_OF_A_BLOCK = ["```", "~~~", "\t", "BEGIN_", "\n    "];

/** Fenced and indented blocks, and Logseq's `#+BEGIN_SRC` blocks, as whole lines. */
export function codeBlocks(text: string): Range[] {
  if (!SIGNS_OF_A_BLOCK.some((sign) => text.includes(sign)) && !text.startsWith("    ")) return [];
  const blocks: Range[] = [];
  let fence: { readonly start: number; readonly closer: string } | undefined;
  let inList = false;
  let mayIndent = true;
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf("\n", start) + 1 || text.length;
    const line = text.slice(start, end);
    const content = line.replace(/^[\s>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?/, "").trimEnd();
    if (fence) {
      if (!content.startsWith(fence.closer) || /[^`~]/.test(content.slice(fence.closer.length))) continue;
      blocks.push([fence.start, end]);
      fence = undefined;
      continue;
    }
    const opener = /^(`{3,})[^`]*$|^(~{3,})|^#\+BEGIN_(SRC|QUERY|EXAMPLE)/.exec(content);
    const indented = /^(?: {4}|\t)/.test(line);
    if (line.trim() === "") mayIndent = true;
    else if (opener) fence = { start, closer: opener[1] ?? opener[2] ?? `#+END_${opener[3]}` };
    else if (indented && mayIndent && !inList && !/^\s*- /.test(line)) blocks.push([start, end]);
    else {
      inList = /^\s*(?:[-*+]|\d{1,9}[.)])\s/.test(line) || (inList && (!mayIndent || /^\s/.test(line)));
      mayIndent = false;
    }
  }
  if (fence) blocks.push([fence.start, text.length]);
  return blocks;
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

/** Spaces in place of everything but the line ends. */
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
