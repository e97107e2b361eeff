import { type TextDocument, TextIndex, Vocabulary } from "../search";
import type { Snapshot } from "./brain";
import { bodyOf, isKnowledge, isRecord, isWork, type Note } from "./notes/note";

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

const MEMBERS: Readonly<Record<IndexName, (note: Note) => boolean>> = {
  notes: (): boolean => true,
  logs: (note: Note): boolean => isRecord(note) && !isWork(note),
  work: (note: Note): boolean => isWork(note) || note.type === "project",
  knowledge: isKnowledge,
};

/** Text indexes of a brain as it is now, each built at first use. */
export function indexesOf(brain: Snapshot, vocabulary = new Vocabulary()): (name: IndexName) => TextIndex {
  const built = new Map<IndexName, TextIndex>();
  return (name: IndexName): TextIndex => {
    const index = built.get(name) ?? indexOf([...brain.notes.values()].filter(MEMBERS[name]), vocabulary);
    built.set(name, index);
    return index;
  };
}

export type IndexName = "notes" | "logs" | "work" | "knowledge";
