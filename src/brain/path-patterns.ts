/** The rules of the `private` and `exclude` settings. Each counts as a `.gitignore` pattern, and as the path that it spells. */

import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, posix } from "node:path";
import ignore, { type Ignore } from "ignore";
import { attempt } from "../base";

export class PathPatterns {
  private readonly patterns: Ignore | undefined;

  constructor(
    root: string,
    readonly rules: readonly string[],
  ) {
    for (const rule of rules) {
      this.patterns ??= ignore({ allowRelativePaths: true });
      for (const pattern of readingsOf(rule, root)) this.patterns.add({ pattern, mark: rule });
    }
  }

  /** The rule that covers this path, as its owner wrote it. */
  ruleFor(path: string): string | undefined {
    const { ignored, rule } = this.patterns?.test(path) ?? {};
    return ignored ? (rule?.mark ?? this.rules[0]) : undefined;
  }
}

function readingsOf(rule: string, root: string): Set<string> {
  // A `!` makes an exception, unless it starts the name of something that is there.
  const sign = rule.startsWith("!") && !existsSync(join(root, rule)) ? "!" : "";
  const written = rule.slice(sign.length);
  const slashed = written.trim().replaceAll("\\", "/");
  const tidied = slashed && posix.normalize(slashed.replace(/^\.(\/|$)/, "/"));
  const paths = [tidied, fromRoot(slashed.replace(/^~(?=\/)/, homedir()), root) ?? ""]
    .filter(Boolean)
    .map((path) => (path === "/" ? "*" : path));
  const literals = paths.map((path) => path.replace(/[[\]]/g, "\\$&"));
  return new Set([written, ...paths, ...literals].map((each) => sign + each.replace(/^[!#]/, "\\$&")));
}

/** What is left of an absolute path below the brain's folder, which it may reach through a link. */
function fromRoot(path: string, root: string): string | undefined {
  if (!/^([a-z]:)?\//i.test(path)) return undefined;
  for (const { 0: name, index } of path.matchAll(/[^/]+/g)) {
    const end = index + name.length;
    if (attempt(() => realpathSync(path.slice(0, end))) === root) return posix.normalize(`/${path.slice(end)}`);
  }
  return undefined;
}
