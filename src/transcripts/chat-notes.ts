/** A chat with an assistant that is kept in a note, with its speakers marked as in a Markdown transcript. */

import { firstAfter, lastRemembered } from "../base";
import { type Block, isListItem, type LabelledTurn, outlineOf, withoutBullet } from "../markdown";
import { MAY_NAME_ASSISTANT, speakerLine } from "./formats/markdown-speakers";

/** The turns of a note's chat, each named `user`, `assistant` or `other`. There are none unless both sides speak. */
export const chatTurnsIn = lastRemembered((text: string): LabelledTurn[] => {
  if (!MAY_NAME_ASSISTANT.test(text)) return [];
  const labels = Array.from(text.matchAll(/[^\r\n\uFEFF]+/g)).flatMap(({ 0: line, index: start }) => {
    const isItem = isListItem(line);
    const label = speakerLine(isItem ? withoutBullet(line.trimStart()) : line);
    // In a note, these two are as likely to label a field or a person.
    if (!label || /^(?:model|agent)$/i.test(label.label)) return [];
    const wordsStart = start + line.trimEnd().length - label.rest.length;
    return { name: label.speaker, style: label.style, isItem, start, wordsStart };
  });
  const first = labels.find(({ name }) => name === "user");
  if (!first || !labels.some(({ name }) => name === "assistant")) return [];

  const blocks = outlineOf(text);
  const blockAt = (at: number): Block | undefined => blocks[firstAfter(blocks, ({ end }) => end, at)];
  const isInCode = (at: number): boolean => {
    const block = blockAt(at);
    return block?.kind === "code" && block.start <= at;
  };
  const openings = labels.filter(
    ({ style, isItem, start }) => style === first.style && isItem === first.isItem && !isInCode(start),
  );
  if (!openings.some(({ name }) => name === "assistant")) return [];
  const headings = blocks.filter(({ kind }) => kind === "heading");
  const over = headings.findLast((each) => each.start < first.wordsStart);
  return openings.map(({ name, start, wordsStart }, at) => {
    const next = openings[at + 1]?.start;
    if (first.isItem) {
      return { name, start, wordsStart, end: Math.min(blockAt(start)?.treeEnd ?? wordsStart, next ?? text.length) };
    }
    // An answer may have headings of its own. One that is no deeper than the heading over the chat ends it.
    const isEnd = ({ start: from, level }: Block): boolean =>
      from > wordsStart && level <= Math.max(over?.level ?? 0, next === undefined ? 2 : 1);
    const heading = headings.find(isEnd);
    const end = heading ? text.lastIndexOf("\n", heading.start) + 1 : text.length;
    return { name, start, wordsStart, end: Math.max(wordsStart, Math.min(end, next ?? end)) };
  });
});
