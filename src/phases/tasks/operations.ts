import { listOf } from "../../brain/fields";
import { bodyOf, type Note } from "../../brain/note";
import type { Evidence, FieldValue, Operation } from "../../review/proposal";

/** Sets a key, or with null removes it, provided that it still holds what it holds now. */
export function set(note: Note, key: string, value: FieldValue | null): Operation {
  return { op: "set", path: note.path, key, value, was: listOf(note.fields[key]) };
}

export function canEdit(note: Note): boolean {
  return note.editable && note.frontmatter !== "invalid";
}

/** A note's title as evidence, where its text spells it out. */
export function titleEvidence(note: Note): Evidence[] {
  const at = note.text.indexOf(note.title);
  return at < 0 ? [] : [{ source: note.path, origin: "note", quote: note.title, start: at - note.bodyStart }];
}

/** The words of a body, without headings, comments and the title. */
export function bodyWords(note: Note): string[] {
  const prose = bodyOf(note).replace(/<!--[\s\S]*?(?:-->|$)|^#{1,6} .*/gm, " ");
  return prose.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}+#]+/gu) ?? [];
}
