import { type Command, InvalidArgumentError, Option } from "commander";
import { counted, groupBy } from "../base";
import type { CycleReport, CycleScope, PhaseReport, Progress } from "../engine";
import type { Action, Cause } from "../engine/types/orientation";
import { PROVIDERS } from "../model/providers";
import { PHASES } from "../phases";
import { withAutomationOptions } from "./automation";
import { withConnectionOptions } from "./connections";
import { invocationOf } from "./invocation";
import { chosenModel, type ModelFlags, withModelOptions } from "./model-choice";
import { day, nonEmpty, positive, repeated } from "./options";
import { clearProgress, colour, inert, plain, showProgress, warn } from "./terminal";

interface RunFlags extends CycleScope, ModelFlags {
  readonly ifDue?: boolean;
  readonly note?: readonly string[];
}

const LEFT_OUT_SHOWN = 10;
const LOGGED_EVERY_MS = 10_000;

const HINTS: Partial<Record<Action, string>> = {
  "connect-model": "`--provider` chooses one.",
  "allow-transcripts": "`sleep-cycle sessions` finds them.",
  "read-recent": "`--note PATH` reads one now.",
};

export function addRunCommand(program: Command): void {
  withAutomationOptions(withConnectionOptions(withModelOptions(program.command("run"))))
    .description("run a cycle and queue its proposals; changes no note unless you opt in")
    .addOption(new Option("--mode <mode>", "how much to do").choices(["nap", "full", "deep"]))
    .option("--only <phases>", "run only these phases, separated by commas", phaseNames)
    .option("--focus <text>", 'steer the model; with "only", as in "staleness only", also pick the phases')
    .option("--since <date>", "read only sources from this day on", day)
    .option("--session <id>", "read only this transcript", nonEmpty)
    .option("--note <path>", "consolidate only this note, whatever its age; repeatable", repeated)
    .option("--transcripts <dir>", "a folder of transcripts (default: $AOPS_SESSIONS); repeatable", repeated)
    .option("--catch-up <tokens>", "lift the bounds on sources, and stop at this many tokens", positive)
    .option("--dry-run", "write and send nothing; show what would be sent")
    .action(async (flags: RunFlags, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const { mode, only, focus, since, session, note: notes, catchUp, dryRun, ifDue } = flags;
      const cancel = new AbortController();
      process.once("SIGINT", () => cancel.abort());
      const scope = { mode, only, focus, since, session, notes, catchUp };
      const model = await chosenModel(flags);
      if (!model && flags.model !== "none")
        warn(`No model: ${PROVIDERS[0].chosenBy} is not set. Running with none. \`--provider\` chooses another.`);
      if (model && catchUp !== undefined) warn((await engine.forecast(scope)).summary);
      const report = await engine.run({
        ...{ ...scope, dryRun, ifDue, model },
        signal: cancel.signal,
        onProgress: progressPrinter(),
      });
      clearProgress();
      output(report, () => reportLines(report));
      if (report.cancelled || report.phases.some(({ status }) => status === "failed")) process.exitCode = 1;
    });
}

/** A log keeps every line, so it gets a phase's details only now and then, to show that the work goes on. */
function progressPrinter(): (progress: Progress) => void {
  let last = 0;
  return ({ phase, index, total, detail }: Progress): void => {
    if (detail !== undefined && !process.stderr.isTTY && performance.now() - last < LOGGED_EVERY_MS) return;
    last = performance.now();
    showProgress(`[${index + 1}/${total}] ${phase} ${detail ?? ""}`.trim());
  };
}

function phaseNames(text: string): string[] {
  const known = PHASES.map(({ name }) => name);
  const names = text.split(",").map((name) => name.trim());
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InvalidArgumentError(`There is no phase "${unknown}". The phases are ${known.join(", ")}.`);
  return names;
}

function reportLines(report: CycleReport): string[] {
  const { proposals, leftOut, planned, usage, dryRun } = report;
  const failures = (report.failures ?? []).map(
    ({ message, phases }) => `${colour.red(plain(message))} ${colour.dim(`(${phases.join(", ")})`)}`,
  );
  if (!report.ran) return [...phasesLines(report.phases), ...failures, `Not due. ${plain(report.reason ?? "")}`];
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : ["", colour.bold(heading), ...lines];
  const titled = (items: readonly { id: string; title: string }[]): string[] =>
    items.map(({ id, title }) => `  ${colour.cyan(id)}  ${plain(title)}`);
  const requests = planned.flatMap(({ purpose, estimatedTokens, text }) => [
    colour.cyan(`── ${plain(purpose)} (about ${estimatedTokens} tokens)`),
    inert(text),
  ]);
  const next = report.next.map((line) => `  ${plain(line)}`);
  const tokens = `${usage.inputTokens} tokens in (${usage.cachedTokens} cached), ${usage.outputTokens} out`;
  const estimate = planned.reduce((sum, request) => sum + request.estimatedTokens, 0);
  const more = leftOut.length - LEFT_OUT_SHOWN;
  return [
    ...phasesLines(report.phases),
    ...section("Would be sent", requests),
    ...section("Left out", [
      ...leftOut
        .slice(0, LEFT_OUT_SHOWN)
        .map(({ source, text, reason }) => `  ${plain(source)}: “${plain(text)}” ${colour.dim(`(${plain(reason)})`)}`),
      ...(more > 0 ? [colour.dim(`  and ${more} more, in the journal`)] : []),
    ]),
    ...section(dryRun ? "Would be proposed" : "Proposed", titled(proposals)),
    ...section("Accepted automatically", titled(report.accepted ?? [])),
    ...section("Nothing new to propose", (report.whyNothing ?? []).map(causeLine)),
    ...section("Next", next),
    ...section(
      "Failed",
      failures.map((line) => `  ${line}`),
    ),
    "",
    ...(usage.calls > 0 ? [`${plain(report.model ?? "")}: ${counted(usage.calls, "call")}, ${tokens}.`] : []),
    dryRun
      ? `Dry run: nothing was written or sent. ${counted(planned.length, "request")} would go, of about ${estimate} tokens.`
      : `${colour.bold(`${report.proposed} new, ${report.pending} pending.`)}${report.pending > 0 ? " Review with `sleep-cycle queue` and `sleep-cycle show ID`." : ""}`,
  ];
}

function causeLine({ text, action }: Cause): string {
  const hint = action && HINTS[action];
  return `  ${plain(text)}${hint ? ` ${colour.dim(hint)}` : ""}`;
}

/** The phases that were skipped for one reason share a line. */
function phasesLines(phases: readonly PhaseReport[]): string[] {
  const groups = groupBy(phases, (each) =>
    each.status === "skipped" && each.remarks.length === 0 ? each.reason : each,
  );
  return [...groups.values()].flatMap((own) =>
    phaseLines(own.length > 1 ? { ...own[0], name: `${own.map(({ name }) => name).join(", ")}: ` } : own[0]),
  );
}

/** Why a phase failed is told under Failed, once for all the phases that share the cause. */
function phaseLines({ name, status, reason, remarks, failure }: PhaseReport): string[] {
  const [mark, text] = {
    done: [colour.green("✓"), plain(reason)],
    skipped: [colour.dim("–"), colour.dim(plain(reason))],
    failed: [colour.red("✗"), colour.red(`Failed. ${plain(failure?.summary ?? "")}`.trim())],
  }[status];
  return [
    `${mark} ${name.padEnd(13)}${text}`,
    ...remarks.map((remark) => `${" ".repeat(15)}${colour.dim(plain(remark))}`),
  ];
}
