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

  /** Every document that holds one of the distinct terms, and the scores in the same order. */
  of(terms: Uint32Array): { documents: number[]; scores: Float64Array } {
    const documents: number[] = [];
    let whole = 0;
    for (const term of terms) if (holders(this.postings, term) > 0) whole += this.add(term, documents);
    const { held, body, title, titleTerms } = this.sums;
    const scores = new Float64Array(documents.length);
    documents.forEach((document, at) => {
      const covered = (titleTerms[document] as number) / (this.titleLengths[document] || 1);
      const earned = (body[document] as number) + (title[document] as number) * (1 + 2 * covered);
      scores[at] = (earned * (held[document] as number)) / whole;
      held[document] = body[document] = title[document] = titleTerms[document] = 0;
    });
    return { documents, scores };
  }

  /** Adds one term to the sums, and its new holders to `matched`. Gives its rarity. */
  private add(term: number, matched: number[]): number {
    const { starts, document: holder, entry } = this.postings;
    const { held, body, title, titleTerms } = this.sums;
    const { inTitle, inBody } = this.counts;
    const rare = rarity(holders(this.postings, term), this.bodyLengths.length);
    for (let at = starts[term] as number; at < (starts[term + 1] as number); at++) {
      const document = holder[at] as number;
      if (held[document] === 0) matched.push(document);
      const own = entry[at] as number;
      const relativeLength = (this.bodyLengths[document] as number) / this.meanBodyLength;
      const uses = inBody[own] || BOILERPLATE_COUNT;
      const saturated = uses / (uses + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));
      (held[document] as number) += rare;
      (body[document] as number) += rare * saturated;
      (title[document] as number) += inTitle[own] === 0 ? 0 : rare;
      (titleTerms[document] as number) += inTitle[own] as number;
    }
    return rare;
  }
}

function lengths(starts: Uint32Array, counts: Uint8Array): Uint32Array {
  return starts.slice(1).map((end, document) => {
    let length = 0;
    for (let entry = starts[document] as number; entry < end; entry++) length += counts[entry] as number;
    return length;
  });
}
