/** Mends what an owner would mend, in every layout and with no model. Like changes are proposed as one group. */

import { counted } from "../../base";
import { type GroupDraft, type PartDraft, titleFor } from "../../review/groups";
import { vacatesPath } from "../../review/operations";
import type { Draft } from "../../review/proposal";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import type { Mender } from "./mender";

/** In the order in which they run. A note that an earlier one would remove is left alone by the later ones. */
const MENDERS: readonly Mender[] = [
  // Conflict copies and copies of a page.
  // Empty notes.
  // Repairs.
];

export const tidy: Phase = {
  name: "tidy",
  section: "Pruned",
  lightest: "nap",
  focus: /tidy|empty|conflict|cop(y|ies)|duplicate|repair|broken|frontmatter/,
  async run(context): Promise<PhaseResult> {
    let proposed = 0;
    for (const mender of MENDERS) {
      if (context.signal.aborted) break;
      context.progress(mender.looksFor);
      for (const group of await mender.find(context)) proposed += await proposeGroup(group, context);
    }
    return resultOf(proposed > 0 ? `Proposed ${counted(proposed, "change")}.` : "Found nothing new to tidy.");
  },
};

async function proposeGroup(group: GroupDraft, context: PhaseContext): Promise<number> {
  const draftOf = (parts: readonly PartDraft[]): Draft => {
    const operations = parts.flatMap((part) => part.operations);
    return {
      kind: group.kind,
      title: titleFor(group.titles, parts.length),
      reason: [group.reason, ...parts.map(({ line }) => line)].join("\n"),
      about: group.sort,
      targets: [...new Set(parts.flatMap((part) => part.targets))],
      operations,
      evidence: parts.flatMap((part) => part.evidence ?? []),
      losses: parts.flatMap((part) => part.losses ?? []),
      holds: operations.filter(vacatesPath).map(({ path }) => path),
    };
  };
  const propose = async (parts: readonly PartDraft[]): Promise<number> => {
    if (parts.length === 0) return 0;
    const { status } = await context.propose(draftOf(parts));
    if (status !== "refused" || parts.length === 1) return status === "queued" ? parts.length : 0;
    const half = parts.length >> 1;
    return (await propose(parts.slice(0, half))) + (await propose(parts.slice(half)));
  };
  return propose(group.parts.filter(({ targets }) => !targets.some((path) => context.queue.holds(path))));
}
