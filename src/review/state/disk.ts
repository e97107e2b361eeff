/** The only file writes in the product. Each leaves a file wholly old or wholly new. */

import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { retryifySync } from "stubborn-utils";
import { attempt, codeOf, hashOf, Refusal } from "../../base";

/** On Windows these come and go, while a virus scanner, an indexer or a sync tool has the file open. */
const PASSING_ERRORS = ["EPERM", "EBUSY", "EACCES"];
const RETRY_MS = 3000;

function retrying(operation: () => void): void {
  const isRetriable = (error: unknown): boolean => PASSING_ERRORS.includes(codeOf(error) ?? "");
  retryifySync(operation, { isRetriable })({ timeout: RETRY_MS })();
}

/** Gives nothing if the file is missing. Checking first would race with another process that removes it. */
export function ifPresent<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export function readIfPresent(file: string): string | undefined {
  try {
    return ifPresent(() => fs.readFileSync(file, "utf8"));
  } catch (error) {
    // Node's message for this one names no path.
    throw codeOf(error) === "EISDIR" ? new Refusal(`${file} is a folder, where a file belongs. Move it away.`) : error;
  }
}

/** Hidden, and the same each time, so that recovery can clear what a crash left. */
export function temporaryFor(file: string): string {
  return join(dirname(file), `.${hashOf(basename(file))}.sleep-cycle.tmp`);
}

/**
 * A `durable` write is part of a transaction, under the write lock, and waits for the disk so as to survive a power cut.
 * Any other may race with another process's write of the same file, so it shares no temporary file: the last one wins.
 */
export function replaceFile(
  file: string,
  content: string | readonly Buffer[],
  { mode, durable }: { mode?: number; durable: boolean },
): void {
  const temporary = durable ? temporaryFor(file) : join(dirname(file), `.${randomUUID()}.tmp`);
  fs.mkdirSync(dirname(file), { recursive: true });
  try {
    if (durable) fs.rmSync(temporary, { force: true });
    const descriptor = fs.openSync(temporary, "wx", mode);
    try {
      for (const piece of [content].flat()) fs.writeFileSync(descriptor, piece);
      if (mode !== undefined) fs.fchmodSync(descriptor, mode);
      if (durable) fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    retrying(() => fs.renameSync(temporary, file));
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

export function removeFile(file: string): void {
  if (fs.existsSync(file)) ifPresent(() => retrying(() => fs.unlinkSync(file)));
}

export function removeFolder(folder: string): void {
  retrying(() => fs.rmSync(folder, { recursive: true, force: true }));
}

export function moveIfPresent(file: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true });
  ifPresent(() => retrying(() => fs.renameSync(file, to)));
}

/** Leaves a folder that has gained anything. An empty one that will not go harms nothing, so this never fails. */
export function removeIfEmpty(folder: string): void {
  attempt(() => fs.rmdirSync(folder));
}
