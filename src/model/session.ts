import { counted, messageOf, once } from "../base";
import { converse, plainRequest, type Rules, type Stopped } from "./conversation";
import { hasGrown, InputCounts, isSurelyCut, padded } from "./cut-prompts";
import { type Failure, failure, kindOf, REFUSED, tooLong } from "./failures";
import type { Inquiry, Judge, Judgement, PlannedRequest, Trouble, Usage } from "./judge";
import type { FailureCause, ModelPort, ModelReply, ModelRequest, TokenCounts } from "./port";
import { AMPLE_REPLY, estimateRequest, estimateTokens, inputWithin, type Reservation, Spend } from "./spend";

export interface JudgeOptions extends Rules {
  /** May be undefined only in a dry run. */
  readonly port: ModelPort | undefined;
  /** Input plus output tokens, over all calls. */
  readonly tokenCap: number;
  readonly concurrency: number;
  /** Failed inquiries in a row after which no call is made. */
  readonly maxFailures: number;
  /** The size of the context window as the person states it. Without it, the port is asked. */
  readonly contextTokens?: number;
  /** A call that takes longer has failed. */
  readonly callSeconds?: number;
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

/** A request is not sent unless the context window leaves this much for the reply. */
const SHORTEST_REPLY = 256;
/** After this many refusals and no answer, a request with nothing in it shows whether the model refuses everything. */
const REFUSALS_BEFORE_TRIAL = 6;
const NOTHING_TO_READ = "There is nothing to read this time. Give an empty answer.";
/** Calls in a row that fail for one cause, after which none is made. They are enough to halve any request to its end. */
const MOST_IN_A_ROW: Readonly<Record<FailureCause, number>> = { refused: 24, "too-long": 10, "cut-off": 8 };
/** The same for inquiries that get only prose, each of which takes two calls. */
const MOST_PROSE_IN_A_ROW = 10;

class Session implements Judge {
  readonly planned: PlannedRequest[] = [];
  refusesAll = false;
  private readonly spend: Spend;
  private readonly waiting: (() => void)[] = [];
  private readonly inFlight = new Set<AbortController>();
  private running = 0;
  /** Until an answer arrives, and again after a failure, inquiries go one at a time. */
  private healthy = false;
  private failures = 0;
  private givenUp: Stopped | undefined;
  private hasReplied = false;
  private hasAnswered = false;
  private canGiveJson = false;
  private proseInARow = 0;
  private readonly counts = new InputCounts();
  private readonly inARow = new Map<FailureCause, number>();
  /** The smallest request that the server found too long. The context window is taken to be no larger. */
  private rejected: { readonly tokens: number; readonly failure: Failure } | undefined;

  constructor(private readonly options: JudgeOptions) {
    this.spend = new Spend(options.tokenCap);
    options.signal.addEventListener("abort", () => {
      for (const call of this.inFlight) call.abort();
    });
  }

  get usage(): Usage {
    return this.options.dryRun ? { calls: 0, ...NO_TOKENS } : this.spend.usage;
  }

  /** A dry run sends nothing at all, so it does not ask the server. */
  readonly contextTokens = once(async (): Promise<number | undefined> => {
    const { contextTokens, dryRun, port, signal } = this.options;
    return contextTokens || (dryRun ? undefined : port?.contextTokens?.(signal).catch(() => undefined));
  });

  async room(inquiry: Pick<Inquiry<unknown>, "system" | "prompt" | "schema">): Promise<number> {
    return this.roomBeside(plainRequest(inquiry), await this.contextTokens());
  }

  private window(stated: number | undefined): number {
    return Math.min(stated ?? Number.POSITIVE_INFINITY, this.rejected?.tokens ?? Number.POSITIVE_INFINITY);
  }

  private roomBeside(request: ModelRequest, stated: number | undefined): number {
    const window = this.window(stated);
    if (window === Number.POSITIVE_INFINITY) return window;
    return Math.floor(inputWithin(window) - estimateRequest(request));
  }

  async ask<Answer>(inquiry: Inquiry<Answer>): Promise<Judgement<Answer>> {
    await new Promise<void>((resolve) => {
      this.waiting.push(resolve);
      this.admit();
    });
    try {
      const judgement = this.stopped() ?? (await this.weighProse(await this.converse(inquiry), inquiry));
      if (!this.hasReplied && this.inARow.get("refused") === REFUSALS_BEFORE_TRIAL) await this.tryNothing(inquiry);
      if (this.refusesAll) return this.givenUp ?? judgement;
      this.record(judgement);
      return judgement;
    } finally {
      this.running--;
      this.admit();
    }
  }

  private async converse<Answer>(inquiry: Inquiry<Answer>): Promise<Judgement<Answer>> {
    const stated = await this.contextTokens();
    const call = (request: ModelRequest): Promise<ModelReply | Stopped> => this.call(inquiry, request);
    return converse(inquiry, this.options, call, (request) => this.roomBeside(request, stated));
  }

  /** Prose is a refusal from a model that has answered something else. From any other it may be all that it can give. */
  private async weighProse<Answer>(judgement: Judgement<Answer>, inquiry: Inquiry<Answer>): Promise<Judgement<Answer>> {
    if (judgement.outcome === "answered") {
      this.hasAnswered = true;
      this.proseInARow = 0;
    }
    if (judgement.outcome !== "failed" || !judgement.isProse) return judgement;
    const count = ++this.proseInARow;
    if (count >= MOST_PROSE_IN_A_ROW)
      this.giveUp(judgement, `Stopped calling the model after ${count} failures in a row.`);
    else if (this.hasAnswered)
      return { outcome: "failed", message: REFUSED.message, cause: "refused", kind: "refused" };
    else if (!this.canGiveJson && count + 1 >= this.options.maxFailures) {
      // The last try that is allowed goes to an empty request, which shows whether halving is worth going on with.
      const trial = await this.askNothing(inquiry);
      this.canGiveJson = trial.outcome === "answered";
      if (trial.outcome === "failed")
        this.giveUp(judgement, `Stopped calling the model after ${count + 1} failures in a row.`);
    }
    return judgement;
  }

  private askNothing(inquiry: Inquiry<unknown>): Promise<Judgement<unknown>> {
    return this.converse({ ...inquiry, prompt: NOTHING_TO_READ, tools: [] });
  }

  private async tryNothing(inquiry: Inquiry<unknown>): Promise<void> {
    const trial = await this.askNothing(inquiry);
    if (trial.outcome !== "failed" || trial.cause !== "refused") return;
    this.refusesAll = true;
    const message = "The model refused every request, even an empty one. Choose another model, or check its filters.";
    this.giveUp({ message, kind: "setup" }, "Stopped calling the model, and kept no source set aside.");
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
    // The model is there, and may well answer another request, or a smaller one.
    if (judgement.outcome === "failed" && (judgement.cause || judgement.isProse)) return;
    this.healthy = judgement.outcome === "answered";
    this.failures = this.healthy ? 0 : this.failures + 1;
    if (judgement.outcome === "failed" && this.failures >= this.options.maxFailures) {
      const count = this.failures === 1 ? "a failure" : `${this.failures} failures in a row`;
      this.giveUp(judgement, `Stopped calling the model after ${count}.`);
    }
  }

  /** Keeps count of the calls that failed because of what was in them, so that trying smaller ones has an end. */
  private learnFrom(reply: ModelReply, reservation: Reservation): void {
    if (reply.outcome === "replied") {
      this.hasReplied = true;
      this.inARow.clear();
    } else if (reply.cause) {
      const tokens = reservation.estimatedInput;
      if (reply.cause === "too-long" && tokens < this.window(undefined)) this.rejected = { tokens, failure: reply };
      const count = (this.inARow.get(reply.cause) ?? 0) + 1;
      this.inARow.set(reply.cause, count);
      // A reply that ran on to a high limit was costly, and a smaller request is unlikely to mend it.
      const ranOn = tokensUsed(reply, reservation).outputTokens >= AMPLE_REPLY;
      if (count >= (ranOn ? this.options.maxFailures : MOST_IN_A_ROW[reply.cause]))
        this.giveUp({ ...reply, kind: reply.cause }, `Stopped calling the model after ${count} such calls in a row.`);
    }
  }

  private giveUp({ message, kind }: Trouble, outcome: string): void {
    this.givenUp ??= {
      outcome: "stopped",
      cause: "failures",
      message: `${message} ${outcome}`,
      after: { message, kind },
    };
  }

  private async call({ purpose, canShrink }: Inquiry<unknown>, request: ModelRequest): Promise<ModelReply | Stopped> {
    const { port, dryRun, signal } = this.options;
    const estimatedTokens = estimateRequest(request);
    const stated = await this.contextTokens();
    const context = this.window(stated);
    const wanted = Math.min(request.maxTokens, context - estimatedTokens);
    const overflow = (): Failure =>
      (context !== stated && this.rejected?.failure) ||
      tooLong(`A request of about ${estimatedTokens} tokens and its reply do not fit the model's ${context}`);
    const isTight = canShrink && request.messages.length === 1 && this.roomBeside(request, stated) < 0;
    if (isTight || wanted < Math.min(request.maxTokens, SHORTEST_REPLY)) return overflow();
    const reservation = await this.spend.reserve(estimatedTokens, wanted);

    if (!reservation) return this.stopped() ?? this.capReached();
    const stopped = this.stopped();
    if (stopped) {
      this.spend.settle(reservation);
      return stopped;
    }

    if (dryRun || !port) {
      const prompts = request.messages.flatMap((message) => (message.role === "user" ? [message.text] : []));
      const instructions = `${request.system}\n\n`;
      const text = instructions + prompts.join("\n\n");
      this.planned.push({ purpose, text, ownFrom: instructions.length, estimatedTokens });
      this.spend.settle(reservation, { ...NO_TOKENS, inputTokens: estimatedTokens });
      return DRY_RUN;
    }

    const reply = await this.send(port, { ...request, maxTokens: reservation.maxOutput });
    this.spend.settle(reservation, tokensUsed(reply, reservation));
    if (reply) this.learnFrom(reply, reservation);
    if (reply?.outcome === "replied") {
      const sent = { ...request, maxTokens: reservation.maxOutput };
      return (await this.partlyRead(port, sent, reply.tokens.inputTokens)) ?? reply;
    }
    if (signal.aborted) return CANCELLED;
    if (!reply) {
      const seconds = counted(this.options.callSeconds ?? 0, "second");
      return failure(
        `${port.label} did not answer in ${seconds}. Check that it is running, or raise \`callSeconds\`.`,
        false,
        "slow",
      );
    }
    if (reply.cause === "cut-off" && reservation.maxOutput < wanted) return this.capReached();
    if (reply.cause === "cut-off" && wanted < request.maxTokens) return overflow();
    if (reply.permanent) this.giveUp({ ...reply, kind: kindOf(reply) }, "Stopped calling the model.");
    return reply;
  }

  /** Why a reply cannot be used, where the server's count of the input shows that the model may not have seen it all. */
  private async partlyRead(
    port: ModelPort,
    request: ModelRequest,
    count: number,
  ): Promise<Failure | Stopped | undefined> {
    if (!isSurelyCut(request, count)) {
      if (!this.counts.raisesDoubt(request, count, await this.contextTokens())) return undefined;
      const longer = padded(request, count);
      const reservation = await this.spend.reserve(estimateRequest(longer), request.maxTokens);
      if (!reservation) return this.stopped() ?? this.capReached();
      const stopped = this.stopped();
      const reply = stopped ? undefined : await this.send(port, { ...longer, maxTokens: reservation.maxOutput });
      this.spend.settle(reservation, stopped ? undefined : tokensUsed(reply, reservation));
      // A server that says when a request is too long cuts none in silence.
      if (reply?.outcome === "failed" && reply.cause === "too-long") return undefined;
      const paddedCount = reply?.tokens?.inputTokens;
      if (!paddedCount)
        return this.stopped() ?? failure(`Could not tell whether ${port.label} read the whole request. Try again.`);
      if (hasGrown(count, paddedCount)) return undefined;
    }
    const cut = tooLong(`The server read only ${count} of the request's ${estimateRequest(request)} or so tokens`);
    // A smaller request might be cut too, by too little to show, so none is tried.
    this.giveUp({ ...cut, kind: cut.cause }, "Stopped calling the model.");
    return cut;
  }

  /** Undefined when cancelled or out of time. A port in another process may never answer, or throw. */
  private async send(port: ModelPort, request: ModelRequest): Promise<ModelReply | undefined> {
    const call = new AbortController();
    const ended = new Promise<undefined>((resolve) => call.signal.addEventListener("abort", () => resolve(undefined)));
    const { callSeconds } = this.options;
    const timer = callSeconds ? setTimeout(() => call.abort(), callSeconds * 1000) : undefined;
    this.inFlight.add(call);
    try {
      return await Promise.race([ended, port.send(request, call.signal)]);
    } catch (error) {
      return failure(`The call to ${port.label} failed: ${messageOf(error)}`);
    } finally {
      clearTimeout(timer);
      this.inFlight.delete(call);
    }
  }

  private capReached(): Stopped {
    const cap = this.options.tokenCap.toLocaleString("en-US");
    const message = `The cap of ${cap} tokens leaves no room for this call.`;
    return { outcome: "stopped", cause: "token-cap", message };
  }
}

/** Estimates stand in for what a server does not report, so that the cap holds there too. */
function tokensUsed(reply: ModelReply | undefined, { estimatedInput, maxOutput }: Reservation): TokenCounts {
  if (!reply) return { ...NO_TOKENS, inputTokens: estimatedInput };
  if (!reply.tokens) return NO_TOKENS;
  let estimatedOutput = 0;
  if (reply.outcome === "replied") estimatedOutput = estimateTokens(reply.text + JSON.stringify(reply.toolCalls));
  else if (reply.cause === "cut-off") estimatedOutput = maxOutput;
  return {
    inputTokens: reply.tokens.inputTokens || estimatedInput,
    outputTokens: reply.tokens.outputTokens || Math.min(estimatedOutput, maxOutput),
    cachedTokens: reply.tokens.cachedTokens,
  };
}
