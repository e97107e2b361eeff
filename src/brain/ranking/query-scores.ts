import { holders, type Postings } from "./postings";
import type { TermCounts } from "./term-counts";
import { rarity, SATURATION } from "./term-weights";

/** BM25's usual b. */
const LENGTH_EFFECT = 0.75;
/** A word in boilerplate can still be found, after every other use of it. */
const BOILERPLATE_COUNT = 0.01;

/**
 * Scores documents for a typed query. A term earns up to 1 in the body, by BM25, and from 1 to 3 in the title, more as
 * the query covers more of the title. Rare terms count for more, and so do documents that hold more of the query.
 */
export class QueryScores {
  private readonly titleLengths: Uint32Array;
  private readonly bodyLengths: Uint32Array;
  private readonly meanBodyLength: number;

  constructor(
    private readonly counts: TermCounts,
    private readonly postings: Postings,
  ) {
    this.titleLengths = lengths(counts.starts, counts.inTitle);
    this.bodyLengths = lengths(counts.starts, counts.inBody);
    this.meanBodyLength = this.bodyLengths.reduce((sum, length) => sum + length, 0) / this.bodyLengths.length || 1;
  }

  /** The score of every document that holds one of the distinct terms. */
  of(terms: Uint32Array): [number, number][] {
    const { starts, document: holder, entry } = this.postings;
    const matches = new Map<number, { body: number; title: number; titleTerms: number; held: number }>();
    let whole = 0;
    for (const term of terms) {
      const count = holders(this.postings, term);
      if (count === 0) continue;
      const rare = rarity(count, this.bodyLengths.length);
      whole += rare;
      for (let at = starts[term] as number; at < (starts[term + 1] as number); at++) {
        const document = holder[at] as number;
        const match = matches.get(document) ?? { body: 0, title: 0, titleTerms: 0, held: 0 };
        matches.set(document, match);
        const inTitle = this.counts.inTitle[entry[at] as number] as number;
        match.held += rare;
        match.body += rare * this.saturated(this.counts.inBody[entry[at] as number] as number, document);
        match.title += inTitle > 0 ? rare : 0;
        match.titleTerms += inTitle;
      }
    }
    return Array.from(matches, ([document, { body, title, titleTerms, held }]) => {
      const covered = titleTerms / (this.titleLengths[document] || 1);
      return [document, ((body + title * (1 + 2 * covered)) * held) / whole];
    });
  }

  private saturated(count: number, document: number): number {
    const relativeLength = (this.bodyLengths[document] as number) / this.meanBodyLength;
    const uses = count || BOILERPLATE_COUNT;
    return uses / (uses + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));
  }
}

function lengths(starts: Uint32Array, counts: Uint8Array): Uint32Array {
  return starts
    .slice(1)
    .map((end, document) => counts.subarray(starts[document], end).reduce((sum, count) => sum + count, 0));
}
