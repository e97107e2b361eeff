/** Cuts a text into passages: pieces that can be read alone, and that are short enough to show several of. */
import type { Block } from "./blocks";
import type { Range } from "./code";
import { sentencesOf } from "./quotation";
import { outlineOfText } from "./turns";

export interface PassagePlace {
  readonly start: number;
  readonly end: number;
  /** The headings and items that it stands under, the nearest first. */
  readonly above: readonly Block[];
}

/** In characters. An item takes in what is nested in it up to this length, and a longer block is divided. */
const LONGEST = 500;
/** Rows and items that are shorter than this say little alone, and share a passage with the next. */
const SHORT = 60;

/** In order. Headings are in none. No passage runs across a place in `breaks`. */
export function passagesIn(text: string, breaks: ReadonlySet<number> = new Set()): PassagePlace[] {
  const passages: { start: number; end: number; above: readonly Block[] }[] = [];
  let first: Block | undefined;
  for (const block of outlineOfText(text)) {
    const last = passages.at(-1);
    if (block.kind === "heading") first = undefined;
    else if (first && last && !breaks.has(block.start) && goesOn(text, block, first, last)) {
      // One item is given without its bullet, and a list with all of them.
      if (first.kind === "item") last.start = text.lastIndexOf("\n", first.start) + 1;
      last.end = block.end;
    } else {
      const above = blocksOver(block);
      const pieces = piecesOf(text, block, breaks);
      for (const [start, end] of pieces) passages.push({ start, end, above });
      first = pieces.length === 1 ? block : undefined;
    }
  }
  return passages;
}

function blocksOver({ parent }: Block): Block[] {
  return parent ? [parent, ...blocksOver(parent)] : [];
}

/** Whether a block belongs in the passage that `first` opens. */
function goesOn(text: string, block: Block, first: Block, { start, end }: PassagePlace): boolean {
  // What lies between them may have been blanked, and then only takes up room.
  if (block.end - start > LONGEST) return false;
  if (block.start < first.treeEnd) return true;
  const isListed = block.kind === "item" || block.kind === "row";
  // A line that ends in a colon leads into the list, the table or the code that follows.
  if (first.kind === "paragraph")
    return block.kind !== "paragraph" && /[:：][*_]{0,3}$/.test(text.slice(start, first.end));
  return isListed && block.kind === first.kind && block.parent === first.parent && end - start < SHORT;
}

/** Divides a block at the breaks, and a long one after sentences or lines, or failing that anywhere. */
function piecesOf(text: string, { start, end, kind }: Block, breaks: ReadonlySet<number>): Range[] {
  const words = text.slice(start, end);
  if (words.length <= LONGEST && !(breaks.size > 0 && words.includes("\n"))) return [[start, end]];
  const lines = Array.from(words.matchAll(/.+/g), ({ index, 0: line }): Range => [index, index + line.length]);
  const units = lines
    .flatMap((line) => (kind === "code" || line[1] - line[0] <= LONGEST ? [line] : sentencesOf(words, line)))
    .flatMap((unit) => shortRuns(words, unit));
  const pieces: [number, number][] = [];
  for (const [from, to] of units) {
    const last = pieces.at(-1);
    if (last && start + to - last[0] <= LONGEST && !breaks.has(start + from)) last[1] = start + to;
    else pieces.push([start + from, start + to]);
  }
  return pieces;
}

/** Cuts at a space where there is one. */
function shortRuns(text: string, [start, end]: Range): Range[] {
  if (end - start <= LONGEST) return [[start, end]];
  const runs = text
    .slice(start, end)
    .matchAll(new RegExp(String.raw`\S.{0,${LONGEST - 1}}(?!\S)|\S{1,${LONGEST}}`, "gsu"));
  return Array.from(runs, ({ index, 0: run }) => [start + index, start + index + run.length]);
}
