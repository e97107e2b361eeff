import { realpathSync } from "node:fs";
import * as vscode from "vscode";
import { pathsOf, type Roots } from "../server/brain-paths";

/** The files of the brain and the global store that have unsaved changes, even where they were opened through a symlink. */
export function unsavedFiles(roots: Roots): string[] {
  const real = { root: realPath(roots.root), globalStore: roots.globalStore && realPath(roots.globalStore) };
  const paths = vscode.workspace.textDocuments
    .filter((document) => document.isDirty && document.uri.scheme === "file")
    .flatMap(({ uri }) => [...pathsOf(roots, uri.fsPath), ...pathsOf(real, realPath(uri.fsPath))]);
  return [...new Set(paths)];
}

function realPath(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}
