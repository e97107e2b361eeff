import { type FSWatcher, watch } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";

/**
 * Watches folders that appear while the editor runs. On Linux the editor's watcher takes in a new folder but not the
 * folders already inside it, so after `mkdir -p`, a copy or a checkout it never reports a change in those.
 */
export class NewFolders {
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
    // Reported again, for what was written there before the watching began.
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
      // Gone again, or the system has no watches left, of which the editor warns.
      this.drop(folder);
    }
    return !this.isDisposed;
  }

  private drop(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}
