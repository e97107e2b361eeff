/** What may be accepted without the person, and the evidence for letting more be. */

import { counted, Refusal } from "../../base";
import { isGovernance } from "../../brain/governance";
import { isInstructionFile } from "../../brain/notes/instruction-places";
import { placeOf, quotationsOf } from "../../review/claims/claim";
import type { Decision } from "../../review/decision";
import { effectsOf } from "../../review/operations";
import { claimsOf, evidenceOf, filesOf, hasUnchecked, type Proposal } from "../../review/proposal";
import { readDecisions, readOverruled } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import { type Automation, MECHANICAL_KINDS, TRUST_LEVELS, type TrustReport } from "../types/automation";

/** A level is offered once the person and QA agree on this share of the latest decisions. These are no settings. */
const EVIDENCE = {
  2: { decisions: 20, share: 0.8 },
  3: { decisions: 50, share: 0.9 },
  4: { decisions: 100, share: 0.95 },
} as const;

export function checkAutomation({ trust = 1, mechanical = [] }: Automation = {}): void {
  if (![1, 2, 3, 4].includes(trust))
    throw new Refusal(`The trust level is 1, 2, 3 or 4, not ${JSON.stringify(trust)}.`);
  const unknown = mechanical.find((kind) => !MECHANICAL_KINDS.includes(kind));
  if (unknown !== undefined)
    throw new Refusal(`"${unknown}" cannot apply without review. These can: ${MECHANICAL_KINDS.join(", ")}.`);
}

export function isKnowledgeProposal(proposal: Proposal): boolean {
  return ["note", "synthesis", "map", "supersede"].includes(proposal.kind) || claimsOf(proposal).length > 0;
}

/** Why no level of trust accepts a proposal. `overruled` holds those whose automatic acceptance was undone. */
export function mustWait(
  proposal: Proposal,
  { settings, layout }: Pick<OpenBrain, "settings" | "layout">,
  overruled: ReadonlySet<string>,
  pending: ReadonlyMap<string, Proposal>,
): string | undefined {
  if (proposal.kind === "question" || proposal.answers) return "it is a question or an answer to one";
  if (proposal.phase === "dream") return "it is a dream";
  if (proposal.kind === "forget") return "it cannot be undone";
  if (proposal.operations.some((each) => effectsOf(each).removes === "note")) return "it deletes a file";
  if (filesOf(proposal).some((path) => isGovernance(path, settings))) return "it changes a governance file";
  const { instructions } = layout;
  if (
    proposal.kind === "rule" ||
    (instructions && filesOf(proposal).some((path) => isInstructionFile(path, instructions)))
  )
    return "it changes what agents are told";
  if (isDisputed(proposal, pending)) return "an open question disputes one of its claims";
  if (proposal.flags.length > 0) return "it is flagged";
  if (proposal.edits.length > 0 || proposal.dropped.length > 0 || proposal.parts?.some(({ dropped }) => dropped))
    return "a person has revised it";
  if (proposal.parts && !proposal.obvious) return "each of its parts needs a look";
  if (overruled.has(proposal.id)) return "its automatic acceptance was undone";
  if (proposal.qa?.passed === false) return "QA did not pass it";
  return isKnowledgeProposal(proposal) && (!proposal.qa || hasUnchecked(proposal)) ? "QA has not judged it" : undefined;
}

function isDisputed(proposal: Proposal, pending: ReadonlyMap<string, Proposal>): boolean {
  const places = new Set(claimsOf(proposal).flatMap(quotationsOf).map(placeOf));
  const questions = places.size === 0 ? [] : [...pending.values()].filter(({ kind }) => kind === "question");
  return questions.some(({ evidence }) => evidence.some((each) => places.has(placeOf(each))));
}

/** What lets a proposal that need not wait be accepted, if anything does. */
export function warrantFor(proposal: Proposal, { trust = 1, mechanical = [] }: Automation): Decision["automatic"] {
  if (isKnowledgeProposal(proposal)) return trust >= 3 && proposal.qa?.passed ? "qa" : undefined;
  const kind = proposal.phase === "refile" ? "refile" : proposal.kind;
  // A task's own words, such as its deadline, never show that it was done.
  const isEvidenced = evidenceOf(proposal).some(({ source }) => source !== proposal.operations[0]?.path);
  const isCertain = kind === "index" || kind === "refile" || (kind === "complete" ? isEvidenced : proposal.obvious);
  return isCertain && mechanical.some((each) => each === kind) ? "rule" : undefined;
}

export function trustReport({ state, options }: OpenBrain): TrustReport {
  const level = options.automation?.trust ?? 1;
  const judged = [
    ...readOverruled(state).flatMap(({ id, at, by }) => (by === "qa" ? [{ id, at, agreed: false }] : [])),
    ...readDecisions(state).flatMap(({ id, at, qa, verdict, automatic }) =>
      qa === undefined || automatic ? [] : [{ id, at, agreed: qa === (verdict === "accepted") }],
    ),
  ].sort((a, b) => a.at.localeCompare(b.at));
  const agreements = [...new Map(judged.map(({ id, agreed }) => [id, agreed])).values()];
  const report = { level, judged: agreements.length, agreed: agreements.filter(Boolean).length };
  const record = `You and QA agreed on ${report.agreed} of ${counted(report.judged, "decision")}.`;
  if (level === 4) return { ...report, reason: record };

  const next = (level + 1) as keyof typeof EVIDENCE;
  const { decisions, share } = EVIDENCE[next];
  const needed = Math.ceil(decisions * share);
  if (agreements.length >= decisions && agreements.slice(-decisions).filter(Boolean).length >= needed)
    return { ...report, offer: next, reason: `${record} That supports level ${next}: ${TRUST_LEVELS[next]}.` };
  const reason = `${record} Level ${next} is offered once you agree on ${needed} of the latest ${decisions}.`;
  return { ...report, reason };
}
