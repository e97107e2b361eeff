import { addTo, fold } from "../base";
import type { Snapshot } from "./brain";
import { isConflictCopy, type Note } from "./notes/note";

/** The sets of notes that share an id where their tool needs each to have its own. A conflict copy is another fault. */
export function sharedIdsIn(brain: Snapshot): Note[][] {
  const { ids } = brain.layout;
  const first = new Map<string, Note>();
  const later = new Map<Note, Note[]>();
  for (const note of brain.notes.values()) {
    const realm = note.id === undefined || note.type === "template" ? undefined : ids.realmOf(note);
    if (realm === undefined) continue;
    const key = realm + fold(brain.layout.respell(note.id ?? "") ?? note.id ?? "");
    const holder = first.get(key);
    if (holder) addTo(later, holder, note);
    else first.set(key, note);
  }
  return [...later]
    .map(([holder, others]) => [holder, ...others].filter((note) => !isConflictCopy(note, brain)))
    .filter((notes) => notes.length > 1);
}
