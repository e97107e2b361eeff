import { structuredPatch } from "diff";
import type { FileChange } from "./proposal";

/** A unified diff that `git apply` takes. */
export function unifiedDiff(changes: readonly FileChange[]): string {
  return changes.map(fileDiff).join("");
}

function fileDiff({ path, before, after }: FileChange): string {
  const [a, b] = [quoted(`a/${path}`), quoted(`b/${path}`)];
  const lines = [`diff --git ${a} ${b}`];
  if (before === undefined) lines.push("new file mode 100644");
  if (after === undefined) lines.push("deleted file mode 100644");
  const tab = path.includes(" ") ? "\t" : "";
  lines.push(
    `--- ${before === undefined ? "/dev/null" : a + tab}`,
    `+++ ${after === undefined ? "/dev/null" : b + tab}`,
  );
  for (const hunk of structuredPatch(a, b, before ?? "", after ?? "", undefined, undefined, { context: 3 }).hunks) {
    lines.push(
      `@@ -${span(hunk.oldStart, hunk.oldLines)} +${span(hunk.newStart, hunk.newLines)} @@`,
      hunk.lines.join("\n"),
    );
  }
  return `${lines.join("\n")}\n`;
}

/** An empty span is numbered by the line before it. */
function span(start: number, length: number): string {
  return `${length === 0 ? start - 1 : start},${length}`;
}

function quoted(path: string): string {
  return /["\\\t\n]/.test(path) ? JSON.stringify(path) : path;
}
