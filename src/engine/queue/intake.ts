import { addTo, orConflict } from "../../base";
import type { Brain, Snapshot } from "../../brain/brain";
import { redact, withoutSecrets } from "../../model/secrets/redact";
import type { QueueView } from "../../phases/shared/phase";
import type { Decision } from "../../review/decision";
import { basisOf, hasSameSources, idOf, toProposal } from "../../review/identity";
import { type Elsewhere, Known } from "../../review/known";
import { definitionOf } from "../../review/operations";
import type { ReadFile } from "../../review/operations/definition";
import { combine, openChoices, overlaid, planFor, render } from "../../review/plan";
import { type Draft, evidenceOf, type FileChange, type Operation, type Proposal } from "../../review/proposal";
import { isWorkflow } from "../../review/state/decide";
import { byValue } from "./stored-queue";

type IntakeResult =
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
  /** Texts that hold no secret. Many proposals write the same ones. */
  private readonly harmless = new Set<string>();
  /** Keyed by a proposal's operations, since annotating a proposal replaces it and keeps those. */
  private readonly renderings = new WeakMap<readonly Operation[], Rendering>();

  constructor(
    readonly brain: Brain,
    readonly read: ReadFile,
    readonly pending: Map<string, Proposal>,
    readonly decided: readonly Decision[],
    /** What pull requests hold, open or closed. It counts as rejected, so that it is not proposed again. */
    onBranches: readonly Decision[] = [],
    elsewhere?: Elsewhere,
  ) {
    const all = [...decided, ...onBranches.map((each) => ({ ...each, verdict: "rejected" as const }))];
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

  readonly isAccepted = (id: string): boolean =>
    this.decisions.get(id)?.some(({ verdict }) => verdict === "accepted") ?? false;

  isPendingOrDecided(id: string): boolean {
    return this.pending.has(id) || this.decisions.has(id);
  }

  holds(path: string): boolean {
    return this.held.has(path);
  }

  isKnown(draft: Draft, id: string = idOf(draft)): boolean {
    // An accepted change may be proposed again: if it is needed, the brain has changed back since.
    const stands = ({ verdict, kind, basis }: Decision): boolean =>
      (verdict === "rejected" || kind === "question") && hasSameSources(basis, basisOf(draft, this.brain));
    return this.pending.has(id) || (this.decisions.get(id)?.some(stands) ?? false);
  }

  async admit(draft: Draft, origin: Pick<Proposal, "phase" | "cycle">): Promise<IntakeResult> {
    const stated = toProposal(draft, this.brain, origin);
    if (this.isKnown(draft, stated.id)) return { status: "known", proposal: stated };
    const proposal = { ...stated, title: await redact(stated.title), reason: await redact(stated.reason) };
    if ([proposal, ...proposal.choices].some(({ operations }) => isWorkflow({ operations, edits: [] })))
      return { status: "refused", proposal, reason: "Only its own command proposes the workflow" };
    if (await this.addsSecret(stated)) return { status: "refused", proposal, reason: "It would write a secret" };
    const choices =
      proposal.kind === "question" ? openChoices(proposal, this, "all") : (this.conflictOf(proposal) ?? []);
    if (typeof choices === "string") return { status: "refused", proposal, reason: choices };
    const queued = { ...proposal, choices };
    this.pending.set(queued.id, queued);
    for (const path of queued.holds) this.held.add(path);
    this.known.add(queued);
    return { status: "queued", proposal: queued };
  }

  /** Looks at the brain as it would be with the whole queue accepted. */
  ifAccepted<Result>(look: (brain: Snapshot) => Result): Result {
    const made = new Map<string, FileChange>();
    const changing = [...this.pending.values()].filter((each) => each.operations.length > 0 && !isWorkflow(each));
    for (const proposal of byValue(changing)) {
      const alone = this.renderings.get(proposal.operations);
      if (alone && !alone.read.some((path) => made.has(path))) combine(made, alone.changes);
      else orConflict(() => combine(made, render(proposal, this.brain, overlaid(made, this.read))));
    }
    return this.brain.trial(new Map([...made.values()].map(({ path, after }) => [path, after])), look);
  }

  /** Why a proposal does not apply. The rendering of one that does is kept for `ifAccepted`. */
  private conflictOf(proposal: Proposal): string | undefined {
    const paths: string[] = [];
    const read: ReadFile = (path) => {
      paths.push(path);
      return this.read(path);
    };
    const plan = planFor(proposal, { brain: this.brain, pending: this.pending, isAccepted: this.isAccepted, read });
    if (typeof plan === "string") return plan;
    if (plan.steps.length === 1) this.renderings.set(proposal.operations, { changes: plan.changes, read: paths });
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
