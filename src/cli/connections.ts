import type { Command } from "commander";
import type { Connections } from "../engine/connections";

export function withConnectionOptions(command: Command): Command {
  return command;
}

export function connectionsOf(_command: Command): Connections {
  return {};
}
