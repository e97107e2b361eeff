/**
 * This folder finds notes that should be one: a sync tool's conflict copies, and pages that exist twice. `health` counts
 * them and `tidy` merges them. This file compares the texts of two notes, once their names have made them suspects.
 */

import { memoized } from "../../base";
import { isHeading, isSubstantial, sayingOf, withoutTitle } from "../../markdown";
import { type Note, writtenBody } from "../notes/note";

/** What each line below the title says. */
export const sayingsOf = memoized(
  (note: Note): ReadonlySet<string> =>
    new Set(withoutTitle(writtenBody(note)).split("\n").map(sayingOf).filter(Boolean)),
);

/** Whether every line of `part` is in `whole`. That holds for a note with no text. */
export function isContained(part: Note, whole: Note): boolean {
  const held = sayingsOf(whole);
  return [...sayingsOf(part)].every((line) => held.has(line));
}

/** The lines that could not be in two notes by chance. Headings, short lines and the lines of a form could. */
export function tellingLines(note: Note, forms: ReadonlySet<string>): string[] {
  return [...sayingsOf(note)].filter((line) => !isHeading(line) && isSubstantial(line) && !forms.has(line));
}

/** How much of the shorter note's telling lines the other has too, from 0 to 1. */
export function sharedPart(a: Note, b: Note, forms: ReadonlySet<string>): number {
  const [few = [], many = []] = [tellingLines(a, forms), tellingLines(b, forms)].sort((x, y) => x.length - y.length);
  const held = new Set(many);
  return few.filter((line) => held.has(line)).length / Math.max(few.length, 1);
}

/** The lines of the brain's templates. */
export function formLines(notes: ReadonlyMap<string, Note>): Set<string> {
  return new Set([...notes.values()].flatMap((note) => (note.type === "template" ? [...sayingsOf(note)] : [])));
}
