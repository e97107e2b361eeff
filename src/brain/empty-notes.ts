/** Finds the notes that say nothing beyond their names, and which of those nothing needs. */

import {
  attempt,
  conflictOriginalOf,
  daysBetween,
  fold,
  folderOf,
  groupBy,
  once,
  slug,
  stemOf,
  withoutExtension,
} from "../base";
import { listOf, withoutBullet, withoutHeadingMark } from "../markdown";
import type { Snapshot } from "./brain";
import { isGovernance } from "./governance";
import { type Note, writtenBody } from "./notes/note";
import { dayMeantBy } from "./notes/stated-days";
import { strayLinksTo } from "./stray-links";

/** A longer body holds more than a title. This spares almost every note a closer look. */
const LONGEST_BODY = 300;
/** A name of more words is a statement, and so the note's content. */
const LONGEST_NAME = 5;
/** For this many days, a note may be about to be written. */
export const NEW_FOR_DAYS = 30;
/** The notes whose file times stand for the time of the checkout. */
const SAMPLED = 25;
/** A folder with so many empty notes is a list of their names, such as books to read or chapters to write. */
const LISTS = [
  { least: 4, share: 0.3 },
  { least: 3, share: 0.5 },
];
/** What editors call a note that was made by accident. */
const UNTITLED = /^(?:untitled|new-note)(?:-\d+)?$/;
/** Sites find `_sidebar.md` and `404.md` by name, and programs need their samples as they are. */
const FOUND_BY_NAME = /(?:^|\/)(?:_[^/]*$|404\.|(?:_*(?:tests?|fixtures?|snapshots?|mocks?)_*|testdata|examples?)\/)/;

/** Whether an ordinary note holds at most its own name and a tool's stamps. A title that says more is content. */
export function isEmptyNote(note: Note): boolean {
  if (note.written.length - note.bodyStart > LONGEST_BODY || (note.type !== "note" && note.type !== "knowledge"))
    return false;
  if (note.title.split(/[\s_-]+/).length > LONGEST_NAME) return false;
  const [line, second] = writtenBody(note).split(/\r?\n/).filter(saysSomething);
  if (second !== undefined || !note.editable || note.frontmatter === "invalid") return false;
  if (line !== undefined && !isTitleLine(line, note)) return false;
  // A comment in the frontmatter is in no field.
  if (/^\s*#|\s# |<!--|%%/m.test(note.written.slice(0, note.bodyStart))) return false;
  return Object.entries(note.fields).every(([key, value]) => isBookkeeping(key, value, note));
}

/** Whether a daily note was opened and left without a word, not even a heading. It then has no body to keep. */
export function isBlankDaily({ type, written, editable }: Note): boolean {
  return type === "daily" && editable && written.length <= LONGEST_BODY && !written.split(/\r?\n/).some(saysSomething);
}

/** The empty ones of some notes that no note links to, and that mean nothing by their names or places. */
export function unneededNotes(among: Iterable<Note>, brain: Snapshot): Note[] {
  const empty = [...among].filter((note) => isEmptyNote(note) || isBlankDaily(note));
  // In a hierarchy of names, the level above a note is as good as its folder.
  const placeOf = (path: string): string =>
    folderOf(path) + (brain.layout.resolves.hasNamespaces ? stemOf(path).replace(/[^.]*$/, "") : "");
  const named = groupBy(empty.filter(hasChosenName), ({ path }) => placeOf(path));
  const isListed = (note: Note): boolean => {
    const place = placeOf(note.path);
    const { size } = new Set(named.get(place)?.map(({ path }) => path.replace(/\d+/g, "")));
    const isList = ({ least, share }: (typeof LISTS)[number]): boolean =>
      size >= least && size >= (sizes().get(place)?.length ?? 0) * share;
    return place !== "" && hasChosenName(note) && LISTS.some(isList);
  };
  // The top of a hierarchy is as large as its whole folder.
  const sizes = once(
    () => new Map([...groupBy(brain.notes.keys(), placeOf), ...groupBy(brain.notes.keys(), folderOf)]),
  );
  return empty.filter((note) => !brain.isLinkedTo(note.path) && !hasRole(note, brain) && !isListed(note));
}

function hasChosenName({ type, path }: Note): boolean {
  return type !== "daily" && !UNTITLED.test(slug(stemOf(path)));
}

/** The empty notes that no note, canvas or tool leads to, and that are not new. Git is asked only if there is one. */
export function abandonedNotes(brain: Snapshot, today: string): Note[] {
  const unlinked = unneededNotes(brain.notes.values(), brain);
  const old = unlinked.filter(oldnessTest(brain, today));
  if (old.length === 0) return [];
  const paths = old.map(({ path }) => path);
  const needed = new Set([
    ...strayLinksTo(paths, brain).map(
      ({ from, reference }) => brain.resolve(reference.target, from, reference.isPath)?.path,
    ),
    ...namedIn(paths, brain),
    ...embeddedByPattern(paths, brain),
    ...[...brain.notes.keys()].map((path) => conflictOriginalOf(path, (original) => brain.notes.has(original))),
  ]);
  // The only note in a folder may be what keeps that folder in git.
  const folders = groupBy(brain.notes.keys(), folderOf);
  return old.filter(({ path }) => !needed.has(path) && folders.get(folderOf(path))?.length !== 1);
}

/** An editor leaves a bare bullet or heading mark in a page that was opened and not written in. */
function saysSomething(line: string): boolean {
  return !/^[\s\uFEFF]*(?:[-*+]\s*)?#{0,6}\s*$/.test(line);
}

function isTitleLine(line: string, note: Note): boolean {
  const item = withoutBullet(line.trim());
  const words = withoutHeadingMark(item);
  return words !== item && isOwnName(words, note);
}

/** A name may be the last part of a hierarchy, as in `garden.beds.md`, or follow a stamp, as in `20260102 beds.md`. */
function isOwnName(words: string, { path }: Note): boolean {
  const [said, name] = [slug(withoutExtension(words.trim())), slug(stemOf(path).replaceAll("%2F", "/"))];
  return said !== "" && (`-${name}`.endsWith(`-${said}`) || UNTITLED.test(said));
}

function isBookkeeping(key: string, value: unknown, note: Note): boolean {
  if (value === null || value === "" || (Array.isArray(value) && value.length === 0)) return true;
  if (key === "title") return listOf(value).length === 1 && isOwnName(note.title, note);
  const day = dayMeantBy(key);
  return day === "created" || day === "modified" || (key === "id" && listOf(value).length === 1);
}

/** Whether a file is one that its layout keeps, and fills as entries come. */
export function isKeptByLayout(path: string, { layout }: Snapshot): boolean {
  return path === layout.startup?.path || layout.workingMemory.includes(path) || layout.divisionOf(path) !== undefined;
}

/** Whether a tool or an agent gives the file a meaning by its name or place, as it does a folder's own note. */
function hasRole({ path, title }: Note, brain: Snapshot): boolean {
  return (
    // The page above it in its namespace lists it.
    (brain.layout.resolves.hasNamespaces && title.includes("/")) ||
    isKeptByLayout(path, brain) ||
    isGovernance(path, { guidanceFile: "", governanceFiles: [] }) ||
    FOUND_BY_NAME.test(path) ||
    /\.(?:excalidraw|drawio)$/i.test(stemOf(path)) ||
    fold(`/${folderOf(path)}`).endsWith(`/${fold(stemOf(path))}/`) ||
    brain.surroundings.has(`${withoutExtension(path)}/`)
  );
}

/** A checkout gives every file its time. Only a later one shows an edit that git has not seen yet. */
function oldnessTest(brain: Snapshot, today: string): (note: Note) => boolean {
  const { surroundings } = brain;
  const checkout = once(() =>
    Math.min(...[...brain.notes.keys()].slice(0, SAMPLED).map((path) => surroundings.touched(path))),
  );
  return (note: Note): boolean => {
    const touched = surroundings.touched(note.path);
    const days = [brain.roughDay(note, "modified"), ...(note.created ? [note.created] : [])];
    return [...days, ...(touched > checkout() ? [touched] : [])].every(
      (day) => daysBetween(day, today) >= NEW_FOR_DAYS,
    );
  };
}

/** Dendron's `![[boats.*]]` shows every note whose name starts so. */
function embeddedByPattern(paths: readonly string[], { notes }: Snapshot): string[] {
  const starts = [...notes.values()].flatMap(({ references }) =>
    references.filter(({ target }) => target.endsWith(".*")).map(({ target }) => stemOf(target).slice(0, -1)),
  );
  return paths.filter((path) => starts.some((start) => stemOf(path).startsWith(start)));
}

/** Those of some notes that are named where no link is: in a site's menu, a bookmark, a query, a script or an include. */
function namedIn(paths: readonly string[], { notes, surroundings }: Snapshot): string[] {
  const byName = groupBy(paths, (path) => fold(stemOf(path)));
  const lengths = [...new Set([...byName.keys()].map(({ length }) => length))];
  const names = new Set<string>();
  const readFileNames = (text: string): void => {
    for (const { index } of text.matchAll(/\.(?:md|markdown)\b/g))
      for (const length of lengths)
        if (!/[\p{L}\p{N}]/u.test(text.charAt(index - length - 1)))
          names.add(fold(text.substring(index - length, index)));
  };
  const sought = new Set(paths);
  for (const { path, written } of notes.values()) {
    if (sought.has(path)) continue;
    readFileNames(written);
    // Logseq takes even a number or an emoji for a tag, and a tag for a link.
    for (const [, tag = ""] of written.includes("#") ? written.matchAll(/(?<!\S)#([^\s\p{L}#[][^\s,.;:!?)]*)/gu) : [])
      names.add(fold(tag));
    // A query names a note inside its code, and an application's address names it in a parameter.
    // Brackets in a label hide a link from the graph.
    const isSpecial = ["`", "~~~", "file=", "page=", "]]]"].some((sign) => written.includes(sign));
    for (const [, linked, given = ""] of isSpecial
      ? written.matchAll(/\[\[([^\]|#\\\n]{1,200})|[?&](?:file|page)=([^\s&)#]+)/g)
      : [])
      names.add(fold(stemOf(linked ?? attempt(() => decodeURIComponent(given)) ?? "")));
  }

  for (const text of surroundings.unread.settings()) {
    readFileNames(text);
    for (const [, quoted, linked] of text.matchAll(/["']([^"'\n]{1,200})["']|\[\[([^\]\n]{1,200})\]/g))
      names.add(fold(stemOf(quoted ?? linked ?? "")));
  }
  return [...byName].flatMap(([name, named]) => (names.has(name) ? named : []));
}
