/**
 * The `sweep` phase asks one question about each sort of fault in the graph: loops of parents, parents that do not
 * exist, repeated ids, conflict copies, orphans, knowledge that nothing links to, and vague tasks.
 */

import { conflictOriginalOf, counted, DATE_UNKNOWN, daysBetween, fold, groupBy, once, parseDay } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { isConflictCopy, isKnowledge, isOpen, isWork, type Note } from "../../brain/notes/note";
import { documentOf } from "../../brain/text-indexes";
import { parentCycles } from "../../brain/tree";
import { type FieldValue, firstText, isTrue } from "../../markdown";
import type { Choice, Operation } from "../../review/proposal";
import { canEdit, choice, set } from "../shared/changes";
import { lastChange, notesWhere, roughLastChange } from "../shared/notes";
import { pendingOperations } from "../shared/pending";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { askAbout, type QuestionGroup, type QuestionItem } from "../shared/questions";
import { closing } from "./closing";
import { type TaskContext, taskContext } from "./context";
import { mayBeNamed } from "./left-alone";
import { withOneLetterDropped } from "./likeness";
import { isVague } from "./misfiled";
import { parentNamer, unlisting } from "./parents";

/** The most notes that one choice changes, which keeps its diff readable. */
const CHANGED_AT_ONCE = 100;

/** How alike a task and a parent must be for the parent to be the one that an outdated id meant. */
const SAME_SUBJECT = 0.2;

export const sweep: Phase = {
  name: "sweep",
  section: "Pruned",
  lightest: "nap",
  focus: /sweep|orphan|vague|stale knowledge|\btasks? only|graph/,
  needs: "tasks",
  async run(cycle: PhaseContext): Promise<PhaseResult> {
    const context = taskContext(cycle);
    await askAbout(conflictCopies(context), context);
    for (const find of [parentLoops, brokenParents, duplicateIds, orphans, unlinkedKnowledge, vagueTasks]) {
      const group = find(context);
      const items = group.items.filter(({ note }) => !context.queue.holds(note.path) && !context.exemptionOf(note));
      if (items.length > 0) context.remark(group.title(items.length));
      await askAbout({ ...group, items }, context);
    }
    return resultOf(context.proposed());
  },
};

/** Only the person can tell which side of a conflict is right, so a copy is pointed out and nothing is offered. */
function conflictCopies({ brain }: TaskContext): QuestionGroup {
  return {
    by: "conflict-copies",
    title: (count) => counted(count, "note is a sync-conflict copy", "notes are sync-conflict copies"),
    reason: "Nothing is made from a copy. Move what you need from it into its original, and then delete it.",
    items: [...brain.notes.values()].flatMap((note) => {
      const original = conflictOriginalOf(note.path, (path) => brain.notes.has(path));
      return original
        ? [{ note, detail: `a copy of ${original}${brain.notes.has(original) ? "" : ", which is gone"}` }]
        : [];
    }),
  };
}

function orphans(context: TaskContext): QuestionGroup {
  const { brain, health, graph } = context;
  const namedParent = parentNamer(context);
  const linked = new Set(pendingOperations(context, "relink").flatMap(({ path, to }) => [path, to]));
  const isBeingPlaced = (note: Note): boolean =>
    linked.has(note.path) ||
    (isWork(note) && (isTrue(note.fields.refile) || graph.getsParent(note) || namedParent(note) !== undefined));
  return {
    by: "orphans",
    title: (count) => `${counted(count, "note is", "notes are")} orphaned or under the wrong kind of parent`,
    reason: "An orphan has no link in or out. A task belongs under an epic, not directly under a project or goal.",
    items: [...health.findings.wrong_parent_count, ...health.findings.orphan_count].flatMap(({ path, detail }) => {
      const note = brain.notes.get(path);
      // Where there are no epics, a task that stands alone is normal.
      const isNormal = note?.type === "task" && health.findings.flat_tasks[0]?.normal;
      if (!note || isNormal || isBeingPlaced(note)) return [];
      return [{ note, detail: detail ? `under “${detail}”` : "no links" }];
    }),
    forAll(items): Choice[] {
      const tasks = items.filter(({ note }) => isWork(note));
      const title = (count: number, first: string): string =>
        `Flag ${count === 1 ? first : counted(count, "task")} for refiling`;
      return flagging(tasks, "refile", true, title);
    },
  };
}

function unlinkedKnowledge({ brain, settings, today }: TaskContext): QuestionGroup {
  const touched = (note: Note): string | undefined => {
    const days = ["last_reviewed", "synthesized"].flatMap((key) => parseDay(firstText(note.fields, key) ?? "") ?? []);
    const stated = days.filter((day) => day !== "ambiguous");
    if (stated.length === 0) return lastChange(note, brain);
    return [...stated, note.modified ?? ""].sort().at(-1);
  };
  const isUnlinked = (note: Note): boolean =>
    isKnowledge(note) && !note.fields.superseded_by && brain.edgesTo(note.path).every(({ from }) => from === note.path);
  return {
    by: "unlinked-knowledge",
    title: (count) => `${counted(count, "knowledge note is", "knowledge notes are")} old and linked from nowhere`,
    reason: `Untouched for ${settings.unlinkedKnowledgeDays} days or more. Link to what still matters, so that it is found.`,
    items: notesWhere(brain, isUnlinked)
      .filter(
        (note) => daysBetween(touched(note) ?? roughLastChange(note, brain), today) >= settings.unlinkedKnowledgeDays,
      )
      .map((note) => ({ note, detail: touched(note) ? `last touched on ${touched(note)}` : DATE_UNKNOWN })),
    forAll: (items) =>
      flagging(items, "last_reviewed", today, (count, first) => `Mark ${count === 1 ? first : count} as reviewed`),
  };
}

function vagueTasks(context: TaskContext): QuestionGroup {
  return {
    by: "vague-tasks",
    title: (count) => `${counted(count, "task is", "tasks are")} too vague to act on`,
    reason: "Neither the title nor the body says what to do.",
    items: context.openWork
      .filter((note) => note.type === "task" && !isTrue(note.fields.needs_triage) && isVague(note, context))
      .filter((note) => context.brain.childrenOf(note.path).length === 0)
      .map((note) => ({ note, choices: (): Choice[] => [closing("archive", note, "Too vague to act on.", context)] })),
    forAll: (items) => flagging(items, "needs_triage", true, (count) => `Flag ${counted(count, "task")} for triage`),
  };
}

/** The choice that sets one key in these notes. `title` is given their number, and the first one's quoted title. */
function flagging(
  items: readonly QuestionItem[],
  key: string,
  value: FieldValue,
  title: (count: number, first: string) => string,
): Choice[] {
  const editable = items.map(({ note }) => note).filter(canEdit);
  const operations = editable.slice(0, CHANGED_AT_ONCE).map((note) => set(note, key, value));
  if (operations.length === 0) return [];
  const reason = `Sets \`${key}: ${value}\`.`;
  return [choice("reclassify", title(operations.length, `“${items[0]?.note.title}”`), reason, operations)];
}

function parentLoops({ brain, exemptionOf }: TaskContext): QuestionGroup {
  return {
    by: "parent-cycles",
    title: (count) => `${counted(count, "loop")} of parents`,
    reason: "Each of these is its own ancestor. Taking one parent away opens a loop.",
    items: parentCycles(brain).map((cycle) => ({
      note: cycle.find((note) => !exemptionOf(note)) ?? (cycle[0] as Note),
      detail: cycle.map(({ path }) => path).join(" → "),
      choices: (): Choice[] =>
        cycle
          .filter((note) => !exemptionOf(note))
          .sort((a, b) => brain.childrenOf(b.path).length - brain.childrenOf(a.path).length)
          .slice(0, 5)
          .map((note) => reparenting(`Take “${note.title}” from under its parent`, detaching(note, brain))),
    })),
  };
}

function detaching(note: Note, brain: Snapshot): Operation[] {
  const key = brain.edgesFrom(note.path).find(({ reference, to }) => reference.role === "parent" && to)?.reference.key;
  return [...(key ? [set(note, key, null)] : []), ...unlisting(note, brain)];
}

/** Parents that are found under no name, or only under a respelled one, such as an id with a former prefix. */
function brokenParents(context: TaskContext): QuestionGroup {
  const { brain, graph } = context;
  const guess = once(() => guesser(brain));
  const repairs = new Map<Note, Operation>();
  const items: QuestionItem[] = [];
  for (const note of brain.notes.values()) {
    const edge = isWork(note) && brain.edgesFrom(note.path).find(({ reference }) => reference.role === "parent");
    if (!edge || graph.getsParent(note) || (edge.to ? edge.match !== "respelled" : !isOpen(note))) continue;
    const { target, key = brain.layout.keys.parent } = edge.reference;
    const found = edge.to ? brain.notes.get(edge.to) : guess()(target);
    const match =
      found && mayBeNamed(context.exemptionOf(found)) && !graph.isWithin(found, note)
        ? graph.successorOf(found)
        : undefined;
    const repair = match && canEdit(note) && set(note, key, brain.layout.reference(match, note.path, brain));
    // A number may have been used again since, so the repair for all takes only parents on the same subject.
    const isProbable = match !== undefined && (!edge.to || likeness(note, match, context) >= SAME_SUBJECT);
    if (repair && isProbable) repairs.set(note, repair);
    const detail = match
      ? `“${target}” ${isProbable ? "is probably" : "has the number, but not the subject, of"} ${match.id ?? match.path}, “${match.title}”`
      : `nothing is called “${target}”`;
    const dropping = [set(note, key, null), set(note, "refile", true)];
    const choices = (): Choice[] => [
      ...(repair ? [reparenting(`Move “${note.title}” under “${match.title}”`, [repair])] : []),
      reparenting(`Drop the parent of “${note.title}” and flag it for refiling`, dropping),
    ];
    items.push({ note, detail, choices: edge.to ? undefined : choices });
  }
  return {
    by: "broken-parents",
    title: (count) => `${counted(count, "task names", "tasks name")} a parent that does not exist under that name`,
    reason: "The parent may have been renamed or removed.",
    items,
    forAll(asked: readonly QuestionItem[]): Choice[] {
      const operations = asked.flatMap(({ note }) => repairs.get(note) ?? []);
      // A note with two choices has its repair among them, so a single repair needs no choice for all.
      const isOffered = operations.length === 1 && asked.some(({ note, choices }) => choices?.(note).length === 2);
      if (operations.length === 0 || isOffered) return [];
      return [reparenting(`Write the suggested parent in ${counted(operations.length, "task")}`, operations)];
    },
  };
}

function likeness(task: Note, parent: Note, context: TaskContext): number {
  return context.index("work").similar(documentOf(task), 1, (path) => path === parent.path)[0]?.score ?? 0;
}

/** Finds the one note whose id is the target but for its prefix, its separators or one character. */
function guesser(brain: Snapshot): (target: string) => Note | undefined {
  const spellings = (name: string): string[] => {
    const bare = fold(name).replace(/[-_ ]/g, "");
    const tail = /^[a-z]+[-_]0*(.*\d.*)$/.exec(fold(name))?.[1];
    const typos = bare.length >= 8 && bare.length <= 40 ? withOneLetterDropped(bare) : [];
    return [bare, ...(tail ? [`#${tail}`] : []), ...typos];
  };
  const table = new Map<string, Note | undefined>();
  for (const note of brain.notes.values()) {
    if (!isWork(note) && note.type !== "project") continue;
    if (isConflictCopy(note, brain)) continue;
    const isParent = note.type !== "task" || brain.childrenOf(note.path).length > 0;
    for (const key of new Set(note.identifiers.flatMap((name) => spellings(name).slice(0, isParent ? undefined : 2))))
      table.set(key, table.has(key) ? undefined : note);
  }
  return (target: string): Note | undefined => spellings(target).flatMap((key) => table.get(key) ?? [])[0];
}

function duplicateIds({ brain }: TaskContext): QuestionGroup {
  const named = notesWhere(
    brain,
    (note) => Boolean(note.id) && note.type !== "template" && !isConflictCopy(note, brain),
  );
  const byId = groupBy(named, ({ id = "" }) => fold(id));
  return {
    by: "duplicate-ids",
    title: (count) => `${counted(count, "note repeats", "notes repeat")} the id of another`,
    reason: "A reference to such an id can reach the wrong note. Give one of each pair a new id.",
    items: [...byId.values()].flatMap(([first, ...others]) =>
      others.map((note) => ({ note, detail: `${note.id} is also the id of ${first?.path}` })),
    ),
  };
}

function reparenting(title: string, operations: Operation[]): Choice {
  return choice("reparent", title, "It repairs the graph of parents.", operations);
}
