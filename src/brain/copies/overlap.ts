/**
 * This folder finds notes that should be one: a sync tool's conflict copies, and pages that exist twice. `health` counts
 * them and `tidy` merges them. This file compares the texts of two notes, once their names have made them suspects.
 */

import { fold, memoized } from "../../base";
import {
  isBlank,
  isHeading,
  isSubstantial,
  isTableRow,
  labelledValue,
  sayingOf,
  textOf,
  withoutTitle,
} from "../../markdown";
import { type Note, writtenBody } from "../notes/note";
import { dayMeantBy } from "../notes/stated-days";

const NAMING_KEYS = /^(?:title|id|uid|uuid|permalink|slug|name)$/;
/** Two notes of one page may sum it up in two ways. */
const DESCRIBING_KEYS = /^(?:desc|description|summary|tags?|alias(?:es)?|confidence|maturity|sources|synthesized)$/;

/** What each line below the title says. */
export const sayingsOf = memoized(
  (note: Note): ReadonlySet<string> =>
    new Set(
      withoutTitle(writtenBody(note))
        .split("\n")
        .map(sayingOf)
        .filter((line) => !/^[-*+]?$/.test(line)),
    ),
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

/** Whether a key gives a file's own name or age, in which two files of one page differ as a matter of course. */
export function describesFile(key: string): boolean {
  return NAMING_KEYS.test(key) || /^(created|modified)$/.test(dayMeantBy(key) ?? "");
}

/** Whether they fill in one key or one label in two ways, as the notes of two people or two versions do. */
export function differ(a: Note, b: Note): boolean {
  const isTelling = (key: string): boolean => !describesFile(key) && !DESCRIBING_KEYS.test(key);
  const clashes = (key: string): boolean => {
    const values = [a, b].map(({ fields }) => fields[key]);
    return !values.some(isBlank) && new Set(values.map((each) => fold(textOf(each) ?? JSON.stringify(each)))).size > 1;
  };
  if (Object.keys(a.fields).some((key) => isTelling(key) && clashes(key))) return true;
  return haveRivalLines(a, b, labelOf);
}

/** Whether each note has a line that the other lacks, and the two lines have one key. */
function haveRivalLines(a: Note, b: Note, keyOf: (line: string) => string | undefined): boolean {
  const keysOnlyIn = (note: Note, other: Note): string[] =>
    [...sayingsOf(note)].flatMap((line) => (sayingsOf(other).has(line) ? [] : (keyOf(line) ?? [])));
  const keys = new Set(keysOnlyIn(a, b));
  return keysOnlyIn(b, a).some((key) => keys.has(key));
}

/** What a line gives a value for. Long lines that open alike, as badges and addresses do, are one line filled in twice. */
function labelOf(line: string): string | undefined {
  return labelledValue(line)?.[0] ?? /^[^ ]{40}/.exec(line)?.[0];
}

/** Whether each has a line that is the other's but for its numbers, or a table's row of its own, as two fillings of one form have. */
export function differInNumbers(a: Note, b: Note): boolean {
  return haveRivalLines(a, b, (line) => (isTableRow(line) ? "row" : line.replace(/\d+/g, "0")));
}
