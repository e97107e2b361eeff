/** Opens, finds and closes the editor's tabs. */
import { posix } from "node:path";
import * as vscode from "vscode";
import { groupBy } from "../../base";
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

/** The editor keeps only some of the documents that an extension opens, until a tab holds them. This many fill a screen. */
const FIRST_SCREEN = 20;

/** Opens several files in one tab. `startAt` has the paths of the files to start at, the best first. */
export async function showTogether(
  title: string,
  shown: readonly ShownChange[],
  startAt: readonly string[] = [],
): Promise<void> {
  const files = sidesOf(shown);
  const wanted = startAt.flatMap((start) => files.find(({ path }) => path === start) ?? []);
  const at = wanted[0] ? files.indexOf(wanted[0]) : 0;
  const onward = [...files.slice(at), ...files.slice(0, at)];
  const uris = onward.flatMap(({ originalUri, modifiedUri }) => modifiedUri ?? originalUri ?? []);
  await Promise.all(uris.slice(0, FIRST_SCREEN).map(showInOneColumn));

  const openOnward = (): Thenable<unknown> => {
    const resources = onward.map(({ label, originalUri, modifiedUri }) => [label, originalUri, modifiedUri]);
    return vscode.commands.executeCommand("vscode.changes", title, resources);
  };
  // Only an unstable command can scroll, and not to a removed file. Failing that, the earlier files go to the end.
  const modifiedUri = onward.slice(0, 2).find((file) => file.modifiedUri)?.modifiedUri;
  const scrolled = { title, resources: files, reveal: { modifiedUri } };
  if (at === 0 || !modifiedUri) await openOnward();
  else await vscode.commands.executeCommand("_workbench.openMultiDiffEditor", scrolled).then(undefined, openOnward);
  // Files that only move are read best as a list of their names.
  if (files.length > 1 && files.every(({ isUnchanged }) => isUnchanged))
    await vscode.commands.executeCommand("multiDiffEditor.collapseAll").then(undefined, () => undefined);
  const held = new Set(vscode.workspace.textDocuments.map(({ uri }) => uri.toString()));
  for (const uri of uris.slice(FIRST_SCREEN)) if (held.has(uri.toString())) void showInOneColumn(uri);
}

interface Sides {
  readonly path: string;
  readonly isUnchanged: boolean;
  readonly label: vscode.Uri;
  readonly originalUri: vscode.Uri | undefined;
  readonly modifiedUri: vscode.Uri | undefined;
}

/** A file that leaves one folder and appears in another is shown as moved. Its removal alone would look like a loss. */
function sidesOf(shown: readonly ShownChange[]): Sides[] {
  const oneSided = shown.filter(({ change }) => change.before === undefined || change.after === undefined);
  const moves = new Map<ShownChange, ShownChange>();
  for (const namesakes of groupBy(oneSided, ({ change }) => posix.basename(change.path)).values()) {
    const from = namesakes.find(({ change }) => change.after === undefined);
    const to = namesakes.find(({ change }) => change.before === undefined);
    if (from && to && namesakes.length === 2) moves.set(from, to);
  }
  const arrivals = new Set(moves.values());
  return shown.flatMap((from): Sides | [] => {
    if (arrivals.has(from)) return [];
    const to = moves.get(from) ?? from;
    return {
      path: from.change.path,
      isUnchanged: from.change.before === to.change.after,
      label: to.uriOf("after"),
      originalUri: from.change.before === undefined ? undefined : from.uriOf("before"),
      modifiedUri: to.change.after === undefined ? undefined : to.uriOf("after"),
    };
  });
}

/**
 * Side by side, a new or removed file leaves half the tab empty, and the left side does not wrap. The editor takes the
 * layout from a file's language, and the manifest gives this one a single column and Markdown's colours.
 */
async function showInOneColumn(uri: vscode.Uri): Promise<void> {
  try {
    await vscode.languages.setTextDocumentLanguage(await vscode.workspace.openTextDocument(uri), "sleep-cycle-changes");
  } catch {
    // The tab itself says why a file cannot be shown.
  }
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
