import type { Command } from "commander";
import { addDecisionCommands } from "./decision-commands";
import { addMcpCommand } from "./mcp-command";
import { addProposeCommand } from "./propose-command";
import { addQueueCommands } from "./queue-commands";
import { addRunCommand } from "./run-command";
import { addSearchCommands } from "./search-commands";
import { addUnattendedCommands } from "./unattended-commands";

/** Every command but `health`. */
export function addCommands(program: Command): void {
  addRunCommand(program);
  addQueueCommands(program);
  addDecisionCommands(program);
  addSearchCommands(program);
  addProposeCommand(program);
  addUnattendedCommands(program);
  addMcpCommand(program);
}
