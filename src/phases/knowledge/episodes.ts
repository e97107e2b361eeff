/** Which episodes wait to be consolidated, and which of them one cycle reads. */

import { daysBetween, inBatches, isSince, type RoughDay } from "../../base";
import { type Entry, entriesOf } from "../../brain/notes/entries";
import { bodyHash, bodyOf, isConflictCopy, isWork, type Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { wordsHash } from "../../review/identity";
import { isStamped } from "../../review/operations/keys";
import { withAnswersShortened } from "../shared/condensing";
import { byPath } from "../shared/notes";
import { limit, type PhaseContext, perCycle } from "../shared/phase";
import { isWhollySetAside } from "../shared/set-aside";

/** An entry that records what happened, with its day if that is known. Nothing is made of a private one. */
export interface Episode extends Entry {
  readonly note: Shared<Note>;
  readonly ended: RoughDay;
}

/** About 4,000 tokens: enough to outweigh the prompt, and few enough that the answer can hold every claim. */
const BATCH_CHARACTERS = 16_000;
/** A longer episode is read by itself. */
const SHORT_CHARACTERS = 6000;

/** Files that a consolidating tool wrote. Reading them as episodes would have a cycle learn from its own output. */
export const CONSOLIDATOR_FILE = /(^|\/)(DREAMS\.md$|dreaming\/)/i;

/** The unread episodes that are whole files, newest first. Those that are only blocks are for `recurring.ts`. */
export function unreadEpisodes(context: PhaseContext): readonly Episode[] {
  return unreadByAge(context).due;
}

/** The unread episodes that are not yet old enough. */
export function recentEpisodes(context: PhaseContext): readonly Episode[] {
  return unreadByAge(context).recent;
}

const unreadByAge = perCycle((context): Record<"due" | "recent", readonly Episode[]> => {
  const { brain, shared, scope, today } = context;
  const episodes: Episode[] = [];
  const recent: Episode[] = [];
  for (const note of brain.notes.values()) {
    if (scope.notes ? !scope.notes.includes(note.path) : !isFinishedEpisode(note) || !isUnread(note, context)) continue;
    if (isConflictCopy(note, brain)) continue;
    const [entry] = entriesOf(note, brain.layout);
    if (entry?.form !== "file" || CONSOLIDATOR_FILE.test(note.path) || !shared.has(note) || !/\p{L}/u.test(entry.body))
      continue;
    const ended = brain.roughDay(note, "ended");
    if (!scope.notes && (!isSince(ended, scope.since) || isWhollySetAside(note, context))) continue;
    const isDue = scope.notes || daysBetween(ended, today) > dueAfterDays(context);
    (isDue ? episodes : recent).push({ ...entry, note, date: brain.dateOf(note), ended });
  }
  return { due: episodes.sort((a, b) => b.ended - a.ended || byPath(a.note, b.note)), recent };
});

/** The age from which an episode is read. It is lower in a fast-moving layout, whose agent soon stops loading a log. */
export function dueAfterDays({ brain, settings }: PhaseContext): number {
  return brain.layout.isFastMoving ? settings.storeLogDays : settings.episodeAgeDays;
}

function isFinishedEpisode(note: Note): boolean {
  if (isWork(note)) return note.status === "done" && !("superseded_by" in note.fields);
  return note.type === "daily" || note.type === "meeting";
}

/** Once a cycle has read a note, its `consolidated` stamp no longer counts, so that an edited note is read again. */
function isUnread(note: Note, { readings }: PhaseContext): boolean {
  if (!readings.has("consolidate", note.path)) return !isStamped(note.fields.consolidated);
  return !readings.includes(
    "consolidate",
    note.path,
    () => wordsHash(note),
    () => [bodyHash(note)],
  );
}

/** As much of an episode as a model is shown. */
export function shownOf(note: Note): string {
  return withAnswersShortened(bodyOf(note));
}

/** What one cycle reads: short episodes share a batch, and each batch counts as one source. */
export function batchesOf(episodes: readonly Episode[], context: PhaseContext): Episode[][] {
  const sizeOf = ({ note }: Episode): number => {
    const size = shownOf(note).length + 200;
    return size > SHORT_CHARACTERS ? BATCH_CHARACTERS : size;
  };
  const batches = inBatches(episodes, { room: BATCH_CHARACTERS }, sizeOf);
  return batches.slice(0, limit(context, context.settings.consolidateSources));
}
