import type { Command } from "commander";
import { counted } from "../base";
import { METRIC_NAMES, metricLabel } from "../brain/health/metrics";
import type { HealthReport } from "../engine";
import { measureBrain } from "../engine/health";
import { engineOptionsOf, outputOf } from "./options";
import { colour, plain } from "./terminal";

export function addHealthCommand(program: Command): void {
  program
    .command("health")
    .description("measure the brain; writes nothing")
    .option("--list", "list the notes behind each figure")
    .action(({ list = false }: { list?: boolean }, command: Command): void => {
      const { output } = outputOf(command);
      const health = measureBrain(engineOptionsOf(command));
      const { figures, problems, layout, findings } = health;
      output({ ...figures, problems, layout, ...(list ? { findings } : {}) }, () => healthLines(health, list));
    });
}

function healthLines({ figures, findings, problems, layout }: HealthReport, list: boolean): string[] {
  const score = colour.bold(`${figures.score}% healthy`);
  const lines = [`${score}  ${counted(figures.notes, "note")}, ${layout} layout`, ""];
  for (const metric of METRIC_NAMES) {
    const found = findings[metric];
    const normal = found.filter((finding) => finding.normal).length;
    const paint = found.length === 0 ? colour.green : normal === found.length ? colour.dim : colour.yellow;
    const share = normal === found.length ? "normal here" : `${normal} of them wanted pages`;
    lines.push(
      `${paint(String(found.length).padStart(6))}  ${metricLabel(metric, found)}${normal > 0 ? colour.dim(` (${share}, not scored)`) : ""}`,
    );
    for (const { path, detail } of list ? found : [])
      lines.push(`          ${plain(path)}${detail ? colour.dim(`  ${plain(detail)}`) : ""}`);
  }
  if (problems.length > 0) lines.push("", colour.red(counted(problems.length, "problem")));
  return [...lines, ...problems.map(({ path, message }) => `  ${plain(path)}: ${plain(message)}`)];
}
