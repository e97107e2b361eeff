/** The four strategies that give notes a place, in the order in which their thresholds are tried. */

import type { Metric } from "../../brain/health/metrics";
import { isEpisode, isWork, type Note } from "../../brain/notes/note";
import { documentOf, indexOf } from "../../brain/text-indexes";
import { isTrue } from "../../markdown";
import type { Choice, Operation } from "../../review/proposal";
import type { TextIndex } from "../../search";
import { titleEvidence } from "../shared/changes";
import { notesWhere } from "../shared/notes";
import type { TaskContext } from "./context";
import { mayBeNamed } from "./left-alone";
import { namedOption, parentNamer, parentOptions } from "./parents";
import { type Option, type Placement, WORTH_ASKING } from "./placing";

const OFFERED = 4;
const RELATED = 0.3;

export interface Strategy {
  /** What it does. Stored cycles name an unfinished strategy by these words. */
  readonly name: string;
  /** The words by which a focus asks for it. */
  readonly words: RegExp;
  /** The health figures that it improves. It is called for when their sum is over `threshold`. */
  readonly metrics: readonly Metric[];
  readonly threshold: number;
  readonly notes: readonly Note[];
  /** The place that a note can be given with no judgement, if there is one. */
  obvious(note: Note): Option | undefined;
  placement(note: Note): Placement;
  /** A sentence on why it matters that these notes have no place. */
  readonly stake: string;
  /** Whether, with no model and when the focus names it, it asks about the notes that another note names in plain text. */
  readonly asksAboutMentions?: boolean;
}

/** The strategies, each with the notes that it could place in this brain. */
export function strategiesOf(context: TaskContext): Strategy[] {
  const { brain, health, settings, graph } = context;
  const namedParent = parentNamer(context);
  const hasContainers = context.containers.some((note) => graph.staysOpen(note));
  const foundBy = (...metrics: Metric[]): Pick<Strategy, "metrics" | "notes"> => ({
    metrics,
    notes: metrics
      .flatMap((metric) => health.findings[metric])
      .flatMap(({ path }) => brain.notes.get(path) ?? [])
      .filter((note) => graph.isFree(note) && !graph.getsParent(note))
      .filter(({ fields }) => !isTrue(fields.refile) && !isTrue(fields.needs_triage)),
  });
  const obvious = (note: Note): Option | undefined =>
    isWork(note) ? namedOption(note, namedParent(note), context) : undefined;
  const placement = (note: Note): Placement => ({
    note,
    options: hasContainers ? parentOptions(note, namedParent(note), context) : [],
    question: `Where does “${note.title}” belong?`,
  });
  const epics = foundBy("disconnected_epics");
  const [flat, orphans] = [foundBy("flat_tasks"), foundBy("wrong_parent_count", "orphan_count")];
  // An owner who has never given a task a parent, and names each one's project instead, has no flat tasks.
  const filesByProject =
    brain.namedAsFamily().length === 0 &&
    !context.containers.some(({ type }) => type === "epic") &&
    flat.notes.filter(({ fields }) => fields.project).length * 2 > flat.notes.length;
  const goals = goalFinder(context);

  return [
    {
      name: "connect epics to projects",
      words: /\bepics?\b/i,
      stake: "An epic outside every project is missed when you review a project.",
      threshold: settings.disconnectedEpicsOver,
      ...epics,
      // An epic beneath another is connected along with it.
      notes: epics.notes.filter(({ path }) => brain.parentOf(path)?.type !== "epic"),
      obvious,
      placement,
    },
    {
      name: "link projects to goals",
      words: /\bgoals?\b/i,
      stake: "A project that serves no goal is missed when you review your goals.",
      threshold: settings.goallessProjectsOver,
      ...foundBy("projects_without_goal_linkage"),
      ...goals,
    },
    {
      name: "reparent flat tasks",
      words: /\bflat\b|parent/i,
      stake: "A task under no epic is missed when you plan by epic.",
      threshold: settings.flatTasksOver,
      ...flat,
      notes: filesByProject ? [] : flat.notes,
      obvious,
      placement,
    },
    {
      name: "connect or archive orphans",
      words: /orphan/i,
      stake: "Nothing leads to it as it is.",
      threshold: settings.orphansOver,
      ...orphans,
      notes: filesByProject ? orphans.notes.filter((note) => !isWork(note)) : orphans.notes,
      obvious,
      placement(note: Note): Placement {
        // Likeness of wording is a lead for a model, and too little to trouble the person with.
        if (!isWork(note))
          return {
            note,
            options: context.judge ? relatedOptions(note, context) : [],
            question: `What should “${note.title}” link to?`,
          };
        return placement(note);
      },
      asksAboutMentions: true,
    },
  ];
}

function goalFinder(context: TaskContext): Pick<Strategy, "obvious" | "placement"> {
  const { brain, graph } = context;
  const open = notesWhere(brain, (note) => note.type === "goal" && graph.staysOpen(note));
  const goals = new Map(open.map((goal) => [goal.path, goal]));
  let index: TextIndex | undefined;
  const option = (project: Note, goal: Note, reason: string, strength: number): Option => {
    const name = brain.layout.reference(goal, project.path, brain);
    const operation: Operation = { op: "list", path: project.path, key: "goals", add: [name], remove: [] };
    return { ...linkOption(project, goal, operation, reason), strength };
  };
  const linked = (project: Note): Option[] => {
    const paths = [
      ...brain.edgesFrom(project.path).map(({ to }) => to),
      ...brain.edgesTo(project.path).map(({ from }) => from),
    ];
    return [...new Set(paths)]
      .flatMap((path) => goals.get(path ?? "") ?? [])
      .map((goal) => option(project, goal, "One already links to the other.", 1));
  };
  return {
    obvious: (project: Note): Option | undefined => (linked(project).length === 1 ? linked(project)[0] : undefined),
    placement(note: Note): Placement {
      index ??= indexOf(goals.values());
      const scores = new Map(index.similar(documentOf(note), OFFERED).map(({ key, score }) => [key, score]));
      // Goals are few and worded broadly, so one that shares no word is still worth offering.
      const ranked = [...new Set([...scores.keys(), ...goals.keys()])]
        .slice(0, 2 * OFFERED)
        .flatMap((path) => goals.get(path) ?? []);
      const tied = linked(note);
      const others = ranked
        .filter((goal) => !tied.some(({ target }) => target === goal))
        .map((goal) => {
          const reason = scores.has(goal.path) ? "They share their wording." : "It is an open goal.";
          return option(note, goal, reason, WORTH_ASKING + (scores.get(goal.path) ?? 0) / 2);
        });
      return { note, options: [...tied, ...others], question: `Which goal does “${note.title}” serve?` };
    },
  };
}

function relatedOptions(note: Note, context: TaskContext): Option[] {
  if (isEpisode(note)) return [];
  const { brain } = context;
  return context
    .index("notes")
    .similar(documentOf(note), OFFERED)
    .flatMap(({ key, score }) => {
      const other = brain.notes.get(key);
      if (!other || score < RELATED || other.type === "template" || context.queue.holds(key)) return [];
      if (!mayBeNamed(context.exemptionOf(other))) return [];
      const reason = `They are ${Math.round(score * 100)}% alike.`;
      return [{ ...linkOption(note, other, { op: "relate", path: note.path, to: key }, reason), strength: score }];
    });
}

function linkOption(note: Note, target: Note, operation: Operation, reason: string): Omit<Option, "strength"> {
  return {
    target,
    isSafe: (): boolean => true,
    change: (): Choice => ({
      kind: "link",
      title: `Link “${note.title}” to ${target.type === "goal" ? "the goal " : ""}“${target.title}”`,
      reason,
      evidence: titleEvidence(note),
      operations: [operation],
    }),
  };
}
