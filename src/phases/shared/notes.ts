import { addTo } from "../../base/grouping";
import type { Snapshot } from "../../brain/brain";
import { holdsBlocks } from "../../brain/notes/entries";
import { bodyOf, type Note } from "../../brain/notes/note";
import { referenceIn } from "../../markdown/links";
import { isSubstantial } from "../../markdown/quotation";
import type { PhaseContext } from "./phase";

/** Knowledge that still stands for itself: no stub, and nothing that a pending merge or archive claims. */
export function standingKnowledge({ brain, queue }: Pick<PhaseContext, "brain" | "queue">): Note[] {
  return [...brain.notes.values()]
    .filter((note) => isStanding(note) && !queue.holds(note.path))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function isStanding(note: Note): boolean {
  return note.type === "knowledge" && note.status !== "cancelled" && !("superseded_by" in note.fields);
}

/** Sets of notes whose bodies are the same but for white space and the title. Empty notes are not alike. */
export function identicalNotes(notes: readonly Note[]): Note[][] {
  const byBody = new Map<string, Note[]>();
  for (const note of notes) {
    const body = bodyOf(note)
      .replace(/^\s*# .*/, "")
      .replace(/\s{2,}|[^\S ]/g, " ")
      .trim();
    addTo(byBody, body, note);
  }
  return [...byBody].flatMap(([body, same]) => (same.length > 1 && isSubstantial(body) ? [same] : []));
}

/** The notes whose entries are blocks, of one sort: knowledge or episodes. */
export function filesOfBlocks(brain: Snapshot, isWanted: (note: Note) => boolean): Note[] {
  return [...brain.notes.values()].filter((note) => holdsBlocks(note.path, brain.layout) && isWanted(note));
}

/** The note that a frontmatter value names. */
export function noteNamedBy(value: string, from: Note, brain: Snapshot): Note | undefined {
  return brain.resolve(referenceIn(value, "field", "", brain.layout.labelFirst).target, from.path);
}

/** The last day on which a note is known to have changed. A copy or a clone gives every file a new date. */
export function lastChange(note: Note, brain: Snapshot): string {
  if (note.modified) return note.modified;
  const { created, modified } = brain.surroundings.datesOf(note.path);
  return modified > created ? modified : brain.created(note);
}
