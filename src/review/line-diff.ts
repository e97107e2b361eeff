/** Compares two lists of lines, in linear time however much they differ. */

import { diffArrays } from "diff";

/** The search for the shortest diff takes the square of its length, so it gives up here. */
export const LONGEST_SEARCH = 1500;

/** Lines that were added, or removed, or else kept. */
export interface Run {
  readonly added: boolean;
  readonly removed: boolean;
  readonly value: readonly string[];
}

export function runsBetween(before: string[], after: string[]): readonly Run[] {
  return diffArrays(before, after, { maxEditLength: LONGEST_SEARCH }) ?? walked(before, after);
}

/** A diff made in one pass. It is the shortest one where lines were only added or only removed, as in a merge. */
function walked(before: readonly string[], after: readonly string[]): Run[] {
  const [lastBefore, lastAfter] = [before, after].map((lines) => new Map(lines.map((line, at) => [line, at])));
  const runs: Run[] = [];
  for (let [from, to] = [0, 0]; from < before.length || to < after.length; ) {
    const [old, next] = [before[from], after[to]];
    const isGone = old !== undefined && (lastAfter?.get(old) ?? -1) < to;
    const isNew = next !== undefined && (lastBefore?.get(next) ?? -1) < from;
    const removed = old !== next && (isGone || (!isNew && before.length - from > after.length - to));
    const added = old !== next && !removed;
    runs.push({ added, removed, value: [(removed ? old : next) ?? ""] });
    if (!added) from++;
    if (!removed) to++;
  }
  return runs;
}
