/** Finds the second versions of a note that a sync tool has kept, and the note that each belongs to. */

import { addTo, conflictOriginalOf, fold, isMergeFile, once, possibleOriginalsOf, stemOf } from "../../base";
import { isHeading } from "../../markdown";
import type { Snapshot } from "../brain";
import type { Note } from "../notes/note";
import { differ, differInNumbers, formLines, sayingsOf, sharedPart, tellingLines } from "./overlap";

/** How much of its text a note must share with `Name` for `Name 2` to be a copy, with one title and without. */
const SHARED = { titled: 0.5, untitled: 0.75 };

export interface ConflictSet {
  /** The original's path. No note has it if the original is gone. */
  readonly original: string;
  /** By path, which for most tools is the order in which they were made. */
  readonly copies: readonly Note[];
}

/** `among` are the notes that may be copies, where the caller knows that. */
export function conflictCopiesIn(brain: Snapshot, among: Iterable<Note> = brain.notes.values()): ConflictSet[] {
  const forms = once(() => formLines(brain.notes));
  const sets = new Map<string, Note[]>();
  for (const note of among) {
    const original = originalOf(note, brain, forms);
    if (original !== undefined) addTo(sets, original, note);
  }
  return [...sets].map(([original, copies]) => ({
    original,
    copies: copies.sort((a, b) => (a.path < b.path ? -1 : 1)),
  }));
}

/** The path of the note that this one is a conflict copy of, if it is one. */
export function originalOf(
  note: Note,
  brain: Snapshot,
  forms = once(() => formLines(brain.notes)),
): string | undefined {
  const marked = conflictOriginalOf(note.path, (each) => isMergeFile(note.path) && brain.notes.has(each));
  const path = marked ?? possibleOriginalsOf(note.path).find((each) => isCopyOf(note, each, brain, forms));
  if (path === undefined) return undefined;
  const original = brain.notes.get(path);
  // A copy can be copied again.
  return original ? (originalOf(original, brain, forms) ?? path) : (renamedOriginal(note, brain, forms()) ?? path);
}

/** For a name that a person may have chosen, as "Chapter 2" is, the notes themselves must show that one is a copy. */
function isCopyOf(note: Note, path: string, brain: Snapshot, forms: () => ReadonlySet<string>): boolean {
  const original = brain.notes.get(path);
  if (!original) return false;
  if (note.id !== undefined || original.id !== undefined) return note.id === original.id;
  const [own, theirs] = [statedTitle(note), statedTitle(original)];
  if (own !== undefined && own !== (theirs ?? fold(stemOf(path)))) return false;
  // A form that was copied and filled in again is a note of its own.
  if (differ(note, original) || differInNumbers(note, original)) return false;
  const written = [...sayingsOf(note)].filter((line) => !isHeading(line) && !forms().has(line));
  const shared = sharedPart(note, original, forms());
  if (note.written === original.written) return shared > 0 || written.length > 1;
  // Google Drive's `(1)` is seldom typed, so any sign will do.
  if (conflictOriginalOf(note.path, () => true)) return written.some((line) => sayingsOf(original).has(line));
  // The owner does not link to what a sync tool left behind, and no such tool counts from 1.
  const isSeries = brain.isLinkedTo(note.path) || brain.notes.has(path.replace(/\.\w+$/, " 1$&"));
  return !isSeries && shared >= (own === undefined ? SHARED.untitled : SHARED.titled);
}

/** The title that a note gives itself, in a heading or a key. */
function statedTitle({ title, path, written }: Note): string | undefined {
  return title !== stemOf(path) || written.includes(`# ${title}`) ? fold(title) : undefined;
}

/** The one note that has a copy's id or most of its text, where no note has the name that the copy points to. */
function renamedOriginal(copy: Note, brain: Snapshot, forms: ReadonlySet<string>): string | undefined {
  const longest = tellingLines(copy, forms).sort((a, b) => b.length - a.length);
  const samples = longest.slice(0, 3).map((line) => line.normalize());
  const isHeir = (note: Note): boolean =>
    copy.id === undefined
      ? samples.some((line) => note.written.includes(line)) &&
        sharedPart(copy, note, forms) >= SHARED.untitled &&
        tellingLines(note, forms).length * 2 >= longest.length &&
        tellingLines(note, forms).length <= longest.length * 2
      : note.id === copy.id;
  const heirs = [...brain.notes.values()].filter((note) => isHeir(note) && !conflictOriginalOf(note.path));
  return heirs.length === 1 ? heirs[0]?.path : undefined;
}
