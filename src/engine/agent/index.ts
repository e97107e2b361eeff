/**
 * What an agent may do over MCP: read the brain without its private notes, and propose changes. This file holds one
 * agent's session, through which every one of its calls gets the brain.
 */
import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { attempt, messageOf, Refusal } from "../../base";
import type { Privacy } from "../../brain/privacy";
import type { ModelPort } from "../../model/port";
import { redact } from "../../model/secrets/redact";
import { OpenBrain } from "../open/open-brain";
import { purgeForgotten } from "../queue/forgetting";
import type { EngineOptions } from "../types/engine";
import { AgentCycle } from "./agent-cycle";
import type { AgentTurn } from "./reader";
import { redacted } from "./shared-brain";

export class AgentSession {
  readonly cycle = new AgentCycle();
  private readonly served: AgentTurn["served"] = new Map();
  private readonly token = randomBytes(3).toString("hex");
  private remembered: Privacy | undefined;
  private lastCall: Promise<unknown> = Promise.resolve();
  private last: { readonly open: OpenBrain; readonly rules: string; readonly stamps: Map<string, string> } | undefined;

  constructor(
    private readonly options: EngineOptions,
    private readonly model?: ModelPort,
  ) {}

  /** Calls take turns, so that the brain does not change beneath one. Results and errors are redacted. */
  inTurn<Result>(work: (turn: AgentTurn) => Result | Promise<Result>): Promise<Result> {
    const result = this.lastCall.then(async () => {
      try {
        const open = this.currentBrain();
        await open.settle();
        await purgeForgotten(open);
        this.remember(open);
        const cycle = `${open.today().replaceAll("-", "")}-agent-${this.token}`;
        return await redacted(await work({ open, cycle, served: this.served, model: this.model }));
      } catch (error) {
        const message = await redact(messageOf(error));
        throw error instanceof Refusal ? new Refusal(message, error.code) : new Error(message);
      }
    });
    this.lastCall = result.catch(() => undefined);
    return result;
  }

  /** An agent may be the only one to look before a private note is moved. A folder with no state is given none. */
  private remember(open: OpenBrain): void {
    const privacy = open.privacy();
    if (privacy !== this.remembered && open.state.exists) attempt(() => open.rememberPrivate({ withClones: false }));
    this.remembered = privacy;
  }

  /**
   * The brain as it is on disk now, since nobody tells a session of edits. It compares each file's size and times,
   * and reads again only what differs: unlike a watcher, that cannot lag behind an edit.
   */
  private currentBrain(): OpenBrain {
    let open = new OpenBrain(this.options);
    const rules = JSON.stringify([open.settings, open.layout, open.exclusions.signature]);
    const stamps = stampsOf(open);
    // Changes in a brain above are not followed, so a brain inside another is always read afresh.
    if (this.last?.rules === rules && !open.outer && !this.last.open.hasMissedForgetting) {
      const { open: kept, stamps: before } = this.last;
      const paths = new Set([...before.keys(), ...stamps.keys()]);
      const changed = [...paths].filter((path) => before.get(path) !== stamps.get(path));
      kept.reload(changed);
      const { notes } = kept.brain;
      // The two disagree where a `.gitignore` has changed.
      if (changed.every((path) => notes.has(path) === stamps.has(path))) open = kept;
    }
    this.last = { open, rules, stamps };
    return open;
  }
}

function stampsOf({ folder }: OpenBrain): Map<string, string> {
  const paths = folder.list();
  return new Map(
    paths.map((path) => {
      const file = statSync(folder.fileOf(path), { throwIfNoEntry: false });
      return [path, `${file?.ino} ${file?.size} ${file?.mtimeMs} ${file?.ctimeMs}`];
    }),
  );
}
