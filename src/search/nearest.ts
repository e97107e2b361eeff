import { Best } from "./best";
import { holders, type Postings, type TermCounts } from "./term-counts";

/** This and `REACH` bound the work of one query, whatever the number of documents. */
const CHAMPIONS_PER_TERM = 100;
/** A document that is nearly the query has most of its rare terms, so a few of those find it. */
const REACH = {
  related: { terms: 30, spareCandidates: 20 },
  close: { terms: 8, spareCandidates: 4 },
};

/** How far from a query the documents may lie that are worth finding. */
export type Reach = keyof typeof REACH;

/** One document's terms and their weights. The squares of the weights add up to 1. */
export interface Vector {
  readonly terms: Uint32Array;
  readonly weights: Float32Array;
}

/**
 * Finds near documents without comparing every pair. The heaviest terms of the query each nominate the documents in
 * which they weigh most, their "champions". The nominees with the highest sums are then compared exactly.
 */
export class Nearest {
  private readonly champions: Champions;
  /** By document, its score so far. It is all zeros between queries, as is `queryWeights`, which goes by term. */
  private readonly sums: Float32Array;
  private readonly queryWeights: Float32Array;
  private readonly nominated: Uint32Array;

  constructor(
    private readonly counts: TermCounts,
    private readonly weights: Float32Array,
    private readonly postings: Postings,
  ) {
    this.champions = new Champions(postings, weights);
    this.nominated = new Uint32Array(counts.starts.length);
    this.sums = new Float32Array(counts.starts.length);
    this.queryWeights = new Float32Array(postings.starts.length - 1);
  }

  vectorOf(document: number): Vector {
    const start = this.counts.starts[document];
    const end = this.counts.starts[document + 1];
    return { terms: this.counts.term.subarray(start, end), weights: this.weights.subarray(start, end) };
  }

  /**
   * Somewhat more than `limit` documents with their exact cosines, in no order.
   * @param indexed Whether the query is one of the documents, in which case a term that only it holds is of no use.
   */
  find(
    query: Vector,
    indexed: boolean,
    limit: number,
    keep: (document: number) => boolean,
    reach: Reach,
  ): [number, number][] {
    const { terms, spareCandidates } = REACH[reach];
    const candidates = this.bestNominees(this.nominate(query, indexed ? 2 : 1, terms), limit + spareCandidates, keep);
    this.weighQuery(query, 1);
    const found = candidates.items.map((document): [number, number] => [document, this.cosine(document)]);
    this.weighQuery(query, 0);
    return found;
  }

  /** Those of the first `count` in `nominated` with the highest sums. It clears the sums. */
  private bestNominees(count: number, most: number, keep: (document: number) => boolean): Best {
    const best = new Best(most);
    const { sums, nominated } = this;
    for (let at = 0; at < count; at++) {
      const document = nominated[at] as number;
      const sum = sums[document] as number;
      sums[document] = 0;
      if (sum >= best.least && keep(document)) best.offer(document, sum);
    }
    return best;
  }

  /** Writes the query into `queryWeights`, or with a factor of zero clears it. Terms that no document has are left out. */
  private weighQuery({ terms, weights }: Vector, factor: number): void {
    const { queryWeights } = this;
    for (let at = 0; at < terms.length; at++) {
      const term = terms[at] as number;
      if (term < queryWeights.length) queryWeights[term] = factor * (weights[at] as number);
    }
  }

  /** Fills `nominated`, and those documents' `sums`. Gives how many there are. */
  private nominate({ terms, weights }: Vector, fewestHolders: number, mostTerms: number): number {
    const heaviest = new Best(mostTerms);
    for (let at = 0; at < terms.length; at++) {
      const weight = weights[at] as number;
      if (weight > 0 && holders(this.postings, terms[at] as number) >= fewestHolders) heaviest.offer(at, weight);
    }
    const { sums, nominated, champions } = this;
    let count = 0;
    for (const at of heaviest.items) {
      const term = terms[at] as number;
      const weight = weights[at] as number;
      for (let place = this.postings.starts[term] as number, end = champions.endOf(term); place < end; place++) {
        const document = champions.documents[place] as number;
        // A term found only in boilerplate weighs nothing.
        if (champions.weights[place] === 0) continue;
        const sum = sums[document] as number;
        if (sum === 0) nominated[count++] = document;
        sums[document] = sum + weight * (champions.weights[place] as number);
      }
    }
    return count;
  }

  private cosine(document: number): number {
    const { starts, term } = this.counts;
    const { queryWeights, weights } = this;
    let product = 0;
    for (let entry = starts[document] as number, end = starts[document + 1] as number; entry < end; entry++) {
      product += (queryWeights[term[entry] as number] as number) * (weights[entry] as number);
    }
    return Math.min(product, 1);
  }
}

const UNKNOWN = -1;

/**
 * For each term, the documents in which it weighs most. They are chosen at first use, and stand in `documents` and
 * `weights` from where the term's postings start.
 */
class Champions {
  readonly documents: Uint32Array;
  readonly weights: Float32Array;
  private readonly ends: Int32Array;

  constructor(
    private readonly postings: Postings,
    private readonly entryWeights: Float32Array,
  ) {
    this.documents = postings.document.slice();
    this.weights = new Float32Array(postings.document.length);
    this.ends = new Int32Array(postings.starts.length).fill(UNKNOWN);
  }

  /** Where a term's champions end. */
  endOf(term: number): number {
    if (this.ends[term] === UNKNOWN) this.ends[term] = this.choose(term);
    return this.ends[term] as number;
  }

  private choose(term: number): number {
    const { weights, entryWeights } = this;
    const { starts, entry } = this.postings;
    const first = starts[term] as number;
    const last = first + holders(this.postings, term);
    for (let at = first; at < last; at++) weights[at] = entryWeights[entry[at] as number] as number;
    return last - first <= CHAMPIONS_PER_TERM ? last : this.keepHeaviest(first, last);
  }

  /** Moves the heaviest of these postings to the front, and gives their end. Of those that tie, the first win. */
  private keepHeaviest(first: number, last: number): number {
    const { documents, weights } = this;
    const sorted = weights.slice(first, last);
    // No weight is negative, so their bits sort as they do, and integers sort faster.
    new Uint32Array(sorted.buffer).sort();
    const least = sorted[sorted.length - CHAMPIONS_PER_TERM] as number;
    let ties = sorted.lastIndexOf(least) + 1 - (sorted.length - CHAMPIONS_PER_TERM);
    let end = first;
    for (let at = first; at < last; at++) {
      const weight = weights[at] as number;
      if (weight < least || (weight === least && ties-- <= 0)) continue;
      documents[end] = documents[at] as number;
      weights[end++] = weight;
    }
    return end;
  }
}
