import { ANSWER_RULES, type Brief } from "./tasks/judging";
import type { Fit } from "./tasks/placing";

export const REFILE: Brief<Fit> = {
  by: "refile",
  verdicts: ["unsure", "fits", "none"],
  system: `You look after a person's task graph. Each case holds a task that they flagged as filed in the wrong place, and numbered options for its new parent.

- "fits": doing the task is part of finishing one option. Give its number as "option". Sharing a subject or a few words is not enough.
- "none": it belongs under none of them.
- "unsure": two fit equally well, or the task says too little.

${ANSWER_RULES}`,
};
