import type { Note, Reference } from "./note";
import { type Match, type Resolver, sketchesOf } from "./resolver";

/** A reference with what it resolves to, if anything. */
export interface Edge {
  readonly from: string;
  readonly reference: Reference;
  readonly to: string | undefined;
  readonly match: Match | undefined;
}

const NO_EDGES: readonly Edge[] = [];

/** Lists of edges by a key. */
class EdgeTable<Key> {
  private readonly lists = new Map<Key, Edge[]>();

  get(key: Key): readonly Edge[] {
    return this.lists.get(key) ?? NO_EDGES;
  }

  add(key: Key, edge: Edge): void {
    const list = this.lists.get(key);
    if (list) list.push(edge);
    else this.lists.set(key, [edge]);
  }

  /** Goes through each list once, however many of its edges leave. A list that was handed out stays as it is. */
  remove(edges: readonly Edge[], keysOf: (edge: Edge) => readonly Key[]): void {
    const leaving = new EdgeTable<Key>();
    for (const edge of edges) for (const key of keysOf(edge)) leaving.add(key, edge);
    const gone = new Set(edges);
    for (const [key, { 0: first, length }] of leaving.lists) {
      const list = this.get(key);
      // One edge to a hub is the usual case, and needs no look at the thousands of others.
      const rest =
        length === 1 ? list.toSpliced(list.lastIndexOf(first as Edge), 1) : list.filter((edge) => !gone.has(edge));
      if (rest.length > 0) this.lists.set(key, rest);
      else this.lists.delete(key);
    }
  }
}

/** The edges between notes. The cost of a change depends on the notes near it, not on the size of the brain. */
export class Graph {
  private readonly outgoing = new Map<string, readonly Edge[]>();
  private readonly incoming = new EdgeTable<string>();
  private readonly listings = new EdgeTable<string>();
  /** Edges not matched by a file's name, under the sketch of each name that could settle them. Built at first use. */
  private loose: EdgeTable<number> | undefined;

  constructor(private readonly resolver: Resolver) {}

  from(path: string): readonly Edge[] {
    return this.outgoing.get(path) ?? NO_EDGES;
  }

  to(path: string): readonly Edge[] {
    return this.incoming.get(path);
  }

  /** The edges that list a note as a child. */
  listing(path: string): readonly Edge[] {
    return this.listings.get(path);
  }

  connect({ path, references }: Note): void {
    const edges = references.map((reference): Edge => {
      const found = this.resolver.resolve(reference, path);
      return { from: path, reference, to: found?.path, match: found?.match };
    });
    this.outgoing.set(path, edges);
    for (const edge of edges) {
      if (this.loose) this.fileIfLoose(edge, this.loose);
      if (edge.to === undefined) continue;
      this.incoming.add(edge.to, edge);
      if (edge.reference.role === "child") this.listings.add(edge.to, edge);
    }
  }

  /** Takes away the edges that leave these notes. */
  disconnect(paths: ReadonlySet<string>): void {
    const edges = [...paths].flatMap((path) => this.from(path));
    this.incoming.remove(edges, ({ to }) => (to === undefined ? [] : [to]));
    this.listings.remove(edges, ({ to, reference }) => (to === undefined || reference.role !== "child" ? [] : [to]));
    this.loose?.remove(edges, (edge) => this.looseKeys(edge));
    for (const path of paths) this.outgoing.delete(path);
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

  private looseEdges(): EdgeTable<number> {
    if (this.loose) return this.loose;
    this.loose = new EdgeTable();
    for (const edges of this.outgoing.values()) for (const edge of edges) this.fileIfLoose(edge, this.loose);
    return this.loose;
  }

  private fileIfLoose(edge: Edge, loose: EdgeTable<number>): void {
    if (edge.match !== "file") for (const key of this.looseKeys(edge)) loose.add(key, edge);
  }

  private looseKeys({ match, reference }: Edge): number[] {
    return match === "file" ? [] : this.resolver.sketchesTried(reference);
  }
}
