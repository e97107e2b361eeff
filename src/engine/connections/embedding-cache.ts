import * as z from "zod";
import { hashOf } from "../../base";
import type { Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { embeddingText } from "../../brain/text-indexes";
import { type EmbeddingsEndpoint, fetchEmbeddings } from "../../model/embeddings";
import type { State } from "../../review/state/state";

const BATCH = 64;
/** Vectors of texts that are no longer asked for are dropped beyond this many. */
const SPARE = 5000;

const cacheSchema = z.object({ vectors: z.record(z.string(), z.string()) });

/** A vector for each note, by its path. Only texts that this endpoint and model have not seen are sent. */
export async function embeddingsOf(
  notes: readonly Shared<Note>[],
  endpoint: EmbeddingsEndpoint,
  state: State,
  signal?: AbortSignal,
): Promise<Map<string, Float32Array>> {
  const texts = new Map(notes.map((note) => [note.path, embeddingText(note)]));
  const file = `local/embeddings/${hashOf(`${endpoint.url}\n${endpoint.model}`)}.json`;
  const cache = new Map(Object.entries(state.read(file, cacheSchema)?.vectors ?? {}));
  const wanted = new Map(Array.from(texts.values(), (text) => [hashOf(text), text]));
  const missing = [...wanted].filter(([hash]) => !cache.has(hash));
  const known = cache.size;
  try {
    for (let at = 0; at < missing.length; at += BATCH) {
      const batch = missing.slice(at, at + BATCH);
      const asked = batch.map(([, text]) => text);
      const vectors = await fetchEmbeddings(endpoint, asked, signal);
      for (const [place, { buffer }] of vectors.entries())
        cache.set(batch[place]?.[0] ?? "", Buffer.from(buffer).toString("base64"));
    }
  } finally {
    if (cache.size > known) {
      for (const hash of [...cache.keys()].filter((each) => !wanted.has(each)).slice(0, -SPARE)) cache.delete(hash);
      state.write(file, { vectors: Object.fromEntries(cache) });
    }
  }
  const bytes = [...texts].map(([key, text]) => [key, Buffer.from(cache.get(hashOf(text)) ?? "", "base64")] as const);
  if (bytes.some(([, each]) => each.length % 4 !== 0 || each.length !== bytes[0]?.[1].length)) {
    state.remove(file);
    throw new Error("The embeddings differ in size, so their cache was emptied.");
  }
  return new Map(bytes.map(([key, each]) => [key, new Float32Array(Uint8Array.from(each).buffer)]));
}
