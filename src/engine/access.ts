/** The ways in which a method can reach its brain. Each row of the table in `api.ts` names one of them. */
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { governsReading } from "../brain/layouts";
import type { AgentSession } from "./agent";
import type { AgentCycle } from "./agent/agent-cycle";
import type { AgentTurn } from "./agent/reader";
import { SharedBrain } from "./agent/shared-brain";
import { committing } from "./automation/git-sync";
import { layoutOf } from "./open/kept-layout";
import { OpenBrain } from "./open/open-brain";
import { purgeForgotten } from "./queue/forgetting";
import type { EngineOptions, Outcome } from "./types/engine";

/** The files, besides a layout's own, that decide which notes there are and how they are read. */
const SETTINGS_FILE = /(^|\/)\.gitignore$|^\.sleep-cycle\/config\.json$/;

/** The brain that an engine keeps between calls. It is opened at first use. */
export class KeptBrain {
  private kept: OpenBrain | undefined;

  constructor(readonly options: EngineOptions) {}

  get open(): OpenBrain {
    if (this.kept?.hasMissedForgetting) this.kept = undefined;
    this.kept ??= new OpenBrain(this.options);
    return this.kept;
  }

  /** Reads these paths again. Everything is read again if none is given, or if the rules for reading have changed. */
  filesChanged(paths?: readonly string[], onlyEdits = false): void {
    const changesRules = paths?.some((path) => SETTINGS_FILE.test(path) || governsReading(path));
    // An edit to an instruction file can import another file.
    const mayBeNew = !onlyEdits || this.kept?.layout.instructions !== undefined;
    if (!paths || changesRules || (mayBeNew && this.hasNewLayout())) this.kept = undefined;
    else this.kept?.reloadWatched(paths);
  }

  /** Takes over the changes that a fresh reading found, including any that nobody reported. */
  catchUpWith(fresh: OpenBrain): void {
    this.kept?.reload(fresh.differingFrom(this.kept));
  }

  /** Making or removing a file or folder can turn the brain into another tool's. */
  private hasNewLayout(): boolean {
    const { kept } = this;
    if (!kept) return false;
    const { name, instructions } = layoutOf(kept.root, kept.settings);
    return name !== kept.layout.name || !isDeepStrictEqual(instructions, kept.layout.instructions);
  }
}

/** One row of the table. `Host` is what holds the brain between calls. */
export interface Method<Host, Args extends unknown[], Result> {
  readonly call: (host: Host, ...args: Args) => Promise<Result>;
  /** Whether the editor may call it in a workspace that the person has not trusted. */
  readonly worksWithoutTrust?: boolean;
}

type Work<Given, Args extends unknown[], Result> = (given: Given, ...args: Args) => Result | Promise<Result>;

/** For the few methods that decide for themselves when the kept brain is read again. */
export function managing<Args extends unknown[], Result>(
  work: Work<KeptBrain, Args, Result>,
): Method<KeptBrain, Args, Result> {
  return { call: async (kept, ...args) => work(kept, ...args) };
}

type Access = <Args extends unknown[], Result>(work: Work<OpenBrain, Args, Result>) => Method<KeptBrain, Args, Result>;

/** The kept brain, as it is. */
export const asItIs: Access = (work) => managing((kept, ...args) => work(kept.open, ...args));

/** The kept brain, once no change is half done. Whatever reads the queue needs this. */
export const settled: Access = (work) =>
  managing(async (kept, ...args) => {
    await kept.open.settle();
    await purgeForgotten(kept.open);
    return work(kept.open, ...args);
  });

/** The kept brain, under the write lock. A brain with no state has nothing to change, and gets no folder for a lock. */
export const asWriter: Access = (work) =>
  asItIs(async (open, ...args) => {
    await purgeForgotten(open);
    const write = () => work(open, ...args);
    return existsSync(open.state.file("local")) ? await open.writing(write) : await write();
  });

/** Like `asWriter`, and the decisions are committed if the user has asked for that. */
export function deciding<Args extends unknown[]>(
  work: (open: OpenBrain, ...args: Args) => Outcome[],
): Method<KeptBrain, Args, Outcome[]> {
  return asWriter((open, ...args) => committing(open, () => work(open, ...args)));
}

/** A fresh reading of the folder, for long work that must not see the kept brain change. */
export const fresh: Access = (work) => managing((kept, ...args) => work(new OpenBrain(kept.options), ...args));

/** An agent's live view of the brain, with redacted results, and the record of what that agent has read. */
export function agentTurn<Args extends unknown[], Result>(
  work: Work<AgentTurn, Args, Result>,
): Method<AgentSession, Args, Result> {
  return { call: (session, ...args) => session.inTurn((turn) => work(turn, ...args)) };
}

/** Like `agentTurn`, for a method that only looks. It is given the shared view, and has no way to a private note. */
export function agentView<Args extends unknown[], Result>(
  work: Work<SharedBrain, Args, Result>,
): Method<AgentSession, Args, Result> {
  return agentTurn(({ open }, ...args) => work(new SharedBrain(open), ...args));
}

/** Like `agentTurn`, for a step of the cycle in which the agent is the model. */
export function agentCycle<Args extends unknown[], Result>(
  work: (cycle: AgentCycle, open: OpenBrain, ...args: Args) => Promise<Result>,
): Method<AgentSession, Args, Result> {
  return { call: (session, ...args) => session.inTurn(({ open }) => work(session.cycle, open, ...args)) };
}

/** Lets the editor call a method in an untrusted workspace. It must write nothing and read only the brain. */
export function withoutTrust<Row extends object>(method: Row): Row {
  return { ...method, worksWithoutTrust: true };
}
