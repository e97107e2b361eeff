/** Walks along parents, safely where they loop. */
import type { Snapshot } from "./brain";
import type { Note } from "./note";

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

/** Each loop once, starting from the member whose path comes first. */
export function parentCycles(brain: Snapshot): Note[][] {
  const cycles: Note[][] = [];
  const reachedFrom = new Map<Note, Note>();
  for (const start of brain.notes.values()) {
    let note = brain.parentOf(start.path);
    for (; note && !reachedFrom.has(note); note = brain.parentOf(note.path)) reachedFrom.set(note, start);
    if (!note || reachedFrom.get(note) !== start) continue;
    const first = ancestorsOf(brain, note.path).reduce((a, b) => (a.path < b.path ? a : b));
    cycles.push([first, ...ancestorsOf(brain, first.path).slice(0, -1)]);
  }
  return cycles;
}
