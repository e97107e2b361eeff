/** The answers that an agent gets. */
import type { Figures, Metric } from "../../brain/health/metrics";
import type { Note, NoteType, Status } from "../../brain/notes/note";
import type { JsonSchema, ModelRequest, ToolCall } from "../../model/port";
import type { CycleFailure, CycleReport, CycleScope, Judging, ListedClaim, PhaseReport, QueueItem } from "./engine";

export interface Paging {
  readonly offset?: number;
  readonly limit?: number;
}

export interface Page<Item> {
  readonly items: readonly Item[];
  readonly total: number;
  /** The offset of the next page, where there is one. */
  readonly nextOffset?: number;
}

export interface Listed extends Pick<Note, "path" | "title" | "type"> {
  /** Only for tasks, epics and projects. */
  readonly status?: Status;
  readonly parent?: string;
  /** In a list of wanted pages: the page that this note is the first to want, and how many do. */
  readonly wants?: string;
}

export interface GraphStats extends Figures {
  /** The metrics that mean something in this brain. */
  readonly applies: readonly Metric[];
  /** For each metric that has found a fault, what mends it. */
  readonly remedies: Readonly<Partial<Record<Metric, string>>>;
  readonly layout: string;
  readonly types: Readonly<Partial<Record<NoteType, number>>>;
  readonly pending: number;
}

/** One page of a note or a transcript. */
export interface Excerpt {
  /** The name by which to quote it. */
  readonly source: string;
  /** A day, or "unknown". */
  readonly date: string;
  readonly page: number;
  readonly pages: number;
  readonly note?: Listed & { readonly children: readonly string[] };
  readonly text: string;
}

export interface Pair {
  readonly score: number;
  readonly notes: readonly [Listed, Listed];
}

export type Queued = Pick<QueueItem, "id" | "kind" | "title" | "files"> &
  Judging & {
    /** How far each of its claims has been checked, in order. */
    readonly checks?: readonly ListedClaim["check"][];
  };

/** What kind of brain an agent is working on. */
export interface Briefing {
  readonly layout: string;
  readonly isMemoryStore: boolean;
  readonly hasTasks: boolean;
  /** How much one topic holds in this store. */
  readonly advice?: string;
  /** Each kind of memory with its meaning, where the store has several. */
  readonly kinds?: Readonly<Record<string, string>>;
}

export type AgentScope = Omit<CycleScope, "dryRun" | "byAgent">;

export type Lookup = Omit<ToolCall, "id">;

/** One page of what the cycle asks of its model. The first page also says how to answer. */
export interface RequestPage {
  readonly status: "request";
  readonly request: string;
  readonly phase: string;
  readonly page: number;
  readonly pages: number;
  readonly instructions?: string;
  readonly schema?: JsonSchema;
  readonly tools?: ModelRequest["tools"];
  readonly text: string;
}

/** A cycle's report, less every sentence that could speak of a private note. The person's journal has the rest. */
export interface AgentReport extends Pick<CycleReport, "id" | "proposed" | "pending"> {
  readonly status: "finished" | "stopped";
  readonly phases: readonly Pick<PhaseReport, "name" | "status">[];
  readonly failures: readonly CycleFailure[];
  /** The first of them. */
  readonly proposals: CycleReport["proposals"];
  /** How many sources were read, and how many statements failed a check or added nothing. */
  readonly read: number;
  readonly leftOut: number;
  /** The token cap kept a request from being made. */
  readonly reachedCap: boolean;
}

/** Where a cycle stands. `notice` says why a reply was not taken. */
export type CycleStep = (RequestPage | { readonly status: "working"; readonly phase: string } | AgentReport) & {
  readonly notice?: string;
};
