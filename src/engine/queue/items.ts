import { claimKey } from "../../review/claims/claim";
import { claimsOf, evidenceOf, filesOf, KINDS, type Proposal } from "../../review/proposal";
import type { QueueItem } from "../types/engine";

export function itemOf(proposal: Proposal, files?: readonly string[], outdated?: string): QueueItem {
  const { id, kind, title, reason, cycle, requires, flags } = proposal;
  const parent = newParent(proposal);
  return {
    id,
    kind,
    title,
    files: files ?? (kind === "question" ? proposal.targets : filesOf(proposal)),
    evidence: evidenceOf(proposal).map(({ source, quote, ...place }) => ({ source, quote, ...place })),
    reason,
    cycle,
    claims: claimsOf(proposal).map((claim) => ({ key: claimKey(claim), text: claim.text, evidence: claim.evidence })),
    choices: proposal.choices.map((choice) => ({
      title: choice.settled
        ? `(${choice.settled.chosen ? "Chosen" : "Answered otherwise"}) ${choice.title}`
        : choice.title,
      reason: choice.reason,
      evidence: evidenceOf(choice),
      ...(choice.settled ? { settled: true } : {}),
    })),
    ...(parent === undefined ? {} : { parent }),
    requires,
    losses: proposal.losses ?? [],
    flags,
    qa: proposal.qa,
    dropped: proposal.dropped.length,
    edited: proposal.edits.length > 0,
    ...(outdated === undefined ? {} : { outdated }),
  };
}

/** A reparenting's first operation sets the parent, unless it only removes one or changes a flag. */
function newParent({ kind, operations: [first] }: Proposal): string | undefined {
  return kind === "reparent" && first?.op === "set" && typeof first.value === "string" ? first.value : undefined;
}

/** Sorts knowledge before repairs before questions, and within a kind the best evidenced first and QA's failures last. */
export function byValue(proposals: readonly Proposal[]): Proposal[] {
  const ranked = proposals.map((proposal) => {
    // Dropped claims still count, so that a row stays where it is while the person works on it.
    const { kind, title, id, qa, dropped } = proposal;
    const evidence = [...evidenceOf(proposal), ...dropped.map((claim) => claim.evidence)];
    const sources = new Set(evidence.map(({ source }) => source)).size;
    const tier = KINDS.indexOf(kind) * 2 + Number(qa?.passed === false);
    return { proposal, title, id, tier, sources, claims: claimsOf(proposal).length + dropped.length };
  });
  ranked.sort((a, b) => {
    const difference = a.tier - b.tier || b.sources - a.sources || b.claims - a.claims;
    return difference || a.title.localeCompare(b.title) || a.id.localeCompare(b.id);
  });
  return ranked.map(({ proposal }) => proposal);
}

/** Puts each proposal after those that it requires, and otherwise keeps the order. */
export function inOrder(proposals: readonly Proposal[]): Proposal[] {
  const unplaced = new Map(proposals.map((proposal) => [proposal.id, proposal]));
  const placed = (id: string): Proposal[] => {
    const proposal = unplaced.get(id);
    unplaced.delete(id);
    return proposal ? [...proposal.requires.flatMap(placed), proposal] : [];
  };
  return proposals.flatMap(({ id }) => placed(id));
}
