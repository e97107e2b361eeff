import { groupBy } from "../base";
import { type Block, outlineOf } from "./blocks";
import type { Range } from "./code";

/** The items that only lead in to others which all lie in these ranges. */
export function leadInsOf(text: string, going: readonly Range[]): Range[] {
  if (!going.some(([start]) => /[ \t]/.test(text.charAt(start)))) return [];
  const blocks = outlineOf(text);
  const goes = ({ start }: Block): boolean => going.some(([from, to]) => from <= start && start < to);
  return [...groupBy(blocks, ({ parent }) => parent)].flatMap(([parent, nested]): Range[] =>
    parent?.kind === "item" && !goes(parent) && nested.every(goes)
      ? [[text.lastIndexOf("\n", parent.start) + 1, parent.end]]
      : [],
  );
}
