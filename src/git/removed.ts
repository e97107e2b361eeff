import { isMarkdown } from "../base";
import { Repository } from "./repository";

const DELETIONS = ["--raw", "--no-abbrev", "--no-renames", "--diff-filter=D", "--relative", "-z"];

/** The notes that git has known and that have since been deleted or renamed, with or without a commit. */
export class RemovedNotes {
  private readonly git: Repository;
  private readonly blobs = new Map<string, string>();

  constructor(folder: string) {
    this.git = new Repository(folder, { GIT_NO_LAZY_FETCH: "1" });
    // Newest first, so that each path keeps its last version.
    for (const command of [
      ["diff-index", ...DELETIONS, "HEAD"],
      ["-c", "protocol.allow=never", "log", "--format=", ...DELETIONS],
    ]) {
      for (const [, blob = "", path = ""] of this.git.ask(command)?.matchAll(/:100\d+ \d+ (\w+) \w+ D\0([^\0]+)/g) ??
        [])
        if (isMarkdown(path) && !this.blobs.has(path)) this.blobs.set(path, blob);
    }
  }

  get paths(): string[] {
    return [...this.blobs.keys()];
  }

  /** The last committed text of each. It throws a `Refusal` where a partial clone lacks one. */
  textsOf(paths: readonly string[]): string[] {
    return this.git.blobs(paths.map((path) => this.blobs.get(path) ?? ""));
  }
}
