import * as vscode from "vscode";
import { pathInBrain } from "../server/brain-paths";

const QUIET_MS = 200;
/** Changes to these alter which notes there are, or how they are read. */
const RULES = /(^|\/)\.gitignore$|^\.sleep-cycle\/config\.json$|^\.ijfw\/\.layout-version$/;
const STATE = /^\.sleep-cycle(\/|$)/;
/** Locks come and go with every write, and change nothing that is shown. */
const NOISE = /(^|\/)(\.git|node_modules)(\/|$)|^\.sleep-cycle\/local\/[^/]*\.lock/;

/** What the engine must read again: `paths`, or everything where they are absent. */
export interface Changes {
  readonly paths?: readonly string[];
}

/** Collects changes to a brain's notes and state, whoever makes them, and reports once per burst. */
export class BrainWatcher implements vscode.Disposable {
  private readonly watcher: vscode.Disposable;
  private globalStore: { readonly folder: string; readonly watcher: vscode.Disposable } | undefined;
  private readonly paths = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly root: string,
    private readonly onChange: () => void,
  ) {
    this.watcher = watch(root, (uri) => this.note(uri));
  }

  /** The engine keeps none of that folder's text, but a change there can outdate a proposal. */
  watchGlobalStore(folder: string | undefined): void {
    if (folder === this.globalStore?.folder) return;
    this.globalStore?.watcher.dispose();
    this.globalStore = folder === undefined ? undefined : { folder, watcher: watch(folder, () => this.report()) };
  }

  /** Records a change. The editor knows of its own saves well before the file system reports them. */
  note(uri: vscode.Uri): void {
    const path = uri.scheme === "file" ? pathInBrain(this.root, uri.fsPath) : undefined;
    if (!path || NOISE.test(path)) return;
    if (!STATE.test(path) || path === ".sleep-cycle/config.json") this.paths.add(path);
    this.report();
  }

  /** The changes to notes since the last call, if any. */
  take(): Changes | undefined {
    const paths = [...this.paths];
    this.paths.clear();
    if (paths.length === 0) return undefined;
    return paths.some((path) => RULES.test(path)) ? {} : { paths };
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watcher.dispose();
    this.watchGlobalStore(undefined);
  }

  private report(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.onChange();
    }, QUIET_MS);
  }
}

/** The editor's `**` takes in dot-folders, such as `.ijfw`. */
function watch(folder: string, listener: (uri: vscode.Uri) => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.file(folder), "**"));
  for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) event(listener);
  return watcher;
}
