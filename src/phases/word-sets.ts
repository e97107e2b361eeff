/** How much two sets of words have in common, from 0 to 1. */

/** The share of `part` that is in `whole`. */
export function coverage(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  return countShared(part, whole) / (part.size || 1);
}

/** The share of all their words that both have (Jaccard). */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = countShared(a, b);
  return shared / (a.size + b.size - shared || 1);
}

/** The share of their mean size that both have (Dice). */
export function agreement(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return (2 * countShared(a, b)) / (a.size + b.size || 1);
}

function countShared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared;
}
