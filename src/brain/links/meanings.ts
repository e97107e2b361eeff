/** What one address means, where the brain's own tool cannot follow it. */

import { posix } from "node:path";
import { attempt, fold, folderOf, isMarkdown, memoized, slug, stemOf } from "../../base";
import { type Address, footnotesIn, isMisspelled } from "../../markdown";
import type { Snapshot } from "../brain";
import type { Moves } from "../moves";
import type { NameKind } from "../notes/layout";
import { isConflictCopy, isEpisode, isWork, type Note } from "../notes/note";
import { Files, foldersAbove } from "./files";

export interface Meaning {
  /** The notes or attachments that it may mean. With just one, it is plain. */
  readonly paths: readonly string[];
  /** How they were found. `name` is for a path that is wrong, though its file is found by the end of it. */
  readonly by: "move" | "path" | "name" | NameKind;
}

/** A web address without its scheme, a home folder or a variable. */
const ELSEWHERE = /^(?:[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\/|[~$@%])|[{}<>]/i;

export class Meanings {
  private readonly files: Files;

  constructor(
    private readonly brain: Snapshot,
    private readonly moves?: Moves,
  ) {
    this.files = new Files(brain);
  }

  /** Nothing for an address that works, and nothing for one that means no file here, such as a wanted page. */
  of(address: Address, from: string): Meaning | undefined {
    if (address.form === "html") return undefined;
    const found = address.form === "wikilink" ? this.ofName(address.target, from) : this.ofPath(address, from);
    const paths = found?.paths.filter((path) => this.mayBeMeant(path, from)) ?? [];
    return found && paths.length > 0 ? { ...found, paths } : undefined;
  }

  /** The file that an address spells exactly, if there is one. */
  leadsTo(address: Address, from: string): string | undefined {
    const { target, form } = address;
    if (form !== "wikilink") return [this.beside(address, from)].find((path) => path && this.files.has(path));
    const note = this.brain.resolve(target, from);
    return note && fold(stemOf(note.path)) === fold(stemOf(target)) ? note.path : undefined;
  }

  /** The file that a path finds from a note's own folder, as every tool reads it. */
  beside({ target }: Pick<Address, "target">, from: string): string | undefined {
    const path = posix.join(target.startsWith("/") ? "." : folderOf(from), target);
    const listed = [path, `${path}.md`].find((each) => this.files.has(each));
    return listed ?? (this.brain.surroundings.has(path) ? path : undefined);
  }

  /** Whether the tool finds a file for a path that does not lead to one from the note's folder. */
  isFoundAnyway({ target }: Address): boolean {
    const { paths, assets } = this.brain.layout.resolves;
    const { surroundings, layout } = this.brain;
    const rooted = target.replace(/^(?:\.{0,2}\/)+/, "");
    const endings = (): string[] => [rooted, `${rooted}.md`].flatMap((each) => this.files.endingIn(each));
    // A site or a repository may have its root above or below the brain's.
    if (target.startsWith("/")) return endings().some((path) => path.endsWith(rooted)) || this.hasEndOf(rooted);
    if (assets && rooted.startsWith(assets)) return endings().length > 0;
    if (target.startsWith(".") || paths === "relative") return false;
    if (paths === "named") return endings().length > 0;
    return [".", layout.project ?? "."].some((root) => surroundings.has(posix.join(root, target)));
  }

  private hasEndOf(path: string): boolean {
    return this.files.named(path).some((each) => path.endsWith(`/${each}`));
  }

  private ofPath(address: Address, from: string): Meaning | undefined {
    const { files, brain } = this;
    const { target } = address;
    const { paths, ignoresCase } = brain.layout.resolves;
    const place = posix.join(target.startsWith("/") ? "." : folderOf(from), target);
    if (files.has(place))
      return isMisspelled(address) && paths !== "rooted" ? { paths: [place], by: "path" } : undefined;
    const hasExtension = /\.\w{1,8}$/.test(target);
    // A path with no extension is often a page of a site, whose routes are not its files.
    if (ELSEWHERE.test(target) || (!hasExtension && (paths !== "named" || /^\/|\/$/.test(target)))) return undefined;
    const wanted = hasExtension ? place : `${place}.md`;
    const cased = files.named(wanted).filter((path) => fold(path) === fold(wanted));
    if (cased.some((path) => ignoresCase || path.normalize() === wanted.normalize())) return undefined;
    if (cased.length > 0) return { paths: cased, by: "path" };
    if (this.beside(address, from) || this.isFoundAnyway(address)) return undefined;
    const moved = this.moves?.meantBy({ target, isPath: true }, from);
    if (moved) return { paths: [moved.path], by: "move" };

    const tail = (hasExtension ? target : `${target}.md`).replace(/^(?:\.{0,2}\/)+/, "");
    const near = files.nearlyNamed(wanted).filter((path) => fold(folderOf(path)) === fold(folderOf(wanted)));
    if (near.length > 0) return { paths: near, by: "path" };
    const by = target.startsWith(".") ? "path" : "name";
    // The path may be right but for the folder from which it starts.
    const above = tail.includes("/") ? foldersAbove(from).findLast((folder) => files.has(folder + tail)) : undefined;
    if (above !== undefined) return { paths: [above + tail], by };
    const ending = files.movedFrom(wanted, files.endingIn(tail));
    if (ending.length > 0) return { paths: ending, by };
    // What lies above the brain, or in a folder of the project that it is about, may be a file of its own.
    const isForeign = paths === "rooted" && !brain.surroundings.has(folderOf(tail));
    return wanted.startsWith("../") || isForeign ? undefined : this.elsewhere(wanted);
  }

  private elsewhere(wanted: string): Meaning {
    const { files } = this;
    const named = files.named(wanted);
    // A picture in another format and another folder is another picture.
    const isAlike = (path: string): boolean => isMarkdown(path) || posix.extname(path) === posix.extname(wanted);
    const paths = files.movedFrom(wanted, named.length > 0 ? named : files.nearlyNamed(wanted).filter(isAlike));
    return { paths: paths.length > 0 ? paths : files.withIdOf(wanted), by: "path" };
  }

  private ofName(target: string, from: string): Meaning | undefined {
    const { brain, files } = this;
    const { hasNamespaces } = brain.layout.resolves;
    const note = brain.resolve(target, from);
    if (note) {
      const by = unfollowedName(target, note, from, brain);
      return by && { paths: [note.path], by };
    }
    const moved = this.moves?.meantBy({ target, isPath: false }, from);
    if (moved) return { paths: [moved.path], by: "move" };
    if (ELSEWHERE.test(target) || target.includes("://")) return undefined;
    const isAttachment = /\.[a-z]\w{1,9}$/i.test(target) && !isMarkdown(target) && files.nearlyNamed(target).length > 0;
    const file = isAttachment || isMarkdown(target) ? target : `${target}.md`;
    const wanted = file.startsWith(".") ? posix.join(folderOf(from), file) : file;
    if (isAttachment && (files.endingIn(wanted).length > 0 || this.beside({ target }, from))) return undefined;
    if (target.includes("/") && (hasNamespaces || wanted.startsWith("../"))) return undefined;
    if (isAttachment && !target.includes("/")) return { paths: files.nearlyNamed(wanted), by: "path" };
    // A note that is excluded from the brain is still there for its tool.
    if (target.includes("/")) return brain.surroundings.has(wanted) ? undefined : this.movedByName(wanted);
    const decoded = target.includes("%") ? attempt(() => decodeURIComponent(target)) : undefined;
    return { paths: decoded ? files.named(`${decoded}.md`) : files.withIdOf(file), by: "path" };
  }

  /** A wikilink may be to a page that is yet to be written, so its name must be a file's own. */
  private movedByName(wanted: string): Meaning {
    const { files } = this;
    return isMarkdown(wanted)
      ? { paths: files.movedFrom(wanted, files.named(wanted)), by: "path" }
      : this.elsewhere(wanted);
  }

  private mayBeMeant(path: string, from: string): boolean {
    const note = this.brain.notes.get(path);
    if (!note) return this.brain.surroundings.has(path);
    return path !== from && note.type !== "template" && !isConflictCopy(note);
  }
}

/** The kind of name by which a wikilink plainly means a note, if the brain's own tool does not follow such a name. */
export function unfollowedName(target: string, note: Note, from: string, brain: Snapshot): NameKind | undefined {
  const { names, hasNamespaces } = brain.layout.resolves;
  const by = kindOfName(target, note);
  // In a hierarchy a note is titled by the last part of its name, and a link to that word awaits another note.
  if (hasNamespaces && by === "title" && fold(stemOf(note.path)).endsWith(`.${slug(target)}`)) return undefined;
  const isPlain = by && !names.includes(by) && note.path !== from && brain.notesCalled(target).length === 1;
  return isPlain && !isDefinedIn(brain.notes.get(from), target) ? by : undefined;
}

const definitionsIn = memoized((note: Note) => footnotesIn(note.text));

/** Foam writes a definition for each wikilink, and both it and a published site then follow that. */
function isDefinedIn(note: Note | undefined, target: string): boolean {
  return note !== undefined && definitionsIn(note).has(target.toLowerCase());
}

/** Which of a note's names a wikilink spells, other than its file's. Nothing where it is merely like one. */
function kindOfName(target: string, note: Note): NameKind | undefined {
  const isIt = (name: string): boolean => fold(name) === fold(target);
  const stem = stemOf(note.path);
  if (fold(stem) === fold(stemOf(target))) return undefined;
  if (note.identifiers.some(isIt)) return "identifier";
  // Two letters stand for too many things.
  if (note.aliases.some(isIt)) return /^[a-z]{1,2}$/i.test(target) ? undefined : "alias";
  if (withoutSeparators(stem) === withoutSeparators(target)) return "slug";
  // The heading that opens a day's record names its first subject, and not the record.
  if (!isIt(note.title) || (isEpisode(note) && !isWork(note))) return undefined;
  // One word awaits a page on that thing, which "Books - Debt" is not. An id before the word changes nothing.
  const letters = (name: string): string => fold(name).replace(/\P{L}/gu, "");
  const isOtherThing = /^\p{Cased}+$/u.test(target) && /\p{L}{3}/u.test(stem) && letters(stem) !== letters(target);
  // Where a file is named in other words than its first heading, that heading may be only a section's.
  const words = stem.match(/\p{L}{3,}/gu) ?? [];
  const isSection =
    !note.fields.title && words.length > 1 && !words.some((word) => fold(target).includes(fold(word).slice(0, 4)));
  return (isOtherThing || isSection) && !isWork(note) && !stem.includes(".") ? undefined : "title";
}

/** Marks that open a name or stand by themselves, as in `@sam` or `.NET`, are part of it. */
function withoutSeparators(name: string): string {
  return fold(name)
    .replace(/['’]|(?<=[\p{L}\p{N}])[.?!]$/gu, "")
    .replace(/(?<=[\p{L}\p{N}])[-–—_ .,:]+(?=[\p{L}\p{N}])/gu, " ");
}
