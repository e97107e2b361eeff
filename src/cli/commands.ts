import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { messageOf, Refusal } from "../base";
import type { NoteInput } from "../engine";
import { followUpOf } from "../engine/queries/rules";
import type { RuleRecord } from "../engine/types/queries";
import { addDecisionCommands } from "./decision-commands";
import { addHealthCommand } from "./health-command";
import { invocationOf } from "./invocation";
import { addMeaningCommand } from "./meaning-command";
import { chosenModel, type ModelFlags, withModelOptions } from "./model-choice";
import { engineOptionsOf, repeated } from "./options";
import { runProgram } from "./program";
import { addQueueCommands, summaryLines } from "./queue-commands";
import { addRecallCommand } from "./recall-command";
import { addRunCommand } from "./run-command";
import { addSearchCommands } from "./search-commands";
import { addSessionsCommand } from "./sessions-command";
import { colour, plain, warn } from "./terminal";
import { addUnattendedCommands } from "./unattended-commands";

/** Runs the command line with every command. */
export function start(): Promise<void> {
  return runProgram(addCommands);
}

function addCommands(program: Command): void {
  addHealthCommand(program);
  addRunCommand(program);
  addQueueCommands(program);
  addDecisionCommands(program);
  addSearchCommands(program);
  addRecallCommand(program);
  addMeaningCommand(program);
  addSessionsCommand(program);

  program
    .command("rules")
    .description("list the accepted rules, with how often you said each before and since")
    .action(async (_flags: unknown, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const rules = await engine.rules();
      output(rules, () => (rules.length > 0 ? rules.flatMap(ruleLines) : ["No rule has been accepted yet."]));
    });

  withModelOptions(program.command("propose"))
    .description("queue a note from { title, consumer, claims: [{ text, source, quote }] } on standard input")
    .option("--transcripts <dir>", "a folder of transcripts that may be quoted; repeatable", repeated)
    .action(async (flags: ModelFlags, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const item = await engine.propose(parsed(await text(process.stdin)), await chosenModel(flags));
      if (item.notJudged) warn(`The claims wait for a cycle to judge them. ${plain(item.notJudged)}`);
      const leftOut = (item.leftOut ?? []).map((each) => `Left out: “${plain(each.text)}” (${plain(each.reason)})`);
      output(item, () => [...summaryLines(item), ...leftOut]);
    });

  program
    .command("forget")
    .description("propose taking out all that came of a note or a transcript, and never reading it again")
    .argument("<source>", "a note's path, or a transcript's id")
    .option("--transcripts <dir>", "a folder of transcripts (default: $AOPS_SESSIONS); repeatable", repeated)
    .action(async (source: string, _flags: unknown, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const item = await engine.forget(source);
      const next = `Nothing has changed yet. See \`sleep-cycle show ${item.id}\`, then \`sleep-cycle accept ${item.id}\`.`;
      output(item, () => [...summaryLines(item, true), "", next]);
    });

  addUnattendedCommands(program);

  withModelOptions(program.command("mcp"), "none; one judges the agent's claims")
    .description("serve the brain to an agent over MCP, on standard input and output")
    .option("--transcripts <dir>", "a folder of transcripts (default: $AOPS_SESSIONS); repeatable", repeated)
    .action(async (flags: ModelFlags, command: Command): Promise<void> => {
      // No other command pays for loading the SDK.
      const { serve } = await import("../mcp/server");
      // The server inherits the agent's environment, so a key in it is not the person's consent.
      const model = (flags.provider ?? flags.model) ? await chosenModel(flags) : undefined;
      await serve(engineOptionsOf(command), model);
    });
}

function ruleLines(rule: RuleRecord): string[] {
  const places = rule.places.map(({ path, line }) => `${path}:${line}`).join(", ") || "No longer in any file";
  return [colour.bold(plain(rule.text)), `  ${colour.cyan(plain(places))}`, `  ${followUpOf(rule)}`];
}

/** Only parses the JSON. The engine checks its shape. */
function parsed(input: string): NoteInput {
  try {
    return JSON.parse(input.replace(/^\uFEFF/, "")) as NoteInput;
  } catch (error) {
    throw new Refusal(`Standard input is not JSON: ${messageOf(error)}`);
  }
}
