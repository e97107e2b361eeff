import { holders, type Postings, type TermCounts } from "./term-counts";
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
  /**
   * Running sums by document, all zeros between queries: the rarity of the query's terms that it holds, its score in
   * the body, its score in the title, and how many of its title's terms matched.
   */
  private readonly sums: Readonly<Record<"held" | "body" | "title" | "titleTerms", Float64Array>>;

  constructor(
    private readonly counts: TermCounts,
    private readonly postings: Postings,
  ) {
    this.titleLengths = lengths(counts.starts, counts.inTitle);
    this.bodyLengths = lengths(counts.starts, counts.inBody);
    this.meanBodyLength = this.bodyLengths.reduce((sum, length) => sum + length, 0) / this.bodyLengths.length || 1;
    const zeros = (): Float64Array => new Float64Array(this.bodyLengths.length);
    this.sums = { held: zeros(), body: zeros(), title: zeros(), titleTerms: zeros() };
  }

  /** Visits every document that holds one of the distinct terms, with its score. */
  each(terms: Uint32Array, visit: (document: number, score: number) => void): void {
    const { starts, document: holder, entry } = this.postings;
    const { held, body, title, titleTerms } = this.sums;
    const { inTitle, inBody } = this.counts;
    const matched: number[] = [];
    let whole = 0;
    for (const term of terms) {
      const count = holders(this.postings, term);
      if (count === 0) continue;
      const rare = rarity(count, this.bodyLengths.length);
      whole += rare;
      for (let at = starts[term] as number; at < (starts[term + 1] as number); at++) {
        const document = holder[at] as number;
        if (held[document] === 0) matched.push(document);
        const own = entry[at] as number;
        held[document] = (held[document] as number) + rare;
        body[document] = (body[document] as number) + rare * this.saturated(inBody[own] as number, document);
        if (inTitle[own] === 0) continue;
        title[document] = (title[document] as number) + rare;
        titleTerms[document] = (titleTerms[document] as number) + (inTitle[own] as number);
      }
    }
    const scores = matched.map((document) => {
      const covered = take(titleTerms, document) / (this.titleLengths[document] || 1);
      return ((take(body, document) + take(title, document) * (1 + 2 * covered)) * take(held, document)) / whole;
    });
    for (let at = 0; at < matched.length; at++) visit(matched[at] as number, scores[at] as number);
  }

  private saturated(count: number, document: number): number {
    const relativeLength = (this.bodyLengths[document] as number) / this.meanBodyLength;
    const uses = count || BOILERPLATE_COUNT;
    return uses / (uses + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));
  }
}

/** Reads a sum and sets it back to zero. */
function take(sums: Float64Array, document: number): number {
  const sum = sums[document] as number;
  sums[document] = 0;
  return sum;
}

function lengths(starts: Uint32Array, counts: Uint8Array): Uint32Array {
  return starts.slice(1).map((end, document) => {
    let length = 0;
    for (let entry = starts[document] as number; entry < end; entry++) length += counts[entry] as number;
    return length;
  });
}
