import { Best } from "./best";
import { NumberList } from "./number-list";
import { holders, type Postings } from "./postings";
import type { TermCounts } from "./term-counts";

/** These three bound the work of one query, whatever the number of documents. */
const QUERY_TERMS = 30;
const POSTINGS_PER_TERM = 100;
const SPARE_CANDIDATES = 20;
/** A shorter list is as quick to make again, and most terms have one. */
const WORTH_KEEPING = 4;

/** One document's terms, and their weights of length 1. */
export interface Vector {
  readonly terms: Uint32Array;
  readonly weights: Float32Array;
}

/** The documents in which one term weighs most. */
interface Champions {
  readonly documents: number[];
  readonly weights: number[];
}

/**
 * Finds near documents without comparing every pair. The heaviest terms of the query each nominate the documents in
 * which they weigh most; the best of those are then compared exactly.
 */
export class Nearest {
  private readonly champions = new Map<number, Champions>();
  /** Scratch space by document and by term, all zeros between queries. */
  private readonly sums: Float32Array;
  private readonly spread: Float32Array;
  private readonly nominated = new NumberList();

  constructor(
    private readonly counts: TermCounts,
    private readonly weights: Float32Array,
    private readonly postings: Postings,
  ) {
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
    this.nominate(query, indexed ? 2 : 1);
    const { sums } = this;
    const { items, length } = this.nominated;
    for (let at = 0; at < length; at++) {
      const document = items[at] as number;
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

  /** Fills `nominated`, and those documents' `sums`. */
  private nominate({ terms, weights }: Vector, fewestHolders: number): void {
    const heaviest = new Best(QUERY_TERMS);
    for (let at = 0; at < terms.length; at++) {
      const weight = weights[at] as number;
      if (weight > 0 && holders(this.postings, terms[at] as number) >= fewestHolders) heaviest.offer(at, weight);
    }
    const { sums, nominated } = this;
    nominated.length = 0;
    for (const at of heaviest.items) {
      const weight = weights[at] as number;
      const { documents, weights: theirs } = this.championsOf(terms[at] as number);
      for (let place = 0; place < documents.length; place++) {
        const document = documents[place] as number;
        const sum = sums[document] as number;
        if (sum === 0) nominated.push(document);
        sums[document] = sum + weight * (theirs[place] as number);
      }
    }
  }

  private championsOf(term: number): Champions {
    const known = this.champions.get(term);
    if (known !== undefined) return known;
    const { starts, document, entry } = this.postings;
    const first = starts[term] as number;
    const all = new Float32Array(holders(this.postings, term));
    for (let at = 0; at < all.length; at++) all[at] = this.weights[entry[first + at] as number] as number;
    const heaviest = all.length > POSTINGS_PER_TERM ? all.toSorted().subarray(-POSTINGS_PER_TERM) : undefined;
    const least = heaviest?.[0] ?? 0;
    // Of those that tie for the last places, the first documents win.
    let ties = heaviest && least > 0 ? heaviest.lastIndexOf(least) + 1 : 0;
    const champions: Champions = { documents: [], weights: [] };
    for (let at = 0; at < all.length; at++) {
      const weight = all[at] as number;
      if (weight < least || (weight === least && ties-- <= 0)) continue;
      champions.documents.push(document[first + at] as number);
      champions.weights.push(weight);
    }
    if (champions.documents.length >= WORTH_KEEPING) this.champions.set(term, champions);
    return champions;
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
