import { addTo, groupBy } from "../base";
import type { Snapshot } from "./brain";
import { isConflictCopy, type Note } from "./notes/note";

/** The sets of notes that share an id where their tool needs each to have its own. A conflict copy is another fault. */
export function sharedIdsIn(brain: Snapshot): Note[][] {
  const { ids, respell } = brain.layout;
  const first = new Map<string, Note>();
  const later = new Map<Note, Note[]>();
  for (const note of brain.notes.values()) {
    if (note.id === undefined) continue;
    const key = (respell(note.id) ?? note.id).toLowerCase();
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
