import type { Command } from "commander";
import { workflowFor } from "../engine/queue/workflow";
import { TRUST_LEVELS } from "../engine/types/automation";
import { BASE, TRUST } from "./automation";
import { invocationOf } from "./invocation";
import { summaryLines } from "./queue-commands";
import { colour, plain, print } from "./terminal";

export function addUnattendedCommands(program: Command): void {
  program
    .command("pr")
    .description("put the pending proposals on a branch, one commit each, and open a pull request")
    .option("--no-push", "stop at the local branch")
    .addOption(BASE)
    .addOption(TRUST)
    .action(async ({ push }: { push: boolean }, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const report = await engine.pullRequest({ push });
      output(report, () => [
        ...report.commits.map(({ id, title }) => `${colour.green("added")}  ${colour.cyan(id)}  ${plain(title)}`),
        ...report.left.map(({ id, title, reason }) => `left   ${colour.cyan(id)}  ${plain(`${title}. ${reason}`)}`),
        plain(report.reason),
        ...(report.url ? [plain(report.url)] : []),
      ]);
    });

  program
    .command("workflow")
    .description("propose a GitHub workflow that runs a cycle every 4 hours")
    .argument("<url>", "the git address to install Sleep Cycle from: https://host/path[#branch, tag or commit]")
    .option("--print", "print the workflow instead")
    .action(async (url: string, flags: { print?: boolean }, command: Command): Promise<void> => {
      if (flags.print) return print(workflowFor(url).trimEnd());
      const { engine, output } = invocationOf(command);
      const item = await engine.proposeWorkflow(url);
      output(item, () => [...summaryLines(item), "", `Review it with \`sleep-cycle show ${item.id}\`.`]);
    });

  program
    .command("trust")
    .description("show the levels of trust, and how often you and QA have agreed")
    .addOption(TRUST)
    .action(async (_flags: unknown, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const report = await engine.trust();
      output(report, () => [
        ...Object.entries(TRUST_LEVELS).map(
          ([level, text]) => `${+level === report.level ? "*" : " "} ${level}  ${text}`,
        ),
        "",
        report.reason,
        ...(report.offer ? [`To take it, pass --trust ${report.offer} or set SLEEP_CYCLE_TRUST.`] : []),
      ]);
    });
}
