import { ANSWER_RULES, type Brief } from "./tasks/judging";

export type Progress = "unsure" | "done" | "open";

export const VERIFY_STALE: Brief<Progress> = {
  by: "verify-stale",
  verdicts: ["unsure", "done", "open"],
  system: `You look after a person's task list. Each case holds an old open task, and numbered options: passages from later notes, commits, mail or calendar that share its words. Decide whether one of them shows that the task was done.

- "done": a passage shows that this very task was carried out, all of it. Give that passage's number as "option". A plan, a reminder, a commit that only files or edits the task, work on part of it, and work on something similar show no such thing. Neither does age.
- "open": the passages show that it is still to be done, or they are about something else.
- "unsure": a passage suggests that it was done, but does not settle it. Give its number.

${ANSWER_RULES}`,
};
