import { addTo } from "../../base/grouping";
import { isOpen, type Note } from "../../brain/notes/note";
import { statusNamed } from "../../brain/notes/vocabulary";
import { listOf } from "../../markdown/fields";
import { vacatesPath } from "../../review/operations";
import type { Draft, Proposal } from "../../review/proposal";
import { canEdit, isParentKey } from "../shared/changes";
import { noteNamedBy } from "../shared/notes";
import type { Admission, PhaseContext } from "../shared/phase";

const WAITS_FOR = new Set(["depends_on", "soft_depends_on", "dependencies"]);
const BLOCKS = new Set(["blocks", "soft_blocks"]);

type Links = Map<string, string[]>;

/**
 * The task graph with every pending change laid over it, old edges kept beside new ones. What makes no loop here makes
 * none under any subset of the queue. A phase proposes through it, so that it stays current.
 */
export class PendingGraph {
  private readonly parents: Links = new Map();
  private readonly dependencies: Links = new Map();
  /** Both ways between a duplicate and its survivor, which a merge makes one node. */
  private readonly twins: Links = new Map();
  private readonly successors = new Map<string, Note>();
  private readonly ending = new Set<string>();
  private readonly moving = new Set<string>();
  private readonly pointedAt = new Set<string>();

  constructor(readonly context: PhaseContext) {
    for (const proposal of context.queue.pending.values()) this.absorb(proposal);
  }

  async propose(draft: Draft): Promise<Admission> {
    const admission = await this.context.propose(draft);
    const proposal = admission.status === "queued" && this.context.queue.pending.get(admission.id);
    if (proposal) this.absorb(proposal);
    return admission;
  }

  /** Whether a phase may change this note. */
  isFree(note: Note): boolean {
    return canEdit(note) && !this.context.queue.holds(note.path) && !this.ending.has(note.path);
  }

  /** Open now, and after everything pending. */
  staysOpen(note: Note): boolean {
    return isOpen(note) && !this.ending.has(note.path);
  }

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
    return this.reaches(note.path, root.path, (path) => [
      ...[this.context.brain.parentOf(path)?.path ?? []].flat(),
      ...(this.parents.get(path) ?? []),
    ]);
  }

  /** Whether `note` is `other`, or waits for it by any chain of dependencies. */
  waitsFor(note: Note, other: Note): boolean {
    const { brain } = this.context;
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

  private absorb({ kind, operations }: Proposal): void {
    const { brain } = this.context;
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
        if (isParent) link(this.parents, note, target);
        else if (WAITS_FOR.has(key)) link(this.dependencies, note, target);
        else if (BLOCKS.has(key)) link(this.dependencies, target, note);
        else {
          this.successors.set(note.path, target);
          link(this.twins, note, target);
          link(this.twins, target, note);
        }
      }
    }
  }
}

function link(links: Links, from: Note, to: Note): void {
  addTo(links, from.path, to.path);
}
