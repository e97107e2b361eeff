import { counted } from "../brain/wording";
import type { Phase, PhaseContext, PhaseResult } from "./phase";

const PROBLEMS_SHOWN = 10;

export const health: Phase = {
  name: "health",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { figures, problems } = context.health;
    const { name, caveat } = context.brain.layout;
    if (caveat) context.remark(caveat);
    for (const { path, message } of problems.slice(0, PROBLEMS_SHOWN)) context.remark(`${path}: ${message}`);
    if (problems.length > PROBLEMS_SHOWN)
      context.remark(`${counted(problems.length - PROBLEMS_SHOWN, "more problem")}: see \`health\`.`);
    return {
      status: "done",
      reason: `${counted(figures.notes, "note")} in the ${name} layout, ${figures.score}% healthy.`,
    };
  },
};
