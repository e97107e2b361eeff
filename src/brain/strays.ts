/** A stray is a note that was private by its place, and has since been renamed or moved out of it. */
import { addTo, fold, folderOf, hashOf, memoized, stemOf } from "../base";
import { phrasesOf, sampleOf } from "../search";
import { bodyOf, type Note } from "./notes/note";
import { waivesPrivacy } from "./notes/private-mark";
import type { Placed } from "./past";
import { MOST_HOLDERS } from "./private-copies";

/** A changed file becomes a new `Note`, so nothing here goes out of date. */
const phrasesIn = memoized((note: Note): Int32Array => Int32Array.from(new Set(phrasesOf(wordsOf(note)))));

/** `rule` is the hash of the rule that makes it private. */
export function placedAs(note: Note, rule: string, waived: boolean = waivesPrivacy(note)): Placed {
  const [path, name] = [hashOf(note.path), nameOf(note)];
  return { path, name, rule, phrases: sampleOf(wordsOf(note)), ...(waived && { waived }) };
}

/**
 * Finds where lost notes have gone. A note is one of them if it has half of its telling phrases, or if it has the same
 * name and either a quarter of them or all the phrases that there were.
 */
export function recognise(lost: readonly Placed[], notes: Iterable<Note>): Map<Note, Placed> {
  const found = new Map<Note, Placed>();
  if (lost.length === 0) return found;
  const sought = new Set(lost.flatMap((each) => each.phrases));
  const holders = new Map<number, Note[]>();
  const named = new Map<string, Note[]>();
  for (const note of notes) {
    addTo(named, nameOf(note), note);
    for (const phrase of phrasesIn(note)) if (sought.has(phrase)) addTo(holders, phrase, note);
  }

  for (const placed of lost) {
    const telling = placed.phrases.filter((phrase) => (holders.get(phrase)?.length ?? 0) <= MOST_HOLDERS);
    const hits = new Map<Note, number>();
    for (const note of telling.flatMap((phrase) => holders.get(phrase) ?? []))
      hits.set(note, (hits.get(note) ?? 0) + 1);
    const namesakes = named.get(placed.name) ?? [];
    const most = Math.max(...hits.values());
    for (const [note, count] of hits)
      if (count === most && count * (namesakes.includes(note) ? 4 : 2) >= telling.length) found.set(note, placed);
    for (const note of namesakes)
      if (placed.phrases.every((phrase) => phrasesIn(note).includes(phrase))) found.set(note, placed);
  }
  return found;
}

function nameOf({ path }: Note): string {
  return hashOf(fold(stemOf(path)));
}

/** A title that is only the file's name would change with it. */
function wordsOf(note: Note): string {
  return `${"title" in note.fields ? note.title : ""}\n${bodyOf(note)}`;
}

/** The folders that hold a path, the nearest first. Each ends in `/`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder.slice(0, -1))) folders.push(folder);
  return folders;
}

/**
 * The folders to which most notes of a private folder have gone, each with one of those notes as it was. Such a folder
 * is the private one under a new name, unless it was there before.
 */
export function gatheringFolders(found: ReadonlyMap<Note, Placed>, paths: Iterable<string>): Map<string, Placed> {
  const moves = new Map<string, { to: string; from: string; placed: Placed }[]>();
  for (const [note, placed] of found)
    for (const [level, to] of foldersAbove(note.path).entries()) {
      const from = placed.folders?.[level];
      if (from) addTo(moves, from + to, { to, from, placed });
    }
  if (moves.size === 0) return new Map();
  const sizes = new Map<string, number>();
  for (const path of paths) for (const folder of foldersAbove(path)) sizes.set(folder, (sizes.get(folder) ?? 0) + 1);
  const left = new Map(Array.from(sizes, ([folder, size]) => [hashOf(folder), size]));
  return new Map(
    [...moves.values()].flatMap(({ 0: move, length }) =>
      move && length >= (left.get(move.from) ?? 0) ? [[move.to, move.placed]] : [],
    ),
  );
}
