import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { codeOf, messageOf, Refusal } from "../base/refusal";
import { addHealthCommand } from "./health-command";
import { withCommonOptions } from "./options";
import { fail } from "./terminal";

const BAD_USAGE = 2;

// A command is over in seconds, and Node 20 spends as long again on optimising it. With less to inline, the hot loops
// get their turn sooner. Later versions have a quicker compiler for this.
if (process.versions.v8.startsWith("11.")) setFlagsFromString("--max-inlined-bytecode-size-cumulative=0");

const program = withCommonOptions(new Command("sleep-cycle"))
  .description("Turn daily notes, tasks and transcripts into cited knowledge. Nothing is written until you accept it.")
  .version(version)
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("(add --help for usage)")
  .exitOverride();

async function main(): Promise<void> {
  addHealthCommand(program);
  // Loading the other commands would add a fifth to the time that `health` takes on 10,000 notes.
  const valued = program.options
    .filter(({ required }) => required)
    .map((option) => [option.name(), { type: "string" as const }]);
  const [command] = parseArgs({ strict: false, options: Object.fromEntries(valued) }).positionals;
  if (command !== "health") (await import("./commands")).addCommands(program);
  await program.parseAsync();
}

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: Error) => (codeOf(error) === "EPIPE" ? process.exit() : fail(error.message)));

main().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
  else
    fail(
      error instanceof Refusal || codeOf(error) || !(error instanceof Error)
        ? messageOf(error)
        : (error.stack ?? error.message),
    );
});
