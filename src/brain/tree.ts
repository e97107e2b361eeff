/** Walks up and down the tree of parents. Parents can form a loop, and every walk here ends even so. */
import type { Snapshot } from "./brain";
import type { Note } from "./notes/note";

/** Nearest first. A note in a loop is among its own ancestors. */
export function ancestorsOf(brain: Snapshot, path: string): Note[] {
  const ancestors = new Set<Note>();
  for (let note = brain.parentOf(path); note && !ancestors.has(note); note = brain.parentOf(note.path))
    ancestors.add(note);
  return [...ancestors];
}

export function descendantsOf(brain: Snapshot, path: string): Note[] {
  const descendants = new Set(brain.childrenOf(path));
  for (const note of descendants) for (const child of brain.childrenOf(note.path)) descendants.add(child);
  return [...descendants];
}

export function isOwnAncestor(brain: Snapshot, path: string): boolean {
  return ancestorsOf(brain, path).some((ancestor) => ancestor.path === path);
}

/** Each loop above one of `starts` once, beginning with the member whose path comes first. */
export function parentCycles(brain: Snapshot, starts: Iterable<Note> = brain.notes.values()): Note[][] {
  const cycles: Note[][] = [];
  const reachedIn = new Map<Note, number>();
  let walk = 0;
  for (const start of starts) {
    walk++;
    let note = brain.parentOf(start.path);
    for (; note && !reachedIn.has(note); note = brain.parentOf(note.path)) reachedIn.set(note, walk);
    if (!note || reachedIn.get(note) !== walk) continue;
    const first = ancestorsOf(brain, note.path).reduce((a, b) => (a.path < b.path ? a : b));
    cycles.push([first, ...ancestorsOf(brain, first.path).slice(0, -1)]);
  }
  return cycles;
}
