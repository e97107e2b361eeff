#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { codeOf, messageOf, Refusal } from "../brain/refusal";
import { addDecisionCommands } from "./decision-commands";
import { addHealthCommand } from "./health-command";
import { withCommonOptions } from "./invocation";
import { addMcpCommand } from "./mcp-command";
import { addProposeCommand } from "./propose-command";
import { addQueueCommands } from "./queue-commands";
import { addRunCommand } from "./run-command";
import { addSearchCommands } from "./search-commands";
import { fail } from "./terminal";
import { addUnattendedCommands } from "./unattended-commands";

const BAD_USAGE = 2;

const program = withCommonOptions(new Command("sleep-cycle"))
  .description("Turn daily notes, tasks and transcripts into cited knowledge. Nothing is written until you accept it.")
  .version(version)
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("(add --help for usage)")
  .exitOverride();
for (const add of [
  addHealthCommand,
  addRunCommand,
  addQueueCommands,
  addDecisionCommands,
  addSearchCommands,
  addProposeCommand,
  addUnattendedCommands,
  addMcpCommand,
])
  add(program);

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: Error) => (codeOf(error) === "EPIPE" ? process.exit() : fail(error.message)));

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
  else
    fail(
      error instanceof Refusal || codeOf(error) || !(error instanceof Error)
        ? messageOf(error)
        : (error.stack ?? error.message),
    );
});
