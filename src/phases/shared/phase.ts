/**
 * What a phase is, and all that it may see and do. The rest of `shared/` holds what phases in several folders use: the
 * settings, the pieces of a prompt, ways to ask a model, transcripts, and the changes and questions to propose.
 */

import * as z from "zod";
import { counted, groupBy } from "../../base";
import type { Snapshot } from "../../brain/brain";
import type { Figures, Health } from "../../brain/health/metrics";
import type { Moves } from "../../brain/moves";
import type { Ability } from "../../brain/notes/layout";
import type { Shared, SharedView } from "../../brain/shared-view";
import type { IndexName } from "../../brain/text-indexes";
import type { Inquiry, Judge, Judgement, Trouble } from "../../model/judge";
import type { Claim } from "../../review/claims/claim";
import type { Decision } from "../../review/decision";
import type { GroupDraft } from "../../review/groups";
import type { Known } from "../../review/known";
import type { Choice, Draft, Proposal } from "../../review/proposal";
import type { TextIndex, Vocabulary } from "../../search";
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
  /** The model is an agent that works at its own pace. No time limit applies, and it may mend an answer until it fits. */
  readonly byAgent?: boolean;
}

/** Something that was read and not proposed. */
export interface LeftOut {
  readonly source: string;
  readonly text: string;
  readonly reason: string;
}

/** A source that the next cycle will read, or one that is set aside. */
export interface Candidate {
  readonly source: string;
  readonly origin: "note" | "transcript";
  readonly title: string;
  /** A day, or "unknown". */
  readonly date: string;
  /** Present where no cycle will read it: why, and how to have it read. */
  readonly setAside?: string;
}

/** What reading all that is unread would take. All but the count of sources are estimates. */
export interface Backlog {
  readonly sources: number;
  readonly requests: number;
  /** In and out, as the cap counts them. */
  readonly tokens: number;
  /** The proposals that the person would have to decide. */
  readonly decisions: number;
}

/** What became of a draft. `known` means pending already, or rejected. The report says why one was `refused`. */
export type Admission = { readonly status: "queued" | "known" | "refused"; readonly id: string };

export type Annotation = Partial<Pick<Proposal, "flags" | "qa">> & {
  /** The `judgedMark` of each claim that QA has passed. */
  readonly judged?: readonly string[];
};

/** By claim, the one that takes its place, or nothing where it is left out. */
export type Revision = ReadonlyMap<Claim, Claim | undefined>;

/** The queue and the decisions, this cycle's proposals included, and those that are held back. */
export interface QueueView {
  readonly pending: ReadonlyMap<string, Proposal>;
  readonly decided: readonly Decision[];
  /** How many of this cycle's notes have taken the place of a pending one, by joining it. */
  readonly grown: number;
  /** Whether a pending merge or archive claims this note. */
  holds(path: string): boolean;

  /** Whether this very proposal or question is pending, rejected or answered. Ask before paying a model for it. */
  isKnown(draft: Draft): boolean;
  /** Whether the person has turned down this change, as a proposal or as a choice. */
  isDeclined(choice: Choice): boolean;
}

/**
 * A record of what models have read, so that nothing is paid for twice. `by` names the job, such as "consolidate". A
 * mark is a short text, usually a hash, that says which version of a source was read. Readings follow a source that moves.
 */
export interface Readings {
  /** Oldest first. A mark stops counting while a proposal that was made from it is outdated or lost. */
  marks(by: string, source: string): readonly string[];
  /** Whether it was ever read, by a mark that counts or not. */
  has(by: string, source: string): boolean;
  /**
   * Whether `mark` counts. Stored readings may have one of the `exact` marks instead, which a move or a formatter would
   * change. Such a reading is recorded anew under `mark`.
   */
  includes(by: string, source: string, mark: () => string, exact: () => readonly string[]): boolean;
  /** Whether a proposal that was made from any version of it was rejected. */
  wasRejected(by: string, source: string): boolean;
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
  readonly ask: <Answer>(inquiry: SharedInquiry<Answer>) => Promise<Judgement<Answer>>;
  readonly contextTokens: Judge["contextTokens"];
  readonly room: Judge["room"];
  readonly usage: Judge["usage"];
}

export type SharedInquiry<Answer> = Inquiry<Answer> & { readonly prompt: Shared<string> };

/** All that a phase can see and do. It has no way to write. */
export interface PhaseContext {
  /** The whole brain, for the work that code does on this machine. */
  readonly brain: Snapshot;
  /** The brain less all that is private. Every word of a prompt must come through it. */
  readonly shared: SharedView;
  readonly settings: Settings;
  readonly scope: CycleScope;
  /** The names of the phases that the scope and the layout let run. */
  readonly phases: readonly string[];
  readonly today: string;
  readonly cycle: string;
  /** The last successful cycle's day, and what it left for this one. */
  readonly previous: { readonly day: string; readonly next: readonly string[] } | undefined;
  readonly health: Health;
  /** Absent when no model is connected. */
  readonly judge: SharedJudge | undefined;
  readonly queue: QueueView;
  /** How many new questions the cycle may ask. It offers the best that its phases find, so none need look for more. */
  readonly questionRoom: number;
  readonly known: Known;
  /** The paths that notes had before. */
  readonly moves: Moves;
  readonly readings: Readings;
  readonly notebook: Notebook;
  readonly outside: Outside;
  readonly signal: AbortSignal;
  /** Shared by all that index text, so that each word is stemmed once. */
  readonly vocabulary: Vocabulary;
  /** A text index of one sort of note. It is built at its first use, and shared by the later phases. */
  index(of: IndexName): TextIndex;
  /** Looks at the brain as it would be if everything pending were accepted. `look` must not wait for anything. */
  ifAccepted<Result>(look: (brain: Snapshot) => Result): Result;
  /** The health figures as they would be if everything pending were accepted. */
  projected(): Figures;

  propose(draft: Draft): Promise<Admission>;
  /** Queues those of some like changes that are new and valid, as one group or a few. Gives how many they are. */
  proposeGroup(draft: GroupDraft): Promise<number>;
  /** Sets the doubts or the QA verdict shown beside a pending proposal. */
  annotate(id: string, remarks: Annotation): void;
  /** Puts other words in the place of some claims of a pending proposal, or takes them out. Gives it with its new id. */
  revise(id: string, claims: Revision): Proposal;
  /** Lists a source in the report as read, with the number of claims taken from it. */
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
  /** Present where calls to the model failed: why they did, and the rest of `reason`. */
  readonly failure?: { readonly causes: readonly Trouble[]; readonly summary: string };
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
  /** What it would take to read all that it has not. */
  backlog?(context: PhaseContext): Promise<Backlog | undefined>;
}

/** Why a model's work was left undone. */
export type Setback = Exclude<Judgement<unknown>, { outcome: "answered" }>;

/** A phase's result, given what it did and how its model calls went. Reaching the token cap is no failure. */
export function resultOf(summary: string, setbacks: readonly Setback[] = []): PhaseResult {
  const failure =
    setbacks.find((each) => each.outcome === "failed") ??
    setbacks.find((each) => each.outcome === "stopped" && each.cause === "failures");
  if (failure) {
    const troubles = setbacks.flatMap((each): Trouble | [] => (each.outcome === "failed" ? each : (each.after ?? [])));
    const causes = [...groupBy(troubles, sortOf).values()].map(([{ message, kind }]) => ({ message, kind }));
    return { status: "failed", reason: `${failure.message} ${summary}`, failure: { causes, summary } };
  }
  const stop = setbacks.find((each) => each.outcome === "stopped" && each.cause !== "dry-run");
  if (!stop) return { status: "done", reason: summary };
  const reachedCap = stop.outcome === "stopped" && stop.cause === "token-cap";
  return { status: "done", reason: `${summary} ${stop.message}`, reachedCap };
}

/** Failures that agree in this are told as one. */
export function sortOf({ kind, message }: Trouble): string {
  return kind ?? message;
}

/** What one step of a phase did. An idle step found nothing to do: its summary says why, or is empty. */
export interface Step {
  readonly summary: string;
  readonly setbacks?: readonly Setback[];
  readonly isIdle?: boolean;
}

/** The result of a phase that has several steps. It was skipped if they were all idle. */
export function resultOfSteps(steps: readonly Step[]): PhaseResult {
  const summary = steps.flatMap((step) => step.summary || []).join(" ");
  if (steps.every(({ isIdle }) => isIdle)) return { status: "skipped", reason: summary };
  const setbacks = steps.flatMap((step) => step.setbacks ?? []);
  return resultOf(summary, setbacks);
}

/** The step that had nothing to do, and nothing to say about it. */
export const IDLE: Step = { summary: "", isIdle: true };

/** A limit on one cycle's work. Catch Up lifts every such limit. */
export function limit({ scope }: PhaseContext, setting: number): number {
  return scope.catchUp === undefined ? setting : Number.POSITIVE_INFINITY;
}

/** Gives a test of whether a phase should start nothing new, because it was cancelled or has had its minutes. */
export function deadline(context: PhaseContext, minutes: number): () => boolean {
  const end = context.scope.byAgent ? Number.POSITIVE_INFINITY : performance.now() + limit(context, minutes) * 60_000;
  return (): boolean => context.signal.aborted || performance.now() > end;
}

/** The name of a setting that limits a phase's time. */
export type Minutes = Extract<keyof Settings, `${string}Minutes`>;

/** Says that a phase left work undone because it had had its minutes. */
export function remarkOnMinutes(setting: Minutes, { settings, signal, remark }: PhaseContext): void {
  if (!signal.aborted)
    remark(`Stopped after ${counted(settings[setting], "minute")}. To read more in a cycle, raise \`${setting}\`.`);
}

/** Makes a function do its work once in each cycle. A cycle is known by its view of the queue. */
export function perCycle<Result>(work: (context: PhaseContext) => Result): (context: PhaseContext) => Result {
  const results = new WeakMap<QueueView, Result>();
  return (context: PhaseContext): Result => {
    if (!results.has(context.queue)) results.set(context.queue, work(context));
    return results.get(context.queue) as Result;
  };
}

/** The list on a page of the notebook. A damaged item is left out. */
export function storedList<Item>(notebook: Notebook, page: string, item: z.ZodType<Item>): Item[] {
  const items = z.array(item.optional().catch(undefined)).catch([]).parse(notebook.get(page));
  return items.filter((each) => each !== undefined);
}

/** Whether a focus leaves phases out, as "staleness only" does, rather than merely steering them. */
export function isNarrowed(focus = ""): boolean {
  return /\b(only|just)\b/i.test(focus);
}
