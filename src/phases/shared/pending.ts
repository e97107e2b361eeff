/** Passages that move from one file to another, and those that pending proposals have a claim on. */

import { comparable } from "../../markdown/quotation";
import { evidenceOf, type Operation } from "../../review/proposal";
import type { PhaseContext } from "./phase";

/** Gives a test of whether a pending proposal or question moves, marks or rests on a passage of a file. */
export function busyIn(path: string, { queue }: Pick<PhaseContext, "queue">): (passage: string) => boolean {
  const changes = [...queue.pending.values()].flatMap((proposal) => [proposal, ...proposal.choices]);
  const named = (operation: Operation): readonly string[] => {
    if (operation.path !== path) return [];
    if (operation.op === "transfer") return operation.passages;
    return operation.op === "replace" ? [operation.find] : operation.op === "supersede" ? [operation.text] : [];
  };
  const texts = changes
    .flatMap((change) => [
      ...change.operations.flatMap(named),
      ...evidenceOf(change).flatMap(({ source, quote }) => (source === path ? [quote] : [])),
    ])
    .map(comparable);
  const whole = new Set(texts);
  return (passage: string): boolean => {
    const words = comparable(passage);
    return whole.has(words) || texts.some((text) => words.includes(text));
  };
}

/** The passages of a file that pending proposals move out of it. */
export function leaving(path: string, { queue }: Pick<PhaseContext, "queue">): Set<string> {
  return new Set(
    [...queue.pending.values()].flatMap(({ operations }) =>
      operations.flatMap((each) => (each.op === "transfer" && each.path === path ? each.passages : [])),
    ),
  );
}
