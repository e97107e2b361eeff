/**
 * A whole cycle with an agent as its model. The cycle runs in the background, and each of the agent's calls takes it to
 * its next request. To go on after a restart, it is run again from the start, on the replies that were stored.
 */

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { attempt, counted, Refusal } from "../../base";
import { redact } from "../../model/secrets/redact";
import { beginUnlocked, type Saving, type UnlockedCycle } from "../cycle/unlocked";
import type { OpenBrain } from "../open/open-brain";
import type { AgentScope, CycleStep, Lookup } from "../types/agent";
import type { Progress } from "../types/engine";
import { AgentPort, type OpenRequest } from "./agent-port";
import { reportFor } from "./cycle-report";
import { changeStored, type Reply, readStored } from "./replies";
import { redacted, requiredNote } from "./shared-brain";

/** Clients give up on a call after about a minute. */
const LONGEST_WAIT_MS = 25_000;
const POLL_MS = 5;
/** A cycle that is taken up later than this gets the date of that day. */
const CLOCK_KEPT_MS = 7 * 24 * 3_600_000;
const NOT_TAKEN = "That request is no longer open, because the brain has changed. This is the next step.";

type Given = { readonly answer: unknown } | { readonly calls: Lookup[] } | { readonly refused: true };

/** The cycle as it is running in this process. */
interface Run {
  readonly cycle: UnlockedCycle;
  readonly port: AgentPort;
  readonly cancel: AbortController;
  readonly progress: { phase: string };
  /** Set once the phases are over. It rejects if they could not be run. */
  save?: Saving;
}

export class AgentCycle {
  private run: Run | undefined;
  /** The agent has asked to stop, which happens at the first request that it has not answered. */
  private isStopping = false;
  /** The requests that were shown, and may have lapsed since. */
  private readonly shown = new Set<string>();

  /** With the scope of the unfinished cycle, or with none, that cycle goes on. */
  async start(open: OpenBrain, asked: AgentScope): Promise<CycleStep> {
    const notes = asked.notes?.map((name) => requiredNote(open, name).path);
    const focus = asked.focus && (await redact(asked.focus));
    const scope = JSON.parse(JSON.stringify({ ...asked, notes, focus }));
    const { unfinished } = readStored(open);
    if (!unfinished || !(isDeepStrictEqual(scope, {}) || isDeepStrictEqual(scope, unfinished.scope)))
      await changeStored(open, ({ replies }) => ({ unfinished: { scope, at: open.now().toISOString() }, replies }));
    this.drop();
    this.isStopping = false;
    return this.next(open);
  }

  async next(open: OpenBrain, page = 1): Promise<CycleStep> {
    const step = await this.advance(open);
    if ("status" in step) return step;
    if (page > step.pages.length)
      throw new Refusal(`Request ${step.id} has ${counted(step.pages.length, "page")}, so there is no page ${page}.`);
    return this.show(step, page);
  }

  async reply(open: OpenBrain, id: string, given: Given): Promise<CycleStep> {
    const until = performance.now() + LONGEST_WAIT_MS;
    const request = await this.advance(open, until);
    if ("status" in request)
      return request.status === "working" ? { ...request, notice: "Not taken yet. Send it again." } : request;
    if (request.id !== id) return this.afterLapse(id, request);
    if (request.unseen.length > 0)
      throw new Refusal(`Read page ${request.unseen.join(", ")} of request ${id} first, with next_request.`);
    if ("calls" in given && request.request.mustAnswer)
      throw new Refusal(`Request ${id} allows no further tool call. Answer it with answer_request.`);

    const reply = await replyOf(given);
    await changeStored(open, (stored) => ({ ...stored, replies: { ...stored.replies, [request.key]: reply } }));
    this.run?.port.settle(reply);
    const step = await this.advance(open, until);
    if ("status" in step) return step;
    if (step.id !== id) return this.show(step, 1);
    if (step.correction) throw new Refusal(`${step.correction} Request ${id} is still open.`);
    return this.show(step, step.unseen[0] ?? 1);
  }

  stop(open: OpenBrain): Promise<CycleStep> {
    this.isStopping = true;
    return this.next(open);
  }

  /** A client may repeat a call that it had given up on, and a request may lapse. Neither is the agent's mistake. */
  private afterLapse(id: string, request: OpenRequest): CycleStep {
    const isAnswered = this.run?.port.hasReplied(id);
    if (!isAnswered && !this.shown.has(id))
      throw new Refusal(`Request ${id} is not open. Call next_request for the one that is.`);
    return { ...this.show(request, 1), notice: isAnswered ? "That request was answered already." : NOT_TAKEN };
  }

  private show(request: OpenRequest, page: number): CycleStep {
    this.shown.add(request.id);
    return request.show(page, this.run?.progress.phase ?? "");
  }

  /** Waits for the cycle's next request, or for its end, when it is saved. */
  private async advance(
    open: OpenBrain,
    until = performance.now() + LONGEST_WAIT_MS,
  ): Promise<OpenRequest | CycleStep> {
    if (this.run?.cycle.isOutdatedBy(open)) this.drop();
    this.run ??= await this.resume(open);
    const { run } = this;
    while (!run.save) {
      if (run.port.open && !this.isStopping) return run.port.open;
      if (run.port.open) run.cancel.abort();
      if (performance.now() > until) return { status: "working", phase: run.progress.phase };
      await sleep(POLL_MS);
    }
    const report = await run.save();
    this.drop();
    if (!report) return this.advance(open, until);
    this.isStopping = false;
    // The replies to a phase that was stopped half way are still of use.
    await changeStored(open, ({ replies }) => (report.cancelled ? { replies } : undefined));
    return reportFor(open, report);
  }

  private async resume(open: OpenBrain): Promise<Run> {
    const { unfinished, replies } = readStored(open);
    if (!unfinished) throw new Refusal("No cycle is under way. Call start_cycle to begin one.");
    let at = new Date(unfinished.at);
    if (Math.abs(open.now().getTime() - at.getTime()) > CLOCK_KEPT_MS) {
      at = open.now();
      await changeStored(open, (stored) => ({ ...stored, unfinished: { ...unfinished, at: at.toISOString() } }));
    }
    const [port, cancel, progress] = [
      new AgentPort(new Map(Object.entries(replies))),
      new AbortController(),
      { phase: "" },
    ];
    const onProgress = ({ phase }: Progress): void => void Object.assign(progress, { phase });
    const cycle = await beginUnlocked(
      { ...open.options, now: () => at },
      { ...unfinished.scope, byAgent: true, model: port, signal: cancel.signal, onProgress },
    );
    const run: Run = { cycle, port, cancel, progress };
    const over = (): void => {
      run.save = async () => (await cycle.ran)();
    };
    cycle.ran.then(over, over);
    return run;
  }

  private drop(): void {
    this.run?.cancel.abort();
    this.run = undefined;
  }
}

/** A reply is stored, so it loses its secrets first. */
async function replyOf(given: Given): Promise<Reply> {
  if (!("answer" in given)) return redacted(given);
  const { answer } = given;
  const value = await redacted(
    typeof answer === "string" ? (attempt((): unknown => JSON.parse(answer)) ?? answer) : answer,
  );
  return { text: typeof value === "string" ? value : JSON.stringify(value) };
}
