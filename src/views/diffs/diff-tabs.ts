/**
 * `diffs/` shows proposals in the editor's own diff view. Both sides are virtual files, and what the person types on
 * the proposed side goes to the queue. This file opens and closes the tabs.
 */
import * as vscode from "vscode";
import type { Preview } from "../../engine/types/engine";
import type { Card } from "../cards/card";
import { CardPage } from "../cards/card-page";
import type { Session } from "../session";
import { tabTitle } from "../wording";
import { allTabs, closeTabs, isMultiFile, type ShownChange, showChanges, showTogether } from "./editor-tabs";
import { ProposalFiles } from "./proposal-files";
import { type OpeningId, parseProposalUri, proposalUri } from "./proposal-uri";
import { SourceTabs } from "./source-tabs";
import { Typing } from "./typing";

/** The stable API cannot see into a multi-file diff, so its title and what it holds are kept, across a reload too. */
interface ManyFiles {
  readonly title: string;
  readonly ids: readonly string[];
}

const MANY_FILES = "manyFiles";
const ALL_TITLE = "Review All Proposals";

/** The editor tab that shows proposals. There is one at a time: opening another closes it, keeping what was typed. */
export class DiffTabs implements vscode.Disposable {
  readonly sources = new SourceTabs();
  readonly typing = new Typing();
  /** Shows an item that has no diff. */
  readonly page: CardPage;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly files: ProposalFiles;
  private readonly subscriptions: vscode.Disposable[];
  private pending: readonly string[] = [];
  private many: ManyFiles | undefined;
  /** The proposals whose tab the editor is still filling. */
  private loading: readonly string[] = [];
  private lastTabChange: Promise<unknown> = Promise.resolve();
  private changesUnderWay = 0;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly session: Session,
  ) {
    this.files = new ProposalFiles(session);
    this.page = new CardPage("sleepCycle.page", context.extensionUri);
    this.many = context.workspaceState.get(MANY_FILES);
    this.subscriptions = [
      ...this.files.register(),
      this.sources.register(),
      this.typing,
      vscode.window.tabGroups.onDidChangeTabs(() => this.markActive()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.markActive()),
      session.onDidChange((state) => {
        if (state.status !== "ready") return;
        const remaining = new Set(state.queue.map((item) => item.id));
        const gone = this.pending.filter((id) => !remaining.has(id));
        this.pending = [...remaining];
        // These were decided in a terminal or another window, or along with a proposal that required them.
        if (gone.length > 0) void this.close(gone);
      }),
    ];
    this.markActive();
  }

  /** The proposals in the active tab. */
  get active(): readonly string[] {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    return tab ? this.proposalsIn(tab) : [];
  }

  /** The one proposal that is in sight, though a source beside it may have the keyboard. */
  get shown(): string | undefined {
    const [id, ...others] = allTabs().flatMap((tab) => (tab.isActive ? this.proposalsIn(tab) : []));
    return others.length === 0 ? id : undefined;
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
  keepTyped(except?: ReadonlySet<string>): Promise<void> {
    return this.files.keepUnsaved(({ id }) => !except?.has(id));
  }

  /** `paths` picks among the files. With a `selection`, a diff does not jump to its first change. */
  open(preview: Preview, paths?: readonly string[], selection?: vscode.Range): Promise<void> {
    const title = tabTitle(preview.item.title);
    if ((paths ?? preview.changes).length !== 1) return this.openMany(title, [preview]);
    return this.inTurn(async () => {
      const shown = this.files.open(preview);
      const changes = changesIn(preview, shown).filter(({ change }) => paths?.includes(change.path) ?? true);
      await this.load([preview], () => showChanges(title, changes, { viewColumn: this.column(), selection }));
      await this.shut(
        ({ opening }) => opening !== shown.opening,
        (tab) => this.isOurs(tab) && fileIn(tab)?.opening !== shown.opening,
      );
    });
  }

  /** Opens all of a proposal's files at the first of `paths` that it has. */
  openAt(preview: Preview, paths: readonly string[]): Promise<void> {
    return this.openMany(tabTitle(preview.item.title), [preview], paths);
  }

  openAll(previews: readonly Preview[]): Promise<void> {
    return this.openMany(ALL_TITLE, previews);
  }

  openPage(card: Card): Promise<void> {
    return this.inTurn(async () => {
      this.page.show(card, this.column());
      await this.shut(
        () => true,
        (tab) => this.isOurs(tab) && !this.page.isIn(tab),
      );
    });
  }

  /** Closes these proposals' tabs, and discards any unsaved typing in them. */
  close(ids: readonly string[]): Promise<void> {
    return this.inTurn(async () => {
      await this.sources.close((id) => ids.includes(id));
      const isGone = ({ id }: OpeningId): boolean => ids.includes(id);
      const holdsOne = (tab: vscode.Tab): boolean => this.proposalsIn(tab).some((id) => ids.includes(id));
      const inSameTab = allTabs().flatMap((tab) => (holdsOne(tab) ? this.proposalsIn(tab) : []));
      await this.files.keepUnsaved((shown) => inSameTab.includes(shown.id) && !isGone(shown));
      await this.shut((shown) => isGone(shown) || inSameTab.includes(shown.id), holdsOne);
      if (this.many?.ids.some((id) => ids.includes(id))) this.keepMany(undefined);
    });
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private markActive(): void {
    const mark = (key: string, value: boolean): void =>
      void vscode.commands.executeCommand("setContext", `sleepCycle.${key}`, value);
    const { active, shown } = this;
    mark("reviewing", active.length > 0);
    mark(
      "reviewingGroup",
      this.session.queue.some(({ id, parts }) => parts && active.includes(id)),
    );
    // Between two tabs there is none, and the side bar should not jump for that.
    if (this.changesUnderWay === 0) mark("showsProposal", shown !== undefined);
    if (!allTabs().some((tab) => this.isOurs(tab))) this.typing.set(false);
    this.changed.fire();
  }

  private openMany(title: string, previews: readonly Preview[], startAt?: readonly string[]): Promise<void> {
    return this.inTurn(async () => {
      // Two multi-file tabs could not be told apart, so the old one goes first.
      await this.shut(
        () => true,
        (tab) => this.isOurs(tab),
      );
      this.keepMany({ title, ids: previews.map(({ item }) => item.id) });
      const changes = previews.flatMap((preview) => changesIn(preview, this.files.open(preview)));
      await this.load(previews, () => showTogether(title, changes, startAt));
    });
  }

  private keepMany(many: ManyFiles | undefined): void {
    this.many = many;
    void this.context.workspaceState.update(MANY_FILES, many);
  }

  private async load(previews: readonly Preview[], show: () => Promise<void>): Promise<void> {
    this.loading = previews.map(({ item }) => item.id);
    this.typing.set(false);
    try {
      await show();
    } finally {
      this.loading = [];
    }
  }

  private shut(isDone: (shown: OpeningId) => boolean, isClosing: (tab: vscode.Tab) => boolean): Promise<void> {
    return this.files.release(isDone, () => closeTabs(allTabs().filter(isClosing)));
  }

  private inTurn(change: () => Promise<void>): Promise<void> {
    this.changesUnderWay++;
    const done = this.lastTabChange.then(change).finally(() => {
      this.changesUnderWay--;
      this.markActive();
    });
    this.lastTabChange = done.catch(() => undefined);
    return done;
  }

  /** Where the last diff is, so that a source opened beside it stays beside the next. */
  private column(): vscode.ViewColumn | undefined {
    return allTabs().find((tab) => this.isOurs(tab))?.group.viewColumn;
  }

  private isOurs(tab: vscode.Tab): boolean {
    return this.proposalsIn(tab).length > 0;
  }

  private proposalsIn(tab: vscode.Tab): readonly string[] {
    if (isMultiFile(tab)) return this.many && tab.label.startsWith(this.many.title) ? this.many.ids : [];
    const id = this.page.isIn(tab) ? this.page.id : fileIn(tab)?.id;
    return id === undefined ? [] : [id];
  }
}

function fileIn({ input }: vscode.Tab): OpeningId | undefined {
  if (input instanceof vscode.TabInputTextDiff) return parseProposalUri(input.modified);
  return input instanceof vscode.TabInputText ? parseProposalUri(input.uri) : undefined;
}

function changesIn({ changes }: Preview, shown: OpeningId): ShownChange[] {
  return changes.map((change) => ({ change, uriOf: (side) => proposalUri(shown, change.path, side) }));
}
