/** Asks a server about itself. These requests hold no text of the brain, and one that fails only leaves a fact unknown. */
import * as z from "zod";
import { type Failure, failure } from "../failures";
import { type Endpoint, FETCH_OPTIONS, NO_ROUTE, rootOf } from "./endpoint";
import type { Api } from "./provider";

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

/** The models that a server lists. Nothing where it gives no list, or none without a key. */
export async function modelsAt(endpoint: Endpoint, signal: AbortSignal): Promise<string[] | undefined> {
  return (await asker(endpoint, signal)(`${apiOf(endpoint)}/models`, modelList))?.data.map(({ id }) => id);
}

/** What a server makes of an empty request, which no model sees. Each API that it speaks rejects it as invalid. */
export interface Greeting {
  /** Where it speaks both, the one whose servers more often enforce a schema. */
  readonly api: Api | undefined;
  readonly wantsKey: boolean;
}

export async function greet(endpoint: Endpoint, signal: AbortSignal): Promise<Greeting> {
  for (const api of ["chat/completions", "messages"] as const) {
    const status = await statusOf(endpoint, api, signal);
    if (status === undefined) break;
    if (!NO_ROUTE.includes(status)) return { api, wantsKey: status === 401 || status === 403 };
  }
  return { api: undefined, wantsKey: false };
}

const ELSEWHERE: Readonly<Record<Api, { readonly other: Api; readonly told: string }>> = {
  messages: {
    other: "chat/completions",
    told: "OpenAI's API, and not Anthropic's. Set OPENAI_BASE_URL to its address and give `--provider openai`",
  },
  "chat/completions": {
    other: "messages",
    told: "Anthropic's API, and not OpenAI's. Set ANTHROPIC_BASE_URL to its address and give `--provider anthropic`",
  },
};

/** The failure for a server that lacks the API which was tried, and has the other. */
export async function otherApiAt(endpoint: Endpoint, tried: Api, signal: AbortSignal): Promise<Failure | undefined> {
  const { other, told } = ELSEWHERE[tried];
  const lacks = async (api: Api): Promise<boolean> => NO_ROUTE.includes((await statusOf(endpoint, api, signal)) ?? 404);
  if (!(await lacks(tried)) || (await lacks(other))) return undefined;
  return failure(`${endpoint.host} speaks ${told}, or run Connect a Model in the editor.`, true);
}

async function statusOf(endpoint: Endpoint, api: Api, signal: AbortSignal): Promise<number | undefined> {
  const base = api === "messages" ? `${rootOf(endpoint)}/v1` : apiOf(endpoint);
  const response = await request(endpoint, `${base}/${api}`, {}, within(ANSWER_MS, signal));
  await response?.body?.cancel().catch(() => undefined);
  return response?.status;
}

type Ask = <Facts>(url: string, schema: z.ZodType<Facts>, body?: object) => Promise<Facts | undefined>;

function asker(endpoint: Endpoint, signal: AbortSignal): Ask {
  return async (url, schema, body) => {
    const response = await request(endpoint, url, body, within(body ? LOADING_MS : ANSWER_MS, signal));
    return schema.safeParse(await response?.json().catch(() => undefined)).data;
  };
}

function within(milliseconds: number, signal: AbortSignal): AbortSignal {
  return AbortSignal.any([signal, AbortSignal.timeout(milliseconds)]);
}

/** The key goes in the header of each API, since it is not yet known which the server speaks. */
function request(
  { key }: Endpoint,
  url: string,
  body: object | undefined,
  signal: AbortSignal,
): Promise<Response | undefined> {
  const credentials = key && { authorization: `Bearer ${key}`, "x-api-key": key };
  return fetch(url, {
    ...FETCH_OPTIONS,
    ...(body && { method: "POST", body: JSON.stringify(body) }),
    headers: { "content-type": "application/json", "anthropic-version": "2023-06-01", ...credentials },
    signal,
  }).catch(() => undefined);
}
