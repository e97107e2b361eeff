/** The answers to the editor's questions about a brain. */
import type { Figures, HealthFinding, Metric, MetricDefinition } from "../../brain/health/metrics";
import type { Note, NoteType } from "../../brain/notes/note";
import type { Observation } from "../../brain/notes/observation";
import type { CycleScope } from "../../phases/shared/phase";
import type { Evidence } from "../../review/claims/claim";
import type { Decision } from "../../review/decision";
import type { CycleRecord } from "../../review/state/records";
import type { TranscriptFile } from "../../transcripts/transcript";
import type { ListedClaim, Preview, QueueItem } from "./engine";

/** Offsets into a text, in UTF-16 code units. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export type NoteName = Pick<Note, "path" | "title">;

/** Words said to be in a source. The rest of the evidence, where known, picks one of several places. */
export type Quoted = Pick<Evidence, "source" | "quote"> &
  Partial<Pick<Evidence, "start" | "turn">> & {
    /** In a note, from 1. That line is given where the words are not found. */
    readonly line?: number;
  };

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

export type TranscriptName = Pick<TranscriptFile, "id" | "date" | "format" | "project"> & {
  /** The start of what the person said first. */
  readonly opening?: string;
  readonly isExcluded?: boolean;
};

/** One of a proposal's claims, where it stands in a draft. */
export interface PlacedClaim extends Omit<ListedClaim, "check">, Span {
  /** Its own sentence, outside the quotation, once any `restatement` has been made. */
  readonly wording: Span;
  /** For a claim that only quotes: the replacement that gives it a sentence of its own, above its quotation. */
  readonly restatement?: Span & { readonly text: string };
}

/** A past decision. `changes` is what an acceptance wrote, or what a rejected proposal would write today. */
export type Decided = Pick<Preview, "item" | "changes"> & Pick<Decision, "verdict">;

/** What the person typed in an editor's buffer, which began as `from` and is now `text`. */
export interface Typing {
  readonly from: string;
  readonly text: string;
}

/** A quotation that the person typed or changed, and that its source does not hold. */
export interface Misquotation extends Pick<Evidence, "source" | "quote"> {
  /** The proposal. */
  readonly id: string;
}

/** A claim in a knowledge note, and how it stands with its source. */
export interface Provenance extends Span, Pick<Observation, "source" | "quote" | "date" | "speaker" | "superseded"> {
  readonly note?: NoteName & { readonly line: number };
  readonly inferred: boolean;
  /** `unchecked`: it quotes nothing, or its source is no note. */
  readonly standing: "found" | "gone" | "unchecked";
  /** The same for each other passage that it rests on. */
  readonly also?: readonly Provenance[];
}

/** The claims and proposals that were made from a note. */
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

export interface CycleSummary extends Pick<CycleRecord, "id" | "at" | "succeeded"> {
  readonly before: Partial<Figures>;
  readonly projected: Partial<Figures>;
  /** The path of its journal, which only the machine that ran it has. */
  readonly journal?: string;
}

/** The last cycle run on this machine. `model` is null where it had none. */
export interface LastRun {
  readonly id: string;
  readonly model: string | null;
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
  /** Index of its parent among the nodes, which comes before it. In a loop of parents, the first task has none. */
  readonly parent?: number;
  /** What is wrong with it, in a word or two each. */
  readonly marks: readonly string[];
}

export interface ShownMetric extends MetricDefinition {
  readonly name: Metric;
  /** False where all that it found is normal for this brain. */
  readonly scored: boolean;
  /** What mends it now: reviewing what its phase has proposed, having that phase propose, or the person's own hand. */
  readonly step: "review" | "propose" | "by-hand";
  /** With `review`, the id of a pending item about one of its notes. */
  readonly proposal?: string;
  /** How many of its findings are not normal. They come first. */
  readonly faults: number;
  readonly findings: readonly HealthFinding[];
}

/** What the accepted proposals have given a brain. */
export interface Gains {
  /** How many quotations were kept as knowledge, and from how many sources. */
  readonly passages: number;
  readonly sources: number;
  /** How many notes were mended, merged, moved, closed or removed. */
  readonly tidied: number;
  /** Those that still stand in a file. One has `held` if there have been sessions since, and none repeats it. */
  readonly rules: readonly {
    readonly text: string;
    readonly path: string;
    readonly standing: "held" | "repeated" | "untried";
    readonly followUp: string;
  }[];
}

export interface Dashboard {
  readonly layout: string;
  readonly figures: Figures;
  /** Only those that apply to this brain. */
  readonly metrics: readonly ShownMetric[];
  /** The three of them that are most worth mending, or fewer. */
  readonly toMend: readonly Metric[];
  readonly gains: Gains;
  /** The latest cycles, oldest first. One that was scored by an earlier formula has no score here. */
  readonly cycles: readonly CycleSummary[];
  readonly funnel: readonly { readonly label: string; readonly count: number; readonly notes: readonly NoteName[] }[];
  /** The open tasks, with their ancestors. Empty where no task is open. */
  readonly tasks: readonly TaskNode[];
}

/** A rule or a skill that the person accepted, and whether it has worked. The counts are those of the last cycle. */
export interface RuleRecord {
  /** The id of its proposal. */
  readonly id: string;
  /** As it stands in its file, or as it was accepted where it no longer does. */
  readonly text: string;
  /** Present for a skill: its name. */
  readonly skill?: string;
  /** Where it stands. None once the person has removed it. */
  readonly places: readonly { readonly path: string; readonly line: number }[];
  /** The day on which it was accepted. */
  readonly accepted: string;
  /** In how many sessions the person said it before that, and in how many since. */
  readonly before: number;
  readonly after: number;
  /** How many sessions there have been since. */
  readonly sessionsSince: number;
  /** Newest first. */
  readonly quotations: readonly {
    readonly source: string;
    readonly quote: string;
    readonly date: string | undefined;
    readonly isAfter: boolean;
  }[];
}
