/** A store's journal entries as episodes: each with its session, and with what the cycle's state says of it. */
import { hashOf } from "../../brain/hash";
import type { Journal, JournalEntry } from "../../brain/layouts/store";
import type { Note } from "../../brain/note";
import type { Evidence } from "../../review/proposal";
import { comparable } from "../../review/quotation";
import type { PhaseContext } from "../phase";
import { entriesIn } from "./entries";

/** With no marker between them, entries this far apart still belong to two sessions. */
const LONGEST_PAUSE_MS = 8 * 3_600_000;
const PROMOTED = "promoted";

export interface Logged extends JournalEntry {
  readonly note: Note;
  readonly key: string;
  /** Counts up. Entries name no session, so it is inferred. */
  readonly session: number;
}

/** Oldest first. The hook that marks a session's end also fires after each reply, so a marker alone parts nothing. */
export function loggedIn(journal: Journal, { brain, settings }: Pick<PhaseContext, "brain" | "settings">): Logged[] {
  const entries = journal.paths
    .flatMap((path) => brain.notes.get(path) ?? [])
    .flatMap((note) => journal.read(note.text).map((entry) => ({ ...entry, note })))
    .sort((a, b) => a.time - b.time);
  const ends = [...brain.notes.values()]
    .flatMap(({ path, text }) => (journal.isArchive(path) ? journal.read(text) : []))
    .concat(entries)
    .flatMap(({ role, time }) => (role === "session-end" ? [time] : []))
    .concat([...brain.notes.keys()].flatMap((path) => journal.markerTime(path) ?? []))
    .sort((a, b) => b - a);
  let session = 0;
  let previous: number | undefined;
  return entries.map((entry) => {
    if (entry.role === "record") {
      let isMarked = false;
      for (; (ends.at(-1) ?? entry.time) < entry.time; ends.pop()) isMarked = true;
      const pause = entry.time - (previous ?? entry.time);
      if (pause >= (isMarked ? Math.max(1, settings.sessionGapMinutes * 60_000) : LONGEST_PAUSE_MS)) session++;
      previous = entry.time;
    }
    return { ...entry, session, key: hashOf(comparable(entry.whole)).slice(0, 10) };
  });
}

export function quotationFrom({ note, text, start, date }: Logged): Evidence {
  return { source: note.path, origin: "note", quote: text, start: start - note.bodyStart, date };
}

export function markPromoted(entries: readonly Logged[], id: string, { readings }: PhaseContext): void {
  readings.record(PROMOTED, "journal", [id, ...entries.map(({ key }) => key)].join(" "), [id]);
}

/** Promoted by a proposal that is pending or accepted, or stored in the knowledge file in the same words. */
export function promotedTest(context: PhaseContext): (entry: Logged) => boolean {
  const { readings, queue } = context;
  const accepted = new Set(queue.decided.flatMap(({ id, verdict }) => (verdict === "accepted" ? [id] : [])));
  const keys = new Set(
    readings.marks(PROMOTED, "journal").flatMap((mark) => {
      const [id = "", ...entries] = mark.split(" ");
      return queue.pending.has(id) || accepted.has(id) ? entries : [];
    }),
  );
  const stored = comparable(entriesIn(context)?.note.text ?? "");
  return ({ key, text }: Logged): boolean => keys.has(key) || (text.length > 20 && stored.includes(comparable(text)));
}
