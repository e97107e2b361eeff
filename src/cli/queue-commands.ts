import type { Command } from "commander";
import { clipped, counted, DATE_UNKNOWN, groupBy, Refusal } from "../base";
import type { Preview, QueueItem } from "../engine";
import type { Misquotation } from "../engine/types/queries";
import { unifiedDiff } from "../review/patch";
import { TRUST } from "./automation";
import { invocationOf } from "./invocation";
import { colour, inert, plain, print, warn } from "./terminal";

const PARTS_LISTED = 3;

export function addQueueCommands(program: Command): void {
  program
    .command("queue")
    .description("list what waits for review")
    .addOption(TRUST)
    .action(async (_flags: unknown, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const items = await engine.queue();
      output(items, () =>
        items.length === 0
          ? "Nothing is pending."
          : [...items.flatMap((item) => summaryLines(item)), "", `${counted(items.length, "item")} pending.`],
      );
    });

  program
    .command("show")
    .description("print a proposal as a unified diff, or a question with its choices")
    .argument("<id>")
    .action(async (id: string, _flags: unknown, command: Command): Promise<void> => {
      const { engine, json, output } = invocationOf(command);
      const preview = await engine.show(id);
      const { item, changes, revision } = preview;
      if (item.edited) warnOfMisquotations(await engine.misquotations(item.id));
      if (json) return output({ ...item, revision, changes, diff: unifiedDiff(changes) }, () => []);
      if (item.outdated)
        throw new Refusal(
          `${item.id} is outdated. ${item.outdated}. It stays until it applies again, is replaced, or is rejected.`,
        );
      printPreview(preview);
    });
}

/** The editor shares the queue, so a proposal may hold what the person typed there. */
export function warnOfMisquotations(found: readonly Misquotation[]): void {
  for (const { id, source, quote } of found)
    warn(plain(`${id}: your typing left a quotation that was not found in ${source}: “${clipped(quote, 300)}”`));
}

/** Gives only the first line of the reason, unless it is asked for `whole`. */
export function summaryLines(item: QueueItem, whole = false): string[] {
  const { id, title, reason, outdated, flags, edited, qa } = item;
  const [first = "", ...rest] = reason
    .trim()
    .split(/\s*\n\s*/)
    .map(plain);
  const lines = whole || rest.length === 0 ? [first, ...rest] : [first.replace(/:$/, ".")];
  const paint = qa?.passed ? colour.dim : colour.red;
  return [
    `${colour.cyan(id)}  ${colour.bold(plain(title))}${edited ? " (edited by you)" : ""}`,
    ...(outdated
      ? [`    ${colour.red(`Outdated. ${plain(outdated)}.`)}`]
      : lines.map((line) => `    ${colour.dim(line)}`)),
    ...(outdated ? [] : partLines(item, whole)),
    ...(outdated || item.claims.length === 0 ? [] : [`    ${colour.dim(checksLine(item))}`]),
    ...flags.map((flag) => `    ${colour.yellow(plain(flag))}`),
    ...(qa ? [`    ${paint(`QA ${qa.passed ? "passed" : "failed"} it: ${plain(qa.reason)}`)}`] : []),
  ];
}

function checksLine({ claims }: QueueItem): string {
  const counts = Array.from(
    groupBy(claims, ({ check }) => check),
    ([check, { length }]) => `${length} ${check}`,
  );
  return `Claims: ${counts.join(", ")}.`;
}

/** A group's parts with their numbers, or only the first few. */
function partLines({ parts = [] }: QueueItem, whole: boolean): string[] {
  const lines = parts.map(({ line, dropped, outdated }, at) => {
    const state = dropped ? " (dropped)" : outdated ? ` (outdated: ${plain(outdated)})` : "";
    return `    ${colour.cyan(`${at + 1}.`)} ${state ? colour.dim(plain(line) + state) : plain(line)}`;
  });
  const rest = lines.length - PARTS_LISTED;
  return whole || rest <= 1 ? lines : [...lines.slice(0, PARTS_LISTED), colour.dim(`    and ${rest} more`)];
}

/** A terminal also gets the reason and the evidence. A pipe gets the diff alone, byte for byte. */
export function printPreview({ item, changes }: Preview): void {
  const quoted = (evidence: QueueItem["evidence"], indent: string): string[] =>
    evidence.map(
      ({ source, quote, date }) =>
        `${indent}${colour.dim(`${plain(source)}${date && source.endsWith(date) ? "" : `, ${date ?? DATE_UNKNOWN}`}:`)} “${clipped(plain(quote), 400)}”`,
    );
  const preamble = [
    ...summaryLines(item, true),
    ...item.claims.map(
      ({ key, text, check }) =>
        `    claim ${colour.cyan(key)}  ${clipped(plain(text), 100)} ${colour.dim(`(${check})`)}`,
    ),
    ...(item.claims.length === 0 ? quoted(item.evidence, "    ") : []),
    ...item.losses.map((line) => `    ${colour.red("not carried over:")} ${plain(line)}`),
    ...item.requires.map((id) => `    requires ${id}`),
    ...item.choices.flatMap(({ title, reason, evidence, rejected }, index) => [
      "",
      `  ${index + 1}. ${rejected ? "(Rejected) " : ""}${plain(title)}`,
      `     ${colour.dim(plain(reason))}`,
      ...quoted(evidence, "     "),
    ]),
    "",
  ];
  if (item.kind === "question") {
    const how =
      item.choices.length === 1
        ? `There is nothing to decide. Dismiss it with \`sleep-cycle choose ${item.id} 1\`.`
        : `Answer with \`sleep-cycle choose ${item.id} N\`, or dismiss it with \`reject\`.`;
    print([...preamble, how]);
    return;
  }
  const diff = unifiedDiff(changes);
  if (process.stdout.isTTY) print([...preamble, ...inert(diff).trimEnd().split("\n").map(painted)]);
  else process.stdout.write(diff);
}

function painted(line: string): string {
  if (/^(diff |--- |\+\+\+ |(new|deleted) file)/.test(line)) return colour.bold(line);
  return ({ "+": colour.green, "-": colour.red, "@": colour.cyan }[line.charAt(0)] ?? String)(line);
}
