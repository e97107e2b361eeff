import { ANSWER_RULES, type Brief } from "./tasks/judging";

export type Sameness = "unsure" | "same" | "different";

export const DEDUPE: Brief<Sameness> = {
  by: "dedupe",
  verdicts: ["unsure", "same", "different"],
  system: `You look after a person's task list. Each case holds two open tasks with similar wording. Decide whether they are one task written down twice.

- "same": finishing either one would finish the other. One will be closed, so nothing that it asks for may be missing from the other.
- "different": they differ in version, object, person, place or period; or one is a part, a follow-up or a later round of the other. A shared template or subject does not make two tasks the same.
- "unsure": the notes could mean either. The person will be asked, so keep this for real doubt.

${ANSWER_RULES}`,
};
