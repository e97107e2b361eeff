/** Which notes a dream is about: what is new, and the older notes nearest to it. */

import { bestFirst, DATE_UNKNOWN, hashOf, isSince } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { type Entry, holdsBlocks, standingEntries } from "../../brain/notes/entries";
import { bodyHash, isConflictCopy, isEpisode, isKnowledge, isWork, type Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { blockPassage, noteSource, quotableBody } from "../../brain/sources";
import { documentOf } from "../../brain/text-indexes";
import { closedUp, hasProse, withoutTitle, wording } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import { wordsHash } from "../../review/identity";
import { filesOf } from "../../review/proposal";
import { termSet, terms } from "../../search";
import { CONSOLIDATOR_FILE } from "../knowledge/episodes";
import { byPath, filesOfBlocks } from "../shared/notes";
import type { PhaseContext } from "../shared/phase";
import { shown } from "../shared/prompt";
import { isSetAside } from "../shared/set-aside";
import { keysIn } from "../shared/stretches";
import { isHandoff } from "./loops";
import { type DreamSource, excerpt } from "./request";

const NOTES = "notes";
const LEAST_LIKENESS = 0.05;
const NOTE_CHARACTERS = 400;
const RECORD_CHARACTERS = 300;
const SUMMARY_CHARACTERS = 140;
/** Of the characters, what no single episode may exceed. */
const EPISODE_SHARE = 0.3;

/** A source before it is given its id. */
type Excerpt = Omit<DreamSource, "id">;

/** The notes that no dream has considered, newest first. Those that a cycle wrote do not count. */
export function newNotes(context: PhaseContext): Shared<Note>[] {
  const { brain, scope, readings } = context;
  if (scope.session) return [];
  const seen = new Set(readings.marks("dream", NOTES).flatMap(keysIn));
  return context.shared.notes
    .filter((note) => !isWork(note) && !("synthesized" in note.fields) && mayShow(note, context))
    .filter((note) => !wasConsidered(note, seen, context))
    .map((note) => ({ note, ended: brain.roughDay(note, "ended") }))
    .filter(({ ended }) => isSince(ended, scope.since))
    .sort((a, b) => b.ended - a.ended || byPath(a.note, b.note))
    .map(({ note }) => note);
}

/** Records that a dream has considered these notes, and also the notes that pending proposals will write. */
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

/** The notes to show, cut to the budget. Those near to `talk`, the text of the conversations, are among them. */
export async function notesToShow(
  fresh: readonly Shared<Note>[],
  talk: string,
  context: PhaseContext,
): Promise<DreamSource[]> {
  const { brain, shared, settings, scope } = context;
  const { episodes, others } = nearestNotes(fresh, talk, context);
  const budget = settings.dreamNoteCharacters * (scope.mode === "deep" ? 2 : 1);
  const sources: Excerpt[] = [];
  let room = budget;
  const show = async (note: Shared<Note>, most: number): Promise<void> => {
    const source = await (holdsBlocks(note.path, brain.layout) ? latestBlocks : noteExcerpt)(note, most, brain);
    room -= source.text.length;
    sources.push(source);
  };
  for (const note of others) await show(note, Math.min(NOTE_CHARACTERS * 2, (budget * 0.4) / others.length));
  // Shortest first, so that a long one gets what the short ones leave.
  for (const [index, note] of episodes.toSorted((a, b) => a.text.length - b.text.length).entries())
    await show(note, Math.floor(Math.min(budget * EPISODE_SHARE, room / (episodes.length - index))));

  const recent = termSet([talk, ...sources.map(({ text }) => text)].join("\n"));
  for (const note of shared.only(filesOfBlocks(brain, isKnowledge)).filter((each) => !isSetAside(each, context)))
    sources.push(...(await nearestBlocks(note, recent, brain)).slice(0, settings.dreamNotes));
  return sources.map((source, index) => ({ ...source, id: `n${index + 1}` }));
}

/** The newest episodes and other notes, filled up with the older ones that are most like them or like `talk`. */
function nearestNotes(
  fresh: readonly Shared<Note>[],
  talk: string,
  context: PhaseContext,
): Record<"episodes" | "others", Shared<Note>[]> {
  const { brain, shared, settings } = context;
  const newest = (wanted: (note: Note) => boolean, most: number): Shared<Note>[] =>
    fresh.filter((note) => wanted(note) && !isHandoff(note)).slice(0, Math.ceil(most * 0.6));
  const handoffs = fresh.filter(isHandoff).slice(0, 1);
  const seeds = [
    ...handoffs,
    ...newest(isEpisode, settings.dreamEpisodes),
    ...newest((note) => !isEpisode(note), settings.dreamNotes),
  ];
  const queries = [...seeds.map(documentOf), ...(talk ? [{ key: "", title: "", body: talk }] : [])];
  const filled = (wanted: (note: Note) => boolean, most: number): Shared<Note>[] => {
    const keep = (note: Note): boolean => !isHandoff(note) && wanted(note) && mayShow(note, context);
    const near = queries
      .flatMap((query) => shared.find("notes", query, 3, keep))
      .filter(({ score }) => score >= LEAST_LIKENESS)
      .sort((a, b) => b.score - a.score)
      .map(({ note }) => note);
    return [...new Set([...seeds, ...near, ...fresh])].filter(keep).slice(0, most);
  };
  return {
    episodes: [...handoffs, ...filled(isEpisode, settings.dreamEpisodes)],
    others: filled((note) => !isEpisode(note) && !holdsBlocks(note.path, brain.layout), settings.dreamNotes),
  };
}

async function noteExcerpt(note: Shared<Note>, room: number, brain: Snapshot): Promise<Excerpt> {
  const source = noteSource(note, brain);
  const [passage] = source.passages;
  const redacted = await redact(passage.text);
  const kind = isHandoff(note) ? "handoff" : isEpisode(note) ? "episode" : "note";
  const untitled = closedUp(withoutTitle(redacted));
  const text = shown(note, excerpt(untitled, room, kind === "note" ? 0.8 : 0.3));
  return { ...source, kind, text, passages: [{ ...passage, redacted }] };
}

/** A journal's latest entries that fit, each under its day. */
async function latestBlocks(note: Shared<Note>, room: number, brain: Snapshot): Promise<Excerpt> {
  const redacted = await redact(note.text);
  const latest: Entry[] = [];
  let left = room;
  for (const entry of standingEntries(note, brain).toReversed()) {
    // An entry that redaction changed holds a secret.
    if (!redacted.includes(entry.says)) continue;
    left -= Math.min(entry.says.length, RECORD_CHARACTERS) + 8;
    if (left < 0 && latest.length > 0) break;
    latest.unshift(entry);
  }
  const lines = latest.map(
    ({ date, says }, index) =>
      `${date === latest[index - 1]?.date ? "" : `# ${date ?? DATE_UNKNOWN}\n`}${excerpt(says, RECORD_CHARACTERS)}`,
  );
  const text = shown(note, lines.join("\n"));
  const passages = latest.map(blockPassage);
  return { kind: "episode", name: note.path, title: note.title, date: brain.dateOf(note), text, passages };
}

/** The blocks of a knowledge file, each by its summary. Those that share most words with what is recent come first. */
async function nearestBlocks(note: Shared<Note>, recent: ReadonlySet<string>, brain: Snapshot): Promise<Excerpt[]> {
  const redacted = await redact(note.text);
  const entries = standingEntries(note, brain).filter(({ title }) => redacted.includes(title));
  const nearest = bestFirst(entries, ({ title }) => terms(title).filter((word) => recent.has(word)).length);
  return nearest.map((entry) => {
    const text = shown(note, excerpt(entry.title, SUMMARY_CHARACTERS, 1));
    return { kind: "note", name: note.path, title: "", date: undefined, passages: [], entry, text };
  });
}

function mayShow(note: Note, context: PhaseContext): boolean {
  const { brain, queue } = context;
  if (isConflictCopy(note, brain) || isSetAside(note, context)) return false;
  if (isHandoff(note)) return /\p{L}/u.test(note.text);
  const hasContent = isWork(note) ? note.status === "done" : !["index", "template", "map"].includes(note.type);
  if (!hasContent || CONSOLIDATOR_FILE.test(note.path) || queue.holds(note.path)) return false;
  if (holdsBlocks(note.path, brain.layout)) return standingEntries(note, brain).length > 0;
  return !("superseded_by" in note.fields) && hasProse(quotableBody(note));
}

/** What marks a note as considered. Only an episode or a handoff gets a new key when it changes. */
function keyOf(note: Note, brain: Snapshot, path = note.path): string {
  const latest = latestEntry(note, brain);
  if (latest) return hashOf(wording(latest)).slice(0, 8);
  return (isEpisode(note) || isHandoff(note) ? wordsHash(note) : hashOf(path)).slice(0, 8);
}

/** A journal is known by its last entry, so that archiving its first ones does not make it new. */
function latestEntry(note: Note, brain: Snapshot): string | undefined {
  return isEpisode(note) && holdsBlocks(note.path, brain.layout)
    ? standingEntries(note, brain).at(-1)?.text
    : undefined;
}

/** Under any path that it has had. A stored key may also be of its very text, which a formatter would change. */
function wasConsidered(note: Note, seen: ReadonlySet<string>, { brain, moves, readings }: PhaseContext): boolean {
  if (seen.size === 0) return false;
  const paths = moves.pathsOf(note.path);
  if (paths.some((path) => seen.has(keyOf(note, brain, path)))) return true;
  const exact = paths.map((path) => hashOf(latestEntry(note, brain) ?? `${path} ${bodyHash(note)}`).slice(0, 8));
  if (!exact.some((key) => seen.has(key))) return false;
  readings.record("dream", NOTES, keyOf(note, brain), []);
  return true;
}
