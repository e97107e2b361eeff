/** Finds the folder that is this window's brain, or asks the person for it. */

import { existsSync } from "node:fs";
import { cp, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { instructsAgents, looksLikeBrain } from "../brain/layouts";
import { storesOfProject } from "../brain/layouts/project-stores";
import { plain } from "../server/text";
import { tell } from "./messages";

/** It holds the folder that was chosen for this workspace, or nothing at all once the person has closed the brain. */
const CHOSEN = "sleepCycle.brain";
const CLOSED = "";

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === "file")
    .map(({ uri }) => uri.fsPath);
}

/** The brain to open unasked: the one chosen for this workspace, else the first folder that looks like one, else a project. */
export function detectedBrain(memory: vscode.Memento): string | undefined {
  const chosen = memory.get<string>(CHOSEN);
  if (chosen === CLOSED) return undefined;
  if (chosen !== undefined && existsSync(chosen)) return chosen;
  return workspaceFolders().find(looksLikeBrain) ?? workspaceFolders().find(instructsAgents);
}

/** The brain for a command that needs one: the only folder open, else the person's pick. */
export async function requestedBrain(memory: vscode.Memento): Promise<string | undefined> {
  const folders = workspaceFolders();
  // Whoever has closed a brain may not mean this window's folder.
  return folders.length === 1 && memory.get(CHOSEN) !== CLOSED ? folders[0] : pickBrain(memory);
}

/** No brain opens unasked in this workspace until one is chosen. */
export function keepClosed(memory: vscode.Memento): Thenable<void> {
  return memory.update(CHOSEN, CLOSED);
}

/** What the person knows a brain as. Agents call every store "memory", so a store is named after its project. */
export function brainName(context: vscode.ExtensionContext, root: string): string {
  if (root === exampleFolder(context)) return "Example brain";
  const project = workspaceFolders().find(
    (workspace) => workspace !== root && storesOf(workspace).some(({ folder }) => folder === root),
  );
  return project === undefined ? basename(root) || root : `Memory of ${basename(project)}`;
}

function storesOf(workspace: string): ReturnType<typeof storesOfProject> {
  return storesOfProject({ workspace, home: homedir(), env: process.env });
}

function exampleFolder(context: vscode.ExtensionContext): string {
  return join(context.globalStorageUri.fsPath, "example-brain");
}

/** Asks which folder is the brain, and remembers the answer for this workspace. */
export async function pickBrain(memory: vscode.Memento): Promise<string | undefined> {
  const items: (vscode.QuickPickItem & { root?: string })[] = [
    ...workspaceFolders().map((root) => folderItem("folder", plain(basename(root)), root)),
    ...storeItems(),
    { label: "$(folder-opened) Another Folder…" },
  ];
  const options = { title: "Choose a Brain", placeHolder: "A folder of Markdown" };
  const pick = await vscode.window.showQuickPick(items, options);
  if (!pick) return undefined;
  const dialog = { canSelectFiles: false, canSelectFolders: true, openLabel: "Use as Brain" };
  const root = pick.root ?? (await vscode.window.showOpenDialog(dialog))?.[0]?.fsPath;
  if (root !== undefined) await memory.update(CHOSEN, root);
  return root;
}

/** One of the stores in which agents keep their memory of this workspace. It asks only where there are several. */
export async function pickStore(memory: vscode.Memento): Promise<string | undefined> {
  const items = storeItems();
  if (items.length === 0) {
    tell("info", "Claude Code, OpenClaw and IJFW keep no memory of this project in the usual places.", {
      "Choose a Brain": ["sleepCycle.chooseBrain"],
    });
    return undefined;
  }
  const options = { title: "Open This Project's Agent Memory", placeHolder: "The store to use as the brain" };
  const pick = items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, options);
  if (pick) await memory.update(CHOSEN, pick.root);
  return pick?.root;
}

function storeItems(): (vscode.QuickPickItem & { root: string })[] {
  const found = workspaceFolders().flatMap(storesOf);
  const places = new Map(found.map(({ folder, label }) => [folder, label]));
  return [...places].map(([folder, label]) => folderItem("database", label, folder));
}

function folderItem(icon: string, name: string, root: string): vscode.QuickPickItem & { root: string } {
  return { label: `$(${icon}) ${name}`, description: plain(root), root };
}

/** A copy of the example brain, kept in the extension's own storage, as this workspace's brain. */
export async function exampleBrain(context: vscode.ExtensionContext): Promise<string> {
  const root = exampleFolder(context);
  if (!existsSync(root)) {
    const part = `${root}.part`;
    await rm(part, { recursive: true, force: true });
    await cp(context.asAbsolutePath("examples/brain"), part, { recursive: true });
    await rename(part, root);
  }
  await context.workspaceState.update(CHOSEN, root);
  return root;
}
