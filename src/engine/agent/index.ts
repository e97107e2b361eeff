/**
 * What an agent may do over MCP: read the brain without its private notes, and propose changes. This file holds one
 * agent's session, through which every one of its calls gets the brain.
 */
import { randomBytes } from "node:crypto";
import { messageOf, Refusal } from "../../base";
import { redact } from "../../model/secrets/redact";
import type { OpenBrain } from "../open/open-brain";
import type { EngineOptions } from "../types/engine";
import { liveBrain } from "./live-brain";
import { Reader } from "./reader";
import { redacted } from "./shared-brain";

/** What one call works with. */
export interface AgentTurn {
  readonly open: OpenBrain;
  /** The cycle that its proposals belong to. What one agent does in a day counts as one cycle. */
  readonly cycle: string;
  readonly reader: Reader;
}

export class AgentSession {
  private readonly currentBrain: () => OpenBrain;
  private readonly reader = new Reader();
  private readonly token = randomBytes(3).toString("hex");
  private lastCall: Promise<unknown> = Promise.resolve();

  constructor(options: EngineOptions) {
    this.currentBrain = liveBrain(options);
  }

  /** Calls take turns, so that the brain does not change beneath one. Results and errors are redacted. */
  inTurn<Result>(work: (turn: AgentTurn) => Result | Promise<Result>): Promise<Result> {
    const result = this.lastCall.then(async () => {
      try {
        const open = this.currentBrain();
        await open.settle();
        const cycle = `${open.today().replaceAll("-", "")}-agent-${this.token}`;
        return await redacted(await work({ open, cycle, reader: this.reader }));
      } catch (error) {
        const message = await redact(messageOf(error));
        throw error instanceof Refusal ? new Refusal(message, error.code) : new Error(message);
      }
    });
    this.lastCall = result.catch(() => undefined);
    return result;
  }
}
