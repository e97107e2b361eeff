/** Tells the owner, once, of the notes that are kept private by inference, and of how to share them. */

import { counted, hashOf } from "../../base";
import type { Snapshot } from "../../brain/brain";
import type { Note } from "../../brain/notes/note";
import type { PrivacyMemory } from "../../brain/past";
import type { Privacy } from "../../brain/privacy";

const MOST_NAMED = 5;

export function newlyWithheld(brain: Snapshot, privacy: Privacy, before: PrivacyMemory, now: PrivacyMemory): string[] {
  if (now.paths.length === before.paths.length && now.marks.length === before.marks.length) return [];
  const notes = [...brain.notes.values()];
  const known = new Set(before.paths);
  const copies = notes.filter((note) => privacy.isCopy(note) && !known.has(hashOf(note.path)));
  const citing = notes.filter((note) => privacy.hasNewCitation(note));
  const doubted = citing.filter((note) => privacy.isInDoubt(note));
  const pages = citing.filter((note) => !doubted.includes(note) && privacy.privateItemsOf(note).length > 0);
  return [
    ...told(copies, "for repeating a private note", 'To share one, give it "private: false"'),
    ...told(
      doubted,
      "since a source was deleted, and nothing shows whether it was private",
      "Tidying offers to share such notes again",
    ),
    ...told(pages, "for a line whose source is not shared", "Tidying offers to move such lines out"),
  ];
}

function told(notes: readonly Note[], why: string, remedy: string): string[] {
  if (notes.length === 0) return [];
  const names = [...notes.slice(0, MOST_NAMED).map(({ path }) => path), ...(notes.length > MOST_NAMED ? ["…"] : [])];
  return [`Kept ${counted(notes.length, "note")} private ${why}: ${names.join(", ")}. ${remedy}.`];
}
