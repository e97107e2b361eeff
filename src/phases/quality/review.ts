import { counted } from "../../base/wording";
import { type Phase, type PhaseContext, type PhaseResult, resultOf, type Setback } from "../shared/phase";
import { closeFeedbackLoop } from "./feedback";
import { judgeKnowledge } from "./qa";

/** QA, then the feedback loop. `did` is empty where neither had anything to do. */
async function reviewQuality(context: PhaseContext): Promise<{ did: string; setbacks: Setback[] }> {
  const { did, setbacks } = await judgeKnowledge(context);
  const tasks = await closeFeedbackLoop(context);
  const fed = tasks > 0 ? `Proposed ${counted(tasks, "task")} for problems that keep coming back.` : "";
  return { did: `${did} ${fed}`.trim(), setbacks };
}

/** The phase, followed by `reviewQuality`, which also runs when the phase itself had nothing to check. */
export function withQuality(phase: Phase): Phase {
  return {
    ...phase,
    async run(context: PhaseContext): Promise<PhaseResult> {
      const own = await phase.run(context);
      const { did, setbacks } = await reviewQuality(context);
      if (did === "") return own;
      const { status, reason } = resultOf(did, setbacks);
      return { status: own.status === "failed" ? "failed" : status, reason: `${own.reason} ${reason}` };
    },
  };
}
