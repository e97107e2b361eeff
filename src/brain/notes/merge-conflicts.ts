/** What git leaves in a note that it could not merge. Until the person has chosen, neither side is what the note says. */
import { blanked, type Fields, withoutCode } from "../../markdown";
import type { Layout } from "./layout";
import type { Note } from "./note";

export const CONFLICT_PROBLEM = "It holds merge-conflict markers";

export function holdsConflict(text: string, layout?: Layout): boolean {
  return conflictAt(text, layout) !== undefined;
}

/** Where the first marker stands. Markers that are shown as code do not count. */
export function conflictAt(text: string, layout?: Layout): number | undefined {
  if (!text.includes("<<<<<<< ") || !/^>{7} /m.test(text)) return undefined;
  const bodyStart = layout?.readHeader(text).bodyStart ?? 0;
  return /^<{7} /m.exec(text.slice(0, bodyStart) + withoutCode(text.slice(bodyStart)))?.index;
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
