/** Opens, finds and closes the editor's tabs. */
import * as vscode from "vscode";
import type { FileChange } from "../../review/proposal";
import type { Side } from "./proposal-uri";

/** A change, and where the editor can read each side of it. */
export interface ShownChange {
  readonly change: FileChange;
  uriOf(side: Side): vscode.Uri;
}

/** Opens a new file as itself, since it has no other side, one changed file as a diff, and several in one tab. */
export async function showChanges(
  title: string,
  shown: readonly ShownChange[],
  options: vscode.TextDocumentShowOptions = {},
): Promise<void> {
  const [only, ...others] = shown;
  if (!only || others.length > 0) return showTogether(title, shown);
  const { change, uriOf } = only;
  if (change.before === undefined) await vscode.commands.executeCommand("vscode.open", uriOf("after"), options, title);
  else await vscode.commands.executeCommand("vscode.diff", uriOf("before"), uriOf("after"), title, options);
}

export async function showTogether(title: string, shown: readonly ShownChange[]): Promise<void> {
  const resources = shown.map(({ change: { before, after }, uriOf }) => [
    uriOf("after"),
    before === undefined ? undefined : uriOf("before"),
    after === undefined ? undefined : uriOf("after"),
  ]);
  await vscode.commands.executeCommand("vscode.changes", title, resources);
}

/** The stable API has no type for the multi-file diff (microsoft/vscode#206411), so it is what is none of the others. */
export function isMultiFile({ input }: vscode.Tab): boolean {
  const { TabInputText, TabInputTextDiff, TabInputWebview, TabInputCustom } = vscode;
  return ![TabInputText, TabInputTextDiff, TabInputWebview, TabInputCustom].some((type) => input instanceof type);
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

/** Closes tabs without moving the focus. It is no error if one has closed already. */
export async function closeTabs(tabs: readonly vscode.Tab[]): Promise<void> {
  if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true).then(undefined, () => undefined);
}
