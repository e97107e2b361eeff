import { isDeepStrictEqual } from "node:util";
import type { Snapshot } from "../brain";
import { isEpisode, isOpen, isWork, type Note, type NoteType } from "../notes/note";
import { type LooseLink, wantedPages } from "./links";
import type { HealthFinding } from "./metrics";
import { Twins } from "./twins";

const TELLING_TYPES = ["task", "epic", "project", "goal", "template"] as const;

const scopes = new WeakMap<Snapshot, HealthScope>();

/** A note that may have a finding, with what is known of it until it or a neighbour changes. */
export interface Suspect {
  readonly note: Note;
  readonly links: readonly LooseLink[];
  readonly isEmpty: boolean;
  readonly isOrphan: boolean;
}

/** What is remembered between two measurements of one brain, so that the second need not look at every note. */
export class HealthScope {
  /** The only notes that can have a finding. A note that changes is taken out, and judged afresh. */
  readonly suspects = new Map<string, Suspect>();
  /** The notes that should have a place: open work, and all else but episodes. */
  readonly living = new Set<string>();

  readonly twins: Twins;
  /** The paths of the notes of the types on which it depends what else is a fault. */
  private readonly typed = new Map(TELLING_TYPES.map((type) => [type as NoteType, new Set<string>()]));
  private readonly changed: Set<string>;
  private wanted = { links: [] as readonly HealthFinding[], pages: [] as readonly HealthFinding[] };
  private isNew = true;

  private constructor(private readonly brain: Snapshot) {
    this.changed = brain.watch();
    this.twins = new Twins(brain);
  }

  static of(brain: Snapshot): HealthScope {
    const scope = scopes.get(brain) ?? new HealthScope(brain);
    scopes.set(brain, scope);
    return scope;
  }

  has(type: (typeof TELLING_TYPES)[number]): boolean {
    return Boolean(this.typed.get(type)?.size);
  }

  /** The pages that these links await. They are ranked again only if a link has changed. */
  wantedBy(links: readonly HealthFinding[]): readonly HealthFinding[] {
    const known = this.wanted.links;
    const isSame = (a: HealthFinding, b?: HealthFinding): boolean => a === b || isDeepStrictEqual(a, b);
    if (links.length !== known.length || !links.every((link, at) => isSame(link, known[at])))
      this.wanted = { links, pages: wantedPages(links) };
    return this.wanted.pages;
  }

  /** The notes whose findings a change since the last call may have altered. At first, all. */
  takeAffected(): Note[] {
    const { brain, changed, isNew } = this;
    const affected = new Set(changed);
    if (isNew) for (const note of brain.notes.values()) this.classify(note);
    for (const path of changed) {
      const note = brain.notes.get(path);
      // The lines of a template do not count when texts are compared.
      if (note?.type === "template" || this.typed.get("template")?.has(path)) this.twins.forget();
      for (const set of [this.suspects, this.living, ...this.typed.values()]) set.delete(path);
      if (note) this.classify(note);
      else this.twins.notice(path, undefined);
      for (const { from, reference } of brain.edgesTo(path)) {
        if (["parent", "child", "container"].includes(reference.role)) affected.add(from);
      }
    }
    changed.clear();
    this.isNew = false;
    return isNew ? [...brain.notes.values()] : [...affected].flatMap((path) => brain.notes.get(path) ?? []);
  }

  private classify(note: Note): void {
    if (isWork(note) ? isOpen(note) : !isEpisode(note)) this.living.add(note.path);
    this.typed.get(note.type)?.add(note.path);
    this.twins.notice(note.path, note);
  }
}
