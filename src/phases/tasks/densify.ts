/** The last strategy of `maintain` adds the dependencies that a task's body states, and those that a model finds. */

import { bestFirst } from "../../base";
import { bodyOf, isWork, type Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { documentOf } from "../../brain/text-indexes";
import { ancestorsOf } from "../../brain/tree";
import { firstText, SYNTAX } from "../../markdown";
import type { Draft } from "../../review/proposal";
import { quotationOf, titleEvidence, unchanged } from "../shared/changes";
import { noteNamedBy } from "../shared/notes";
import type { Admission, Setback } from "../shared/phase";
import type { PromptText } from "../shared/prompt";
import type { TaskContext } from "./context";
import { type Brief, type Case, isJudged, judgeCases, nextPortion } from "./judging";
import { areChained, priorityOf } from "./merge";
import { optionsFor } from "./placing";

const OFFERED = 4;
const WAITS = String.raw`(?<!(?:not|n't|no longer|never) )\b(?:depends on|blocked by|waiting (?:for|on)|waits for|requires)`;
const NAME = String.raw`(?:${SYNTAX.link}|[a-z]+[-_][\w.-]*\w)`;
/** A name, with the remark in brackets that may follow it. */
const NAMED = new RegExp(String.raw`(${NAME})(?: \([^()\n]{0,100}\))?`, "gi");
const STATED = new RegExp(String.raw`${WAITS}:? +(${NAMED.source}(?:(?:,|,? and| &| \+) ${NAMED.source}){0,20})`, "gi");

/** Proposes the dependencies, and gives the model's setbacks. */
export async function densify(context: TaskContext): Promise<Setback[]> {
  const { brain, settings, judge, graph } = context;
  const { keys } = brain.layout;
  const tasks = context.openWork.filter((task) => task.type === "task" && graph.isFree(task));
  let room = settings.maintainChanges;
  for (const task of tasks) {
    for (const [quote, names = ""] of bodyOf(task).matchAll(STATED)) {
      const named = [...names.matchAll(NAMED)].flatMap(([, name = ""]) => noteNamedBy(name, task, brain) ?? []);
      const others = [...new Set(named)].filter((other) => mayDepend(task, other, context));
      if (room === 0 || others.length === 0) continue;
      const draft = dependency(task, others, keys.dependencies, "Its body says so.", context);
      if ((await context.propose({ ...draft, evidence: quotationOf(task, quote), obvious: true })).status === "queued")
        room--;
    }
  }
  if (!judge) {
    if (tasks.length > 1) context.remark("A model would look for dependencies that the tasks do not state.");
    return [];
  }

  const cases: Case<Need>[] = [];
  const unjudged = context.shared.only(tasks).filter((task) => !isJudged(DENSIFY.by, { notes: [task] }, context));
  const portion = nextPortion("densify", mostPromisingFirst(unjudged, context), settings.maintainScan, context);
  const alone: Note[] = [];
  for (const task of portion.notes) {
    if (cases.length >= Math.min(room, settings.densifyTasks)) break;
    const others = neighbours(task, context);
    if (others.length === 0) {
      alone.push(task);
      continue;
    }
    cases.push({
      notes: [task],
      options: (): Promise<PromptText[]> => optionsFor(task, others, context),
      async settle(given): Promise<Admission[]> {
        const other = given && others[given.option - 1];
        if (!other || given.verdict === "none" || !mayDepend(task, other, context)) return [];
        const key = given.verdict === "needs" ? keys.dependencies : keys.softDependencies;
        return key ? [await context.propose(dependency(task, [other], key, given.reason, context))] : [];
      },
    });
  }
  // A task with no neighbours is never judged, and would otherwise hold its place at the front.
  portion.finish(alone);
  if (portion.waiting > 0 || alone.length + cases.length < portion.notes.length)
    context.next("maintain: densify further.");
  return judgeCases(context, DENSIFY, cases);
}

/** Urgent tasks with no dependencies first, then the neighbours of tasks that many wait for, then the barely connected. */
function mostPromisingFirst(tasks: readonly Note[], { brain }: TaskContext): Note[] {
  const degree = (path: string): number =>
    [...brain.edgesFrom(path), ...brain.edgesTo(path)].filter((edge) => edge.reference.role === "dependency").length;
  return bestFirst(tasks, (task) => {
    const edges = brain.edgesFrom(task.path);
    const besideHeavy = edges.some(({ to, reference }) => to && reference.role !== "parent" && degree(to) >= 3);
    return Number(besideHeavy) - Math.min(priorityOf(task), 3) - 2 * Math.min(degree(task.path), 2);
  });
}

/** Similar or linked tasks of its own project, and those of other projects that share a tag. A nap keeps to one project. */
function neighbours(task: Note, context: TaskContext): Shared<Note>[] {
  const { brain, shared, scope } = context;
  const home = (note: Note): string | undefined =>
    firstText(note.fields, "project") ?? ancestorsOf(brain, note.path).findLast(({ type }) => type !== "goal")?.path;
  const linked = brain.edgesFrom(task.path).flatMap(({ to, reference }) => (reference.role === "link" && to) || []);
  const nearest = context.index("work").similar(documentOf(task), 3 * OFFERED);
  const similar = nearest.filter(({ score }) => score >= 0.1).map(({ key }) => key);
  const isTiedAcrossProjects = (other: Note): boolean =>
    scope.mode !== "nap" && (linked.includes(other.path) || other.tags.some((tag) => task.tags.includes(tag)));
  return [...new Set([...linked, ...similar])]
    .flatMap((path) => shared.note(path) ?? [])
    .filter((other) => other.type === "task" && (home(other) === home(task) || isTiedAcrossProjects(other)))
    .filter((other) => mayDepend(task, other, context))
    .slice(0, OFFERED);
}

function mayDepend(task: Note, other: Note, context: TaskContext): boolean {
  return isWork(other) && context.graph.staysOpen(other) && !areChained(task, other, context);
}

function dependency(task: Note, others: readonly Note[], key: string, reason: string, { brain }: TaskContext): Draft {
  const titles = others.map(({ title }) => `“${title}”`).join(" and ");
  const add = others.map((other) => brain.layout.reference(other, task.path, brain));
  return {
    kind: "link",
    about: task.path,
    title: `Make “${task.title}” ${key === brain.layout.keys.dependencies ? "depend on" : "follow"} ${titles}`,
    reason,
    targets: [task, ...others].map(({ path }) => path),
    evidence: titleEvidence(task),
    operations: [
      { op: "list", path: task.path, key, add, remove: [] },
      ...others.map((other) => unchanged(other, "superseded_by")),
    ],
  };
}

type Need = "none" | "needs" | "helped";

const DENSIFY: Brief<Need> = {
  by: "densify",
  verdicts: ["none", "needs", "helped"],
  system: `You look after a person's task graph. Each case holds an open task, and numbered options: other open tasks near it. Decide whether the task has to wait for one of them.

- "needs": the task cannot be finished until that option is, because it uses what the option produces. Give its number as "option".
- "helped": it can be done first, but would then have to be partly redone. Give the number.
- "none": the usual answer. Tasks on one subject do not depend on each other for that reason, and an option that waits for the task does not count.`,
};
