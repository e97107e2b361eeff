import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { attempt } from "../base";
import { Repository } from "./repository";

const RAW = ["--raw", "--no-abbrev", "--no-ext-diff", "--no-textconv", "-M", "--relative", "-z"];
const CHANGE = /:\d+ 100\d+ (\w+) (\w+) (?:[AM]\0([^\0]+)|R\d+\0([^\0]+)\0([^\0]+))/g;
/** Where a merge or a rebase that has stopped keeps the work that it put aside. */
const AUTOSTASHES = ["MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"];

/** A file that a stash has changed, or another branch since it parted from the checked-out commit. */
export interface ChangeElsewhere {
  /** Its old path too, if it was renamed. */
  readonly paths: readonly string[];
  readonly before: string;
  readonly after: string;
}

/** Changes with the checked-out commit, and with any branch or stash. Nothing outside a repository. */
export function branchTips(folder: string): string | undefined {
  // To start git takes longer than to look for its folder.
  for (let top = folder; !existsSync(resolve(top, ".git")); top = dirname(top))
    if (dirname(top) === top) return undefined;
  return new Repository(folder).ask(["show-ref", "--head"]);
}

/** The work that the checked-out commit lacks: in local branches, in each remote's main one, and in stashes. */
export class OtherBranches {
  private readonly git: Repository;
  /** For each, the start of a command that lists its changes. */
  private readonly commands: readonly (readonly string[])[];

  constructor(folder: string) {
    this.git = new Repository(folder, { GIT_NO_LAZY_FETCH: "1" });
    const refs = ["refs/heads", "refs/remotes/*/HEAD", "refs/stash"];
    const listed = this.git.ask(["for-each-ref", "--no-merged=HEAD", "--format=%(objectname) %(refname)", ...refs]);
    const tips = new Set(listed?.match(/^\w+(?= (?!refs\/stash$))/gm));
    const stashes = listed === undefined ? [] : this.stashes(/ refs\/stash$/m.test(listed));
    this.commands = [...Array.from(tips, (tip) => ["diff", `HEAD...${tip}`]), ...stashes];
  }

  /** With `pattern`, only the files in which a line that matches it, in any case, was changed. */
  changesTo(isWanted: (path: string) => boolean, pattern?: string): ChangeElsewhere[] {
    const anyCase = pattern?.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
    return this.commands.flatMap((command) => {
      const raw = this.git.ask([...command, ...RAW, ...(anyCase ? [`-G${anyCase}`] : []), "--", "."]);
      const changes = [...(raw ?? "").matchAll(CHANGE)].filter((change) => isWanted(change[3] ?? change[5] ?? ""));
      const blobs = changes.flatMap((change) => change.slice(1, 3)).filter((blob) => !/^0+$/.test(blob));
      const texts = new Map(this.git.blobs(blobs).map((text, at) => [blobs[at], text]));
      return changes.map(([, before, after, ...paths]) => ({
        paths: paths.filter(Boolean),
        before: texts.get(before) ?? "",
        after: texts.get(after) ?? "",
      }));
    });
  }

  /** A stash's first parent is the commit that it was made on, and its third holds the files that git did not track. */
  private stashes(hasList: boolean): string[][] {
    const gitFolder = resolve(this.git.folder, this.git.ask(["rev-parse", "--git-dir"]) ?? ".git");
    const automatic = AUTOSTASHES.flatMap(
      (file) => attempt(() => readFileSync(resolve(gitFolder, file), "utf8"))?.match(/^[\da-f]{40,64}/) ?? [],
    );
    const logs = [...(hasList ? [["--walk-reflogs", "refs/stash"]] : []), ...automatic.map((each) => ["-1", each])];
    return logs
      .flatMap((log) => this.git.ask(["log", "--format=%H %P", ...log, "--"])?.split("\n") ?? [])
      .flatMap((line) => {
        const [stash = "", base = "", , untracked] = line.split(" ");
        return [["diff", base, stash], ...(untracked ? [["diff-tree", "-r", "--root", untracked]] : [])];
      });
  }
}
