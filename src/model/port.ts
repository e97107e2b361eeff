/**
 * `model/` is how a cycle talks to a language model. A phase asks the `Judge` (judge.ts) a question, with a schema for
 * the answer. The judge takes secrets out, keeps within the token cap (session.ts, spend.ts), runs the model's tool
 * calls and checks its answer (conversation.ts). Each request leaves through the port below, which a provider opens.
 */

/** How much judgement a call needs. The port picks the model. */
export type Tier = "cheap" | "routine" | "strong";

export type JsonSchema = Readonly<Record<string, unknown>>;

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  readonly input: unknown;
}

export type ModelMessage =
  | { readonly role: "user"; readonly text: string }
  | {
      readonly role: "assistant";
      readonly text: string;
      readonly toolCalls: readonly ToolCall[];
      /** The provider's own form of the reply, handed back unchanged on the next turn. */
      readonly raw?: unknown;
    }
  | { readonly role: "tool"; readonly results: readonly { readonly id: string; readonly text: string }[] };

/** Plain data, so that it can cross from the language server to the extension host. */
export interface ModelRequest {
  readonly tier: Tier;
  readonly system: string;
  readonly messages: readonly ModelMessage[];
  readonly tools: readonly { readonly name: string; readonly description: string; readonly input: JsonSchema }[];
  /** The shape of the final answer, in full JSON Schema. A provider that takes less narrows it. */
  readonly schema: JsonSchema;
  readonly maxTokens: number;
  /** The model may call no more tools. `tools` is still given, because earlier messages refer to them. */
  readonly mustAnswer?: boolean;
}

export interface TokenCounts {
  /** All input, cached or not. Zero when the server does not say. */
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** The part of `inputTokens` that was read from the prompt cache. */
  readonly cachedTokens: number;
}

/**
 * The failures that come of the request itself, and are no outage: the model will not answer it, it does not fit the
 * model's context window, or the reply reached `maxTokens`.
 */
export type FailureCause = "refused" | "too-long" | "cut-off";

/** What went wrong, as far as the remedy differs. Failures of one kind are told once, however their details vary. */
export type FailureKind = FailureCause | "setup" | "unreachable" | "no-credit" | "busy" | "slow" | "bad-answer";

/** Failures are replies too: a port never throws, so nothing is lost between processes. */
export type ModelReply =
  | {
      readonly outcome: "replied";
      /** The answer as JSON text, unless the model is calling tools. */
      readonly text: string;
      readonly toolCalls: readonly ToolCall[];
      readonly raw?: unknown;
      readonly tokens: TokenCounts;
    }
  | {
      readonly outcome: "failed";
      /** A sentence for the person: what happened and what to do. */
      readonly message: string;
      /** No later call can succeed either, as with a bad key. */
      readonly permanent: boolean;
      readonly cause?: FailureCause;
      /** Needed only where neither `cause` nor `permanent` says it: a permanent failure is one of `setup`. */
      readonly kind?: FailureKind;
      readonly tokens?: TokenCounts;
    };

/** The one way to a model. */
export interface ModelPort {
  /** Where requests go, in words for the report. */
  readonly label: string;
  /** The size of the model's context window, where that can be found out. It sends no text of the brain. */
  contextTokens?(signal: AbortSignal): Promise<number | undefined>;
  send(request: ModelRequest, signal: AbortSignal): Promise<ModelReply>;
}
