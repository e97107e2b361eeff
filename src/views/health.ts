/** Shows the brain's health, in full as a tree and in brief in the status bar. */

import * as vscode from "vscode";
import { bestFirst, counted } from "../base";
import {
  figureWords,
  type HealthFinding,
  hasFault,
  METRICS,
  type Metric,
  otherProblems,
  remedyOf,
} from "../brain/health/metrics";
import type { Problem } from "../brain/notes/note";
import type { HealthReport } from "../engine/types/engine";
import { plain } from "../server/text";
import { workspaceFolders } from "./brain-folder";
import { createRowTree, icon, WARNING_COLOUR } from "./row-tree";
import type { Row } from "./rows";
import type { BrainState, Session } from "./session";

/** Graph Health: each metric that applies, opening to its remedy and the notes that it counts. */
export function createHealthTree(session: Session): vscode.Disposable {
  const { view } = createRowTree("sleepCycle.health", session, ({ health }) => {
    const problems = otherProblems(health);
    return [
      // The view is short, and a row of zeros would push a fault out of sight.
      ...bestFirst(health.applies, (metric) => Number(hasFault(health.findings[metric]))).map((metric) =>
        metricRow(metric, health),
      ),
      ...(problems.length > 0 ? [problemsRow(problems)] : []),
    ];
  });
  session.onDidChange((state) => {
    const figures = state.status === "ready" ? state.health.figures : undefined;
    view.description =
      figures && (figures.score === null ? "no notes" : `${figures.score}% · ${counted(figures.notes, "note")}`);
  });
  return view;
}

function metricRow(metric: Metric, health: HealthReport): Row {
  const findings = health.findings[metric];
  const scored = hasFault(findings);
  const { label, counts, unit } = METRICS[metric];
  const remedy = remedyOf(metric, health);
  const normal = findings.length > 0 && !scored && !unit;
  const rows = (): Row[] => [
    ...(scored && remedy.run ? [remedyRow(metric)] : []),
    ...findings.map((finding, index) => findingRow(`${metric}/${index}`, finding)),
  ];
  return {
    id: metric,
    label,
    description: figureWords(metric, health.figures),
    tooltip: [
      counts,
      ...(scored ? [remedy.text] : []),
      ...(normal ? ["Normal for this brain, so not part of the score"] : []),
    ],
    icon: scored ? icon("warning", WARNING_COLOUR) : normal ? icon("info") : icon("pass", "testing.iconPassed"),
    children: findings.length > 0 ? rows : undefined,
  };
}

function remedyRow(metric: Metric): Row {
  const { text } = METRICS[metric].remedy;
  return {
    id: `${metric}/remedy`,
    label: "Propose repairs",
    description: text,
    tooltip: [text, "Nothing is written until you accept it."],
    icon: icon("wrench"),
    command: ["sleepCycle.mend", metric],
  };
}

function findingRow(id: string, { path, title, detail, start, end }: HealthFinding): Row {
  return {
    id,
    label: title,
    description: detail ?? path,
    tooltip: [title, path, ...(detail ? [detail] : [])],
    icon: icon("file"),
    command: ["sleepCycle.openNote", { path, start, end }],
  };
}

function problemsRow(problems: readonly Problem[]): Row {
  return {
    id: "problems",
    label: "Problems",
    description: problems.length.toLocaleString("en"),
    tooltip: ["What else needs a look"],
    icon: icon("error", "list.errorForeground"),
    children: () =>
      problems.map(({ path, message }, index) => ({
        id: `problems/${index}`,
        label: path,
        description: message,
        tooltip: [path, message],
        icon: icon("file"),
        command: ["sleepCycle.openNote", { path }],
      })),
  };
}

/** Graph health and the pending count. Hidden while no brain is open. */
export function createStatusBar(session: Session): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left, 0);
  item.name = "Sleep Cycle";
  item.command = "workbench.view.extension.sleepCycle";
  session.onDidChange((state) => {
    if (state.status === "closed") return item.hide();
    const { text, tooltip } = summary(state);
    const { root = "", name = "" } = session.brain ?? {};
    // The window's title names the workspace, so only a brain from elsewhere could be mistaken.
    item.text = workspaceFolders().join() === root ? text : `${text} · ${plain(name)}`;
    item.tooltip = plain(`Sleep Cycle, ${name}: ${tooltip}`);
    item.accessibilityInformation = { label: item.tooltip, role: "button" };
    item.show();
  });
  return item;
}

function summary(state: BrainState): { text: string; tooltip: string } {
  if (state.status === "failed") return { text: "$(warning) Sleep Cycle", tooltip: plain(state.message) };
  if (state.status !== "ready") return { text: "$(loading~spin) Sleep Cycle", tooltip: "reading the brain" };
  const { score, notes } = state.health.figures;
  const text = score === null ? "$(pulse) No notes" : `$(pulse) Health ${score}%`;
  const tooltip =
    score === null
      ? "no notes yet, so no score"
      : `graph health ${score}% over ${counted(notes, "note")} (${state.health.layout} layout)`;
  if (!vscode.workspace.isTrusted) return { text, tooltip };
  const pending = state.queue.length;
  return { text: `${text} · ${pending} pending`, tooltip: `${tooltip}, ${counted(pending, "proposal")} to review` };
}
