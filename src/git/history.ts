/** What the log says about a folder: its commits, and the files that they removed. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { localDay } from "../base";
import { Repository } from "./repository";

export interface Commit {
  readonly hash: string;
  readonly date: string;
  /** Subject and body. */
  readonly message: string;
}

const FILE_NAMES = ["--name-only", "--no-renames", "--relative", "-z"];

/** Undefined where git is missing, or the folder is in no repository. A partial clone fetches nothing for it. */
export function gitLog(folder: string, options: readonly string[]): string | undefined {
  return new Repository(folder).ask(["-c", "protocol.allow=never", "log", ...options]);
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

export function dayOf(seconds: string | undefined): string {
  return localDay(new Date(Number(seconds) * 1000));
}

/** The lines that commits have taken out of a file, each with its line end. None outside a repository. */
export function gitRemovedLines(folder: string, path: string): string {
  const log = gitLog(folder, [
    "--format=",
    "--patch",
    "--unified=0",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--",
    path,
  ]);
  return Array.from(log?.matchAll(/^-(?!-- a\/)(.*)/gm) ?? [], ([, line]) => `${line}\n`).join("");
}
