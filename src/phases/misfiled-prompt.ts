import { ANSWER_RULES, type Brief } from "./tasks/judging";

export type Filing = "unsure" | "task" | "memory" | "archive";

export const MISFILED: Brief<Filing> = {
  by: "misfiled",
  verdicts: ["unsure", "task", "memory", "archive"],
  system: `You look after a person's task list. Each case holds a note that is filed as an open task but may not be one. Decide what it is.

- "task": someone could act on it. A clear title is enough, a reported fault asks to be fixed, and age alone is no reason to drop it.
- "memory": there is nothing to do, but it holds a fact, a contact or a preference that is worth keeping.
- "archive": there is nothing to do and nothing to keep, such as a notice whose date has passed, or a fragment that no longer says what was meant.
- "unsure": only the person can tell.

${ANSWER_RULES}`,
};
