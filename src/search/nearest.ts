import { Best } from "./best";
import { Champions } from "./champions";
import { holders, type Postings } from "./postings";
import type { TermCounts } from "./term-counts";

/** With the limit on champions, these bound the work of one query, whatever the number of documents. */
const QUERY_TERMS = 30;
const SPARE_CANDIDATES = 20;

/** One document's terms, and their weights of length 1. */
export interface Vector {
  readonly terms: Uint32Array;
  readonly weights: Float32Array;
}

/**
 * Finds near documents without comparing every pair. The heaviest terms of the query each nominate the documents in
 * which they weigh most; the best of those are then compared exactly.
 */
export class Nearest {
  private readonly champions: Champions;
  /** Scratch space by document and by term, all zeros between queries. */
  private readonly sums: Float32Array;
  private readonly spread: Float32Array;
  private readonly nominated: Uint32Array;

  constructor(
    private readonly counts: TermCounts,
    private readonly weights: Float32Array,
    private readonly postings: Postings,
  ) {
    this.champions = new Champions(postings, weights);
    this.nominated = new Uint32Array(counts.starts.length);
    this.sums = new Float32Array(counts.starts.length);
    this.spread = new Float32Array(postings.starts.length - 1);
  }

  vectorOf(document: number): Vector {
    const start = this.counts.starts[document];
    const end = this.counts.starts[document + 1];
    return { terms: this.counts.term.subarray(start, end), weights: this.weights.subarray(start, end) };
  }

  /**
   * Somewhat more than `limit` documents with their exact cosines, in no order.
   * @param indexed Whether the query is one of the documents, so that a term with one holder leads nowhere.
   */
  find(query: Vector, indexed: boolean, limit: number, keep: (document: number) => boolean): [number, number][] {
    const candidates = new Best(limit + SPARE_CANDIDATES);
    const nominees = this.nominate(query, indexed ? 2 : 1);
    const { sums, nominated } = this;
    for (let at = 0; at < nominees; at++) {
      const document = nominated[at] as number;
      const sum = sums[document] as number;
      sums[document] = 0;
      if (candidates.admits(document, sum) && keep(document)) candidates.offer(document, sum);
    }

    // A term outside the vocabulary falls past the end of `spread`, where a typed array ignores writes.
    const { terms, weights } = query;
    for (let at = 0; at < terms.length; at++) this.spread[terms[at] as number] = weights[at] as number;
    const found = candidates.items.map((document): [number, number] => [document, this.cosine(document)]);
    for (let at = 0; at < terms.length; at++) this.spread[terms[at] as number] = 0;
    return found;
  }

  /** Fills `nominated`, and those documents' `sums`. Gives how many there are. */
  private nominate({ terms, weights }: Vector, fewestHolders: number): number {
    const heaviest = new Best(QUERY_TERMS);
    for (let at = 0; at < terms.length; at++) {
      const weight = weights[at] as number;
      if (weight > 0 && holders(this.postings, terms[at] as number) >= fewestHolders) heaviest.offer(at, weight);
    }
    let count = 0;
    for (const at of heaviest.items) {
      const term = terms[at] as number;
      count = this.vote(this.postings.starts[term] as number, this.champions.endOf(term), weights[at] as number, count);
    }
    return count;
  }

  /** Adds one term's champions to the `count` nominees so far, and gives the new count. */
  private vote(start: number, end: number, weight: number, count: number): number {
    const { sums, nominated } = this;
    const { documents, weights } = this.champions;
    let next = count;
    for (let place = start; place < end; place++) {
      const document = documents[place] as number;
      const sum = sums[document] as number;
      if (sum === 0) nominated[next++] = document;
      sums[document] = sum + weight * (weights[place] as number);
    }
    return next;
  }

  private cosine(document: number): number {
    const { starts, term } = this.counts;
    const { spread, weights } = this;
    let product = 0;
    for (let entry = starts[document] as number, end = starts[document + 1] as number; entry < end; entry++) {
      product += (spread[term[entry] as number] as number) * (weights[entry] as number);
    }
    return Math.min(product, 1);
  }
}
