import * as z from "zod";
import { messageOf } from "../../base";
import { redact } from "../secrets/redact";
import { type Embedder, unitVector } from "./embedder";

/** A server that speaks OpenAI's `/v1/embeddings`. */
export interface EmbeddingsEndpoint {
  /** The whole address, or a base with or without `/v1`. */
  readonly url: string;
  readonly model: string;
  readonly key?: string;
}

const TIMEOUT_MS = 60_000;
const CHARACTERS_SENT = 2000;

const replySchema = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()).min(1) })),
});

export function endpointEmbedder(endpoint: EmbeddingsEndpoint): Embedder {
  return {
    name: `${endpoint.url}\n${endpoint.model}`,
    embed: (texts, signal) => fetchEmbeddings(endpoint, texts, signal),
  };
}

/** One request. Secrets are taken out first. */
async function fetchEmbeddings(
  { url, model, key }: EmbeddingsEndpoint,
  texts: readonly string[],
  signal?: AbortSignal,
): Promise<Float32Array[]> {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  if (!address || !/^https?:$/.test(address.protocol))
    throw new Error("The embeddings endpoint is not an http(s) URL.");
  // `fetch` refuses both too, but repeats the secret in its message.
  if (address.username || address.password)
    throw new Error("The embeddings endpoint must hold no user name or password. Set its key instead.");
  if (/[^ -~]/.test(key?.trim() ?? "")) throw new Error("The embeddings key has characters that no key has.");
  const base = address.pathname.replace(/\/+$/, "");
  address.pathname = base.endsWith("/embeddings") ? base : `${base}${/\/v\d+$/.test(base) ? "" : "/v1"}/embeddings`;
  const redacted = await Promise.all(texts.map(redact));
  const input = redacted.map((text) => Array.from(text).slice(0, CHARACTERS_SENT).join(""));
  try {
    const response = await fetch(address, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key ? { authorization: `Bearer ${key.trim()}` } : {}) },
      body: JSON.stringify({ model, input }),
      // A redirect would take the notes somewhere that the user did not name.
      redirect: "error",
      signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
    });
    if (!response.ok) throw new Error(`it answered with status ${response.status}`);
    const data = replySchema.safeParse(await response.json().catch(() => undefined)).data?.data;
    if (data?.length !== texts.length) throw new Error("it did not give one vector for each text");
    return data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => unitVector(embedding));
  } catch (error) {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw new Error(`The embeddings endpoint at ${address.host} failed: ${messageOf(cause)}.`);
  }
}
