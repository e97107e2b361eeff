/**
 * A source knows the paths that it had before. This file holds that knowledge, and tells by what a note says which new
 * note is one that has gone from its path. `engine/queue/tracking.ts` gathers what it needs, and remembers the result.
 */

import { posix } from "node:path";
import { addTo, fold, folderOf, groupBy, hashOf, stemOf, withoutExtension } from "../base";
import { bodyWording, type Reference } from "../markdown";
import type { Snapshot } from "./brain";
import { type Note, writtenBody } from "./notes/note";

export class Moves {
  private readonly cameFrom = new Map<string, string[]>();
  private byStem: Map<string, string[]> | undefined;

  /** `wentTo` gives, for each path that a note has left, the path that it took next. */
  constructor(
    private readonly brain: Snapshot,
    private readonly wentTo: ReadonlyMap<string, string> = new Map(),
  ) {
    for (const [from, to] of wentTo) addTo(this.cameFrom, to, from);
  }

  get isEmpty(): boolean {
    return this.wentTo.size === 0;
  }

  /** Where the note is that had this path. Any other name is given back as it is. */
  readonly now = (path: string): string => {
    if (!this.wentTo.has(path)) return path;
    const passed = new Set([path]);
    for (const each of passed) {
      if (this.brain.notes.has(each)) return each;
      passed.add(this.wentTo.get(each) ?? each);
    }
    return path;
  };

  /** A source's name, and then each path that it had before, the latest first. */
  pathsOf(source: string): string[] {
    const paths = new Set([source]);
    for (const each of paths) for (const former of this.cameFrom.get(each) ?? []) paths.add(former);
    return [...paths];
  }

  readonly first = (source: string): string => this.pathsOf(source).at(-1) ?? source;

  /** The note that a link in the note `from` meant, before one of the two moved. Nothing unless exactly one fits. */
  meantBy({ target, isPath }: Pick<Reference, "target" | "isPath">, from: string): Note | undefined {
    this.byStem ??= groupBy(this.wentTo.keys(), (path) => fold(stemOf(path)));
    const name = fold(withoutExtension(target));
    const named = (this.byStem.get(posix.basename(name)) ?? []).filter((path) =>
      `/${fold(withoutExtension(path))}`.endsWith(`/${name.replace(/^\//, "")}`),
    );
    const placed = isPath ? this.pathsOf(from).map((each) => posix.join(folderOf(each), target)) : [];
    for (const paths of [placed, named]) {
      const [only, ...others] = new Set(paths.flatMap((path) => this.brain.notes.get(this.now(path)) ?? []));
      if (only) return others.length === 0 ? only : undefined;
    }
    return undefined;
  }
}

/** Enough of a note to know it again under another name, after a reformat and some edits. */
export interface Fingerprint {
  /** A hash of the text that it was taken from. */
  readonly text: string;
  /** A sample of its runs of words, as numbers, and how many runs it has in all. */
  readonly sample: readonly number[];
  readonly runs: number;
  readonly title: string;
  readonly id?: string;
  readonly date?: string;
}

const SAMPLED_RUNS = 24;
const WORDS_IN_A_RUN = 3;
/** The share of its words that a note must keep under a new path, and the lower share where a name of it stays too. */
const ALIKE = 0.6;
const ALIKE_IF_NAMED = 0.4;

export function fingerprintOf(note: Note): Fingerprint {
  const runs = Int32Array.from(runsOf(note)).sort();
  const { title, id, date } = note;
  return {
    text: hashOf(note.written),
    sample: [...runs.subarray(0, SAMPLED_RUNS)],
    runs: runs.length,
    title,
    id,
    date,
  };
}

/** Whether a note has kept none of the runs of words in a sample that was taken of it. */
export function isRewritten(note: Note, sample: Fingerprint["sample"]): boolean {
  // The sample of a note that had next to no body was taken from all of it.
  return [runsOf(note), runsOf(note, true)].every((runs) => !sample.some((run) => runs.has(run)));
}

/** A note with hardly any body is known by its frontmatter. */
function runsOf(note: Note, isWhole = false): Set<number> {
  const wordsIn = (text: string): number[] =>
    (bodyWording(text).match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}\p{M}]+/gu) ?? []).map(numberOf);
  const body = wordsIn(writtenBody(note));
  const words = isWhole || body.length < WORDS_IN_A_RUN ? wordsIn(note.written) : body;
  const runs = new Set<number>();
  for (let at = 0; at < Math.max(words.length - WORDS_IN_A_RUN + 1, Math.min(words.length, 1)); at++)
    runs.add(words.slice(at, at + WORDS_IN_A_RUN).reduce(mixed, 0));
  return runs;
}

function numberOf(word: string): number {
  let number = 0;
  for (let at = 0; at < word.length; at++) number = mixed(number, word.charCodeAt(at));
  return number;
}

function mixed(hash: number, value: number): number {
  const product = Math.imul(Math.imul(hash, 31) ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** A note that is no longer at its path. */
export interface Missing {
  readonly path: string;
  readonly print: Fingerprint;
  /** Whether a note may be this one. One that stood beside it is another note, however alike the two are. */
  mayBe(path: string): boolean;
}

/** Pairs missing notes with the new notes that they have become, by their old paths. A tie pairs nothing. */
export function recognise(missing: readonly Missing[], notes: Iterable<Note>): Map<string, string> {
  const byRun = new Map<number, Missing[]>();
  for (const each of missing) for (const run of each.print.sample) addTo(byRun, run, each);
  const pairs: { from: string; to: string; score: number }[] = [];
  for (const note of notes) {
    if (!missing.some((each) => each.mayBe(note.path))) continue;
    const runs = runsOf(note);
    const hits = groupBy(
      [...runs].flatMap((run) => byRun.get(run) ?? []),
      (each) => each,
    );
    for (const [old, { length }] of hits) {
      const score = old.mayBe(note.path) ? likeness(old, note, length / old.print.sample.length, runs.size) : 0;
      if (score > 0) pairs.push({ from: old.path, to: note.path, score });
    }
  }
  const found = new Map<string, string>();
  const taken = new Set<string>();
  pairs.sort((a, b) => b.score - a.score);
  for (const equals of groupBy(pairs, ({ score }) => score).values()) {
    const open = equals.filter(({ from, to }) => !taken.has(from) && !taken.has(to));
    const rivals = groupBy(
      open.flatMap(({ from, to }) => [from, to]),
      (path) => path,
    );
    for (const { from, to } of open)
      if (rivals.get(from)?.length === 1 && rivals.get(to)?.length === 1) found.set(from, to);
    for (const path of rivals.keys()) taken.add(path);
  }
  return found;
}

/** Zero where they are two notes. `kept` is the share of the old note's runs that the new one has. */
function likeness({ path, print }: Missing, note: Note, kept: number, runs: number): number {
  const labels = [
    [print.id, note.id],
    [print.date, note.date],
  ].filter(([old, now]) => old && now);
  const shared = kept * Math.min(1, print.runs / runs);
  // Notes from one template are much alike, so another id or day counts against all but the very same text.
  if (labels.some(([old, now]) => old !== now)) return print.text === hashOf(note.written) ? shared : 0;
  const names = labels.length + Number(print.title === note.title) + Number(stemOf(path) === stemOf(note.path));
  return (names > 0 ? kept >= ALIKE_IF_NAMED : shared >= ALIKE) ? shared + names : 0;
}
