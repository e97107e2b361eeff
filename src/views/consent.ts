/**
 * What the person has agreed to for each brain: where its text may be sent, and which transcripts may be read. The
 * answers are kept by the editor, so that no file in a brain can give consent.
 */

import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Circumstances } from "../engine/types/orientation";
import type { BrainSetup } from "../server/protocol";
import { plain } from "../server/text";
import { readGrants } from "../transcripts/grants";
import { type TranscriptPlace, usualTranscriptFolders } from "../transcripts/places";
import type { UserPlaces } from "../transcripts/project-places";
import { workspaceFolders } from "./brain-folder";
import { modelName } from "./models/chosen-model";

const destinationsKey = (root: string): string => `sleepCycle.sendsTo:${root}`;
const foldersKey = (root: string): string => `sleepCycle.transcripts:${root}`;

export function hasAgreed(memory: vscode.Memento, root: string, destination: string): boolean {
  return memory.get<string[]>(destinationsKey(root), []).includes(destination);
}

export async function agree(memory: vscode.Memento, root: string, destinations: readonly string[]): Promise<void> {
  const fresh = destinations.filter((each) => !hasAgreed(memory, root, each));
  if (fresh.length > 0)
    await memory.update(destinationsKey(root), [...memory.get<string[]>(destinationsKey(root), []), ...fresh]);
}

/** Where a brain's text goes besides the model. These settings apply to every brain, so each needs its own consent. */
export function connectedDestinations({ connections = {} }: BrainSetup): string[] {
  const { embeddings, mcpServers = [] } = connections;
  const host = embeddings && URL.canParse(embeddings.url) ? new URL(embeddings.url).host : undefined;
  return [
    ...(host ? [`the embeddings endpoint at ${host}`] : []),
    ...mcpServers.map(({ command }) => `the MCP server ${command}`),
  ];
}

/** The transcript folders that the person has allowed. Gives nothing until they have been asked. */
export function agreedFolders(memory: vscode.Memento, root: string): string[] | undefined {
  return memory.get<string[]>(foldersKey(root));
}

/** Takes back the folders that were allowed one by one, once the person has answered for whole agents. */
export function clearFolders(memory: vscode.Memento, root: string): Thenable<void> {
  return memory.update(foldersKey(root), []);
}

export function userPlaces(context: vscode.ExtensionContext): UserPlaces {
  return { home: homedir(), env: { ...process.env }, editorWorkspaceStorage: context.storageUri?.fsPath };
}

/** The folders that exist for this brain and workspace. No transcript is opened to find them. */
export function usualPlaces(context: vscode.ExtensionContext, root: string): TranscriptPlace[] {
  const options = userPlaces(context);
  const found = [root, ...workspaceFolders()].flatMap((workspace) => usualTranscriptFolders({ ...options, workspace }));
  return [...new Map(found.map((place) => [place.folder, place])).values()];
}

/** Whether the person has answered the question about this brain's transcripts, with a yes or a no. */
export function hasAnswered(context: vscode.ExtensionContext, root: string): boolean {
  return Boolean(agreedFolders(context.globalState, root) ?? readGrants(root, userPlaces(context)).agents);
}

/** Present where no transcripts are allowed, and an agent has a folder that may hold some. No transcript is opened. */
export function transcriptsOnOffer(context: vscode.ExtensionContext, setup: BrainSetup): Circumstances["transcripts"] {
  if (setup.transcriptFolders?.length || usualPlaces(context, setup.root).length === 0) return undefined;
  return hasAnswered(context, setup.root) ? "declined" : "unasked";
}

/** The words above a list of transcripts to tick. `brain` names the brain and its layout. */
export function transcriptQuestion(brain: string): vscode.QuickPickOptions & { canPickMany: true } {
  const model = modelName();
  const sent = model ? `Cycles send them to ${model}` : "With no model, nothing is sent";
  return {
    title: plain(`May ${brain} read these transcripts?`),
    placeHolder: plain(`Tick to allow. ${sent}. Esc: not now`),
    canPickMany: true,
    ignoreFocusOut: true,
  };
}

/** Asks which folders may be read. Only those agreed before are ticked, and dismissing the list is no answer. */
export async function askForFolders(context: vscode.ExtensionContext, root: string, brain: string): Promise<void> {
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
    transcriptQuestion(brain),
  );
  if (!picks) return;
  const folders = picks.map(({ folder }) => folder);
  await context.globalState.update(foldersKey(root), folders);
}
