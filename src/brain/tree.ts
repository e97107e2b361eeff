/** Walks up and down the tree of parents. Parents can form a loop, and every walk here ends even so. */
import { fold } from "../base";
import type { Edge, Snapshot } from "./brain";
import { isConflictCopy, type Note } from "./notes/note";

/** Nearest first. A note in a loop is among its own ancestors. */
export function ancestorsOf(brain: Snapshot, path: string): Note[] {
  const ancestors = new Set<Note>();
  for (let note = brain.parentOf(path); note && !ancestors.has(note); note = brain.parentOf(note.path))
    ancestors.add(note);
  return [...ancestors];
}

/** Nearest first, up to the first parent that is only a guess. */
export function certainAncestorsOf(brain: Snapshot, path: string): Note[] {
  const ancestors = ancestorsOf(brain, path);
  const guessed = ancestors.findIndex((parent, at) => {
    const edges = brain.edgesFrom(ancestors[at - 1]?.path ?? path);
    return edges.some((edge) => edge.reference.role === "parent" && edge.to === parent.path && isGuess(edge, brain));
  });
  return guessed < 0 ? ancestors : ancestors.slice(0, guessed);
}

/** Whether a reference may mean another note: its id is in use twice, or only its number is that of the note found. */
export function isGuess({ from, to, match, reference: { target } }: Edge, brain: Snapshot): boolean {
  if (match === "file" || to === undefined) return false;
  const name = match === "respelled" ? (brain.layout.respell(target) ?? target) : target;
  if (brain.holdersOf(name).filter((note) => !isConflictCopy(note, brain)).length > 1) return true;
  const letters = (text: string): string => fold(text).replace(/\P{L}/gu, "");
  if (letters(target) === "" || letters(target).includes(letters(name))) return false;
  // A subtask's own id begins with its parent's, which confirms a parent that is named by a former prefix.
  return !brain.notes.get(from)?.identifiers.some((id) => fold(id).startsWith(`${fold(name)}.`));
}

export function descendantsOf(brain: Snapshot, path: string): Note[] {
  const descendants = new Set(brain.childrenOf(path));
  for (const note of descendants) for (const child of brain.childrenOf(note.path)) descendants.add(child);
  return [...descendants];
}

export function isOwnAncestor(brain: Snapshot, path: string): boolean {
  return ancestorsOf(brain, path).some((ancestor) => ancestor.path === path);
}

/** Each loop once, beginning with the member whose path comes first. */
export function parentCycles(brain: Snapshot): Note[][] {
  const cycles: Note[][] = [];
  const reachedIn = new Map<Note, number>();
  let walk = 0;
  // Every loop has such a member, and there are far fewer of them than notes.
  for (const start of brain.namedAsFamily()) {
    walk++;
    let note = brain.parentOf(start);
    for (; note && !reachedIn.has(note); note = brain.parentOf(note.path)) reachedIn.set(note, walk);
    if (!note || reachedIn.get(note) !== walk) continue;
    const first = ancestorsOf(brain, note.path).reduce((a, b) => (a.path < b.path ? a : b));
    cycles.push([first, ...ancestorsOf(brain, first.path).slice(0, -1)]);
  }
  return cycles.sort(([a], [b]) => ((a as Note).path < (b as Note).path ? -1 : 1));
}
