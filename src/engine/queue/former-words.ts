import { isMarkdown } from "../../base";
import { Repository } from "../../git/repository";
import { hashesOf } from "../../review/forgetting/source-words";
import { claimsOf } from "../../review/proposal";
import { readHistory } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";

/** Hashes of what a note has said, by the history and by git. It may have been edited or deleted since it was quoted. */
export function formerWordsOf({ state, root }: OpenBrain, names: readonly string[]): number[] {
  const paths = names.filter(isMarkdown);
  if (paths.length === 0) return [];
  const quoted = readHistory(state)
    .flatMap(({ proposal }) => claimsOf(proposal))
    .flatMap(({ evidence, leadIn = "" }) => (paths.includes(evidence.source) ? [evidence.quote, leadIn] : []));
  const patches = Repository.at(root)?.ask(["log", "--all", "--format=", "--patch", "--no-color", "--", ...paths]);
  const committed = Array.from(patches?.matchAll(/^\+(?!\+\+ )(.*)/gm) ?? [], ([, line]) => line).join("\n");
  return [...new Set([...quoted, committed].flatMap(hashesOf))];
}
