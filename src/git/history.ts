/** What the log says about a folder: when its files were made, changed and removed. */
import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { isMarkdown, localDay } from "../base";
import type { Committed } from "../brain/brain";
import type { GitDates } from "../brain/folder";
import { Repository } from "./repository";

export interface Commit {
  readonly hash: string;
  readonly date: string;
  /** Subject and body. */
  readonly message: string;
}

const FILE_NAMES = ["--name-only", "--no-renames", "--relative", "-z"];

/** Undefined where git is missing, or the folder is in no repository. A partial clone fetches nothing for it. */
function gitLog(folder: string, options: readonly string[]): string | undefined {
  return new Repository(folder).ask(["-c", "protocol.allow=never", "log", ...options]);
}

/** The first commit and the last change of every file in a folder, following renames. It takes one git process, as a rule. */
export function gitDates(folder: string): GitDates {
  let top = folder;
  while (!existsSync(join(top, ".git"))) {
    if (dirname(top) === top) return new Map();
    top = dirname(top);
  }
  const prefix = top === folder ? "" : `${relative(top, folder).replaceAll(sep, "/")}/`;
  let changes = changesIn(top, prefix);
  // The earlier commits of a note that came from elsewhere in the repository did not touch this folder.
  const cameIn = ({ from, path }: Change): boolean =>
    isMarkdown(path) && path.startsWith(prefix) && !from.startsWith(prefix);
  if (changes.some(cameIn)) changes = changesIn(top, "");

  const files = new Map<string, Committed & { readonly blob: string; readonly isGone?: boolean }>();
  for (const { kind, from, path, blob, day } of changes) {
    const old = files.get(from);
    if (old && (kind === "D" || kind === "R")) files.set(from, { ...old, isGone: true });
    if (kind === "D") continue;
    // A file that is added where another was deleted is a new one, unless it is the same text put back.
    const isSame = old?.blob === blob;
    const isNew = kind === "A" && (!old || (old.isGone && !isSame));
    files.set(path, { created: isNew ? day : old?.created, modified: isSame ? old.modified : day, blob });
  }
  return new Map(
    [...files].flatMap(([path, dates]) =>
      path.startsWith(prefix) ? [[path.slice(prefix.length), dates] as const] : [],
    ),
  );
}

/** What one commit did to one file. */
interface Change {
  /** Git's letter: added, modified, deleted, renamed. */
  readonly kind: string;
  /** The same as `path`, except in a rename. */
  readonly from: string;
  readonly path: string;
  readonly blob: string;
  /** Unknown in the oldest commit of a shallow clone, which seems to add every file. */
  readonly day: string | undefined;
}

/** The changes of the commits that touch the folder `prefix`, oldest first. */
function changesIn(top: string, prefix: string): Change[] {
  const format = ["--format=%x01%at %D", "--raw", "--no-abbrev", "--root", "-z", "--reverse", "--date-order"];
  // All empty files are alike, so git would take any that goes for any that comes.
  const within = ["--no-rename-empty", ...(prefix ? ["--full-diff", "--", prefix] : [])];
  // A partial clone lacks the texts to compare, and can tell only the renames that changed nothing.
  const log = gitLog(top, [...format, "-M", ...within]) ?? gitLog(top, [...format, "-M100%", ...within]);
  const words = log?.split("\0") ?? [];
  const changes: Change[] = [];
  let day: string | undefined;
  for (let at = 0; at < words.length; at++) {
    const word = (words[at] ?? "").trimStart();
    if (word.startsWith("\x01")) day = /^\S+ grafted\b/.test(word) ? undefined : dayOf(word.slice(1).split(" ")[0]);
    if (!word.startsWith(":")) continue;
    const [, , , blob = "", status = ""] = word.split(" ");
    const kind = status.charAt(0);
    const from = words[++at] ?? "";
    changes.push({ kind, from, path: kind === "R" ? (words[++at] ?? "") : from, blob, day });
  }
  return changes;
}

/** Commits that touch a folder, newest first. Undefined where it is in no repository. */
export function gitCommits(folder: string, limit: number): Commit[] | undefined {
  // A whole repository needs no filter by path, which is slow and drops commits that change no file.
  const within = existsSync(join(folder, ".git")) ? [] : ["--", "."];
  const log = gitLog(folder, ["--format=%h%x01%at%x01%B", "-z", "--no-merges", `--max-count=${limit}`, ...within]);
  return log
    ?.split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [hash = "", seconds, message = ""] = entry.split("\x01");
      return { hash, date: dayOf(seconds), message: message.trim() };
    });
}

/** By path within `folder`, the latest commit that deleted a file or renamed it. None outside a repository. */
export function gitRemovals(folder: string): Map<string, Commit> {
  const log = gitLog(folder, ["--format=%x02%h%x01%at%x01%s", "--diff-filter=D", ...FILE_NAMES]);
  const removals = new Map<string, Commit>();
  for (const entry of log?.split("\x02").slice(1).reverse() ?? []) {
    const [head = "", ...paths] = entry.split(/\0\n?/);
    const [hash = "", seconds, message = ""] = head.split("\x01");
    const commit = { hash, date: dayOf(seconds), message };
    for (const path of paths) if (path) removals.set(path, commit);
  }
  return removals;
}

function dayOf(seconds: string | undefined): string {
  return localDay(new Date(Number(seconds) * 1000));
}
