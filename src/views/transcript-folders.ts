/** Which of the usual transcript folders a brain's cycles may read. The editor keeps the answer, never a file. */
import { homedir } from "node:os";
import * as vscode from "vscode";
import { plain } from "../server/text";
import { type TranscriptPlace, usualTranscriptFolders } from "../transcripts/places";
import { workspaceFolders } from "./brain-folder";

function keyOf(root: string): string {
  return `sleepCycle.transcripts:${root}`;
}

/** Nothing until the person has been asked. */
export function agreedFolders(memory: vscode.Memento, root: string): string[] | undefined {
  return memory.get<string[]>(keyOf(root));
}

/** The folders that exist for this brain and workspace. No transcript is opened to find them. */
export function usualPlaces(context: vscode.ExtensionContext, root: string): TranscriptPlace[] {
  const options = { home: homedir(), env: process.env, editorWorkspaceStorage: context.storageUri?.fsPath };
  const found = [root, ...workspaceFolders()].flatMap((workspace) => usualTranscriptFolders({ ...options, workspace }));
  return [...new Map(found.map((place) => [place.folder, place])).values()];
}

/** Asks, with nothing ticked that was not agreed before. Backing out of the first asking agrees to none. */
export async function askForFolders(context: vscode.ExtensionContext, root: string): Promise<void> {
  const agreed = agreedFolders(context.globalState, root) ?? [];
  const usual = usualPlaces(context, root);
  const elsewhere = agreed
    .filter((folder) => !usual.some((place) => place.folder === folder))
    .map((folder) => ({ label: "Agreed earlier", folder, thisWorkspaceOnly: true }));
  const picks = await vscode.window.showQuickPick(
    [...usual, ...elsewhere].map(({ label, folder, thisWorkspaceOnly }) => ({
      label: plain(label),
      description: thisWorkspaceOnly ? undefined : "every project's sessions",
      detail: plain(folder),
      picked: agreed.includes(folder),
      folder,
    })),
    {
      title: "May Sleep Cycle read these transcripts?",
      placeHolder: "Tick the folders that this brain's cycles may read",
      canPickMany: true,
      ignoreFocusOut: true,
    },
  );
  await context.globalState.update(keyOf(root), picks?.map(({ folder }) => folder) ?? agreed);
}
