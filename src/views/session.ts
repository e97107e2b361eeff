/**
 * `views/` is all that the person sees in the editor: the trees, the dashboard and the status bar here, the diffs in
 * `diffs/`, and the commands in `commands/`. All of them draw from the `Session` in this file, which asks the language
 * server. No engine code runs in the extension host.
 */

import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { messageOf } from "../base";
import type { Candidate, HealthReport, QueueItem } from "../engine/types/engine";
import type { LastRun } from "../engine/types/queries";
import { detectedBrain, requestedBrain } from "./brain-folder";
import type { EngineClient } from "./engine-client";
import { inReviewOrder } from "./review-order";
import { affectsSending, affectsSetup, EMBEDDINGS_KEY, setupOf } from "./settings";

/** Candidates take the server far longer than a decision does, so they wait for a pause in the review. */
const PAUSE_MS = 2000;

/** What the views show. */
export type BrainState =
  | { readonly status: "closed" | "loading" }
  | { readonly status: "failed"; readonly message: string }
  | {
      readonly status: "ready";
      readonly health: HealthReport;
      readonly queue: readonly QueueItem[];
      readonly candidates: readonly Candidate[];
      readonly lastRun: LastRun | null;
    };

/** The brain that this window has open, and its latest state. With none open, nothing runs and nothing is read. */
export class Session {
  private readonly changed = new vscode.EventEmitter<BrainState>();
  readonly onDidChange = this.changed.event;
  private readonly setUp = new vscode.EventEmitter<void>();
  /** Fires when another brain is opened, or the same one with other settings. */
  readonly onDidSetUp = this.setUp.event;
  state: BrainState = { status: "closed" };
  private opened: { readonly root: string; readonly engine: Promise<EngineClient> } | undefined;
  private reading: Promise<void> = Promise.resolve();
  private nextReading: Promise<void> | undefined;
  private sending = new AbortController();
  private pause: NodeJS.Timeout | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    readonly log: vscode.LogOutputChannel,
  ) {
    context.subscriptions.push(
      this.changed,
      this.setUp,
      context.secrets.onDidChange(() => this.stopSending()),
      vscode.workspace.onDidChangeConfiguration((event) => affectsSending(event) && this.stopSending()),
      context.secrets.onDidChange(({ key }) => key.startsWith(EMBEDDINGS_KEY) && this.reopen()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.openDetectedBrain()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.reopen()),
      vscode.workspace.onDidChangeConfiguration((event) => affectsSetup(event) && this.reopen()),
    );
  }

  /** Empty until the brain has been read. */
  get queue(): readonly QueueItem[] {
    return this.state.status === "ready" ? this.state.queue : [];
  }

  /** The open brain's engine, if there is one. */
  get engine(): Promise<EngineClient> | undefined {
    return this.opened?.engine;
  }

  /**
   * Aborts when the person next changes a model, a key, a connection or what may be read. A cycle takes it before it
   * reads those choices, so that it never sends under one that no longer holds.
   */
  get permission(): AbortSignal {
    return this.sending.signal;
  }

  stopSending(): void {
    this.sending.abort();
    this.sending = new AbortController();
  }

  openDetectedBrain(): void {
    this.open(detectedBrain(this.context.workspaceState));
  }

  /** The engine for a command, which opens a brain if none is open. Absent if the person declines to pick one. */
  async engineForCommand(): Promise<EngineClient | undefined> {
    if (!this.opened) this.open(await requestedBrain(this.context.workspaceState));
    return this.engine;
  }

  open(root: string | undefined): void {
    if (root !== undefined && root === this.opened?.root) return;
    void this.close();
    this.opened = root === undefined ? undefined : { root, engine: this.connect(root) };
    this.publish({ status: this.opened ? "loading" : "closed" });
    this.setUp.fire();
    void this.refresh();
  }

  /** Reads the settings and every note again. */
  async reopen(): Promise<void> {
    const engine = await this.engine;
    await engine
      ?.configure(await setupOf(engine.root, this.context))
      .catch((error) => this.log.error(messageOf(error)));
    this.setUp.fire();
    await this.refresh();
  }

  /** Resolves once the state is newer than the call. Calls made during one reading share the next. */
  refresh(): Promise<void> {
    this.nextReading ??= this.reading.then(() => {
      this.nextReading = undefined;
      this.reading = this.read();
      return this.reading;
    });
    return this.nextReading;
  }

  async close(): Promise<void> {
    const engine = this.engine;
    this.opened = undefined;
    clearTimeout(this.pause);
    await (await engine)?.stop();
  }

  private async connect(root: string): Promise<EngineClient> {
    // Loaded here so that a window with no brain never pays for the language client.
    const { EngineClient } = await import("./engine-client");
    return new EngineClient(
      await setupOf(root, this.context),
      this.context.asAbsolutePath("dist/server.js"),
      this.log,
      () => void this.refresh(),
    );
  }

  private async read(): Promise<void> {
    const opened = this.opened;
    if (!opened) return;
    clearTimeout(this.pause);
    const known = this.state.status === "ready" ? this.state.candidates : undefined;
    const state = await opened.engine
      .then((engine) => stateOf(engine, this.queue, known))
      .catch((error): BrainState => ({ status: "failed", message: messageOf(error) }));
    // Most saves change nothing that is shown, and drawing the trees again would make them flicker.
    if (opened === this.opened && !isDeepStrictEqual(state, this.state)) this.publish(state);
    if (known && vscode.workspace.isTrusted) this.pause = setTimeout(() => void this.readCandidates(), PAUSE_MS);
  }

  private async readCandidates(): Promise<void> {
    const opened = this.opened;
    // A failure is ignored here, since the next refresh reports it.
    const candidates = await opened?.engine.then((engine) => engine.api.candidates()).catch(() => undefined);
    const state = this.state;
    if (!candidates || opened !== this.opened || state.status !== "ready") return;
    if (!isDeepStrictEqual(candidates, state.candidates)) this.publish({ ...state, candidates });
  }

  private publish(state: BrainState): void {
    if (state.status === "failed") this.log.error(state.message);
    this.state = state;
    void vscode.commands.executeCommand("setContext", "sleepCycle.status", state.status);
    void vscode.commands.executeCommand("setContext", "sleepCycle.hasRun", state.status === "ready" && !!state.lastRun);
    void vscode.commands.executeCommand("setContext", "sleepCycle.hasPending", this.queue.length > 0);
    this.changed.fire(state);
  }
}

async function stateOf(
  engine: EngineClient,
  shown: readonly QueueItem[],
  known: readonly Candidate[] | undefined,
): Promise<BrainState> {
  const health = await engine.health();
  if (!vscode.workspace.isTrusted) return { status: "ready", health, queue: [], candidates: [], lastRun: null };
  const queue = inReviewOrder(shown, await engine.api.queue({ parentTitles: true }));
  const candidates = known ?? (await engine.api.candidates());
  return { status: "ready", health, queue, candidates, lastRun: (await engine.api.lastRun()) ?? null };
}
