/**
 * Combines two edits of one text, line by line. Unlike diff3, edits to neighbouring lines do not conflict: two keys
 * of one frontmatter are unrelated.
 */

import * as z from "zod";
import { hashOf } from "../base";
import { runsBetween } from "./line-diff";

/** Lines `from` up to `to` of the base give way to `lines`. */
const hunkSchema = z.object({ from: z.number().int(), to: z.number().int(), lines: z.array(z.string()) });
export type Hunk = z.infer<typeof hunkSchema>;

/** An edit holds only a hash of each unchanged line, so that storing it copies none of a note's secrets. */
export const editSchema = z.object({ base: z.array(z.string()), hunks: z.array(hunkSchema) });
type Edit = z.infer<typeof editSchema>;

export function editBetween(base: string, edited: string): Edit {
  const hashes = linesOf(base).map(hashOf);
  return { base: hashes, hunks: compare(hashes, linesOf(edited)).hunks };
}

/** Makes an edit on a text that may have changed since. Nothing where both changed the same lines. */
export function applyEdit(edit: Edit, text: string): string | undefined {
  const theirs = compare(edit.base, linesOf(text));
  let merged = "";
  let previous: Hunk | undefined;
  for (const hunk of [...edit.hunks, ...theirs.hunks].sort((a, b) => a.from - b.from || a.to - b.to)) {
    if (previous && isSame(previous, hunk)) continue;
    if (previous && hunk.from < previous.to) return undefined;
    merged += theirs.kept.slice(previous?.to ?? 0, hunk.from).join("");
    if (hunk.lines.length > 0 && merged !== "" && !merged.endsWith("\n")) return undefined;
    merged += hunk.lines.join("");
    previous = hunk;
  }
  return merged + theirs.kept.slice(previous?.to ?? 0).join("");
}

/**
 * Whether lines that an edit removes may only have moved in `text`, as when a formatter sorts keys: they are gone from
 * their place, and others have appeared. `applyEdit` would take them for removed already.
 */
export function mayHaveMoved(edit: Edit, text: string): boolean {
  const { hunks } = compare(edit.base, linesOf(text));
  const made = hunks.filter((theirs) => edit.hunks.some((ours) => isSame(ours, theirs)));
  return made.some(({ from, to }) => to > from) && hunks.some((hunk) => hunk.lines.length > 0 && !made.includes(hunk));
}

function isSame(a: Hunk, b: Hunk): boolean {
  return a.from === b.from && a.to === b.to && a.lines.join("") === b.lines.join("");
}

export function mergeText(base: string, ours: string, theirs: string): string | undefined {
  return ours === base ? theirs : applyEdit(editBetween(base, theirs), ours);
}

/** How many lines are removed or added on the way from one text to the other. */
export function linesChanged(base: string, edited: string): number {
  return editBetween(base, edited).hunks.reduce((sum, { from, to, lines }) => sum + to - from + lines.length, 0);
}

/** The changes from one text to another. Where some lines give way to as many, each is a change of its own. */
export function changesBetween(base: readonly string[], edited: readonly string[]): Hunk[] {
  return compare(base.map(hashOf), edited).hunks.flatMap((hunk) =>
    hunk.lines.length === hunk.to - hunk.from
      ? hunk.lines.map((line, index) => ({ from: hunk.from + index, to: hunk.from + index + 1, lines: [line] }))
      : [hunk],
  );
}

export function linesOf(text: string): string[] {
  return text === "" ? [] : text.split(/(?<=\n)/);
}

/** `kept` has the text of each line of the base that is still there. */
function compare(base: string[], lines: readonly string[]): { hunks: Hunk[]; kept: string[] } {
  const hunks: Hunk[] = [];
  const kept: string[] = [];
  let at = 0;
  let open: Hunk | undefined;
  for (const { added, removed, value } of runsBetween(base, lines.map(hashOf))) {
    if (!added && !removed) open = undefined;
    else if (!open) {
      open = { from: kept.length, to: kept.length, lines: [] };
      hunks.push(open);
    }
    for (let left = value.length; left > 0; left--)
      (added && open ? open.lines : kept).push(removed ? "" : (lines[at++] ?? ""));
    if (open) open.to = kept.length;
  }
  return { hunks, kept };
}
