import { Repository } from "./repository";

const DIFF = ["diff", "--raw", "--no-abbrev", "--no-ext-diff", "--no-textconv", "-M", "--relative", "-z"];
const CHANGE = /:\d+ 100\d+ (\w+) (\w+) (?:[AM]\0([^\0]+)|R\d+\0([^\0]+)\0([^\0]+))/g;

/** A file that another branch has changed since it parted from the checked-out commit. */
export interface ChangeElsewhere {
  /** Its old path too, if it was renamed. */
  readonly paths: readonly string[];
  readonly before: string;
  readonly after: string;
}

/** The local branches, and each remote's main one, that have commits which the checked-out commit lacks. */
export class OtherBranches {
  private readonly git: Repository;
  private readonly tips: ReadonlySet<string>;

  constructor(folder: string) {
    this.git = new Repository(folder, { GIT_NO_LAZY_FETCH: "1" });
    const list = ["for-each-ref", "--no-merged=HEAD", "--format=%(objectname)", "refs/heads", "refs/remotes/*/HEAD"];
    this.tips = new Set(this.git.ask(list)?.match(/\w+/g));
  }

  /** With `word`, only the files in which a line that has that word, in any case, was changed. */
  changesTo(pathspec: string, word?: string): ChangeElsewhere[] {
    const pattern = word?.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
    return [...this.tips].flatMap((tip) => {
      const raw = this.git.ask([...DIFF, ...(pattern ? [`-G${pattern}`] : []), `HEAD...${tip}`, "--", pathspec]);
      const changes = [...(raw ?? "").matchAll(CHANGE)];
      const blobs = changes.flatMap((change) => change.slice(1, 3)).filter((blob) => !/^0+$/.test(blob));
      const texts = new Map(this.git.blobs(blobs).map((text, at) => [blobs[at], text]));
      return changes.map(([, before, after, ...paths]) => ({
        paths: paths.filter(Boolean),
        before: texts.get(before) ?? "",
        after: texts.get(after) ?? "",
      }));
    });
  }
}
