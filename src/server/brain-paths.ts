/** Converts between files on disk and the paths by which the engine knows them. */
import * as path from "node:path";
import { MEMORY_ROOT, SECOND_ROOT } from "../brain/notes/memory";

/** The folders that the engine's paths lead into. */
export interface Roots {
  readonly root: string;
  /** The folder for paths that start with `SECOND_ROOT`, if the user has granted one. */
  readonly globalStore?: string | undefined;
  /** The same for `MEMORY_ROOT`. */
  readonly memoryFolder?: string | undefined;
}

/** A file's path as the engine spells it, or nothing for a file outside the brain. */
export function pathInBrain(root: string, file: string): string | undefined {
  const relative = path.relative(root, file);
  const segments = relative.split(path.sep);
  return segments[0] === ".." || path.isAbsolute(relative) ? undefined : segments.join("/");
}

/** Every path by which the engine may know a file: one root can lie inside another. */
export function pathsOf(roots: Roots, file: string): string[] {
  return foldersOf(roots).flatMap(([prefix, folder]) => {
    const inside = folder === undefined ? undefined : pathInBrain(folder, file);
    return inside === undefined ? [] : prefix + inside;
  });
}

/** The file for one of the engine's paths, or nothing where the path leads out of its root. */
export function fileAt(roots: Roots, note: string): string | undefined {
  const [prefix = "", folder] = foldersOf(roots).findLast(([start]) => note.startsWith(start)) ?? [];
  if (folder === undefined) return undefined;
  const file = path.join(folder, note.slice(prefix.length));
  return pathInBrain(folder, file) === undefined ? undefined : file;
}

function foldersOf({ root, globalStore, memoryFolder }: Roots): [prefix: string, folder: string | undefined][] {
  return [
    ["", root],
    [SECOND_ROOT, globalStore],
    [MEMORY_ROOT, memoryFolder],
  ];
}
