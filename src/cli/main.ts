/**
 * The `sleep-cycle` command. Each subcommand reads its flags, calls the engine, and prints the result for people or as
 * JSON. It exits with 1 if the work failed or was refused, and with 2 for bad usage.
 */
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { codeOf, messageOf, Refusal } from "../base";
import { addHealthCommand } from "./health-command";
import { withCommonOptions } from "./options";
import { fail } from "./terminal";

const BAD_USAGE = 2;

// Node 20's optimising compiler spends about as long as a whole command takes. With inlining off, it gets to the hot
// loops sooner. Later versions have a quicker compiler, and need no help.
if (process.versions.v8.startsWith("11.")) setFlagsFromString("--max-inlined-bytecode-size-cumulative=0");

const program = withCommonOptions(new Command("sleep-cycle"))
  .description("Turn daily notes, tasks and transcripts into cited knowledge. Nothing is written until you accept it.")
  .version(version)
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("(add --help for usage)")
  .exitOverride();

async function main(): Promise<void> {
  addHealthCommand(program);
  // Loading the other commands would add a fifth to the time that `health` or `recall` takes on 10,000 notes.
  const valued = program.options
    .filter(({ required }) => required)
    .map((option) => [option.name(), { type: "string" as const }]);
  const [command] = parseArgs({ strict: false, options: Object.fromEntries(valued) }).positionals;
  if (command === "recall") (await import("./recall-command")).addRecallCommand(program);
  else if (command !== "health") (await import("./commands")).addCommands(program);
  await program.parseAsync();
}

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: Error) => (codeOf(error) === "EPIPE" ? process.exit() : fail(error.message)));

main().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
  else if (error instanceof Refusal || codeOf(error) || !(error instanceof Error)) fail(messageOf(error));
  else fail(error.stack ?? error.message);
});
