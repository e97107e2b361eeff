import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { BrainSetup } from "../server/protocol";
import { agreedFolders } from "./transcript-folders";

/** Settings that override the key of the same name in the brain's `config.json`. */
const ENGINE_KEYS = ["layout", "exclude"] as const;

export function setupOf(root: string, memory: vscode.Memento): BrainSetup {
  const configuration = vscode.workspace.getConfiguration("sleepCycle", vscode.Uri.file(root));
  const settings: Record<string, unknown> = {};
  for (const key of ENGINE_KEYS) {
    const set = configuration.inspect(key);
    const value = set?.workspaceFolderValue ?? set?.workspaceValue ?? set?.globalValue;
    if (value !== undefined && value !== "auto") settings[key] = value;
  }
  const folders = [...configuration.get<string[]>("transcriptFolders", []), ...(agreedFolders(memory, root) ?? [])];
  return {
    root,
    settings,
    transcriptFolders: [...new Set(folders.filter((folder) => folder.trim() !== "").map(fromHome))],
    trusted: vscode.workspace.isTrusted,
    diagnostics: configuration.get("diagnostics", true),
    codeLens: configuration.get("codeLens", true),
  };
}

export function affectsSetup(event: vscode.ConfigurationChangeEvent): boolean {
  return [...ENGINE_KEYS, "transcriptFolders", "diagnostics", "codeLens"].some((key) =>
    event.affectsConfiguration(`sleepCycle.${key}`),
  );
}

/** User settings belong to no workspace, so `~` and relative paths both start at the home folder. */
function fromHome(folder: string): string {
  return path.resolve(os.homedir(), folder.replace(/^~(?:[\\/]|$)/, ""));
}
