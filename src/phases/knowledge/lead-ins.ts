/** What the blocks above a block do to its meaning: one may introduce it, and one may leave it open or call it off. */

import { addTo, oneLine } from "../../base";
import { type Block, isUnsettled, SYNTAX, sentencesOf } from "../../markdown";

export interface Framing {
  /** What introduces it, outermost first, as "Give a tool away if:" does the items beneath. */
  readonly leadIns: readonly LeadIn[];
  /** It, or something that it stands under, is still to be done, cancelled or struck out. */
  readonly isUnsettled: boolean;
}

export interface LeadIn {
  readonly block: Block;
  /** The block's last sentence. */
  readonly text: string;
}

/** A lead-in is sought in this much of the end of a block. */
const LONGEST_LEAD_IN = 2000;
const ANNOUNCES = new RegExp(String.raw`(?:[:：…]|\.\.\.)${SYNTAX.emphasis}$`);
export const ENDS_SENTENCE = new RegExp(`[.!。！]["'’”)]?${SYNTAX.emphasis}$`);
const PLAIN: Framing = { leadIns: [], isUnsettled: false };

/** Whether a text says that more follows, as one that ends in a colon does. */
export function announces(text: string): boolean {
  return ANNOUNCES.test(text.slice(-5));
}

/** The framing of each block of an outline. */
export function framingsOf(body: string, blocks: readonly Block[]): Map<Block, Framing> {
  const framings = new Map<Block, Framing>();
  /** What each block hands to those that it introduces. */
  const handed = new Map<Block | undefined, Framing>();
  /** By parent, the last block in it that is no item, and the last of any kind. */
  const beforeList = new Map<Block | undefined, Block>();
  const previous = new Map<Block | undefined, Block>();
  for (const block of blocks) {
    const { kind, parent } = block;
    const before = (kind === "item" ? beforeList : previous).get(parent);
    const isIntroduced =
      before?.kind === "paragraph" &&
      kind !== "heading" &&
      (announces(body.slice(before.start, before.end)) ||
        (kind === "item" && !ENDS_SENTENCE.test(body.slice(Math.max(before.start, before.end - 4), before.end))));
    const above = handed.get(isIntroduced ? before : parent) ?? PLAIN;
    // A paragraph that opens a list of its own starts afresh.
    const text = body.slice(block.start, block.end);
    const inherited = kind === "paragraph" && announces(text) ? (handed.get(parent) ?? PLAIN) : above;
    const own = { leadIns: inherited.leadIns, isUnsettled: inherited.isUnsettled || isUnsettled(text) };
    framings.set(block, own);
    const leads = announces(text) || !ENDS_SENTENCE.test(text.slice(-4));
    handed.set(block, leads ? { ...own, leadIns: [...own.leadIns, { block, text: lastSentence(text) }] } : own);
    previous.set(parent, block);
    if (kind !== "item") beforeList.set(parent, block);
  }
  return framings;
}

/** By each block that announces more, the blocks that follow from it, but for those that only lead in or are unsettled. */
export function announcedLists(framings: ReadonlyMap<Block, Framing>): Map<Block, Block[]> {
  const leading = new Set([...framings.values()].flatMap(({ leadIns }) => leadIns.at(-1)?.block ?? []));
  const lists = new Map<Block, Block[]>();
  for (const [block, { leadIns, isUnsettled }] of framings)
    for (const leadIn of isUnsettled || leading.has(block) ? [] : leadIns)
      if (announces(leadIn.text)) addTo(lists, leadIn.block, block);
  return lists;
}

export function lastSentence(text: string): string {
  const tail = text.slice(-LONGEST_LEAD_IN);
  return oneLine(tail.slice(sentencesOf(tail, [0, tail.length]).at(-1)?.[0]));
}
