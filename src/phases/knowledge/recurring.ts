/** A store's journal entries as episodes: each with its session, and with what the cycle's state says of it. */

import { addTo } from "../../base/grouping";
import { hashOf } from "../../base/hash";
import { bodyOf, type Note } from "../../brain/notes/note";
import type { Journal, JournalEntry } from "../../brain/notes/store";
import { isPrivate, isPrivatePath } from "../../brain/shared-view";
import { comparable, isSubstantial } from "../../markdown/quotation";
import type { Evidence } from "../../review/claims/claim";
import { claimsOf } from "../../review/proposal";
import { coverage, coveredBy } from "../../search/sameness";
import { termSet } from "../../search/terms";
import { TextIndex } from "../../search/text-index";
import { assertionOf, entriesIn, leaving } from "../shared/passages";
import type { PhaseContext } from "../shared/phase";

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

// The topics that a journal keeps coming back to, and that the store does not hold yet.

/** A topic with more is shown by its latest. */
const MOST_ENTRIES = 8;
/** An entry with this share of its words in one known statement only repeats it. */
const ECHO = 0.7;

export interface JournalTopic {
  readonly entries: readonly Logged[];
  /** The keys of all its entries. It is judged again when it gains one. */
  readonly mark: string;
}

export function isRecurring(entries: readonly Logged[], { settings }: PhaseContext): boolean {
  const sessions = new Set(entries.map(({ session }) => session)).size;
  return entries.length >= Math.max(1, settings.patternEntries) && sessions >= settings.patternSessions;
}

/** What the store, its archive, the queue, the global store and the mirror say. Only `shared` ones may go to a model. */
export function knownStatements(context: PhaseContext): { text: string; shared: boolean }[] {
  const { brain, queue, outside } = context;
  const file = brain.layout.store?.entries;
  const notes = [file?.path, file?.archive].flatMap((path) => brain.notes.get(path ?? "") ?? []);
  const own = notes.flatMap((note) =>
    (file?.read(note.text) ?? [])
      .filter(({ superseded }) => !superseded)
      .map((entry) => ({ text: assertionOf(entry), shared: !isPrivate(note, context) })),
  );
  const pending = [...queue.pending.values()].flatMap(claimsOf).filter(({ part }) => !part);
  const global = outside.globalStore();
  const elsewhere = [
    ...(global?.lines ?? []).filter(({ namespace = global?.namespace }) => namespace === global?.namespace),
    ...outside.mirror().flatMap((note) => (isPrivate(note, context) ? [] : [{ text: bodyOf(note).trim() }])),
  ];
  return [
    ...own,
    ...pending.map(({ text, evidence }) => ({ text, shared: !isPrivatePath(evidence.source, context) })),
    ...elsewhere.map(({ text }) => ({ text, shared: true })),
  ];
}

/** Those that no model has judged as they stand, the best attested first. */
export function ripeTopics(journal: Journal, context: PhaseContext): JournalTopic[] {
  const { settings, readings, scope } = context;
  const isPromoted = promotedTest(context);
  const isEcho = coveredBy(
    knownStatements(context).map(({ text }) => text),
    ECHO,
  );
  const archived = new Set(journal.paths.flatMap((path) => [...leaving(path, context)]));
  const entries = loggedIn(journal, context).filter((entry) => {
    if (entry.role !== "record" || entry.date < (scope.since ?? "") || archived.has(entry.whole)) return false;
    if (!isSubstantial(entry.text) || isPromoted(entry)) return false;
    return !isEcho(entry.text);
  });

  const groups: Logged[][] = [];
  const free = new Map(entries.map((entry) => [entry.key, entry]));
  const take = (members: readonly Logged[]): void => {
    if (!isRecurring(members, context)) return;
    for (const { key } of members) free.delete(key);
    groups.push(members.toSorted((a, b) => a.time - b.time));
  };
  const tagged = new Map<string, Logged[]>();
  for (const entry of free.values()) for (const tag of entry.tags) addTo(tagged, tag, entry);
  // The narrowest tag first: one that is on everything names the project, not a topic.
  for (const members of [...tagged.values()].sort((a, b) => a.length - b.length))
    take(members.filter(({ key }) => free.has(key)));
  const documents = [...free.values()].map(({ key, text, tags }) => ({ key, title: tags.join(" "), body: text }));
  const index = new TextIndex(documents);
  for (const document of documents) {
    if (!free.has(document.key)) continue;
    const near = index
      .similar(document, MOST_ENTRIES - 1, (key) => free.has(key))
      .filter(({ score }) => score >= settings.patternSimilarity);
    take([document, ...near].flatMap(({ key }) => free.get(key) ?? []));
  }

  const judged = new Set(readings.marks("promote", "journal").flatMap((mark) => mark.split(" ")));
  const standing = entriesIn(context)?.entries.filter(({ superseded }) => !superseded) ?? [];
  const isHeld = (members: readonly Logged[]): boolean =>
    standing.some((entry) => {
      const words = termSet(assertionOf(entry));
      const isAbout = ({ tags, text }: Logged): boolean =>
        tags.some((tag) => entry.tags.includes(tag)) && coverage(termSet(text), words) >= ECHO / 2;
      return members.every(isAbout);
    });
  return groups
    .filter((members) => members.some(({ key }) => !judged.has(key)) && !isHeld(members))
    .sort((a, b) => b.length - a.length)
    .map((members) => {
      const latest = members.slice(-MOST_ENTRIES);
      // The oldest is shown too where the latest all come from one session.
      const entries = isRecurring(latest, context) ? latest : [...members.slice(0, 1), ...latest.slice(1)];
      return { entries, mark: members.map(({ key }) => key).join(" ") };
    });
}
