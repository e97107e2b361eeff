import { existsSync } from "node:fs";
import { cp, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { looksLikeBrain } from "../brain/layouts/detect";
import { plain } from "../server/text";

const CHOSEN = "sleepCycle.brain";

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === "file")
    .map(({ uri }) => uri.fsPath);
}

/** The brain to open unasked: the one chosen for this workspace, else the first folder that looks like one. */
export function evidentBrain(memory: vscode.Memento): string | undefined {
  const chosen = memory.get<string>(CHOSEN);
  return chosen !== undefined && existsSync(chosen) ? chosen : workspaceFolders().find(looksLikeBrain);
}

/** The brain for a command that needs one: the only folder open, else the person's pick. */
export async function requestedBrain(memory: vscode.Memento): Promise<string | undefined> {
  const folders = workspaceFolders();
  return folders.length === 1 ? folders[0] : pickBrain(memory);
}

/** Asks which folder is the brain, and remembers the answer for this workspace. */
export async function pickBrain(memory: vscode.Memento): Promise<string | undefined> {
  const items: (vscode.QuickPickItem & { root?: string })[] = [
    ...workspaceFolders().map((root) => ({
      label: `$(folder) ${plain(basename(root))}`,
      description: plain(root),
      root,
    })),
    { label: "$(folder-opened) Another Folder…" },
  ];
  const pick = await vscode.window.showQuickPick(items, {
    title: "Choose a Brain",
    placeHolder: "A folder of Markdown",
  });
  if (!pick) return undefined;
  const root = pick.root ?? (await browse());
  if (root !== undefined) await memory.update(CHOSEN, root);
  return root;
}

/** A copy of the example brain, kept in the extension's own storage, as this workspace's brain. */
export async function exampleBrain(context: vscode.ExtensionContext): Promise<string> {
  const root = join(context.globalStorageUri.fsPath, "example-brain");
  if (!existsSync(root)) {
    const part = `${root}.part`;
    await rm(part, { recursive: true, force: true });
    await cp(context.asAbsolutePath("examples/brain"), part, { recursive: true });
    await rename(part, root);
  }
  await context.workspaceState.update(CHOSEN, root);
  return root;
}

async function browse(): Promise<string | undefined> {
  const options = { canSelectFiles: false, canSelectFolders: true, openLabel: "Use as Brain" };
  return (await vscode.window.showOpenDialog(options))?.[0]?.fsPath;
}
