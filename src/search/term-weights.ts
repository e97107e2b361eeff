import type { TermCounts } from "./term-counts";

/** The length of the title's vector beside the body's, which is 1: a long body never drowns its title. */
const TITLE_WEIGHT = 0.5;

/** How soon repeats of a term stop adding weight: BM25's usual k1. */
export const SATURATION = 1.2;
/** The weight of each count that an entry can hold. */
const DAMPED = Float64Array.from({ length: 256 }, (_, count) => count / (count + SATURATION));

/** Inverse document frequency. It stays above zero, so that a brain of two notes still has similar ones. */
export function rarity(holders: number, documents: number): number {
  return Math.log(1 + documents / Math.max(holders, 1));
}

/** The TF-IDF weight of each entry. A document's weights form a vector of length 1, so a dot product is a cosine. */
export function unitWeights(counts: TermCounts, rarities: Float32Array, unseen: number): Float32Array {
  const { starts, term, inTitle, inBody } = counts;
  const weights = new Float32Array(term.length);
  for (let document = 0; document + 1 < starts.length; document++) {
    const start = starts[document] as number;
    const end = starts[document + 1] as number;
    let titleSquares = 0;
    let bodySquares = 0;
    for (let entry = start; entry < end; entry++) {
      const rare = rarities[term[entry] as number] ?? unseen;
      weights[entry] = rare;
      titleSquares += (rare * (DAMPED[inTitle[entry] as number] as number)) ** 2;
      bodySquares += (rare * (DAMPED[inBody[entry] as number] as number)) ** 2;
    }
    const titleScale = TITLE_WEIGHT / Math.sqrt(titleSquares || 1);
    // A body of a word or two is not stretched to outweigh the title.
    const bodyScale = 1 / Math.sqrt(Math.max(bodySquares, titleSquares) || 1);
    let squares = 0;
    for (let entry = start; entry < end; entry++) {
      const weight =
        (weights[entry] as number) *
        (titleScale * (DAMPED[inTitle[entry] as number] as number) +
          bodyScale * (DAMPED[inBody[entry] as number] as number));
      weights[entry] = weight;
      squares += weight * weight;
    }
    const length = Math.sqrt(squares || 1);
    for (let entry = start; entry < end; entry++) weights[entry] = (weights[entry] as number) / length;
  }
  return weights;
}
