import { bodyOf, type Note } from "./note";
import { type TextDocument, TextIndex } from "./ranking/text-index";

export function documentOf(note: Note): TextDocument {
  return {
    key: note.path,
    title: note.title,
    body: bodyOf(note),
    tags: note.tags,
    time: note.created ? Date.parse(note.created) : undefined,
  };
}

export function indexOf(notes: Iterable<Note>): TextIndex {
  return new TextIndex(Array.from(notes, documentOf));
}
