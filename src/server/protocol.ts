/** What passes between the extension host and the language server. Both ends import this file. */
import type { CancellationToken } from "vscode-languageserver";
import type { RefusalCode } from "../base";
import type { CycleReport, Engine, EngineOptions, RunOptions } from "../engine";
import type { HealthChanges } from "./health-changes";

/** The server's initialization options. */
export interface BrainSetup extends Omit<EngineOptions, "now" | "github" | "meaning" | "onNotice"> {
  /** Without the workspace's trust, the server answers only the methods that the engine's table allows. */
  readonly trusted: boolean;
  readonly diagnostics: boolean;
  readonly codeLens: boolean;
}

/** What the extension host can ask of the server: every method of the engine, two in another form, and two more. */
export interface ServerApi extends Omit<Engine, "health" | "run"> {
  /** Gives only what has changed since the edition that the host holds. */
  health(since?: string): Promise<HealthChanges>;
  /** `model` is the label of the extension host's model. A cancelled run still answers, with its report. */
  run(options: Omit<RunOptions, "model" | "signal" | "onProgress">, model?: string): Promise<CycleReport>;
  /** Opens the brain again with new settings. A running cycle keeps the old ones. */
  configure(setup: BrainSetup): Promise<void>;
  processId(): Promise<number>;
}

/** A method travels as the request `sleepCycle/<name>`, with these parameters. */
export interface Call {
  readonly args: readonly unknown[];
}

/** The data of a failed request. It has a code if the engine refused, and none if something broke. */
export interface Failure {
  readonly code?: RefusalCode;
}

/** The server asks the host for a model's reply, since the key, the proxy settings and the editor's models are there. */
export const MODEL_REQUEST = "sleepCycle/model";
/** The server asks the host for the size of that model's context window. */
export const MODEL_CONTEXT = "sleepCycle/modelContext";
/** The server reports a cycle's `Progress`. */
export const PROGRESS = "sleepCycle/progress";
/** The server passes on a `{ message }` for the person. */
export const NOTICE = "sleepCycle/notice";

/** The server's methods as functions that each send one request. JSON has turned an absent result into null. */
export function serverApi(send: (request: string, call: Call) => Promise<unknown>): ServerApi {
  const method =
    (name: string) =>
    async (...args: unknown[]): Promise<unknown> =>
      (await send(`sleepCycle/${name}`, { args })) ?? undefined;
  return new Proxy({} as ServerApi, { get: (_, name) => method(String(name)) });
}

/** A signal that aborts when the other end cancels its request. */
export function signalOf(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  else token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}
