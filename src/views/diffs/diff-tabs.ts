/**
 * `diffs/` shows proposals in the editor's own diff view. Both sides are virtual files, and what the person types on
 * the proposed side goes to the queue. This file opens and closes the tabs.
 */
import * as vscode from "vscode";
import type { Preview } from "../../engine/types/engine";
import { plain } from "../../server/text";
import type { Session } from "../session";
import { ProposalFiles } from "./proposal-files";
import { type OpeningId, parseProposalUri, proposalUri } from "./proposal-uri";
import { allTabs, closeTabs, SourceTabs } from "./source-tabs";

/** The stable API cannot see into a multi-file diff (microsoft/vscode#206411), so its title carries the id. */
const ID_IN_TITLE = / · ([a-z]+-[0-9a-f]{8,})(?: \([^)]*\))?$/;
const ALL_TITLE = "Review All Proposals";

/** The editor tab that shows proposals. There is one at a time: opening another closes it, keeping what was typed. */
export class DiffTabs implements vscode.Disposable {
  readonly sources = new SourceTabs();
  private readonly files: ProposalFiles;
  private readonly subscriptions: vscode.Disposable[];
  private pending: readonly string[] = [];
  /** The proposals in the tab that shows them all. */
  private all: readonly string[] = [];
  /** The proposals whose tab the editor is still filling. */
  private loading: readonly string[] = [];
  private lastTabChange: Promise<unknown> = Promise.resolve();

  constructor(session: Session) {
    this.files = new ProposalFiles(session);
    const markActive = (): Thenable<unknown> => {
      const isGroup = session.queue.some(({ id, parts }) => parts && this.active.includes(id));
      void vscode.commands.executeCommand("setContext", "sleepCycle.reviewingGroup", isGroup);
      return vscode.commands.executeCommand("setContext", "sleepCycle.reviewing", this.active.length > 0);
    };
    this.subscriptions = [
      ...this.files.register(),
      this.sources.register(),
      vscode.window.tabGroups.onDidChangeTabs(markActive),
      vscode.window.tabGroups.onDidChangeTabGroups(markActive),
      session.onDidChange((state) => {
        if (state.status !== "ready") return;
        const remaining = new Set(state.queue.map((item) => item.id));
        const gone = this.pending.filter((id) => !remaining.has(id));
        this.pending = [...remaining];
        // These were decided in a terminal or another window, or along with a proposal that required them.
        if (gone.length > 0) void this.close(gone);
      }),
    ];
    void markActive();
  }

  /** The proposals in the active tab. */
  get active(): readonly string[] {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    return tab ? this.proposalsIn(tab) : [];
  }

  /** A tab is the active one before its diff is drawn. */
  isLoading(id: string): boolean {
    return this.loading.includes(id);
  }

  isOpen(id: string): boolean {
    return allTabs().some((tab) => this.proposalsIn(tab).includes(id));
  }

  /** The revision that each of these open proposals shows, after saving what was typed in it to the queue. */
  async revisionsShown(ids: readonly string[]): Promise<Record<string, string>> {
    await this.lastTabChange;
    await this.files.keepUnsaved(({ id }) => ids.includes(id));
    const revisions: Record<string, string> = {};
    for (const id of ids.filter((each) => this.isOpen(each))) {
      const revision = await this.files.revisionOf(id);
      if (revision !== undefined) revisions[id] = revision;
    }
    return revisions;
  }

  /** Saves unsaved typing to the queue. Call it before fetching a preview. */
  keepTyped(): Promise<void> {
    return this.files.keepUnsaved(() => true);
  }

  /** Opens the native diff for one file, and the multi-file diff for several. `paths` picks among the files. */
  open(preview: Preview, paths: readonly string[] = preview.changes.map(({ path }) => path)): Promise<void> {
    const title = plain(preview.item.title);
    const [path, ...others] = paths;
    if (path === undefined || others.length > 0) return this.openMany(`${title} · ${preview.item.id}`, [preview]);
    return this.inTurn(async () => {
      const shown = this.files.open(preview);
      const sides = [proposalUri(shown, path, "before"), proposalUri(shown, path, "after")];
      await this.load([preview], "vscode.diff", ...sides, title, { viewColumn: this.column() });
      await this.shut(
        ({ opening }) => opening !== shown.opening,
        (tab) => this.isOurs(tab) && fileIn(tab)?.opening !== shown.opening,
      );
    });
  }

  openAll(previews: readonly Preview[]): Promise<void> {
    const ids = previews.map(({ item }) => item.id);
    return this.openMany(ALL_TITLE, previews, ids);
  }

  /** Closes these proposals' tabs, and discards any unsaved typing in them. */
  close(ids: readonly string[]): Promise<void> {
    return this.inTurn(async () => {
      await this.sources.close((id) => ids.includes(id));
      const isGone = ({ id }: OpeningId): boolean => ids.includes(id);
      const inSameTab = this.all.some((id) => ids.includes(id)) ? this.all : [];
      await this.files.keepUnsaved((shown) => inSameTab.includes(shown.id) && !isGone(shown));
      await this.shut(
        (shown) => isGone(shown) || inSameTab.includes(shown.id),
        (tab) => this.proposalsIn(tab).some((id) => ids.includes(id)),
      );
      if (inSameTab.length > 0) this.all = [];
    });
  }

  closeAll(): Promise<void> {
    return this.inTurn(() => this.shutAll());
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private openMany(title: string, previews: readonly Preview[], all: readonly string[] = []): Promise<void> {
    return this.inTurn(async () => {
      // Two multi-file tabs of one proposal could not be told apart, so the old one goes first.
      await this.shutAll();
      this.all = all;
      const resources = previews.flatMap((preview) => {
        const shown = this.files.open(preview);
        return preview.changes.map(({ path, before, after }) => [
          proposalUri(shown, path, "after"),
          before === undefined ? undefined : proposalUri(shown, path, "before"),
          after === undefined ? undefined : proposalUri(shown, path, "after"),
        ]);
      });
      await this.load(previews, "vscode.changes", title, resources);
    });
  }

  private async load(previews: readonly Preview[], command: string, ...args: unknown[]): Promise<void> {
    this.loading = previews.map(({ item }) => item.id);
    try {
      await vscode.commands.executeCommand(command, ...args);
    } finally {
      this.loading = [];
    }
  }

  private shutAll(): Promise<void> {
    return this.shut(
      () => true,
      (tab) => this.isOurs(tab),
    );
  }

  private shut(isDone: (shown: OpeningId) => boolean, isClosing: (tab: vscode.Tab) => boolean): Promise<void> {
    return this.files.release(isDone, () => closeTabs(allTabs().filter(isClosing)));
  }

  private inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.lastTabChange.then(change);
    this.lastTabChange = done.catch(() => undefined);
    return done;
  }

  /** Where the last diff is, so that a source opened beside it stays beside the next. */
  private column(): vscode.ViewColumn | undefined {
    return allTabs().find((tab) => this.isOurs(tab))?.group.viewColumn;
  }

  private isOurs(tab: vscode.Tab): boolean {
    return this.proposalsIn(tab).length > 0 || showsAll(tab);
  }

  private proposalsIn(tab: vscode.Tab): readonly string[] {
    if (showsAll(tab)) return this.all;
    const id = isMultiFile(tab) ? ID_IN_TITLE.exec(tab.label)?.[1] : fileIn(tab)?.id;
    return id === undefined ? [] : [id];
  }
}

function fileIn({ input }: vscode.Tab): OpeningId | undefined {
  if (input instanceof vscode.TabInputTextDiff) return parseProposalUri(input.modified);
  return input instanceof vscode.TabInputText ? parseProposalUri(input.uri) : undefined;
}

function isMultiFile({ input }: vscode.Tab): boolean {
  return !(input instanceof vscode.TabInputTextDiff || input instanceof vscode.TabInputText);
}

function showsAll(tab: vscode.Tab): boolean {
  return isMultiFile(tab) && tab.label.startsWith(ALL_TITLE);
}
