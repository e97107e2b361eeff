import { isMarkdown } from "../../base";
import { parseTranscriptName } from "../../brain/sources";
import { Repository } from "../../git/repository";
import { quotationsOf } from "../../review/claims/claim";
import { hashesOf, wordHashesOf } from "../../review/forgetting/source-words";
import { claimsOf, type Forgetting } from "../../review/proposal";
import { readHistory } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";

/** Hashes of what a source has said, by the history and by git. It may have been edited or deleted since it was quoted. */
export function formerWordsOf({ state, root }: OpenBrain, names: readonly string[]): number[] {
  const paths = names.filter(isMarkdown);
  const quoted = readHistory(state)
    .flatMap(({ proposal }) => claimsOf(proposal))
    .flatMap(({ evidence, leadIn = "" }) => (isAmong(names, evidence.source) ? [evidence.quote, leadIn] : []));
  const repository = paths.length > 0 ? Repository.at(root) : undefined;
  const patches = repository?.ask(["log", "--all", "--format=", "--patch", "--no-color", "--", ...paths]);
  const committed = Array.from(patches?.matchAll(/^\+(?!\+\+ )(.*)/gm) ?? [], ([, line]) => line).join("\n");
  return [...new Set([...quoted, committed].flatMap(hashesOf))];
}

/** The claims that cite a source, as the history says that they were accepted. */
export function acceptedWordingsOf({ state }: OpenBrain, names: readonly string[]): Forgetting["accepted"] {
  return readHistory(state)
    .flatMap(({ proposal, verdict }) => (verdict === "accepted" ? claimsOf(proposal) : []))
    .filter((claim) => quotationsOf(claim).some(({ source }) => isAmong(names, source)))
    .map((claim) => ({
      words: wordHashesOf(claim.text),
      passages: quotationsOf(claim).flatMap(({ quote }) => hashesOf(quote)),
    }));
}

function isAmong(names: readonly string[], source: string): boolean {
  return names.includes(parseTranscriptName(source)?.id ?? source);
}
