/** Reads what a server of the Messages API sends back: a stream of events, a reason for stopping, or an error. */
import { isJson } from "../answer";
import { BROKE_OFF, cutOff, type Failure, failure, REFUSED, tooLong } from "../failures";
import type { TokenCounts } from "../port";
import { countOf } from "./endpoint";

const FINISHED = new Set(["end_turn", "tool_use", "stop_sequence"]);
const EARLY_STOPS: Readonly<Record<string, string>> = {
  schema_enforcement_failed:
    "The model could not give its answer in the required form. Try again, or use a stronger model.",
  pause_turn: "The server paused the model before it had answered. Try again.",
};

/** Explains why the model stopped. Undefined when it had finished. */
export function stopFailure(reason: string | null | undefined, maxTokens: number): Failure | undefined {
  if (!reason) return BROKE_OFF;
  if (FINISHED.has(reason)) return undefined;
  if (reason === "refusal") return REFUSED;
  if (reason === "max_tokens") return cutOff(maxTokens);
  if (reason === "model_context_window_exceeded")
    return tooLong("The request and its reply are too large for the model");
  return failure(EARLY_STOPS[reason] ?? `The model stopped early, for the reason "${reason}".`);
}

/** An error inside a stream has a type but no status. */
export const STATUS_OF_TYPE: Readonly<Record<string, number>> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  timeout_error: 504,
  overloaded_error: 529,
};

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

export type WireUsage = Partial<
  Record<"input_tokens" | "output_tokens" | "cache_read_input_tokens" | "cache_creation_input_tokens", number | null>
>;

export function tokensIn(usage: WireUsage | undefined): TokenCounts {
  const cachedTokens = countOf(usage?.cache_read_input_tokens);
  const inputTokens = countOf(usage?.input_tokens) + countOf(usage?.cache_creation_input_tokens) + cachedTokens;
  return { inputTokens, outputTokens: countOf(usage?.output_tokens), cachedTokens };
}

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
