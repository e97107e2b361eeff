/**
 * `queue/` is all that is done with pending proposals: letting one in (`intake.ts`), revising, answering, deciding
 * and undoing. Each request starts by reading the queue from disk, here.
 */

import { hashOf, once, Refusal } from "../../base";
import type { SharedView } from "../../brain/shared-view";
import { leadInOf } from "../../phases/knowledge/verbatim";
import type { TrialBrain } from "../../review/check-graph";
import { type Claim, claimKey, quotationsOf, quoteHash } from "../../review/claims/claim";
import type { Decision } from "../../review/decision";
import { Declined, declinedWith, samplesOf } from "../../review/declined";
import { withCurrentBasis } from "../../review/identity";
import { currentChoices, isGroupQuestion, listingOf, memberOf } from "../../review/members";
import type { ReadFile } from "../../review/operations/definition";
import { type Plan, type PlanningContext, planFor } from "../../review/plan";
import {
  type Choice,
  checksOf,
  claimsOf,
  evidenceOf,
  filesOf,
  KINDS,
  type Part,
  type Proposal,
} from "../../review/proposal";
import { sharedProposals } from "../../review/sharing";
import { decide, type Ruling } from "../../review/state/decide";
import { queueFile, readDecisions } from "../../review/state/records";
import { disfavouredSorts, sortOf } from "../../review/track-record";
import { rewordings } from "../../review/typed-claims";
import { byWorth } from "../../review/worth";
import type { OpenBrain } from "../open/open-brain";
import type { ListedPart, Preview, QueueItem } from "../types/engine";
import { Retired } from "./retired";
import { StandingQueue } from "./standing";
import { isWorkedOn } from "./trimming";

/** The queue as it is on disk at this moment, for the length of one request. */
export class StoredQueue implements PlanningContext {
  readonly pending: Map<string, Proposal>;
  readonly read: ReadFile;
  readonly standing: StandingQueue;
  private decisions: Decision[] | undefined;
  private readonly declined = once(() => new Declined(this.standing.decisions(), this.open.brain, this.standing.moves));

  constructor(readonly open: OpenBrain) {
    this.standing = new StandingQueue(open);
    this.pending = this.standing.pending;
    this.read = open.read;
  }

  get brain(): TrialBrain {
    return this.open.brain;
  }

  get shared(): SharedView {
    return this.open.shared;
  }

  isAccepted(id: string): boolean {
    this.decisions ??= readDecisions(this.open.state);
    return this.decisions.some((decision) => decision.id === id && decision.verdict === "accepted");
  }

  /** A question's choices as they are now. An answer that was rejected or replaced has freed its members again. */
  choicesOf(question: Proposal): Choice[] {
    return currentChoices(question, (id) => this.pending.has(id) || this.isAccepted(id), this.isRejected);
  }

  /** Whether the person has rejected the change that a choice would make. */
  readonly isRejected = (choice: Choice): boolean => this.declined().decisionOn(choice)?.verdict === "rejected";

  /** What is visible, with the most valuable first. */
  ranked(): Proposal[] {
    return byWorth(this.visible(), disfavouredSorts(this.standing.decisions(), this.open.today()));
  }

  /** In the order in which to apply them. A question is out of sight while all its answers are pending. */
  visible(): Proposal[] {
    const hidden = new Set([...this.pending.values()].flatMap((each) => [each.answers, this.doubleOf(each)]));
    const isAnswered = (each: Proposal): boolean =>
      isGroupQuestion(each) &&
      this.choicesOf(each).every(({ operations, settled }) => settled || operations.length === 0);
    return byKind([...this.pending.values()].filter((each) => !hidden.has(each.id) && !isAnswered(each)));
  }

  /** Of a proposal and a part that carries on its claims, the one that adds nothing to the other. */
  private doubleOf(part: Proposal): string | undefined {
    const whole = this.pending.get(part.partOf ?? "");
    if (!whole || isWorkedOn(part, whole)) return undefined;
    if (typeof this.plan(whole) !== "string") return part.id;
    return claimsOf(whole).length === claimsOf(part).length ? whole.id : undefined;
  }

  /** By its id, or by a start of the id that no other has. */
  find(id: string): Proposal {
    const exact = this.pending.get(id);
    if (exact) return exact;
    const matches = [...this.pending.values()].filter((proposal) => id !== "" && proposal.id.startsWith(id));
    if (matches.length === 1 && matches[0]) return matches[0];
    throw new Refusal(
      matches.length === 0
        ? `No pending proposal has the id ${id}.`
        : `${matches.length} proposals have ids that start with ${id}.`,
    );
  }

  /** Reads again the notes that proposals touch, in case a change to one has not been reported yet. */
  refresh(proposals: readonly Proposal[]): void {
    // Any note may cite a source that is to be forgotten.
    if (proposals.some(({ forgets }) => forgets)) this.open.reload(this.open.folder.list());
    const all = new Set(proposals);
    for (const { requires } of all)
      for (const required of requires.flatMap((id) => this.pending.get(id) ?? [])) all.add(required);
    const quoted = (proposal: Proposal): string[] =>
      evidenceOf(proposal).flatMap(({ origin, source }) => (origin === "note" ? [source] : []));
    this.open.reload(
      new Set(
        [...all].flatMap((proposal) => [
          ...[proposal, ...(proposal.parts ?? [])].flatMap((each) => [...filesOf(each), ...each.targets]),
          ...quoted(proposal),
        ]),
      ),
    );
  }

  /** Like `find`, and reads the notes that it touches again. */
  findFresh(id: string): Proposal {
    const proposal = this.find(id);
    this.refresh([proposal]);
    return proposal;
  }

  /** The plan, or why the proposal is outdated. */
  plan(proposal: Proposal): Plan | string {
    return planFor(proposal, this);
  }

  preview(stored: Proposal): Preview {
    const choices = this.choicesOf(stored).map((each) => ({
      ...each,
      rejected: !each.settled && this.isRejected(each),
    }));
    const proposal = { ...stored, choices };
    const plan = this.plan(proposal);
    const reworded = rewordings(proposal, this.brain.layout.observations);
    if (typeof plan === "string")
      return { item: itemOf(proposal, reworded, undefined, plan), changes: [], revision: "" };
    const own = new Set(filesOf(proposal));
    const changes = plan.changes.toSorted((a, b) => Number(own.has(b.path)) - Number(own.has(a.path)));
    return {
      item: itemOf(
        plan.steps.at(-1) ?? proposal,
        reworded,
        changes.length > 0 ? changes.map(({ path }) => path) : undefined,
      ),
      changes,
      revision: changes.length > 0 ? hashOf(JSON.stringify(plan.changes)) : "",
    };
  }

  /** Callers hold the write lock. */
  save(proposal: Proposal): void {
    this.open.state.write(queueFile(proposal.id), proposal);
    this.pending.set(proposal.id, proposal);
  }

  /** Like `save`, but refuses a proposal that does not apply, or a change that spoils a part of it. */
  saveIfValid(proposal: Proposal): Preview {
    const preview = this.preview(proposal);
    const stored = proposal.parts && this.pending.get(proposal.id);
    const before = stored ? this.preview(stored).item.parts : undefined;
    const spoiled = before && preview.item.parts?.find(({ outdated }, at) => outdated && !before[at]?.outdated);
    const fault = preview.item.outdated ?? spoiled?.outdated;
    if (fault) throw new Refusal(`${fault}.`);
    this.save(proposal);
    return preview;
  }

  /** Takes a proposal out of the queue with no decision. Callers hold the write lock. */
  remove(id: string): void {
    this.open.state.remove(queueFile(id));
    this.pending.delete(id);
  }

  /** Decides now, about the sources as they are now. Callers hold the write lock. */
  decide(ruling: Omit<Ruling, "at">): void {
    const { brain, state } = this.open;
    const proposal = withCurrentBasis(ruling.proposal, brain);
    const question = ruling.question && withCurrentBasis(ruling.question, brain);
    const settled = ruling.question ? [ruling.proposal, ruling.question] : [ruling.proposal];
    const isPrivate = sharedProposals(settled, this.open.shared).length < settled.length;
    // To reject what is outdated says nothing against the part of it that still stands.
    const sparesParts =
      ruling.verdict === "rejected" && proposal.kind === "note" && typeof this.plan(proposal) === "string";
    const family = [...this.pending.values()]
      .filter(({ id, partOf }) => id === proposal.partOf || (partOf === proposal.id && !sparesParts))
      .map(({ id }) => id);
    decide(state, {
      ...ruling,
      proposal,
      question,
      isPrivate,
      lesson: this.lessonOf(ruling),
      despite: this.siblingsOf(proposal, family),
      at: this.open.now().toISOString(),
    });
    this.pending.delete(proposal.id);
    if (question) this.pending.delete(question.id);
    this.decisions = undefined;
    for (const id of family) this.settle(id);
  }

  /** To reject what is outdated says nothing of its sort. A group of which a member was answered is not dismissed. */
  private lessonOf({ proposal, verdict }: Omit<Ruling, "at">): Ruling["lesson"] {
    const isDismissal = verdict === "accepted" && proposal.kind === "question";
    if (verdict === "accepted" && !isDismissal) return { sort: sortOf(proposal) };
    const samples = isDismissal ? undefined : samplesOf(proposal, this.open.brain);
    if (typeof this.plan(proposal) === "string") return { samples };
    const choices = this.choicesOf(proposal);
    const declined = declinedWith({ ...proposal, choices });
    if (choices.some(({ settled }) => settled)) return { declined, samples };
    return { sort: sortOf(proposal), declined, samples, dismissed: isDismissal || undefined };
  }

  /** Takes in a change to many proposals at once. Those that have gone keep their ids. Callers hold the write lock. */
  readAgain(): void {
    const { pending } = new StandingQueue(this.open);
    const retired = new Retired(this.open.state);
    for (const id of this.pending.keys()) if (!pending.has(id)) retired.add(id, false);
    retired.save();
    this.pending.clear();
    for (const [id, proposal] of pending) this.pending.set(id, proposal);
    this.decisions = undefined;
  }

  /** Takes in what a decision has left of a pending proposal. */
  private settle(id: string): void {
    const rest = new StandingQueue(this.open).pending.get(id);
    if (rest) this.pending.set(id, rest);
    else this.pending.delete(id);
  }

  /** The ids of the other pending notes that quote the same words, each of which is to get a decision of its own. */
  private siblingsOf(proposal: Proposal, family: readonly string[]): string[] | undefined {
    if (proposal.kind !== "note") return undefined;
    const quoted = new Set([...claimsOf(proposal), ...proposal.dropped].flatMap(quotationsOf).map(quoteHash));
    const sources = Object.keys(proposal.basis);
    const siblings = [...this.pending.values()]
      .filter(
        ({ id, kind, basis }) =>
          kind === "note" && sources.some((each) => each in basis) && id !== proposal.id && !family.includes(id),
      )
      .filter((each) =>
        claimsOf(each)
          .flatMap(quotationsOf)
          .some((evidence) => quoted.has(quoteHash(evidence))),
      );
    return siblings.length > 0 ? siblings.map(({ id }) => id) : undefined;
  }
}

function itemOf(
  proposal: Omit<Proposal, "choices"> & { choices: (Choice & { readonly rejected?: boolean })[] },
  reworded: ReadonlyMap<Claim, string>,
  files?: readonly string[],
  outdated?: string,
): QueueItem {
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
    claims: Array.from(checksOf(proposal), ([claim, check]) => ({
      key: claimKey(claim),
      text: reworded.get(claim) ?? claim.text,
      ...(!reworded.has(claim) && leadInOf(claim) && { leadIn: leadInOf(claim) }),
      evidence: claim.evidence,
      ...(claim.also && { also: claim.also }),
      check: reworded.has(claim) ? "unchecked" : check,
    })),
    choices: proposal.choices.map((choice) => ({
      title: choice.settled
        ? `(${choice.settled.chosen ? "Chosen" : "Answered otherwise"}) ${choice.title}`
        : choice.title,
      reason: choice.reason,
      evidence: evidenceOf(choice),
      ...(choice.settled ? { settled: true } : {}),
      ...(choice.rejected ? { rejected: true } : {}),
      ...(choice.partial ? { member: memberOf(choice) } : {}),
    })),
    ...(isGroupQuestion(proposal) && { listing: listingOf(proposal) }),
    ...(parent === undefined ? {} : { parent }),
    requires,
    losses: proposal.losses ?? [],
    flags,
    qa: proposal.qa,
    ...(proposal.parts && { parts: proposal.parts.map(listed) }),
    dropped: proposal.dropped.length + (proposal.parts ?? []).filter(({ dropped }) => dropped).length,
    edited: proposal.edits.length > 0,
    ...(outdated === undefined ? {} : { outdated }),
  };
}

function listed(part: Part): ListedPart {
  const { key, line, targets, dropped = false, outdated } = part;
  const written = filesOf(part);
  const files = [...new Set([...targets.filter((path) => written.includes(path)), ...written])];
  return { key, line, files, dropped, ...(outdated === undefined ? {} : { outdated }) };
}

/** A reparenting's first operation sets the parent, unless it only removes one or changes a flag. */
function newParent({ kind, operations: [first] }: Proposal): string | undefined {
  return kind === "reparent" && first?.op === "set" && typeof first.value === "string" ? first.value : undefined;
}

/** Sorts knowledge before repairs before questions, and within a kind the best evidenced first and QA's failures last. */
export function byKind(proposals: readonly Proposal[]): Proposal[] {
  const ranked = proposals.map((proposal) => {
    // Dropped claims still count, so that a row stays where it is while the person works on it.
    const { kind, title, id, qa, dropped } = proposal;
    const evidence = [...evidenceOf(proposal), ...dropped.flatMap(quotationsOf)];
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
