/** How tools give out ids, and which of two notes keeps one that they share. */

import { fold, folderOf, hashOf, stemOf } from "../../base";
import type { IdRules } from "../notes/layout";
import { isWork, type Note } from "../notes/note";

/** An id with a hash, where it opens a file's name. */
export const HASHED_ID = /^[a-z][a-z0-9]*[_-][0-9a-f]{8}(?=-)/i;

/** Tasks name each other by id. Two folders may each have numbered their own. */
export const usualIds: IdRules = {
  realmOf: (note: Note): string | undefined => (isWork(note) ? folderOf(note.path) : undefined),
  precedence: (one: Note, other: Note): number =>
    Number(isNamedForId(other)) - Number(isNamedForId(one)) || olderFirst(one, other),

  fresh(note: Note, taken: readonly string[]): ReturnType<IdRules["fresh"]> {
    const { path, id: old = "" } = note;
    const stem = stemOf(path);
    const lead = /^[a-z][a-z0-9]*[_-]/i.exec(old)?.[0] ?? "";
    // The file may be named for an id of its own, and have taken the other from a note that it was copied from.
    const named = HASHED_ID.exec(`${stem}-`)?.[0] ?? (lead && /^[a-z]+[_-]\d+(?:\.\d+)*/i.exec(stem)?.[0]);
    if (
      named &&
      !taken.some((each) => fold(each) === fold(named) && !note.identifiers.includes(each)) &&
      !isNamedForId(note)
    )
      return { id: named, path };
    const id = /^\D*\d{1,6}(\.\d+)*$/.test(old) ? nextNumbered(old, taken) : lead + hashOf(path).slice(0, 8);
    const name = stem.startsWith(old) ? id : fold(id);
    const folder = folderOf(path);
    return { id, path: isNamedForId(note) ? folder + name + path.slice(folder.length + old.length) : path };
  },
};

/** The id after the highest like it. A subtask stays among its siblings: after `task-4.2` comes `task-4.3`. */
export function nextNumbered(id: string, taken: readonly string[]): string {
  const [, lead = "", digits = ""] = /^(.*?)(\d*)$/.exec(id) ?? [];
  const numbers = taken.map((each) => fold(each).startsWith(fold(lead)) && /^\d+(?!\w)/.exec(each.slice(lead.length)));
  const highest = numbers.reduce((most, each) => (each && Number(each[0]) > Number(most) ? each[0] : most), digits);
  return lead + String(Number(highest) + 1).padStart(Math.max(digits.length, highest.length), "0");
}

/** Of two notes that are as old, a copy usually has the longer name. */
export function olderFirst(one: Note, other: Note): number {
  const byDay = one.created && other.created ? one.created.localeCompare(other.created) : 0;
  return byDay || one.path.length - other.path.length;
}

function isNamedForId({ path, id = "" }: Note): boolean {
  const stem = fold(stemOf(path));
  return stem.startsWith(fold(id)) && /^(?:$|[-_ ])/.test(stem.slice(id.length));
}
