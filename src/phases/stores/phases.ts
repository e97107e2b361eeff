/** How the phases differ in a memory store. */

import { keepIndex } from "../indexes/startup-index";
import { judgeKnowledge } from "../quality/qa";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";

const IN_A_NAP = ["health", "consolidate", "prune", "index", "sync"];
const FOR_TASKS = ["dedupe", "verify-stale", "misfiled", "sweep", "refile", "maintain"];

/** The phase, as it runs in any brain. */
export function mindingStores(phase: Phase): Phase {
  return {
    ...phase,
    async run(context: PhaseContext): Promise<PhaseResult> {
      const { brain, scope } = context;
      const { store } = brain.layout;
      if (!store) return phase.run(context);
      if (FOR_TASKS.includes(phase.name)) return { status: "skipped", reason: "A memory store holds no tasks." };
      if (scope.mode === "nap" && !scope.only && !IN_A_NAP.includes(phase.name))
        return { status: "skipped", reason: "In a memory store a nap only consolidates, prunes and indexes." };
      if (phase.name === "index" && store.index && store.startup) return keepIndex(store.index, store.startup, context);
      return phase.name === "self-check" ? checkEntries(context) : phase.run(context);
    },
  };
}

/** Code writes an entry's form, and dangling links are normal, so there is only QA. No task is filed for a fault. */
async function checkEntries(context: PhaseContext): Promise<PhaseResult> {
  const { did, setbacks } = await judgeKnowledge(context);
  return did ? resultOf(did, setbacks) : { status: "skipped", reason: "No new entry awaits QA." };
}
