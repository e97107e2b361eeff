/** Which notes are episodes that wait to be consolidated. */

import { compareDays, daysBetween } from "../../base/dates";
import { type Entry, entriesOf } from "../../brain/notes/entries";
import { bodyHash, isWork, type Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { isStamped } from "../../review/render";
import type { PhaseContext } from "../shared/phase";

/** An entry that records what happened, with its day. Nothing is made of a private one. */
export interface Episode extends Entry {
  readonly note: Shared<Note>;
  readonly date: string;
}

/** What a consolidator wrote is no record of what happened: reading it would feed a cycle its own echo. */
export const CONSOLIDATOR_FILE = /(^|\/)(DREAMS\.md$|dreaming\/)/i;

/** The episodes that are whole files, newest first. A block is too short to be read alone: see `recurring.ts`. */
export function unreadEpisodes(context: PhaseContext): Episode[] {
  const { brain, shared, scope, today } = context;
  const episodes: Episode[] = [];
  for (const note of brain.notes.values()) {
    if (scope.notes ? !scope.notes.includes(note.path) : !isFinishedEpisode(note) || !isUnread(note, context)) continue;
    const [entry] = entriesOf(note, brain.layout);
    if (entry?.form !== "file" || CONSOLIDATOR_FILE.test(note.path) || !shared.has(note) || !/\p{L}/u.test(entry.body))
      continue;
    const date = brain.dateOf(note);
    const isDue = daysBetween(date, today) > ripeAge(context) && date >= (scope.since ?? "");
    if (isDue || scope.notes) episodes.push({ ...entry, note, date });
  }
  return episodes.sort((a, b) => compareDays(b.date, a.date) || (a.note.path < b.note.path ? -1 : 1));
}

/** An agent reloads only its latest logs, so a store cannot wait as long as a person's notes can. */
export function ripeAge({ brain, settings }: PhaseContext): number {
  return brain.layout.isFastMoving ? settings.storeLogDays : settings.episodeAgeDays;
}

function isFinishedEpisode(note: Note): boolean {
  return (
    note.type === "daily" ||
    note.type === "meeting" ||
    (isWork(note) && note.status === "done" && !("superseded_by" in note.fields))
  );
}

/** The cycle's own record outranks a stamp, so that a source edited after its stamp is read again. */
function isUnread(note: Note, { readings }: PhaseContext): boolean {
  if (!readings.has("consolidate", note.path)) return !isStamped(note.fields.consolidated);
  return !readings.marks("consolidate", note.path).includes(bodyHash(note));
}
