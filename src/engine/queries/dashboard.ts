import { addTo, bestFirst } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { withRemedies } from "../../brain/health/by-hand";
import {
  type Health,
  type HealthFinding,
  isScoredAsNow,
  METRIC_NAMES,
  METRICS,
  type Metric,
  type Remedy,
  remedyOf,
} from "../../brain/health/metrics";
import { weightOf } from "../../brain/health/score";
import { isEpisode, isKnowledge, isOpen, isWork, type Note } from "../../brain/notes/note";
import { quotationsIn } from "../../brain/notes/observation";
import { observationsOf, sourceNote } from "../../brain/sources";
import { parentCycles } from "../../brain/tree";
import { type Section, sectionsOf } from "../../markdown";
import { filesOf } from "../../review/proposal";
import { readHistory, readQueue } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import type { CycleSummary, Dashboard, NoteName, ShownMetric, TaskNode } from "../types/queries";
import { faultsOf } from "./faults";
import { gainsOf } from "./gains";
import { cycles, lastOutcomeOf } from "./past-cycles";

const CYCLES_SHOWN = 30;

const MARKS: Partial<Record<Metric, string>> = {
  flat_tasks: "flat",
  disconnected_epics: "no project",
  projects_without_goal_linkage: "no goal",
  stale_count: "stale",
  wrong_parent_count: "not under an epic",
};

const NEARLY_ALL = 0.75;

const MOST_TO_MEND = 3;
/** Here words may be lost, misread or never loaded, so these come first however few they are. */
const URGENT: readonly Metric[] = [
  "conflict_copies",
  "conflict_markers",
  "unreadable_notes",
  "index_load",
  "instruction_load",
];

export function dashboard(open: OpenBrain): Dashboard {
  const health = withRemedies(open.health(), open.brain);
  const waiting = [...readQueue(open.state.withoutWriting()).values()].filter(({ held }) => !held);
  const copies = new Set(health.findings.conflict_copies.map(({ path }) => path));
  const metrics = health.applies.map((name): ShownMetric => {
    const all = health.findings[name];
    const faults = all.filter(({ normal }) => !normal);
    const findings = [...faults, ...all.filter(({ normal }) => normal)];
    const scored = all.length === 0 || faults.length > 0;
    const remedy = remedyOf(name, health);
    // The proposal on a conflict copy is about that, whatever else is wrong with the copy.
    const paths = new Set(faults.flatMap(({ path }) => (name !== "conflict_copies" && copies.has(path) ? [] : path)));
    const proposal = waiting.find(
      (each) =>
        remedy.run?.only.includes(each.phase) && [...each.targets, ...filesOf(each)].some((path) => paths.has(path)),
    )?.id;
    const step = proposal
      ? "review"
      : canPropose(remedy, name, health.figures[name], faults, open)
        ? "propose"
        : "by-hand";
    const shown: ShownMetric = {
      name,
      ...METRICS[name],
      remedy,
      step,
      proposal,
      scored,
      faults: faults.length,
      findings,
    };
    return name === "instruction_load" ? atLargestSection(shown, open.brain) : shown;
  });
  const tasks = taskTree(open.brain, marksOf(open.brain, health));
  return {
    layout: open.layout.name,
    figures: health.figures,
    metrics,
    toMend: mostWorthMending(metrics),
    gains: gainsOf(open),
    cycles: cycles(open).slice(0, CYCLES_SHOWN).reverse().map(comparable),
    funnel: funnelOf(open.brain),
    tasks: tasks.some(({ type }) => type === "task") ? tasks : [],
  };
}

/** Not where there is no more to mend than its phase left when it last ran, and what the person then turned down. */
function canPropose(
  { run }: Remedy,
  metric: Metric,
  figure: number,
  faults: readonly HealthFinding[],
  open: OpenBrain,
): boolean {
  // A phase that takes a focus does one job in a cycle, which may have been another.
  const last = run && !run.focus && faults.length > 0 ? lastOutcomeOf(run.only, open) : undefined;
  const left = last?.projected[metric];
  if (!last || typeof left !== "number") return run !== undefined;
  if (figure <= left) return false;
  const refused = turnedDownIn(last.id, open);
  return figure - faults.filter(({ path }) => refused.has(path)).length > left;
}

/** The notes whose change a cycle proposed, and the person rejected or dropped from its group. */
function turnedDownIn(cycle: string, { state }: OpenBrain): Set<string> {
  const changes = readHistory(state.withoutWriting())
    .filter(({ proposal }) => proposal.cycle === cycle)
    .flatMap(({ verdict, proposal }) => [
      ...(verdict === "rejected" ? [proposal] : []),
      ...(proposal.parts ?? []).filter(({ dropped }) => dropped),
    ]);
  return new Set(changes.flatMap((each) => [...each.targets, ...filesOf(each)]));
}

/** Instructions that are too long are best cut where most of them is, so the first file opens there. */
function atLargestSection(metric: ShownMetric, brain: Snapshot): ShownMetric {
  const [first, ...others] = metric.findings;
  const text = (first && metric.faults > 0 && brain.notes.get(first.path)?.text) || "";
  const largest = largestSection(text);
  if (!first || !largest) return metric;
  const { title, start, end } = largest;
  const advice = `Start with “${title}”, which is ${Math.round((100 * (end - start)) / text.length)}% of ${first.path}.`;
  const remedy = { text: `${metric.remedy.text} ${advice}` };
  return { ...metric, remedy, findings: [{ ...first, start, end: start }, ...others] };
}

/** To name a section that is nearly all of its file says nothing, so the largest within that one is taken. */
function largestSection(text: string, from = 0, to = text.length): Section | undefined {
  const [largest] = bestFirst(sectionsOf(text.slice(from, to)), ({ start, end }) => end - start);
  if (!largest) return undefined;
  const [start, end] = [from + largest.start, from + largest.end];
  return (end - start > text.length * NEARLY_ALL && largestSection(text, start, end)) || { ...largest, start, end };
}

/** What is urgent, then what a cycle can mend, and within each what weighs most in the score. */
function mostWorthMending(metrics: readonly ShownMetric[]): Metric[] {
  const rank = ({ name, step }: ShownMetric): number => (URGENT.includes(name) ? 2 : step === "by-hand" ? 0 : 1);
  const weight = ({ name, faults }: ShownMetric): number => faults * weightOf(name);
  return metrics
    .filter(({ faults }) => faults > 0)
    .sort((a, b) => rank(b) - rank(a) || weight(b) - weight(a))
    .slice(0, MOST_TO_MEND)
    .map(({ name }) => name);
}

/** A change of formula must not look like a fall or a rise. */
function comparable(cycle: CycleSummary): CycleSummary {
  if (isScoredAsNow(cycle.before)) return cycle;
  return { ...cycle, before: { ...cycle.before, score: null }, projected: { ...cycle.projected, score: null } };
}

function funnelOf(brain: Snapshot): Dashboard["funnel"] {
  const notes = [...brain.notes.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  const cited = new Set<Note | undefined>();
  const observing: Note[] = [];
  let observations = 0;
  for (const note of notes.filter(isKnowledge)) {
    const held = observationsOf(note, brain);
    for (const { source } of held.flatMap(quotationsIn)) cited.add(sourceNote(brain, source, note.path));
    if (held.length > 0) observing.push(note);
    observations += held.length;
  }
  const stage = (label: string, members: readonly Note[], count = members.length): Dashboard["funnel"][number] => ({
    label,
    count,
    notes: members.map(({ path, title }): NoteName => ({ path, title })),
  });
  const episodes = notes.filter((note) => isEpisode(note) && (!isWork(note) || !isOpen(note) || cited.has(note)));
  const ofType = (type: Note["type"]): Note[] => notes.filter((note) => note.type === type);
  const quoted = episodes.filter((note) => cited.has(note));
  return [
    stage("Episodes", episodes),
    stage("Episodes cited", quoted),
    stage("Observations", observing, observations),
    stage("Syntheses", ofType("synthesis")),
    stage("Maps of content", ofType("map")),
  ];
}

function marksOf(brain: Snapshot, health: Health): Map<string, string[]> {
  const marks = new Map<string, string[]>();
  for (const metric of METRIC_NAMES) {
    const word = MARKS[metric];
    for (const { path, normal } of health.findings[metric]) if (word && !normal) addTo(marks, path, word);
  }
  for (const { path, code } of faultsOf(brain)) {
    if (code === "unresolved-parent") addTo(marks, path, "parent missing");
    if (code === "parent-cycle") addTo(marks, path, "in a loop");
  }
  return marks;
}

function taskTree(brain: Snapshot, marks: ReadonlyMap<string, string[]>): TaskNode[] {
  const members = new Set(
    [...brain.notes.values()].filter((note) => isOpen(note) && (isWork(note) || /^(project|goal)$/.test(note.type))),
  );
  const cuts = new Set(parentCycles(brain).map(([first]) => first));
  const children = new Map<Note | undefined, Note[]>();
  for (const note of members) {
    const parent = cuts.has(note) ? undefined : (brain.parentOf(note.path) ?? goalOf(brain, note));
    if (parent) members.add(parent);
    addTo(children, parent, note);
  }
  const nodes: TaskNode[] = [];
  const waiting: [Note | undefined, number | undefined][] = [[undefined, undefined]];
  for (const [above, parent] of waiting) {
    for (const note of (children.get(above) ?? []).sort((a, b) => a.title.localeCompare(b.title))) {
      const { path, title, type } = note;
      waiting.push([note, nodes.length]);
      nodes.push({ path, title, type, open: isOpen(note), parent, marks: marks.get(path) ?? [] });
    }
  }
  return nodes;
}

/** A project with no parent stands under its first goal, unless that goal has a parent, which might be the project. */
function goalOf(brain: Snapshot, note: Note): Note | undefined {
  if (note.type !== "project") return undefined;
  const goal = brain.notes.get(brain.edgesFrom(note.path).find(({ reference }) => reference.role === "goal")?.to ?? "");
  return goal?.type === "goal" && !brain.parentOf(goal.path) ? goal : undefined;
}
