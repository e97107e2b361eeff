/** A startup file as passages: each item with what is indented under it, and each other line. */

import type { Snapshot } from "../../brain/brain";
import { type IndexLine, indexLines, listedIn } from "../../brain/listings";
import type { Note } from "../../brain/notes/note";
import { detachableItems, endOfItem, isHeading, withoutHeadingMark } from "../../markdown";
import { withoutPassages } from "../../review/operations/transfer";
import { pendingOperations } from "./pending";
import type { PhaseContext } from "./phase";
import { commands, isRuleMemory, namesRules } from "./rules";

export interface Item {
  /** Its first line. */
  readonly line: IndexLine;
  /** That line's number, from 0. */
  readonly at: number;
  /** All its lines, with `\n` between them. */
  readonly passage: string;
  /** The words of the nearest heading above it. */
  readonly heading: string;
  /** The notes that it links to. */
  readonly notes: readonly Note[];
  /** Whether one of those lists notes that the file itself does not. */
  readonly isHub: boolean;
  /** It is worded as a rule, stands under a heading for rules, or leads to one. */
  readonly isRule: boolean;
  /** It is a whole list item that nothing around it leans on. No other passage may be moved. */
  readonly canMove: boolean;
}

/** `opensItem` says which lines take those indented under them along. */
export function itemsIn(
  { path, text }: Pick<Note, "path" | "text">,
  brain: Snapshot,
  opensItem: (line: IndexLine) => boolean = ({ isEntry }): boolean => isEntry,
): Item[] {
  const lines = indexLines(text);
  const direct = new Set(listedIn(path, brain));
  const detachable = detachableItems(lines);
  let [end, heading] = [0, ""];
  return lines.flatMap((line, at): Item[] => {
    if (isHeading(line.text)) heading = withoutHeadingMark(line.text).trim();
    if (at < end || !line.text.trim()) return [];
    end = opensItem(line) ? endOfItem(lines, at) : at + 1;
    const own = lines.slice(at, end);
    const passage = own.map((each) => each.text.replace(/^\uFEFF|\r?\n$/g, "")).join("\n");
    const notes = own
      .flatMap(({ links }) => links)
      .flatMap(({ target, isPath }) => brain.resolve(target, path, isPath) ?? []);
    const behind = notes
      .flatMap((note) => listedIn(note.path, brain))
      .filter((each) => !direct.has(each))
      .flatMap((each) => brain.notes.get(each) ?? []);
    const isRule = namesRules(heading) || commands(passage) || [...notes, ...behind].some(isRuleMemory);
    return [
      {
        line,
        at,
        passage,
        heading,
        notes,
        isHub: behind.length > 0,
        isRule,
        canMove: opensItem(line) && detachable.has(at),
      },
    ];
  });
}

/** A file's text once the pending proposals have moved their lines out of it. */
export function textLeftIn(path: string, context: PhaseContext): string {
  return pendingOperations(context, "transfer")
    .filter((transfer) => transfer.path === path)
    .reduce((text, transfer) => withoutPassages(text, transfer).rest, context.brain.notes.get(path)?.text ?? "");
}
