import * as path from "node:path";

/** A file's path as the engine spells it, or nothing for a file outside the brain. */
export function pathInBrain(root: string, file: string): string | undefined {
  const relative = path.relative(root, file);
  const segments = relative.split(path.sep);
  return segments[0] === ".." || path.isAbsolute(relative) ? undefined : segments.join("/");
}
