/**
 * Stray links are those that the graph does not hold: in a rare form of Markdown, on a canvas, or in a file that is
 * ignored. They are never rewritten, so the note that one leads to has to stay where the link finds it.
 */

import { posix } from "node:path";
import { folderOf } from "../base";
import { linksBesides, type Reference, rebased } from "../markdown";
import type { Snapshot } from "./brain";
import type { Note } from "./notes/note";

export interface Link {
  readonly from: string;
  readonly reference: Reference;
}

/** A changed file becomes a new `Note`, so none of these goes out of date. */
const inNotes = new WeakMap<Note, readonly Reference[]>();

/** The stray links in one file. */
export function strayLinksFrom(path: string, { notes, layout, surroundings }: Snapshot): readonly Reference[] {
  const note = notes.get(path);
  if (!note) return surroundings.unread.links().get(path) ?? [];
  // A note that is too large to be read has no text.
  if (note.text === "" && !note.editable) return surroundings.unread.linksOf(path);
  const links = inNotes.get(note) ?? linksBesides(note.references, note.written, note.bodyStart, layout.labelFirst);
  inNotes.set(note, links);
  return links;
}

/** The stray links that lead to a note, or to any of several. Each call looks at every file. */
export function strayLinksTo(paths: string | readonly string[], brain: Snapshot): Link[] {
  const sought = new Set<string | undefined>([paths].flat());
  if (sought.size === 0) return [];
  const found: Link[] = [];
  for (const from of [...brain.notes.keys(), ...brain.surroundings.unread.links().keys()])
    for (const reference of strayLinksFrom(from, brain))
      if (sought.has(brain.resolve(reference.target, from, reference.isPath)?.path)) found.push({ from, reference });
  return found;
}

/** Whether a link spells out a note's path. One that only gives its name works in fewer tools. */
export function isSpelledOut({ from, reference: { target, isPath } }: Link, { notes }: Snapshot): boolean {
  const paths = isPath ? [folderOf(from) + target, target].map((path) => posix.join("/", path).slice(1)) : [];
  return paths.some((path) => notes.has(path) || notes.has(`${path}.md`));
}

/** Words that are quoted in another note. Only a link that finds a file from its own folder is respelled. */
export function quotedIn(text: string, from: string, to: string, { notes, surroundings }: Snapshot): string {
  return rebased(text, from, to, ({ target }) => {
    const beside = posix.join(folderOf(from), target);
    return surroundings.has(beside) || notes.has(`${beside}.md`);
  });
}

/** Text that moves from one note to another, with its links still leading where they did. */
export function carried(text: string, from: string, to: string, brain: Snapshot): string {
  const { surroundings } = brain;
  return rebased(text, from, to, (reference) => {
    const beside = posix.join(folderOf(from), reference.target);
    if (surroundings.has(beside) || brain.notes.has(`${beside}.md`)) return true;
    // A link that finds its file by name, or from the top of the brain, does so from anywhere.
    const edge = { from, reference, to: undefined, match: undefined };
    return !brain.resolve(reference.target, from, true) && !surroundings.leadsSomewhere(edge);
  });
}
