import { CLAIM_RULES } from "./knowledge/extraction-prompt";

export const CONSOLIDATE_SYSTEM = `You read a person's daily notes, meeting notes and finished tasks, and pick out the lasting knowledge in them as claims. The person reviews every claim beside its quotation.

${CLAIM_RULES}`;
