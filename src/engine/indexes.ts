import type { Snapshot } from "../brain/brain";
import { indexOf } from "../brain/documents";
import { isKnowledge, isRecord, isWork, type Note } from "../brain/note";
import type { TextIndex } from "../brain/ranking/text-index";
import { Vocabulary } from "../brain/ranking/vocabulary";
import type { IndexName } from "../phases/phase";

const MEMBERS: Readonly<Record<IndexName, (note: Note) => boolean>> = {
  notes: (): boolean => true,
  records: isRecord,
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
