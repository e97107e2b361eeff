/** Which notes a dream is about: what is new, and the older notes nearest to it. */

import { compareDays } from "../../base/dates";
import { hashOf } from "../../base/hash";
import type { Snapshot } from "../../brain/brain";
import { bodyHash, isEpisode, isWork, type Note } from "../../brain/notes/note";
import { isPrivate } from "../../brain/shared-view";
import { documentOf } from "../../brain/text-indexes";
import { redact } from "../../model/secrets/redact";
import { filesOf } from "../../review/proposal";
import { CONSOLIDATOR_FILE, quotableBody } from "../knowledge/episodes";
import type { PhaseContext } from "../shared/phase";
import { keysIn } from "../shared/transcripts";
import { isHandoff } from "./handoff";
import { excerpt, type ShownSource } from "./shown";
import { entryExhibits, holdsEntries, journalExhibit, recordsOf } from "./store-files";

const NOTES = "notes";
const LEAST_LIKENESS = 0.05;
const NOTE_CHARACTERS = 400;
/** Of the characters, what no single episode may exceed. */
const EPISODE_SHARE = 0.3;

/** The notes that no dream has had the chance of, newest first. What a cycle wrote itself is no news. */
export function newNotes(context: PhaseContext): Note[] {
  const { brain, scope, readings } = context;
  if (scope.session) return [];
  const seen = new Set(readings.marks("dream", NOTES).flatMap(keysIn));
  return [...brain.notes.values()]
    .filter((note) => !isWork(note) && !("synthesized" in note.fields) && mayShow(note, context))
    .filter((note) => !seen.has(keyOf(note, brain)))
    .map((note) => ({ note, date: brain.dateOf(note) }))
    .filter(({ date }) => date >= (scope.since ?? ""))
    .sort((a, b) => compareDays(b.date, a.date) || (a.note.path < b.note.path ? -1 : 1))
    .map(({ note }) => note);
}

/** Marks them all, shown or not, and what the pending proposals will make of the brain. */
export function markNotes(notes: readonly Note[], proposals: readonly string[], context: PhaseContext): void {
  const { brain, queue, readings } = context;
  const written = [...queue.pending.values()]
    .flatMap(({ operations }) => filesOf({ operations: operations.filter(({ op }) => op !== "stamp") }))
    .filter((path) => brain.notes.get(path)?.type !== "task");
  const coming =
    written.length > 0 ? context.ifAccepted((after) => written.flatMap((path) => after.notes.get(path) ?? [])) : [];
  const seen = new Set(readings.marks("dream", NOTES).flatMap(keysIn));
  const keys = [...new Set([...notes, ...coming].map((note) => keyOf(note, brain)))].filter((key) => !seen.has(key));
  if (keys.length > 0) readings.record("dream", NOTES, keys.join(" "), proposals);
}

/** `talk` is the conversations' text, so that the rules and notes near to it are shown too. */
export async function noteExhibits(
  fresh: readonly Note[],
  talk: string,
  context: PhaseContext,
): Promise<ShownSource[]> {
  const { brain, settings, scope } = context;
  const isRecord = (note: Note): boolean => isEpisode(note) && !isHandoff(note);
  const newest = (wanted: (note: Note) => boolean, most: number): Note[] =>
    fresh.filter(wanted).slice(0, Math.ceil(most * 0.6));
  const seeds = [
    ...fresh.filter(isHandoff).slice(0, 1),
    ...newest(isRecord, settings.dreamEpisodes),
    ...newest((note) => !isEpisode(note) && !isHandoff(note), settings.dreamNotes),
  ];
  const queries = [...seeds.map(documentOf), ...(talk ? [{ key: "", title: "", body: talk }] : [])];
  const filled = (wanted: (note: Note) => boolean, most: number): Note[] => {
    const keep = (path: string): boolean => {
      const note = brain.notes.get(path);
      return note !== undefined && !isHandoff(note) && wanted(note) && mayShow(note, context);
    };
    const near = queries
      .flatMap((query) => context.index("notes").similar(query, 3, keep))
      .filter(({ score }) => score >= LEAST_LIKENESS)
      .sort((a, b) => b.score - a.score)
      .flatMap(({ key }) => brain.notes.get(key) ?? []);
    return [...new Set([...seeds, ...near, ...fresh])].filter(({ path }) => keep(path)).slice(0, most);
  };
  const episodes = [...seeds.filter(isHandoff), ...filled(isEpisode, settings.dreamEpisodes)];
  const others = filled((note) => !isEpisode(note) && !holdsEntries(note, brain), settings.dreamNotes);

  const budget = settings.dreamNoteCharacters * (scope.mode === "deep" ? 2 : 1);
  const exhibits: ShownSource[] = [];
  let room = budget;
  const show = async (note: Note, most: number): Promise<void> => {
    const [source, date, text] = [note.path, brain.dateOf(note), quotableBody(note)];
    const records = recordsOf(note, brain);
    if (records) {
      const shown = await journalExhibit(note, records, most);
      room -= shown.text.length;
      exhibits.push({ id: `n${exhibits.length + 1}`, kind: "episode", source, title: note.title, date, ...shown });
      return;
    }
    const redacted = await redact(text);
    const kind = isHandoff(note) ? "handoff" : isEpisode(note) ? "episode" : "note";
    const untitled = redacted.replace(/^\s*# .*/, "").replace(/^<!--.*-->\r?$/gm, "");
    const shown = excerpt(untitled, most, kind === "note" ? 0.8 : 0.3);
    room -= shown.length;
    const passages = [{ source, origin: "note" as const, date, text, redacted, context: note.title }];
    exhibits.push({ id: `n${exhibits.length + 1}`, kind, source, title: note.title, date, text: shown, passages });
  };
  for (const note of others) await show(note, Math.min(NOTE_CHARACTERS * 2, (budget * 0.4) / others.length));
  // Shortest first, so that a long one gets what the short ones leave.
  for (const [index, note] of episodes.toSorted((a, b) => a.text.length - b.text.length).entries())
    await show(note, Math.floor(Math.min(budget * EPISODE_SHARE, room / (episodes.length - index))));
  const file = brain.notes.get(brain.layout.store?.entries?.path ?? "");
  if (!file || !mayShow(file, context)) return exhibits;
  const recent = [talk, ...exhibits.map(({ text }) => text)].join("\n");
  for (const shown of await entryExhibits(file, recent, settings.dreamNotes, brain))
    exhibits.push({
      id: `n${exhibits.length + 1}`,
      kind: "note",
      source: file.path,
      title: "",
      date: "",
      passages: [],
      ...shown,
    });
  return exhibits;
}

function mayShow(note: Note, context: PhaseContext): boolean {
  const records = recordsOf(note, context.brain);
  if (records || holdsEntries(note, context.brain) || isHandoff(note))
    return records?.length !== 0 && /\p{L}/u.test(note.text) && !isPrivate(note, context);
  const isMatter = isWork(note) ? note.status === "done" : !["index", "template", "map"].includes(note.type);
  return (
    isMatter &&
    !CONSOLIDATOR_FILE.test(note.path) &&
    !("superseded_by" in note.fields) &&
    !context.queue.holds(note.path) &&
    !isPrivate(note, context) &&
    /^(?!#|<!--).*\p{L}/mu.test(quotableBody(note))
  );
}

/** A record is new again when it grows. Any other note is new once. */
function keyOf(note: Note, brain: Snapshot): string {
  // Archiving takes from the start of a journal, and is no news.
  const latest = recordsOf(note, brain)?.at(-1);
  if (latest) return hashOf(latest.whole).slice(0, 8);
  return hashOf(isEpisode(note) || isHandoff(note) ? `${note.path} ${bodyHash(note)}` : note.path).slice(0, 8);
}
