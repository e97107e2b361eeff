/** What git leaves in a note that it could not merge. Until the person has chosen, neither side is what the note says. */
import { blanked, withoutCode } from "./code";
import type { Note } from "./note";

/** Markers that are shown as code do not count. */
export function holdsConflict(text: string, bodyStart: number): boolean {
  return (
    text.includes("<<<<<<< ") &&
    /^<{7} /m.test(text.slice(0, bodyStart) + withoutCode(text.slice(bodyStart))) &&
    /^>{7} /m.test(text)
  );
}

/** The note with its conflicts blanked, so that offsets stay the same. */
export function withoutConflicts(note: Note): Note {
  if (note.editable || !holdsConflict(note.text, note.bodyStart)) return note;
  return { ...note, text: note.text.replace(/^<{7} [\s\S]*?(?:^>{7} .*|$(?![\s\S]))/gm, blanked) };
}
