import { realpathSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

/** A file's path as the engine spells it, or nothing for a file outside the brain. */
export function pathInBrain(root: string, file: string): string | undefined {
  const relative = path.relative(root, file);
  const segments = relative.split(path.sep);
  return segments[0] === ".." || path.isAbsolute(relative) ? undefined : segments.join("/");
}

/** The brain's files that have unsaved changes, even where they were opened through a symlink. */
export function unsavedFiles(root: string): string[] {
  const paths = vscode.workspace.textDocuments
    .filter((document) => document.isDirty && document.uri.scheme === "file")
    .flatMap(({ uri }) => [pathInBrain(root, uri.fsPath), pathInBrain(realPath(root), realPath(uri.fsPath))]);
  return [...new Set(paths.filter((each) => each !== undefined))];
}

function realPath(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}
