import type { Ranked } from "./text-index";

/** A vector is first folded down to this many dimensions, which makes it cheap to test against a plane. */
const SKETCH = 64;
/** Each table has its own planes, and sorts the vectors into buckets by the side of each plane that they are on. */
const TABLES = 32;
/** The size that a bucket should have, and the most of one that a query reads. */
const BUCKET = 8;
const BUCKET_READ = 32;

/** Finds near embeddings without comparing every pair: close vectors tend to fall on one side of random planes. */
export class VectorIndex {
  private readonly buckets = new Map<number, string[]>();
  /** For each key, its bucket in every table. */
  private readonly homes = new Map<string, number[]>();

  /** @param vectors Unit vectors, by key. */
  constructor(private readonly vectors: ReadonlyMap<string, Float32Array>) {
    const sign = randomSigns();
    const signs = Float32Array.from(vectors.values().next().value ?? [], sign);
    const bits = Math.max(Math.ceil(Math.log2(vectors.size / BUCKET)), 0);
    const planes = Array.from({ length: TABLES * bits }, () => Float32Array.from({ length: SKETCH }, sign));
    // Some models put every text on one side of the origin, so the planes pass through the mean.
    const mean = new Float32Array(SKETCH);
    const sketches = Array.from(vectors, ([key, vector]) => {
      const sketch = new Float32Array(SKETCH);
      for (const [at, value] of vector.entries()) (sketch[at % SKETCH] as number) += value * (signs[at] as number);
      for (const [at, value] of sketch.entries()) (mean[at] as number) += value / vectors.size;
      return [key, sketch] as const;
    });
    const offsets = planes.map((plane) => dot(plane, mean));
    for (const [key, sketch] of sketches) {
      const homes = Array.from({ length: TABLES }, (_, table) => {
        let home = table;
        for (let at = table * bits; at < (table + 1) * bits; at++)
          home = home * 2 + Number(dot(planes[at] as Float32Array, sketch) > (offsets[at] as number));
        const bucket = this.buckets.get(home) ?? [];
        if (bucket.length < BUCKET_READ) bucket.push(key);
        this.buckets.set(home, bucket);
        return home;
      });
      this.homes.set(key, homes);
    }
  }

  /** The nearest by cosine, best first. A distant one can be missed. */
  near(key: string, limit: number): Ranked[] {
    const vector = this.vectors.get(key);
    const met = new Set(this.homes.get(key)?.flatMap((home) => this.buckets.get(home) ?? []));
    met.delete(key);
    return [...met]
      .map((other) => ({ key: other, score: dot(vector as Float32Array, this.vectors.get(other) as Float32Array) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
  }
}

/** The keys of the nearest by cosine, best first. It reads every vector, and so misses none that is only loosely alike. */
export function nearestOf(
  key: string,
  vectors: ReadonlyMap<string, Float32Array>,
  { most, least }: { readonly most: number; readonly least: number },
  keep: (key: string) => boolean,
): string[] {
  const own = vectors.get(key) ?? new Float32Array();
  const near: Ranked[] = [];
  for (const [other, vector] of vectors) {
    const score = dot(own, vector);
    if (score >= least && other !== key) near.push({ key: other, score });
  }
  const kept: string[] = [];
  for (const each of near.sort((a, b) => b.score - a.score))
    if (kept.length < most && keep(each.key)) kept.push(each.key);
  return kept;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** A cosine on the scale of `TextIndex.similar`, where 0.8 is a likely duplicate. */
export function meaningScore(cosine: number, likely: number): number {
  return Math.max(1 - 0.2 * ((1 - cosine) / (1 - likely || Number.EPSILON)) ** 2, 0);
}

/** The same series of 1 and -1 on every run. */
function randomSigns(): () => number {
  let state = 0x9e3779b9;
  return (): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state < 0 ? -1 : 1;
  };
}
