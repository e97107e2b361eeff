/** Which notes are episodes that wait to be consolidated, and what of them may be quoted. */

import { compareDays, daysBetween } from "../../base/dates";
import { bodyHash, bodyOf, isWork, type Note } from "../../brain/notes/note";
import { isPrivate } from "../../brain/shared-view";
import { blanked } from "../../markdown/code";
import { isStamped } from "../../review/render";
import type { PhaseContext } from "../shared/phase";

export interface Episode {
  readonly note: Note;
  readonly date: string;
}

/** Obsidian's comments, where they have lines of their own. The writer hid them. */
const HIDDEN = /^[ \t]{0,16}%%(?:[^%]|%(?!%)){0,5000}%%[ \t]*$/gm;
/** What a consolidator wrote is no record of what happened: reading it would feed a cycle its own echo. */
export const CONSOLIDATOR_FILE = /(^|\/)(DREAMS\.md$|dreaming\/)/i;
const CONSOLIDATOR_SECTION =
  /^(?:<!-- sleep-cycle journal|(#{1,3}) (?:Light Sleep|REM Sleep|Deep Sleep|Slept on|Sleep cycle(?: journal| report|:? \d))).*/im;

/** Newest first. */
export function unreadEpisodes(context: PhaseContext): Episode[] {
  const { brain, scope, today } = context;
  const episodes: Episode[] = [];
  for (const note of brain.notes.values()) {
    if (scope.notes ? !scope.notes.includes(note.path) : !isFinishedEpisode(note) || !isUnread(note, context)) continue;
    // A journal's episodes are its entries.
    if (brain.layout.store?.journal?.paths.includes(note.path)) continue;
    if (CONSOLIDATOR_FILE.test(note.path) || isPrivate(note, context) || !/[\p{L}]/u.test(bodyOf(note))) continue;
    const date = brain.dateOf(note);
    const isDue = daysBetween(date, today) > ripeAge(context) && date >= (scope.since ?? "");
    if (isDue || scope.notes) episodes.push({ note, date });
  }
  return episodes.sort((a, b) => compareDays(b.date, a.date) || (a.note.path < b.note.path ? -1 : 1));
}

/** An agent reloads only its latest logs, so a store cannot wait as long as a person's notes can. */
export function ripeAge({ brain, settings }: PhaseContext): number {
  return brain.layout.store ? settings.storeLogDays : settings.episodeAgeDays;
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

/** The body, with hidden comments and any consolidator's sections blanked so that offsets stay the same. */
export function quotableBody(note: Note): string {
  let body = bodyOf(note).replace(HIDDEN, blanked);
  for (let found = CONSOLIDATOR_SECTION.exec(body); found; found = CONSOLIDATOR_SECTION.exec(body)) {
    const from = found.index + found[0].length;
    const next = found[1] ? body.slice(from).search(new RegExp(`^#{1,${found[1].length}} `, "m")) : -1;
    const end = next < 0 ? body.length : from + next;
    body = body.slice(0, found.index) + blanked(body.slice(found.index, end)) + body.slice(end);
  }
  return body;
}
