/** What the providers that speak HTTP have in common: a checked address and key, and one way to make a call. */
import { setTimeout as pause } from "node:timers/promises";
import { CANCELLED_CALL, type Failure, failure, type ServerError, serverFailure } from "../failures";
import type { ModelPort, ModelReply, ModelRequest, TokenCounts } from "../port";
import type { Values } from "./provider";

export interface Endpoint {
  /** The address as it was given, less any final slash or name of a method. It may end in `/v1`. */
  readonly base: string;
  readonly host: string;
  /** Empty where the server needs none. */
  readonly key: string;
}

/** Following a redirect would send the notes to a host that the user did not name. */
export const FETCH_OPTIONS = { redirect: "manual" } as const;

const STREAM_RETRIES = 2;
const FIRST_PAUSE_MS = 500;

/** The endpoint that these values name, or why they name none. No message repeats the address: it may hold a password. */
export function endpointOf({ url = "", key = "" }: Values): Endpoint | Failure {
  const address = URL.canParse(url.trim()) ? new URL(url.trim()) : undefined;
  // A password with a slash in it is parsed as a port and a path, so any @ counts.
  if (!address || !/^https?:$/.test(address.protocol) || url.includes("@"))
    return failure("The base URL must start with http:// or https:// and hold no user name or password.", true);
  if (/[^ -~]/.test(key.trim())) return failure("The API key has characters that no key has. Enter it again.", true);
  const path = address.pathname.replace(/(?:\/messages|\/chat\/completions)?\/?$/, "");
  return { base: address.origin + path, host: address.host, key: key.trim() };
}

/** The server's address above its API. */
export function rootOf({ base }: Endpoint): string {
  return base.replace(/\/v1$/, "");
}

/** A port that gives the same failure for every request. */
export function unusable(why: Failure): ModelPort {
  return { label: "a model that is not set up", send: async (): Promise<ModelReply> => why };
}

/** The instructions, with the form of the answer spelled out for a server that may not enforce a schema. */
export function withAnswerForm({ system, schema }: ModelRequest): string {
  return `${system}\n\nYour final answer is one JSON value and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`;
}

/** What an SDK threw. `inStream` marks an error that came after the reply had begun, which no SDK retries. */
export type Thrown = "timeout" | "unreachable" | (ServerError & { readonly inStream: boolean }) | undefined;

export interface Call {
  readonly endpoint: Endpoint;
  /** The server and the model, as a message names them. */
  readonly place: string;
  readonly model: string;
  /** The environment variable that gives this provider its key. */
  readonly keyVariable: string;
  readonly signal: AbortSignal;
  /** One try. It throws what the SDK throws. */
  attempt(): Promise<ModelReply>;
  /** The tokens of the try that has just broken off, if any. They are still billed. */
  spent(): TokenCounts | undefined;
  classify(error: unknown): Thrown;
  /** Asked when the server says that it has no such address. Gives a failure if that is because it speaks another API. */
  wrongApi(): Promise<Failure | undefined>;
}

/** How servers say that they have no such address. */
export const NO_ROUTE = [404, 405, 501];

/** Makes a call, and tries again after an overload inside a stream. It never throws. */
export async function callServer(call: Call): Promise<ModelReply> {
  let spent: TokenCounts | undefined;
  const withSpent = (reply: ModelReply): ModelReply => (spent ? { ...reply, tokens: sum(spent, reply.tokens) } : reply);
  for (let retry = 0; ; retry++) {
    try {
      const reply = await call.attempt();
      call.signal.throwIfAborted();
      return withSpent(reply);
    } catch (error) {
      const lost = call.spent();
      spent = lost ? sum(lost, spent) : spent;
      if (call.signal.aborted) return withSpent(CANCELLED_CALL);
      const thrown = call.classify(error);
      const isLost = typeof thrown === "object" && NO_ROUTE.includes(thrown.status);
      const failed = (isLost && (await call.wrongApi())) || explain(error, thrown, call);
      const mayPass = typeof thrown === "object" && thrown.inStream && thrown.status >= 500 && !failed.cause;
      if (!mayPass || retry === STREAM_RETRIES) return withSpent(failed);
      await pause(FIRST_PAUSE_MS * 2 ** retry, undefined, { signal: call.signal }).catch(() => undefined);
    }
  }
}

function sum(a: TokenCounts, b: TokenCounts | undefined): TokenCounts {
  return {
    inputTokens: a.inputTokens + (b?.inputTokens ?? 0),
    outputTokens: a.outputTokens + (b?.outputTokens ?? 0),
    cachedTokens: a.cachedTokens + (b?.cachedTokens ?? 0),
  };
}

/** A count as a server reports it, or zero where it reports none. */
export function countOf(value: unknown): number {
  return typeof value === "number" && value > 0 ? value : 0;
}

function explain(error: unknown, thrown: Thrown, { endpoint: { key }, place, model, keyVariable }: Call): Failure {
  // Servers echo a key that they reject. One of a few letters is a stand-in, and would match ordinary words.
  const brief = (text: string): string =>
    (key.length >= 6 ? text.replaceAll(key, "[REDACTED]") : text).replace(/\s+/g, " ").slice(0, 300).replace(/\.$/, "");
  const cause = brief(rootCause(error));
  if (thrown === "timeout") return failure(`${place} did not answer in time. Try again later.`, false, "busy");
  if (thrown === "unreachable")
    return failure(
      `Could not reach ${place} (${cause}). Check the connection, the base URL and that the server is running.`,
      false,
      "unreachable",
    );
  if (thrown)
    return serverFailure({ ...thrown, detail: brief(thrown.detail) }, place, model, key ? undefined : keyVariable);
  return failure(`The reply from ${place} could not be read: ${cause}.`, false, "setup");
}

function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? rootCause(error.cause) : error.message || ((error as NodeJS.ErrnoException).code ?? error.name);
}
