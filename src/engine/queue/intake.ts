import { addTo } from "../../base/grouping";
import { orConflict } from "../../base/refusal";
import type { Brain, Snapshot } from "../../brain/brain";
import { redact } from "../../model/secrets/redact";
import type { QueueView } from "../../phases/shared/phase";
import type { Decision } from "../../review/decision";
import { basisOf, hasSameSources, idOf, toProposal } from "../../review/identity";
import { type Elsewhere, Known } from "../../review/known";
import { definitionOf } from "../../review/operations";
import type { ReadFile } from "../../review/operations/definition";
import { combine, openChoices, type PlanningContext, planFor, readingAfter, render } from "../../review/plan";
import { type Draft, evidenceOf, type FileChange, type Operation, type Proposal } from "../../review/proposal";
import { isWorkflow } from "../../review/state/workflow-file";
import { byValue } from "./items";

export type IntakeResult =
  | { readonly status: "queued" | "known"; readonly proposal: Proposal }
  | { readonly status: "refused"; readonly proposal: Proposal; readonly reason: string };

/** What a proposal changes by itself, and every file that it read to work that out. */
interface Rendering {
  readonly changes: readonly FileChange[];
  readonly read: readonly string[];
}

/** The door to the queue: it lets in what is new, valid and free of secrets. It writes nothing itself. */
export class Intake implements QueueView {
  private readonly held = new Set<string>();
  private readonly decisions = new Map<string, Decision[]>();
  readonly known: Known;
  /** Keyed by a proposal's operations, since annotating a proposal replaces it and keeps those. */
  private readonly renderings = new WeakMap<readonly Operation[], Rendering>();

  constructor(
    readonly brain: Brain,
    readonly read: ReadFile,
    readonly pending: Map<string, Proposal>,
    readonly decided: readonly Decision[],
    /** On a pull request's branch. Open or closed, it is not made again while its sources stay the same. */
    carried: readonly Decision[] = [],
    elsewhere?: Elsewhere,
  ) {
    const all = [...decided, ...carried.map((each) => ({ ...each, verdict: "rejected" as const }))];
    for (const decision of all) addTo(this.decisions, decision.id, decision);
    this.known = new Known(brain, pending, all, elsewhere);
  }

  /** Takes out what no longer applies, so that it can be made afresh. What the person has worked on stays. */
  discardOutdated(): Proposal[] {
    const outdated = [...this.pending.values()].filter(
      (each) => each.edits.length === 0 && this.conflictOf(each) !== undefined,
    );
    for (const { id } of outdated) this.pending.delete(id);
    for (const proposal of this.pending.values()) for (const path of proposal.holds) this.held.add(path);
    return outdated;
  }

  isAccepted(id: string): boolean {
    return this.decisions.get(id)?.some(({ verdict }) => verdict === "accepted") ?? false;
  }

  isPendingOrDecided(id: string): boolean {
    return this.pending.has(id) || this.decisions.has(id);
  }

  holds(path: string): boolean {
    return this.held.has(path);
  }

  isKnown(draft: Draft): boolean {
    const id = idOf(draft);
    // An accepted change is not held against its repeat: if it is needed again, the brain has changed back.
    const stands = ({ verdict, kind, basis }: Decision): boolean =>
      (verdict === "rejected" || kind === "question") && hasSameSources(basis, basisOf(draft, this.brain));
    return this.pending.has(id) || (this.decisions.get(id)?.some(stands) ?? false);
  }

  async admit(draft: Draft, origin: Pick<Proposal, "phase" | "cycle">): Promise<IntakeResult> {
    const stated = toProposal(draft, this.brain, origin);
    if (this.isKnown(draft)) return { status: "known", proposal: stated };
    const proposal = { ...stated, title: await redact(stated.title), reason: await redact(stated.reason) };
    if ([proposal, ...proposal.choices].some(({ operations }) => isWorkflow({ operations, edits: [] })))
      return { status: "refused", proposal, reason: "Only its own command proposes the workflow" };
    if (await addsSecret(stated)) return { status: "refused", proposal, reason: "It would write a secret" };
    const choices =
      proposal.kind === "question" ? openChoices(proposal, this.ground(), "all") : (this.conflictOf(proposal) ?? []);
    if (typeof choices === "string") return { status: "refused", proposal, reason: choices };
    const queued = { ...proposal, choices };
    this.pending.set(queued.id, queued);
    for (const path of queued.holds) this.held.add(path);
    this.known.add(queued);
    return { status: "queued", proposal: queued };
  }

  ifAccepted<Result>(look: (brain: Snapshot) => Result): Result {
    const made = new Map<string, FileChange>();
    const changing = [...this.pending.values()].filter((each) => each.operations.length > 0 && !isWorkflow(each));
    for (const proposal of changing.sort(byValue)) {
      const alone = this.renderings.get(proposal.operations);
      if (alone && !alone.read.some((path) => made.has(path))) combine(made, alone.changes);
      else orConflict(() => combine(made, render(proposal, this.brain, readingAfter(made, this.read))));
    }
    return this.brain.trial(new Map([...made.values()].map(({ path, after }) => [path, after])), look);
  }

  /** Why a proposal does not apply. The rendering of one that does is kept for `ifAccepted`. */
  private conflictOf(proposal: Proposal): string | undefined {
    const read: string[] = [];
    const plan = planFor(
      proposal,
      this.ground((path) => {
        read.push(path);
        return this.read(path);
      }),
    );
    if (typeof plan === "string") return plan;
    if (plan.steps.length === 1) this.renderings.set(proposal.operations, { changes: plan.changes, read });
    return undefined;
  }

  private ground(read: ReadFile = this.read): PlanningContext {
    return { brain: this.brain, pending: this.pending, read, isAccepted: (id: string): boolean => this.isAccepted(id) };
  }
}

async function addsSecret(proposal: Proposal): Promise<boolean> {
  const texts = [proposal, ...proposal.choices].flatMap((change) => [
    ...(change === proposal ? [] : [change.title, change.reason]),
    ...evidenceOf(change).map(({ quote }) => quote),
    ...change.operations.flatMap((operation) => definitionOf(operation).texts(operation)),
  ]);
  for (const text of new Set(texts)) if ((await redact(text)) !== text) return true;
  return false;
}
