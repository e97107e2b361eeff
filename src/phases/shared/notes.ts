/** Questions about notes that phases in several folders ask. */

import { groupBy, memoized, type RoughDay, roughly } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { type IndexLine, indexLines } from "../../brain/listings";
import { holdsBlocks } from "../../brain/notes/entries";
import { indexFiles } from "../../brain/notes/layout";
import { bodyOf, isConflictCopy, type Note } from "../../brain/notes/note";
import { isSubstantial, referenceIn, withoutTitle } from "../../markdown";
import { isEntryOf } from "../../review/operations/index-lines";
import { type PhaseContext, perCycle } from "./phase";

/** The standing knowledge notes that no pending merge or archive has claimed, sorted by path. */
export function standingKnowledge({ brain, queue }: Pick<PhaseContext, "brain" | "queue">): Note[] {
  return notesWhere(brain, (note) => isStanding(note) && !isConflictCopy(note, brain) && !queue.holds(note.path)).sort(
    byPath,
  );
}

/** Whether it is a knowledge note that has been neither cancelled nor superseded, and is no conflict copy. */
export function isStanding(note: Note): boolean {
  return (
    note.type === "knowledge" &&
    note.status !== "cancelled" &&
    !("superseded_by" in note.fields) &&
    !isConflictCopy(note)
  );
}

/** The notes whose entries are blocks, of one sort: knowledge or episodes. */
export function filesOfBlocks(brain: Snapshot, isWanted: (note: Note) => boolean): Note[] {
  return notesWhere(
    brain,
    (note) => isWanted(note) && holdsBlocks(note.path, brain.layout) && !isConflictCopy(note, brain),
  );
}

/** The note that a frontmatter value names. */
export function noteNamedBy(value: string, from: Note, brain: Snapshot): Note | undefined {
  return brain.resolve(referenceIn(value, "field", "", brain.layout.labelFirst).target, from.path);
}

/**
 * The last day on which a note is known to have changed. A file that is no newer than its creation may have been copied
 * or cloned, so the note's own date of creation counts instead.
 */
export function lastChange(note: Note, brain: Snapshot): string | undefined {
  if (note.modified) return note.modified;
  const { created, modified } = brain.surroundings.committed(note.path) ?? {};
  return modified !== created ? modified : brain.created(note);
}

/** The same for telling a note's age, where the file's own time may stand in. */
export function roughLastChange(note: Note, brain: Snapshot): RoughDay {
  const known = lastChange(note, brain);
  return known ? roughly(known) : brain.roughDay(note, "modified");
}

/** The last day on which the brain is known to have been worked on. */
export const lastActivity = perCycle(({ brain, today }): string | undefined => {
  let last = "";
  for (const note of brain.notes.values()) {
    const day = lastChange(note, brain) ?? "";
    if (day > last && day <= today) last = day;
  }
  return last || undefined;
});

/** The notes that pass a test, in the brain's order. */
export function notesWhere(brain: Snapshot, test: (note: Note) => boolean): Note[] {
  return [...brain.notes.values()].filter(test);
}

export function byPath(a: Note, b: Note): number {
  return a.path < b.path ? -1 : 1;
}

/** A changed file becomes a new `Note`, so no result gets old. */
const plainBody = memoized((note: Note) =>
  withoutTitle(bodyOf(note))
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim(),
);

/** Sets of notes whose bodies are the same but for white space and the title. Empty notes are not alike. */
export function identicalNotes(notes: readonly Note[]): Note[][] {
  return [...groupBy(notes, plainBody)].flatMap(([body, same]) =>
    same.length > 1 && isSubstantial(body) ? [same] : [],
  );
}

/** A note's lines in the layout's index. */
export function indexLinesOf(note: Note, brain: Snapshot): IndexLine[] {
  return indexFiles(brain.layout).flatMap((path) =>
    indexLines(brain.notes.get(path)?.text ?? "").filter((line) => isEntryOf(line, path, note.path)),
  );
}
