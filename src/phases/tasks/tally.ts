import { counted } from "../../brain/wording";
import type { Kind } from "../../review/proposal";
import type { PhaseContext } from "../phase";

const NOUNS: Partial<Record<Kind, string>> = {
  complete: "completion",
  reclassify: "reclassification",
  index: "index update",
};

/** Starts counting what a phase queues. The result says so far: "Proposed 2 merges and 1 question." */
export function tally({ queue }: PhaseContext): () => string {
  const before = new Set(queue.pending.keys());
  return (): string => {
    const counts = new Map<Kind, number>();
    for (const { id, kind } of queue.pending.values())
      if (!before.has(id)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    const parts = [...counts].map(([kind, count]) => counted(count, NOUNS[kind] ?? kind));
    return parts.length === 0
      ? "Nothing new to propose."
      : `Proposed ${parts.join(", ").replace(/, (?!.*, )/, " and ")}.`;
  };
}
