/**
 * `links/` finds the links that the brain's own tool cannot follow, and the file that each of them plainly means. This
 * file looks up notes and attachments by a name that is nearly theirs.
 */

import { posix } from "node:path";
import { attempt, fold, folderOf, groupBy, isMarkdown, once, slug, stemOf } from "../../base";
import { overlap, termSet } from "../../search";
import type { Snapshot } from "../brain";

/** Extensions that stand for one another, since a file keeps its name when it is converted. */
const FAMILIES = [/^\.(md|markdown|mdown|mkd|txt)$/, /^\.(png|jpe?g|gif|webp|avif|heic|bmp|svg)$/];
/** An id that opens a file's name, and outlasts its title: a Zettelkasten's time, a hash, or a task's number. */
const LEADING_ID = /^(?:\d{12,14}|[a-z][a-z\d]*[_-][\da-f]{8})(?=[ _-])|^[a-z]+-\d+(?:\.\d+)*(?= - )/i;
/** Names that files have by default or by convention, in many folders. `SECURITY` and its like are in capitals. */
const DEFAULT_NAME = /^(?:readme.*|(?:_?index|main|untitled|image|cover)[ \d-]*)$/i;
const CAPITALS = /^[A-Z][A-Z_-]{4,}$/;
const FRONT_PAGE = /(?:^|\/)(?:readme\.md|_?index\.md|skill\.md|package\.json)$/i;

export class Files {
  private readonly all = once(() => [...this.brain.notes.keys(), ...this.brain.surroundings.attachments]);
  private readonly byName = once(() => groupBy(this.all(), (path) => fold(posix.basename(path))));
  private readonly byLooseName = once(() => groupBy(this.all(), looseName));
  private readonly byId = once(() => groupBy(this.brain.notes.keys(), leadingId));
  private readonly fronted = once(
    () =>
      new Set(
        this.all()
          .filter((path) => FRONT_PAGE.test(path))
          .map(folderOf),
      ),
  );

  constructor(private readonly brain: Snapshot) {}

  /** Whether a file was listed under this very spelling. The disk is not asked, since it may ignore case. */
  has(path: string): boolean {
    return this.brain.notes.has(path) || this.brain.surroundings.attachments.has(path);
  }

  /** The files whose path ends in this one, in any case. */
  endingIn(path: string): string[] {
    const tail = fold(posix.join("/", path));
    return this.named(path).filter((each) => `/${fold(each)}`.endsWith(tail));
  }

  named(path: string): readonly string[] {
    return this.byName().get(fold(posix.basename(path))) ?? [];
  }

  /** The files that differ from this name only in case, accents, encoding, punctuation or a kindred extension. */
  nearlyNamed(path: string): readonly string[] {
    return slug(posix.parse(path).name) === "" ? [] : (this.byLooseName().get(looseName(path)) ?? []);
  }

  /** The notes whose name opens with the same id. An id with a former prefix counts only with the same title. */
  withIdOf(path: string): readonly string[] {
    const id = isMarkdown(path) ? leadingId(path) : undefined;
    if (id === undefined) return [];
    const respelled = this.brain.layout.respell(id) ?? id;
    // A task's number is given out again, so some of its title has to be left too.
    const titleOf = (each: string): Set<string> => termSet(stemOf(each).slice(id.length));
    const isSame = (each: string): boolean => !/^[a-z]+-[\d.]+$/.test(id) || overlap(titleOf(path), titleOf(each)) > 0;
    const holders = this.byId().get(id)?.filter(isSame);
    if (respelled === id) return holders ?? [];
    return holders ?? this.nearlyNamed(respelled + posix.basename(path).slice(id.length));
  }

  /** Whether two paths lie in separate parts of the brain, each with a front page. Such parts have files of their own. */
  private areApart(one: string, other: string): boolean {
    const hasOwnPart = (path: string, outside: string): boolean =>
      foldersAbove(path).some((folder) => this.fronted().has(folder) && !outside.startsWith(folder));
    return hasOwnPart(one, other) && hasOwnPart(other, one);
  }

  /** Those of some files that `wanted` may have become by a move. The ones that keep most of its folders win. */
  movedFrom(wanted: string, candidates: readonly string[]): string[] {
    // Folders with other numbers hold another year or version.
    const numbersOf = (path: string): string => folderOf(path).match(/\d+/g)?.join(" ") ?? "";
    const isRenumbered = (path: string): boolean =>
      [wanted, path].every(numbersOf) && !numbersOf(path).includes(numbersOf(wanted));
    const possible = candidates.filter((each) => !this.areApart(wanted, each) && !isRenumbered(each));
    const most = Math.max(...possible.map((each) => sharedFolders(wanted, each)));
    const closest = possible.filter((each) => sharedFolders(wanted, each) === most);
    if (most > 0) return closest;
    const { name } = posix.parse(wanted);
    // Sibling folders, such as one for each project, each have their own `plan.md`.
    const isSiblings = (path: string): boolean => {
      const [above, other] = [wanted, path].map((each) => posix.dirname(folderOf(each)));
      return above !== "." && above === other && folderOf(path) !== folderOf(wanted) && !slug(name).includes("-");
    };
    const isCommon = (path: string): boolean =>
      folderOf(path) !== folderOf(wanted) &&
      (DEFAULT_NAME.test(name) || CAPITALS.test(name) || this.brain.notes.get(path)?.type === "index");
    return closest.some((path) => isSiblings(path) || isCommon(path)) ? [] : closest;
  }
}

/** Each with its final `/`, from the top of the brain, which is empty. */
export function foldersAbove(path: string): string[] {
  return ["", ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))];
}

function leadingId(path: string): string | undefined {
  return LEADING_ID.exec(stemOf(path))?.[0].toLowerCase();
}

function looseName(path: string): string {
  const base = posix.basename(path).replace(/\.md\.md$/i, ".md");
  const { name, ext } = posix.parse(attempt(() => decodeURIComponent(base)) ?? base);
  const family = FAMILIES.findIndex((each) => each.test(fold(ext)));
  return `${looseWords(name)} ${family < 0 ? fold(ext) : family}`;
}

/** A `+` between two words is an encoded space. Digits stay apart, since 1.2 is not 12. */
function looseWords(name: string): string {
  const bare = name.normalize("NFD").replace(/(?<=[a-z])\p{M}+/giu, "");
  return slug(bare.replace(/(?<=\w)\+(?=\w)/g, " ")).replace(/(?<!\d)-|-(?!\d)/g, "");
}

/** How many of their last folders two paths share. */
function sharedFolders(one: string, other: string): number {
  const [a = [], b = []] = [one, other].map((path) => path.split("/").slice(0, -1).reverse().map(looseWords));
  const count = a.findIndex((folder, at) => folder !== b[at]);
  const shared = count < 0 ? a.length : count;
  return shared === a.length && shared === b.length ? Number.POSITIVE_INFINITY : shared;
}
