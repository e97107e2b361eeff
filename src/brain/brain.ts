import type { Decoded } from "./decode";
import type { Layout } from "./layouts/layout";
import { fold, stemOf } from "./names";
import type { Note, Problem, Reference } from "./note";
import { parseNote } from "./parse-note";
import { type Match, Resolver } from "./resolver";

/** A reference with what it resolves to, if anything. */
export interface Edge {
  readonly from: string;
  readonly reference: Reference;
  readonly to: string | undefined;
  readonly match: Match | undefined;
}

/** What the notes cannot tell about the folder that they are in. */
export interface Surroundings {
  /** Folders and links that could not be followed. */
  readonly problems: readonly Problem[];
  /** Days from git, else from the file. */
  datesOf(path: string): { readonly created: string; readonly modified: string };
  /** Whether a link that finds no note leads to something else that is real, such as an attachment. */
  leadsSomewhere(edge: Edge): boolean;
}

/** A brain as phases see it: notes and their graph, with no way to change either. */
export interface Snapshot {
  readonly layout: Layout;
  readonly surroundings: Surroundings;
  readonly notes: ReadonlyMap<string, Note>;
  resolve(target: string, from: string): Note | undefined;
  edgesFrom(path: string): readonly Edge[];
  edgesTo(path: string): readonly Edge[];
  /** Only a parent that resolves. */
  parentOf(path: string): Note | undefined;
  childrenOf(path: string): Note[];
  created(note: Note): string;
  modified(note: Note): string;
  /** The day that an episode is about: for a finished task, the day it was finished. */
  dateOf(note: Note): string;
}

const NO_EDGES: readonly Edge[] = [];

export class Brain implements Snapshot {
  private readonly byPath = new Map<string, Note>();
  private readonly resolver: Resolver;
  private readonly outgoing = new Map<string, Edge[]>();
  private readonly incoming = new Map<string, Edge[]>();
  /** Counts changes, so that what is derived from the brain can tell when it is out of date. */
  version = 0;

  constructor(
    readonly layout: Layout,
    readonly surroundings: Surroundings,
    notes: Iterable<Note>,
  ) {
    for (const note of notes) this.byPath.set(note.path, note);
    this.resolver = new Resolver(this.byPath, layout.respell);
    for (const note of this.byPath.values()) this.connect(note);
  }

  get notes(): ReadonlyMap<string, Note> {
    return this.byPath;
  }

  resolve(target: string, from: string): Note | undefined {
    return this.byPath.get(this.resolver.resolve({ target, isPath: false }, from)?.path ?? "");
  }

  edgesFrom(path: string): readonly Edge[] {
    return this.outgoing.get(path) ?? NO_EDGES;
  }

  edgesTo(path: string): readonly Edge[] {
    return this.incoming.get(path) ?? NO_EDGES;
  }

  parentOf(path: string): Note | undefined {
    for (const { reference, to } of this.edgesFrom(path)) {
      if (reference.role === "parent" && to !== undefined) return this.byPath.get(to);
    }
    let lister: string | undefined;
    for (const { reference, from } of this.edgesTo(path)) {
      if (reference.role === "child" && (lister === undefined || from < lister)) lister = from;
    }
    return lister === undefined ? undefined : this.byPath.get(lister);
  }

  childrenOf(path: string): Note[] {
    const named = new Set<string>();
    for (const edge of this.edgesTo(path)) if (edge.reference.role === "parent") named.add(edge.from);
    for (const edge of this.edgesFrom(path)) if (edge.reference.role === "child" && edge.to) named.add(edge.to);
    return [...named].sort().flatMap((child) => (this.parentOf(child)?.path === path && this.byPath.get(child)) || []);
  }

  created(note: Note): string {
    return note.created ?? this.surroundings.datesOf(note.path).created;
  }

  modified(note: Note): string {
    return note.modified ?? this.surroundings.datesOf(note.path).modified;
  }

  dateOf(note: Note): string {
    return note.date ?? (note.type === "daily" || note.type === "meeting" ? this.created(note) : this.modified(note));
  }

  /** Takes in new texts; an absent one removes its note. The result equals a brain read afresh. */
  update(files: ReadonlyMap<string, Decoded | undefined>): void {
    const changed = [...files].filter(([path, file]) => {
      const note = this.byPath.get(path);
      return file?.text !== note?.text || (file !== undefined && !(file.editable && note?.editable));
    });
    if (changed.length === 0) return;
    this.replace(new Map(changed.map(([path, file]) => [path, file && parseNote(path, file, this.layout)])));
    this.version++;
  }

  /** Looks at the brain as it would be with these texts. `look` must not wait for anything. */
  trial<Result>(texts: ReadonlyMap<string, string | undefined>, look: (brain: Snapshot) => Result): Result {
    const originals = new Map([...texts.keys()].map((path) => [path, this.byPath.get(path)]));
    const parse = (path: string, text: string | undefined): Note | undefined =>
      text === undefined ? undefined : parseNote(path, { text, editable: true }, this.layout);
    this.replace(new Map([...texts].map(([path, text]) => [path, parse(path, text)])));
    try {
      return look(this);
    } finally {
      this.replace(originals);
    }
  }

  /** A copy that later updates do not reach. */
  copy(): Brain {
    return new Brain(this.layout, this.surroundings, this.byPath.values());
  }

  private replace(notes: ReadonlyMap<string, Note | undefined>): void {
    const renamed = new Set<string>();
    for (const [path, note] of notes) {
      const old = this.byPath.get(path);
      this.disconnect(path);
      if (note) this.byPath.set(path, note);
      else this.byPath.delete(path);
      if (old && note && namesOf(old) === namesOf(note)) continue;
      this.resolver.replace(old, note);
      renamed.add(fold(stemOf(path)));
    }
    if (renamed.size > 0) this.resolveAgain(renamed);
    for (const note of notes.values()) if (note) this.connect(note);
  }

  /** A link matched by its file's name can be taken away only by a file of that name. Any other may have moved. */
  private resolveAgain(stems: ReadonlySet<string>): void {
    const contested = new Set([...stems].flatMap((stem) => this.resolver.filesCalled(stem)));
    const moved: Note[] = [];
    for (const [path, edges] of this.outgoing) {
      const hasMoved = edges.some((edge) => {
        if (edge.match === "file" && edge.to && !contested.has(edge.to) && this.byPath.has(edge.to)) return false;
        const found = this.resolver.resolve(edge.reference, path);
        return found?.path !== edge.to || found?.match !== edge.match;
      });
      const note = hasMoved && this.byPath.get(path);
      if (note) moved.push(note);
    }
    for (const note of moved) {
      this.disconnect(note.path);
      this.connect(note);
    }
  }

  private connect(note: Note): void {
    const edges = note.references.map((reference): Edge => {
      const found = this.resolver.resolve(reference, note.path);
      return { from: note.path, reference, to: found?.path, match: found?.match };
    });
    this.outgoing.set(note.path, edges);
    for (const edge of edges) {
      if (edge.to === undefined) continue;
      const others = this.incoming.get(edge.to);
      if (others) others.push(edge);
      else this.incoming.set(edge.to, [edge]);
    }
  }

  private disconnect(path: string): void {
    for (const { to } of this.edgesFrom(path)) {
      if (to !== undefined)
        this.incoming.set(
          to,
          this.edgesTo(to).filter((edge) => edge.from !== path),
        );
    }
    this.outgoing.delete(path);
  }
}

function namesOf(note: Note): string {
  return JSON.stringify([note.title, note.identifiers, note.aliases]);
}
