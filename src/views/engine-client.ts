import * as vscode from "vscode";
import {
  ErrorCodes,
  LanguageClient,
  ResponseError,
  RevealOutputChannelOn,
  State,
  TransportKind,
} from "vscode-languageclient/node";
import { Refusal } from "../base/refusal";
import type { CycleReport, CycleScope, HealthReport, Progress } from "../engine/types/engine";
import type { ModelPort, ModelReply, ModelRequest } from "../model/port";
import type { Roots } from "../server/brain-paths";
import { type Edition, withChanges } from "../server/health-changes";
import type {
  BrainSetup,
  ClientNotifications,
  ClientRequests,
  ParamsOf,
  ResultOf,
  ServerMethod,
} from "../server/protocol";
import { unsavedFiles } from "./brain-files";
import { BrainWatcher } from "./brain-watcher";
import { tell } from "./messages";

const STOPPED = "Sleep Cycle's server stopped before it had finished. No change is left half made; try again.";
const MODEL_REQUEST: keyof ClientRequests = "sleepCycle/model";

/** One cycle, as the extension host takes part in it. */
export interface Run {
  readonly scope: CycleScope;
  readonly ifDue?: boolean;
  readonly model: ModelPort | undefined;
  readonly token: vscode.CancellationToken;
  readonly onProgress: (progress: Progress) => void;
}

/** One brain's engine, in its language server. */
export class EngineClient implements Roots {
  readonly root: string;
  private readonly client: LanguageClient;
  private readonly watcher: BrainWatcher;
  private readonly saves: vscode.Disposable;
  private caughtUp: Promise<unknown> = Promise.resolve();
  private current: Run | undefined;
  private heldHealth: Edition | undefined;

  /** `onChange` is called when files change and when the server starts, as it does again after a crash. */
  constructor(
    private latest: BrainSetup,
    module: string,
    log: vscode.LogOutputChannel,
    onChange: () => void,
  ) {
    this.root = latest.root;
    this.client = new LanguageClient(
      "sleepCycle",
      "Sleep Cycle",
      { module, transport: TransportKind.ipc },
      {
        initializationOptions: (): BrainSetup => this.latest,
        documentSelector: [{ scheme: "file", language: "markdown" }],
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    this.client.onRequest(MODEL_REQUEST, (request: ModelRequest, token: vscode.CancellationToken) =>
      this.askModel(request, token),
    );
    this.listen("sleepCycle/progress", (progress) => this.current?.onProgress(progress));
    this.listen("sleepCycle/notice", ({ message }) => {
      log.warn(message);
      tell("warning", message);
    });
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) onChange();
    });
    this.watcher = new BrainWatcher(this.root, onChange);
    this.watcher.watchGlobalStore(this.globalStore);
    this.saves = vscode.workspace.onDidSaveTextDocument(({ uri }) => this.watcher.note(uri, true));
  }

  get setup(): BrainSetup {
    return this.latest;
  }

  get globalStore(): string | undefined {
    return this.latest.connections?.globalStore;
  }

  get isRunning(): boolean {
    return this.current !== undefined;
  }

  async configure(setup: BrainSetup): Promise<void> {
    this.latest = setup;
    this.watcher.watchGlobalStore(this.globalStore);
    await this.request("sleepCycle/configure", setup);
  }

  /** Starts the server if need be, and first tells it of every change seen so far. */
  async request<Method extends ServerMethod>(
    method: Method,
    params: ParamsOf<Method>,
    token?: vscode.CancellationToken,
  ): Promise<ResultOf<Method>> {
    const changes = this.watcher.take();
    if (changes) {
      const report = (): Promise<unknown> => this.client.sendRequest("sleepCycle/filesChanged", changes);
      // Whatever stops the engine from reading the changes stops the request too, which reports it.
      this.caughtUp = this.caughtUp.then(report).catch(() => undefined);
    }
    await this.caughtUp;
    const answer: Promise<ResultOf<Method>> = token
      ? this.client.sendRequest(method, params, token)
      : this.client.sendRequest(method, params);
    return answer.catch((error: unknown) => {
      const isCutOff = error instanceof ResponseError && error.code === ErrorCodes.PendingResponseRejected;
      throw isCutOff ? new Refusal(STOPPED) : error;
    });
  }

  async health(): Promise<HealthReport> {
    const held = this.heldHealth;
    this.heldHealth = withChanges(held, await this.request("sleepCycle/health", { since: held?.edition }));
    return this.heldHealth.report;
  }

  async run(run: Run): Promise<CycleReport> {
    if (this.current) throw new Refusal("A cycle is already running.");
    this.current = run;
    try {
      const params = { scope: run.scope, model: run.model?.label, ifDue: run.ifDue, unsaved: unsavedFiles(this) };
      return await this.request("sleepCycle/run", params, run.token);
    } finally {
      this.current = undefined;
    }
  }

  async stop(): Promise<void> {
    this.watcher.dispose();
    this.saves.dispose();
    // A server that is still starting cannot be stopped, and would run on.
    if (this.client.state === State.Starting) await this.client.start().catch(() => undefined);
    if (this.client.state !== State.StartFailed) await this.client.dispose();
  }

  private listen<Method extends keyof ClientNotifications>(
    method: Method,
    handler: (params: ClientNotifications[Method]) => void,
  ): void {
    this.client.onNotification(method, handler);
  }

  private async askModel(request: ModelRequest, token: vscode.CancellationToken): Promise<ModelReply> {
    const model = this.current?.model;
    if (!model) return { outcome: "failed", message: "No model is connected.", permanent: true };
    const controller = new AbortController();
    if (token.isCancellationRequested) controller.abort();
    const subscription = token.onCancellationRequested(() => controller.abort());
    try {
      return await model.send(request, controller.signal);
    } finally {
      subscription.dispose();
    }
  }
}
