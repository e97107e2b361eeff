/** What the two shells see of the engine. Everything here is plain data, apart from the callbacks of a run. */
import type { Figures, Health } from "../../brain/health/metrics";
import type { PlannedRequest, Usage } from "../../model/judge";
import type { ModelPort } from "../../model/port";
import type { Candidate, CycleScope, LeftOut, Mode } from "../../phases/shared/phase";
import type { Evidence } from "../../review/claims/claim";
import type { FileChange, Kind } from "../../review/proposal";
import type { Automation, Due, GitHubAccess, PullRequestReport, TrustReport } from "./automation";
import type { Connections } from "./connections";
import type { InsightApi } from "./queries";

export type * from "./automation";
export type { Candidate, CycleScope, LeftOut, Mode };

export interface EngineOptions {
  /** The brain's folder. */
  readonly root: string;
  readonly now?: () => Date;
  /** Override the brain's `config.json`, key by key. */
  readonly settings?: Readonly<Record<string, unknown>>;
  /** Only ever from the user's own settings, flags or environment. */
  readonly transcriptFolders?: readonly string[];
  readonly connections?: Connections;
  readonly automation?: Automation;
  readonly github?: GitHubAccess;
  /** Told of anything that was set aside or recovered. */
  readonly onNotice?: (message: string) => void;
}

export interface HealthReport extends Health {
  readonly layout: string;
}

export interface Progress {
  readonly phase: string;
  /** From 0, of `total` phases. */
  readonly index: number;
  readonly total: number;
  readonly detail?: string;
}

export interface RunOptions extends CycleScope, WriteOptions {
  /** A scheduled cycle: it runs only if the gates allow it and no other cycle is running. */
  readonly ifDue?: boolean;
  readonly model?: ModelPort;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface PhaseReport {
  readonly name: string;
  readonly status: "done" | "skipped" | "failed";
  /** What it did, or why it did not. */
  readonly reason: string;
  readonly remarks: readonly string[];
}

export interface CycleReport {
  readonly ran: boolean;
  /** For a scheduled cycle, why it was or was not due. */
  readonly reason?: string;
  readonly id: string;
  readonly at: string;
  readonly cancelled: boolean;
  readonly dryRun: boolean;
  /** The model's label, or null with none. */
  readonly model: string | null;
  readonly phases: readonly PhaseReport[];
  /** How many proposals and questions this cycle added. */
  readonly proposed: number;
  readonly proposals: readonly { readonly id: string; readonly kind: Kind; readonly title: string }[];
  /** What was accepted without review. */
  readonly accepted?: readonly Outcome[];
  readonly pending: number;
  readonly before: Figures;
  /** The figures if everything pending were accepted. */
  readonly projected: Figures;
  readonly usage: Usage;
  readonly planned: readonly PlannedRequest[];
  /** The sources that were read, each with the number of claims taken. */
  readonly read: readonly { readonly source: string; readonly claims: number }[];
  readonly leftOut: readonly LeftOut[];
  /** What the next cycle should do. */
  readonly next: readonly string[];
}

export interface QueueItem {
  readonly id: string;
  readonly kind: Kind;
  readonly title: string;
  readonly reason: string;
  readonly cycle: string;
  /** The first is the one to look at. */
  readonly files: readonly string[];
  readonly evidence: readonly Evidence[];
  readonly claims: readonly { readonly key: string; readonly text: string; readonly evidence: Evidence }[];
  /** A question's answers, best first. */
  readonly choices: readonly {
    readonly title: string;
    readonly reason: string;
    readonly evidence: Evidence[];
    /** It has been taken, or its note has another answer. It keeps its place, so that numbers stay. */
    readonly settled?: boolean;
  }[];
  /** For a move of one task, the new parent as the frontmatter will name it. */
  readonly parent?: string;
  readonly requires: readonly string[];
  readonly losses: readonly string[];
  readonly flags: readonly string[];
  readonly qa?: { readonly passed: boolean; readonly reason: string };
  /** How many claims the person has dropped from it. */
  readonly dropped: number;
  /** The person has typed in it. */
  readonly edited: boolean;
  /** What changed so that it no longer applies. */
  readonly outdated?: string;
}

export interface Preview {
  readonly item: QueueItem;
  /** With those of the proposals that it requires. Empty for a question or an outdated proposal. */
  readonly changes: readonly FileChange[];
  /** Changes whenever `changes` does. */
  readonly revision: string;
}

/** What became of one proposal. */
export interface Outcome {
  readonly id: string;
  readonly title: string;
  readonly status: "accepted" | "rejected" | "undone" | "skipped" | "refused";
  readonly files: readonly string[];
  /** Why it was skipped or refused. */
  readonly reason?: string;
  /** What accepted it in place of a person: QA's verdict, or a rule that the user chose. */
  readonly automatic?: "qa" | "rule";
}

export interface WriteOptions {
  /** Files with unsaved changes in an editor. A change to any of them is refused. */
  readonly unsaved?: readonly string[];
}

export interface AcceptOptions extends WriteOptions {
  /** By id, the revision that the person saw. Any other is refused. */
  readonly revisions?: Readonly<Record<string, string>>;
}

/**
 * `all` and `passed`, which is what QA passed, skip questions, what is outdated, the workflow, and what QA failed or
 * what requires that.
 */
export type AcceptTarget = readonly string[] | "all" | "passed";

export type UndoTarget = "last" | "all" | { readonly ids: readonly string[] } | { readonly cycle: string };

export interface HistoryEntry {
  readonly id: string;
  readonly kind: Kind;
  readonly title: string;
  readonly cycle: string;
  readonly verdict: "accepted" | "rejected";
  readonly at: string;
  readonly files: readonly string[];
  readonly reason?: string;
  readonly edited: boolean;
  readonly automatic?: Outcome["automatic"];
}

export interface Match {
  readonly path: string;
  readonly title: string;
  readonly score: number;
}

export interface NoteInput {
  readonly title: string;
  readonly consumer: string;
  readonly claims: readonly { readonly text: string; readonly source: string; readonly quote: string }[];
}

/**
 * One brain. Notes are read once and kept: a host that lives on reports edits through `filesChanged`.
 * The queue is read from disk on every call. Bad input rejects with a `Refusal`, whose message is for the person.
 */
export interface Engine extends InsightApi {
  health(): Promise<HealthReport>;
  /** Paths of files or folders that were made, changed or removed. With none, everything is read again. */
  filesChanged(paths?: readonly string[]): Promise<void>;
  search(text: string, limit?: number): Promise<Match[]>;
  similar(path: string, limit?: number): Promise<Match[]>;
  candidates(): Promise<Candidate[]>;
  run(options?: RunOptions): Promise<CycleReport>;
  /** Queues a knowledge note, after the same checks as a model's. */
  propose(input: NoteInput): Promise<QueueItem>;

  /** Everything pending, the most valuable first. */
  queue(): Promise<QueueItem[]>;
  show(id: string): Promise<Preview>;
  accept(target: AcceptTarget, options?: AcceptOptions): Promise<Outcome[]>;
  reject(ids: readonly string[], reason?: string): Promise<Outcome[]>;
  /** An undone proposal returns to the queue. */
  undo(target: UndoTarget, options?: WriteOptions): Promise<Outcome[]>;
  /** Answers a question. Gives the proposal that the choice makes, or nothing where it changes nothing. */
  choose(id: string, choice: number): Promise<QueueItem | undefined>;
  dropClaim(id: string, key: string): Promise<Preview>;
  restoreClaims(id: string): Promise<Preview>;
  /** Keeps what the person typed on the proposed side of one file. */
  edit(id: string, path: string, text: string): Promise<Preview>;
  /** Decisions made on this machine, and automatic ones made anywhere, that still stand. Newest first. */
  history(): Promise<HistoryEntry[]>;

  /** Whether a scheduled cycle would run now. It writes nothing, and reaches no network. */
  due(): Promise<Due>;
  trust(): Promise<TrustReport>;
  /** Puts what is pending on a branch and, unless `push` is false, in a pull request. */
  pullRequest(options?: { readonly push?: boolean }): Promise<PullRequestReport>;
  /** Queues the GitHub workflow. `source` is Sleep Cycle's git address: `https://host/path[#ref]`. */
  proposeWorkflow(source: string): Promise<QueueItem>;
}
