/** The queue as it stands today: each stored proposal follows its notes, and gives way to decisions made since. */

import { once } from "../../base";
import type { Moves } from "../../brain/moves";
import { DecidedClaims } from "../../review/decided-claims";
import { type Decision, decisionOn } from "../../review/decision";
import { followed } from "../../review/following";
import { identityOfPart, rejectedParts, withParts } from "../../review/groups";
import { identityOfProposal } from "../../review/identity";
import { Precedents } from "../../review/precedents";
import { claimsOf, type Draft, type Part, type Proposal } from "../../review/proposal";
import { type CycleRecord, historyIds, readDecisions, readPast, readQueue } from "../../review/state/records";
import type { State } from "../../review/state/state";
import type { OpenBrain } from "../open/open-brain";
import { withDroppedStatus } from "./dropped-status";
import { Tracker } from "./tracking";
import { withoutClaims } from "./trimming";

export class StandingQueue {
  readonly pending = new Map<string, Proposal>();
  /** What cycles have held back. It is no part of the queue that the person sees. */
  readonly reserve = new Map<string, Proposal>();
  /** The ids of stored proposals that a decision has settled, on another machine or another branch. */
  readonly settled: string[] = [];
  /** The ids of those that name a note that has moved. */
  readonly moved: string[] = [];
  /** The ids of all that was decided on this machine. */
  readonly decidedHere: () => ReadonlyMap<string, string>;
  readonly decisions: () => readonly Decision[];
  readonly tracker: () => Tracker;
  readonly precedents = once(() => new Precedents(this.decisions(), this.moves));
  private readonly rejectedParts = once(() => rejectedParts(this.decisions(), this.moves));
  private readonly claims = once(() => new DecidedClaims(this.decisions(), this.moves));

  /** A cycle gives `cycles`, so that the notes that were read or cited are tracked too. */
  constructor(
    open: OpenBrain,
    readonly state: State = open.state,
    cycles?: readonly CycleRecord[],
  ) {
    const stored = [...readQueue(state).values()];
    this.decidedHere = once(() => historyIds(state));
    this.decisions = once(() => this.withOtherBranches(readDecisions(state)));
    this.tracker = once(() => new Tracker(open, { pending: stored, decisions: this.decisions(), cycles }));
    for (const proposal of stored) {
      const current = followed(proposal, this.moves, open.brain);
      if (current !== proposal) this.moved.push(proposal.id);
      const rest = this.undecided(withDroppedStatus(current, open.brain));
      if (rest) (rest.held ? this.reserve : this.pending).set(rest.id, rest);
      else this.settled.push(proposal.id);
    }
    for (const { id, answers = "" } of this.pending.values())
      if (this.settled.includes(answers) && this.pending.delete(id)) this.settled.push(id);
  }

  get moves(): Moves {
    return this.tracker().moves;
  }

  /** A new proposal that knows of the decisions that it is made in spite of, so that they do not settle it. */
  knowing(proposal: Proposal, draft?: Draft): Proposal {
    const onClaims = claimsOf(proposal).flatMap(({ evidence }) => this.claims().of(evidence));
    const earlier = [
      ...this.precedents().of(identityOfProposal(proposal), draft),
      ...onClaims.map((each) => each.decision),
    ];
    return { ...proposal, despite: [...new Set(earlier.map(({ id }) => id))] };
  }

  /** What is left of a proposal. Two machines may group a note's claims differently, so those are settled one by one. */
  private undecided(proposal: Proposal): Proposal | undefined {
    if (this.decisions().length === 0) return proposal;
    const settles = (decision: Decision): boolean => isNewsTo(proposal, decision);
    if (this.precedents().of(identityOfProposal(proposal)).some(settles)) return undefined;
    if (proposal.parts) return this.withoutRejected(proposal, proposal.parts);
    if (proposal.kind !== "note") return proposal;
    const isRival = ({ kind, about }: Decision): boolean => kind === "note" && about === proposal.about;
    const claims = claimsOf(proposal);
    const decided = claims.filter(({ evidence }) =>
      this.claims()
        .of(evidence)
        .some(({ decision }) => isRival(decision) && settles(decision)),
    );
    return decided.length > 0 && decided.length === claims.length ? undefined : withoutClaims(proposal, decided);
  }

  /** Two machines may group the same parts differently. Those that the other one accepted are outdated here. */
  private withoutRejected(group: Proposal, parts: readonly Part[]): Proposal | undefined {
    const rest = parts.filter((part) => !this.rejectedParts().has(identityOfPart(part, this.moves)));
    return rest.length === parts.length ? group : rest.length > 0 ? withParts(group, rest) : undefined;
  }

  /** A rejection that was committed is missing on other branches, where this machine's history stands in for it. */
  private withOtherBranches(decisions: Decision[]): Decision[] {
    const present = new Set(decisions.map(({ id }) => id));
    const absent = [...this.decidedHere()].flatMap(
      ([id, name]) => (!present.has(id) && readPast(this.state, name)) || [],
    );
    const rejections = absent.filter(({ verdict }) => verdict === "rejected");
    return [...decisions, ...rejections.map((past) => decisionOn(past.proposal, past))];
  }
}

/** Whether neither was made in the knowledge of the other. */
function isNewsTo(proposal: Proposal, decision: Decision): boolean {
  if (proposal.despite?.includes(decision.id) || decision.despite?.includes(proposal.id)) return false;
  if (proposal.despite || decision.gist) return true;
  // Where neither says what it knew, only the clock can tell. A cycle's id starts with its time.
  const time = decision.at.replace(/[-:]|\..*/g, "").replace("T", "-");
  return proposal.cycle !== "" && decision.cycle !== proposal.cycle && time > proposal.cycle;
}
