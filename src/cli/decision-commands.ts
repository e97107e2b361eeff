import type { Command } from "commander";
import type { Outcome, Preview, UndoTarget } from "../engine";
import { COMMIT } from "./automation";
import { type Invocation, invocationOf } from "./invocation";
import { nonEmpty, positive } from "./options";
import { printPreview, summaryLines, warnOfMisquotations } from "./queue-commands";
import { colour, fail, plain } from "./terminal";

/** The flags that say which proposals a command is for. */
type Selection = Readonly<{ all?: boolean; passed?: boolean; revision?: string; cycle?: string }>;
type Rejection = Readonly<{ outdated?: boolean; reason?: string }>;

export function addDecisionCommands(program: Command): void {
  program
    .command("accept")
    .description("write proposals to the brain")
    .argument("[id...]")
    .option("--all", "everything pending, apart from questions, what is outdated and what QA failed")
    .option("--passed", "everything pending that QA passed")
    .addOption(COMMIT)
    .option("--revision <revision>", "refuse unless the diff is still the one that `show --json` gave", nonEmpty)
    .action(async (ids: string[], { all, passed, revision }: Selection, command: Command): Promise<void> => {
      if ([ids.length > 0, all, passed].filter(Boolean).length !== 1)
        command.error("error: give either ids or --all, or else --passed");
      if (revision && ids.length !== 1) command.error("error: --revision goes with one id");
      const invocation = invocationOf(command);
      const { engine } = invocation;
      const revisions = revision ? { [(await engine.show(ids[0] ?? "")).item.id]: revision } : undefined;
      const ifNone = passed ? "Nothing that QA passed is pending." : "Nothing is pending.";
      const misquoted = await engine.misquotations();
      const outcomes = await engine.accept(all ? "all" : passed ? "passed" : ids, { revisions });
      report(invocation, outcomes, ifNone);
      const accepted = new Set(outcomes.flatMap(({ id, status }) => (status === "accepted" ? [id] : [])));
      warnOfMisquotations(misquoted.filter(({ id }) => accepted.has(id)));
    });

  program
    .command("reject")
    .description("turn proposals down; they stay away until the words that they quote change")
    .argument("[id...]")
    .option("--outdated", "everything that no longer applies")
    .option("--reason <text>", "why: wrong, trivial, duplicate, private, or your own words")
    .addOption(COMMIT)
    .action(async (ids: string[], { outdated, reason }: Rejection, command: Command): Promise<void> => {
      if (ids.length > 0 === Boolean(outdated)) command.error("error: give either ids or --outdated");
      const invocation = invocationOf(command);
      report(invocation, await invocation.engine.reject(outdated ? "outdated" : ids, reason), "Nothing is outdated.");
    });

  program
    .command("undo")
    .description("take back the last accepted proposal, or the decisions named; each returns to the queue")
    .argument("[id...]")
    .option("--all", "everything accepted on this machine")
    .option("--cycle <id>", "everything accepted from one cycle", nonEmpty)
    .addOption(COMMIT)
    .action(async (ids: string[], { all, cycle }: Selection, command: Command): Promise<void> => {
      if ([ids.length > 0, all, cycle].filter(Boolean).length > 1)
        command.error("error: give only one of ids, --all and --cycle");
      const invocation = invocationOf(command);
      const target: UndoTarget = all ? "all" : cycle ? { cycle } : ids.length > 0 ? { ids } : "last";
      report(invocation, await invocation.engine.undo(target), "There is nothing to undo.");
    });

  program
    .command("choose")
    .description("answer a question; the choice becomes a proposal to review")
    .argument("<id>")
    .argument("<choice>", "its number, as `show` lists them", positive)
    .action(async (id: string, choice: number, _flags: unknown, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const item = await engine.choose(id, choice - 1);
      output(item ?? null, () => (item ? summaryLines(item) : "Answered. Nothing needs to change."));
    });

  program
    .command("drop")
    .description("take claims out of a pending note, or parts out of a group")
    .argument("<id>")
    .argument("<what...>", "its key, its number from 1, or in a group a note's path")
    .action(async (id: string, names: string[], _flags: unknown, command: Command): Promise<void> => {
      const invocation = invocationOf(command);
      const { engine } = invocation;
      let preview = await engine.show(id);
      const { claims, parts } = preview.item;
      if (parts) return showRevised(invocation, await engine.dropParts(id, names));
      const keys = names.map((name) => (/^\d{1,3}$/.test(name) && claims[Number(name) - 1]?.key) || name);
      for (const key of new Set(keys)) preview = await engine.dropClaim(id, key);
      showRevised(invocation, preview);
    });

  program
    .command("restore")
    .description("put back all that was dropped from a pending proposal, or the parts named")
    .argument("<id>")
    .argument("[part...]", "its key, its number from 1, or a note's path")
    .action(async (id: string, names: string[], _flags: unknown, command: Command): Promise<void> => {
      const invocation = invocationOf(command);
      const { engine } = invocation;
      const isGroup = names.length > 0 || (await engine.show(id)).item.parts !== undefined;
      showRevised(invocation, await (isGroup ? engine.restoreParts(id, names) : engine.restoreClaims(id)));
    });

  program
    .command("history")
    .description("list the decisions made on this machine, and automatic ones, newest first")
    .action(async (_flags: unknown, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const entries = await engine.history();
      const lines = entries.map(
        ({ id, verdict, title, cycle, automatic }) =>
          `${verdict}${automatic ? " automatically" : ""}  ${colour.cyan(id)}  ${plain(title)} ${colour.dim(cycle && `(cycle ${cycle})`)}`,
      );
      output(entries, () => (lines.length > 0 ? lines : "Nothing has been decided yet."));
    });
}

function showRevised({ json, output }: Invocation, preview: Preview): void {
  if (json) output(preview.item, () => []);
  else printPreview(preview);
}

function report({ output }: Invocation, outcomes: readonly Outcome[], ifNone: string): void {
  const lines = outcomes.map(({ id, status, title, reason }) => {
    const paint = status === "refused" ? colour.red : status === "skipped" ? colour.dim : colour.green;
    return `${paint(status.padEnd(8))}  ${colour.cyan(id)}  ${plain(title)}${status === "skipped" ? colour.dim(` (${plain(reason ?? "")})`) : ""}`;
  });
  output(outcomes, () => (lines.length > 0 ? lines : ifNone));
  for (const { id, status, reason } of outcomes) if (status === "refused") fail(`${id}: ${reason}`);
}
