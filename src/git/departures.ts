/** What git knows about files that are no longer at their paths. */
import { attempt } from "../base";
import { Repository } from "./repository";

export interface Departures {
  /** By a path that was renamed in a commit, the latest path that it was renamed to. */
  readonly renames: ReadonlyMap<string, string>;
  /** The wanted files that went in any other way, with their last text and a test of whether a file came after. */
  readonly removed: readonly { path: string; text: string; isLater(path: string): boolean }[];
}

/** Nothing outside a repository. `wanted` are paths that the working tree lacks. A partial clone fetches nothing. */
export function gitDepartures(folder: string, wanted: readonly string[]): Departures {
  const repository = new Repository(folder, { GIT_NO_LAZY_FETCH: "1" });
  const ask = (...args: string[]): string | undefined => repository.ask(["-c", "protocol.allow=never", ...args]);
  const renames = new Map<string, string>();
  const tree = ask("ls-tree", "-r", "-z", "HEAD");
  if (tree === undefined) return { renames, removed: [] };

  // Commits are counted back from the working tree, which is 0.
  const last = new Map<string, { blob: string; age: number }>();
  for (const [, blob = "", path = ""] of tree.matchAll(/ (\w+)\t([^\0]+)/g)) last.set(path, { blob, age: 0 });
  const committed = new Set(last.keys());
  const added = new Map<string, number>();
  const options = ["--format=%x01", "--raw", "--no-abbrev", "-z", "-M", "-l0", "--diff-filter=ADR", "--relative"];
  const log = wanted.every((path) => committed.has(path)) ? "" : ask("log", ...options, "--", ".");
  for (const [age, commit] of (log ?? "").split("\x01").entries()) {
    const changes = commit.matchAll(/:\d+ \d+ (\w+) \w+ (?:R\d+\0([^\0]+)\0([^\0]+)|A\0([^\0]+)|D\0([^\0]+))/g);
    for (const [, blob = "", from, to, made, deleted] of changes) {
      if (from && to && !renames.has(from) && !last.has(from)) renames.set(from, to);
      if (made && !added.has(made)) added.set(made, age);
      if (deleted && !renames.has(deleted) && !last.has(deleted)) last.set(deleted, { blob, age });
    }
  }

  const reached = new Set(wanted);
  for (const path of reached) reached.add(renames.get(path) ?? path);
  const removed = [...reached].flatMap((path) => {
    const { blob, age = 0 } = last.get(path) ?? {};
    const isLater = (other: string): boolean => !committed.has(other) || (added.get(other) ?? age + 1) <= age;
    return blob ? [{ path, blob, isLater }] : [];
  });
  const texts = attempt(() => repository.blobs(removed.map(({ blob }) => blob))) ?? [];
  return {
    renames: new Map([...renames].filter(([from]) => reached.has(from))),
    removed: removed.map(({ path, isLater }, at) => ({ path, text: texts[at] ?? "", isLater })),
  };
}
