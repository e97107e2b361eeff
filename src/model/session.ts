import { messageOf } from "../base";
import { converse, type Stopped } from "./conversation";
import type { Inquiry, Judge, Judgement, PlannedRequest, Usage } from "./judge";
import type { ModelPort, ModelReply, ModelRequest, Tier, TokenCounts } from "./port";
import { estimateRequest, estimateTokens, type Reservation, Spend } from "./spend";

export interface JudgeOptions {
  /** May be undefined only in a dry run. */
  readonly port: ModelPort | undefined;
  readonly tier: Tier;
  /** Input plus output tokens, over all calls. */
  readonly tokenCap: number;
  readonly concurrency: number;
  readonly maxToolRounds: number;
  /** Failed inquiries in a row after which no call is made. */
  readonly maxFailures: number;
  readonly dryRun: boolean;
  readonly signal: AbortSignal;
}

/** The judge for one cycle. Any number of inquiries may be asked at once; they start in order. */
export function createJudge(options: JudgeOptions): Judge {
  if (!options.port && !options.dryRun) throw new Error("A judge needs a model, except in a dry run.");
  return new Session(options);
}

const NO_TOKENS: TokenCounts = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };
const CANCELLED: Stopped = { outcome: "stopped", cause: "cancelled", message: "The cycle was cancelled." };
const DRY_RUN: Stopped = { outcome: "stopped", cause: "dry-run", message: "A dry run sends nothing." };

class Session implements Judge {
  readonly planned: PlannedRequest[] = [];
  private readonly spend: Spend;
  private readonly waiting: (() => void)[] = [];
  private readonly inFlight = new Set<AbortController>();
  private running = 0;
  /** Until an answer arrives, and again after a failure, inquiries go one at a time. */
  private healthy = false;
  private failures = 0;
  private givenUp: Stopped | undefined;

  constructor(private readonly options: JudgeOptions) {
    this.spend = new Spend(options.tokenCap);
    options.signal.addEventListener("abort", () => {
      for (const call of this.inFlight) call.abort();
    });
  }

  get usage(): Usage {
    return this.options.dryRun ? { calls: 0, ...NO_TOKENS } : this.spend.usage;
  }

  async ask<Answer>(inquiry: Inquiry<Answer>): Promise<Judgement<Answer>> {
    await new Promise<void>((resolve) => {
      this.waiting.push(resolve);
      this.admit();
    });
    try {
      const judgement =
        this.stopped() ?? (await converse(inquiry, this.options, (request) => this.call(inquiry.purpose, request)));
      this.record(judgement);
      return judgement;
    } finally {
      this.running--;
      this.admit();
    }
  }

  private admit(): void {
    const limit = this.healthy ? Math.max(1, this.options.concurrency) : 1;
    while (this.running < limit && this.waiting.length > 0) {
      this.running++;
      this.waiting.shift()?.();
    }
  }

  private stopped(): Stopped | undefined {
    return this.options.signal.aborted ? CANCELLED : this.givenUp;
  }

  private record(judgement: Judgement<unknown>): void {
    if (judgement.outcome === "stopped") return;
    this.healthy = judgement.outcome === "answered";
    this.failures = this.healthy ? 0 : this.failures + 1;
    if (judgement.outcome === "failed" && this.failures >= this.options.maxFailures) {
      const count = this.failures === 1 ? "a failure" : `${this.failures} failures in a row`;
      this.giveUp(`Stopped calling the model after ${count}. ${judgement.message}`);
    }
  }

  private giveUp(message: string): void {
    this.givenUp ??= { outcome: "stopped", cause: "failures", message };
  }

  private async call(purpose: string, request: ModelRequest): Promise<ModelReply | Stopped> {
    const { port, dryRun, signal } = this.options;
    const estimatedTokens = estimateRequest(request);
    const reservation = await this.spend.reserve(estimatedTokens, request.maxTokens);
    if (!reservation) return this.stopped() ?? this.capReached();
    const stopped = this.stopped();
    if (stopped) {
      this.spend.settle(reservation);
      return stopped;
    }

    if (dryRun || !port) {
      const prompts = request.messages.flatMap((message) => (message.role === "user" ? [message.text] : []));
      this.planned.push({ purpose, text: [request.system, ...prompts].join("\n\n"), estimatedTokens });
      this.spend.settle(reservation, { ...NO_TOKENS, inputTokens: estimatedTokens });
      return DRY_RUN;
    }

    const call = new AbortController();
    this.inFlight.add(call);
    const reply = await send(port, { ...request, maxTokens: reservation.maxOutput }, call.signal);
    this.inFlight.delete(call);
    this.spend.settle(reservation, tokensUsed(reply, reservation));
    if (reply?.outcome === "replied") return reply;
    if (!reply || signal.aborted) return CANCELLED;
    if (reply.cutOff && reservation.maxOutput < request.maxTokens) return this.capReached();
    if (reply.permanent) this.giveUp(`Stopped calling the model. ${reply.message}`);
    return reply;
  }

  private capReached(): Stopped {
    const cap = this.options.tokenCap.toLocaleString("en-US");
    const message = `The cap of ${cap} tokens leaves no room for this call.`;
    return { outcome: "stopped", cause: "token-cap", message };
  }
}

/** Undefined when cancelled. A port in another process may never answer, or throw when its connection closes. */
async function send(port: ModelPort, request: ModelRequest, signal: AbortSignal): Promise<ModelReply | undefined> {
  const cancelled = new Promise<undefined>((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
  try {
    return await Promise.race([port.send(request, signal), cancelled]);
  } catch (error) {
    return { outcome: "failed", message: `The call to ${port.label} failed: ${messageOf(error)}`, permanent: false };
  }
}

/** Estimates stand in for what a server does not report, so that the cap holds there too. */
function tokensUsed(reply: ModelReply | undefined, { estimatedInput, maxOutput }: Reservation): TokenCounts {
  if (!reply) return { ...NO_TOKENS, inputTokens: estimatedInput };
  if (!reply.tokens) return NO_TOKENS;
  let estimatedOutput = 0;
  if (reply.outcome === "replied") estimatedOutput = estimateTokens(reply.text + JSON.stringify(reply.toolCalls));
  else if (reply.cutOff) estimatedOutput = maxOutput;
  return {
    inputTokens: reply.tokens.inputTokens || estimatedInput,
    outputTokens: reply.tokens.outputTokens || Math.min(estimatedOutput, maxOutput),
    cachedTokens: reply.tokens.cachedTokens,
  };
}
