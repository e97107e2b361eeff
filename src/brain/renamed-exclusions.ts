/** An excluded folder is never read whole, so a few of its notes are remembered, by which it is known under a new name. */
import { posix } from "node:path";
import { folderOf, groupBy, hashOf } from "../base";
import type { Snapshot } from "./brain";
import { ANY_NOTE, type Exclusions } from "./exclusions";
import type { Note } from "./notes/note";
import type { ExcludedSample, Placed, PrivacyMemory } from "./past";
import { foldersAbove, placedAs, recognise } from "./strays";

/** For each folder. Those that have gone most lately are kept. */
const MOST_LOST = 24;

/** The excluded folder stands in for the rule, which may be in any of several files. */
export function excludedSample(note: Note, folder: string): ExcludedSample {
  const folders = foldersAbove(note.path).filter((each) => each.startsWith(folder));
  const placed = { ...placedAs(note, hashOf(`excluded\n${folder}`)), folders: folders.map(hashOf) };
  return { folder, path: note.path, placed };
}

/** The remembered notes that have gone from a folder which is still excluded. */
export function lostSamples({ excluded }: PrivacyMemory, brain: Snapshot, exclusions: Exclusions): ExcludedSample[] {
  const lost = excluded.filter(({ isLost, path }) => isLost || !brain.surroundings.has(path));
  return [...groupBy(lost, ({ folder }) => folder)].flatMap(([folder, samples]) =>
    exclusions.excludes(folder + ANY_NOTE) ? samples.slice(-MOST_LOST).map((each) => ({ ...each, isLost: true })) : [],
  );
}

/** Only a namesake in a new folder counts, since an excluded folder may have held copies of shared notes. */
export function findSamples(lost: readonly ExcludedSample[], memory: PrivacyMemory, brain: Snapshot): [Note, Placed][] {
  if (lost.length === 0) return [];
  const names = new Set(lost.map(({ path }) => posix.basename(path)));
  const known = new Set([hashOf(""), ...memory.sharedFolders]);
  const mayBe = ({ path }: Note): boolean => names.has(posix.basename(path)) && !known.has(hashOf(folderOf(path)));
  const notes = [...brain.notes.values()];
  const sought = notes.some(mayBe) ? lost.map(({ placed }) => placed) : [];
  return [...recognise(sought, notes)].filter(([note]) => mayBe(note));
}
