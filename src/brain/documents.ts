import { bodyOf, type Note } from "./note";
import { type TextDocument, TextIndex } from "./ranking/text-index";
import type { Vocabulary } from "./ranking/vocabulary";

export function documentOf(note: Note): TextDocument {
  return {
    key: note.path,
    title: note.title,
    body: bodyOf(note),
    tags: note.tags,
    time: note.created ? Date.parse(note.created) : undefined,
  };
}

export function indexOf(notes: Iterable<Note>, vocabulary?: Vocabulary): TextIndex {
  return new TextIndex(Array.from(notes, documentOf), vocabulary);
}

/** What is embedded of a note. Frontmatter is left out, so that a stamp or a new parent costs no request. */
export function embeddingText(note: Note): string {
  return `${note.title}\n\n${bodyOf(note).slice(0, 12_000).replaceAll("\r\n", "\n").trim()}`.trim();
}
