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
    const { least, places } = cutOf(weights.subarray(first, last));
    // Of those that tie for the last places, the first documents win.
    let ties = places;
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

/** The least weight that is kept, and how many places there are for it. */
function cutOf(weights: Float32Array): { least: number; places: number } {
  if (weights.length <= MOST_PER_TERM) return { least: 0, places: 0 };
  const copy = weights.slice();
  // No weight is negative, so their bits sort as they do, and integers sort faster.
  new Uint32Array(copy.buffer).sort();
  const heaviest = copy.subarray(-MOST_PER_TERM);
  const least = heaviest[0] as number;
  return { least, places: least > 0 ? heaviest.lastIndexOf(least) + 1 : 0 };
}
