import type { Problem } from "../notes/note";

/** Each metric with its name for people and what it counts. */
export const METRICS = {
  flat_tasks: { label: "Flat tasks", counts: "Open tasks with neither parent nor children" },
  disconnected_epics: { label: "Disconnected epics", counts: "Open epics that belong to no project" },
  projects_without_goal_linkage: { label: "Projects without goals", counts: "Open projects that name no goal" },
  orphan_count: { label: "Orphans", counts: "Notes with no link in or out" },
  stale_count: { label: "Stale tasks", counts: "Tasks in progress that have not changed lately" },
  wrong_parent_count: { label: "Wrong parents", counts: "Open tasks directly under a project or goal" },
  broken_links: { label: "Broken links", counts: "Links that resolve to nothing" },
  parent_cycles: { label: "Parent cycles", counts: "Loops of parents" },
} as const;

export type Metric = keyof typeof METRICS;

export const METRIC_NAMES: readonly Metric[] = Object.keys(METRICS) as Metric[];

export function byMetric<Value>(make: (metric: Metric) => Value): Record<Metric, Value> {
  return Object.fromEntries(METRIC_NAMES.map((metric) => [metric, make(metric)])) as Record<Metric, Value>;
}

export type Figures = Readonly<Record<Metric, number>> & {
  readonly notes: number;
  /** 0 to 100: the share of open tasks and non-episode notes that are readable and that no scored finding touches. */
  readonly score: number;
};

/** One thing that a metric counted. */
export interface HealthFinding {
  readonly path: string;
  readonly title: string;
  /** The missing target, or the members of a cycle. */
  readonly detail?: string;
  /** Where a broken link stands in the note's text. */
  readonly start?: number;
  readonly end?: number;
  /** Normal for this brain: counted, not scored. */
  readonly normal?: boolean;
}

export interface Health {
  readonly figures: Figures;
  readonly findings: Readonly<Record<Metric, readonly HealthFinding[]>>;
  readonly problems: readonly Problem[];
}

/** A metric's name, given what it found: links to unwritten pages in a vault are no fault. */
export function metricLabel(metric: Metric, findings: readonly HealthFinding[]): string {
  const wanted = metric === "broken_links" && findings.length > 0 && findings.every((finding) => finding.normal);
  return wanted ? "Wanted pages" : METRICS[metric].label;
}
