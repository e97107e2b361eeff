/** Finds pages that exist twice. Their names make two notes suspects, and the less alike those are, the more their texts must show. */

import { addTo, conflictOriginalOf, fold, folderOf, groupBy, once, sketch, stemOf } from "../../base";
import { anchorOf, isSubstantial, linksIn, titleOf, withoutLinks, withoutWholeLinks } from "../../markdown";
import { termSet } from "../../search";
import type { Snapshot } from "../brain";
import type { Edge } from "../graph";
import { bodyOf, isEpisode, type Note, writtenBody } from "../notes/note";
import { originalOf } from "./conflict-copies";
import { type Join, joinOf } from "./joining";
import { differ, formLines, isContained, sayingsOf, sharedPart, tellingLines } from "./overlap";

/** A shorter text may be the same in two notes that have nothing to do with each other. */
const LEAST_COPY = 120;
/** So many characters of running text make a note a piece of writing, and no list of jottings. */
const LEAST_ESSAY = 600;
/** Beside an essay, so much running text is another piece. Less is a remark. */
const LEAST_PROSE = 50;
/** With fewer different words, two notes on one thing may well have none in common. */
const LEAST_TELLING_TERMS = 15;
/** More notes than this with one name or one text follow a convention. */
const MOST_ALIKE = 6;

/** Each set holds the notes of one page, by path. Conflict copies are in none. `among` must hold all that share a glance. */
export function samePagesIn(brain: Snapshot, among: Iterable<Note> = brain.notes.values()): Note[][] {
  const [byName, byText] = [new Suspects(), new Suspects()];
  for (const note of among) {
    const { name, text } = glancesAt(note);
    if (name !== undefined) byName.add(name, note);
    if (text !== undefined) byText.add(text, note);
  }

  const forms = once(() => formLines(brain.notes));
  const isPage = (note: Note): boolean =>
    !("superseded_by" in note.fields) && !conflictOriginalOf(note.path) && !originalOf(note, brain, forms);
  const sets = new Map<Note, Note[]>();
  const gather = (alike: Note[], isSame: (a: Note, b: Note) => boolean): void => {
    const pages = alike.length > 1 && alike.length <= MOST_ALIKE ? alike.filter(isPage).sort(byPath) : [];
    for (const [at, note] of pages.entries()) {
      const setOf = (page: Note): Note[] => sets.get(page) ?? [page];
      const fits = (page: Note): boolean => isSame(page, note) && !setOf(page).some((each) => differ(each, note));
      const first = sets.has(note) ? undefined : pages.slice(0, at).find(fits);
      const set = first ? [...setOf(first), note] : [];
      for (const each of set) sets.set(each, set);
    }
  };
  for (const named of byName.lists.values())
    for (const beside of groupBy(named, ({ path }) => folderOf(path)).values())
      for (const alike of beside.length > 1 ? groupBy(beside, ({ path }) => looseName(stemOf(path))).values() : [])
        gather(alike, (a, b) => isRespelled(a, b, brain, forms));
  for (const sized of byText.lists.values())
    for (const alike of groupBy(sized, writtenBody).values())
      gather(alike, (a, b) => isCopied(a, b, brain) && tellingLines(a, forms()).length > 0);
  return [...new Set(sets.values())];
}

/** Quick hashes of a note's name and of its text. Two notes of one page have one of them in common. */
export function glancesAt(note: Note): { readonly name?: number; readonly text?: number } {
  if (isEpisode(note) || note.type === "template" || note.type === "index") return {};
  const { path, written, bodyStart } = note;
  const stem = stemOf(path);
  const name = sketch(/^[\w -]*$/.test(stem) ? stem : looseName(stem));
  return { name, text: written.length - bodyStart >= LEAST_COPY ? sampleOf(written, bodyStart) : undefined };
}

/** Notes by a quick hash. Most hashes have one note, which is then kept without a list. */
class Suspects {
  private readonly firsts = new Map<number, Note>();
  readonly lists = new Map<number, Note[]>();

  add(hash: number, note: Note): void {
    const first = this.firsts.get(hash);
    if (first && !this.lists.has(hash)) addTo(this.lists, hash, first);
    if (first) addTo(this.lists, hash, note);
    else this.firsts.set(hash, note);
  }
}

/** A hash of a body's size and a few of its characters. */
function sampleOf(text: string, start: number): number {
  const size = text.length - start;
  let hash = size;
  for (let at = start + 7; at < text.length; at += size >> 3) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash >> 2;
}

function byPath(a: Note, b: Note): number {
  return a.path < b.path ? -1 : 1;
}

/** A name's words, without case and the punctuation of a sentence. Symbols, as in "C++", "@ana" and "-5", are part of a word. */
function plainName(name: string): string {
  return fold(name)
    .replace(/(?<=\p{L})['’](?=\p{L})|["“”]|(?<!\d)[,:;]|[,:;](?!\d)/gu, "")
    .replace(/(?<=[^\s_–—-])[\s_–—-]+(?=[^\s_–—-])/g, (gap, at, all) =>
      /[\s_][–-]$/.test(gap) && /\d/.test(all[at + gap.length] ?? "") ? " −" : " ",
    )
    .trim();
}

function unaccented(name: string): string {
  return name.normalize("NFD").replace(/(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+/gu, "");
}

/** Also without accents, dots and spaces, except where those keep two numbers apart or open the name. */
function looseName(name: string): string {
  return unaccented(plainName(name)).replace(/(?<=[^\d .])[ .]+|(?<=\d)[ .]+(?![\d .])|(?<=\p{L})[?!]+$|[()¿¡]/gu, "");
}

/** Whether two notes of one folder, whose names are loosely alike, are one page. */
function isRespelled(a: Note, b: Note, brain: Snapshot, forms: () => ReadonlySet<string>): boolean {
  if (a.type !== b.type || differ(a, b)) return false;
  const [one, other] = [stemOf(a.path), stemOf(b.path)];
  const titles = [a, b].map((note) => looseName(note.title));
  const isTitledApart = titles[0] !== titles[1];
  const [isEmpty, isOtherEmpty] = [a, b].map((note) => sayingsOf(note).size === 0);
  if (isEmpty && isOtherEmpty) return false;
  if (!isEmpty && !isOtherEmpty && sharedPart(a, b, forms()) === 1 && (isContained(a, b) || isContained(b, a)))
    return true;
  if (isTitledApart) return false;
  if (isEmpty || isOtherEmpty || pointsTo(a, b, brain) || pointsTo(b, a, brain)) return true;
  // Where the tool takes the file's name for the title, a heading of other words would come to head the text of both.
  const [heading, otherHeading] = [a, b].map((note) => looseName(withoutLinks(titleOf(bodyOf(note)) ?? note.title)));
  if (heading !== otherHeading) return false;
  // Two pieces of writing may have one title, and neither reads well with the other spliced in.
  const lengths = [a, b].map(proseLength);
  if (Math.max(...lengths) >= LEAST_ESSAY && Math.min(...lengths) >= LEAST_PROSE && sharedPart(a, b, forms()) < 0.5)
    return false;
  // Capitals make "IT" of "it", and an accent "résumé" of "resume". Several words are not alike by such chance.
  const isPhrase = plainName(one).includes(" ");
  if (!isPhrase && (isAcronym(one) !== isAcronym(other) || /^[a-z]{1,2}$/i.test(one))) return false;
  if (!isPhrase && areUnrelated(a, b)) return false;
  const spell = (name: string): string => (isPhrase ? unaccented(plainName(name)) : plainName(name));
  return spell(one) === spell(other) || plainName(a.title) === plainName(b.title);
}

/** One word may name two things, as "poetry" names verse and a tool. A page of some length then shares next to no word with the other. */
function areUnrelated(a: Note, b: Note): boolean {
  const name = termSet(stemOf(a.path));
  const [few = [], many = []] = [a, b]
    .map((note) => [...termSet(bodyOf(note))].filter((term) => !name.has(term)))
    .sort((x, y) => x.length - y.length);
  const shared = few.filter((term) => many.includes(term));
  return many.length + name.size >= LEAST_TELLING_TERMS && shared.length < (few.length > 2 ? 2 : 1);
}

function proseLength(note: Note): number {
  const prose = writtenBody(note)
    .split("\n")
    .filter((line) => /^\p{L}/u.test(line));
  return prose.join("").length;
}

function isAcronym(name: string): boolean {
  return /^\P{Ll}*\p{Lu}{2}\P{Ll}*$/u.test(name);
}

/** Whether two notes with the very same body are one page, and not two uses of one text. */
function isCopied(a: Note, b: Note, brain: Snapshot): boolean {
  if (differ(a, b)) return false;
  const [one = "", other = ""] = [a, b].map(({ path }) => looseName(stemOf(path)));
  const [here, there] = [folderOf(a.path), folderOf(b.path)];
  if (here !== there) return one === other && !areParallel(here, there, brain);
  const title = looseName(titleOf(bodyOf(a)) ?? "");
  return looseName(a.title) === looseName(b.title) && (title === one || title === other);
}

/** Folders that stand side by side for versions, languages or projects are each meant to be complete. */
function areParallel(here: string, there: string, brain: Snapshot): boolean {
  // A folder that is named for a day keeps what there was on that day.
  if (/\d{4}-\d\d-\d\d/.test(`${here} ${there}`)) return true;
  const [depth, otherDepth] = [here, there].map((folder) => folder.split("/").length - 1);
  if (depth === otherDepth && (depth !== 1 || /\d|^\w\w\/\w\w\/$/.test(here + there))) return true;
  const namesakes = [...brain.notes.keys()].filter(
    (path) => folderOf(path) === here && brain.notes.has(there + path.slice(here.length)),
  );
  return namesakes.length > 1;
}

/** Whether the notes are one page and its other names: each of those only points to it, and an episode links there. */
export function isRedirect(notes: readonly Note[], brain: Snapshot): boolean {
  const isNeeded = ({ path }: Note): boolean =>
    brain.edgesTo(path).some(({ from }) => isEpisode(brain.notes.get(from) as Note));
  return notes.some((page) => notes.every((note) => note === page || (pointsTo(note, page, brain) && isNeeded(note))));
}

/** Whether all that a note says is a link to the other. */
export function pointsTo(note: Note, other: Note, brain: Snapshot): boolean {
  return sayingsOf(note).size === 1 && pointersIn(note, other, brain).length > 0;
}

/** The lines that are a link to the other note, after a word or two such as "see also", with nothing nested in them. */
export function pointersIn(note: Note, other: Note, brain: Snapshot): string[] {
  return linkLinesIn(note, other, brain).flatMap(({ line, isParent }) => (isParent ? [] : line));
}

/**
 * Whether a link to the other note has items under it, or stands in a line of nothing but links. It can then neither go,
 * nor stay as a link from the merged note to itself, nor be read as words.
 */
export function hasFixedPointer(note: Note, other: Note, brain: Snapshot): boolean {
  const lines = linkLinesIn(note, other, brain);
  const isAmongLinks = ({ to, reference: { role, start = 0, end = 0 } }: Edge): boolean => {
    if (to !== other.path || role !== "link" || anchorOf(note.written.slice(start, end))) return false;
    const [line = ""] = note.written.slice(note.written.lastIndexOf("\n", start) + 1).split(/\r?\n/, 1);
    const isPointer = lines.some((each) => each.line.trim() === line.trim());
    return !isPointer && linksIn(line, 0, false).length > 1 && !isSubstantial(withoutWholeLinks(line, " "));
  };
  return lines.some(({ isParent }) => isParent) || brain.edgesFrom(note.path).some(isAmongLinks);
}

function linkLinesIn({ path, written }: Note, other: Note, brain: Snapshot): { line: string; isParent: boolean }[] {
  return brain.edgesFrom(path).flatMap(({ to, reference: { role, start = 0, end = 0 } }) => {
    const link = written.slice(start, end);
    if (to !== other.path || role !== "link" || anchorOf(link) || link.startsWith("!")) return [];
    const lead = written.slice(written.lastIndexOf("\n", start) + 1, start);
    const [, tail, below = ""] = /^([^\p{L}\p{N}\r\n]*)(?:$|\r?\n(.*))/u.exec(written.slice(end, end + 500)) ?? [];
    const words = withoutLinks(lead).match(/[\p{L}\p{N}]+/gu) ?? [];
    const isParent = below.search(/\S/) > (lead + link).search(/\S/);
    const isShort = words.length <= 2 && words.join("").length <= 12;
    return tail !== undefined && isShort ? [{ line: lead + link + tail, isParent }] : [];
  });
}

export function joinOfPages(a: Note, b: Note, brain: Snapshot): Join {
  return joinOf(a, b, [...pointersIn(a, b, brain), ...pointersIn(b, a, brain)]);
}

/** Those of a page's notes that can be merged: none is tangled with another. */
export function joinable(notes: readonly Note[], brain: Snapshot): Note[] {
  const fits = (a: Note, b: Note): boolean => joinOfPages(a, b, brain) !== "tangled";
  for (const from of notes.keys()) {
    const set: Note[] = [];
    for (const note of notes.slice(from)) if (set.every((each) => fits(each, note))) set.push(note);
    if (set.length > 1) return set;
  }
  return [];
}
