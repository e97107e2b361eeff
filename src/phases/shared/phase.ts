/**
 * What a phase is, and all that it may see and do. The rest of `shared/` is what phases of several folders use: the
 * settings, the pieces of a prompt, transcripts, and the changes and questions that they propose.
 */

import { counted } from "../../base/wording";
import type { Snapshot } from "../../brain/brain";
import type { Figures, Health } from "../../brain/health/metrics";
import type { Ability } from "../../brain/notes/layout";
import type { Shared, SharedView } from "../../brain/shared-view";
import type { IndexName } from "../../brain/text-indexes";
import type { Inquiry, Judgement } from "../../model/judge";
import type { Decision } from "../../review/decision";
import type { Known } from "../../review/known";
import type { Draft, Kind, Proposal } from "../../review/proposal";
import type { TextIndex } from "../../search/text-index";
import type { Vocabulary } from "../../search/vocabulary";
import type { Outside } from "./outside";
import type { Settings } from "./settings";

export type Mode = "nap" | "full" | "deep";

/** The choices for one cycle. */
export interface CycleScope {
  readonly mode?: Mode;
  readonly only?: readonly string[];
  readonly focus?: string;
  /** Only sources from this day on. */
  readonly since?: string;
  /** Only this transcript. */
  readonly session?: string;
  /** Only these episodes, whatever their age. */
  readonly notes?: readonly string[];
  /** Lifts the bounds on sources, and stops at this many tokens. */
  readonly catchUp?: number;
  /** Writes and sends nothing. */
  readonly dryRun?: boolean;
}

/** Something that was read and not proposed. */
export interface LeftOut {
  readonly source: string;
  readonly text: string;
  readonly reason: string;
}

/** A source that the next cycle will read. */
export interface Candidate {
  readonly source: string;
  readonly origin: "note" | "transcript";
  readonly title: string;
  readonly date: string;
}

/** `known` means pending already, or rejected. `refused` is the validator's word, and goes into the report. */
export type Admission = { readonly status: "queued" | "known" | "refused"; readonly id: string };

export type Annotation = Partial<Pick<Proposal, "flags" | "qa">>;

/** The queue and the decisions, this cycle's proposals included. */
export interface QueueView {
  readonly pending: ReadonlyMap<string, Proposal>;
  readonly decided: readonly Decision[];
  /** Whether a pending merge or archive claims this note. */
  holds(path: string): boolean;

  /** Whether this very proposal or question is pending, rejected or answered. Ask before paying a model for it. */
  isKnown(draft: Draft): boolean;
}

/** What models have read, so that nothing is paid for twice. `by` names the job, such as "consolidate". */
export interface Readings {
  /** The marks that still count, oldest first. One lapses when a proposal made from it is lost undecided. */
  marks(by: string, source: string): readonly string[];
  /** Whether it was ever read, by a mark that counts or not. */
  has(by: string, source: string): boolean;
  /** The mark goes into git, so it must quote nothing. */
  record(by: string, source: string, mark: string, proposals: readonly string[]): void;
}

/** Local notes that a phase keeps between cycles. They may quote sources, and a fresh clone has none. */
export interface Notebook {
  /** Validate what comes back: it is a file's content. */
  get(page: string): unknown;
  set(page: string, value: unknown): void;
}

/** The model. It takes only a prompt that was put together from the shared view, as `prompt.ts` does it. */
export interface SharedJudge {
  readonly ask: <Answer>(inquiry: Inquiry<Answer> & { readonly prompt: Shared<string> }) => Promise<Judgement<Answer>>;
}

/** All that a phase can see and do. It has no way to write. */
export interface PhaseContext {
  /** The whole brain, for the work that code does on this machine. */
  readonly brain: Snapshot;
  /** The brain less all that is private. Every word of a prompt must come through it. */
  readonly shared: SharedView;
  readonly settings: Settings;
  readonly scope: CycleScope;
  readonly today: string;
  readonly cycle: string;
  /** The last successful cycle's day, and what it left for this one. */
  readonly previous: { readonly day: string; readonly next: readonly string[] } | undefined;
  readonly health: Health;
  /** Nothing with no model connected. */
  readonly judge: SharedJudge | undefined;
  readonly queue: QueueView;
  readonly known: Known;
  readonly readings: Readings;
  readonly notebook: Notebook;
  readonly outside: Outside;
  readonly signal: AbortSignal;
  /** Shared by all that index text, so that each word is stemmed once. */
  readonly vocabulary: Vocabulary;
  /** Every note; what can show that a task was done; tasks, epics and projects; or knowledge. Each is built at first use. */
  index(of: IndexName): TextIndex;
  /** Looks at the brain as it would be if everything pending were accepted. `look` must not wait for anything. */
  ifAccepted<Result>(look: (brain: Snapshot) => Result): Result;
  projected(): Figures;

  propose(draft: Draft): Promise<Admission>;
  /** Sets the doubts or the QA verdict shown beside a pending proposal. */
  annotate(id: string, remarks: Annotation): void;
  read(source: string, claims: number): void;
  leaveOut(item: LeftOut): void;
  /** A line under this phase in the report. */
  remark(text: string): void;
  /** Work for the next cycle. It goes into git, so it must quote nothing. */
  next(text: string): void;
  progress(detail: string): void;
}

export interface PhaseResult {
  readonly status: "done" | "skipped" | "failed";
  /** What it did, or why it did not. */
  readonly reason: string;
  /** Lines that have their own place in the journal. Each is also given as a remark. They stay on this machine. */
  readonly journal?: JournalLines;
  /** It stopped because the cycle had used its tokens. */
  readonly reachedCap?: boolean;
}

export type JournalLines = Partial<Record<"integrated" | "regulated" | "openLoops", readonly string[]>>;

export type JournalSection = "Slept on" | "Consolidated" | "Pruned" | "Integrated" | "Regulated";

/** One step of a cycle. It describes itself here, and `phases/index.ts` gives it its place in the order. */
export interface Phase {
  readonly name: string;
  /** The section of the journal that tells of it. */
  readonly section: JournalSection;
  /** The lightest cycle that runs it. A short nap is a nap in a layout that is fast-moving. */
  readonly lightest: "short nap" | "nap" | "full";
  /** The words by which a focus such as "duplicates only" asks for it. */
  readonly focus: RegExp;
  /** The narrowed cycles that it takes part in: for one transcript, for chosen notes, or for any focus at all. */
  readonly scopes?: readonly ("session" | "notes" | "any focus")[];
  /** It is skipped where the layout lacks this. */
  readonly needs?: Ability;
  /** What it has proposed stands even if it then fails or throws. */
  run(context: PhaseContext): Promise<PhaseResult>;
  /** What it would read if run now. */
  candidates?(context: PhaseContext): Promise<Candidate[]>;
}

/** Why a model's work was left undone. */
export type Setback = Exclude<Judgement<unknown>, { outcome: "answered" }>;

/** A phase's result, given what it did and how its model calls went. Reaching the token cap is no failure. */
export function resultOf(did: string, setbacks: readonly Setback[] = []): PhaseResult {
  const failure =
    setbacks.find((each) => each.outcome === "failed") ??
    setbacks.find((each) => each.outcome === "stopped" && each.cause === "failures");
  if (failure) return { status: "failed", reason: `${failure.message} ${did}` };
  const stop = setbacks.find((each) => each.outcome === "stopped" && each.cause !== "dry-run");
  if (!stop) return { status: "done", reason: did };
  return {
    status: "done",
    reason: `${did} ${stop.message}`,
    reachedCap: stop.outcome === "stopped" && stop.cause === "token-cap",
  };
}

/** What one step of a phase did, as a sentence. An idle step found nothing to do, and says why or nothing. */
export interface Step {
  readonly did: string;
  readonly setbacks?: readonly Setback[];
  readonly isIdle?: boolean;
}

/** The result of a phase that has several steps. It was skipped if they were all idle. */
export function resultOfSteps(steps: readonly Step[]): PhaseResult {
  const did = steps.flatMap((step) => step.did || []).join(" ");
  if (steps.every(({ isIdle }) => isIdle)) return { status: "skipped", reason: did };
  return resultOf(
    did,
    steps.flatMap(({ setbacks = [] }) => setbacks),
  );
}

export const IDLE: Step = { did: "", isIdle: true };

/** A test of whether a phase should start nothing new: it was cancelled, or has had its minutes. */
export function deadline(context: PhaseContext, minutes: number): () => boolean {
  const end = context.scope.catchUp === undefined ? performance.now() + minutes * 60_000 : Number.POSITIVE_INFINITY;
  return (): boolean => context.signal.aborted || performance.now() > end;
}

const NOUNS: Partial<Record<Kind, string>> = {
  complete: "completion",
  reclassify: "reclassification",
  index: "index update",
};

/** Starts counting what a phase queues. The result says so far: "Proposed 2 merges and 1 question." */
export function tally({ queue }: PhaseContext): () => string {
  const before = new Set(queue.pending.keys());
  return (): string => {
    const counts = new Map<Kind, number>();
    for (const { id, kind } of queue.pending.values())
      if (!before.has(id)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    const parts = [...counts].map(([kind, count]) => counted(count, NOUNS[kind] ?? kind));
    return parts.length === 0
      ? "Nothing new to propose."
      : `Proposed ${parts.join(", ").replace(/, (?!.*, )/, " and ")}.`;
  };
}

/** Whether a focus leaves phases out, as "staleness only" does, rather than merely steering them. */
export function isNarrowed(focus = ""): boolean {
  return /\b(only|just)\b/i.test(focus);
}
