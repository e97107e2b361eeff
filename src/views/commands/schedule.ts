import * as vscode from "vscode";
import { counted, messageOf } from "../../base";
import type { CycleReport, Progress } from "../../engine/types/engine";
import { connectedDestinations, hasAgreed } from "../consent";
import type { EngineClient, Sending } from "../engine-client";
import { type Actions, mention, tell } from "../messages";
import { chosenModel } from "../models/chosen-model";
import type { ScheduleNews, ScheduleWords } from "../orientation-rows";
import type { Session } from "../session";
import { acceptedWords, failureNotice, logCycle, remedyFor } from "../wording";

const SECTION = "sleepCycle.schedule";
const POLL_MS = 5 * 60_000;
const HOUR_MS = 3_600_000;

/** The opt-in timer. It asks nothing: whatever needs an answer holds the cycle back, and its row says why. */
export class Schedule implements vscode.Disposable, ScheduleNews {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** What keeps a cycle that is due from running, other than the person's being at work. */
  private obstacle: ScheduleWords | undefined;
  private readonly subscription: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;
  private running: vscode.CancellationTokenSource | undefined;
  private checks: Promise<void> = Promise.resolve();
  private lastReason: string | undefined;
  private failures = 0;
  private notBefore = 0;
  /** When the person last did something in this window. */
  private lastSeen = Date.now();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly session: Session,
  ) {
    const seen = (): void => {
      this.lastSeen = Date.now();
    };
    this.subscription = vscode.Disposable.from(
      this.changed,
      session.onDidChange(() => void this.lookForObstacle()),
      vscode.window.onDidChangeWindowState(seen),
      // A change with no kind was not the person's: an edit on disk or the log moved the selection.
      vscode.window.onDidChangeTextEditorSelection(({ kind }) => kind !== undefined && seen()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (!event.affectsConfiguration(SECTION)) return;
        this.notBefore = 0;
        this.obstacle = undefined;
        this.followSetting();
        void this.check();
      }),
    );
    this.followSetting();
  }

  get words(): ScheduleWords {
    const { state } = this.session;
    const gates = state.status === "ready" ? state.gates : undefined;
    if (!this.timer || !gates) return { brief: "off", whole: "Cycles run only when you start them." };
    if (!gates.due) return { brief: `on, waits for ${gates.waitsFor}`, whole: gates.reason };
    const idle = counted(vscode.workspace.getConfiguration(SECTION).get("idleMinutes", 10), "minute");
    const whole = `${gates.reason} A cycle starts once you have left this window alone for ${idle}.`;
    return this.obstacle ?? { brief: "on, waits until you are idle", whole };
  }

  /** One tick of the timer, after any that is under way. */
  check(): Promise<void> {
    this.checks = this.checks
      .then(() => this.runIfDue())
      .catch((error) => this.backOff(messageOf(error), remedyFor(error)));
    return this.checks;
  }

  dispose(): void {
    this.stopTimer();
    this.subscription.dispose();
  }

  private followSetting(): void {
    if (vscode.workspace.getConfiguration(SECTION).get("enabled") !== true) this.stopTimer();
    else this.timer ??= setInterval(() => this.running || this.check(), POLL_MS);
  }

  private stopTimer(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.running?.cancel();
  }

  private mayStart(engine: EngineClient): boolean {
    // The window's own `active` also covers terminals and webviews, whose input no extension sees.
    const idleMinutes = vscode.window.state.active ? 0 : (Date.now() - this.lastSeen) / 60_000;
    const isIdle = idleMinutes >= vscode.workspace.getConfiguration(SECTION).get("idleMinutes", 10);
    return !!this.timer && isIdle && engine.setup.trusted && !engine.isRunning && Date.now() >= this.notBefore;
  }

  private async runIfDue(): Promise<void> {
    const { context, session } = this;
    const engine = await session.engine;
    // The hours pass whether or not a note changes.
    if (engine && this.timer) void session.refresh();
    if (!engine || !this.mayStart(engine)) return;
    const { due, reason } = await engine.api.due();
    if (!due) return this.logWaiting(reason);
    const { permission } = session;
    const model = await chosenModel(context.secrets, context.languageModelAccessInformation);
    // Going on without the model would count as a success, and close the gates on sources that nothing has read.
    const unasked = this.missingConsent(engine, model);
    if (unasked) return this.logWaiting(unasked.whole);
    if (!this.mayStart(engine)) return;
    const report = await this.run(engine, { model, permission });
    if (!report) return;
    if (report.ran) logCycle(report, session.log);
    else this.logWaiting(report.reason ?? reason);
    await session.refresh();
    this.announce(report);
  }

  private missingConsent({ root, setup }: EngineClient, model: Sending["model"]): ScheduleWords | undefined {
    const unasked = [...(model ? [model.label] : []), ...connectedDestinations(setup)].find(
      (destination) => !hasAgreed(this.context.globalState, root, destination),
    );
    const whole = `Run one cycle yourself, to agree that this brain's text goes to ${unasked}.`;
    return unasked === undefined ? undefined : { brief: "on, waits for a cycle by hand", whole };
  }

  /** So that the row can say why a cycle waits before the timer has tried it. */
  private async lookForObstacle(): Promise<void> {
    const { context, session } = this;
    const engine = await session.engine;
    const isDue = session.state.status === "ready" && session.state.gates?.due;
    if (!engine || !isDue || Date.now() < this.notBefore) return;
    this.obstacle = await chosenModel(context.secrets, context.languageModelAccessInformation).then(
      (model) => this.missingConsent(engine, model),
      (error) => ({ brief: "on, waits for a usable model", whole: messageOf(error) }),
    );
    this.changed.fire();
  }

  private async run(engine: EngineClient, sending: Sending): Promise<CycleReport | undefined> {
    const source = new vscode.CancellationTokenSource();
    this.running = source;
    try {
      const progress = { location: vscode.ProgressLocation.Window, title: "Sleep Cycle" };
      return await vscode.window.withProgress(progress, (bar) => {
        const onProgress = ({ phase }: Progress): void => bar.report({ message: phase });
        return engine.run({ scope: {}, ifDue: true, ...sending, token: source.token, onProgress });
      });
    } finally {
      this.running = undefined;
      source.dispose();
    }
  }

  private announce(report: CycleReport): void {
    const waiting = report.proposals.filter(({ id }) => this.session.queue.some((item) => item.id === id)).length;
    const accepted = acceptedWords(report);
    const failure = failureNotice(report);
    if (failure) this.backOff(failure.words, failure.actions);
    else if (report.ran) this.failures = 0;
    if (waiting > 0) {
      tell("info", `A scheduled cycle left ${counted(waiting, "new proposal")} to review. ${accepted}`, {
        Review: ["sleepCycle.next"],
        "Open Journal": ["sleepCycle.openJournal"],
      });
    } else if (accepted) mention(`Sleep Cycle: ${accepted}`);
  }

  private logWaiting(reason: string): void {
    if (reason !== this.lastReason) this.session.log.info(`No scheduled cycle: ${reason}`);
    this.lastReason = reason;
  }

  /** A failed cycle stays due, so without a growing pause it would be paid for at every tick. */
  private backOff(message: string, remedy: Actions): void {
    this.session.log.error(`Scheduled cycle: ${message}`);
    if (this.failures === 0)
      tell("warning", `A scheduled cycle failed. ${message}`, { ...remedy, "Show Log": ["sleepCycle.showLog"] });
    this.notBefore = Date.now() + Math.min(2 ** this.failures, 24) * HOUR_MS;
    this.failures += 1;
    const when = new Date(this.notBefore).toLocaleTimeString(undefined, { timeStyle: "short" });
    this.obstacle = { brief: `on, failed, tries again at ${when}`, whole: message };
    this.changed.fire();
  }
}
