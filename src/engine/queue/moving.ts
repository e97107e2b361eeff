/** Moving one task to another parent on request. */

import { Refusal } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { isOpen, isWork, type Note, type NoteType } from "../../brain/notes/note";
import { documentOf } from "../../brain/text-indexes";
import { descendantsOf } from "../../brain/tree";
import { set } from "../../phases/shared/changes";
import { reparentDraft } from "../../phases/tasks/parents";
import { type Draft, isPrecondition, type Proposal } from "../../review/proposal";
import { rankParents } from "../../search";
import { noteAt, type OpenBrain } from "../open/open-brain";
import type { QueueItem } from "../types/engine";
import type { ParentOption } from "../types/queries";
import { request } from "./enqueue";
import { StoredQueue } from "./stored-queue";

/** In the order in which they are offered. */
const PARENT_TYPES: readonly NoteType[] = ["epic", "project", "goal", "task"];

export function parentsFor(open: OpenBrain, path: string): ParentOption[] {
  const { brain } = open;
  const task = noteAt(open, path);
  const barred = new Set([task, brain.parentOf(path), ...descendantsOf(brain, path)]);
  const mayBeParent = (note: Note | undefined): note is Note =>
    note !== undefined &&
    isOpen(note) &&
    !barred.has(note) &&
    PARENT_TYPES.includes(note.type) &&
    (note.type !== "task" || brain.childrenOf(note.path).length > 0);
  const ranked = rankParents(
    open.index("work"),
    documentOf(task),
    (key) => brain.parentOf(key)?.path,
    (key) => mayBeParent(brain.notes.get(key)),
  );
  const votes = new Map(ranked.map((each) => [each.key, each]));
  // Where there are epics, a task directly under a project or goal is a fault, so those come last.
  const wantsEpic = task.type === "task" && [...brain.notes.values()].some(({ type }) => type === "epic");
  const score = (note: Note): number => (wantsEpic && !isWork(note) ? -1 : (votes.get(note.path)?.score ?? 0));
  const tier = (note: Note): number => PARENT_TYPES.indexOf(note.type);
  return [...brain.notes.values()]
    .filter(mayBeParent)
    .sort((a, b) => score(b) - score(a) || tier(a) - tier(b) || a.title.localeCompare(b.title))
    .map(({ path, title, type }) => {
      const voters = (votes.get(path)?.voters ?? []).filter((voter) => voter !== path);
      return { path, title, type, alike: voters.flatMap((voter) => brain.notes.get(voter)?.title ?? []) };
    });
}

export function reparent(open: OpenBrain, path: string, to: string, replaces?: Proposal): Promise<QueueItem> {
  const [task, parent] = [noteAt(open, path), noteAt(open, to)];
  const draft = moveDraft(task, parent, "You chose this parent.", open.brain);
  // Two pending moves of one task would outdate each other.
  const rival = [...new StoredQueue(open).pending.values()].find((each) => movedBy(each) === task.path);
  return request(open, () => draft, replaces ?? rival);
}

export function repoint(open: OpenBrain, id: string, parent: string): Promise<QueueItem> {
  const proposal = new StoredQueue(open).find(id);
  const task = movedBy(proposal);
  if (task === undefined) throw new Refusal(`${proposal.id} does not move one task under a parent.`);
  return reparent(open, task, parent, proposal);
}

/** The same move as a cycle would propose, for the person or an agent. It clears a `refile` flag too. */
export function moveDraft(task: Note, parent: Note, reason: string, brain: Snapshot): Draft {
  if (!isOpen(parent)) throw new Refusal(`${parent.path} is ${parent.status}. Choose an open parent.`);
  return reparentDraft(task, parent, reason, brain, "refile" in task.fields ? [set(task, "refile", null)] : []);
}

/** The one task that a proposal moves. A move starts by changing it; what follows keeps other notes in step. */
export function movedBy({ kind, operations: [first, ...rest] }: Proposal): string | undefined {
  const movesOthers = rest.some((each) => each.op === "set" && each.path !== first?.path && !isPrecondition(each));
  return kind === "reparent" && !movesOthers ? first?.path : undefined;
}
