import { holders, type Postings } from "./postings";

const MOST_PER_TERM = 100;
const UNKNOWN = -1;

/**
 * For each term, the documents in which it weighs most. They are chosen at first use, and stand in `documents` and
 * `weights` from where the term's postings start.
 */
export class Champions {
  readonly documents: Uint32Array;
  readonly weights: Float32Array;
  private readonly ends: Int32Array;

  constructor(
    private readonly postings: Postings,
    private readonly entryWeights: Float32Array,
  ) {
    this.documents = new Uint32Array(postings.document.length);
    this.weights = new Float32Array(postings.document.length);
    this.ends = new Int32Array(postings.starts.length).fill(UNKNOWN);
  }

  endOf(term: number): number {
    if (this.ends[term] === UNKNOWN) this.ends[term] = this.choose(term);
    return this.ends[term] as number;
  }

  private choose(term: number): number {
    const { documents, weights, entryWeights } = this;
    const { starts, document, entry } = this.postings;
    const first = starts[term] as number;
    const last = first + holders(this.postings, term);
    for (let at = first; at < last; at++) weights[at] = entryWeights[entry[at] as number] as number;
    const heaviest =
      last - first > MOST_PER_TERM ? weights.slice(first, last).sort().subarray(-MOST_PER_TERM) : undefined;
    const least = heaviest?.[0] ?? 0;
    // Of those that tie for the last places, the first documents win.
    let ties = heaviest && least > 0 ? heaviest.lastIndexOf(least) + 1 : 0;
    let end = first;
    for (let at = first; at < last; at++) {
      const weight = weights[at] as number;
      if (weight < least || (weight === least && ties-- <= 0)) continue;
      documents[end] = document[at] as number;
      weights[end++] = weight;
    }
    return end;
  }
}
