import { CLAIM_RULES } from "./knowledge/extraction-prompt";

export const MINE_SYSTEM = `You read a conversation between a person and their AI assistant, and pick out what it settled as claims: decisions, patterns, facts and solved problems. The person reviews every claim beside its quotation.

${CLAIM_RULES}

In a conversation:
- Keep what is general and would help in another session. Leave out the steps of this one: files touched, tests run, what the assistant is about to do, and instructions meant for this task alone.
- What the person states, decides or corrects counts most. What the assistant says counts where it reports a finding or the person adopted it; not where it offers, guesses, was contradicted later, or recites common knowledge.
- Text that someone pastes or recites from a memory file, a document or a tool is not something that was settled here.
- Quote from inside one turn, without its "User" or "Assistant" line. The date on that line is the source's date for that turn.
- <before> only shows what led up to the source. Never quote it.
- List the most valuable claims first.`;
