import { realpathSync } from "node:fs";
import * as vscode from "vscode";
import { pathInBrain } from "../server/brain-paths";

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
