import * as vscode from "vscode";
import type { Preview } from "../../engine/api";
import { plain } from "../plain-text";
import type { Session } from "../session";
import { ProposalFiles } from "./proposal-files";
import { parseProposalUri, proposalUri, type Side } from "./proposal-uri";

/** The stable API cannot see into a multi-file diff (microsoft/vscode#206411), so its title carries the id. */
const ID_IN_TITLE = / · ([a-z]+-[0-9a-f]{8,})(?: \([^)]*\))?$/;

/** The editor tabs that show proposals. */
export class DiffTabs implements vscode.Disposable {
  private readonly files: ProposalFiles;
  private readonly subscriptions: vscode.Disposable[];
  private pending: readonly string[] = [];

  constructor(session: Session) {
    this.files = new ProposalFiles(session);
    const markActive = (): Thenable<unknown> =>
      vscode.commands.executeCommand("setContext", "sleepCycle.reviewing", this.active !== undefined);
    this.subscriptions = [
      ...this.files.register(),
      vscode.window.tabGroups.onDidChangeTabs(markActive),
      vscode.window.tabGroups.onDidChangeTabGroups(markActive),
      session.onDidChange((state) => {
        if (state.status !== "ready") return;
        const before = this.pending;
        this.pending = state.queue.map((item) => item.id);
        const remaining = new Set(this.pending);
        // Decided in the terminal or another window, or along with a proposal that required it.
        void this.close(before.filter((id) => !remaining.has(id)));
      }),
    ];
    void markActive();
  }

  /** The proposal in the active tab. */
  get active(): string | undefined {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    return tab && proposalIn(tab);
  }

  /** The revision that an open tab shows. A tab that was restored and never loaded shows none. */
  revisionShown(id: string): string | undefined {
    const [tab] = tabsOf([id]);
    if (!tab) return undefined;
    return tab.input instanceof vscode.TabInputTextDiff
      ? parseProposalUri(tab.input.modified)?.revision
      : this.files.revisionOf(id);
  }

  /** Opens the native diff for one file, and the multi-file diff for several. */
  async open(preview: Preview): Promise<void> {
    const { item, revision, changes } = preview;
    const [first] = changes;
    if (!first) return;
    // Every `vscode.changes` makes a new tab, and a tab of an older revision must not linger.
    await this.close([item.id]);
    this.files.keep(preview);
    const uri = (path: string, side: Side): vscode.Uri => proposalUri({ id: item.id, revision }, path, side);
    const title = plain(item.title);
    if (changes.length === 1) {
      await vscode.commands.executeCommand("vscode.diff", uri(first.path, "before"), uri(first.path, "after"), title);
      return;
    }
    const resources = changes.map(({ path, before, after }) => [
      uri(path, "after"),
      before === undefined ? undefined : uri(path, "before"),
      after === undefined ? undefined : uri(path, "after"),
    ]);
    await vscode.commands.executeCommand("vscode.changes", `${title} · ${item.id}`, resources);
  }

  async close(ids: readonly string[]): Promise<void> {
    const tabs = tabsOf(ids);
    for (const id of ids) this.files.forget(id);
    // A tab may be gone by the time the request arrives, which is all that was wanted.
    if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true).then(undefined, () => undefined);
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}

function proposalIn({ input, label }: vscode.Tab): string | undefined {
  if (input instanceof vscode.TabInputTextDiff) return parseProposalUri(input.modified)?.id;
  return input instanceof vscode.TabInputText ? undefined : ID_IN_TITLE.exec(label)?.[1];
}

function tabsOf(ids: readonly string[]): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).filter((tab) => ids.includes(proposalIn(tab) ?? ""));
}
