/** Looking at files and folders that may be missing or closed to us. */
import { readdirSync } from "node:fs";

/** The result of `look`, or nothing if it throws. */
export function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** A folder's entries in order, or none if it cannot be read. */
export function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder).sort()) ?? [];
}
