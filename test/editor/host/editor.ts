import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { SleepCycleApi } from "../../../src/extension";

export const extension = vscode.extensions.getExtension<SleepCycleApi>("sleep-cycle.sleep-cycle");
export const root = vscode.workspace.workspaceFolders[0].uri.fsPath;

export function state() {
  const state = extension.exports.state();
  assert.ok(state.status === "ready", JSON.stringify(state));
  return state;
}

export function pending(kind: string, file?: string) {
  const item = state().queue.find((each) => each.kind === kind && (!file || each.files.includes(file)));
  assert.ok(item, `No ${kind} among ${state().queue.map(({ title }) => title)}`);
  return item;
}

export function command(name: string, ...args: unknown[]) {
  return vscode.commands.executeCommand(`sleepCycle.${name}`, ...args);
}

export function cli(...args: string[]) {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
  const program = join(extension.extensionPath, "dist/cli.js");
  return promisify(execFile)(process.execPath, [program, ...args, "--brain", root], { env });
}

export function tabs() {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

export function activeTab() {
  return vscode.window.tabGroups.activeTabGroup.activeTab;
}

export async function until<Value>(condition: () => Value | false | undefined): Promise<Value> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await setTimeout(50)) {
    const value = condition();
    if (value) return value;
  }
  throw new Error(`Never true: ${condition}`);
}

export async function typeInto(path: string, text: string): Promise<vscode.TextDocument> {
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(resolve(root, path)));
  await editor.edit((edit) => edit.insert(new vscode.Position(editor.document.lineCount, 0), text));
  return editor.document;
}

export async function discardTyping(document: vscode.TextDocument): Promise<void> {
  await vscode.window.showTextDocument(document);
  await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  await until(() => !document.isDirty || document.isClosed);
}
