import { posix } from "node:path";
import { conflictOriginalOf, fold, folderOf, sketch, slug, stemOf, withoutExtension } from "../base";
import type { Reference } from "../markdown";
import type { Note } from "./notes/note";

/** How a name was matched, strongest first. `respelled` is the layout's second try, as for a former id prefix. */
export type MatchKind = "file" | "identifier" | "description" | "respelled";

export interface Resolution {
  readonly path: string;
  readonly match: MatchKind;
}

/** Where more files than this share a name, the right one is looked up by its folder instead of trying each. */
const FEW = 2;

/** Most keys have one path, which is then kept without a list. */
type Paths = string | string[];
interface PathsBy<Key> {
  get(key: Key): Paths | undefined;
  set(key: Key, paths: Paths): void;
  delete(key: Key): void;
}

/** Twice as quick for links as a `Map`, which compares a link, letter by letter, with each name of its length in a bucket. */
class PathsByName implements PathsBy<string> {
  private readonly paths: Partial<Record<string, Paths>> = Object.create(null);

  get(name: string): Paths | undefined {
    return this.paths[name];
  }

  set(name: string, paths: Paths): void {
    this.paths[name] = paths;
  }

  delete(name: string): void {
    delete this.paths[name];
  }
}

/** Paths by one kind of key. It is built at first use, since most links are settled by the file's name. */
class NameTable<Key> {
  private isBuilt = false;

  constructor(
    private readonly notes: ReadonlyMap<string, Note>,
    private readonly keysOf: (note: Note) => readonly Key[],
    private readonly paths: PathsBy<Key> = new Map(),
  ) {}

  get(key: Key): readonly string[] | undefined {
    const found = this.oneOrMany(key);
    return typeof found === "string" ? [found] : found;
  }

  oneOrMany(key: Key): Paths | undefined {
    if (!this.isBuilt) this.build();
    return this.paths.get(key);
  }

  add(note: Note): void {
    if (!this.isBuilt) return;
    for (const key of this.keysOf(note)) {
      const paths = this.paths.get(key);
      if (Array.isArray(paths)) paths.push(note.path);
      else if (key !== "") this.paths.set(key, paths ? [paths, note.path] : note.path);
    }
  }

  remove(note: Note): void {
    if (!this.isBuilt) return;
    for (const key of this.keysOf(note)) {
      const rest = this.get(key)?.filter((path) => path !== note.path) ?? [];
      if (rest.length > 0) this.paths.set(key, rest);
      else this.paths.delete(key);
    }
  }

  private build(): void {
    this.isBuilt = true;
    for (const note of this.notes.values()) this.add(note);
  }
}

/** The sketch of every name that finds a note. A sketch is a rough hash, the same for all spellings of a name. */
export function sketchesOf({ path, title, identifiers, aliases }: Note): number[] {
  const stem = stemOf(path);
  const sketches = [sketch(stem)];
  if (title !== stem) sketches.push(sketch(title));
  for (const name of identifiers) if (name !== stem) sketches.push(sketch(name));
  for (const name of aliases) sketches.push(sketch(name));
  return sketches;
}

/** Finds the note that a name means: by path, file name, id or permalink, then by alias, title or slug. */
export class Resolver {
  private readonly stems: NameTable<string>;
  /** By folder and file name, for the many files that a site calls `index.md`. */
  private readonly endings: NameTable<string>;
  private readonly sketches: NameTable<number>;

  constructor(
    private readonly notes: ReadonlyMap<string, Note>,
    private readonly respell: (target: string) => string | undefined,
  ) {
    this.stems = new NameTable(notes, (note) => [fold(stemOf(note.path))], new PathsByName());
    this.endings = new NameTable(notes, (note) => [endingOf(spellingOf(note.path))]);
    this.sketches = new NameTable(notes, sketchesOf);
  }

  replace(old: Note | undefined, note: Note | undefined): void {
    for (const table of [this.stems, this.endings, this.sketches]) {
      if (old) table.remove(old);
      if (note) table.add(note);
    }
  }

  /** The files with the same name as this one, in any folder. */
  namesakesOf(path: string): readonly string[] {
    return this.stems.get(fold(stemOf(path))) ?? [];
  }

  notesCalled(name: string): Note[] {
    const paths = this.sketches.get(sketch(name));
    return paths ? [...new Set(paths)].flatMap((path) => this.notes.get(path) ?? []) : [];
  }

  holdersOf(id: string): Note[] {
    return this.notesCalled(id).filter(({ identifiers }) => identifiers.some((each) => fold(each) === fold(id)));
  }

  /** The sketches of the names that a reference tries. Only a note with one of them can change where it leads. */
  sketchesTried({ target, isPath }: Reference): number[] {
    const names = [target, this.respell(target) ?? target].flatMap((spelling) => {
      const name = fold(withoutExtension(spelling));
      const fronts = isPath || name.includes("/") ? ["index", "readme"] : [];
      return [name, name.slice(name.lastIndexOf("/") + 1), ...fronts];
    });
    return [...new Set(names.map(sketch))];
  }

  /** Most links are the exact name of a file, and no other file has that name. This finds only those. */
  onlyFileNamed(target: string): string | undefined {
    const only = this.stems.oneOrMany(target);
    return typeof only === "string" && !target.includes(".") ? only : undefined;
  }

  resolve({ target, isPath }: Pick<Reference, "target" | "isPath">, from: string): Resolution | undefined {
    const only = this.onlyFileNamed(target);
    if (only) return { path: only, match: "file" };
    const direct = this.lookUp(target, isPath, from);
    const respelled = direct ? undefined : this.respell(target);
    if (respelled === undefined || respelled === target) return direct;
    const path = this.lookUp(respelled, isPath, from)?.path;
    return path === undefined ? undefined : { path, match: "respelled" };
  }

  private lookUp(target: string, isPath: boolean, from: string): Resolution | undefined {
    const name = fold(withoutExtension(target));
    const file = this.file(name, target, isPath, from);
    if (file) return { path: file, match: "file" };
    const alike = name === "" ? undefined : this.sketches.get(sketch(name));
    const pick = (fits: (note: Note) => boolean): string | undefined => {
      const paths = alike?.filter((path) => fits(this.notes.get(path) as Note));
      return paths?.length ? nearest(paths, from, target) : undefined;
    };
    const isName = (other: string): boolean => fold(other) === name;
    const hasSlug = (other: string): boolean => slug(name) !== "" && slug(other) === slug(name);
    const identified = pick((note) => note.identifiers.some(isName));
    if (identified) return { path: identified, match: "identifier" };
    const described =
      pick((note) => note.aliases.some(isName)) ??
      pick((note) => isName(note.title)) ??
      (isPath ? undefined : pick((note) => hasSlug(stemOf(note.path)) || hasSlug(note.title)));
    if (described) return { path: described, match: "description" };
    if (!isPath && !name.includes("/")) return undefined;
    const folder = name.replace(/\/$/, "");
    const front = this.file(`${folder}/index`, target, true, from) ?? this.file(`${folder}/readme`, target, true, from);
    return front === undefined ? undefined : { path: front, match: "description" };
  }

  private file(name: string, target: string, isPath: boolean, from: string): string | undefined {
    const stem = name.slice(name.lastIndexOf("/") + 1);
    const named = this.stems.get(stem);
    if (!named) return undefined;
    const candidates = (tail: string): readonly string[] =>
      named.length > FEW && tail.endsWith(`/${stem}`) ? (this.endings.get(endingOf(tail)) ?? []) : named;
    const at = (whole: string): string[] => candidates(whole).filter((path) => spellingOf(path) === whole);
    const ending = (tail: string): string[] =>
      (tail.lastIndexOf("/") > 0 ? candidates(tail) : named).filter((path) => spellingOf(path).endsWith(tail));
    if (!name.includes("/")) {
      const isBeside = (path: string): boolean => folderOf(path) === folderOf(from) && stemOf(path) === stemOf(target);
      const beside = named.length > FEW ? at(`/${fold(folderOf(from))}${name}`).filter(isBeside) : [];
      return nearest(beside.length > 0 ? beside : named, from, target);
    }
    const relative = name.startsWith("/") ? [] : at(posix.join("/", fold(folderOf(from)), name));
    const rooted = name.startsWith(".") ? [] : at(posix.join("/", name));
    const tries = isPath ? [relative, rooted] : [rooted, relative];
    const found =
      tries.find((paths) => paths.length > 0) ?? (name.startsWith(".") ? [] : ending(posix.join("/", name)));
    return found.length > 0 ? nearest(found, from, target) : undefined;
  }
}

/** A path in the form in which links are compared with it: from the root, folded, and without its extension. */
function spellingOf(path: string): string {
  return `/${fold(withoutExtension(path))}`;
}

function endingOf(spelling: string): string {
  return spelling.split("/").slice(-2).join("/");
}

/**
 * Picks among notes with one name. It prefers an original to its conflict copy, then the exact spelling, the same
 * folder, the least depth and the first path.
 */
function nearest(paths: readonly string[], from: string, target: string): string {
  if (paths.length === 1) return paths[0] as string;
  const rank = (path: string): number =>
    (conflictOriginalOf(path, (original) => paths.includes(original)) ? 4000 : 0) +
    (stemOf(path) === stemOf(target) ? 0 : 2000) +
    (folderOf(path) === folderOf(from) ? 0 : 1000) +
    path.split("/").length;
  const ranked = paths.map((path) => ({ path, rank: rank(path) }));
  return ranked.reduce((best, each) => ((each.rank - best.rank || (each.path < best.path ? -1 : 1)) < 0 ? each : best))
    .path;
}
