import * as vscode from "vscode";
import type { BrainSetup } from "../server/protocol";
import { agreedFolders } from "./transcript-folders";
import { automationSettings, connectionSettings, foldersAt } from "./user-settings";

/** Settings that override the key of the same name in the brain's `config.json`. */
const ENGINE_KEYS = ["layout", "exclude"] as const;
const USER_KEYS = ["transcriptFolders", "automation", "connections", "globalStore", "mirror"] as const;

export async function setupOf(root: string, context: vscode.ExtensionContext): Promise<BrainSetup> {
  const configuration = vscode.workspace.getConfiguration("sleepCycle", vscode.Uri.file(root));
  const settings: Record<string, unknown> = {};
  for (const key of ENGINE_KEYS) {
    const set = configuration.inspect(key);
    const value = set?.workspaceFolderValue ?? set?.workspaceValue ?? set?.globalValue;
    if (value !== undefined && value !== "auto") settings[key] = value;
  }
  const folders = [...foldersAt("transcriptFolders"), ...(agreedFolders(context.globalState, root) ?? [])];
  const trusted = vscode.workspace.isTrusted;
  return {
    root,
    settings,
    transcriptFolders: [...new Set(folders)],
    ...(trusted && { automation: automationSettings(), connections: await connectionSettings(context.secrets) }),
    trusted,
    diagnostics: configuration.get("diagnostics", true),
    codeLens: configuration.get("codeLens", true),
  };
}

export function affectsSetup(event: vscode.ConfigurationChangeEvent): boolean {
  return [...ENGINE_KEYS, ...USER_KEYS, "diagnostics", "codeLens"].some((key) =>
    event.affectsConfiguration(`sleepCycle.${key}`),
  );
}
