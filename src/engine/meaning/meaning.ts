/** The local model as one brain uses it. Nobody waits for more than a few vectors: the rest are made in the background. */
import { codeOf, hashOf, inBatches } from "../../base";
import type { Embedder } from "../../model/meaning/embedder";
import { localEmbedder } from "../../model/meaning/local-embedder";
import type { LocalModel } from "../../model/meaning/local-model";
import type { State } from "../../review/state/state";
import { startJob } from "./background";
import { VECTORS_FOLDER, VectorCache } from "./vector-cache";

const BATCH = 64;

/** Each use has a cache of its own, from which only it can tell what is no longer needed. */
export type Use = "notes" | "sessions" | "statements" | "tasks";

export function cacheOf(state: State, embedder: Embedder, use: Use): VectorCache {
  return new VectorCache(state.file(`${VECTORS_FOLDER}/${hashOf(embedder.name)}-${use}`)).load();
}

interface Filling {
  /** Where the vectors are stored. With none, they last only as long as the cache. */
  readonly state: State | undefined;
  readonly signal?: AbortSignal;
  readonly onBatch?: (count: number) => void;
}

/** Makes these texts' vectors now. Each batch is stored as it comes, so that an interruption loses little. */
export async function fill(
  cache: VectorCache,
  texts: readonly string[],
  embedder: Embedder,
  { state, signal, onBatch }: Filling,
): Promise<void> {
  for (const batch of inBatches(texts, { most: BATCH })) {
    const vectors = await embedder.embed(batch, signal);
    const store = cache.add(new Map(vectors.map((vector, at) => [hashOf(batch[at] ?? ""), vector])));
    if (state) ifWritable(state, store);
    onBatch?.(batch.length);
  }
}

/** A brain that cannot be written to can still be compared by meaning. */
export function ifWritable(state: State, write: () => unknown): void {
  try {
    state.prepare();
    write();
  } catch (error) {
    if (!codeOf(error)) throw error;
  }
}

export interface Patience {
  /** The most vectors that are waited for. Where more are missing, all of them are left to the background. */
  readonly most: number;
  /** Nothing is stored or started. */
  readonly dryRun?: boolean;
  readonly signal?: AbortSignal;
  readonly onMade?: (made: number, of: number) => void;
}

export interface Vectors {
  /** In the order of the uses. */
  readonly caches: readonly VectorCache[];
  /** How many texts have no vector yet. */
  readonly missing: number;
  /** Whether this call set the background to work. */
  readonly hasStarted: boolean;
}

/** `texts` are all that each use has now, since the vectors of any others may be dropped. */
export async function localVectors(
  model: LocalModel,
  state: State,
  texts: readonly (readonly [Use, readonly string[]])[],
  { most, dryRun, signal, onMade }: Patience,
): Promise<Vectors> {
  const embedder = localEmbedder(model);
  const work = texts.map(([use, all]) => {
    const cache = cacheOf(state, embedder, use);
    return { cache, texts: cache.missing(all) };
  });
  const caches = work.map(({ cache }) => cache);
  const missing = work.reduce((sum, each) => sum + each.texts.length, 0);
  let made = 0;
  const onBatch = (count: number): void => {
    made += count;
    onMade?.(made, missing);
  };
  const filling = { state: dryRun ? undefined : state, signal, onBatch };
  if (missing <= most) for (const each of work) await fill(each.cache, each.texts, embedder, filling);
  if (!dryRun) for (const cache of caches) ifWritable(state, () => cache.tidy());
  if (missing <= most) return { caches, missing: 0, hasStarted: false };
  const job = work.map(({ cache, texts: lacking }) => ({ folder: cache.folder, texts: lacking }));
  const claim = state.file(`${VECTORS_FOLDER}/background.lock`);
  const hasStarted = !dryRun && (await startJob(model, claim, job).catch(() => false));
  return { caches, missing, hasStarted };
}

/** So many take a few seconds, and a night's new statements are fewer. */
const MOST_IN_A_CYCLE = 200;

/** A vector for each text. It rejects, with the reason, where they cannot all be had soon. */
export async function cycleVectors(
  model: LocalModel,
  state: State,
  texts: readonly [Use, readonly string[]],
  patience: Omit<Patience, "most">,
): Promise<Float32Array[]> {
  const { caches, missing } = await localVectors(model, state, [texts], { ...patience, most: MOST_IN_A_CYCLE });
  if (missing > 0) throw new Error(`The local model has ${missing} still to read, which it does in the background.`);
  return texts[1].map((text) => caches[0]?.vectorOf(text) as Float32Array);
}
