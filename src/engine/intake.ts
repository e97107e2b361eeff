import type { Brain, Snapshot } from "../brain/brain";
import { isKnowledge } from "../brain/note";
import { redact } from "../model/redact";
import type { QueueView } from "../phases/phase";
import { Conflict } from "../review/conflict";
import { placeOf, sourceHash, toProposal } from "../review/identity";
import { sourceNote } from "../review/knowledge";
import { combine, type Ground, reading } from "../review/plan";
import { claimsOf, type Draft, type Evidence, evidenceOf, type FileChange, type Proposal } from "../review/proposal";
import { comparable } from "../review/quotation";
import { type ReadFile, render } from "../review/render";
import type { Decision } from "../review/store/records";
import { isWorkflow } from "../review/store/workflow-file";
import { tryPlan } from "./desk";
import { byValue } from "./queue-items";

export type Verdict =
  | { readonly status: "queued" | "known"; readonly proposal: Proposal }
  | { readonly status: "refused"; readonly proposal: Proposal; readonly reason: string };

/** The door to the queue: it lets in what is new, valid and free of secrets. It writes nothing itself. */
export class Intake implements QueueView, Ground {
  private readonly held = new Set<string>();
  private readonly decisions = new Map<string, Decision[]>();
  /** By source, the quotations that are pending or in a knowledge note. */
  private quoted: Map<string, string[]> | undefined;
  private decidedPlaces: Set<string> | undefined;

  constructor(
    readonly brain: Brain,
    readonly read: ReadFile,
    readonly pending: Map<string, Proposal>,
    readonly decided: readonly Decision[],
    /** On a pull request's branch. Open or closed, it is not made again while its sources stay the same. */
    carried: readonly Decision[] = [],
  ) {
    for (const decision of [...decided, ...carried.map((each) => ({ ...each, verdict: "rejected" as const }))])
      this.decisions.set(decision.id, [...(this.decisions.get(decision.id) ?? []), decision]);
  }

  /** Takes out what no longer applies, so that it can be made afresh. What the person has worked on stays. */
  discardOutdated(): Proposal[] {
    const outdated = [...this.pending.values()].filter(
      (each) => each.edits.length === 0 && typeof tryPlan(each, this) === "string",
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

  knows(evidence: Evidence): boolean {
    this.decidedPlaces ??= new Set(
      [...this.decisions.values()]
        .flat()
        .flatMap(({ claims, basis }) =>
          claims
            .filter(({ kept, source }) => kept || basis[source] === sourceHash(this.brain, source))
            .map(({ place }) => place),
        ),
    );
    const words = comparable(evidence.quote);
    return (
      this.decidedPlaces.has(placeOf(evidence)) ||
      (this.quotations().get(evidence.source) ?? []).some((each) => each.includes(words))
    );
  }

  isKnown(draft: Draft): boolean {
    return this.isSettled(toProposal(draft, this.brain, { phase: "", cycle: "" }));
  }

  async admit(draft: Draft, origin: Pick<Proposal, "phase" | "cycle">): Promise<Verdict> {
    const stated = toProposal(draft, this.brain, origin);
    if (this.isSettled(stated)) return { status: "known", proposal: stated };
    const proposal = { ...stated, title: await redact(stated.title), reason: await redact(stated.reason) };
    if ([proposal, ...proposal.choices].some(({ operations }) => isWorkflow({ operations, edits: [] })))
      return { status: "refused", proposal, reason: "Only its own command proposes the workflow" };
    const plan = (await addsSecret(stated)) ? "It would write a secret" : tryPlan(proposal, this);
    if (typeof plan === "string") return { status: "refused", proposal, reason: plan };
    const choices = proposal.choices.filter(
      (choice) => choice.operations.length === 0 || typeof tryPlan({ ...proposal, ...choice }, this) !== "string",
    );
    const queued = { ...proposal, choices };
    this.pending.set(queued.id, queued);
    for (const path of queued.holds) this.held.add(path);
    if (this.quoted) this.noteQuotations(queued, this.quoted);
    return { status: "queued", proposal: queued };
  }

  ifAccepted<Result>(look: (brain: Snapshot) => Result): Result {
    const made = new Map<string, FileChange>();
    for (const proposal of [...this.pending.values()].sort(byValue)) {
      if (isWorkflow(proposal)) continue;
      try {
        combine(made, render(proposal, this.brain, reading(made, this.read)));
      } catch (error) {
        if (!(error instanceof Conflict)) throw error;
      }
    }
    return this.brain.trial(new Map([...made.values()].map(({ path, after }) => [path, after])), look);
  }

  /** An accepted change is not held against its repeat: if it is needed again, the brain has changed back. */
  private isSettled({ id, basis }: Proposal): boolean {
    const stands = (decision: Decision): boolean =>
      (decision.verdict === "rejected" || decision.kind === "question") &&
      Object.entries(decision.basis).every(([source, hash]) => basis[source] === hash);
    return this.pending.has(id) || (this.decisions.get(id)?.some(stands) ?? false);
  }

  private quotations(): Map<string, string[]> {
    if (this.quoted) return this.quoted;
    const quoted = new Map<string, string[]>();
    for (const note of this.brain.notes.values()) {
      for (const { source, quote, text } of isKnowledge(note) ? this.brain.layout.observations.read(note.text) : []) {
        add(quoted, sourceNote(this.brain, source, note.path)?.path ?? source, quote ?? text);
      }
    }
    for (const proposal of this.pending.values()) this.noteQuotations(proposal, quoted);
    this.quoted = quoted;
    return quoted;
  }

  private noteQuotations(proposal: Proposal, quoted: Map<string, string[]>): void {
    for (const { evidence } of [...claimsOf(proposal), ...proposal.dropped])
      add(quoted, evidence.source, evidence.quote);
  }
}

function add(quoted: Map<string, string[]>, source: string, quote: string): void {
  quoted.set(source, [...(quoted.get(source) ?? []), comparable(quote)]);
}

async function addsSecret(proposal: Proposal): Promise<boolean> {
  const texts = [proposal, ...proposal.choices].flatMap((change) => [
    ...(change === proposal ? [] : [change.title, change.reason]),
    ...evidenceOf(change).map(({ quote }) => quote),
    ...change.operations.flatMap((operation) => {
      if (operation.op === "claims")
        return [
          operation.title,
          operation.consumer,
          ...(operation.entry?.tags ?? []),
          ...operation.claims.map(({ text }) => text),
        ];
      if (operation.op === "transfer") return operation.passages;
      return "text" in operation ? [operation.text] : operation.op === "set" ? [String(operation.value)] : [];
    }),
  ]);
  for (const text of texts) if ((await redact(text)) !== text) return true;
  return false;
}
