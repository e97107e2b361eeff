/** The parents and dependencies of tasks, as they may be once pending proposals are accepted. */

import { addTo } from "../../base/grouping";
import type { Snapshot } from "../../brain/brain";
import { isOpen, type Note } from "../../brain/notes/note";
import { statusNamed } from "../../brain/notes/vocabulary";
import { listOf } from "../../markdown/fields";
import { vacatesPath } from "../../review/operations";
import type { Proposal } from "../../review/proposal";
import { canEdit, isParentKey } from "../shared/changes";
import { noteNamedBy } from "../shared/notes";
import type { QueueView } from "../shared/phase";

const WAITS_FOR = new Set(["depends_on", "soft_depends_on", "dependencies"]);
const BLOCKS = new Set(["blocks", "soft_blocks"]);

type Links = Map<string, string[]>;

/**
 * The task graph with every pending change laid over it, and the old edges kept beside the new ones. So a change that
 * makes no loop here makes none in the brain, whichever proposals the person accepts.
 */
export class PendingGraph {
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
  ) {}

  /** Takes in the proposals that have been queued since the last call. */
  update(): void {
    if (this.absorbed.size === this.queue.pending.size) return;
    for (const proposal of this.queue.pending.values()) if (!this.absorbed.has(proposal.id)) this.absorb(proposal);
  }

  /** Whether a phase may change this note. */
  isFree(note: Note): boolean {
    return canEdit(note) && !this.queue.holds(note.path) && !this.ending.has(note.path);
  }

  /** Open now, and after everything pending. */
  staysOpen(note: Note): boolean {
    return isOpen(note) && !this.ending.has(note.path);
  }

  /** Whether a pending proposal gives it a parent. */
  getsParent(note: Note): boolean {
    return this.parents.has(note.path);
  }

  /** Whether a pending proposal other than a merge gives it a parent. */
  isMoving(note: Note): boolean {
    return this.moving.has(note.path);
  }

  /** Whether a pending proposal writes a reference to it. */
  isPointedAt(note: Note): boolean {
    return this.pointedAt.has(note.path);
  }

  /** The note itself, or its survivor in a pending merge. */
  readonly successorOf = (note: Note): Note => this.successors.get(note.path) ?? note;

  /** Whether `note` is `root`, or may come to lie beneath it. */
  isWithin(note: Note, root: Note): boolean {
    const parentsOf = (path: string): string[] =>
      [this.brain.parentOf(path)?.path ?? [], this.parents.get(path) ?? []].flat();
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
      const { key } = operation;
      const held = listOf(note.fields[key]);
      const added = (operation.op === "set" ? listOf(operation.value) : operation.add).filter(
        (value) => !held.includes(value),
      );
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
