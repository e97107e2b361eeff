import { type StructuredPatchHunk, structuredPatch } from "diff";
import { LONGEST_SEARCH, runsBetween } from "./line-diff";
import { linesOf } from "./merge-text";
import type { FileChange } from "./proposal";

/** A unified diff that `git apply` takes. */
export function unifiedDiff(changes: readonly FileChange[]): string {
  const made = new Set(changes.filter(({ before }) => before === undefined));
  const moves = new Map<FileChange, FileChange>();
  for (const gone of changes.filter(({ after }) => after === undefined)) {
    const heir = [...made].find(({ after }) => isMoved(gone.before, after));
    if (heir && made.delete(heir)) moves.set(heir, gone);
  }
  const moved = new Set(moves.values());
  return changes
    .filter((change) => !moved.has(change))
    .map((change) => {
      const { path, before } = moves.get(change) ?? change;
      return fileDiff({ ...change, before }, path);
    })
    .join("");
}

/** Whether a new file is one that goes, with at most one of its several lines changed, such as its id. */
function isMoved(before = "", after = ""): boolean {
  if (Math.abs(before.length - after.length) > 80) return false;
  const [old, now] = [linesOf(before), linesOf(after)];
  return old.length > 3 && old.length === now.length && old.filter((line, at) => line !== now[at]).length <= 1;
}

/** `from` is the path that the file had. */
function fileDiff({ path, before, after }: FileChange, from: string): string {
  const [a, b] = [quoted(`a/${from}`), quoted(`b/${path}`)];
  const lines = [`diff --git ${a} ${b}`];
  if (before === undefined) lines.push("new file mode 100644");
  if (after === undefined) lines.push("deleted file mode 100644");
  if (from !== path) lines.push(`rename from ${quoted(from)}`, `rename to ${quoted(path)}`);
  if (from !== path && before === after) return `${lines.join("\n")}\n`;
  const tab = (from + path).includes(" ") ? "\t" : "";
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
