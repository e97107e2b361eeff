/**
 * `types/` holds the shapes of what the engine takes and gives. They are plain data, apart from the callbacks of a run,
 * so they can cross to the editor. This file has those of cycles, the queue and decisions.
 */
import type { Figures, Health } from "../../brain/health/metrics";
import type { Note } from "../../brain/notes/note";
import type { PlannedRequest, Trouble, Usage } from "../../model/judge";
import type { MeaningPlaces } from "../../model/meaning/local-model";
import type { ModelPort } from "../../model/port";
import type { Candidate, CycleScope, LeftOut, Mode, PhaseResult } from "../../phases/shared/phase";
import type { Check } from "../../review/claims/check";
import type { Evidence } from "../../review/claims/claim";
import type { Decision } from "../../review/decision";
import type { Listing } from "../../review/members";
import type { FileChange, Proposal } from "../../review/proposal";
import type { Grants } from "../../transcripts/grants";
import type { Automation, GitHubAccess } from "./automation";
import type { Connections } from "./connections";
import type { Cause } from "./orientation";

export type * from "./automation";
export type { Candidate, CycleScope, LeftOut, Mode };

/** What it takes from `Grants` only ever comes from the user's own settings, flags or environment. */
export interface EngineOptions extends Omit<Grants, "agents"> {
  /** The brain's folder. */
  readonly root: string;
  readonly now?: () => Date;
  /** Override the brain's `config.json`, key by key. */
  readonly settings?: Readonly<Record<string, unknown>>;
  /** Only ever from the user's own settings, flags or environment. */
  readonly transcriptFolders?: readonly string[];
  readonly connections?: Connections;
  /** Where the local model is, if the user has turned it on. It is looked for at each use. */
  readonly meaning?: MeaningPlaces;
  readonly automation?: Automation;
  readonly github?: GitHubAccess;
  /** Called with a message for the person when a damaged file is set aside or an interrupted change is put back. */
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

/** What came of having a proposed note judged at once. */
export interface Judging {
  readonly leftOut?: readonly LeftOut[];
  /** Why the model gave no verdict. The claims then stay unchecked until a cycle judges them. */
  readonly notJudged?: string;
}

export type Proposed = QueueItem & Judging;

export interface RunOptions extends CycleScope, WriteOptions {
  /** A scheduled cycle: it runs only if the gates allow it and no other cycle is running. */
  readonly ifDue?: boolean;
  readonly model?: ModelPort;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface PhaseReport extends Pick<PhaseResult, "status" | "reason" | "failure" | "reachedCap"> {
  readonly name: string;
  readonly remarks: readonly string[];
}

/** One cause of failure, with the phases that it made fail. */
export interface CycleFailure extends Trouble {
  readonly phases: readonly string[];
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
  /** Each cause once. Absent where no phase failed. */
  readonly failures?: readonly CycleFailure[];
  /** How many proposals and questions this cycle added. */
  readonly proposed: number;
  readonly proposals: readonly Pick<Proposal, "id" | "kind" | "title">[];
  /** Present where it proposed nothing, and was neither cancelled nor a dry run, and no phase failed. */
  readonly whyNothing?: readonly Cause[];
  /** Whether its scope left phases or sources out. */
  readonly isNarrowed?: boolean;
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

/** A proposal as the shells list it. */
export interface QueueItem extends Pick<Proposal, "id" | "kind" | "title" | "reason" | "cycle" | "requires" | "qa"> {
  /** The first is the one to look at. */
  readonly files: readonly string[];
  readonly evidence: readonly Evidence[];
  readonly claims: readonly ListedClaim[];
  /** A question's answers, best first. */
  readonly choices: readonly {
    readonly title: string;
    readonly reason: string;
    readonly evidence: Evidence[];
    /** It has been chosen, or another choice for the same note has. It stays listed, so that no choice is renumbered. */
    readonly settled?: boolean;
    /** The person has rejected its change. It keeps its number, and is no longer offered. */
    readonly rejected?: boolean;
    /** In a question about several notes: the path of the one that it settles. */
    readonly member?: string;
  }[];
  /** For a question about several notes: its reason, taken apart. */
  readonly listing?: Listing;
  /** For a move of one task, the new parent as the frontmatter will name it. */
  readonly parent?: string;
  /** That parent's title, if the queue was asked for it. */
  readonly parentTitle?: string;
  /** With that, the title of the parent that the task has now, if it has one. */
  readonly formerParentTitle?: string;
  /** For a new file that brings only a line or two in other files, such as its entry in an index: those lines. */
  readonly alongside?: readonly { readonly path: string; readonly line: string }[];
  readonly losses: readonly string[];
  readonly flags: readonly string[];
  /** Present in a group: all its parts, whose numbers stay when one is dropped. */
  readonly parts?: readonly ListedPart[];
  /** How many claims or parts the person has dropped from it. */
  readonly dropped: number;
  /** The person has typed in it. */
  readonly edited: boolean;
  /** What changed so that it no longer applies. */
  readonly outdated?: string;
}

export interface ListedClaim {
  readonly key: string;
  readonly text: string;
  /** The words with which `text` opens, where they only introduce it, as "Decision:" does. */
  readonly leadIn?: string;
  readonly evidence: Evidence;
  /** The other passages that it rests on. */
  readonly also?: readonly Evidence[];
  readonly check: Check;
}

/** One of the like changes in a group. Accepting the group leaves out those that are dropped or outdated. */
export interface ListedPart {
  readonly key: string;
  /** What changes, and why. */
  readonly line: string;
  /** The first is the one to look at. */
  readonly files: readonly string[];
  readonly dropped: boolean;
  readonly outdated?: string;
}

export interface Preview {
  readonly item: QueueItem;
  /** Its own changes and those of the proposals that it requires. Empty for a question or an outdated proposal. */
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
 * Ids, or everything pending, or everything that QA passed. The last two skip questions, outdated proposals, the
 * workflow, and any proposal that QA failed or that requires a failed one.
 */
export type AcceptTarget = readonly string[] | "all" | "passed";

/** Ids, or everything that no longer applies. */
export type RejectTarget = readonly string[] | "outdated";

export type UndoTarget = "last" | "all" | { readonly ids: readonly string[] } | { readonly cycle: string };

export type HistoryEntry = Pick<QueueItem, "id" | "kind" | "title" | "cycle" | "files" | "edited"> &
  Pick<Decision, "verdict" | "at" | "reason" | "automatic">;

export interface Match extends Pick<Note, "path" | "title"> {
  readonly score: number;
}

export interface NoteInput {
  readonly title: string;
  readonly consumer: string;
  readonly claims: readonly {
    readonly text: string;
    readonly source: string;
    readonly quote: string;
    readonly inferred?: boolean;
    readonly also?: readonly { readonly source: string; readonly quote: string }[];
  }[];
}
