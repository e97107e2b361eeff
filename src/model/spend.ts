import { estimateTokens } from "../base";
import { withClosedSchemas } from "./json-schema";
import type { Usage } from "./judge";
import type { ModelRequest, TokenCounts } from "./port";

export { estimateTokens };

/** What the API adds around each message, and to explain tools. */
const MESSAGE_OVERHEAD = 10;
const TOOLS_OVERHEAD = 400;

/** Estimates the input tokens of a whole request. Schemas count in their closed form, which is as a rule the longer. */
export function estimateRequest(request: ModelRequest): number {
  const { system, messages, tools, schema } = withClosedSchemas(request);
  let tokens = estimateTokens(system) + estimateTokens(JSON.stringify(schema));
  if (tools.length > 0) tokens += TOOLS_OVERHEAD + estimateTokens(JSON.stringify(tools));
  for (const message of messages) {
    tokens += MESSAGE_OVERHEAD + estimateTokens(message.role === "user" ? message.text : JSON.stringify(message));
  }
  return tokens;
}

/** A count below which no tokenizer goes: a token for each word, or for three characters of a script without spaces. */
export function fewestTokens({ system, messages }: ModelRequest): number {
  const texts = messages.flatMap((each) => (each.role === "tool" ? each.results.map(({ text }) => text) : each.text));
  return [system, ...texts].join(" ").match(/[\u0e00-\ud7ff]{1,3}|[^\s\u0e00-\ud7ff]+/g)?.length ?? 0;
}

/** The share of a context window that is kept for the reply, and the most tokens that this comes to. */
const REPLY_SHARE = 0.25;
export const AMPLE_REPLY = 8000;

/** How much of a context window a request may fill, and still leave the reply its share. */
export function inputWithin(window: number): number {
  return window - Math.min(window * REPLY_SHARE, AMPLE_REPLY);
}

/** The reverse, for a model that limits only its input. */
export function windowAround(input: number): number {
  return Math.floor(Math.min(input / (1 - REPLY_SHARE), input + AMPLE_REPLY));
}

/** Tokens held for one call until it is settled. */
export interface Reservation {
  readonly estimatedInput: number;
  readonly heldInput: number;
  readonly maxOutput: number;
}

/** With less room than this, a reply would only be cut off. */
const LEAST_OUTPUT = 1024;
/** Four times the estimate is about a token per byte, which no tokenizer exceeds. */
const WIDEST_MARGIN = 4;

/** Keeps input plus output under a cap, by holding each call's worst case before it is made. */
export class Spend {
  usage: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, cachedTokens: 0 };
  private held = 0;
  private waiting: (() => void)[] = [];
  /** What an estimate is multiplied by. It grows when the server counts more input than was estimated. */
  private margin = 1.15;

  constructor(private readonly cap: number) {}

  /** Waits for calls in flight to give back what they did not use. Undefined when the call cannot fit. */
  async reserve(estimatedInput: number, wantedOutput: number): Promise<Reservation | undefined> {
    for (;;) {
      const heldInput = Math.ceil(estimatedInput * this.margin);
      const room = Math.floor(this.cap - this.usage.inputTokens - this.usage.outputTokens - this.held - heldInput);
      if (room < wantedOutput && this.held > 0) {
        await new Promise<void>((resolve) => this.waiting.push(resolve));
        continue;
      }
      if (!(room >= Math.min(wantedOutput, LEAST_OUTPUT))) return undefined;
      const maxOutput = Math.min(wantedOutput, room);
      this.held += heldInput + maxOutput;
      return { estimatedInput, heldInput, maxOutput };
    }
  }

  /** Ends a reservation with what the call used, or with nothing if no call was made. */
  settle(reservation: Reservation, used?: TokenCounts): void {
    this.held -= reservation.heldInput + reservation.maxOutput;
    if (used) {
      const seen = (1.05 * used.inputTokens) / reservation.estimatedInput;
      this.margin = Math.min(Math.max(this.margin, seen), WIDEST_MARGIN);
      this.usage = {
        calls: this.usage.calls + 1,
        inputTokens: this.usage.inputTokens + used.inputTokens,
        outputTokens: this.usage.outputTokens + used.outputTokens,
        cachedTokens: this.usage.cachedTokens + used.cachedTokens,
      };
    }
    for (const wake of this.waiting.splice(0)) wake();
  }
}
