/** What is in the queue, as phases need to know it: how much they have added, and what is spoken for already. */

import { counted, groupBy } from "../../base";
import { comparable } from "../../markdown";
import { evidenceOf, type Kind, type Operation } from "../../review/proposal";
import type { PhaseContext } from "./phase";

/** Gives a test of whether a pending proposal or question moves, changes or quotes a passage of a file. */
export function busyIn(path: string, { queue }: Pick<PhaseContext, "queue">): (passage: string) => boolean {
  const changes = [...queue.pending.values()].flatMap((proposal) => [proposal, ...proposal.choices]);
  const named = (operation: Operation): readonly string[] => {
    if (operation.path !== path) return [];
    if (operation.op === "transfer") return operation.passages;
    return operation.op === "replace" ? [operation.find] : operation.op === "supersede" ? [operation.text] : [];
  };
  const quoted = changes.flatMap(evidenceOf).flatMap(({ source, quote }) => (source === path ? [quote] : []));
  const texts = [...changes.flatMap(({ operations }) => operations.flatMap(named)), ...quoted].map(comparable);
  const whole = new Set(texts);
  return (passage: string): boolean => {
    const words = comparable(passage);
    return whole.has(words) || texts.some((text) => words.includes(text));
  };
}

/** The passages of a file that pending proposals move out of it. */
export function leaving(path: string, context: Pick<PhaseContext, "queue">): Set<string> {
  const transfers = pendingOperations(context, "transfer").filter((each) => each.path === path);
  return new Set(transfers.flatMap(({ passages }) => passages));
}

/** The operations of one sort that pending proposals would carry out. */
export function pendingOperations<Name extends Operation["op"]>(
  { queue }: Pick<PhaseContext, "queue">,
  name: Name,
): Extract<Operation, { op: Name }>[] {
  const all = [...queue.pending.values()].flatMap(({ operations }) => operations);
  return all.filter((each): each is Extract<Operation, { op: Name }> => each.op === name);
}

/** Gives a count of the proposals that are queued from now on. The queue only grows during a cycle. */
export function countQueued({ queue }: PhaseContext): () => number {
  const before = queue.pending.size + queue.grown;
  return (): number => queue.pending.size + queue.grown - before;
}

const NOUNS: Partial<Record<Kind, string>> = {
  complete: "completion",
  reclassify: "reclassification",
  index: "index update",
  remove: "removal",
};

/** Like `countQueued`, but in a sentence: "Proposed 2 merges and 1 question." */
export function describeQueued({ queue }: PhaseContext): () => string {
  const before = queue.pending.size;
  return (): string => {
    const byKind = groupBy([...queue.pending.values()].slice(before), ({ kind }) => kind);
    const parts = Array.from(byKind, ([kind, { length }]) => counted(length, NOUNS[kind] ?? kind));
    const listed = parts.join(", ").replace(/, (?!.*, )/, " and ");
    return listed ? `Proposed ${listed}.` : "Nothing new to propose.";
  };
}
