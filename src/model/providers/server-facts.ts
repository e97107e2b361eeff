/** Asks a server about itself. These requests hold no text of the brain, and one that fails only leaves a fact unknown. */
import * as z from "zod";
import { type Endpoint, FETCH_OPTIONS, rootOf } from "./endpoint";

const size = z.number().int().positive().optional().catch(undefined);

/** OpenRouter gives `context_length`, vLLM `max_model_len`, and LM Studio's own list `loaded_context_length`. */
const modelList = z.object({
  data: z.array(z.object({ id: z.string(), context_length: size, max_model_len: size, loaded_context_length: size })),
});
const llamaProperties = z.object({ default_generation_settings: z.object({ n_ctx: size }) });
const ollamaVersion = z.object({ version: z.string() });
const ollamaLoaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: size })) });

/** What Ollama gives a model on most machines. */
const OLLAMA_DEFAULT = 4096;
const ANSWER_MS = 5000;
const LOADING_MS = 120_000;

/** The API's own address. Most servers have it under `/v1`, which people often leave off. */
export function apiOf({ base }: Endpoint): string {
  return new URL(base).pathname === "/" ? `${base}/v1` : base;
}

/** The size of the model's context window, as this server runs it. */
export async function contextAt(endpoint: Endpoint, model: string, signal: AbortSignal): Promise<number | undefined> {
  const root = rootOf(endpoint);
  const ask = asker(endpoint, signal);
  const listed = async (url: string): Promise<number | undefined> => {
    const found = (await ask(url, modelList))?.data.find(({ id }) => id === model);
    return found?.loaded_context_length ?? found?.max_model_len ?? found?.context_length;
  };
  const ofOllama = async (): Promise<number | undefined> => {
    if (!(await ask(`${root}/api/version`, ollamaVersion))) return undefined;
    // It settles on a size when it loads the model, which a request with no prompt makes it do.
    await ask(`${root}/api/generate`, z.unknown(), { model });
    const loaded = (await ask(`${root}/api/ps`, ollamaLoaded))?.models;
    const found = loaded?.find(({ name }) => name === model || name === `${model}:latest`);
    return found && (found.context_length ?? OLLAMA_DEFAULT);
  };
  return (
    (await listed(`${apiOf(endpoint)}/models`)) ??
    (await ask(`${root}/props`, llamaProperties))?.default_generation_settings.n_ctx ??
    (await ofOllama()) ??
    (await listed(`${root}/api/v0/models`))
  );
}

type Ask = <Facts>(url: string, schema: z.ZodType<Facts>, body?: object) => Promise<Facts | undefined>;

function asker({ key }: Endpoint, signal: AbortSignal): Ask {
  return async (url, schema, body) => {
    const response = await fetch(url, {
      ...FETCH_OPTIONS,
      ...(body && { method: "POST", body: JSON.stringify(body) }),
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      signal: AbortSignal.any([signal, AbortSignal.timeout(body ? LOADING_MS : ANSWER_MS)]),
    }).catch(() => undefined);
    return schema.safeParse(await response?.json().catch(() => undefined)).data;
  };
}
