/**
 * The `sweep` phase asks one question about each sort of fault in the task graph that only the person can settle: loops
 * of parents, parents that do not exist, and vague tasks.
 */

import { counted, DATE_UNKNOWN, daysBetween, fold, once, parseDay } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { isConflictCopy, isKnowledge, isOpen, isWork, type Note } from "../../brain/notes/note";
import { parentCycles } from "../../brain/tree";
import { type FieldValue, firstText, isTrue } from "../../markdown";
import type { Choice, Operation } from "../../review/proposal";
import { canEdit, choice, set } from "../shared/changes";
import { lastChange, notesWhere, roughLastChange } from "../shared/notes";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { askAbout, pendingQuestions, type QuestionGroup, type QuestionItem } from "../shared/questions";
import { closing } from "./closing";
import { type TaskContext, taskContext } from "./context";
import { mayBeNamed } from "./left-alone";
import { withOneLetterDropped } from "./likeness";
import { isVague } from "./misfiled";
import { parentNamer, unlisting } from "./parents";

/** An answer to these would only set a flag, so they are asked only where the focus is on them. */
const ONLY_BY_FOCUS = new Map([
  [misplacedTasks, /orphan/i],
  [unlinkedKnowledge, /knowledge/i],
]);

export const sweep: Phase = {
  name: "sweep",
  section: "Pruned",
  lightest: "nap",
  focus: /sweep|orphan|vague|stale knowledge|\btasks? only|graph/,
  needs: "tasks",
  async run(cycle: PhaseContext): Promise<PhaseResult> {
    const context = taskContext(cycle);
    for (const find of [parentLoops, brokenParents, misplacedTasks, unlinkedKnowledge, vagueTasks]) {
      const group = find(context);
      const items = group.items.filter(({ note }) => !context.queue.holds(note.path) && !context.exemptionOf(note));
      if (items.length > 0) context.remark(group.title(items.length));
      if (ONLY_BY_FOCUS.get(find)?.test(context.scope.focus ?? "") ?? true)
        await askAbout({ ...group, items }, context);
    }
    return resultOf(context.proposed());
  },
};

function misplacedTasks(context: TaskContext): QuestionGroup {
  const { brain, health, graph } = context;
  const namedParent = parentNamer(context);
  const hasPlaces = context.containers.some((note) => graph.staysOpen(note));
  const isBeingPlaced = (note: Note): boolean =>
    isTrue(note.fields.refile) || graph.getsParent(note) || namedParent(note) !== undefined;
  const found = hasPlaces ? [...health.findings.wrong_parent_count, ...health.findings.orphan_count] : [];
  return {
    by: "orphans",
    title: (count) => `${counted(count, "task is", "tasks are")} orphaned or under the wrong kind of parent`,
    reason:
      "A task that is under no epic is missed when you plan by epic. Flag it, and the next cycle finds it a parent.",
    worth: 0.3,
    items: found.flatMap(({ path, detail }) => {
      const note = brain.notes.get(path);
      // Where there are no epics, a task that stands alone is normal.
      const isNormal = note?.type === "task" && health.findings.flat_tasks[0]?.normal;
      if (!note || !isWork(note) || !isOpen(note) || isNormal || isBeingPlaced(note)) return [];
      // An orphan that a pending change refers to is about to be none.
      if (!detail && graph.isPointedAt(note)) return [];
      const choices = (): Choice[] => flagging(note, "refile", true, `Flag “${note.title}” for refiling`);
      return [{ note, detail: detail ? `directly under “${detail}”` : "no parent and no links", choices }];
    }),
    forAll: { refile: "Flag all # tasks for refiling" },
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
      .map((note) => ({
        note,
        detail: touched(note) ? `last touched on ${touched(note)}` : DATE_UNKNOWN,
        choices: (): Choice[] => flagging(note, "last_reviewed", today, `Mark “${note.title}” as reviewed`),
      })),
    worth: 0.2,
    forAll: { last_reviewed: "Mark all # notes as reviewed" },
  };
}

function vagueTasks(context: TaskContext): QuestionGroup {
  const questions = ["verify-stale", "misfiled"].flatMap((phase) => pendingQuestions(phase, context));
  const asked = new Set(questions.flatMap(({ targets }) => targets));
  return {
    by: "vague-tasks",
    title: (count) => `${counted(count, "task is", "tasks are")} too vague to act on`,
    reason: "Neither the title nor the body says what to do, so nobody can pick them up.",
    worth: 0.35,
    items: context.openWork
      .filter((note) => note.type === "task" && !isTrue(note.fields.needs_triage) && isVague(note, context))
      .filter((note) => !asked.has(note.path) && context.brain.childrenOf(note.path).length === 0)
      // Whoever has refused to archive it has said that it means something.
      .filter((note) => !context.queue.isDeclined(closing("archive", note, "", context)))
      .map((note) => ({
        note,
        detail: context.brain.created(note) && `from ${context.brain.created(note)}`,
        choices: (): Choice[] => [
          { ...closing("archive", note, "Too vague to act on.", context), action: "archive" },
          ...flagging(note, "needs_triage", true, `Flag “${note.title}” for triage`),
        ],
      })),
    forAll: { needs_triage: "Flag all # tasks for triage", archive: "Archive all # tasks" },
  };
}

/** The choice that sets one key, where the note can be edited. Its action is that key. */
function flagging(note: Note, key: string, value: FieldValue, title: string): Choice[] {
  if (!canEdit(note)) return [];
  return [{ ...choice("reclassify", title, `Sets \`${key}: ${value}\`.`, [set(note, key, value)]), action: key }];
}

function parentLoops({ brain, exemptionOf }: TaskContext): QuestionGroup {
  return {
    by: "parent-cycles",
    title: (count) => `${counted(count, "loop")} of parents`,
    reason: "Each of these is its own ancestor, so its tree has no top. Taking one parent away opens a loop.",
    worth: 0.8,
    forAll: { open: "Open all # loops, each at the task with the most children" },
    items: parentCycles(brain).map((cycle) => ({
      note: cycle.find((note) => !exemptionOf(note)) ?? (cycle[0] as Note),
      detail: cycle.map(({ path }) => path).join(" → "),
      choices: (): Choice[] =>
        cycle
          .filter((note) => !exemptionOf(note))
          .sort((a, b) => brain.childrenOf(b.path).length - brain.childrenOf(a.path).length)
          .slice(0, 5)
          .map((note, at) => {
            const children = counted(brain.childrenOf(note.path).length, "child", "children");
            const reason = `It becomes the top, and keeps its ${children}.`;
            const change = choice(
              "reparent",
              `Take “${note.title}” from under its parent`,
              reason,
              detaching(note, brain),
            );
            return at === 0 ? { ...change, action: "open" } : change;
          }),
    })),
  };
}

function detaching(note: Note, brain: Snapshot): Operation[] {
  const key = brain.edgesFrom(note.path).find(({ reference, to }) => reference.role === "parent" && to)?.reference.key;
  return [...(key ? [set(note, key, null)] : []), ...unlisting(note, brain)];
}

/** Open tasks whose parent is found under no name. One that is found under a former name is `tidy`'s to mend. */
function brokenParents(context: TaskContext): QuestionGroup {
  const { brain, graph } = context;
  const guess = once(() => guesser(brain));
  // Where the tool lists every task, one needs no parent, and a flag would only be a key that the tool does not know.
  const refiles = !brain.layout.listsNotes;
  const items = context.openWork.flatMap((note): QuestionItem[] => {
    const edge = brain.edgesFrom(note.path).find(({ reference }) => reference.role === "parent");
    if (!edge || edge.to || brain.surroundings.leadsSomewhere(edge) || graph.getsParent(note) || !canEdit(note))
      return [];
    const { target, key = brain.layout.keys.parent } = edge.reference;
    const found = guess()(target);
    const mayHold = found && mayBeNamed(context.exemptionOf(found)) && !graph.isWithin(found, note);
    const match = mayHold ? graph.successorOf(found) : undefined;
    const detail = match
      ? `“${target}” is probably ${match.id ?? match.path}, “${match.title}”`
      : `nothing is called “${target}”`;
    const moving = (parent: Note): Choice => ({
      ...choice("reparent", `Move “${note.title}” under “${parent.title}”`, `Its name is nearly “${target}”.`),
      operations: [set(note, key, brain.layout.reference(parent, note.path, brain))],
      action: "move",
    });
    const dropping: Choice = {
      ...choice(
        "reparent",
        `Drop the parent of “${note.title}”${refiles ? " and flag it for refiling" : ""}`,
        refiles ? "The next cycle looks for another." : "It then stands by itself.",
      ),
      operations: [set(note, key, null), ...(refiles ? [set(note, "refile", true)] : [])],
      action: "drop",
    };
    return [{ note, detail, choices: () => (match ? [moving(match), dropping] : [dropping]) }];
  });
  return {
    by: "broken-parents",
    title: (count) => `${counted(count, "task names", "tasks name")} a parent that does not exist under that name`,
    reason: "The parent may have been renamed or removed. Until that is mended, the task shows under no parent.",
    worth: 0.7,
    items,
    forAll: {
      move: "Write the suggested parent in all # tasks",
      drop: `Drop the parent of all # tasks${refiles ? " and flag them for refiling" : ""}`,
    },
  };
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
