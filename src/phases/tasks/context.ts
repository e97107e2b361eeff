/**
 * The six phases in this folder look after tasks. `dedupe` merges duplicates, `verify-stale` finds old tasks that were
 * done, `misfiled` finds notes that are no tasks, `sweep` asks about faults in the graph, and `refile` and `maintain`
 * find parents. Code settles what is obvious, a model judges the rest, and the person is asked where doubt remains.
 */

import type { Snapshot } from "../../brain/brain";
import { isOpen, isWork, type Note } from "../../brain/notes/note";
import type { Draft } from "../../review/proposal";
import { notesWhere } from "../shared/notes";
import { describeQueued } from "../shared/pending";
import { type Admission, deadline, type PhaseContext, perCycle } from "../shared/phase";
import { PendingGraph } from "./pending-graph";

/** A task phase's context, with what all six share. */
export interface TaskContext extends PhaseContext {
  readonly graph: PendingGraph;
  /** The open tasks and epics. */
  readonly openWork: readonly Note[];
  /** The notes that others may be put under: see `isContainer`. */
  readonly containers: readonly Note[];
  /** Whether the minutes that `dedupe`, `verify-stale` and `misfiled` share have run out. */
  readonly isLate: () => boolean;
  /** A sentence on what this phase has proposed so far. */
  readonly proposed: () => string;
}

const common = perCycle((context) => ({
  graph: new PendingGraph(context.brain, context.queue),
  openWork: notesWhere(context.brain, (note) => isWork(note) && isOpen(note)),
  containers: notesWhere(context.brain, (note) => isContainer(note, context.brain)),
  isLate: deadline(context, context.settings.taskMinutes),
}));

/** Each task phase starts with this. Whatever it then proposes is added to the graph. */
export function taskContext(context: PhaseContext): TaskContext {
  const { graph } = common(context);
  graph.update();
  const propose = async (draft: Draft): Promise<Admission> => {
    const admission = await context.propose(draft);
    graph.update();
    return admission;
  };
  return { ...context, ...common(context), propose, proposed: describeQueued(context) };
}

/** An epic, a project, or a task that has children. */
export function isContainer(note: Note, brain: Snapshot): boolean {
  return note.type === "epic" || note.type === "project" || (isWork(note) && brain.childrenOf(note.path).length > 0);
}
