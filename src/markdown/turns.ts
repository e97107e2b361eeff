/** Who speaks where in a note that records a talk, by the `Name:` labels that open its turns. */

import { firstAfter, lastRemembered } from "../base";
import { type Block, outlineOf } from "./blocks";
import { withoutLinks } from "./links";

/** From a label to the next one, or to the end of its item or section. */
export interface LabelledTurn {
  readonly name: string;
  readonly start: number;
  /** Where the words after the label start. */
  readonly wordsStart: number;
  readonly end: number;
}

const TIME = String.raw`[[(]?\d[\d:./T -]{2,22}(?: ?[AaPp][Mm])?[\])]?`;
/** Up to three words, each a capital's or of a script that has none, or else a handle. */
const NAME = String.raw`@[\p{L}\p{N}_.-]{1,30}|[\p{Lu}\p{Lo}][\p{L}\p{M}.'’-]{0,24}(?: (?:\p{Ll}{1,3} )?[\p{Lu}\p{Lo}\d][\p{L}\p{M}\d.'’-]{0,24}){0,2}?`;
const LINKED = String.raw`\[\[[^\]\n]{1,80}\]\]|\[[^\]\n]{1,60}\]\([^)\n]{1,200}\)`;
const MARKS = "[*_]{0,3}";
/** `Ada:`, `**Ada:**`, `Ada (10:02):`, `[10:02] Ada:` and `[[Ada]]:`. */
const LABEL = new RegExp(
  String.raw`^[ \t>\uFEFF]*${MARKS}(?:${TIME}${MARKS}[ –-]{1,3})?${MARKS}(?<name>${LINKED}|${NAME})${MARKS}` +
    String.raw`(?: ?${MARKS}(?:\([^)\n]{1,40}\)|\[[^\]\n]{1,40}\]|,? \d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)${MARKS})?` +
    String.raw`(?: ?:${MARKS}(?=\s|$)|：${MARKS})`,
  "gmu",
);

/** Several readers ask for one text's outline in a row. */
export const outlineOfText = lastRemembered(outlineOf);

export const labelledTurns = lastRemembered((text: string): LabelledTurn[] => {
  const turns: { name: string; start: number; wordsStart: number; end: number }[] = [];
  let open: (typeof turns)[number] | undefined;
  /** A turn that is an item ends with that item. Any other runs on through the blocks that follow. */
  let runsOn = false;
  for (const block of /[:：]/.test(text) ? outlineOfText(text) : []) {
    if (block.kind === "heading") open = undefined;
    const labels = ["heading", "code", "row"].includes(block.kind)
      ? []
      : text.slice(block.start, block.end).matchAll(LABEL);
    for (const { index, 0: label, groups } of labels) {
      const start = block.start + index;
      if (open && open.end > start) open.end = start;
      const name = withoutLinks(groups?.name ?? "").replace(/^@/, "");
      open = { name, start, wordsStart: start + label.length, end: block.treeEnd };
      turns.push(open);
      runsOn = block.kind === "paragraph";
    }
    if (open && runsOn) open.end = block.end;
  }
  return turns;
});

/** The items and headings that the words at `at` stand under, nearest first. */
export function blocksAbove(text: string, at: number): Block[] {
  const blocks = outlineOfText(text);
  const above: Block[] = [];
  for (let block = blocks[firstAfter(blocks, ({ end }) => end, at)]?.parent; block; block = block.parent)
    above.push(block);
  return above;
}
