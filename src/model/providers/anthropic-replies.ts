/** Reads what a server of the Messages API sends back: a stream of events, a reason for stopping, or an error. */
import { isJson } from "../answer";
import type { ModelReply } from "../port";

export type Failure = Extract<ModelReply, { outcome: "failed" }>;

export function failure(message: string, permanent = false): Failure {
  return { outcome: "failed", message, permanent };
}

const FINISHED = new Set(["end_turn", "tool_use", "stop_sequence"]);
const EARLY_STOPS: Readonly<Record<string, string>> = {
  refusal: "The model refused to answer. If it refuses again, mark the note `private: true` to leave it out.",
  model_context_window_exceeded:
    "The request and its reply do not fit the model's context window. Use a model with a larger one.",
  schema_enforcement_failed:
    "The model could not give its answer in the required form. Try again, or use a stronger model.",
  pause_turn: "The server paused the model before it had answered. Try again.",
};

/** Explains why the model stopped. Undefined when it had finished. */
export function stopFailure(reason: string | null | undefined, maxTokens: number): Failure | undefined {
  if (!reason) return failure("The reply broke off before its end. Check the connection and try again.");
  if (FINISHED.has(reason)) return undefined;
  if (reason === "max_tokens")
    return { ...failure(`The model's reply was cut off at its limit of ${maxTokens} tokens.`), cutOff: true };
  return failure(EARLY_STOPS[reason] ?? `The model stopped early, for the reason "${reason}".`);
}

/** An error inside a stream has a type but no status. */
const STATUS_OF_TYPE: Readonly<Record<string, number>> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  timeout_error: 504,
  overloaded_error: 529,
};

/** Explains an error that the server sent, by its status or type. The SDK has already retried those worth retrying. */
export function apiFailure(status: number | string | null, detail: string, host: string, model: string): Failure {
  const code = typeof status === "number" ? status : (STATUS_OF_TYPE[status ?? ""] ?? 500);
  const explain = (what: string, advice: string, permanent = false): Failure =>
    failure(`${what} (${code}: ${detail}). ${advice}`, permanent);

  if (code === 401) return explain(`${host} rejected the API key`, "Set a valid key.", true);
  if (code === 402 || (code === 400 && /credit balance|usage limits?/i.test(detail))) {
    return explain(`The account at ${host} has no credit left`, "Check its billing and spend limits.", true);
  }
  if (code === 403) return explain(`The API key may not use ${model}`, "Check the key's permissions.", true);
  if (code === 404) return explain(`${host} does not know ${model}`, "Check the model id and the base URL.", true);
  if (code === 413) return explain(`The request is too large for ${host}`, "Split the note or exclude it.");
  if (code === 429) return explain(`The rate limit at ${host} was reached`, "Wait, or make fewer calls at a time.");
  if (code === 408 || code === 504) return explain(`${host} timed out`, "Try again later.");
  if (code === 503 || code === 529) return explain(`${host} is overloaded`, "Try again later.");
  if (code >= 500) return explain(`${host} had an internal error`, "Try again later.");
  if (code < 400) return explain(`${host} redirected the request`, "Set the base URL to the new address.", true);
  return explain(`${host} rejected the request`, `Check that ${model} supports tools and structured output.`);
}

/** A content block of the Messages API. Kinds that are not known here pass through whole. */
export interface Block {
  readonly type: string;
  readonly id?: string;
  readonly name?: string;
  text?: string;
  thinking?: string;
  signature?: string;
  input?: unknown;
}

type WireUsage = Partial<
  Record<"input_tokens" | "output_tokens" | "cache_read_input_tokens" | "cache_creation_input_tokens", number | null>
>;

/** A reply, as far as servers other than Anthropic's can be relied on to fill it in. */
export interface WireMessage {
  content: Block[];
  stop_reason?: string | null;
  usage?: WireUsage;
}

interface StreamEvent {
  readonly type: string;
  readonly index?: number;
  readonly message?: { readonly usage?: WireUsage };
  readonly content_block?: Block;
  readonly usage?: WireUsage;
  readonly delta?: Partial<Record<"text" | "thinking" | "signature" | "partial_json" | "stop_reason", string | null>>;
}

/**
 * Gathers a stream into `message`, which keeps what had arrived if the stream breaks.
 * The SDK's own accumulator throws when a server reports no usage.
 */
export async function gather(events: AsyncIterable<unknown>, message: WireMessage): Promise<void> {
  const blocks = new Map<number | undefined, Block>();
  const inputs = new Map<Block, string>();
  for await (const event of events as AsyncIterable<StreamEvent>) {
    const counts = Object.entries(event.message?.usage ?? event.usage ?? {}).filter(([, count]) => count);
    message.usage = { ...message.usage, ...Object.fromEntries(counts) };
    if (event.content_block) {
      blocks.set(event.index, event.content_block);
      message.content.push(event.content_block);
    }
    const { delta } = event;
    if (delta?.stop_reason) message.stop_reason = delta.stop_reason;
    const block = blocks.get(event.index);
    if (!block || !delta) continue;
    for (const key of ["text", "thinking", "signature"] as const) {
      if (delta[key]) block[key] = (block[key] ?? "") + delta[key];
    }
    if (delta.partial_json) inputs.set(block, (inputs.get(block) ?? "") + delta.partial_json);
  }
  // Broken input becomes empty input, which the tool refuses in words that the model can act on.
  for (const [block, json] of inputs) block.input = isJson(json) ? JSON.parse(json) : {};
}
