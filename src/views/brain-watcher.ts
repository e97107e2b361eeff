import * as vscode from "vscode";
import { pathInBrain } from "../server/brain-paths";

import { NewFolders } from "./new-folders";

const QUIET_MS = 200;
const STATE = /^\.sleep-cycle(\/|$)/;
/** Locks come and go with every write, and change nothing that is shown. */
const NOISE = /(^|\/)(\.git|node_modules)(\/|$)|^\.sleep-cycle\/local\/[^/]*\.lock/;

/** Collects changes to a brain's notes and state, whoever makes them, and reports once per burst. */
export class BrainWatcher implements vscode.Disposable {
  private readonly watcher: vscode.Disposable;
  private globalStore: { readonly folder: string; readonly watcher: vscode.Disposable } | undefined;
  private readonly paths = new Set<string>();
  private onlyEdits = true;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly root: string,
    private readonly onChange: () => void,
  ) {
    this.watcher = watch(root, (uri, isEdit) => this.note(uri, isEdit));
  }

  /** The engine keeps none of that folder's text, but a change there can outdate a proposal. */
  watchGlobalStore(folder: string | undefined): void {
    if (folder === this.globalStore?.folder) return;
    this.globalStore?.watcher.dispose();
    this.globalStore = folder === undefined ? undefined : { folder, watcher: watch(folder, () => this.report()) };
  }

  /** Records a change. The editor knows of its own saves well before the file system reports them. */
  note(uri: vscode.Uri, isEdit: boolean): void {
    const path = uri.scheme === "file" ? pathInBrain(this.root, uri.fsPath) : undefined;
    if (!path || NOISE.test(path)) return;
    if (!STATE.test(path) || path === ".sleep-cycle/config.json") {
      this.paths.add(path);
      this.onlyEdits &&= isEdit;
    }
    this.report();
  }

  /** The notes that changed since the last call, if any. `onlyEdits` says that none was made or removed. */
  take(): { paths: string[]; onlyEdits: boolean } | undefined {
    const paths = [...this.paths];
    const { onlyEdits } = this;
    this.paths.clear();
    this.onlyEdits = true;
    return paths.length === 0 ? undefined : { paths, onlyEdits };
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
function watch(folder: string, listener: (uri: vscode.Uri, isEdit: boolean) => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.file(folder), "**"));
  const newFolders = new NewFolders(
    (file) => process.platform === "linux" && !NOISE.test(pathInBrain(folder, file) ?? ""),
    (file, isEdit) => listener(vscode.Uri.file(file), isEdit),
  );
  // A folder that is removed and made again at once is reported as changed.
  for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) {
    event((uri) => {
      listener(uri, event === watcher.onDidChange);
      void newFolders.follow(uri.fsPath);
    });
  }
  return vscode.Disposable.from(watcher, newFolders);
}
