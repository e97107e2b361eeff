import { isMarkdown } from "../base";
import { Repository } from "./repository";

const DELETIONS = ["--raw", "--no-abbrev", "--no-renames", "--diff-filter=D", "--relative", "-z"];
/** A removed file, or the commit to which the files after it belong. */
const ENTRY = /:100\d+ \d+ (\w+) \w+ D\0([^\0]+)|(?<=^|\0)([\da-f]{40,64})(?=[\0\n])/g;

/** The notes that git has known and that have since been deleted or renamed, with or without a commit. */
export class RemovedNotes {
  private readonly git: Repository;
  /** By path. A removal that is not committed yet has no commit. */
  private readonly removals = new Map<string, { readonly blob: string; readonly commit: string | undefined }>();

  /** `removing` are the commits to look at, oldest first. Reading the whole log could take many seconds. */
  constructor(folder: string, removing: readonly string[]) {
    this.git = new Repository(folder, { GIT_NO_LAZY_FETCH: "1" });
    // Newest first, so that each path keeps its last version.
    const log = ["-c", "protocol.allow=never", "log", "--format=%H", "--no-walk=unsorted", "--stdin", ...DELETIONS];
    for (const listing of [
      this.git.ask(["diff-index", ...DELETIONS, "HEAD"]),
      removing.length > 0 ? this.git.ask(log, removing.toReversed().join("\n")) : undefined,
    ]) {
      let commit: string | undefined;
      for (const [, blob = "", path = "", heading] of listing?.matchAll(ENTRY) ?? []) {
        commit = heading ?? commit;
        if (isMarkdown(path) && !this.removals.has(path)) this.removals.set(path, { blob, commit });
      }
    }
  }

  get paths(): string[] {
    return [...this.removals.keys()];
  }

  /** Whether git had this folder just before the note at `path` was removed. */
  hadFolder(folder: string, path: string): boolean {
    const commit = this.removals.get(path)?.commit;
    return Boolean(this.git.ask(["ls-tree", commit ? `${commit}^` : "HEAD", "--", folder]));
  }

  /** The last committed text of each. It throws a `Refusal` where a partial clone lacks one. */
  textsOf(paths: readonly string[]): string[] {
    return this.git.blobs(paths.map((path) => this.removals.get(path)?.blob ?? ""));
  }
}
