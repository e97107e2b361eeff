import { type StructuredPatchHunk, structuredPatch } from "diff";
import { LONGEST_SEARCH, runsBetween } from "./line-diff";
import { linesOf } from "./merge-text";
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
  const options = { context: 3, maxEditLength: LONGEST_SEARCH };
  const patch = structuredPatch(a, b, before ?? "", after ?? "", undefined, undefined, options);
  for (const hunk of patch?.hunks ?? [wholeHunk(linesOf(before ?? ""), linesOf(after ?? ""))]) {
    lines.push(
      `@@ -${span(hunk.oldStart, hunk.oldLines)} +${span(hunk.newStart, hunk.newLines)} @@`,
      hunk.lines.join("\n"),
    );
  }
  return `${lines.join("\n")}\n`;
}

/** Where very much has changed, the whole file is one hunk. */
function wholeHunk(before: string[], after: string[]): StructuredPatchHunk {
  const lines = runsBetween(before, after).flatMap(({ added, removed, value }) =>
    value.map((line) => {
      const text = line.endsWith("\n") ? line.slice(0, -1) : `${line}\n\\ No newline at end of file`;
      return (added ? "+" : removed ? "-" : " ") + text;
    }),
  );
  return { oldStart: 1, oldLines: before.length, newStart: 1, newLines: after.length, lines };
}

/** An empty span is numbered by the line before it. */
function span(start: number, length: number): string {
  return `${length === 0 ? start - 1 : start},${length}`;
}

function quoted(path: string): string {
  return /["\\\t\n]/.test(path) ? JSON.stringify(path) : path;
}
