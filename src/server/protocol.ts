/** Every message between the extension host and the language server, by direction. Types only. */
import type {
  AcceptOptions,
  Candidate,
  CycleReport,
  CycleScope,
  EngineOptions,
  HealthReport,
  Outcome,
  Preview,
  Progress,
  QueueItem,
  UndoTarget,
  WriteOptions,
} from "../engine/api";
import type { ModelReply, ModelRequest } from "../model/port";

/** The server's initialization options. */
export interface BrainSetup extends Pick<EngineOptions, "root" | "settings" | "transcriptFolders"> {
  /** Without the workspace's trust the server only measures health. */
  readonly trusted: boolean;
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
  /** With no paths, everything is read again. */
  "sleepCycle/filesChanged": Exchange<{ paths?: readonly string[] }, null>;
  "sleepCycle/health": Exchange<Nothing, HealthReport>;
  "sleepCycle/candidates": Exchange<Nothing, Candidate[]>;
  "sleepCycle/queue": Exchange<Nothing, QueueItem[]>;
  /** `model` is the label of the extension host's model. A cancelled run still answers, with its report. */
  "sleepCycle/run": Exchange<{ scope: CycleScope; model?: string }, CycleReport>;
  "sleepCycle/show": Exchange<{ id: string }, Preview>;
  "sleepCycle/accept": Exchange<{ ids: readonly string[] } & AcceptOptions, Outcome[]>;
  "sleepCycle/reject": Exchange<{ ids: readonly string[]; reason?: string }, Outcome[]>;
  "sleepCycle/undo": Exchange<{ target: UndoTarget } & WriteOptions, Outcome[]>;
  "sleepCycle/choose": Exchange<{ id: string; choice: number }, QueueItem | null>;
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
