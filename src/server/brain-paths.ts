/** Converts between files on disk and the paths by which the engine knows them. */
import * as path from "node:path";
import { SECOND_ROOT } from "../brain/notes/memory";

/** The folders that the engine's paths lead into. */
export interface Roots {
  readonly root: string;
  /** The folder for paths that start with `SECOND_ROOT`, if the user has granted one. */
  readonly globalStore?: string | undefined;
}

/** A file's path as the engine spells it, or nothing for a file outside the brain. */
export function pathInBrain(root: string, file: string): string | undefined {
  const relative = path.relative(root, file);
  const segments = relative.split(path.sep);
  return segments[0] === ".." || path.isAbsolute(relative) ? undefined : segments.join("/");
}

/** Every path by which the engine may know a file: one root can lie inside the other. */
export function pathsOf({ root, globalStore }: Roots, file: string): string[] {
  const inStore = globalStore === undefined ? undefined : pathInBrain(globalStore, file);
  return [pathInBrain(root, file), inStore && SECOND_ROOT + inStore].filter((each) => each !== undefined);
}

/** The file for one of the engine's paths, or nothing where the path leads out of its root. */
export function fileAt({ root, globalStore }: Roots, note: string): string | undefined {
  const [folder, rest] = note.startsWith(SECOND_ROOT) ? [globalStore, note.slice(SECOND_ROOT.length)] : [root, note];
  if (folder === undefined) return undefined;
  const file = path.join(folder, rest);
  return pathInBrain(folder, file) === undefined ? undefined : file;
}
