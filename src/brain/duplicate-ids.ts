import { addTo, groupBy } from "../base";
import type { Snapshot } from "./brain";
import type { Layout } from "./notes/layout";
import { isConflictCopy, isWork, type Note } from "./notes/note";

/** A note's id in the form in which two are compared. */
export function idKeyOf({ id }: Note, { respell }: Layout): string | undefined {
  return id && (respell(id) ?? id).toLowerCase();
}

/** Commits, code and docs cite a finished task by its id, so that id never changes. */
export function isOnRecord(note: Note): boolean {
  return isWork(note) && note.status === "done";
}

/** The sets of notes that share an id where their tool needs each to have its own. A conflict copy is another fault. */
export function sharedIdsIn(brain: Snapshot, among: Iterable<Note> = brain.notes.values()): Note[][] {
  const { ids } = brain.layout;
  const first = new Map<string, Note>();
  const later = new Map<Note, Note[]>();
  for (const note of among) {
    const key = idKeyOf(note, brain.layout);
    if (key === undefined) continue;
    const holder = first.get(key);
    if (holder) addTo(later, holder, note);
    else first.set(key, note);
  }
  const counts = (note: Note): boolean =>
    ids.realmOf(note) !== undefined && note.type !== "template" && !isConflictCopy(note, brain);
  return [...later]
    .flatMap(([holder, others]) => [...groupBy([holder, ...others].filter(counts), ids.realmOf).values()])
    .filter((notes) => notes.length > 1);
}
