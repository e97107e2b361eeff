/**
 * `views/` is all that the person sees in the editor: the trees, the dashboard and the status bar here, the diffs in
 * `diffs/`, and the commands in `commands/`. All of them draw from the `Session` in this file, which asks the language
 * server. No engine code runs in the extension host.
 */

import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { messageOf } from "../base";
import type { Candidate, HealthReport, QueueItem } from "../engine/types/engine";
import type { Circumstances, Orientation } from "../engine/types/orientation";
import type { LastRun } from "../engine/types/queries";
import type { BrainSetup } from "../server/protocol";
import { brainName, detectedBrain, requestedBrain } from "./brain-folder";
import { transcriptsOnOffer } from "./consent";
import type { EngineClient } from "./engine-client";
import { modelName } from "./models/chosen-model";
import { inReviewOrder } from "./review-order";
import { affectsSending, affectsSetup, EMBEDDINGS_KEY, setupOf } from "./settings";

/** The orientation takes the server far longer than a decision does, so it waits for a pause in the review. */
const PAUSE_MS = 2000;

/** What the views show. */
export type BrainState =
  { readonly status: "closed" | "loading" } | { readonly status: "failed"; readonly message: string } | ReadyState;

/** An untrusted workspace has no next step. */
export interface ReadyState extends Partial<Orientation> {
  readonly status: "ready";
  readonly health: HealthReport;
  readonly queue: readonly QueueItem[];
  readonly candidates: readonly Candidate[];
  readonly lastRun: LastRun | null;
  readonly circumstances?: Circumstances;
}

interface OpenedBrain {
  readonly root: string;
  readonly name: string;
  readonly engine: Promise<EngineClient>;
  /** The agents' folders have been searched, and hold nothing for this brain. */
  hasNoTranscripts?: boolean;
}

/** The brain that this window has open, and its latest state. With none open, nothing runs and nothing is read. */
export class Session {
  private readonly changed = new vscode.EventEmitter<BrainState>();
  readonly onDidChange = this.changed.event;
  private readonly setUp = new vscode.EventEmitter<void>();
  /** Fires when another brain is opened, or the same one with other settings. */
  readonly onDidSetUp = this.setUp.event;
  state: BrainState = { status: "closed" };
  private opened: OpenedBrain | undefined;
  private reading: Promise<void> = Promise.resolve();
  private nextReading: Promise<void> | undefined;
  private sending = new AbortController();
  private pause: NodeJS.Timeout | undefined;
  /** The setup under which the orientation was read. */
  private orientedBy: BrainSetup | undefined;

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
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("sleepCycle") && this.refresh()),
    );
  }

  /** Empty until the brain has been read. */
  get queue(): readonly QueueItem[] {
    return this.state.status === "ready" ? this.state.queue : [];
  }

  get brain(): Pick<OpenedBrain, "root" | "name"> | undefined {
    return this.opened;
  }

  /** The open brain as a question of consent names it. */
  get described(): string {
    const layout = this.state.status === "ready" ? ` (${this.state.health.layout} layout)` : "";
    return `“${this.opened?.name}”${layout}`;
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
    if (this.state.status === "loading") await this.refresh();
    return this.engine;
  }

  open(root: string | undefined): void {
    if (root !== undefined && root === this.opened?.root) return;
    void this.close();
    this.opened =
      root === undefined ? undefined : { root, name: brainName(this.context, root), engine: this.connect(root) };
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

  /** Stops offering transcripts as the next step. */
  foundNoTranscripts(): Promise<void> {
    if (this.opened) this.opened.hasNoTranscripts = true;
    return this.refresh();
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
    const state = await this.stateOf(opened).catch(
      (error): BrainState => ({ status: "failed", message: messageOf(error) }),
    );
    this.offer(opened, state);
  }

  private async stateOf(opened: OpenedBrain): Promise<ReadyState> {
    const engine = await opened.engine;
    const { api, setup } = engine;
    const health = await engine.health();
    if (!vscode.workspace.isTrusted) return { status: "ready", health, queue: [], candidates: [], lastRun: null };
    const queue = inReviewOrder(this.queue, await api.queue({ parentTitles: true }));
    const lastRun = (await api.lastRun()) ?? null;
    const circumstances: Circumstances = {
      hasModel: modelName() !== undefined,
      transcripts: opened.hasNoTranscripts ? undefined : transcriptsOnOffer(this.context, setup),
      isScheduled: vscode.workspace.getConfiguration("sleepCycle.schedule").get("enabled") === true,
    };
    const fresh = { status: "ready", health, queue, lastRun, circumstances } as const;
    const old = this.state;
    const footing = (of: Omit<ReadyState, "candidates">): unknown[] => [
      of.queue.length > 0,
      of.lastRun,
      of.circumstances,
    ];
    if (old.status === "ready" && setup === this.orientedBy && isDeepStrictEqual(footing(old), footing(fresh))) {
      this.pause = setTimeout(() => void this.orientAgain(opened, circumstances), PAUSE_MS);
      return { ...old, ...fresh };
    }
    this.orientedBy = setup;
    return { ...fresh, ...(await api.orientation(circumstances)) };
  }

  private async orientAgain(opened: OpenedBrain, circumstances: Circumstances): Promise<void> {
    const before = this.state;
    // A failure is ignored here, since the next refresh reports it.
    const fresh = await opened.engine.then(({ api }) => api.orientation(circumstances)).catch(() => undefined);
    if (fresh && before === this.state && before.status === "ready") this.offer(opened, { ...before, ...fresh });
  }

  /** Most saves change nothing that is shown, and drawing the trees again would make them flicker. */
  private offer(opened: OpenedBrain, state: BrainState): void {
    if (opened === this.opened && !isDeepStrictEqual(state, this.state)) this.publish(state);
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
