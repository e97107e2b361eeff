/** A memory store's files that hold many notes: a journal, whose entries are episodes, and a file of entries. */
import type { Snapshot } from "../../brain/brain";
import type { Note } from "../../brain/notes/note";
import type { Entry, JournalEntry } from "../../brain/notes/store";
import { redact } from "../../model/secrets/redact";
import { termSet, terms } from "../../search/terms";
import { excerpt, type ShownSource } from "./shown";

const RECORD_CHARACTERS = 300;
const ENTRY_CHARACTERS = 140;

/** Nothing where the note is no journal. */
export function recordsOf(note: Note, { layout }: Snapshot): JournalEntry[] | undefined {
  const journal = layout.store?.journal;
  return journal?.paths.includes(note.path)
    ? journal.read(note.text).filter(({ role }) => role === "record")
    : undefined;
}

export function holdsEntries(note: Note, { layout }: Snapshot): boolean {
  return layout.store?.entries?.path === note.path;
}

/** The latest records that fit, each under its day. */
export async function journalExhibit(
  note: Note,
  records: readonly JournalEntry[],
  room: number,
): Promise<Pick<ShownSource, "text" | "passages" | "offsets">> {
  const redacted = await redact(note.text);
  const shown: JournalEntry[] = [];
  let left = room;
  for (const record of records.toReversed()) {
    // A record that redaction changed holds a secret.
    if (!redacted.includes(record.text)) continue;
    left -= Math.min(record.text.length, RECORD_CHARACTERS) + 8;
    if (left < 0 && shown.length > 0) break;
    shown.unshift(record);
  }
  const lines = shown.map(
    ({ date, text }, index) =>
      `${date === shown[index - 1]?.date ? "" : `# ${date}\n`}${excerpt(text, RECORD_CHARACTERS)}`,
  );
  return {
    text: lines.join("\n"),
    passages: shown.map(({ date, text }) => ({ source: note.path, origin: "note", date, text })),
    offsets: shown.map(({ start }) => start - note.bodyStart),
  };
}

/** The standing entries that share most words with `recent`, each by its summary. */
export async function entryExhibits(
  note: Note,
  recent: string,
  most: number,
  { layout }: Snapshot,
): Promise<Pick<ShownSource, "text" | "entry">[]> {
  const words = termSet(recent);
  const nearness = ({ summary }: Entry): number => terms(summary).filter((word) => words.has(word)).length;
  const redacted = await redact(note.text);
  return (layout.store?.entries?.read(note.text) ?? [])
    .filter(({ superseded, summary }) => !superseded && redacted.includes(summary))
    .map((entry) => ({ entry, score: nearness(entry) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, most)
    .map(({ entry }) => ({ entry, text: excerpt(entry.summary, ENTRY_CHARACTERS, 1) }));
}
