import type { Repository } from "./repository";

/** A file in two trees. An absent side means creation or deletion. */
export interface TreeChange {
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** The regular files that differ between two trees and that `wanted` picks, with their texts. */
export function changesBetween(
  repository: Repository,
  from: string,
  to: string,
  wanted: (path: string) => boolean,
): TreeChange[] {
  const fields = repository.list(["diff-tree", "-r", "-z", "--no-renames", "--relative", from, to]);
  const entries = fields.flatMap((path, index) => {
    if (index % 2 === 0 || !wanted(path)) return [];
    const [oldMode = "", newMode = "", before, after] = (fields[index - 1] ?? "").slice(1).split(" ");
    const blob = (mode: string, hash?: string): string | undefined => (mode.startsWith("100") ? hash : undefined);
    return [{ path, before: blob(oldMode, before), after: blob(newMode, after) }];
  });
  const hashes = entries.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const texts = new Map(repository.blobs(hashes).map((text, index) => [hashes[index], text]));
  return entries.map(({ path, before, after }) => ({ path, before: texts.get(before), after: texts.get(after) }));
}

/** Files in the folder that differ from HEAD, staged or not, or that are new and not ignored. */
export function uncommitted(repository: Repository): Set<string> {
  const start = "XY ".length + repository.prefix().length;
  const entries = repository.list(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", "."]);
  return new Set(entries.map((entry) => entry.slice(start)));
}

/** The messages of the commits that `tip` has and `base` lacks, oldest first, without merges. */
export function messagesBetween(repository: Repository, base: string, tip: string): string[] {
  return repository.list(["log", "-z", "--reverse", "--topo-order", "--no-merges", "--format=%B", `${base}..${tip}`]);
}
