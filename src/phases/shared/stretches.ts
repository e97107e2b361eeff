/**
 * How much of a text has been read. A source is divided into parts of a fixed size, each with a key. A model with a
 * small context reads a part in stretches, and a mark says which characters it saw, so the size may change at any time.
 */

import { addTo, inBatches } from "../../base";
import type { Range } from "../../markdown";
import { estimateTokens } from "../../model/spend";

/** A part of a source, or some characters of one. */
export interface Stretch {
  /** The part's key. It has no space or colon. */
  readonly key: string;
  readonly text: string;
  /** Where it starts in its part, and how long that is. Absent where it is the whole part. */
  readonly within?: { readonly from: number; readonly length: number };
}

/** About 6,000 tokens: small enough that a model reads every sentence. */
export const PIECE_CHARACTERS = 24_000;
/** A text that is shorter than this is not halved again. */
const SHORTEST_HALVED = 400;
/** The tokens that name the source or the speaker of a stretch. */
const LABEL_TOKENS = 20;

/** What records a stretch as read: its key, and for less than a whole part `:from:to:length`. */
export function stretchMark({ key, text, within }: Stretch): string {
  return within ? `${key}:${within.from}:${within.from + text.length}:${within.length}` : key;
}

/** Marks are stored as one string, separated by spaces. This splits it. */
export function keysIn(stored: string): string[] {
  return stored.split(" ").filter(Boolean);
}

/** What some marks cover together. */
export class Coverage {
  private readonly whole = new Set<string>();
  /** By a part's key and length, since characters that were counted in another text say nothing of this one. */
  private readonly ranges = new Map<string, Range[]>();

  constructor(marks: Iterable<string> = []) {
    for (const mark of marks) this.add(mark);
  }

  add(mark: string): void {
    const [key = "", from, to, length] = mark.split(":");
    if (length !== undefined) addTo(this.ranges, `${key}:${length}`, [Number(from), Number(to)] as Range);
    if (length === undefined || this.gaps(key, Number(length)).length === 0) this.whole.add(key);
  }

  has(key: string): boolean {
    return this.whole.has(key);
  }

  /** The stretches of a whole part that are not covered. */
  rest<Part extends Stretch>(part: Part): Part[] {
    if (this.has(part.key)) return [];
    return this.gaps(part.key, part.text.length).map(([from, to]) => sliceOf(part, from, to));
  }

  private gaps(key: string, length: number): Range[] {
    const gaps: Range[] = [];
    let reached = 0;
    for (const [from, to] of (this.ranges.get(`${key}:${length}`) ?? []).toSorted(([a], [b]) => a - b)) {
      if (from > reached) gaps.push([reached, from]);
      reached = Math.max(reached, to);
    }
    return reached < length ? [...gaps, [reached, length]] : gaps;
  }
}

function sliceOf<Part extends Stretch>(part: Part, from: number, to: number): Part {
  if (from === 0 && to === part.text.length) return part;
  const { from: start, length } = part.within ?? { from: 0, length: part.text.length };
  return { ...part, text: part.text.slice(from, to), within: { from: start + from, length } };
}

function cutTo<Part extends Stretch>(part: Part, most: number): Part[] {
  let to = 0;
  return piecesOf(part.text, most).map((text) => {
    to += text.length;
    return sliceOf(part, to - text.length, to);
  });
}

/** The stretches in order, in batches of at most `room` tokens. One that is larger is cut first. */
export function fitted<Part extends Stretch>(parts: readonly Part[], room: number): Part[][] {
  if (room === Number.POSITIVE_INFINITY) return parts.length > 0 ? [[...parts]] : [];
  const sizeOf = ({ text }: Part): number => estimateTokens(text) + LABEL_TOKENS;
  const cut = parts.flatMap((part) =>
    cutTo(part, Math.max(SHORTEST_HALVED, Math.floor((part.text.length * room) / sizeOf(part)))),
  );
  return inBatches(cut, { room }, sizeOf);
}

/** A stretch in two or three, or nothing where it is too short for that to help. */
export function halved<Part extends Stretch>(part: Part): Part[] | undefined {
  return part.text.length < SHORTEST_HALVED ? undefined : cutTo(part, Math.ceil(part.text.length * 0.6));
}

/** Cuts a long text between paragraphs, else between lines, else anywhere. Nothing is left off. */
export function piecesOf(text: string, most: number = PIECE_CHARACTERS): string[] {
  const pieces: string[] = [];
  for (let from = 0; from < text.length; ) {
    const window = text.slice(from, from + most);
    const sentenceEnds = [". ", "。"].map((stop) => window.lastIndexOf(stop) + 1);
    const breaks = [window.lastIndexOf("\n\n"), window.lastIndexOf("\n"), ...sentenceEnds];
    const cut = breaks.find((at) => at > most / 2) ?? window.replace(/[\ud800-\udbff]$/, "").length;
    const length = window.length < most ? window.length : cut;
    pieces.push(window.slice(0, length));
    from += length;
  }
  return pieces;
}
