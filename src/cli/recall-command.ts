import type { Command } from "commander";
import { DATE_UNKNOWN } from "../base";
import { recall } from "../engine/recall/recall";
import { DEFAULT_RECALL_TOKENS, type Recalled } from "../engine/types/recall";
import { engineOptionsOf, outputOf, positive, repeated } from "./options";
import { runProgram } from "./program";
import { colour, inert, plain } from "./terminal";

/** Runs a command line that has only this command. */
export function start(): Promise<void> {
  return runProgram(addRecallCommand);
}

export function addRecallCommand(program: Command): void {
  program
    .command("recall")
    .description("give the passages and claims that best answer a question; nothing private")
    .argument("<text...>")
    .option("--tokens <n>", "the budget for their texts, at four characters a token", positive, DEFAULT_RECALL_TOKENS)
    .option("--transcripts <dir>", "a folder of transcripts (default: $AOPS_SESSIONS); repeatable", repeated)
    .action(async (words: string[], { tokens }: { tokens: number }, command: Command): Promise<void> => {
      const found = await recall(engineOptionsOf(command), words.join(" "), tokens);
      outputOf(command).output(found, () => (found.length > 0 ? found.map(shown).join("\n\n") : "Nothing found."));
    });
}

/** The text is indented, so that none of it can pass for a source. */
function shown({ text, source, line, date, speaker, kind, under }: Recalled): string {
  const details = [kind, date ?? DATE_UNKNOWN, speaker, under].filter(Boolean).join(", ");
  const place = colour.cyan(plain(line ? `${source}:${line}` : source));
  return `${place}  ${colour.dim(plain(details))}\n${inert(text).replace(/^/gm, "  ")}`;
}
