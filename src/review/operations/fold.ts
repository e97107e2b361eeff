/** The operations that make one note of two versions. They store no text, so an edit to either version is kept too. */

import * as z from "zod";
import { Conflict } from "../../base";
import { holdsConflict } from "../../brain/notes/merge-conflicts";
import { carried } from "../../brain/stray-links";
import { sidesOf } from "../../markdown";
import { define, type Effects, notePath } from "./definition";
import type { NoteText } from "./field-edit";
import { withoutPassages } from "./transfer";
import { unitedNotes } from "./unite-notes";

/** Each level of conflicts inside conflicts doubles the work. */
const DEEPEST = 5;

/** Removes the note at `path`, once `to` has gained every line and key that only it has. */
const fold = define({
  schema: z.object({
    op: z.literal("fold"),
    path: notePath,
    to: notePath,
    /** It is a page under another name, and no conflict copy. Its title and its id give way. */
    renamed: z.boolean().optional(),
    /** Lines of its body that are not carried over. */
    without: z.array(z.string()).optional(),
    /** Lines of `to` that only point to it, or that it carries on, and so go with it. */
    pointers: z.array(z.string()).optional(),
  }),
  effects: ({ path, to }): Effects => ({ writes: [path, to], creates: null, addsText: false, removes: "note" }),
  texts: (): string[] => [],
  render({ path, to, renamed, without = [], pointers = [] }, files): void {
    const less = (text: string, passages: string[]): string => withoutPassages(text, { passages, gap: "\n" }).rest;
    const theirs = carried(less(files.textOf(path), without), path, to, files.brain);
    const { before } = files.open(to);
    const obstacle = before && files.obstacleIn(before);
    if (obstacle) throw new Conflict(`${to} cannot be edited safely: ${obstacle}`);
    files.edit(to, (note) => unitedNotes({ ...note, text: less(note.text, pointers) }, theirs, renamed));
    files.open(path).after = undefined;
  },
});

/** Takes out a note's merge-conflict markers, and keeps the lines of both sides. */
const resolve = define({
  schema: z.object({ op: z.literal("resolve"), path: notePath }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: false, removes: "nothing" }),
  texts: (): string[] => [],
  render({ path }, files): void {
    files.edit(path, (note) => withBothSides(note, 0));
    files.resolved.add(path);
  },
});

export const FOLD_OPERATIONS = [fold, resolve];

function withBothSides(note: NoteText, depth: number): string {
  if (!holdsConflict(note.text, note.layout)) return note.text;
  const sides = depth < DEEPEST ? sidesOf(note.text) : undefined;
  if (!sides) throw new Conflict(`The merge-conflict markers in ${note.path} can be read in more than one way`);
  const [ours = "", theirs = ""] = sides.map((text) => withBothSides({ ...note, text }, depth + 1));
  return unitedNotes({ ...note, text: ours }, theirs);
}
