/** What git leaves in a note that it could not merge. Until the person has chosen, neither side is what the note says. */
import {
  blanked,
  type Fields,
  headingLevel,
  isHeading,
  sayingOf,
  sidesOf,
  withoutCheckBox,
  withoutCode,
} from "../../markdown";
import type { Layout } from "./layout";
import type { Note } from "./note";

export const CONFLICT_PROBLEM = "It holds merge-conflict markers";

/** What the Tasks and Dataview plugins add to a task as it is ticked. */
const DONE_STAMP = / (?:[✅❌] ?\d{4}-\d\d-\d\d|\[(?:completion|cancelled):: [^\]]{1,30}\]|@done\([^)]{0,30}\))/gu;

export function holdsConflict(text: string, layout?: Layout): boolean {
  return conflictAt(text, layout) !== undefined;
}

/** Where the first marker stands. Markers that are shown as code do not count. */
export function conflictAt(text: string, layout?: Layout): number | undefined {
  if (!text.includes("<<<<<<< ") || !/^>{7} /m.test(text)) return undefined;
  const bodyStart = layout?.readHeader(text).bodyStart ?? 0;
  return /^<{7} /m.exec(text.slice(0, bodyStart) + withoutCode(text.slice(bodyStart)))?.index;
}

/** Also markers that are indented or half removed, and so make no conflict that can be resolved. */
export function holdsAnyMarker({ written }: Note): boolean {
  return /^[ \t-]*(?:<{7}|>{7}) /m.test(written);
}

export function isConflicted(note: Note | undefined): boolean {
  return note?.problems.includes(CONFLICT_PROBLEM) === true;
}

/** Blanks both sides, so that offsets stay the same. */
export function withoutConflicts(text: string): string {
  return text.replace(/^<{7} [\s\S]*?(?:^>{7} .*|$(?![\s\S]))/gm, blanked);
}

/** A conflicted note's fields. A status counts only if it stands outside the conflict. */
export function cautiousFields(fields: Fields, undisputed: Fields): Fields {
  return { ...fields, status: undisputed.status };
}

/**
 * Whether the sides are ordered in two ways, or both have text of their own and one has a heading of its own too.
 * United, their lines could end under the wrong heading, or between a heading and its text.
 */
export function isRestructured({ written }: Note): boolean {
  const [ours = [], theirs = []] = (sidesOf(written) ?? []).map((side) => side.split("\n").filter(sayingOf));
  const split = (own: string[], other: string[]): { shared: string; added: string[] } => {
    const held = new Set(other.map(sayingOf));
    const shared = own.filter((line) => isHeading(line) && held.has(sayingOf(line))).map(sayingOf);
    return { shared: shared.join("\n"), added: own.filter((line) => !held.has(sayingOf(line))) };
  };
  const [one, other] = [split(ours, theirs), split(theirs, ours)];
  const bothAdd = one.added.length > 0 && other.added.length > 0;
  const isSection = (line: string): boolean => headingLevel(line) > 1;
  // Both sides of a box that one has ticked would leave the task done and open at once.
  const taskOf = (line: string): string => sayingOf(withoutCheckBox(line).replace(DONE_STAMP, ""));
  const tasks = new Set(one.added.map(taskOf));
  const isDisputed = other.added.some((line) => tasks.has(taskOf(line)));
  return isDisputed || one.shared !== other.shared || (bothAdd && [...one.added, ...other.added].some(isSection));
}
