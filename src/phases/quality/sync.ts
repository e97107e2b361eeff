/** The `sync` phase ends a cycle's report with the health that accepting everything pending would give. */

import { METRIC_NAMES, METRICS } from "../../brain/health/metrics";
import type { Phase, PhaseContext, PhaseResult } from "../shared/phase";

export const sync: Phase = {
  name: "sync",
  section: "Regulated",
  lightest: "short nap",
  focus: /sync/,
  scopes: ["session", "notes", "any focus"],
  async run(context: PhaseContext): Promise<PhaseResult> {
    const before = context.health.figures;
    const after = context.projected();
    for (const metric of METRIC_NAMES) {
      if (after[metric] !== before[metric])
        context.remark(`${METRICS[metric].label}: ${before[metric]} → ${after[metric]}`);
    }
    const change =
      after.score === before.score ? `stays at ${before.score}%` : `goes from ${before.score}% to ${after.score}%`;
    return { status: "done", reason: `With everything pending accepted, health ${change}.` };
  },
};
