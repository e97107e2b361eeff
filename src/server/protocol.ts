/** Every message between the extension host and the language server, by direction. Types only. */
import type {
  AcceptOptions,
  Candidate,
  CycleReport,
  CycleScope,
  Due,
  EngineOptions,
  HistoryEntry,
  Outcome,
  Preview,
  Progress,
  QueueItem,
  TrustReport,
  UndoTarget,
  WriteOptions,
} from "../engine/types/engine";
import type {
  ConversationPage,
  CycleSummary,
  Dashboard,
  Fix,
  Misquotation,
  NoteName,
  ParentOption,
  PlacedClaim,
  Quoted,
  Remade,
  SourceAccount,
  SourcePlace,
  TranscriptName,
  Yield,
} from "../engine/types/queries";
import type { ModelReply, ModelRequest } from "../model/port";
import type { HealthChanges } from "./health-changes";

/** The server's initialization options. */
export interface BrainSetup
  extends Pick<EngineOptions, "root" | "settings" | "transcriptFolders" | "connections" | "automation"> {
  /** Without the workspace's trust the server only measures health. */
  readonly trusted: boolean;
  readonly diagnostics: boolean;
  readonly codeLens: boolean;
}

/** What the engine must read again. */
export interface Changes {
  readonly paths: readonly string[];
  /** None of them was made or removed. */
  readonly onlyEdits: boolean;
}

interface Exchange<Params, Result> {
  readonly params: Params;
  readonly result: Result;
}

type Nothing = Record<string, never>;

/** Extension host to server. An error's message is for the person. */
export interface ServerRequests {
  /** Opens the brain again with new settings. A running cycle keeps the old ones. */
  "sleepCycle/configure": Exchange<BrainSetup, null>;
  "sleepCycle/filesChanged": Exchange<Changes, null>;
  /** `since` is the edition that the host holds. */
  "sleepCycle/health": Exchange<{ since?: string }, HealthChanges>;
  "sleepCycle/candidates": Exchange<Nothing, Candidate[]>;
  "sleepCycle/queue": Exchange<Nothing, QueueItem[]>;
  /** `model` is the label of the extension host's model. A cancelled run still answers, with its report. */
  "sleepCycle/run": Exchange<{ scope: CycleScope; model?: string; ifDue?: boolean } & WriteOptions, CycleReport>;
  "sleepCycle/due": Exchange<Nothing, Due>;
  "sleepCycle/trust": Exchange<Nothing, TrustReport>;
  "sleepCycle/proposeWorkflow": Exchange<{ source: string }, QueueItem>;
  "sleepCycle/show": Exchange<{ id: string }, Preview>;
  "sleepCycle/accept": Exchange<{ ids: readonly string[] } & AcceptOptions, Outcome[]>;
  "sleepCycle/reject": Exchange<{ ids: readonly string[]; reason?: string }, Outcome[]>;
  "sleepCycle/undo": Exchange<{ target: UndoTarget } & WriteOptions, Outcome[]>;
  "sleepCycle/choose": Exchange<{ id: string; choice: number }, QueueItem | null>;
  "sleepCycle/dropClaim": Exchange<{ id: string; key: string }, Preview>;
  "sleepCycle/keepTyped": Exchange<{ id: string; path: string; from: string; text: string }, Preview>;
  "sleepCycle/restoreClaims": Exchange<{ id: string }, Preview>;
  "sleepCycle/misquotations": Exchange<{ id: string }, Misquotation[]>;
  "sleepCycle/editsEpisode": Exchange<{ id: string; path: string; from: string; text: string }, boolean>;
  "sleepCycle/claimsIn": Exchange<{ id: string; text: string }, PlacedClaim[]>;
  "sleepCycle/stampsOf": Exchange<{ id: string }, string[]>;
  "sleepCycle/locate": Exchange<Quoted, SourcePlace>;
  "sleepCycle/conversation": Exchange<{ source: string }, ConversationPage>;
  "sleepCycle/transcripts": Exchange<Nothing, TranscriptName[]>;
  "sleepCycle/parentsFor": Exchange<{ path: string }, ParentOption[]>;
  "sleepCycle/repoint": Exchange<{ id: string; parent: string }, QueueItem>;
  "sleepCycle/remake": Exchange<{ id: string }, Remade>;
  "sleepCycle/topicsFor": Exchange<{ text: string }, NoteName[]>;
  "sleepCycle/promote": Exchange<{ quoted: Quoted; topic: string }, QueueItem>;
  "sleepCycle/fix": Exchange<Fix, QueueItem>;
  "sleepCycle/yieldOf": Exchange<{ path: string }, Yield | null>;
  "sleepCycle/history": Exchange<Nothing, HistoryEntry[]>;
  "sleepCycle/cycles": Exchange<Nothing, CycleSummary[]>;
  "sleepCycle/lastRun": Exchange<Nothing, { id: string; model: string | null } | null>;
  "sleepCycle/accountOf": Exchange<{ cycle: string }, SourceAccount[]>;
  "sleepCycle/dashboard": Exchange<Nothing, Dashboard>;
  "sleepCycle/processId": Exchange<Nothing, number>;
}

/** Server to extension host, where the key, the proxy settings and the editor's models are. */
export interface ClientRequests {
  "sleepCycle/model": Exchange<ModelRequest, ModelReply>;
}

/** Server to extension host, with no answer. */
export interface ClientNotifications {
  "sleepCycle/progress": Progress;
  "sleepCycle/notice": { message: string };
}

export type ServerMethod = keyof ServerRequests;
export type ParamsOf<Method extends ServerMethod> = ServerRequests[Method]["params"];
export type ResultOf<Method extends ServerMethod> = ServerRequests[Method]["result"];
