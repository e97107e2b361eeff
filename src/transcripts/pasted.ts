/**
 * Finds what the person pasted into a turn: code, a program's output, or a document. It goes by the shape of the lines,
 * so it works in any language. Prose that was pasted looks like prose that was typed, and counts as the person's.
 */

import { codeBlocks, outlineOf, type Range } from "../markdown";

/** Fewer characters of output than this are an aside in the person's own sentence. */
const SHORTEST_OUTPUT = 160;
const FEWEST_LINES = 3;
/** A line of output that is this long needs no neighbours. */
const LONG_LINE = 400;
/** Output goes on across this many lines that read like words. */
const MOST_LINES_BETWEEN = 3;
/** A text of this length under this many headings is a plan, a report or a command's expansion. */
const SHORTEST_DOCUMENT = 1500;
const FEWEST_HEADINGS = 2;
/** The share of a typed line that is words. */
const LEAST_WORDS = 0.6;

/** A word with its punctuation, or a run of a script that has no spaces. */
const WORD =
  /^[\p{Pi}"'(¿¡*_]*\p{L}[\p{L}\p{M}'’-]*[\p{Pf}"')*_.,;:!?…।،؟]*$|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}/u;
/** What people and programs write alike: a number, a date, a time of day, a price, or a name in backticks. */
const NEUTRAL = /^[(\p{Sc}]?\d+(?:[.,/-]\d+)*(?::\d\d)?\p{L}{0,4}[%).,;:!?]*$|`|^[-–—&]$|^\p{Extended_Pictographic}/u;
/** Columns, frames, a time to the second, and a log's level, as in "WARN" or "fatal:". */
const LAID_OUT = /\S {3,}(?:\S|$)|[\u2500-\u257f]|\d:\d\d:\d\d|^\s*(?:\S+ )?[A-Z]{4,}!? |^[a-z]+: /;

interface Line {
  readonly range: Range;
  readonly text: string;
  readonly followsGap: boolean;
}

/** The pasted parts of a turn, in order and apart from each other. Each is whole lines. */
export function pastedRanges(text: string): Range[] {
  if (text.length < SHORTEST_OUTPUT) return [];
  const blocks = outlineOf(text);
  const lines = Array.from(text.matchAll(/[^\r\n]*\S[^\r\n]*/g), ({ 0: line, index }): Line => {
    return {
      range: [index, index + line.length],
      text: line,
      followsGap: /\n\s*\n$/.test(text.slice(Math.max(0, index - 20), index)),
    };
  });
  const items = new Set(
    blocks.flatMap(({ kind, start }) => (kind === "item" ? text.lastIndexOf("\n", start) + 1 : [])),
  );
  const code = codeBlocks(text).filter((range) =>
    text
      .slice(...range)
      .trim()
      .includes("\n"),
  );
  const output: boolean[] = [];
  for (const [at, { range, text: line }] of lines.entries()) {
    // What is indented under output belongs to it, whatever it looks like.
    const isUnderOutput = output[at - 1] === true && /^\s/.test(line);
    output.push(isUnderOutput || (!items.has(range[0]) && isOutput(line, at === 0)));
  }
  return merged([...code, ...runsOfOutput(lines, output), ...documentIn(text, blocks)], text);
}

function isOutput(line: string, opensTurn: boolean): boolean {
  const tokens = line.trim().split(/\s+/);
  // People start to paste in the line in which they say what it is.
  if (
    opensTurn &&
    tokens.slice(0, 3).every((token) => WORD.test(token)) &&
    !LAID_OUT.test(tokens.slice(0, 3).join(" "))
  )
    return false;
  const telling = tokens.filter((token) => !NEUTRAL.test(token));
  const words = telling.filter((token) => WORD.test(token));
  const isIndented = /^(?: {2}|\t)/.test(line);
  if (LAID_OUT.test(line) || (isIndented && words.length < telling.length)) return true;
  if (!/^[\p{L}\p{N}\p{Pi}"'(¿¡`*]/u.test(telling[0] ?? "a")) return true;
  // Counted by tokens, so that one long path or address does not outweigh the sentence around it.
  return (
    words.length < telling.length * LEAST_WORDS || (line.length >= LONG_LINE && words.join("").length < line.length / 3)
  );
}

function runsOfOutput(lines: readonly Line[], output: readonly boolean[]): Range[] {
  const runs: { first: number; last: number; count: number }[] = [];
  for (const at of output.keys()) {
    if (!output[at]) continue;
    const run = runs.at(-1);
    const goesOn = run && at - run.last - 1 <= MOST_LINES_BETWEEN && !standsApart(lines, run.last, at);
    if (goesOn) Object.assign(run, { last: at, count: run.count + 1 });
    else runs.push({ first: at, last: at, count: 1 });
  }
  return runs.flatMap(({ first, last, count }): Range[] => {
    const range: Range = [lines[first]?.range[0] ?? 0, lines[last]?.range[1] ?? 0];
    const isMostlyOutput = count * 2 > last - first + 1;
    return isMostlyOutput && range[1] - range[0] >= (count >= FEWEST_LINES ? SHORTEST_OUTPUT : LONG_LINE)
      ? [range]
      : [];
  });
}

/** Whether words between two lines of output have an empty line on both sides, as a remark between two pastes has. */
function standsApart(lines: readonly Line[], before: number, after: number): boolean {
  return lines.slice(before + 1, after + 1).filter(({ followsGap }) => followsGap).length >= 2;
}

/** From the first heading to the end, less a closing paragraph that no heading introduces. */
function documentIn(text: string, blocks: ReturnType<typeof outlineOf>): Range[] {
  const headings = blocks.filter(({ kind }) => kind === "heading");
  const [beforeLast, last] = blocks.slice(-2);
  if (!headings[0] || headings.length < FEWEST_HEADINGS || !beforeLast || !last) return [];
  const start = text.lastIndexOf("\n", headings[0].start) + 1;
  const end = last.kind === "paragraph" && beforeLast.kind !== "heading" ? last.start : text.length;
  return end - start >= SHORTEST_DOCUMENT ? [[start, end]] : [];
}

function merged(ranges: readonly Range[], text: string): Range[] {
  const result: [number, number][] = [];
  for (const [start, to] of ranges.toSorted(([a], [b]) => a - b)) {
    const end = start + text.slice(start, to).trimEnd().length;
    const last = result.at(-1);
    if (last && text.slice(last[1], start).trim() === "") last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}
