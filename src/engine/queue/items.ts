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

/** A move sets the parent first. One that only removes a parent or swaps a flag sets no text. */
function newParent({ kind, operations: [first] }: Proposal): string | undefined {
  return kind === "reparent" && first?.op === "set" && typeof first.value === "string" ? first.value : undefined;
}

/** Knowledge before repairs before questions, and within a kind the best evidenced first and what failed QA last. */
export function byValue(a: Proposal, b: Proposal): number {
  // Dropped claims still count, so that a row stays where it is while the person works on it.
  const claims = (proposal: Proposal): number => claimsOf(proposal).length + proposal.dropped.length;
  const sources = (proposal: Proposal): number =>
    new Set([...evidenceOf(proposal), ...proposal.dropped.map(({ evidence }) => evidence)].map(({ source }) => source))
      .size;
  return (
    KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
    Number(a.qa?.passed === false) - Number(b.qa?.passed === false) ||
    sources(b) - sources(a) ||
    claims(b) - claims(a) ||
    a.title.localeCompare(b.title) ||
    a.id.localeCompare(b.id)
  );
}
