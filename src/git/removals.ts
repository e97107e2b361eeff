import { localDay } from "../brain/dates";
import type { Commit } from "./history";
import { Repository } from "./repository";

/** By path within `folder`, the latest commit that deleted a file or renamed it. None outside a repository. */
export function gitRemovals(folder: string): Map<string, Commit> {
  const options = [
    "--format=%x02%h%x01%at%x01%s",
    "--diff-filter=D",
    "--name-only",
    "--no-renames",
    "--relative",
    "-z",
  ];
  const log = Repository.at(folder)?.ask(["log", "--no-show-signature", ...options]);
  const removals = new Map<string, Commit>();
  for (const entry of log?.split("\x02").slice(1).reverse() ?? []) {
    const [head = "", ...paths] = entry.split(/\0\n?/);
    const [hash = "", seconds, message = ""] = head.split("\x01");
    const date = localDay(new Date(Number(seconds) * 1000));
    for (const path of paths) if (path) removals.set(path, { hash, date, message });
  }
  return removals;
}
