import * as vscode from "vscode";
import type { Preview } from "../../engine/types/engine";
import { plain } from "../../server/text";
import type { Session } from "../session";
import { ProposalFiles } from "./proposal-files";
import { parseProposalUri, proposalUri, type Shown } from "./proposal-uri";
import { SourceTabs } from "./source-tabs";
import { allTabs, closeTabs } from "./tabs";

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
  private moves: Promise<unknown> = Promise.resolve();

  constructor(session: Session) {
    this.files = new ProposalFiles(session);
    const markActive = (): Thenable<unknown> =>
      vscode.commands.executeCommand("setContext", "sleepCycle.reviewing", this.active.length > 0);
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
        // Decided in the terminal or another window, or along with a proposal that required it.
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

  isOpen(id: string): boolean {
    return allTabs().some((tab) => this.proposalsIn(tab).includes(id));
  }

  /** By id, the revisions that are before the person, once what they typed has been taken in. */
  async revisionsShown(ids: readonly string[]): Promise<Record<string, string>> {
    await this.moves;
    await this.files.keepUnsaved(({ id }) => ids.includes(id));
    const revisions: Record<string, string> = {};
    for (const id of ids.filter((each) => this.isOpen(each))) {
      const revision = await this.files.revisionOf(id);
      if (revision !== undefined) revisions[id] = revision;
    }
    return revisions;
  }

  /** Call before fetching a preview, so that it holds what was typed. */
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
      await vscode.commands.executeCommand("vscode.diff", ...sides, title, { viewColumn: this.column() });
      await this.shut(
        ({ opening }) => opening !== shown.opening,
        (tab) => this.isOurs(tab) && fileIn(tab)?.opening !== shown.opening,
      );
    });
  }

  openAll(previews: readonly Preview[]): Promise<void> {
    return this.openMany(ALL_TITLE, previews);
  }

  /** Whatever was typed in them and not taken in is let go. */
  close(ids: readonly string[]): Promise<void> {
    return this.inTurn(async () => {
      await this.sources.close((id) => ids.includes(id));
      const isGone = ({ id }: Shown): boolean => ids.includes(id);
      const shares = this.all.some((id) => ids.includes(id)) ? this.all : [];
      await this.files.keepUnsaved((shown) => shares.includes(shown.id) && !isGone(shown));
      await this.shut(
        (shown) => isGone(shown) || shares.includes(shown.id),
        (tab) => this.proposalsIn(tab).some((id) => ids.includes(id)),
      );
      if (shares.length > 0) this.all = [];
    });
  }

  closeAll(): Promise<void> {
    return this.inTurn(() => this.shutAll());
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private openMany(title: string, previews: readonly Preview[]): Promise<void> {
    return this.inTurn(async () => {
      // Two multi-file tabs of one proposal could not be told apart, so the old one goes first.
      await this.shutAll();
      this.all = title === ALL_TITLE ? previews.map(({ item }) => item.id) : [];
      const resources = previews.flatMap((preview) => {
        const shown = this.files.open(preview);
        return preview.changes.map(({ path, before, after }) => [
          proposalUri(shown, path, "after"),
          before === undefined ? undefined : proposalUri(shown, path, "before"),
          after === undefined ? undefined : proposalUri(shown, path, "after"),
        ]);
      });
      await vscode.commands.executeCommand("vscode.changes", title, resources);
    });
  }

  private shutAll(): Promise<void> {
    return this.shut(
      () => true,
      (tab) => this.isOurs(tab),
    );
  }

  private shut(isDone: (shown: Shown) => boolean, isClosing: (tab: vscode.Tab) => boolean): Promise<void> {
    return this.files.release(isDone, () => closeTabs(allTabs().filter(isClosing)));
  }

  private inTurn(move: () => Promise<void>): Promise<void> {
    const done = this.moves.then(move);
    this.moves = done.catch(() => undefined);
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

function fileIn({ input }: vscode.Tab): Shown | undefined {
  if (input instanceof vscode.TabInputTextDiff) return parseProposalUri(input.modified);
  return input instanceof vscode.TabInputText ? parseProposalUri(input.uri) : undefined;
}

function isMultiFile({ input }: vscode.Tab): boolean {
  return !(input instanceof vscode.TabInputTextDiff || input instanceof vscode.TabInputText);
}

function showsAll(tab: vscode.Tab): boolean {
  return isMultiFile(tab) && tab.label.startsWith(ALL_TITLE);
}
