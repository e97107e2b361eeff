import * as vscode from "vscode";
import { pathInBrain } from "../server/brain-paths";

const QUIET_MS = 200;
/** Changes to these alter which notes there are, or how they are read. */
const RULES = /(^|\/)\.gitignore$|^\.sleep-cycle\/config\.json$/;
const STATE = /^\.sleep-cycle(\/|$)/;
/** Locks come and go with every write, and change nothing that is shown. */
const NOISE = /(^|\/)(\.git|node_modules)(\/|$)|^\.sleep-cycle\/local\/[^/]*\.lock/;

/** What the engine must read again: `paths`, or everything where they are absent. */
export interface Changes {
  readonly paths?: readonly string[];
}

/** Collects changes to a brain's notes and state, whoever makes them, and reports once per burst. */
export class BrainWatcher implements vscode.Disposable {
  private readonly watcher: vscode.FileSystemWatcher;
  private readonly paths = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly root: string,
    private readonly onChange: () => void,
  ) {
    this.watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.file(root), "**"));
    for (const event of [this.watcher.onDidCreate, this.watcher.onDidChange, this.watcher.onDidDelete]) {
      event((uri) => this.note(uri));
    }
  }

  /** Records a change. The editor knows of its own saves well before the file system reports them. */
  note(uri: vscode.Uri): void {
    const path = uri.scheme === "file" ? pathInBrain(this.root, uri.fsPath) : undefined;
    if (!path || NOISE.test(path)) return;
    if (!STATE.test(path) || path === ".sleep-cycle/config.json") this.paths.add(path);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.onChange();
    }, QUIET_MS);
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
  }
}
