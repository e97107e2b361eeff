import { once, orConflict } from "../../base";
import type { Brain, Snapshot } from "../../brain/brain";
import type { SharedView } from "../../brain/shared-view";
import { redact, withoutSecrets } from "../../model/secrets/redact";
import type { QueueView } from "../../phases/shared/phase";
import { DecidedClaims } from "../../review/decided-claims";
import { type Decision, decisionOn } from "../../review/decision";
import { Declined, rewrittenSince } from "../../review/declined";
import { rejectedParts } from "../../review/groups";
import { identityOf, identityOfProposal, isUnchanged, toProposal, unusedId } from "../../review/identity";
import { type Elsewhere, Known } from "../../review/known";
import { definitionOf } from "../../review/operations";
import type { ReadFile } from "../../review/operations/definition";
import { combine, openChoices, overlaid, planFor, render } from "../../review/plan";
import { Precedents } from "../../review/precedents";
import {
  type Choice,
  claimsOf,
  type Draft,
  evidenceOf,
  type FileChange,
  type Operation,
  type Proposal,
} from "../../review/proposal";
import { isWorkflow } from "../../review/state/decide";
import { readOverruled } from "../../review/state/records";
import { dependentsOf, rebuilt } from "./growing";
import { Outdated } from "./outdated";
import { Retired } from "./retired";
import type { StandingQueue } from "./standing";
import { byKind } from "./stored-queue";
import { isWorkedOn, updated } from "./trimming";

type IntakeResult =
  | { readonly status: "queued" | "known"; readonly proposal: Proposal }
  | { readonly status: "refused"; readonly proposal: Proposal; readonly reason: string };

/** What a proposal changes, and the text of every file that it read to work that out, where another proposal made it. */
interface Rendering {
  readonly changes: readonly FileChange[];
  readonly read: ReadonlyMap<string, FileChange | undefined>;
}

interface Terms {
  /** The person's own request outranks their rejection. */
  readonly isRequested?: boolean;
  /** Whether the new proposal is to be held back. */
  readonly mustWait?: (proposal: Proposal) => boolean;
}

/** The door to the queue: it lets in what is new, valid and free of secrets. It writes nothing itself. */
export class Intake implements QueueView {
  private readonly held = new Set<string>();
  /** The decisions, with those on pull requests. */
  private readonly decisions: Precedents<Decision>;
  /** All that is or was in the queue since it was read, whether it applies or not. */
  private readonly proposals: Precedents<Proposal>;
  readonly pending: Map<string, Proposal>;
  readonly decided: readonly Decision[];
  readonly retired: Retired;
  readonly outdated: Outdated;
  /** The outdated proposals whose sources need not be read again, since all that still stands of them is queued. */
  private readonly carried = new Set<string>();
  readonly known: Known;
  private readonly declined: Declined;
  /** Texts that hold no secret. Many proposals write the same ones. */
  private readonly harmless = new Set<string>();
  /** Keyed by a proposal's operations, since annotating a proposal replaces it and keeps those. */
  private readonly renderings = new WeakMap<readonly Operation[], Rendering>();
  /** By the id of each group that has gained parts, the id that it had. */
  readonly replaced = new Map<string, string>();
  grown = 0;
  /** By id, each group that applies, with its outdated parts marked. */
  private readonly sifted = new Map<string, Proposal>();
  /** The identities of the parts that were turned down, or that a pull request holds. */
  readonly rejectedParts: () => ReadonlySet<string>;

  constructor(
    readonly brain: Brain,
    readonly shared: SharedView,
    readonly read: ReadFile,
    private readonly queue: StandingQueue,
    /** What pull requests hold, open or closed. It counts as rejected, so that it is not proposed again. */
    onBranches: readonly Decision[] = [],
    elsewhere?: Elsewhere,
  ) {
    const { moves } = queue;
    this.pending = new Map(queue.pending);
    this.decided = queue.decisions();
    const all = [...this.decided, ...onBranches.map((each) => ({ ...each, verdict: "rejected" as const }))];
    this.decisions = new Precedents(all, moves);
    this.rejectedParts = once(() => rejectedParts(all, moves));
    this.declined = new Declined(all, brain, moves);
    this.proposals = new Precedents(this.pending.values(), moves);
    this.retired = new Retired(queue.state);
    this.outdated = new Outdated(this.retired);
    for (const id of queue.settled) this.retired.add(id, true);

    const outdated = [...this.pending.values()].filter((each) => this.conflictOf(each) !== undefined);
    for (const proposal of outdated) {
      this.pending.delete(proposal.id);
      this.outdated.add(proposal);
    }
    for (const group of this.sifted.values()) this.pending.set(group.id, group);
    for (const proposal of this.pending.values()) for (const path of proposal.holds) this.held.add(path);
    // A claim that the person has dropped from an outdated proposal must not come back in its replacement.
    const dropped = outdated.map((each) => decisionOn({ ...each, operations: [] }, { verdict: "rejected", at: "" }));
    this.known = new Known(brain, this.pending, new DecidedClaims([...all, ...dropped], moves), moves, elsewhere);
  }

  /**
   * Queues, under a new id, the claims of each outdated note that still stand, and gives those proposals. So nothing
   * is read twice, and a claim outlives its transcript. Such a part leaves again once the whole applies.
   */
  carryOn(): Proposal[] {
    const { waiting } = this.outdated;
    for (const proposal of [...this.pending.values(), ...waiting.values()]) {
      if (!this.isSuperfluous(proposal)) continue;
      for (const each of [this.pending, waiting]) each.delete(proposal.id);
      this.retired.add(proposal.id, false);
    }
    const parts = new Map([...this.pending.values(), ...waiting.values()].map((each) => [each.partOf, each]));
    return [...waiting.values()].flatMap((whole) => {
      if (whole.edits.length > 0) this.carried.add(whole.id);
      if (whole.kind !== "note" || whole.edits.length > 0) return [];
      const id = unusedId(whole.id, this.isTaken);
      const rest = { ...updated(this, whole), id, partOf: whole.id, gist: undefined, qa: undefined };
      const part = parts.get(whole.id) ?? rest;
      const isNew = part === rest && claimsOf(rest).length > 0;
      if (isNew && this.conflictOf(rest) !== undefined) return [];
      this.carried.add(whole.id);
      this.outdated.carried(whole, part);
      return isNew ? [this.enter(rest)] : [];
    });
  }

  /** Takes in what earlier cycles held back. One that no longer applies goes, and its sources count as unread. */
  takeReserve(): void {
    const { reserve } = this.queue;
    // They may build on each other, so all are in place before any is judged.
    for (const proposal of reserve.values()) this.pending.set(proposal.id, proposal);
    for (const proposal of reserve.values()) {
      if (this.conflictOf(proposal) === undefined) this.enter(proposal);
      else if (this.pending.delete(proposal.id)) this.retired.add(proposal.id, false);
    }
  }

  /** Puts before the person what was held back. Only now does it replace what is outdated. */
  offer(proposal: Proposal): void {
    this.pending.set(proposal.id, proposal);
    this.outdated.giveWayTo(proposal, this.proposals.of(identityOfProposal(proposal)));
  }

  /** Whether it has nothing to offer: the notes or the whole that it is part of have it all, or it builds on a rejection. */
  private isSuperfluous(proposal: Proposal): boolean {
    const isOutdated = this.outdated.waiting.has(proposal.id);
    const whole = this.queue.pending.get(proposal.partOf ?? "");
    if (whole) return !isWorkedOn(proposal, whole) && (isOutdated || this.pending.has(whole.id));
    if (!isOutdated || proposal.edits.length > 0) return false;
    // Its phase finds again whatever is still to be done.
    if (proposal.parts) return !proposal.parts.some(({ dropped }) => dropped);
    const isDropped = (id: string): boolean =>
      !this.isAccepted(id) && (this.decisions.withId(id).length > 0 || this.retired.has(id));
    if ([proposal, ...proposal.choices].some(({ requires = [] }) => requires.some(isDropped))) return true;
    const changes = proposal.kind === "question" ? proposal.choices : [proposal];
    const isMade = ({ operations }: Choice): boolean =>
      operations.length > 0 &&
      orConflict(() => render({ ...proposal, operations }, this.brain, this.read).length) === 0;
    return (
      changes.some(isMade) &&
      Object.entries(proposal.basis).every(([path, hash]) => !hash || this.brain.notes.has(path))
    );
  }

  /** Whether an id has named a proposal on this machine, or a decision anywhere. */
  private readonly isTaken = (id: string): boolean =>
    this.proposals.withId(id).length + this.decisions.withId(id).length > 0 ||
    this.retired.has(id) ||
    this.queue.decidedHere().has(id);

  readonly isAccepted = (id: string): boolean =>
    this.decisions.withId(id).some(({ verdict }) => verdict === "accepted");

  /** Whether what a proposal found is pending or decided, so that its sources need not be read again. */
  accountsFor(id: string): boolean {
    const isDecided = this.decisions.withId(id).length > 0 || this.retired.isDealtWith(id);
    return isDecided || this.pending.has(id) || this.carried.has(id);
  }

  /** Whether a proposal was rejected, and this source of it has not been written anew since. */
  wasRejected(id: string, source: string): boolean {
    const stands = (decision: Decision): boolean =>
      !rewrittenSince(decision, this.brain, this.queue.moves).includes(source);
    return this.decisions.withId(id).some((each) => each.verdict === "rejected" && stands(each));
  }

  holds(path: string): boolean {
    return this.held.has(path);
  }

  isKnown(draft: Draft): boolean {
    return this.knownAs(draft) !== undefined;
  }

  isDeclined(choice: Choice): boolean {
    return this.declined.decisionOn(choice) !== undefined;
  }

  /** The id of the pending proposal or the standing decision that a draft would repeat. */
  private knownAs(draft: Draft, isRequested = false): string | undefined {
    const exact =
      draft.exactAbout && this.knownAs({ ...draft, about: draft.exactAbout, exactAbout: undefined }, isRequested);
    if (exact) return exact;
    const identity = identityOf(draft);
    const pending = this.proposals.of(identity, draft).find(({ id }) => this.pending.has(id));
    // An accepted change may be proposed again: if it is needed, the brain has changed back since. An answer is about
    // its notes as they were. A rejection is about the words that it quoted, which are part of the identity.
    // One that quoted nothing stands until one of its notes is written anew.
    const stands = (decision: Decision): boolean =>
      decision.verdict === "rejected"
        ? !isRequested && rewrittenSince(decision, this.brain, this.queue.moves).length === 0
        : decision.kind === "question" &&
          Object.entries(decision.basis).every(([path, hash]) =>
            isUnchanged(this.brain, this.queue.moves.now(path), hash, path),
          );
    const repeated = pending ?? this.decisions.of(identity, draft).find(stands);
    return (repeated ?? (isRequested || draft.isExempt ? undefined : this.refusalOf(draft)))?.id;
  }

  /** The decision that turned down a draft's change under another id, or that turned down its last choice. */
  private refusalOf({ kind, operations = [], evidence = [], choices = [] }: Draft): Decision | undefined {
    const changes = [{ kind, operations, evidence }, ...choices].filter((each) => each.operations.length > 0);
    const refusals = changes.map((change) => this.declined.decisionOn(change));
    return refusals.includes(undefined) ? undefined : refusals[0];
  }

  /** A draft that is known comes back under the id that it has. */
  async admit(
    draft: Draft,
    origin: Pick<Proposal, "phase" | "cycle">,
    { isRequested = false, mustWait }: Terms = {},
  ): Promise<IntakeResult> {
    const stated = toProposal(draft, this.brain, origin);
    const known = this.knownAs(draft, isRequested);
    if (known) return { status: "known", proposal: { ...stated, id: known } };
    const proposal = { ...stated, title: await redact(stated.title), reason: await redact(stated.reason) };
    const objection = await this.objectionTo(stated);
    if (objection) return { status: "refused", proposal, reason: objection };
    const choices = proposal.kind === "question" ? this.choicesFor(proposal) : (this.conflictOf(proposal) ?? []);
    if (typeof choices === "string") return { status: "refused", proposal, reason: choices };
    // An id that may have been shown is never given to other words.
    const queued = { ...this.queue.knowing(proposal, draft), id: unusedId(proposal.id, this.isTaken), choices };
    if (mustWait?.(queued)) return { status: "queued", proposal: this.enter({ ...queued, held: true }) };
    this.outdated.giveWayTo(queued, this.proposals.of(identityOfProposal(proposal), draft));
    return { status: "queued", proposal: this.enter(queued) };
  }

  /** Why a proposal may not be queued, whether or not it applies. */
  async objectionTo(proposal: Proposal): Promise<string | undefined> {
    if ([proposal, ...proposal.choices].some(({ operations }) => isWorkflow({ operations, edits: [] })))
      return "Only its own command proposes the workflow";
    return (await this.addsSecret(proposal)) ? "It would write a secret" : undefined;
  }

  /** Takes out a proposal whose replacement has been queued. */
  replace(id: string, by: string): void {
    this.pending.delete(id);
    this.retired.add(id, true);
    this.replaced.set(by, id);
  }

  /**
   * Puts a proposal in the place of the one that it has grown from. All that builds on the old one would now bring in
   * other words, so it gets a new id too. Gives each old id with its new one.
   */
  succeed(old: Proposal, grown: Proposal): [from: string, to: string][] {
    this.pending.delete(old.id);
    this.retired.add(old.id, false);
    this.enter(grown);
    const moves: [string, string][] = [[old.id, grown.id]];
    for (let next = dependentsOf(old.id, this)[0]; next; next = dependentsOf(old.id, this)[0])
      moves.push(...this.succeed(next, { ...rebuilt(next, old.id, grown.id), id: unusedId(next.id, this.isTaken) }));
    return moves;
  }

  /** An id for other words in the place of this one. */
  newId(id: string): string {
    return unusedId(id, this.isTaken);
  }

  /** Whether the person has undone its automatic acceptance. */
  isOverruled(id: string): boolean {
    return readOverruled(this.queue.state).some((each) => each.id === id);
  }

  /** The choices that a new question may offer, or why it is not worth asking. */
  private choicesFor(question: Proposal): Choice[] | string {
    const choices = question.choices.filter((choice) => !this.isDeclined(choice));
    if (choices.every(({ operations }) => operations.length === 0)) return "None of its choices would change anything";
    return openChoices({ ...question, choices }, this, "all");
  }

  private enter(proposal: Proposal): Proposal {
    this.pending.set(proposal.id, proposal);
    this.proposals.add(proposal);
    for (const path of proposal.holds) this.held.add(path);
    this.known.add(proposal);
    return proposal;
  }

  /** Looks at the brain as it would be with the whole queue accepted. */
  ifAccepted<Result>(look: (brain: Snapshot) => Result, among: Iterable<Proposal> = this.pending.values()): Result {
    const made = new Map<string, FileChange>();
    const changing = [...among].filter((each) => each.operations.length > 0 && !isWorkflow(each));
    for (const proposal of byKind(changing)) {
      orConflict(() => combine(made, this.renderedAfter(made, proposal)));
    }
    return this.brain.trial(new Map([...made.values()].map(({ path, after }) => [path, after])), look);
  }

  /** A proposal's changes on top of others. A cycle asks several times, and the answer stands while its inputs do. */
  private renderedAfter(made: ReadonlyMap<string, FileChange>, proposal: Proposal): readonly FileChange[] {
    const isSame = ([path, change]: [string, FileChange | undefined]): boolean =>
      made.has(path) === (change !== undefined) && made.get(path)?.after === change?.after;
    const known = this.renderings.get(proposal.operations);
    if (known && [...known.read].every(isSame)) return known.changes;
    const read = new Map<string, FileChange | undefined>();
    const onTop = overlaid(made, this.read);
    const changes = render(proposal, this.brain, (path) => {
      read.set(path, made.get(path));
      return onTop(path);
    });
    this.renderings.set(proposal.operations, { changes, read });
    return changes;
  }

  /** Why a proposal does not apply. The rendering of one that does is kept for `ifAccepted`. */
  private conflictOf(proposal: Proposal): string | undefined {
    const paths = new Map<string, undefined>();
    const read: ReadFile = (path) => {
      paths.set(path, undefined);
      return this.read(path);
    };
    const plan = planFor(proposal, {
      brain: this.brain,
      shared: this.shared,
      pending: this.pending,
      isAccepted: this.isAccepted,
      read,
    });
    if (typeof plan === "string") return plan;
    const [step, ...later] = plan.steps;
    if (step?.parts) this.sifted.set(step.id, step);
    for (const each of step && later.length === 0 ? [proposal, step] : [])
      this.renderings.set(each.operations, { changes: plan.changes, read: paths });
    return undefined;
  }

  /** Whether it would show or write a secret, beyond its own title and reason, which are redacted instead. */
  private async addsSecret(proposal: Proposal): Promise<boolean> {
    const texts = [proposal, ...proposal.choices].flatMap((change) => [
      ...(change === proposal ? [] : [change.title, change.reason]),
      ...evidenceOf(change).map(({ quote }) => quote),
      ...change.operations.flatMap((operation) => definitionOf(operation).texts(operation)),
    ]);
    for (const text of texts) {
      if (!this.harmless.has(text) && (await withoutSecrets(text)) !== text) return true;
      this.harmless.add(text);
    }
    return false;
  }
}
