/**
 * The one journaled writer. The journal holds every file's old and new text and reaches the disk first;
 * removing it is the commit. Whoever finds a journal puts the old texts back. Callers hold the write lock.
 */

import { existsSync, statSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import * as z from "zod";
import { Conflict, isMarkdown, messageOf, once, Refusal, readNoteFile } from "../../base";
import { MEMORY_ROOT, SECOND_ROOT } from "../../brain/notes/memory";
import { holdsConflict } from "../../brain/notes/merge-conflicts";
import { harmToHeader } from "../../markdown";
import { linesChanged, mergeText } from "../merge-text";
import type { FileChange } from "../proposal";
import { readIfPresent, removeFile, removeIfEmpty, replaceFile, temporaryFor } from "./disk";
import { JOURNAL, type State } from "./state";
import { WORKFLOW_PATH } from "./workflow-file";

/** A change with what it takes to reverse it exactly. */
export const writeSchema = once(() =>
  z.object({
    path: z.string(),
    before: z.string().optional(),
    after: z.string().optional(),
    /** The permission bits to give the file. */
    mode: z.number().int().min(0).max(0o777).optional(),
    /** How many of the folders above it had to be made. */
    newFolders: z.number().int().min(0).default(0),
  }),
);
export type Write = z.infer<ReturnType<typeof writeSchema>>;

const journalSchema = once(() => z.object({ writes: z.array(writeSchema()) }));

/** Notes each file's mode and missing folders. A read-only file is refused. */
export function asWrites(state: State, changes: readonly (FileChange & { readonly mode?: number })[]): Write[] {
  return changes.map(({ path, before, after, mode: formerMode }) => {
    const file = state.boundary.any(path);
    const mode = before === undefined ? undefined : statSync(file, { throwIfNoEntry: false })?.mode;
    if (mode !== undefined && (mode & 0o200) === 0) throw new Refusal(`${path} is read-only`);
    let newFolders = 0;
    for (let folder = dirname(file); !existsSync(folder); folder = dirname(folder)) newFolders++;
    return { path, before, after, mode: mode === undefined ? formerMode : mode & 0o777, newFolders };
  });
}

/** Makes all the writes or none. */
export function commit(state: State, writes: readonly Write[]): void {
  const stale = writes.find(({ path, before }) => readIfPresent(state.boundary.any(path)) !== before);
  if (stale) throw new Conflict(`${stale.path} changed just now`);
  let current = `.sleep-cycle/${JOURNAL}`;
  try {
    state.write(JOURNAL, { writes }, true);
    for (const { path, after, mode } of writes) {
      current = path;
      put(state.boundary.any(path), after, mode);
    }
    state.remove(JOURNAL);
  } catch (error) {
    const failure = `${current} could not be written (${messageOf(error)}).`;
    try {
      rollBack(state, writes);
    } catch {
      throw new Refusal(`${failure} The files will be put back as they were when Sleep Cycle next starts.`);
    }
    throw new Refusal(`${failure} Nothing was changed.`);
  }
}

/**
 * Reverses a transaction that a crash cut short, and gives the paths that it touched. A journal could be forged, so
 * the workflow is never written from one. If the workflow already has its new text, the transaction is finished instead.
 */
export function recover(state: State, notice: (message: string) => void): string[] {
  const journal = state.read(JOURNAL, journalSchema())?.writes;
  if (!journal) return [];
  const workflow = journal.find(({ path }) => path === WORKFLOW_PATH);
  const writes = journal.filter((write) => write !== workflow);
  try {
    for (const { path } of writes) state.boundary.any(path);
    if (workflow) state.boundary.note(WORKFLOW_PATH);
  } catch (error) {
    if (writes.some(({ path }) => path.startsWith(SECOND_ROOT)) && !state.boundary.hasGlobalStore)
      throw new Refusal(
        "A change to the global store was interrupted. Grant that folder again, so that it can be put back.",
      );
    if (writes.some(({ path }) => path.startsWith(MEMORY_ROOT)) && !state.boundary.project?.memoryFolder)
      throw new Refusal("A change to Claude's memory was interrupted. Grant it again, so that it can be put back.");
    return state.setAside(JOURNAL, messageOf(error)) ?? [];
  }
  const finishes = workflow !== undefined && isWorkflowWritten(state, workflow);
  const edited = rollBack(state, finishes ? writes.map(opposite) : writes);
  const outcome = finishes ? "has now been finished" : "its files have been put back as they were";
  const exception = edited.length > 0 ? ` Left as edited since: ${edited.join(", ")}.` : "";
  notice(`A change was interrupted, and ${outcome}.${exception}`);
  return writes.map((write) => write.path);
}

/** Also clears away what an unfinished write of it left. */
function isWorkflowWritten(state: State, write: Write): boolean {
  const file = state.boundary.note(WORKFLOW_PATH);
  removeFile(temporaryFor(file));
  removeNewFolders(state, [write]);
  return readIfPresent(file) === write.after;
}

function opposite(write: Write): Write {
  return { ...write, before: write.after, after: write.before, newFolders: 0 };
}

/** Puts the old texts back and keeps later edits. Gives the files that it left alone because the two overlap. */
function rollBack(state: State, writes: readonly Write[]): string[] {
  const edited: string[] = [];
  for (const write of writes.toReversed()) {
    const file = state.boundary.any(write.path);
    const text = readIfPresent(file);
    removeFile(temporaryFor(file));
    if (text === write.after) put(file, write.before, write.mode);
    else if (text !== write.before) {
      const merged = withoutWrite(file, write);
      if (merged === undefined) edited.push(write.path);
      else put(file, merged, write.mode);
    }
  }
  removeNewFolders(state, writes);
  state.remove(JOURNAL);
  return edited;
}

/** A note's text with this write taken out. Nothing if later edits overlap it, or it may never have been made. */
function withoutWrite(file: string, { path, before, after }: Write): string | undefined {
  const now = isMarkdown(path) ? readNoteFile(file) : undefined;
  if (before === undefined || after === undefined || !now?.editable || holdsConflict(now.text)) return undefined;
  const wasReached = linesChanged(after, now.text) < linesChanged(before, now.text);
  const merged = wasReached ? mergeText(after, now.text, before) : undefined;
  return merged !== undefined && harmToHeader(now.text, merged) ? undefined : merged;
}

/** Removes the folders that these writes made, where they are empty again. */
export function removeNewFolders(state: State, writes: readonly Pick<Write, "path" | "newFolders">[]): void {
  for (const { path, newFolders } of writes.toReversed()) {
    // The granted folder itself is never made, and no file there lies deeper than one folder.
    if (path.startsWith(SECOND_ROOT) || path.startsWith(MEMORY_ROOT)) {
      if (newFolders > 0) removeIfEmpty(dirname(state.boundary.note(path)));
      continue;
    }
    let folder = posix.dirname(path);
    for (let left = newFolders; left > 0 && folder !== "."; left--, folder = posix.dirname(folder)) {
      removeIfEmpty(join(state.boundary.root, folder));
    }
  }
}

function put(file: string, text: string | undefined, mode: number | undefined): void {
  if (text === undefined) removeFile(file);
  else replaceFile(file, text, { mode, durable: true });
}
