import { existsSync, lstatSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { type Decoded, inBatches, isMarkdown, readNoteFile } from "../base";
import { Brain } from "./brain";
import type { Folder } from "./folder";
import type { Layout } from "./notes/layout";
import type { Note } from "./notes/note";
import { parseNote } from "./notes/parse-note";

/** Reading and parsing by turns, a note at a time, keeps emptying the processor's caches, and takes a tenth longer. */
const READ_AT_ONCE = 200;

/** Reads and parses every note in the folder. */
export function loadBrain(folder: Folder, layout: Layout): Brain {
  const notes: Note[] = [];
  for (const paths of inBatches(folder.list(), { most: READ_AT_ONCE })) {
    const files = paths.map((path) => ({ path, file: readNoteFile(folder.fileOf(path)) }));
    for (const { path, file } of files) if (file) notes.push(parseNote(path, file, layout));
  }
  return new Brain(layout, folder, folder.forgotten.sift(notes, layout));
}

/** Reads some files or folders again, by the same rules as `loadBrain`. */
export function reload(brain: Brain, folder: Folder, paths: Iterable<string>): void {
  folder.unread.expire();
  const files = new Map<string, Decoded | undefined>();
  for (const path of paths) {
    if (path === "" || !folder.admits(path)) continue;
    const file = resolve(folder.fileOf(path));
    const kind = existsSync(file) && realpathSync(file) === file ? lstatSync(file) : undefined;
    if (isMarkdown(path) && !kind?.isDirectory()) {
      files.set(path, kind?.isFile() ? readNoteFile(file) : undefined);
    } else if (!kind?.isFile()) {
      for (const known of brain.notes.keys()) if (known.startsWith(`${path}/`)) files.set(known, undefined);
      const inside = kind && folder.admits(`${path}/`) ? folder.list(`${path}/`) : [];
      for (const note of inside) files.set(note, readNoteFile(folder.fileOf(note)));
    }
  }
  brain.update(folder.forgotten.siftFiles(files, brain.layout));
}
