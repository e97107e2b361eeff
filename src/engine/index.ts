/**
 * The engine is all that Sleep Cycle does, with no editor or terminal in it. The language server, the command line and
 * the MCP server open one here and forward its methods, which `api.ts` lists. A request that cannot be met rejects
 * with a `Refusal`.
 */
import type { ModelPort } from "../model/port";
import { KeptBrain, type Method } from "./access";
import { AgentSession } from "./agent";
import { METHODS } from "./api";
import type { EngineOptions } from "./types/engine";

export type * from "./types/engine";

/** A section of the table as plain functions. */
type Bound<Section> = {
  readonly [Name in keyof Section]: Section[Name] extends Method<never, infer Args, infer Result>
    ? (...args: Args) => Promise<Result>
    : never;
};

/** Notes are read once and kept, so a caller that lives on reports edits through `filesChanged`. The queue is not kept. */
export type Engine = Bound<typeof METHODS.person>;

/** Each call sees the brain as it is on disk. Private notes do not exist, and every result and refusal is redacted. */
export type AgentEngine = Bound<typeof METHODS.agent>;

/** Reads nothing until it is asked something. */
export function openEngine(options: EngineOptions): Engine {
  return bind(METHODS.person, new KeptBrain(options));
}

/** `model` judges the claims that the agent proposes. */
export function openAgentEngine(options: EngineOptions, model?: ModelPort): AgentEngine {
  return bind(METHODS.agent, new AgentSession(options, model));
}

function bind<Host, Section extends Record<string, Method<Host, never, unknown>>>(
  section: Section,
  host: Host,
): Bound<Section> {
  const methods = Object.entries(section).map(([name, { call }]) => [name, (...args: never) => call(host, ...args)]);
  return Object.fromEntries(methods);
}
