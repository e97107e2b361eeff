import type { Command } from "commander";
import { counted } from "../base";
import {
  figureWords,
  type HealthFinding,
  hasFault,
  METRICS,
  type Metric,
  otherProblems,
  remediesFor,
  remedyWords,
} from "../brain/health/metrics";
import type { HealthReport } from "../engine";
import { measureBrain } from "../engine/health";
import { engineOptionsOf, outputOf } from "./options";
import { runProgram } from "./program";
import { colour, plain } from "./terminal";

/** How many findings stand under a figure without `--list`. */
const EXAMPLES = 3;
const NO_INSTRUCTIONS =
  "This project has no instructions for agents yet, so there is no score. To begin: sleep-cycle sessions";
const INDENT = " ".repeat(11);

/** Runs a command line that has only this command. */
export function start(): Promise<void> {
  return runProgram(addHealthCommand);
}

export function addHealthCommand(program: Command): void {
  program
    .command("health")
    .description("measure the brain; writes nothing")
    .option("--list", "list the notes behind each figure")
    .action(({ list = false }: { list?: boolean }, command: Command): void => {
      const { output } = outputOf(command);
      const health = measureBrain(engineOptionsOf(command));
      const { figures, problems, layout, findings, applies } = health;
      const remedies = remediesFor(health);
      const json = { ...figures, problems, layout, applies, remedies, ...(list ? { findings } : {}) };
      output(json, () => healthLines(health, list));
    });
}

function healthLines(health: HealthReport, list: boolean): string[] {
  const { figures, findings, applies, layout } = health;
  const headline =
    figures.score === null
      ? layout === "project"
        ? NO_INSTRUCTIONS
        : "There are no notes here, so there is no score. To name another folder, use --brain."
      : `${colour.bold(`${figures.score}% healthy`)}  ${counted(figures.notes, "note")}, ${layout} layout`;
  const problems = otherProblems(health).map(({ path, message }) => `  ${plain(path)}: ${plain(message)}`);
  const isCut = !list && applies.some((metric) => findings[metric].length > examplesOf(metric, health).length);
  const paragraphs = [
    [headline],
    applies.flatMap((metric) => metricLines(metric, health, list)),
    problems.length > 0 ? [colour.red(counted(problems.length, "problem")), ...problems] : [],
    isCut ? [colour.dim("For all the notes behind each figure: sleep-cycle health --list")] : [],
  ];
  return paragraphs.filter((lines) => lines.length > 0).flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines));
}

function metricLines(metric: Metric, health: HealthReport, list: boolean): string[] {
  const found = health.findings[metric];
  const isFaulty = hasFault(found);
  const normal = METRICS[metric].unit ? 0 : found.filter((finding) => finding.normal).length;
  const paint = isFaulty ? colour.yellow : normal > 0 ? colour.dim : colour.green;
  const aside = normal === 0 ? "" : isFaulty ? ` (${normal} of them normal here, not scored)` : " (not scored)";
  const line = ({ path, title, detail }: HealthFinding): string =>
    INDENT + plain(metric === "wanted_pages" ? title : path) + (detail ? colour.dim(`  ${plain(detail)}`) : "");
  return [
    `${paint(figureWords(metric, health.figures).padStart(7))}  ${METRICS[metric].label}${colour.dim(aside)}`,
    ...(list ? found : examplesOf(metric, health)).map(line),
    ...(isFaulty ? [`${INDENT.slice(2)}→ ${remedyWords(metric, health)}`] : []),
  ];
}

function examplesOf(metric: Metric, { findings }: HealthReport): HealthFinding[] {
  const isPlain = metric === "wanted_pages" || METRICS[metric].unit !== undefined;
  return findings[metric].filter(({ normal }) => isPlain || !normal).slice(0, EXAMPLES);
}
