import type { Reference } from "../markdown";
import type { Note } from "./notes/note";
import { type MatchKind, type Resolver, sketchesOf } from "./resolver";

/** A reference with what it resolves to, if anything. */
export interface Edge {
  readonly from: string;
  readonly reference: Reference;
  readonly to: string | undefined;
  readonly match: MatchKind | undefined;
}

const NO_EDGES: readonly Edge[] = [];

/** Lists of edges by a key. Taking one edge away is quick even where a key has thousands. */
class EdgeTable<Key> {
  private readonly lists = new Map<Key, Edge[]>();
  /** Lists are quicker to build, and sets to remove from. A key gets a set at its first removal; its list is then a cache. */
  private readonly sets = new Map<Key, Set<Edge>>();

  get(key: Key): readonly Edge[] {
    const known = this.lists.get(key);
    const set = known ? undefined : this.sets.get(key);
    if (!set) return known ?? NO_EDGES;
    const list = [...set];
    this.lists.set(key, list);
    return list;
  }

  keys(): Key[] {
    return [...this.lists.keys(), ...this.sets.keys()];
  }

  add(key: Key, edge: Edge): void {
    const list = this.lists.get(key);
    if (this.sets.size > 0 && this.sets.get(key)?.add(edge)) this.lists.delete(key);
    else if (list) list.push(edge);
    else this.lists.set(key, [edge]);
  }

  remove(key: Key, edge: Edge): void {
    const set = this.sets.get(key) ?? new Set(this.lists.get(key));
    set.delete(edge);
    this.lists.delete(key);
    if (set.size > 0) this.sets.set(key, set);
    else this.sets.delete(key);
  }
}

/** The edges between notes. The cost of a change depends on the notes near it, not on the size of the brain. */
export class Graph {
  private readonly outgoing = new Map<string, readonly Edge[]>();
  /** The few edges that name a parent or list a child, by where they lead. */
  private readonly family = {
    parent: new EdgeTable<string>(),
    child: new EdgeTable<string>(),
    container: new EdgeTable<string>(),
  };
  /** Every edge by where it leads. Built at first use: it takes as long as resolving, and health does without it. */
  private incoming: EdgeTable<string> | undefined;
  /** The notes that others link to. It is a cheap stand-in for as long as `incoming` has not been built. */
  private linked: Set<string | undefined> | undefined;
  /** Edges that a new title, id or alias could redirect, under the `sketch` of each such name. Built at first use. */
  private loose: EdgeTable<number> | undefined;

  constructor(private readonly resolver: Resolver) {}

  from(path: string): readonly Edge[] {
    return this.outgoing.get(path) ?? NO_EDGES;
  }

  to(path: string): readonly Edge[] {
    return this.incomingEdges().get(path);
  }

  /** The edges that name a note as a parent or a container, or that list it as a child. */
  naming(path: string, role: "parent" | "child" | "container"): readonly Edge[] {
    return this.family[role].get(path);
  }

  namedAsFamily(): string[] {
    return Object.values(this.family).flatMap((table) => table.keys());
  }

  isLinkedTo(path: string): boolean {
    if (this.incoming) return this.to(path).some(({ from }) => from !== path);
    if (!this.linked) {
      this.linked = new Set();
      for (const edges of this.outgoing.values())
        for (const { from, to } of edges) if (to !== from) this.linked.add(to);
    }
    return this.linked.has(path);
  }

  connect({ path, references }: Note): void {
    const edges = references.map((reference) => this.edgeOf(reference, path));
    this.outgoing.set(path, edges);
    this.linked = undefined;
    for (const edge of edges) {
      if (this.loose) for (const key of this.looseKeys(edge)) this.loose.add(key, edge);
      if (edge.to === undefined) continue;
      this.incoming?.add(edge.to, edge);
      this.familyOf(edge)?.add(edge.to, edge);
    }
  }

  /** Takes away the edges that leave a note. */
  disconnect(path: string): void {
    for (const edge of this.from(path)) {
      if (this.loose) for (const key of this.looseKeys(edge)) this.loose.remove(key, edge);
      if (edge.to === undefined) continue;
      this.incomingEdges().remove(edge.to, edge);
      this.familyOf(edge)?.remove(edge.to, edge);
    }
    this.outgoing.delete(path);
  }

  /** The notes with an edge that resolves differently, now that the resolver has gained or lost these notes. */
  movedBy(notes: readonly Note[]): Set<string> {
    const moved = new Set<string>();
    const sketches = new Set(notes.flatMap(sketchesOf));
    // An edge matched by a file's name can be taken away only by a file of that name.
    const files = new Set(notes.flatMap(({ path }) => [path, ...this.resolver.namesakesOf(path)]));
    const doubtful = new Set([
      ...[...files].flatMap((path) => this.to(path)),
      ...[...sketches].flatMap((sketch) => this.looseEdges().get(sketch)),
    ]);
    for (const { from, reference, to, match } of doubtful) {
      const found = this.resolver.resolve(reference, from);
      if (found?.path !== to || found?.match !== match) moved.add(from);
    }
    return moved;
  }

  private edgeOf(reference: Reference, from: string): Edge {
    const only = this.resolver.onlyFileNamed(reference.target);
    const found = only ? undefined : this.resolver.resolve(reference, from);
    return { from, reference, to: only ?? found?.path, match: only ? "file" : found?.match };
  }

  private familyOf({ reference: { role } }: Edge): EdgeTable<string> | undefined {
    return role === "parent" || role === "child" || role === "container" ? this.family[role] : undefined;
  }

  private incomingEdges(): EdgeTable<string> {
    if (this.incoming) return this.incoming;
    this.incoming = new EdgeTable();
    for (const edges of this.outgoing.values())
      for (const edge of edges) if (edge.to !== undefined) this.incoming.add(edge.to, edge);
    return this.incoming;
  }

  private looseEdges(): EdgeTable<number> {
    if (this.loose) return this.loose;
    this.loose = new EdgeTable();
    for (const edges of this.outgoing.values())
      for (const edge of edges) for (const key of this.looseKeys(edge)) this.loose.add(key, edge);
    return this.loose;
  }

  private looseKeys({ match, reference }: Edge): number[] {
    return match === "file" ? [] : this.resolver.sketchesTried(reference);
  }
}
