/**
 * A brain is a folder of Markdown notes. This folder reads one and answers questions about it: which note a link
 * means, what links where, what a claim may cite (`sources.ts`), and what may leave the machine (`shared-view.ts`).
 * Nothing here writes.
 */

import { type Decoded, type RoughDay, roughly } from "../base";
import { type Edge, Graph } from "./graph";
import type { Layout } from "./notes/layout";
import { canHoldWork, isEpisode, isWork, type Note, type Problem } from "./notes/note";
import { parseNote } from "./notes/parse-note";
import { Resolver } from "./resolver";
import type { UnreadFiles } from "./unread-files";

export type { Edge };

/** The days of a file's first commit and its last change, under any of its names. A shallow clone may know neither. */
export interface Committed {
  readonly created?: string;
  readonly modified?: string;
}

/** What the notes cannot tell about the folder that they are in. */
export interface Surroundings {
  /** Folders and links that could not be followed. */
  readonly problems: readonly Problem[];
  /** Nothing for a file that git does not know. */
  committed(path: string): Committed | undefined;
  /** A file's modification time, which a copy, a clone or a sync sets as well as an edit. */
  touched(path: string): RoughDay;
  /** Whether a link that finds no note leads to something else that is real, such as an attachment. */
  leadsSomewhere(edge: Edge): boolean;
  /** Gives a way to find the folder above a file that is another tool's store. It looks at each folder once. */
  storeFinder(): (path: string) => string | undefined;
  /** The paths of the files that are no Markdown, as they were when their folders were listed. */
  readonly attachments: ReadonlySet<string>;
  /** Whether a file or folder of any kind is at this path. */
  has(path: string): boolean;
  /** Whether these files all have the same bytes. */
  areCopies(paths: readonly string[]): boolean;
  readonly unread: Pick<UnreadFiles, "links" | "linksOf" | "settings">;
}

/** A brain as phases see it: notes and their graph, with no way to change either. */
export interface Snapshot {
  readonly layout: Layout;
  readonly surroundings: Surroundings;
  readonly notes: ReadonlyMap<string, Note>;
  /** The notes that have this id or permalink. There should be only one. */
  holdersOf(id: string): Note[];
  /** The paths of the notes whose file has the same name as this one, in any folder and any case. */
  namesakesOf(path: string): readonly string[];
  /** The notes with a file name, title, id or alias that is roughly this name. */
  notesCalled(name: string): Note[];
  /** `isPath` is for the address of a Markdown link. */
  resolve(target: string, from: string, isPath?: boolean): Note | undefined;
  edgesFrom(path: string): readonly Edge[];
  edgesTo(path: string): readonly Edge[];
  /** Whether an edge from another note leads to it. */
  isLinkedTo(path: string): boolean;
  /** Undefined where the note has no parent, or names one that does not exist. */
  parentOf(path: string): Note | undefined;
  childrenOf(path: string): Note[];
  /** The paths of the notes that some note names as its parent, container or child, perhaps with repeats. */
  namedAsFamily(): string[];
  /** These three give days that may be cited: the note states them, or git does. Otherwise they are unknown. */
  created(note: Note): string | undefined;
  modified(note: Note): string | undefined;
  /** The day on which what a note says was said: for a finished task, the day it was finished. */
  dateOf(note: Note): string | undefined;
  /** A day by which to schedule work on a note, whether or not one is known. An episode has `ended` on its last day. */
  roughDay(note: Note, event: "created" | "modified" | "ended"): RoughDay;
  /** Gives a set that collects, from now on, the path of each note whose text or edges change. Trials count too. */
  watch(): Set<string>;
}

/** The notes in memory, with the links between them. A changed note updates only the edges that it affects. */
export class Brain implements Snapshot {
  private readonly byPath = new Map<string, Note>();
  private readonly resolver: Resolver;
  private readonly graph: Graph;
  private readonly children = new Map<string, readonly Note[]>();
  private readonly watchers: Set<string>[] = [];
  /** Counts changes, so that what is derived from the brain can tell when it is out of date. */
  version = 0;

  constructor(
    readonly layout: Layout,
    readonly surroundings: Surroundings,
    notes: Iterable<Note>,
  ) {
    for (const note of notes) this.byPath.set(note.path, note);
    this.resolver = new Resolver(this.byPath, layout.respell);
    this.graph = new Graph(this.resolver);
    for (const note of this.byPath.values()) this.graph.connect(note);
  }

  get notes(): ReadonlyMap<string, Note> {
    return this.byPath;
  }

  resolve(target: string, from: string, isPath = false): Note | undefined {
    return this.byPath.get(this.resolver.resolve({ target, isPath }, from)?.path ?? "");
  }

  namesakesOf(path: string): readonly string[] {
    return this.resolver.namesakesOf(path);
  }

  notesCalled(name: string): Note[] {
    return this.resolver.notesCalled(name);
  }

  holdersOf(id: string): Note[] {
    return this.resolver.holdersOf(id);
  }

  edgesFrom(path: string): readonly Edge[] {
    return this.graph.from(path);
  }

  edgesTo(path: string): readonly Edge[] {
    return this.graph.to(path);
  }

  isLinkedTo(path: string): boolean {
    return this.graph.isLinkedTo(path);
  }

  parentOf(path: string): Note | undefined {
    for (const { reference, to } of this.edgesFrom(path))
      if (reference.role === "parent" && to !== undefined) return this.byPath.get(to);
    // A note that names no parent belongs to the first note, by path, that lists it as a child.
    const listing = this.graph.naming(path, "child");
    if (listing.length > 0) return this.byPath.get(listing.map(({ from }) => from).sort()[0] as string);
    for (const { reference, to } of this.edgesFrom(path)) {
      const container = reference.role === "container" && to && to !== path && this.byPath.get(to);
      if (container && canHoldWork(container)) return container;
    }
    return undefined;
  }

  childrenOf(path: string): Note[] {
    const known = this.children.get(path);
    if (known) return known.slice();
    const named = new Set<string>();
    for (const { from } of this.graph.naming(path, "parent")) named.add(from);
    for (const { from } of this.graph.naming(path, "container")) named.add(from);
    for (const edge of this.edgesFrom(path)) if (edge.reference.role === "child" && edge.to) named.add(edge.to);
    if (named.size === 0) return [];
    const children = [...named]
      .sort()
      .flatMap((child) => (this.parentOf(child)?.path === path && this.byPath.get(child)) || []);
    this.children.set(path, children);
    return children.slice();
  }

  namedAsFamily(): string[] {
    return this.graph.namedAsFamily();
  }

  created(note: Note): string | undefined {
    return note.created ?? this.surroundings.committed(note.path)?.created;
  }

  modified(note: Note): string | undefined {
    return note.modified ?? this.surroundings.committed(note.path)?.modified;
  }

  dateOf(note: Note): string | undefined {
    if (note.date || note.lastDay) return note.date;
    if (isWork(note)) return this.modified(note);
    const created = this.created(note);
    if (isEpisode(note) || !created) return created;
    // Any other note grows over time. Once it has changed, nothing says on which day a passage of it was written.
    const committed = note.modified ? undefined : this.surroundings.committed(note.path);
    const changed = note.modified ?? (committed?.modified === committed?.created ? created : committed?.modified);
    return changed === created ? created : undefined;
  }

  roughDay(note: Note, event: "created" | "modified" | "ended"): RoughDay {
    const isRecord = isEpisode(note) && !isWork(note);
    const stated = event === "ended" ? (note.date ?? note.lastDay) : undefined;
    const known =
      stated ?? (event === "created" || (event === "ended" && isRecord) ? this.created(note) : this.modified(note));
    return known ? roughly(known) : this.surroundings.touched(note.path);
  }

  watch(): Set<string> {
    const changed = new Set<string>();
    this.watchers.push(changed);
    return changed;
  }

  /** Takes in new texts; an absent one removes its note. The result equals a brain read afresh. */
  update(files: ReadonlyMap<string, Decoded | undefined>): void {
    const changed = [...files].filter(([path, file]) => {
      const note = this.byPath.get(path);
      return file?.text !== note?.written || (file !== undefined && !(file.editable && note?.editable));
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

  /** Swaps these notes in, then connects them and every note whose links now lead elsewhere. */
  private replace(notes: ReadonlyMap<string, Note | undefined>): void {
    this.children.clear();
    this.disconnect(notes.keys());
    const renamed: Note[] = [];
    for (const [path, note] of notes) {
      const old = this.byPath.get(path);
      if (note) this.byPath.set(path, note);
      else this.byPath.delete(path);
      if (old && note && namesOf(old) === namesOf(note)) continue;
      this.resolver.replace(old, note);
      for (const each of [old, note]) if (each) renamed.push(each);
    }
    const moved = this.graph.movedBy(renamed);
    this.disconnect(moved);
    for (const path of [...moved, ...notes.keys()]) {
      const note = this.byPath.get(path);
      if (note) this.graph.connect(note);
      this.tellWatchers(path);
    }
  }

  private disconnect(paths: Iterable<string>): void {
    for (const path of paths) {
      this.tellWatchers(path);
      this.graph.disconnect(path);
    }
  }

  private tellWatchers(path: string): void {
    for (const changed of this.watchers) {
      changed.add(path);
      for (const { to } of this.edgesFrom(path)) if (to !== undefined) changed.add(to);
    }
  }
}

function namesOf(note: Note): string {
  return JSON.stringify([note.title, note.identifiers, note.aliases]);
}
