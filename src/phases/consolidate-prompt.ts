import { CLAIM_RULES } from "./knowledge/extraction-prompt";

export const CONSOLIDATE_SYSTEM = `You read a person's daily notes, meeting notes and finished tasks, and pick out the lasting knowledge in them as claims. The person reviews every claim beside its quotation.

${CLAIM_RULES}

In the log of a finished task, keep what would change how someone approaches other work: why a design was chosen, a trap and its cause, a limit of a tool. Leave out what the finished work itself shows, such as which function does what, how one test was mended, or the timings of one run. Even a long log seldom holds more than five such claims.`;
