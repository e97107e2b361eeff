import type { TermCounts } from "./term-counts";

/** Term counts by term. The postings of term `t` run from `starts[t]` up to `starts[t + 1]`, in document order. */
export interface Postings {
  readonly starts: Uint32Array;
  readonly document: Uint32Array;
  /** The entry in the counts that each posting stands for. */
  readonly entry: Uint32Array;
}

/** Turns the terms of each document into the documents of each term. */
export function invert(counts: TermCounts, terms: number): Postings {
  const starts = new Uint32Array(terms + 1);
  for (let at = 0; at < counts.term.length; at++) {
    const after = (counts.term[at] as number) + 1;
    starts[after] = (starts[after] as number) + 1;
  }
  for (let term = 0; term < terms; term++) starts[term + 1] = (starts[term + 1] as number) + (starts[term] as number);

  const next = starts.slice();
  const document = new Uint32Array(counts.term.length);
  const entry = new Uint32Array(counts.term.length);
  for (let at = 0, holder = 0; at < counts.term.length; at++) {
    while (at >= (counts.starts[holder + 1] as number)) holder++;
    const term = counts.term[at] as number;
    const posting = next[term] as number;
    next[term] = posting + 1;
    document[posting] = holder;
    entry[posting] = at;
  }
  return { starts, document, entry };
}

/** How many documents hold a term; none for a term outside the vocabulary. */
export function holders({ starts }: Postings, term: number): number {
  return term + 1 < starts.length ? (starts[term + 1] as number) - (starts[term] as number) : 0;
}
