import type { Command } from "commander";
import { type Engine, openEngine } from "../engine";
import { automationOf } from "./automation";
import { connectionsOf } from "./connections";
import { engineOptionsOf, type Output, outputOf } from "./options";

/** What a subcommand works with: the engine that its flags describe, and a way to print. */
export interface Invocation extends Output {
  readonly engine: Engine;
}

export function invocationOf(command: Command): Invocation {
  const options = { ...engineOptionsOf(command), connections: connectionsOf(command), ...automationOf(command) };
  return { engine: openEngine(options), ...outputOf(command) };
}
