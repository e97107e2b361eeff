import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { codeOf, messageOf, Refusal } from "../base";
import { withCommonOptions } from "./options";
import { fail } from "./terminal";

const BAD_USAGE = 2;

/** Runs the command line with these subcommands, and turns whatever goes wrong into a message and an exit code. */
export async function runProgram(addCommands: (program: Command) => void): Promise<void> {
  // Node 20's optimising compiler spends about as long as a whole command takes. With inlining off, it gets to the hot
  // loops sooner. Later versions have a quicker compiler, and need no help.
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--max-inlined-bytecode-size-cumulative=0");
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", (error: Error) => (codeOf(error) === "EPIPE" ? process.exit() : fail(error.message)));

  const program = withCommonOptions(new Command("sleep-cycle"))
    .description(
      "Turn daily notes, tasks and transcripts into cited knowledge. Nothing is written until you accept it.",
    )
    .version(version)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("(add --help for usage)")
    .exitOverride();
  try {
    addCommands(program);
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
    else if (error instanceof Refusal || codeOf(error) || !(error instanceof Error)) fail(messageOf(error));
    else fail(error.stack ?? error.message);
  }
}
