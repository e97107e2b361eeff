/** Finds the folder that is this window's brain, or asks the person for it. */

import { existsSync } from "node:fs";
import { cp, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { looksLikeBrain } from "../brain/layouts";
import { storesOfProject } from "../brain/layouts/project-stores";
import { plain } from "../server/text";
import { tell } from "./messages";

const CHOSEN = "sleepCycle.brain";

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === "file")
    .map(({ uri }) => uri.fsPath);
}

/** The brain to open unasked: the one chosen for this workspace, else the first folder that looks like one. */
export function detectedBrain(memory: vscode.Memento): string | undefined {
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
    ...storeItems(),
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
  const found = workspaceFolders().flatMap((workspace) =>
    storesOfProject({ workspace, home: homedir(), env: process.env }),
  );
  return [...new Map(found.map((place) => [place.folder, place])).values()].map(({ label, folder }) => ({
    label: `$(database) ${label}`,
    description: plain(folder),
    root: folder,
  }));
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
