import type { TextDocument, TextIndex } from "./text-index";

export interface RankedParent {
  key: string;
  score: number;
  voters: string[];
}

/** Possible parents of a task, best first, by the votes of the most similar tasks. */
export function rankParents(
  index: TextIndex,
  task: TextDocument,
  parentOf: (key: string) => string | undefined,
  mayBeParent: (key: string) => boolean,
): RankedParent[] {
  const parents = new Map<string, RankedParent>();
  let total = 0;
  for (const { key, score } of index.similar(task, 10)) {
    total += score;
    for (const parent of [key, parentOf(key)]) {
      if (parent === undefined || parent === task.key || !mayBeParent(parent)) continue;
      const entry = parents.get(parent) ?? { key: parent, score: 0, voters: [] };
      entry.score += score;
      entry.voters.push(key);
      parents.set(parent, entry);
    }
  }
  return [...parents.values()]
    .map((entry) => ({ ...entry, score: entry.score / total }))
    .sort((a, b) => b.score - a.score);
}
