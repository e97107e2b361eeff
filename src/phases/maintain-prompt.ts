import { ANSWER_RULES, type Brief } from "./tasks/judging";
import type { Fit } from "./tasks/placing";

export type Need = "none" | "needs" | "helped";

export const PLACE: Brief<Fit> = {
  by: "maintain",
  verdicts: ["unsure", "fits", "none"],
  system: `You look after a person's task graph, in which tasks belong to epics, epics to projects, and projects serve goals. Each case holds a note that lacks its place, and numbered options.

- "fits": for a task, epic or project, finishing it is part of achieving one option; sharing a subject or a few words is not enough. For any other note, a reader of it would want that option. Give its number as "option".
- "none": it belongs with none of them. Many tasks rightly stand alone, and a wrong place is worse than none.
- "unsure": two fit equally well. The person will be asked.

${ANSWER_RULES}`,
};

export const DENSIFY: Brief<Need> = {
  by: "densify",
  verdicts: ["none", "needs", "helped"],
  system: `You look after a person's task graph. Each case holds an open task, and numbered options: other open tasks near it. Decide whether the task has to wait for one of them.

- "needs": the task cannot be finished until that option is, because it uses what the option produces. Give its number as "option".
- "helped": it can be done first, but would then have to be partly redone. Give the number.
- "none": the usual answer. Tasks on one subject do not depend on each other for that reason, and an option that waits for the task does not count.

${ANSWER_RULES}`,
};
