import type { Boilerplate } from "./boilerplate";
import { copiedInto, NumberList } from "./typed-arrays";
import type { Vocabulary } from "./vocabulary";

/** What ranking needs to know of a note. */
export interface TextDocument {
  /** Unique within an index. */
  readonly key: string;
  readonly title: string;
  readonly body: string;
  readonly tags?: readonly string[];
  /** When it was created, in epoch milliseconds. */
  readonly time?: number;
}

const HIGHEST_COUNT = 255;

/**
 * How often each term occurs in each of some documents. An entry is one term of one document; those of document `d` run
 * from `starts[d]` up to `starts[d + 1]`. Tags count as body. Both counts are zero for a term found only in boilerplate.
 */
export interface TermCounts {
  readonly starts: Uint32Array;
  readonly term: Uint32Array;
  readonly inTitle: Uint8Array;
  readonly inBody: Uint8Array;
}

/** For each term, the entry that it last had. It is never cleared, so `tally` checks an entry before it trusts it. */
let lastEntries = new Uint32Array(0);

/** Counts the terms of documents, adding new ones to the vocabulary. */
export function countTerms(
  documents: readonly TextDocument[],
  boilerplate: Boilerplate,
  vocabulary: Vocabulary,
): TermCounts {
  const starts = new Uint32Array(documents.length + 1);
  // One entry for every eight characters is nearly always enough.
  const guess = documents.reduce((sum, { body }) => sum + (body.length >> 3), 0);
  let counts = withRoom(guess, starts);
  const found = new NumberList();
  documents.forEach(({ title, body, tags = [] }, document) => {
    const { own, template } = boilerplate.split(body);
    found.length = 0;
    vocabulary.read(title, found);
    const titleEnd = found.length;
    vocabulary.read(own, found);
    vocabulary.read(tags.join(" "), found);
    const bodyEnd = found.length;
    if (template !== "") vocabulary.read(template, found);
    const start = starts[document] as number;
    if (start + found.length > counts.term.length) counts = withRoom((start + found.length) * 2, starts, counts);
    if (vocabulary.size > lastEntries.length) lastEntries = new Uint32Array(vocabulary.size * 2);
    starts[document + 1] = tally(found, titleEnd, bodyEnd, counts, start);
  });
  return { ...counts, term: counts.term.subarray(0, starts[documents.length]) };
}

/** Writes one document's entries from `start` on, and gives their end. `found` has its title, body, then template. */
function tally(found: NumberList, titleEnd: number, bodyEnd: number, counts: TermCounts, start: number): number {
  const { items, length } = found;
  const { term, inTitle, inBody } = counts;
  const last = lastEntries;
  let end = start;
  for (let at = 0; at < length; at++) {
    const number = items[at] as number;
    let entry = last[number] as number;
    if (entry < start || entry >= end || term[entry] !== number) {
      entry = end++;
      term[entry] = number;
      last[number] = entry;
    }
    const uses = at < titleEnd ? inTitle : inBody;
    if (at < bodyEnd && (uses[entry] as number) < HIGHEST_COUNT) uses[entry] = (uses[entry] as number) + 1;
  }
  return end;
}

function withRoom(entries: number, starts: Uint32Array, former?: TermCounts): TermCounts {
  return {
    starts,
    term: copiedInto(new Uint32Array(entries), former?.term),
    inTitle: copiedInto(new Uint8Array(entries), former?.inTitle),
    inBody: copiedInto(new Uint8Array(entries), former?.inBody),
  };
}

/** The same entries sorted by term, then by document. Those of term `t` run from `starts[t]` up to `starts[t + 1]`. */
export interface Postings {
  readonly starts: Uint32Array;
  readonly document: Uint32Array;
  /** The entry in the counts that each posting stands for. */
  readonly entry: Uint32Array;
}

/** Turns the terms of each document into the documents of each term. */
export function invert(counts: TermCounts, terms: number): Postings {
  const starts = startsOf(counts.term, terms);
  const next = starts.slice();
  const document = new Uint32Array(counts.term.length);
  const entry = new Uint32Array(counts.term.length);
  for (let at = 0, holder = 0; at < counts.term.length; at++) {
    while (at >= (counts.starts[holder + 1] as number)) holder++;
    const posting = (next[counts.term[at] as number] as number)++;
    document[posting] = holder;
    entry[posting] = at;
  }
  return { starts, document, entry };
}

function startsOf(entries: Uint32Array, terms: number): Uint32Array {
  const starts = new Uint32Array(terms + 1);
  for (let at = 0; at < entries.length; at++) (starts[(entries[at] as number) + 1] as number)++;
  for (let term = 0; term < terms; term++) (starts[term + 1] as number) += starts[term] as number;
  return starts;
}

/** How many documents hold a term; none for a term outside the vocabulary. */
export function holders({ starts }: Postings, term: number): number {
  return term + 1 < starts.length ? (starts[term + 1] as number) - (starts[term] as number) : 0;
}
