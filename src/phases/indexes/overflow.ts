/** Keeps a store's index within what the agent loads, by moving its last lines to a second file. */

import { type NoteIndex, overrun } from "../../brain/notes/memory";
import type { Note } from "../../brain/notes/note";
import { endOfItem, entryLine, indexLines, mentions, withLine } from "../../review/operations/index-lines";
import { withoutPassages } from "../../review/operations/transfer";
import type { TransferOperation } from "../../review/proposal";

export function linesIn({ passages }: TransferOperation): number {
  return passages.join("\n").split("\n").length;
}

/** The lines of an index, but an entry is one with what is indented under it. */
function movableIn(text: string): { line: string; isEntry: boolean; at: number }[] {
  const lines = indexLines(text);
  let end = 0;
  return lines.flatMap(({ isEntry }, at) => {
    if (at < end) return [];
    end = isEntry ? endOfItem(lines, at) : at + 1;
    const line = lines
      .slice(at, end)
      .map((each) => each.text.replace(/\r?\n$/, ""))
      .join("\n");
    return [{ line, isEntry, at }];
  });
}

export function withLines(text: string, notes: readonly Note[], { path }: NoteIndex): string {
  // Only the size counts here, and each line after the first adds just its own.
  const [first, ...rest] = notes;
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const start = first ? withLine(text, entryLine(first, path), first) : text;
  return start + rest.map((note) => entryLine(note, path) + eol).join("");
}

/**
 * Moves the fewest lines from the end that let the index fit with `additions`: entries first, and the owner's other
 * lines only if those are not enough. `linked` asks for the link to the overflow even where everything fits.
 */
export function spillFor(
  text: string,
  additions: readonly Note[],
  index: NoteIndex,

  linked = false,
): TransferOperation | undefined {
  const pointer = `- [More memories](${index.overflow}) — the entries that do not fit here`;
  const needsLink = linked && !mentions(text, index.path, index.overflow);
  if (!needsLink && !overrun(withLines(text, additions, index), index)) return undefined;
  const lines = movableIn(text)
    .filter(({ line }) => line.trim() && !line.includes(index.overflow))
    .sort((a, b) => Number(b.isEntry) - Number(a.isEntry) || b.at - a.at);
  const moving = (count: number): TransferOperation => ({
    op: "transfer",
    path: index.path,
    to: index.overflow,
    passages: lines
      .slice(0, count)
      .sort((a, b) => a.at - b.at)
      .map(({ line }) => line),
    gap: "\n",
    opening: "# More memories\n\n",
    pointer,
  });
  const isEnough = (count: number): boolean =>
    !overrun(withLines(withoutPassages(text, moving(count)).rest, additions, index), index);
  if (lines.length === 0 || !isEnough(lines.length)) return undefined;
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isEnough(middle)) high = middle;
    else low = middle + 1;
  }
  return moving(low);
}
