/**
 * The gist of an assistant's long answer. Its conclusions are in its prose, above all at the start and the end. Its
 * lists, tables and code hold options and details, which matter where the person takes one up.
 */

import { addTo, bestFirst } from "../../base";
import { type Block, outlineOf, type Range, sentencesOf, withRangesReplaced } from "../../markdown";
import { termSet } from "../../search";

/** How many characters of an answer's prose, and of the rest, are shown whole. */
export interface Allowance {
  readonly prose: number;
  readonly details: number;
}

/** An agent that uses tools reports what it found. An assistant with none mostly recites and suggests. */
export const REPORT: Allowance = { prose: 1500, details: 300 };
export const ADVICE: Allowance = { prose: 800, details: 0 };

/** An answer of this length is shown whole. */
const SHORT_ANSWER = 800;
/** Enough of an item to tell which one it is. */
const LEAD = 50;
/** A cut that saves less than this is not worth its mark. */
const SHORTEST_CUT = 20;
const MOST_TAKEN_UP = 2;

/** `reply` is what the person said next. */
export function gistOf(answer: string, reply: string, allowance: Allowance): string {
  if (answer.length <= SHORT_ANSWER) return answer;
  const blocks = outlineOf(answer).filter(({ kind }) => kind !== "heading");
  const isNested = ({ parent }: Block): boolean => parent?.kind === "item";
  const isProse = (block: Block): boolean => ["paragraph", "quote"].includes(block.kind) && !isNested(block);
  const [prose, details] = [blocks.filter(isProse), blocks.filter((each) => !isProse(each))];
  const fromBothEnds = bestFirst([...prose.entries()], ([at]) => Math.abs(at - (prose.length - 1) / 2)).map(
    ([, block]) => block,
  );
  const whole = new Set([
    ...takenUp(blocks, answer, reply),
    ...fromBothEnds.slice(0, 2),
    ...firstWithin(fromBothEnds, allowance.prose),
    ...firstWithin(details, allowance.details),
  ]);

  const cuts: [number, number][] = [];
  for (const block of blocks.filter((each) => !whole.has(each))) {
    const { start, end, kind } = block;
    const lineStart = answer.lastIndexOf("\n", start) + 1;
    const isDropped = isNested(block) || kind === "row" || kind === "code";
    const from = isDropped ? lineStart : isProse(block) ? firstSentenceEnd(answer, block) : leadEnd(answer, block);
    const last = cuts.at(-1);
    if (last && answer.slice(last[1], from).trim() === "") last[1] = end;
    else cuts.push([from, end]);
  }
  return withRangesReplaced(
    answer,
    cuts.filter(([from, to]: Range) => to - from >= SHORTEST_CUT),
    () => " […]",
  );
}

/** The first of these blocks that together fit in so many characters. */
function firstWithin(blocks: readonly Block[], characters: number): Block[] {
  let used = 0;
  return blocks.filter(({ start, end }) => {
    used += end - start;
    return used <= characters;
  });
}

/** The blocks that the reply points to, by an item's number or by words that no other block has. */
function takenUp(blocks: readonly Block[], answer: string, reply: string): Block[] {
  const replied = termSet(reply);
  const holders = new Map<string, Block[]>();
  for (const block of blocks)
    for (const term of termSet(answer.slice(answer.lastIndexOf("\n", block.start) + 1, block.end)))
      if (replied.has(term)) addTo(holders, term, block);
  const pointers = new Map<Block, number>();
  for (const [only, another] of holders.values())
    if (only && !another) pointers.set(only, (pointers.get(only) ?? 0) + 1);
  return bestFirst([...pointers.keys()], (block) => pointers.get(block) ?? 0).slice(0, MOST_TAKEN_UP);
}

/** A number or a label that looks like a sentence is too short to count as one. */
function firstSentenceEnd(text: string, { start, end }: Block): number {
  return sentencesOf(text, [start, end]).find(([, to]) => to - start >= SHORTEST_CUT)?.[1] ?? end;
}

/** After an item's label, or else after its first words. */
function leadEnd(text: string, { start, end }: Block): number {
  if (end - start <= LEAD) return end;
  const lead = text.slice(start, start + LEAD);
  return start + (/^.+?[:：][*_]*(?=\s)|^.+?(?= [–—-] )|^.+(?=\s)/s.exec(lead)?.[0] ?? lead).length;
}
