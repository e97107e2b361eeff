/** The local model as one brain uses it. Nobody waits for more than a few vectors: the rest are made in the background. */
import { codeOf, hashOf, inBatches } from "../../base";
import type { Embedder } from "../../model/meaning/embedder";
import { localEmbedder } from "../../model/meaning/local-embedder";
import type { LocalModel } from "../../model/meaning/local-model";
import type { State } from "../../review/state/state";
import { forgottenSignature } from "../open/forgotten-marks";
import { startJob } from "./background";
import { VECTORS_FOLDER, VectorCache } from "./vector-cache";

const BATCH = 64;

/** Each use has a cache of its own, from which only it can tell what is no longer needed. */
export type Use = "notes" | "sessions" | "statements" | "tasks";

export function cacheOf(state: State, embedder: Embedder, use: Use): VectorCache {
  return new VectorCache(state.file(`${VECTORS_FOLDER}/${hashOf(embedder.name)}-${use}`)).load();
}

/** Does a write to a cache, or leaves it out. The vectors then last only as long as the cache. */
type Keeper = (write: () => unknown) => void;

/** It writes nothing where the brain cannot be written to, or once a source has been forgotten, whose words it may hold. */
export function keeperOf(state: State): Keeper {
  const forgotten = forgottenSignature(state);
  return (write): void => {
    if (forgottenSignature(state) !== forgotten) return;
    try {
      state.prepare();
      write();
    } catch (error) {
      if (!codeOf(error)) throw error;
    }
  };
}

interface Filling {
  readonly keep: Keeper;
  readonly signal?: AbortSignal;
  readonly onBatch?: (count: number) => void;
}

/** Makes these texts' vectors now. Each batch is stored as it comes, so that an interruption loses little. */
export async function fill(
  cache: VectorCache,
  texts: readonly string[],
  embedder: Embedder,
  { keep, signal, onBatch }: Filling,
): Promise<void> {
  for (const batch of inBatches(texts, { most: BATCH })) {
    const vectors = await embedder.embed(batch, signal);
    const store = cache.add(new Map(vectors.map((vector, at) => [hashOf(batch[at] ?? ""), vector])));
    keep(store);
    onBatch?.(batch.length);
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
  const keep = dryRun ? (): void => {} : keeperOf(state);
  if (missing <= most) for (const each of work) await fill(each.cache, each.texts, embedder, { keep, signal, onBatch });
  for (const cache of caches) keep(() => cache.tidy());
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
  if (missing > 0)
    throw new Error(`The local model has ${missing} of them still to read, which it does in the background.`);
  return texts[1].map((text) => caches[0]?.vectorOf(text) as Float32Array);
}
