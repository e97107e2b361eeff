import { type FSWatcher, watch } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { pathInBrain, pathsOf, type Roots } from "../server/brain-paths";

const QUIET_MS = 200;
const STATE = /^\.sleep-cycle(\/|$)/;
/** Locks come and go with every write, and change nothing that is shown. */
const NOISE = /(^|\/)(\.git|node_modules)(\/|$)|^\.sleep-cycle\/local\/[^/]*\.lock/;

/** Collects changes to a brain's notes and state, whoever makes them, and reports once per burst. */
export class BrainWatcher implements vscode.Disposable {
  private readonly watcher: vscode.Disposable;
  private granted: { readonly roots: Roots; readonly watcher: vscode.Disposable } | undefined;
  private readonly paths = new Set<string>();
  private onlyEdits = true;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly root: string,
    private readonly onChange: () => void,
  ) {
    this.watcher = watchFolder(root, (uri, isEdit) => this.note(uri, isEdit));
  }

  /** The engine keeps none of the global store's text, but a change there can outdate a proposal. */
  watchGranted({ root, globalStore, memoryFolder }: Roots): void {
    const roots = { root, globalStore, memoryFolder };
    if (isDeepStrictEqual(roots, this.granted?.roots)) return;
    this.granted?.watcher.dispose();
    const watchers = [
      ...(globalStore ? [watchFolder(globalStore, () => this.report())] : []),
      ...(memoryFolder ? [watchFolder(memoryFolder, (uri, isEdit) => this.note(uri, isEdit))] : []),
    ];
    this.granted = { roots, watcher: vscode.Disposable.from(...watchers) };
  }

  /** Records a change. The editor knows of its own saves well before the file system reports them. */
  note(uri: vscode.Uri, isEdit: boolean): void {
    const roots = { root: this.root, memoryFolder: this.granted?.roots.memoryFolder };
    const path = uri.scheme === "file" ? pathsOf(roots, uri.fsPath).at(-1) : undefined;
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
    this.granted?.watcher.dispose();
  }

  private report(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.onChange();
    }, QUIET_MS);
  }
}

/** Watches everything under a folder. The editor's `**` also matches dot-folders, such as `.ijfw`. */
function watchFolder(folder: string, listener: (uri: vscode.Uri, isEdit: boolean) => void): vscode.Disposable {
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

/**
 * Watches folders that appear while the editor runs. On Linux the editor's watcher takes in a new folder but not the
 * folders already inside it, so after `mkdir -p`, a copy or a checkout it never reports a change in those.
 */
class NewFolders {
  private readonly watchers = new Map<string, FSWatcher>();
  private isDisposed = false;

  constructor(
    private readonly isWanted: (file: string) => boolean,
    private readonly onChange: (file: string, isEdit: boolean) => void,
  ) {}

  /** Call with whatever has been made, replaced or removed. */
  async follow(file: string): Promise<void> {
    const found = await lstat(file).catch(() => undefined);
    if (!found?.isDirectory()) return this.drop(file);
    // The folder is reported again, since files may have been written there before it was watched.
    if (await this.add(file)) this.onChange(file, false);
  }

  dispose(): void {
    this.isDisposed = true;
    for (const folder of this.watchers.keys()) this.drop(folder);
  }

  private async add(folder: string): Promise<boolean> {
    if (this.isDisposed || !this.isWanted(folder)) return false;
    this.drop(folder);
    try {
      const watcher = watch(folder, (event, name) => {
        const file = join(folder, name ?? "");
        this.onChange(file, event === "change");
        if (event === "rename") void this.follow(file);
      });
      this.watchers.set(folder, watcher);
      watcher.on("error", () => this.drop(folder));
      for (const entry of await readdir(folder, { withFileTypes: true }))
        if (entry.isDirectory()) await this.add(join(folder, entry.name));
    } catch {
      // The folder is gone again, or the system has no watches left. The editor itself warns of that.
      this.drop(folder);
    }
    return !this.isDisposed;
  }

  private drop(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}
