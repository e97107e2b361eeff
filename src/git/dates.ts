/** When git says that each file was made and last changed, following renames. */
import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { hashOf, isMarkdown, readNoteFile } from "../base";
import type { Committed } from "../brain/brain";
import { dayOf, gitLog } from "./history";
import { Repository } from "./repository";

/**
 * The dates as of one commit. A log of many years takes half a minute to read, so a cycle keeps these, and the next
 * one reads only the commits since.
 */
export interface KnownDates {
  readonly head: string;
  /** The time of the latest commit that was read. */
  readonly latest: number;
  /** Stands for all else that the dates depend on: the folder, the time zone and the depth of the clone. */
  readonly basis: string;
  /** By the hash of a path in the repository, so that no note's name is kept. */
  readonly files: Readonly<Record<string, Dated>>;
  /** The commits that deleted or renamed a note, oldest first. */
  readonly removing: readonly string[];
  /** Whether the commits of other folders were read too. */
  readonly isWhole: boolean;
}

interface Dated extends Committed {
  readonly blob: string;
  readonly isGone?: boolean;
}

/** What one commit did to one file. */
interface Change {
  /** Git's letter: added, modified, deleted, renamed. */
  readonly kind: string;
  /** The same as `path`, except in a rename. */
  readonly from: string;
  readonly path: string;
  readonly blob: string;
  readonly commit: string;
  readonly time: number;

  /** Unknown in the oldest commit of a shallow clone, which seems to add every file. */
  readonly day: string | undefined;
}

const KEY_LENGTH = 16;
/** A day in winter and one in summer tell time zones apart. */
const ZONE_SAMPLES = ["2026-01-01", "2026-07-01"];

export class GitDates {
  /** Nothing outside a repository, or before its first commit. */
  readonly known: KnownDates | undefined;
  /** The folder's path in its repository. It is empty or ends in a slash. */
  private readonly prefix: string = "";

  /** `earlier` is used only as far as it still holds. */
  constructor(folder: string, earlier: KnownDates | undefined) {
    let top = folder;
    while (!existsSync(join(top, ".git"))) {
      if (dirname(top) === top) return;
      top = dirname(top);
    }
    this.prefix = top === folder ? "" : `${relative(top, folder).replaceAll(sep, "/")}/`;
    const git = new Repository(top);
    const [shallowFile = "", head] = git.ask(["rev-parse", "--git-path", "shallow", "HEAD"])?.split("\n") ?? [];
    if (!head) return;
    const depth = readNoteFile(resolve(top, shallowFile))?.text;
    const basis = hashOf(
      [this.prefix, ...ZONE_SAMPLES.map((day) => new Date(day).getTimezoneOffset()), depth].join("\n"),
    );

    const base = earlier?.basis === basis ? earlier : undefined;
    if (base?.head === head) this.known = base;
    else {
      const isAncestor = base && git.ask(["merge-base", "--is-ancestor", base.head, head]) !== undefined;
      this.known = (isAncestor ? this.since(top, base, head) : undefined) ?? this.afresh(top, { head, basis });
    }
  }

  get(path: string): Committed | undefined {
    return this.known?.files[keyOf(this.prefix + path)];
  }

  private afresh(top: string, { head, basis }: Pick<KnownDates, "head" | "basis">): KnownDates | undefined {
    const own = changesIn(top, head, this.prefix);
    const isWhole = this.bringsNotesIn(own ?? []);
    const changes = isWhole ? changesIn(top, head, "") : own;
    return changes && withChanges({ head, basis, latest: 0, files: {}, removing: [], isWhole }, changes);
  }

  /** Nothing where the new commits do not simply come after the old ones, as when older ones were merged in. */
  private since(top: string, base: KnownDates, head: string): KnownDates | undefined {
    const changes = changesIn(top, `${base.head}..${head}`, base.isWhole ? "" : this.prefix);
    if (!changes?.every(({ time }) => time >= base.latest)) return undefined;
    return base.isWhole || !this.bringsNotesIn(changes) ? withChanges({ ...base, head }, changes) : undefined;
  }

  /** The earlier commits of a note that came from elsewhere in the repository did not touch this folder. */
  private bringsNotesIn(changes: readonly Change[]): boolean {
    const { prefix } = this;
    return changes.some(({ from, path }) => isMarkdown(path) && path.startsWith(prefix) && !from.startsWith(prefix));
  }
}

function keyOf(path: string): string {
  return hashOf(path).slice(0, KEY_LENGTH);
}

function withChanges(known: KnownDates, changes: readonly Change[]): KnownDates {
  const files = { ...known.files };
  const removing = new Set(known.removing);
  let { latest } = known;
  for (const { kind, from, path, blob, day, time, commit } of changes) {
    if (!isMarkdown(path) && !isMarkdown(from)) continue;
    latest = Math.max(latest, time);
    const oldKey = keyOf(from);
    const old = files[oldKey];
    if (kind === "D" || kind === "R") {
      removing.add(commit);
      if (old) files[oldKey] = { ...old, isGone: true };
    }

    if (kind === "D") continue;
    // A file that is added where another was deleted is a new one, unless it is the same text put back.
    const isSame = old?.blob === blob;
    const isNew = kind === "A" && (!old || (old.isGone && !isSame));
    const dated = { created: isNew ? day : old?.created, modified: isSame ? old.modified : day, blob };
    files[from === path ? oldKey : keyOf(path)] = dated;
  }
  return { ...known, files, latest, removing: [...removing] };
}

/** The changes of those commits that touch the folder `prefix`, oldest first. */
function changesIn(top: string, commits: string, prefix: string): Change[] | undefined {
  const format = ["--format=%x01%at %H %D", "--raw", "--no-abbrev", "--root", "-z", "--reverse", "--date-order"];
  // All empty files are alike, so git would take any that goes for any that comes.
  const within = ["--no-rename-empty", ...(prefix ? ["--full-diff", commits, "--", prefix] : [commits, "--"])];
  // A partial clone lacks the texts to compare, and can tell only the renames that changed nothing.
  const log = gitLog(top, [...format, "-M", ...within]) ?? gitLog(top, [...format, "-M100%", ...within]);
  if (log === undefined) return undefined;
  const words = log.split("\0");
  const changes: Change[] = [];
  let heading: Pick<Change, "commit" | "time" | "day"> = { commit: "", time: 0, day: undefined };

  for (let at = 0; at < words.length; at++) {
    const word = (words[at] ?? "").trimStart();
    if (word.startsWith("\x01")) {
      const [seconds, commit = "", decoration] = word.slice(1).split(" ");
      heading = {
        commit,
        time: Number(seconds),
        day: /^grafted\b/.test(decoration ?? "") ? undefined : dayOf(seconds),
      };
    }
    if (!word.startsWith(":")) continue;
    const [, , , blob = "", status = ""] = word.split(" ");
    const kind = status.charAt(0);
    const from = words[++at] ?? "";
    const path = kind === "R" ? (words[++at] ?? "") : from;
    changes.push({ kind, from, path, blob: blob.slice(0, KEY_LENGTH), ...heading });
  }
  return changes;
}
