/**
 * In QA, a second and independent request judges each claim against its quotations. One that fails is repaired or left
 * out by itself. A proposal passes once every claim in it has, and fails where nothing of it would be left.
 */

import { bestFirst, counted, groupBy, hashOf, inBatches } from "../../base";
import type { Shared } from "../../brain/shared-view";
import { isJudged, judgedMark } from "../../review/claims/check";
import { claimKey, quotationsOf, quoteHash } from "../../review/claims/claim";
import { verifyClaim } from "../../review/claims/verify";
import { claimsOf, hasUnchecked, type Proposal } from "../../review/proposal";
import { sharedProposals } from "../../review/sharing";
import { askInRounds } from "../shared/asking";
import { withCause } from "../shared/changes";
import { deadline, IDLE, limit, type PhaseContext, type Setback, type Step } from "../shared/phase";
import { safeLine } from "../shared/prompt";
import { CaseMaker } from "./qa-cases";
import { type Answer, type Case, type Fault, inquiryOn, NO_ANSWER, type Verdict, verdictOn } from "./qa-request";

const BATCH = { most: 60, room: 24_000 };
const LONGEST_REASON = 400;

/** A case that the model answered without a verdict on it is `undefined` here. One that it was not asked is absent. */
type Verdicts = Map<Case, Verdict | undefined>;

/** Gives a verdict to each knowledge proposal `among` these that has none, as far as the limits allow. */
export async function judgeKnowledge(
  context: PhaseContext,
  among: readonly Proposal[] = [...context.queue.pending.values()],
): Promise<Step> {
  const { judge, settings, readings } = context;
  if (!judge || !settings.qa) return IDLE;
  const unjudged = among.filter(
    (each) =>
      (!each.qa || (each.qa.passed && hasUnchecked(each))) &&
      claimsOf(each).length > 0 &&
      !readings.includes(
        "qa",
        each.id,
        () => markOf(each),
        () => [hashOf(claimsOf(each).map(claimKey).join(" "))],
      ),
  );
  const due = sharedProposals(unjudged, context.shared);
  if (due.length < unjudged.length)
    context.remark(`QA did not see ${counted(unjudged.length - due.length, "proposal")} touching a private note.`);
  if (due.length === 0) return IDLE;

  const review = new Review(context);
  const taken = due.slice(0, limit(context, settings.qaProposals));
  await review.judge(taken);
  const tally = { passed: 0, failed: 0, waits: 0, open: 0 };
  // A revised proposal gives a new id to all that builds on it, so those are settled first.
  for (const proposal of bestFirst(taken, ({ requires }) => requires.length)) tally[await review.settle(proposal)]++;

  const left = due.length - taken.length + tally.open;
  if (left > 0) context.next(`QA ${counted(left, "knowledge proposal")}.`);
  const summary = `QA passed ${tally.passed} and failed ${tally.failed} of ${counted(due.length, "proposal")}.`;
  return { summary: `${summary} ${changesIn(review.changes)}`.trim(), setbacks: review.setbacks };
}

/** Marks the claims that QA gave no verdict on, so that it is not paid to see the same ones again. */
function markOf(proposal: Proposal): string {
  return hashOf(
    claimsOf(proposal)
      .map(({ text, evidence }) => quoteHash(evidence) + text)
      .join(" "),
  );
}

interface Changes {
  repaired: number;
  leftOut: number;
}

function changesIn({ repaired, leftOut }: Changes): string {
  const done = [
    repaired > 0 && `repaired ${counted(repaired, "claim")}`,
    leftOut > 0 && `left out ${counted(leftOut, "claim")}`,
  ];
  return repaired + leftOut > 0 ? `It ${done.filter(Boolean).join(" and ")}.` : "";
}

/** One cycle's QA. */
class Review {
  readonly setbacks: Setback[] = [];
  readonly changes: Changes = { repaired: 0, leftOut: 0 };
  private readonly maker: CaseMaker;
  private readonly isOver: () => boolean;
  private readonly cases = new Map<Proposal, Case[]>();
  private readonly verdicts: Verdicts = new Map();
  /** By the case that failed, the same in the wording that the model gave and code let through. */
  private readonly repairs = new Map<Case, Case>();

  constructor(private readonly context: PhaseContext) {
    this.maker = new CaseMaker(context);
    this.isOver = deadline(context, context.settings.qaMinutes);
  }

  /** Asks about every claim that has not passed before, and then about the repairs. */
  async judge(proposals: readonly Shared<Proposal>[]): Promise<void> {
    for (const proposal of proposals)
      this.cases.set(proposal, await this.maker.casesOf(proposal, (claim) => !isJudged(claim)));
    await this.ask([...this.cases.values()]);
    for (const [failed, verdict] of this.verdicts) {
      const repair = typeof verdict === "object" && (await this.repairOf(failed, verdict));
      if (repair) this.repairs.set(failed, repair);
    }
    await this.ask([...groupBy(this.repairs.values(), ({ proposal }) => proposal).values()]);
  }

  /** Acts on the verdicts on a proposal's claims. One that is `open` has claims that a later cycle will ask about. */
  async settle(proposal: Proposal): Promise<"passed" | "failed" | "waits" | "open"> {
    const { context, verdicts } = this;
    if (!context.queue.pending.has(proposal.id)) return "open";
    const asked = this.cases.get(proposal) ?? [];
    const faultOf = (each: Case | undefined): Fault | undefined => {
      const verdict = each && verdicts.get(each);
      return typeof verdict === "object" ? verdict : undefined;
    };
    const failed = asked.flatMap((each) => {
      const [fault, repair] = [faultOf(each), this.repairs.get(each)];
      return fault ? [{ ...each, fault, repair: faultOf(repair) ? undefined : repair }] : [];
    });
    const standing = [...asked.filter((each) => !faultOf(each)), ...failed.flatMap(({ repair }) => repair ?? [])];
    const judged = standing.flatMap((each) => (verdicts.get(each) === "sound" ? each.claims.map(judgedMark) : []));
    const replaced = new Map(failed.flatMap(({ claims, repair }) => claims.map((claim) => [claim, repair?.claims[0]])));
    const rest = claimsOf(proposal).flatMap((claim) => (replaced.has(claim) ? (replaced.get(claim) ?? []) : claim));
    const [first] = failed;
    if (first && (!isOpenToChange(proposal) || rest.every(({ part }) => part))) {
      context.annotate(proposal.id, { judged, qa: { passed: false, reason: await reasonFor(first.fault) } });
      return "failed";
    }

    const changes = { repaired: failed.filter(({ repair }) => repair).length, leftOut: 0 };
    for (const { claims, fault } of failed.filter(({ repair }) => !repair))
      for (const { evidence, text } of claims) {
        context.leaveOut({ source: evidence.source, text, reason: `QA found it ${await reasonFor(fault)}` });
        changes.leftOut++;
      }
    this.changes.repaired += changes.repaired;
    this.changes.leftOut += changes.leftOut;
    const revised = first ? context.revise(proposal.id, replaced) : proposal;
    const { id } = revised;
    const unsettled = standing.filter((each) => verdicts.get(each) !== "sound");
    const faults = first && [...new Set(failed.map(({ fault }) => fault.fault))];
    const qa = { passed: true, reason: `Every claim holds. ${changesIn(changes)}`.trim(), ...(faults && { faults }) };
    context.annotate(id, { judged, ...(unsettled.length === 0 && { qa }) });
    if (unsettled.length === 0) return "passed";
    if (unsettled.some((each) => !verdicts.has(each))) return "open";
    context.readings.record("qa", id, markOf(revised), [id]);
    context.remark(`QA gave no verdict on ${id}, which waits for you.`);
    return "waits";
  }

  /** Each list holds the cases of one proposal. */
  private async ask(lists: readonly (readonly Case[])[]): Promise<void> {
    const { context } = this;
    const batches = inBatches(lists, { most: context.settings.qaBatch }).flatMap((some) =>
      inBatches(some.flat(), BATCH, ({ text }) => text.length),
    );
    const setbacks = await askInRounds<Case, Answer>(context, {
      rounds: inBatches(batches, { most: context.settings.concurrentCalls }),
      mayStart: () => !this.isOver(),
      inquiry: async (batch) => inquiryOn(batch, context),
      record: async (each, number, answer) => void this.verdicts.set(each, verdictOn(number, answer)),
      nothing: NO_ANSWER,
      nameOf: ({ proposal }) => `a claim of ${proposal.id}`,
    });
    this.setbacks.push(...setbacks);
  }

  /** A case in the model's new wording, if that passes code's checks. Only a claim that stands alone is reworded. */
  private async repairOf(failed: Case, { fault, repair }: Fault): Promise<Case | undefined> {
    const { proposal, claims } = failed;
    const [claim, another] = claims;
    const isMendable = repair && (fault === "unsupported" || fault === "abstraction") && isOpenToChange(proposal);
    if (!isMendable || !claim || another || claim.supports || claim.feedback || claim.label) return undefined;
    const quotations = quotationsOf(claim);
    const passages = await Promise.all(
      quotations.map(async (each) => (await this.maker.passagesOf(each)).map((own) => ({ ...own, date: each.date }))),
    );
    const also = quotations.map(({ quote }, at) => ({ source: String(at), quote })).slice(1);
    const stated = { text: repair, quote: claim.evidence.quote, inferred: claim.inferred, also };
    const checked = await verifyClaim(passages[0] ?? [], stated, (at) => passages[Number(at)]);
    if ("fault" in checked || checked.verified.text === claim.text) return undefined;
    // Its kind was that of the old wording, which may have told a plan as an event.
    const reworded = { ...claim, text: checked.verified.text, kind: undefined };
    return this.maker.reworded(failed, reworded);
  }
}

/** What the person has revised or chosen stays as they left it. QA can only fail it. */
function isOpenToChange({ kind, edits, dropped, answers, asked, partOf }: Proposal): boolean {
  return (
    (kind === "note" || kind === "synthesis") && edits.length + dropped.length === 0 && !(answers ?? asked ?? partOf)
  );
}

async function reasonFor({ fault, reason }: Fault): Promise<string> {
  return withCause(fault, (await safeLine(reason, LONGEST_REASON)) || "QA gave no reason.");
}
