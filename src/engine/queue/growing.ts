/**
 * One subject is one proposal. New claims for a note that is proposed already join that proposal. The whole gets a new
 * id, since the person may have seen the old one, and keeps what they typed and dropped.
 */

import { compareDays } from "../../base";
import { holdsBlocks } from "../../brain/notes/entries";
import { withClaimsRecounted } from "../../phases/knowledge/topics";
import type { QueueView } from "../../phases/shared/phase";
import { type Claim, claimKey } from "../../review/claims/claim";
import { type PlanningContext, planFor } from "../../review/plan";
import { type ClaimsOperation, claimsOf, type Draft, type Operation, type Proposal } from "../../review/proposal";

type Queue = PlanningContext & Pick<QueueView, "isKnown"> & { isOverruled(id: string): boolean };

/** Nobody reviews more at once, so further claims start a second proposal. */
const MOST_CLAIMS = 100;

/** The pending proposal that a draft's claims can join, if there is one. `origin` is given within a cycle. */
export function proposalToJoin(
  draft: Draft,
  intake: Queue,
  origin?: Pick<Proposal, "phase" | "cycle">,
): Proposal | undefined {
  const added = draft.joins ? homeOf(draft) : undefined;
  if (!added || holdsBlocks(added.path, intake.brain.layout) || intake.isKnown(draft)) return undefined;
  return [...intake.pending.values()].find((old) => {
    const home = old.kind === "note" ? homeOf(old) : undefined;
    if (home?.path !== added.path || home.title !== added.title || home.section !== added.section) return false;
    // A phase that proposes twice for one note means the two to be decided apart.
    if (old.phase === origin?.phase && old.cycle === origin.cycle) return false;
    return (
      draft.joins?.includes(old.phase) &&
      old.partOf === undefined &&
      home.claims.length + added.claims.length <= MOST_CLAIMS &&
      [...home.claims, ...added.claims].every(({ label }) => !label === !added.claims[0]?.label) &&
      !intake.isOverruled(old.id) &&
      !dependentsOf(old.id, intake).some(({ asked, answers, parts }) => asked ?? answers ?? parts) &&
      typeof planFor(joined(old, draft), intake) !== "string"
    );
  });
}

/** Those of a draft's claims that a proposal does not have yet. */
export function claimsNewTo(old: Proposal, draft: Draft): Claim[] {
  const had = new Set(claimsOf(old).map(claimKey));
  return (homeOf(draft)?.claims ?? []).filter((claim) => !had.has(claimKey(claim)));
}

/** A proposal with a draft's claims and stamps added. It is yet to be judged as a whole. */
export function joined(old: Proposal, draft: Draft): Proposal {
  const claims = [...claimsOf(old), ...claimsNewTo(old, draft)];
  claims.sort((a, b) => compareDays(a.evidence.date, b.evidence.date));
  const isNew = ({ op, path }: Operation): boolean =>
    !old.operations.some((each) => each.op === op && each.path === path);
  const operations = [...old.operations, ...(draft.operations ?? []).filter(isNew)].map((each) =>
    each.op === "claims" ? { ...each, claims, date: homeOf(draft)?.date ?? each.date } : each,
  );
  return withClaimsRecounted({ ...old, operations, qa: undefined });
}

/**
 * The grown proposal as it is to be stored. `old` is the one that it replaces as that is stored now, since the person
 * may have revised it while the cycle ran. If they have decided it, only the new claims are left.
 */
export function withLatestOf(old: Proposal | undefined, draft: Draft, grown: Proposal): Proposal {
  if (!old)
    return {
      ...grown,
      title: draft.title,
      reason: draft.reason,
      operations: draft.operations ?? [],
      dropped: [],
      edits: [],
    };
  const { title, reason, operations, dropped, edits } = joined(old, draft);
  return { ...grown, title, reason, operations, dropped, edits };
}

/** The pending proposals and questions that build on one. */
export function dependentsOf(id: string, { pending }: Queue): Proposal[] {
  return [...pending.values()].filter((each) => [each, ...each.choices].some(({ requires }) => requires?.includes(id)));
}

/** A proposal that builds on `to` where it built on `from`. */
export function rebuilt(proposal: Proposal, from: string, to: string): Proposal {
  const follow = (ids: readonly string[]): string[] => ids.map((id) => (id === from ? to : id));
  const choices = proposal.choices.map((each) => ({ ...each, requires: each.requires && follow(each.requires) }));
  return { ...proposal, requires: follow(proposal.requires), choices };
}

function homeOf({ operations = [] }: Pick<Draft, "operations">): ClaimsOperation | undefined {
  return operations.find((each) => each.op === "claims");
}
