/** The part of the facade that explains a brain, and queues what the person asks for. Plain data only. */
import type { Figures, HealthFinding, Metric } from "../../brain/health/metrics";
import type { NoteType } from "../../brain/notes/note";
import type { CycleScope } from "../../phases/shared/phase";
import type { Evidence } from "../../review/claims/claim";
import type { Preview, QueueItem } from "./engine";

/** Offsets into a text, in UTF-16 code units. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface NoteName {
  readonly path: string;
  readonly title: string;
}

/** Words said to be in a source. The rest of the evidence, where known, picks one of several places. */
export type Quoted = Pick<Evidence, "source" | "quote"> & Partial<Pick<Evidence, "start" | "turn">>;

/** A transcript as it reads: who said what, and nothing of tools. */
export interface ConversationPage {
  /** `Session transcript <id> <date>`. */
  readonly source: string;
  readonly text: string;
}

/** `span` is absent where the source no longer holds the words. */
export type SourcePlace = { readonly span?: Span } & (
  | { readonly origin: "note"; readonly path: string }
  | ({ readonly origin: "transcript" } & ConversationPage)
);

export interface TranscriptName {
  readonly id: string;
  readonly date: string;
  readonly format: string;
  readonly project?: string;
}

/** One of a proposal's claims, where it stands in a draft. `wording` is its own words, outside the quotation. */
export type PlacedClaim = QueueItem["claims"][number] & Span & { readonly wording: Span };

/** Words that the person's typing puts in the mouth of a source that does not hold them. */
export interface Misquotation {
  /** The proposal. */
  readonly id: string;
  readonly source: string;
  readonly quote: string;
}

/** A claim in a knowledge note, and how it stands with its source. */
export interface Provenance extends Span {
  readonly source: string;
  readonly note?: NoteName & { readonly line: number };
  readonly quote?: string;
  readonly date?: string;
  readonly speaker?: string;
  readonly inferred: boolean;
  readonly superseded?: string;
  /** `unchecked`: it quotes nothing, or its source is no note. */
  readonly standing: "found" | "gone" | "unchecked";
}

/** What came of a note. */
export interface Yield {
  readonly isEpisode: boolean;
  readonly canRefile: boolean;
  /** The claims in knowledge notes that cite it. */
  readonly claims: readonly (NoteName & Span & { readonly text: string })[];
  /** The proposals whose claims quote it. */
  readonly pending: readonly { readonly id: string; readonly title: string }[];
}

export interface ParentOption extends NoteName {
  readonly type: NoteType;
  /** The titles of similar tasks that are there already. */
  readonly alike: readonly string[];
}

/** A proposal made again at once, or else the cycle that can make it. */
export type Remade = { readonly item: QueueItem } | { readonly scope: CycleScope };

export interface CycleSummary {
  readonly id: string;
  readonly at: string;
  readonly succeeded: boolean;
  readonly before: Partial<Figures>;
  readonly projected: Partial<Figures>;
  /** The path of its journal, which only the machine that ran it has. */
  readonly journal?: string;
}

/** What one cycle took from one source, and what it did not. */
export interface SourceAccount {
  readonly source: string;
  readonly title: string;
  readonly used: readonly {
    readonly text: string;
    readonly evidence: Evidence;
    readonly state: "pending" | "accepted" | "rejected";
  }[];
  readonly leftOut: readonly { readonly text: string; readonly reason: string }[];
}

export type Fix =
  | { readonly action: "reparent"; readonly path: string; readonly parent: string }
  | { readonly action: "unparent" | "quote-values"; readonly path: string }
  | { readonly action: "supersede"; readonly path: string; readonly start: number };

export interface Fault extends Span {
  readonly path: string;
  readonly code: "invalid-frontmatter" | "unresolved-parent" | "parent-cycle" | "quotation-gone";
  readonly message: string;
}

export interface TaskNode extends NoteName {
  readonly type: NoteType;
  readonly open: boolean;
  /** Index of its parent among the nodes, which comes before it. A loop is cut above its first member. */
  readonly parent?: number;
  /** What is wrong with it, in a word or two each. */
  readonly marks: readonly string[];
}

export interface Dashboard {
  readonly layout: string;
  readonly figures: Figures;
  readonly metrics: readonly {
    readonly name: Metric;
    readonly label: string;
    readonly counts: string;
    /** False where all that it found is normal for this brain. */
    readonly scored: boolean;
    readonly findings: readonly HealthFinding[];
  }[];
  /** The latest cycles, oldest first. */
  readonly cycles: readonly CycleSummary[];
  readonly funnel: readonly { readonly label: string; readonly count: number; readonly notes: readonly NoteName[] }[];
  /** Open work, and whatever stands above it. */
  readonly tasks: readonly TaskNode[];
}

/** Nothing here writes a note: whatever would change one is queued. */
export interface InsightApi {
  locate(quoted: Quoted): Promise<SourcePlace>;
  /** By a transcript's id or its name as a source. */
  conversation(source: string): Promise<ConversationPage>;
  /** Newest first. */
  transcripts(): Promise<TranscriptName[]>;
  /** The proposal's claims that stand in `text`, which is one of its files as the person has it. */
  claimsIn(id: string, text: string): Promise<PlacedClaim[]>;
  /** The proposal's files that only take a `consolidated` stamp. */
  stampsOf(id: string): Promise<string[]>;
  /** The quotations that typing has changed or added, and that their sources lack. With no id, in the whole queue. */
  misquotations(id?: string): Promise<Misquotation[]>;
  /** Whether going from one text of a proposal's file to another changes the body of an episode. */
  editsEpisode(id: string, path: string, typed: { readonly from: string; readonly text: string }): Promise<boolean>;
  /** Like `edit`, for an editor's buffer that began as `from`: keeps untouched bytes, and changes made since. */
  keepTyped(id: string, path: string, typed: { readonly from: string; readonly text: string }): Promise<Preview>;

  /** Where a task may go, the likeliest first. */
  parentsFor(path: string): Promise<ParentOption[]>;
  /** Replaces a reparent by one to another parent. */
  repoint(id: string, parent: string): Promise<QueueItem>;
  remake(id: string): Promise<Remade>;
  /** The knowledge notes that can take a claim, those most like `text` first. */
  topicsFor(text: string): Promise<NoteName[]>;
  /** Queues a passage, widened to whole sentences, as a claim. `topic` is a title, or a knowledge note's path. */
  promote(quoted: Quoted, topic: string): Promise<QueueItem>;

  /** Newest first. */
  cycles(): Promise<CycleSummary[]>;
  /** The last cycle run on this machine. `model` is null where it had none. */
  lastRun(): Promise<{ readonly id: string; readonly model: string | null } | undefined>;
  accountOf(cycle: string): Promise<SourceAccount[]>;
  dashboard(): Promise<Dashboard>;

  faults(): Promise<Fault[]>;
  fixesFor(fault: Fault): Promise<{ readonly title: string; readonly fix: Fix }[]>;
  fix(fix: Fix): Promise<QueueItem>;
  /** Of the claim at `offset` in `text`, which is the note as the person has it. */
  provenance(path: string, text: string, offset: number): Promise<Provenance | undefined>;
  yieldOf(path: string): Promise<Yield | undefined>;
}
