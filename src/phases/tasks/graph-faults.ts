/** Faults in the names and parents of notes, each kind as one group. */

import { addTo } from "../../base/grouping";
import { fold } from "../../base/names";
import { counted } from "../../base/wording";
import type { Snapshot } from "../../brain/brain";
import { isOpen, isWork, type Note } from "../../brain/notes/note";
import { documentOf } from "../../brain/text-indexes";
import { parentCycles } from "../../brain/tree";
import type { Choice, Operation } from "../../review/proposal";
import { canEdit, set } from "../shared/changes";
import type { Member, QuestionGroup } from "../shared/questions";
import { unlisting } from "./parents";
import type { PendingGraph } from "./pending-graph";

const SAME_SUBJECT = 0.2;

export function loops({ context: { brain } }: PendingGraph): QuestionGroup {
  return {
    by: "parent-cycles",
    title: (count) => `${counted(count, "loop")} of parents`,
    reason: "Each of these is its own ancestor. Taking one parent away opens a loop.",
    members: parentCycles(brain).map((cycle) => ({
      note: cycle[0] as Note,
      detail: cycle.map(({ path }) => path).join(" → "),
      choices: (): Choice[] =>
        cycle
          .toSorted((a, b) => brain.childrenOf(b.path).length - brain.childrenOf(a.path).length)
          .slice(0, 5)
          .map((note) => reparenting(`Take “${note.title}” from under its parent`, detaching(note, brain))),
    })),
  };
}

function detaching(note: Note, brain: Snapshot): Operation[] {
  const key = brain.edgesFrom(note.path).find(({ reference, to }) => reference.role === "parent" && to)?.reference.key;
  return [...(key ? [set(note, key, null)] : []), ...unlisting(note, brain)];
}

/** Parents that resolve to nothing, or only through the layout's second try, as a former id prefix does. */
export function brokenParents(graph: PendingGraph): QuestionGroup {
  const { brain } = graph.context;
  let guess: ((target: string) => Note | undefined) | undefined;
  const repairs = new Map<Note, Operation>();
  const members: Member[] = [];
  for (const note of brain.notes.values()) {
    const edge = isWork(note) && brain.edgesFrom(note.path).find(({ reference }) => reference.role === "parent");
    if (!edge || graph.getsParent(note) || (edge.to ? edge.match !== "respelled" : !isOpen(note))) continue;
    const { target, key = brain.layout.keys.parent } = edge.reference;
    if (!edge.to) guess ??= guesser(brain);
    const found = edge.to ? brain.notes.get(edge.to) : guess?.(target);
    const match = found && !graph.isWithin(found, note) ? graph.successorOf(found) : undefined;
    const repair = match && canEdit(note) && set(note, key, brain.layout.reference(match, note.path, brain));
    // A number may have been used again since, so the repair for all takes only parents on the same subject.
    const isAlike = match !== undefined && likeness(note, match, graph) >= SAME_SUBJECT;
    if (repair && (isAlike || !edge.to)) repairs.set(note, repair);
    members.push({
      note,
      detail: match
        ? `“${target}” ${isAlike || !edge.to ? "is probably" : "has the number, but not the subject, of"} ${match.id ?? match.path}, “${match.title}”`
        : `nothing is called “${target}”`,
      choices: (): Choice[] =>
        edge.to
          ? []
          : [
              ...(repair ? [reparenting(`Move “${note.title}” under “${match.title}”`, [repair])] : []),
              reparenting(`Drop the parent of “${note.title}” and flag it for refiling`, [
                set(note, key, null),
                set(note, "refile", true),
              ]),
            ],
    });
  }
  return {
    by: "broken-parents",
    title: (count) => `${counted(count, "task names", "tasks name")} a parent that does not exist under that name`,
    reason: "The parent may have been renamed or removed.",
    members,
    forAll(asked: readonly Member[]): Choice[] {
      const operations = asked.flatMap(({ note }) => repairs.get(note) ?? []);
      const isOffered = operations.length === 1 && asked.some(({ choices }) => choices?.().length === 2);
      return operations.length === 0 || isOffered
        ? []
        : [reparenting(`Write the suggested parent in ${counted(operations.length, "task")}`, operations)];
    },
  };
}

function likeness(task: Note, parent: Note, { context }: PendingGraph): number {
  return context.index("work").similar(documentOf(task), 1, (path) => path === parent.path)[0]?.score ?? 0;
}

/** Finds the one note whose id is the target but for its prefix, its separators or one character. */
function guesser(brain: Snapshot): (target: string) => Note | undefined {
  const spellings = (name: string): string[] => {
    const bare = fold(name).replace(/[-_ ]/g, "");
    const tail = /^[a-z]+[-_]0*(.*\d.*)$/.exec(fold(name))?.[1];
    const slips =
      bare.length >= 8 && bare.length <= 40 ? Array.from(bare, (_, at) => bare.slice(0, at) + bare.slice(at + 1)) : [];
    return [bare, ...(tail ? [`#${tail}`] : []), ...slips];
  };
  const table = new Map<string, Note | undefined>();
  for (const note of brain.notes.values()) {
    if (!isWork(note) && note.type !== "project") continue;
    const isParent = note.type !== "task" || brain.childrenOf(note.path).length > 0;
    for (const key of new Set(note.identifiers.flatMap((name) => spellings(name).slice(0, isParent ? undefined : 2))))
      table.set(key, table.has(key) ? undefined : note);
  }
  return (target: string): Note | undefined => spellings(target).flatMap((key) => table.get(key) ?? [])[0];
}

export function duplicateIds({ context: { brain } }: PendingGraph): QuestionGroup {
  const byId = new Map<string, Note[]>();
  for (const note of brain.notes.values()) if (note.id && note.type !== "template") addTo(byId, fold(note.id), note);
  return {
    by: "duplicate-ids",
    title: (count) => `${counted(count, "note repeats", "notes repeat")} the id of another`,
    reason: "A reference to such an id can reach the wrong note. Give one of each pair a new id.",
    members: [...byId.values()].flatMap(([first, ...others]) =>
      others.map((note) => ({ note, detail: `${note.id} is also the id of ${first?.path}` })),
    ),
  };
}

function reparenting(title: string, operations: Operation[]): Choice {
  return { kind: "reparent", title, reason: "It repairs the graph of parents.", evidence: [], operations };
}
