/** Picks the ordinary notes whose neighbours a model compares in one cycle, and says when one of two only repeats the other. */

import { bestFirst, roughly } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { isGovernance } from "../../brain/governance";
import { bodyOf, isConflictCopy, type Note, writtenBody } from "../../brain/notes/note";
import { codeBlocks, isSubstantial, withoutTitle } from "../../markdown";
import { byPath } from "../shared/notes";
import type { PhaseContext } from "../shared/phase";
import { titleLine } from "./carry-over";
import { anchorsTo } from "./following-links";

/** A search costs too much to make for every note in every cycle. */
const PROBES = 200;
/** Two shorter notes are alike by chance. */
const LEAST_TEXT = 80;
/** How much of a note a model is shown. */
export const SHOWN_CHARACTERS = 4000;

/** Whether it is a page of the owner's own, with enough text to compare. */
export function isOrdinary(note: Note, brain: Snapshot, { settings }: Pick<PhaseContext, "settings">): boolean {
  return (
    note.type === "note" &&
    note.text.length - note.bodyStart >= LEAST_TEXT &&
    !("superseded_by" in note.fields) &&
    !isConflictCopy(note, brain) &&
    !isGovernance(note.path, settings) &&
    isSubstantial(withoutTitle(bodyOf(note).slice(0, SHOWN_CHARACTERS)))
  );
}

/** Those that changed last, and a share of the rest that moves on each day, so that every note has its turn. */
export function probesAmong<Probe extends Note>(notes: readonly Probe[], { brain, today }: PhaseContext): Probe[] {
  if (notes.length <= PROBES) return [...notes];
  const half = PROBES / 2;
  const latest = bestFirst(notes, ({ path }) => brain.surroundings.touched(path)).slice(0, half);
  const start = (Math.floor(roughly(today)) % Math.ceil(notes.length / half)) * half;
  return [...new Set([...latest, ...notes.toSorted(byPath).slice(start, start + half)])];
}

/**
 * The lines that go if a model is right that `loser` only repeats `survivor`. Nothing where code sees that it does not:
 * it has text that the model was not shown, or a number, an address, a link, code or a citation of its own.
 */
export function repeatedLines(loser: Note, survivor: Note, brain: Snapshot): string[] | undefined {
  const [body, held] = [writtenBody(loser), writtenBody(survivor)];
  if (body !== bodyOf(loser) || body.length > SHOWN_CHARACTERS) return undefined;
  const factsIn = (text: string): string[] => text.match(/\S+:\/\/[^\s)>]*[\w/]|\d+(?:[.,:]\d+)*|\^[\w-]+/g) ?? [];
  const facts = new Set(factsIn(held));
  const passages = [
    ...codeBlocks(body).map(([start, end]) => body.slice(start, end).trim()),
    ...brain.layout.observations.read(body).map(({ start, end }) => body.slice(start, end)),
    ...loser.references.map(({ start = 0, end = 0 }) => loser.written.slice(start, end)),
  ];
  const isRepeated = factsIn(body).every((fact) => facts.has(fact)) && passages.every((each) => held.includes(each));
  if (!isRepeated || anchorsTo(loser, brain).length > 0) return undefined;
  return body.split(/\r?\n/).filter((line) => line.trim() !== "" && line.trim() !== titleLine(loser));
}
