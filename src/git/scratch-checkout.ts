import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Repository } from "./repository";

/** A commit's copy of the brain in a temporary folder, with an index of its own. Commits made here move no branch. */
export class ScratchCheckout {
  /** The brain's folder in the copy. */
  readonly root: string;
  private readonly top = realpathSync(mkdtempSync(join(tmpdir(), "sleep-cycle-branch-")));
  private readonly git: Repository;

  constructor(
    repository: Repository,
    public tip: string,
  ) {
    const tree = join(this.top, "tree");
    this.root = join(tree, repository.prefix());
    this.git = new Repository(this.root, {
      GIT_DIR: repository.run(["rev-parse", "--absolute-git-dir"]),
      GIT_WORK_TREE: tree,
      GIT_INDEX_FILE: join(this.top, "index"),
    });
    try {
      mkdirSync(this.root, { recursive: true });
      this.git.run(["read-tree", tip]);
      this.git.run(["checkout-index", "--all"]);
    } catch (error) {
      this.remove();
      throw error;
    }
  }

  /** Records these files as they are now, and gives the tree. */
  stage(paths: readonly string[]): string {
    this.git.run(["update-index", "--add", "--remove", "-z", "--stdin"], paths.map((path) => `${path}\0`).join(""));
    return this.git.run(["write-tree"]);
  }

  commit(tree: string, message: string): void {
    this.tip = this.git.author(["commit-tree", tree, "-p", this.tip], message);
  }

  remove(): void {
    rmSync(this.top, { recursive: true, force: true });
  }
}
