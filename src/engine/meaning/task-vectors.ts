/** The vectors of tasks, which only an endpoint makes. The local model finds no more duplicates than their words do. */
import * as z from "zod";
import { hashOf } from "../../base";
import type { Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { embeddingText } from "../../brain/text-indexes";
import { type EmbeddingsEndpoint, endpointEmbedder } from "../../model/meaning/endpoint";
import { removeFolder } from "../../review/state/disk";
import type { State } from "../../review/state/state";
import { cacheOf, fill, keeperOf } from "./meaning";
import { VECTORS_FOLDER, type VectorCache } from "./vector-cache";

/** `dedupe` asks for the open tasks and `similar` for all, so the vectors of this many other texts are kept. */
const SPARE = 5000;

/** A vector for each note, by its path. Only texts that this endpoint and model have not seen are sent. */
export async function taskVectors(
  notes: readonly Shared<Note>[],
  endpoint: EmbeddingsEndpoint,
  state: State,
  signal?: AbortSignal,
): Promise<Map<string, Float32Array>> {
  const embedder = endpointEmbedder(endpoint);
  const cache = cacheOf(state, embedder, "tasks");
  takeOverJson(`${VECTORS_FOLDER}/${hashOf(embedder.name)}.json`, cache, state);
  const texts = new Map(notes.map((note) => [note.path, embeddingText(note)]));
  const keep = keeperOf(state);
  await fill(cache, cache.missing(texts.values()), embedder, { keep, signal });
  const vectors = new Map(Array.from(texts, ([path, text]) => [path, cache.vectorOf(text) ?? new Float32Array()]));
  if (new Set(Array.from(vectors.values(), ({ length }) => length)).size > 1) {
    removeFolder(cache.folder);
    throw new Error("The embeddings differ in size, so their cache was emptied.");
  }
  keep(() => cache.tidy(SPARE));
  return vectors;
}

const jsonSchema = z.object({ vectors: z.record(z.string().regex(/^[\da-f]{16}$/), z.base64()) });

/** Version 0.1 kept the vectors in one JSON file. They may have been paid for. */
function takeOverJson(name: string, cache: VectorCache, state: State): void {
  const stored = Object.entries(state.read(name, jsonSchema)?.vectors ?? {});
  if (stored.length === 0) return;
  const vectors = stored.map(([key, text]): [string, Float32Array] => {
    const { buffer, length } = Uint8Array.from(Buffer.from(text, "base64"));
    return [key, new Float32Array(buffer, 0, length >> 2)];
  });
  cache.add(new Map(vectors))();
  state.remove(name);
}
