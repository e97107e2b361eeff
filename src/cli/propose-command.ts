import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { messageOf, Refusal } from "../base/refusal";
import type { NoteInput } from "../engine";
import { invocationOf } from "./invocation";
import { repeated } from "./options";
import { summaryLines } from "./queue-commands";

export function addProposeCommand(program: Command): void {
  program
    .command("propose")
    .description("queue a note from { title, consumer, claims: [{ text, source, quote }] } on standard input")
    .option("--transcripts <dir>", "a folder of transcripts that may be quoted; repeatable", repeated)
    .action(async (_flags: unknown, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const item = await engine.propose(parsed(await text(process.stdin)));
      output(item, () => summaryLines(item));
    });
}

/** The engine checks the shape. */
function parsed(input: string): NoteInput {
  try {
    return JSON.parse(input.replace(/^\uFEFF/, "")) as NoteInput;
  } catch (error) {
    throw new Refusal(`Standard input is not JSON: ${messageOf(error)}`);
  }
}
