/**
 * The six phases in this folder look after tasks. `dedupe` merges duplicates, `verify-stale` finds old tasks that were
 * done, `misfiled` finds notes that are no tasks, `sweep` asks about faults in the graph, and `refile` and `maintain`
 * find parents. Code settles what is obvious, a model judges the rest, and the person is asked where doubt remains.
 */

import { addTo } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { isOpen, isWork, type Note } from "../../brain/notes/note";
import { statusNamed } from "../../brain/notes/vocabulary";
import { listOf } from "../../markdown";
import { vacatesPath } from "../../review/operations";
import type { Draft, Proposal } from "../../review/proposal";
import { canEdit, isParentKey } from "../shared/changes";
import { noteNamedBy, notesWhere } from "../shared/notes";
import { describeQueued } from "../shared/pending";
import { type Admission, deadline, type PhaseContext, perCycle, type QueueView } from "../shared/phase";
import { type Exemption, exemptionFinder, exemptionRemarks, mayBeNamed } from "./left-alone";

/** A task phase's context, with what all six share. */
export interface TaskContext extends PhaseContext {
  readonly graph: PendingGraph;
  /** Why a note is left alone, if it is. */
  readonly exemptionOf: (note: Note) => Exemption | undefined;
  /** The open tasks and epics, less those that are left alone. */
  readonly openWork: readonly Note[];
  /** The notes that others may be put under: see `isContainer`. */
  readonly containers: readonly Note[];
  /** Whether the minutes that `dedupe`, `verify-stale` and `misfiled` share have run out. */
  readonly isLate: () => boolean;
  /** A sentence on what this phase has proposed so far. */
  readonly proposed: () => string;
}

const common = perCycle((context) => {
  const { brain, shared } = context;
  const exemptionOf = exemptionFinder(brain);
  const open = notesWhere(brain, (note) => isWork(note) && isOpen(note));
  // This is said once, by whichever task phase runs first. An agent may read the report, so it names nothing private.
  for (const remark of exemptionRemarks(shared.only(open.filter(exemptionOf)), exemptionOf)) context.remark(remark);
  return {
    graph: new PendingGraph(brain, context.queue, exemptionOf),
    exemptionOf,
    openWork: open.filter((note) => !exemptionOf(note)),
    containers: notesWhere(brain, (note) => isContainer(note, brain)),
    isLate: deadline(context, context.settings.taskMinutes),
  };
});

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

const WAITS_FOR = new Set(["depends_on", "soft_depends_on", "dependencies"]);
const BLOCKS = new Set(["blocks", "soft_blocks"]);

type Links = Map<string, string[]>;

/**
 * The task graph with every pending change laid over it, and the old edges kept beside the new ones. So a change that
 * makes no loop here makes none in the brain, whichever proposals the person accepts.
 */
class PendingGraph {
  private readonly parents: Links = new Map();
  private readonly dependencies: Links = new Map();
  /** A duplicate and its survivor lead to each other here, since a merge makes them one task. */
  private readonly twins: Links = new Map();
  private readonly successors = new Map<string, Note>();
  /** The notes that would be closed, moved, deleted or given another type. */
  private readonly ending = new Set<string>();
  private readonly moving = new Set<string>();
  private readonly pointedAt = new Set<string>();
  private readonly absorbed = new Set<string>();

  constructor(
    private readonly brain: Snapshot,
    private readonly queue: QueueView,
    private readonly exemptionOf: TaskContext["exemptionOf"],
  ) {}

  /** Takes in the proposals that have been queued since the last call. */
  update(): void {
    if (this.absorbed.size === this.queue.pending.size) return;
    for (const proposal of this.queue.pending.values()) if (!this.absorbed.has(proposal.id)) this.absorb(proposal);
  }

  /** Whether a phase may change this note. */
  isFree(note: Note): boolean {
    return canEdit(note) && !this.queue.holds(note.path) && !this.ending.has(note.path) && !this.exemptionOf(note);
  }

  /** Surely open now and after everything pending, so that other tasks may be made to name it. */
  staysOpen(note: Note): boolean {
    return isOpen(note) && !this.ending.has(note.path) && mayBeNamed(this.exemptionOf(note));
  }

  /** Whether a pending proposal gives it a parent. */
  getsParent(note: Note): boolean {
    return this.parents.has(note.path);
  }

  /** Whether a pending proposal other than a merge gives it a parent. */
  isMoving(note: Note): boolean {
    return this.moving.has(note.path);
  }

  /** Whether a pending proposal writes a reference to it, or edits it where closing it would move its file. */
  isPointedAt(note: Note): boolean {
    return this.pointedAt.has(note.path);
  }

  /** The note itself, or its survivor in a pending merge. */
  readonly successorOf = (note: Note): Note => this.successors.get(note.path) ?? note;

  /** Whether `note` is `root`, or may come to lie beneath it. */
  isWithin(note: Note, root: Note): boolean {
    const parentsOf = (path: string): string[] =>
      (this.parents.get(path) ?? []).concat(this.brain.parentOf(path)?.path ?? []);
    return this.reaches(note.path, root.path, parentsOf);
  }

  /** Whether `note` is `other`, or waits for it by any chain of dependencies. */
  waitsFor(note: Note, other: Note): boolean {
    const { brain } = this;
    return this.reaches(note.path, other.path, (path) => [
      ...brain.edgesFrom(path).flatMap(({ reference, to }) => (to && WAITS_FOR.has(reference.key ?? "") ? [to] : [])),
      ...brain.edgesTo(path).flatMap(({ reference, from }) => (BLOCKS.has(reference.key ?? "") ? [from] : [])),
      ...(this.dependencies.get(path) ?? []),
    ]);
  }

  private reaches(start: string, goal: string, next: (path: string) => string[]): boolean {
    const reached = new Set([start]);
    for (const path of reached) for (const each of [...next(path), ...(this.twins.get(path) ?? [])]) reached.add(each);
    return reached.has(goal);
  }

  private absorb({ id, kind, operations }: Proposal): void {
    this.absorbed.add(id);
    const { brain } = this;
    for (const operation of operations) {
      const note = brain.notes.get(operation.path);
      if (!note) continue;
      if (vacatesPath(operation)) this.ending.add(note.path);
      if (operation.op !== "set" && operation.op !== "list") continue;
      if (brain.layout.closing.archivePath) this.pointedAt.add(note.path);
      const { key } = operation;
      const held = listOf(note.fields[key]);
      const written = operation.op === "set" ? listOf(operation.value) : operation.add;
      const added = written.filter((value) => !held.includes(value));
      const closes = key === "status" && statusNamed(added[0]) !== "in-progress";
      if ((closes || key === "type") && added.length > 0) this.ending.add(note.path);
      const isParent = isParentKey(key, note, brain);
      if (!isParent && key !== "superseded_by" && !WAITS_FOR.has(key) && !BLOCKS.has(key)) continue;
      for (const target of added.flatMap((value) => noteNamedBy(value, note, brain) ?? [])) {
        this.pointedAt.add(target.path);
        if (isParent && kind !== "merge") this.moving.add(note.path);
        if (isParent) addTo(this.parents, note.path, target.path);
        else if (WAITS_FOR.has(key)) addTo(this.dependencies, note.path, target.path);
        else if (BLOCKS.has(key)) addTo(this.dependencies, target.path, note.path);
        else {
          this.successors.set(note.path, target);
          addTo(this.twins, note.path, target.path);
          addTo(this.twins, target.path, note.path);
        }
      }
    }
  }
}
