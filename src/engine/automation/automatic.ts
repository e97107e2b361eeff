import { filesOf, type Proposal } from "../../review/proposal";
import { readOverruled } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import { accept } from "../queue/deciding";
import { StoredQueue } from "../queue/stored-queue";
import type { Outcome } from "../types/engine";
import { committing } from "./commits";
import { isKnowledgeProposal, mustWait, warrantFor } from "./trust";

export interface AutomaticScope {
  /** What this cycle made, and what code or QA vouches for. A person's choice is never among them. */
  readonly ids: ReadonlySet<string>;
  /** Files with unsaved changes, or that the open pull request changes. */
  readonly busy: readonly string[];
}

/** Accepts what the user's settings allow, each in a commit of its own. Callers hold the write lock. */
export function acceptAutomatically(open: OpenBrain, { ids, busy }: AutomaticScope): Outcome[] {
  const { automation = {}, github } = open.options;
  const overruled = new Set(readOverruled(open.state).map(({ id }) => id));
  const stored = new StoredQueue(open);
  const isAllowed = (proposal: Proposal): boolean =>
    ids.has(proposal.id) &&
    !(github && isKnowledgeProposal(proposal)) &&
    !mustWait(proposal, open.settings, overruled, stored.pending) &&
    !filesOf(proposal).some((path) => busy.includes(path));

  const outcomes: Outcome[] = [];
  for (const proposal of inOrder(stored.visible())) {
    const automatic = isAllowed(proposal) && warrantFor(proposal, automation);
    // Accepting it would also accept what it requires.
    if (!automatic || proposal.requires.some((id) => stored.pending.has(id))) continue;
    outcomes.push(...committing(open, () => accept(open, [proposal.id], {}, { automatic, stored })));
  }
  return outcomes;
}

/** Each after those that it requires, and otherwise as given. */
export function inOrder(proposals: readonly Proposal[]): Proposal[] {
  const unplaced = new Map(proposals.map((proposal) => [proposal.id, proposal]));
  const placed = (id: string): Proposal[] => {
    const proposal = unplaced.get(id);
    unplaced.delete(id);
    return proposal ? [...proposal.requires.flatMap(placed), proposal] : [];
  };
  return proposals.flatMap(({ id }) => placed(id));
}
