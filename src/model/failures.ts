/** The ways in which a call can fail, in the same words for every provider: the cause first, and then what mends it. */
import type { FailureCause, FailureKind, ModelReply } from "./port";

export type Failure = Extract<ModelReply, { outcome: "failed" }>;

export function failure(message: string, permanent = false, kind?: FailureKind): Failure {
  return { outcome: "failed", message, permanent, ...(kind && { kind }) };
}

export function kindOf({ cause, kind, permanent }: Failure): FailureKind | undefined {
  return cause ?? kind ?? (permanent ? "setup" : undefined);
}

function failureFor(cause: FailureCause, message: string): Failure {
  return { ...failure(message), cause };
}

export const CANCELLED_CALL: Failure = failure("The call was cancelled.");
export const BROKE_OFF: Failure = failure("The reply broke off before its end. Check the connection and try again.");
export const REFUSED: Failure = failureFor("refused", "The model refused to answer.");

export function cutOff(maxTokens?: number): Failure {
  const remedy = "If that happens again, choose another model.";
  return failureFor(
    "cut-off",
    `The model's reply was cut off at its limit${maxTokens ? ` of ${maxTokens} tokens` : ""}. ${remedy}`,
  );
}

/** `what` says how that showed. */
export function tooLong(what: string): Failure {
  const remedy = "Give the model a larger context window, or state its size in the setting `contextTokens`.";
  return failureFor("too-long", `${what}. ${remedy}`);
}

/** An error as a server sent it. */
export interface ServerError {
  readonly status: number;
  /** The server's own name for the error, if it gives one. */
  readonly code: string;
  readonly detail: string;
  /** The part of the request that it rejects. */
  readonly parameter?: string;
}

/** Servers agree on no code for these, and some give only a sentence. */
const NO_CREDIT = /spend_limit|insufficient_quota|billing|credit balance|usage limits?/i;
const OVER_CONTEXT =
  /context[ _](?:length|size|window)|prompt is too long|maximum (?:model|prompt) length|exceeds (?:the )?token limit|prompt token count/i;
const MODERATED = /content[ _](?:filter|policy)|invalid_prompt|moderation|got filtered|off_topic/i;
const REPLY_TOO_LONG = /response too long/i;
const NO_ALLOWANCE = /quota/i;
const THROTTLED = /rate.?limit|too many requests|overloaded/i;

/** Explains an error that came with no status, as those of the editor's models do. Nothing if its words say no more. */
export function failureFromWords(name: string, detail: string, model: string): Failure | undefined {
  const said = `${name} ${detail}`;
  if (THROTTLED.test(said))
    return failure(`${model} is taking no more requests for now (${detail}). Try again later.`, false, "busy");
  if (OVER_CONTEXT.test(said)) return tooLong(`The request is too large for ${model} (${detail})`);
  if (MODERATED.test(said) || /\brefusal\b/i.test(said)) return REFUSED;
  if (REPLY_TOO_LONG.test(said)) return cutOff();
  if (!NO_CREDIT.test(said) && !NO_ALLOWANCE.test(said)) return undefined;
  return failure(
    `The allowance for ${model} is used up (${detail}). Check your plan, or choose another model.`,
    true,
    "no-credit",
  );
}

/**
 * Explains an error that a server sent. The SDK has already retried those that are worth retrying.
 * `unsetKey` names the variable for the key, where none was sent.
 */
export function serverFailure(
  { status, code, detail }: ServerError,
  host: string,
  model: string,
  unsetKey?: string,
): Failure {
  const told = (what: string): string => `${what} (${status}: ${detail})`;
  const explain = (what: string, advice: string, permanent = false, kind: FailureKind = "busy"): Failure =>
    failure(`${told(what)}. ${advice}`, permanent, kind);
  const misset = (what: string, advice: string, permanent = true): Failure => explain(what, advice, permanent, "setup");
  const said = `${code} ${detail}`;

  if (status === 401)
    return misset(
      `${host} rejected the API key`,
      unsetKey ? `None is set. Set ${unsetKey}, or enter a key in the editor.` : "Set a valid key.",
    );
  // The sentence about a rate limit may point to billing too, so there only the code counts.
  if (status === 402 || (status === 400 && NO_CREDIT.test(said)) || NO_CREDIT.test(code)) {
    const cause = `The account at ${host} has no credit left, or has reached its spend limit`;
    return explain(cause, "Waiting will not help: check its billing and limits.", true, "no-credit");
  }
  if (status === 413 || (status !== 429 && OVER_CONTEXT.test(said)))
    return tooLong(told(`The request is too large for ${model}`));
  if ([400, 403].includes(status) && MODERATED.test(said)) return REFUSED;
  if (status === 400 && said.includes("anthropic-workspace-id")) {
    const advice = "Set ANTHROPIC_WORKSPACE_ID, or sleepCycle.model.anthropicWorkspace in the editor.";
    return misset("The API key needs the id of its workspace", advice);
  }
  if (status === 403) return misset(`The API key may not use ${model}`, "Check the key's permissions.");
  if (status === 404) return misset(`${host} does not know ${model}`, "Check the model id and the base URL.");
  if (status === 429) return explain(`The rate limit at ${host} was reached`, "Wait, or lower `concurrentCalls`.");
  if (status === 408 || status === 504) return explain(`${host} timed out`, "Try again later.");
  if (status === 503 || status === 529) return explain(`${host} is overloaded`, "Try again later.");
  if (status >= 500) return explain(`${host} had an internal error`, "Try again later.");
  if (status < 400) return misset(`${host} redirected the request`, "Set the base URL to the new address.");
  return misset(`${host} rejected the request`, `Check that ${model} is a chat model that this server offers.`, false);
}
