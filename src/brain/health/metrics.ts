import { withCommas } from "../../base";
import type { Problem } from "../notes/note";

/** What mends a metric's findings. */
export interface Remedy {
  /** The cycle that proposes what the product can mend, if there is one. */
  readonly run?: { readonly only: readonly string[]; readonly focus?: string };
  /** What that cycle proposes, and what is left to do by hand. */
  readonly text: string;
  /** What to do where that cycle has nothing to propose. */
  readonly byHand?: string;
}

export interface MetricDefinition {
  /** Its name for people. */
  readonly label: string;
  readonly counts: string;
  readonly remedy: Remedy;
  /** What follows its figure, where that is no count. */
  readonly unit?: string;
}

const tidy = (text: string, byHand?: string): Remedy => ({ run: { only: ["tidy"] }, text, ...(byHand && { byHand }) });
const maintain = (focus: string, text: string): Remedy => ({ run: { only: ["maintain"], focus }, text });

const DEFINITIONS = {
  conflict_copies: {
    label: "Conflict copies",
    counts: "Second versions of a note that a sync tool left",
    remedy: tidy("Fold each into its original."),
  },
  conflict_markers: {
    label: "Unresolved merges",
    counts: "Notes that hold merge-conflict markers",
    remedy: tidy(
      "Keep both sides, or choose one by hand.",
      "Edit each by hand, since its two sides do not fit together.",
    ),
  },
  unreadable_notes: {
    label: "Unreadable notes",
    counts: "Notes that cannot be read cleanly, as with invalid frontmatter",
    remedy: tidy(
      "Mend frontmatter that has one plain reading. Correct the rest by hand.",
      "Correct each by hand, as its message says.",
    ),
  },
  duplicates: {
    label: "Duplicate pages",
    counts: "Notes that are another's page, by name or text. Tasks that ask for the same work are found by a cycle",
    remedy: {
      // Identical knowledge is merged by `prune`.
      run: { only: ["tidy", "prune"] },
      text: "Merge each with its twin. Where daily notes link to both names, leave only a link in one.",
      byHand: "Move the text of each to its twin by hand, and leave a link.",
    },
  },
  duplicate_ids: {
    label: "Duplicate ids",
    counts: "Notes that have the id of another",
    remedy: tidy("Give each an id of its own."),
  },
  empty_notes: {
    label: "Empty notes",
    counts: "Notes that hold nothing but their title",
    remedy: tidy(
      "Remove the old ones that nothing links to. Write or delete the rest.",
      "Write or delete each by hand. A link, a tool or a list of such names still has a use for it.",
    ),
  },
  dead_links: {
    label: "Broken links",
    counts: "Links to a file or a note that should exist and does not, or by a name that your tool does not follow",
    remedy: tidy(
      "Mend those with one plain target. Correct or remove the rest by hand.",
      "Correct or remove each by hand, since no file has a name like it.",
    ),
  },
  index_load: {
    label: "Index load",
    counts: "How full the agent's startup file is, against what the agent loads",
    remedy: {
      run: { only: ["tidy", "prune", "index"] },
      text: "Move entries out of it, or shorten it by hand. What is past 100% is never loaded.",
    },
    unit: "%",
  },
  instruction_load: {
    label: "Instruction load",
    counts: "What a project's agents load into every session, against the budget `instructionTokens`",
    remedy: { text: "Move what only some work needs into a skill, or into a rule for certain paths." },
    unit: "%",
  },
  unlisted_memories: {
    label: "Unlisted memories",
    counts: "Memories that the index does not lead to",
    remedy: { run: { only: ["index"] }, text: "Give each a line in the index." },
  },
  orphan_count: {
    label: "Orphans",
    counts: "Notes with no link in or out",
    remedy: { text: "Link each from a note on its subject, or delete it." },
  },
  flat_tasks: {
    label: "Flat tasks",
    counts: "Open tasks with neither parent nor children",
    remedy: maintain("flat", "Put each under an epic. Where none is proposed, set its parent by hand."),
  },
  missing_parents: {
    label: "Missing parents",
    counts: "Open tasks whose parent does not exist",
    remedy: {
      run: { only: ["tidy", "sweep"] },
      text: "Mend those with one plain match, and answer a question about the rest.",
      byHand: "Correct each by hand. It keeps its status or its parent in its body, which is never edited.",
    },
  },
  wrong_parent_count: {
    label: "Wrong parents",
    counts: "Open tasks directly under a project or goal",
    remedy: maintain("orphans", "Move each under an epic. Where none is proposed, set its parent by hand."),
  },
  parent_cycles: {
    label: "Parent cycles",
    counts: "Loops of parents",
    remedy: { run: { only: ["sweep"] }, text: "Take one task of each loop from under its parent." },
  },
  stale_count: {
    label: "Stalled tasks",
    counts: "Tasks in progress that have not changed lately",
    remedy: { text: "Update each, or change its status." },
  },
  disconnected_epics: {
    label: "Disconnected epics",
    counts: "Open epics that belong to no project",
    remedy: maintain("epics", "Put each under a project. Where none is proposed, set its parent by hand."),
  },
  projects_without_goal_linkage: {
    label: "Projects without goals",
    counts: "Open projects that name no goal",
    remedy: maintain("goals", "Name a goal in each. Where none is proposed, fill in “goals” by hand."),
  },
  wanted_pages: {
    label: "Wanted pages",
    counts: "Pages that are linked to and not yet written, the most wanted first",
    remedy: { text: "Write those that you want. They are no fault." },
  },
  // For scripts. People are shown its two parts, `dead_links` and `wanted_pages`.
  broken_links: {
    label: "Unresolved links",
    counts: "Links that resolve to nothing, whether broken or to a wanted page",
    remedy: { text: "See the broken links and the wanted pages." },
  },
};

export type Metric = keyof typeof DEFINITIONS;

/** In the order in which they are shown, the gravest first. */
export const METRICS: Readonly<Record<Metric, MetricDefinition>> = DEFINITIONS;

export const METRIC_NAMES: readonly Metric[] = Object.keys(METRICS) as Metric[];

export function byMetric<Value>(make: (metric: Metric) => Value): Record<Metric, Value> {
  return Object.fromEntries(METRIC_NAMES.map((metric) => [metric, make(metric)])) as Record<Metric, Value>;
}

export type Figures = Readonly<Record<Metric, number>> & {
  readonly notes: number;
  /** 0 to 100, by the formula in `score.ts`. A folder with no notes has none. */
  readonly score: number | null;
};

/** One thing that a metric counted. */
export interface HealthFinding {
  /** For a wanted page, the first note that wants it. */
  readonly path: string;
  readonly title: string;
  /** Such as the missing target, the members of a cycle, or the note that this one repeats. */
  readonly detail?: string;
  /** The path of the note that this one repeats. */
  readonly twin?: string;
  /** Where a link or the damage stands in the note's text. */
  readonly start?: number;
  readonly end?: number;
  /** Normal for this brain: counted, not scored. */
  readonly normal?: boolean;
}

export type Findings = Readonly<Record<Metric, readonly HealthFinding[]>>;

export interface Health {
  readonly figures: Figures;
  readonly findings: Findings;
  readonly problems: readonly Problem[];
  /** The metrics that mean something in this brain. Only these are shown to people. */
  readonly applies: readonly Metric[];
  /** Present where `tidy` does not run, as in a project. */
  readonly isNeverTidied?: boolean;
  /** The metrics for whose findings `tidy` has nothing to offer. `withRemedies` adds it. */
  readonly byHand?: readonly Metric[];
}

/** Whether any of these findings lowers the score. */
export function hasFault(findings: readonly HealthFinding[]): boolean {
  return findings.some(({ normal }) => !normal);
}

/** A metric's figure as people read it. */
export function figureWords(metric: Metric, figures: Figures): string {
  return withCommas(figures[metric]) + (METRICS[metric].unit ?? "");
}

/** What mends a metric's findings in this brain. */
export function remedyOf(metric: Metric, { isNeverTidied, byHand }: Pick<Health, "isNeverTidied" | "byHand">): Remedy {
  const { remedy } = METRICS[metric];
  if (isNeverTidied && remedy.run?.only[0] === "tidy" && metric !== "index_load") return { text: "Mend each by hand." };
  return remedy.byHand && byHand?.includes(metric) ? { text: remedy.byHand } : remedy;
}

/** A remedy with the command that starts it. */
export function remedyWords(metric: Metric, health: Pick<Health, "isNeverTidied" | "byHand">): string {
  const { run, text } = remedyOf(metric, health);
  if (!run) return text;
  return `${text} Run: sleep-cycle run --only ${run.only.join(",")}${run.focus ? ` --focus ${run.focus}` : ""}`;
}

/** The remedy of each metric that has found a fault. */
export function remediesFor(health: Omit<Health, "figures" | "problems">): Partial<Record<Metric, string>> {
  const faulty = health.applies.filter((metric) => hasFault(health.findings[metric]));
  return Object.fromEntries(faulty.map((metric) => [metric, remedyWords(metric, health)]));
}

/** The problems that no metric counts, such as an interrupted change. */
export function otherProblems({ problems, findings }: Health): Problem[] {
  const counted = new Set([...findings.unreadable_notes, ...findings.conflict_markers].map(({ path }) => path));
  return problems.filter(({ path }) => !counted.has(path));
}

/** Whether stored figures were scored by the present formula. Only that one counts duplicates. */
export function isScoredAsNow(figures: Partial<Figures>): boolean {
  return figures.duplicates !== undefined;
}
