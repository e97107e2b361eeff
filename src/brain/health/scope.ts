import type { Snapshot } from "../brain";
import { isEpisode, isOpen, isWork, type Note } from "../notes/note";

const scopes = new WeakMap<Snapshot, HealthScope>();

/** What is remembered between two measurements of one brain, so that the second need not look at every note. */
export class HealthScope {
  /** The only notes that can have a finding. A note that changes is taken out, and judged afresh. */
  readonly suspects = new Set<string>();
  /** The notes that count for the score: open work, and all else but episodes. */
  readonly scored = new Set<string>();
  /** One member of each loop of parents. */
  loops: readonly Note[] = [];
  private readonly epics = new Set<string>();
  private readonly changed: Set<string>;
  private isNew = true;

  private constructor(private readonly brain: Snapshot) {
    this.changed = brain.watch();
  }

  static of(brain: Snapshot): HealthScope {
    const scope = scopes.get(brain) ?? new HealthScope(brain);
    scopes.set(brain, scope);
    return scope;
  }

  get hasEpics(): boolean {
    return this.epics.size > 0;
  }

  /** The notes whose findings a change since the last call may have altered. At first, all. */
  takeAffected(): Note[] {
    const { brain, changed, isNew } = this;
    const affected = new Set(changed);
    if (isNew) for (const note of brain.notes.values()) this.classify(note);
    for (const path of changed) {
      for (const set of [this.suspects, this.scored, this.epics]) set.delete(path);
      const note = brain.notes.get(path);
      if (note) this.classify(note);
      for (const { from, reference } of brain.edgesTo(path)) {
        if (["parent", "child", "container"].includes(reference.role)) affected.add(from);
      }
    }
    changed.clear();
    this.isNew = false;
    return isNew ? [...brain.notes.values()] : [...affected].flatMap((path) => brain.notes.get(path) ?? []);
  }

  private classify(note: Note): void {
    if (isWork(note) ? isOpen(note) : !isEpisode(note)) this.scored.add(note.path);
    if (note.type === "epic") this.epics.add(note.path);
  }
}
