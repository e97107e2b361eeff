import { posix } from "node:path";
import { fold, folderOf, slug, stemOf, withoutExtension } from "./names";
import type { Note, Reference } from "./note";

/** How a name was matched, strongest first. `respelled` is the layout's second try, as for a former id prefix. */
export type Match = "file" | "identifier" | "description" | "respelled";

export interface Resolution {
  readonly path: string;
  readonly match: Match;
}

/** One kind of name. It is built at first use, since most links are settled by the file's name. */
class NameTable {
  private paths: Map<string, string[]> | undefined;

  constructor(
    private readonly notes: ReadonlyMap<string, Note>,
    private readonly namesOf: (note: Note) => readonly string[],
  ) {}

  get(name: string): readonly string[] | undefined {
    if (!this.paths) {
      this.paths = new Map();
      for (const note of this.notes.values()) this.add(note);
    }
    return this.paths.get(name);
  }

  add(note: Note): void {
    if (!this.paths) return;
    for (const name of this.namesOf(note)) {
      const paths = this.paths.get(name);
      if (paths) paths.push(note.path);
      else if (name) this.paths.set(name, [note.path]);
    }
  }

  remove(note: Note): void {
    if (!this.paths) return;
    for (const name of this.namesOf(note)) {
      const rest = this.paths.get(name)?.filter((path) => path !== note.path) ?? [];
      if (rest.length > 0) this.paths.set(name, rest);
      else this.paths.delete(name);
    }
  }
}

/** Finds the note that a name means: by path, file name, id or permalink, then by alias, title or slug. */
export class Resolver {
  private readonly stems: NameTable;
  private readonly identifiers: NameTable;
  private readonly aliases: NameTable;
  private readonly titles: NameTable;
  private readonly slugs: NameTable;

  constructor(
    notes: ReadonlyMap<string, Note>,
    private readonly respell: (target: string) => string | undefined,
  ) {
    this.stems = new NameTable(notes, (note) => [fold(stemOf(note.path))]);
    this.identifiers = new NameTable(notes, (note) => note.identifiers.map(fold));
    this.aliases = new NameTable(notes, (note) => note.aliases.map(fold));
    this.titles = new NameTable(notes, (note) => [fold(note.title)]);
    this.slugs = new NameTable(notes, (note) => [slug(stemOf(note.path)), slug(note.title)]);
  }

  replace(old: Note | undefined, note: Note | undefined): void {
    for (const table of [this.stems, this.identifiers, this.aliases, this.titles, this.slugs]) {
      if (old) table.remove(old);
      if (note) table.add(note);
    }
  }

  filesCalled(foldedStem: string): readonly string[] {
    return this.stems.get(foldedStem) ?? [];
  }

  resolve({ target, isPath }: Pick<Reference, "target" | "isPath">, from: string): Resolution | undefined {
    // Most links spell a file's name that no other file has.
    const only = this.stems.get(target);
    if (only?.length === 1 && !target.includes(".")) return { path: only[0] as string, match: "file" };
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
    const identified = this.identifiers.get(name);
    if (identified) return { path: nearest(identified, from, target), match: "identifier" };
    const described =
      this.aliases.get(name) ?? this.titles.get(name) ?? (isPath ? undefined : this.slugs.get(slug(name)));
    if (described) return { path: nearest(described, from, target), match: "description" };
    if (!isPath && !name.includes("/")) return undefined;
    const folder = name.replace(/\/$/, "");
    const front = this.file(`${folder}/index`, target, true, from) ?? this.file(`${folder}/readme`, target, true, from);
    return front === undefined ? undefined : { path: front, match: "description" };
  }

  private file(name: string, target: string, isPath: boolean, from: string): string | undefined {
    const named = this.stems.get(name.slice(name.lastIndexOf("/") + 1));
    if (!named) return undefined;
    if (!name.includes("/")) return nearest(named, from, target);
    const ending = (tail: string): string[] =>
      named.filter((path) => `/${fold(withoutExtension(path))}`.endsWith(tail));
    const at = (whole: string): string[] => named.filter((path) => `/${fold(withoutExtension(path))}` === whole);
    const relative = name.startsWith("/") ? [] : at(posix.join("/", fold(folderOf(from)), name));
    const rooted = name.startsWith(".") ? [] : at(posix.join("/", name));
    const tries = isPath ? [relative, rooted] : [rooted, relative];
    const found = [...tries, name.startsWith(".") ? [] : ending(posix.join("/", name))].find(
      (paths) => paths.length > 0,
    );
    return found && nearest(found, from, target);
  }
}

/** Of several notes with one name: the one spelled just so, in the same folder, least deep, first in order. */
function nearest(paths: readonly string[], from: string, target: string): string {
  if (paths.length === 1) return paths[0] as string;
  const rank = (path: string): number =>
    (stemOf(path) === stemOf(target) ? 0 : 2000) +
    (folderOf(path) === folderOf(from) ? 0 : 1000) +
    path.split("/").length;
  return paths.reduce((best, path) => ((rank(path) - rank(best) || (path < best ? -1 : 1)) < 0 ? path : best));
}
