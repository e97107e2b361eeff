/**
 * Episodes that are only blocks, such as the lines of a journal. One says too little to be knowledge, so they are
 * grouped by topic, and only a topic that recurs over several sessions is shown to a model.
 */

import { addTo, hashOf } from "../../base";
import { type Entry, entriesOf, standingEntries } from "../../brain/notes/entries";
import { isEpisode, isKnowledge } from "../../brain/notes/note";
import { comparable, isSubstantial } from "../../markdown";
import { REPEATS } from "../../review/known";
import { coverage, TextIndex, termSet } from "../../search";
import { filesOfBlocks } from "../shared/notes";
import { leaving } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";
import { keysIn } from "../shared/stretches";

/** Entries that are this far apart belong to two sessions, even with no marker between them. */
const LONGEST_PAUSE_MS = 8 * 3_600_000;
const PROMOTED = "promoted";
/** A topic with more entries is shown by its latest. */
const MOST_ENTRIES = 8;

/** A block of a journal, placed in time. */
export interface JournalEntry extends Entry {
  readonly key: string;
  readonly date: string;
  readonly time: number;
  /** The number of its session. Entries name none, so it is inferred from the pauses between them. */
  readonly session: number;
}

export interface RecurringTopic {
  readonly entries: readonly JournalEntry[];
  /** The keys of all its entries. It is judged again when it gains one. */
  readonly mark: string;
}

/**
 * The entries of all journals, oldest first. The hook that marks a session's end also fires after each reply, so a
 * marker starts a new session only together with a pause.
 */
export function journalEntries({ brain, settings }: PhaseContext): JournalEntry[] {
  // Of two entries with one time, that of the visible journal comes first.
  const isHidden = ({ note }: Entry): number => Number(note.path.startsWith("."));
  const entries = filesOfBlocks(brain, isEpisode)
    .flatMap((note) => entriesOf(note, brain.layout))
    .map((entry) => ({ ...entry, date: entry.date ?? "", time: entry.time ?? 0 }))
    .sort((a, b) => a.time - b.time || isHidden(a) - isHidden(b));
  if (entries.length === 0) return [];
  const ends = [...brain.notes.values()].flatMap((note) => brain.layout.sessionEnds?.(note) ?? []);
  ends.sort((a, b) => b - a);

  let session = 0;
  let previous: number | undefined;
  return entries.map((entry) => {
    if (entry.standing === "holds") {
      let isMarked = false;
      for (; (ends.at(-1) ?? entry.time) < entry.time; ends.pop()) isMarked = true;
      const pause = entry.time - (previous ?? entry.time);
      if (pause >= (isMarked ? Math.max(1, settings.sessionGapMinutes * 60_000) : LONGEST_PAUSE_MS)) session++;
      previous = entry.time;
    }
    return { ...entry, session, key: hashOf(comparable(entry.text)).slice(0, 10) };
  });
}

export function markPromoted(entries: readonly JournalEntry[], id: string, { readings }: PhaseContext): void {
  readings.record(PROMOTED, "journal", [id, ...entries.map(({ key }) => key)].join(" "), [id]);
}

/** Gives a test of whether an entry is in a pending or accepted proposal, or in knowledge in the same words. */
export function promotedTest({ brain, readings, queue }: PhaseContext): (entry: JournalEntry) => boolean {
  const accepted = new Set(queue.decided.flatMap(({ id, verdict }) => (verdict === "accepted" ? [id] : [])));
  const marks = readings.marks(PROMOTED, "journal").map((mark) => mark.split(" "));
  const keys = new Set(marks.flatMap(([id = "", ...own]) => (queue.pending.has(id) || accepted.has(id) ? own : [])));
  const stored = filesOfBlocks(brain, isKnowledge).map(({ text }) => comparable(text));
  return ({ key, says }: JournalEntry): boolean =>
    keys.has(key) || (says.length > 20 && stored.some((text) => text.includes(comparable(says))));
}

/** The entries that record something, and that have not become knowledge yet. */
export function unpromotedEntries(context: PhaseContext): JournalEntry[] {
  const isPromoted = promotedTest(context);
  return journalEntries(context).filter(
    (entry) => entry.standing === "holds" && isSubstantial(entry.says) && !isPromoted(entry),
  );
}

/** Whether there are enough entries, from enough sessions, for a pattern. */
export function isRecurring(entries: readonly JournalEntry[], { settings }: PhaseContext): boolean {
  const sessions = new Set(entries.map(({ session }) => session)).size;
  return entries.length >= Math.max(1, settings.patternEntries) && sessions >= settings.patternSessions;
}

/** The recurring topics that have entries which no model has read, and that knowledge lacks. The largest come first. */
export function dueTopics(context: PhaseContext): RecurringTopic[] {
  const { brain, readings, scope } = context;
  const isRepetition = context.known.repetitionTest();
  const archived = new Set(filesOfBlocks(brain, isEpisode).flatMap(({ path }) => [...leaving(path, context)]));
  const entries = unpromotedEntries(context).filter(
    ({ date, text, says }) => date >= (scope.since ?? "") && !archived.has(text) && !isRepetition(says),
  );

  const judged = new Set(readings.marks("promote", "journal").flatMap(keysIn));
  const knowledge = filesOfBlocks(brain, isKnowledge).flatMap((note) => standingEntries(note, brain));
  const holds = (entry: Entry, { tags, says }: JournalEntry): boolean =>
    tags.some((tag) => entry.tags.includes(tag)) && coverage(termSet(says), termSet(entry.says)) >= REPEATS / 2;
  const isHeld = (members: readonly JournalEntry[]): boolean =>
    knowledge.some((entry) => members.every((member) => holds(entry, member)));
  return byTopic(entries, context)
    .filter((members) => members.some(({ key }) => !judged.has(key)) && !isHeld(members))
    .sort((a, b) => b.length - a.length)
    .map((members) => {
      const latest = members.slice(-MOST_ENTRIES);
      // The oldest is shown too where the latest all come from one session.
      const entries = isRecurring(latest, context) ? latest : [...members.slice(0, 1), ...latest.slice(1)];
      return { entries, mark: members.map(({ key }) => key).join(" ") };
    });
}

/** The groups that recur, each oldest first: those that share a tag, and then those that share their words. */
function byTopic(entries: readonly JournalEntry[], context: PhaseContext): JournalEntry[][] {
  const groups: JournalEntry[][] = [];
  const free = new Map(entries.map((entry) => [entry.key, entry]));
  const take = (members: readonly JournalEntry[]): void => {
    if (!isRecurring(members, context)) return;
    for (const { key } of members) free.delete(key);
    groups.push(members.toSorted((a, b) => a.time - b.time));
  };

  const tagged = new Map<string, JournalEntry[]>();
  for (const entry of free.values()) for (const tag of entry.tags) addTo(tagged, tag, entry);
  // The narrowest tag first: one that is on everything names the project, not a topic.
  for (const members of [...tagged.values()].sort((a, b) => a.length - b.length))
    take(members.filter(({ key }) => free.has(key)));

  const documents = [...free.values()].map(({ key, says, tags }) => ({ key, title: tags.join(" "), body: says }));
  const index = new TextIndex(documents);
  for (const document of documents) {
    if (!free.has(document.key)) continue;
    const near = index
      .similar(document, MOST_ENTRIES - 1, (key) => free.has(key))
      .filter(({ score }) => score >= context.settings.patternSimilarity);
    take([document, ...near].flatMap(({ key }) => free.get(key) ?? []));
  }
  return groups;
}
