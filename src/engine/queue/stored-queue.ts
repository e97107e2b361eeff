/**
 * `queue/` is all that is done with pending proposals: letting one in (`intake.ts`), revising, answering, deciding
 * and undoing. Each request starts by reading the queue from disk, here.
 */

import { hashOf, Refusal } from "../../base";
import type { Decision } from "../../review/decision";
import { withCurrentBasis } from "../../review/identity";
import type { ReadFile } from "../../review/operations/definition";
import { type Plan, type PlanningContext, planFor } from "../../review/plan";
import { evidenceOf, filesOf, type Proposal } from "../../review/proposal";
import { decide, type Ruling } from "../../review/state/decide";
import { queueFile, readDecisions, readQueue } from "../../review/state/records";
import type { TrialBrain } from "../../review/validate";
import type { OpenBrain } from "../open/open-brain";
import type { Preview } from "../types/engine";
import { byValue, itemOf } from "./items";

/** The queue as it is on disk at this moment, for the length of one request. */
export class StoredQueue implements PlanningContext {
  readonly pending: Map<string, Proposal>;
  readonly read: ReadFile;
  private decisions: Decision[] | undefined;

  constructor(readonly open: OpenBrain) {
    this.pending = readQueue(open.state);
    this.read = open.read;
  }

  get brain(): TrialBrain {
    return this.open.brain;
  }

  isAccepted(id: string): boolean {
    this.decisions ??= readDecisions(this.open.state);
    return this.decisions.some((decision) => decision.id === id && decision.verdict === "accepted");
  }

  /** The most valuable first. A question is out of sight while its answer is pending. */
  visible(): Proposal[] {
    const answered = new Set([...this.pending.values()].map((proposal) => proposal.answers));
    return byValue([...this.pending.values()].filter(({ id }) => !answered.has(id)));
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
    const all = new Set(proposals);
    for (const { requires } of all)
      for (const required of requires.flatMap((id) => this.pending.get(id) ?? [])) all.add(required);
    const quoted = (proposal: Proposal): string[] =>
      evidenceOf(proposal).flatMap(({ origin, source }) => (origin === "note" ? [source] : []));
    this.open.reload(
      new Set([...all].flatMap((proposal) => [...filesOf(proposal), ...quoted(proposal), ...proposal.targets])),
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

  preview(proposal: Proposal): Preview {
    const plan = this.plan(proposal);
    if (typeof plan === "string") return { item: itemOf(proposal, undefined, plan), changes: [], revision: "" };
    const own = filesOf(proposal);
    const changes = plan.changes.toSorted((a, b) => Number(own.includes(b.path)) - Number(own.includes(a.path)));
    return {
      item: itemOf(proposal, changes.length > 0 ? changes.map(({ path }) => path) : undefined),
      changes,
      revision: changes.length > 0 ? hashOf(JSON.stringify(plan.changes)) : "",
    };
  }

  /** Callers hold the write lock. */
  save(proposal: Proposal): void {
    this.open.state.write(queueFile(proposal.id), proposal);
    this.pending.set(proposal.id, proposal);
  }

  /** Like `save`, but refuses a proposal that does not apply. */
  saveIfValid(proposal: Proposal): Preview {
    const preview = this.preview(proposal);
    if (preview.item.outdated) throw new Refusal(`${preview.item.outdated}.`);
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
    decide(state, { ...ruling, proposal, question, at: this.open.now().toISOString() });
    this.pending.delete(proposal.id);
    if (question) this.pending.delete(question.id);
    this.decisions = undefined;
  }
}
