import { realpathSync } from "node:fs";
import * as vscode from "vscode";
import {
  ErrorCodes,
  LanguageClient,
  ResponseError,
  RevealOutputChannelOn,
  State,
  TransportKind,
} from "vscode-languageclient/node";
import { attempt, Refusal } from "../base";
import type { CycleReport, CycleScope, HealthReport, Progress } from "../engine/types/engine";
import type { ModelPort, ModelReply, ModelRequest } from "../model/port";
import { pathsOf, type Roots } from "../server/brain-paths";
import { type Edition, withChanges } from "../server/health-changes";
import {
  type BrainSetup,
  type Call,
  type Failure,
  MODEL_CONTEXT,
  MODEL_REQUEST,
  NOTICE,
  PROGRESS,
  serverApi,
  signalOf,
} from "../server/protocol";
import { BrainWatcher } from "./brain-watcher";
import { tell } from "./messages";

const STOPPED = "Sleep Cycle's server stopped before it had finished. No change is left half made; try again.";

/** The model that a cycle sends to, and for how long it may. */
export interface Sending {
  readonly model: ModelPort | undefined;
  /** Once it aborts, the model is sent nothing more and the cycle is cancelled. */
  readonly permission: AbortSignal;
}

/** A cycle to run, with the parts of it that stay in the extension host. */
export interface Run extends Sending {
  readonly scope: CycleScope;
  readonly ifDue?: boolean;
  readonly token: vscode.CancellationToken;
  readonly onProgress: (progress: Progress) => void;
}

/** Starts the language server for one brain, keeps it told of changed files, and calls its engine. */
export class EngineClient implements Roots {
  readonly root: string;
  /** The engine's methods. Use this class's own `health`, `run` and `configure` in place of those here. */
  readonly api = serverApi((request, call) => this.send(request, call));
  private readonly client: LanguageClient;
  private readonly watcher: BrainWatcher;
  private readonly saves: vscode.Disposable;
  private caughtUp: Promise<unknown> = Promise.resolve();
  private current: Run | undefined;
  private heldHealth: Edition | undefined;

  /** `onChange` is called when files change and when the server starts, as it does again after a crash. */
  constructor(
    public setup: BrainSetup,
    module: string,
    log: vscode.LogOutputChannel,
    onChange: () => void,
  ) {
    this.root = setup.root;
    this.client = new LanguageClient(
      "sleepCycle",
      "Sleep Cycle",
      { module, transport: TransportKind.ipc },
      {
        initializationOptions: (): BrainSetup => this.setup,
        documentSelector: [{ scheme: "file", language: "markdown" }],
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    this.client.onRequest(MODEL_REQUEST, async (request: ModelRequest, token): Promise<ModelReply> => {
      const run = this.current;
      // A request may already be on its way here when the server hears of the cancellation.
      if (!run?.model || run.permission.aborted)
        return { outcome: "failed", message: "No model is connected.", permanent: true };
      return run.model.send(request, AbortSignal.any([signalOf(token), run.permission]));
    });
    this.client.onRequest(MODEL_CONTEXT, async () => this.current?.model?.contextTokens?.(this.current.permission));
    this.client.onNotification(PROGRESS, (progress: Progress) => this.current?.onProgress(progress));
    this.client.onNotification(NOTICE, ({ message }: { message: string }) => {
      log.warn(message);
      tell("warning", message);
    });
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) onChange();
    });
    this.watcher = new BrainWatcher(this.root, onChange);
    this.watcher.watchGranted(this);
    this.saves = vscode.workspace.onDidSaveTextDocument(({ uri }) => this.watcher.note(uri, true));
  }

  get globalStore(): string | undefined {
    return this.setup.connections?.globalStore;
  }

  get memoryFolder(): string | undefined {
    return this.setup.memoryFolder;
  }

  get isRunning(): boolean {
    return this.current !== undefined;
  }

  async configure(setup: BrainSetup): Promise<void> {
    this.setup = setup;
    this.watcher.watchGranted(this);
    await this.api.configure(setup);
  }

  async health(): Promise<HealthReport> {
    const held = this.heldHealth;
    this.heldHealth = withChanges(held, await this.api.health(held?.edition));
    return this.heldHealth.report;
  }

  /** Gives nothing if the cycle was cancelled before it could report. */
  async run(run: Run): Promise<CycleReport | undefined> {
    if (this.current) throw new Refusal("A cycle is already running.", "cycle-running");
    const stop = AbortSignal.any([signalOf(run.token), run.permission]);
    if (stop.aborted) return undefined;
    const source = new vscode.CancellationTokenSource();
    const cancel = (): void => source.cancel();
    stop.addEventListener("abort", cancel);
    this.current = run;
    try {
      const cancellable = serverApi((request, call) => this.send(request, call, source.token));
      return await cancellable.run({ ...run.scope, ifDue: run.ifDue, unsaved: this.unsavedFiles() }, run.model?.label);
    } catch (error) {
      if (!stop.aborted) throw error;
      return undefined;
    } finally {
      this.current = undefined;
      stop.removeEventListener("abort", cancel);
      source.dispose();
    }
  }

  /** The files of the brain and the global store that have unsaved changes, even if opened through a symbolic link. */
  unsavedFiles(): string[] {
    const real = {
      root: realPath(this.root),
      globalStore: this.globalStore && realPath(this.globalStore),
      memoryFolder: this.memoryFolder && realPath(this.memoryFolder),
    };
    const paths = vscode.workspace.textDocuments
      .filter((document) => document.isDirty && document.uri.scheme === "file")
      .flatMap(({ uri }) => [...pathsOf(this, uri.fsPath), ...pathsOf(real, realPath(uri.fsPath))]);
    return [...new Set(paths)];
  }

  async stop(): Promise<void> {
    this.watcher.dispose();
    this.saves.dispose();
    // A server that is still starting cannot be stopped, and would run on.
    if (this.client.state === State.Starting) await this.client.start().catch(() => undefined);
    if (this.client.state !== State.StartFailed) await this.client.dispose();
  }

  /** Starts the server if need be, and first tells it of every change seen so far. */
  private async send(request: string, call: Call, token?: vscode.CancellationToken): Promise<unknown> {
    const changes = this.watcher.take();
    if (changes) {
      const direct = serverApi((...message) => this.client.sendRequest(...message));
      // A failure here is not lost: the request that follows meets the same cause, and reports it.
      this.caughtUp = this.caughtUp
        .then(() => direct.filesChanged(changes.paths, changes.onlyEdits))
        .then(() => (this.setup.trusted ? direct.rememberPrivate() : undefined))
        .catch(() => undefined);
    }
    await this.caughtUp;
    try {
      return await (token ? this.client.sendRequest(request, call, token) : this.client.sendRequest(request, call));
    } catch (error) {
      if (!(error instanceof ResponseError)) throw error;
      if (error.code === ErrorCodes.PendingResponseRejected) throw new Refusal(STOPPED);
      const { code }: Failure = error.data ?? {};
      throw code ? new Refusal(error.message, code) : error;
    }
  }
}

function realPath(file: string): string {
  return attempt(() => realpathSync.native(file)) ?? file;
}
