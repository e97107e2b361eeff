import { randomBytes } from "node:crypto";
import { localDay } from "../../base";
import type { Snapshot } from "../../brain/brain";
import type { Figures, Health } from "../../brain/health/metrics";
import { SharedView } from "../../brain/shared-view";
import { indexesOf } from "../../brain/text-indexes";
import type { Judge } from "../../model/judge";
import { createJudge } from "../../model/session";
import { phasesFor, reasonToSkip } from "../../phases";
import type { Admission, Annotation, CycleScope, LeftOut, PhaseContext, Revision } from "../../phases/shared/phase";
import { REFUSED } from "../../phases/shared/set-aside";
import { followed } from "../../review/following";
import { idOf } from "../../review/identity";
import { isGroupQuestion } from "../../review/members";
import { type Draft, type Proposal, proposalSchema } from "../../review/proposal";
import { misplacedWords } from "../../review/sharing";
import { StoredNotebook } from "../../review/state/notebook";
import { type CycleRecord, QUEUE_FOLDER, queueFile, readCycles } from "../../review/state/records";
import { Vocabulary } from "../../search";
import { type BranchRecords, NO_BRANCH_RECORDS, overlayPullRequest } from "../automation/branches";
import { outsideOf } from "../connections/outside";
import type { OpenBrain } from "../open/open-brain";
import { proposeGroup, withRevisionsOf } from "../queue/grouping";
import { dependentsOf, joined, proposalToJoin, withLatestOf } from "../queue/growing";
import { Intake } from "../queue/intake";
import { annotated, quotesAny, withRevision } from "../queue/judged";
import { writeCycle } from "../queue/shared-records";
import { StandingQueue } from "../queue/standing";
import type { RunOptions } from "../types/engine";
import { flagMarks, newSources } from "./gates";
import { Offers } from "./offers";
import { ReadingLog } from "./records";

const TIERS = { nap: "cheap", full: "routine", deep: "strong" } as const;

/** One cycle's working state: what its phases see, and what they have found so far. */
export class Cycle {
  readonly id: string;
  readonly at: string;
  readonly intake: Intake;
  readonly offers: Offers;
  readonly health: Health;
  readonly judge: Judge | undefined;
  readonly proposed: string[] = [];
  readonly read: { source: string; claims: number }[] = [];
  readonly leftOut: LeftOut[] = [];
  readonly next: string[] = [];
  private readonly queue: StandingQueue;
  private readonly earlier: readonly CycleRecord[];
  private readonly readings: ReadingLog;
  private readonly notebook: StoredNotebook;
  private readonly context: Omit<PhaseContext, "propose" | "proposeGroup" | "remark" | "progress">;
  private readonly unsaved = new Set<string>();
  /** The held items that are never stored. */
  private readonly unkept = new Set<string>();
  private readonly annotations = new Map<string, Partial<Proposal> & Annotation>();
  /** By the id of each note that has grown, the stored proposal that it grew from, and what joined that. */
  private readonly growths = new Map<string, { readonly from: string; readonly draft: Draft }>();
  /** By the id of each proposal that QA has revised, the stored one that it was made from. */
  private readonly revisions = new Map<string, string>();
  private savedReadings = 0;
  private seen: string | undefined;
  private saved: CycleRecord | undefined;
  private projection: { readonly proposed: number; readonly figures: Figures } | undefined;

  /** `open` must be this cycle's own, so that nothing changes the brain beneath its phases. */
  constructor(
    private readonly open: OpenBrain,
    options: RunOptions,
    onBranches: BranchRecords = NO_BRANCH_RECORDS,
  ) {
    const { model: port, signal = new AbortController().signal, onProgress: _onProgress, ...scope } = options;
    const { settings, brain } = open;
    const dryRun = scope.dryRun === true;
    const state = dryRun ? open.state.withoutWriting() : open.state;
    this.at = open.now().toISOString();
    this.id = `${this.at.replace(/[-:]|\..*/g, "").replace("T", "-")}-${randomBytes(3).toString("hex")}`;
    this.earlier = readCycles(state, onBranches.cycles);
    const read = overlayPullRequest(open, onBranches);
    const outside = outsideOf(open, signal);
    this.queue = new StandingQueue(open, state, this.earlier);
    this.intake = new Intake(brain, open.shared, read, this.queue, onBranches.decisions, outside);
    for (const { id } of this.intake.carryOn()) this.unsaved.add(id);
    this.intake.takeReserve();
    this.offers = new Offers(this.intake, settings, scope, open.today());
    this.readings = new ReadingLog(this.earlier, this.intake, this.queue.moves);
    this.notebook = new StoredNotebook(state);
    this.health = open.health();
    this.judge =
      port &&
      createJudge({
        port,
        tier: TIERS[scope.mode ?? "full"],
        tokenCap: scope.catchUp ?? settings.tokenCap,
        concurrency: settings.concurrentCalls,
        maxToolRounds: settings.toolRounds,
        maxFailures: settings.modelFailures,
        contextTokens: settings.contextTokens,
        ...(scope.byAgent ? { maxCorrections: Number.POSITIVE_INFINITY } : { callSeconds: settings.callSeconds }),
        dryRun,
        signal,
      });
    const previous = this.earlier.findLast((cycle) => cycle.succeeded);
    const vocabulary = new Vocabulary();
    const index = indexesOf(brain, vocabulary);
    this.context = {
      brain,
      shared: new SharedView(() => brain, open.privacy, index),
      settings,
      scope,
      phases: phasesFor(scope).flatMap((phase) => (reasonToSkip(phase, scope, open.layout) ? [] : phase.name)),
      signal,
      today: open.today(),
      cycle: this.id,
      previous: previous && { day: localDay(new Date(previous.at)), next: previous.next },
      health: this.health,
      judge: this.judge,
      queue: this.intake,
      questionRoom: this.offers.questionRoom,
      known: this.intake.known,
      moves: this.queue.moves,
      readings: this.readings,
      notebook: this.notebook,
      outside,
      vocabulary,
      index,
      ifAccepted: <Result>(look: (brain: Snapshot) => Result): Result => this.intake.ifAccepted(look),
      projected: (): Figures => this.projected(),
      annotate: (id: string, remarks: Annotation): void => this.annotate(id, remarks),
      revise: (id: string, claims: Revision): Proposal => this.revise(id, claims),
      read: (source: string, claims: number): void => void this.read.push({ source, claims }),
      leaveOut: (item: LeftOut): void => void this.leftOut.push(item),
      next: (text: string): void => void this.next.push(text),
    };
  }

  contextFor(phase: string, remark: (text: string) => void, progress: (detail: string) => void): PhaseContext {
    const propose = async (draft: Draft): Promise<Admission> => {
      const objection = misplacedWords(draft, this.context.shared);
      if (objection) {
        remark(`Not queued: ${draft.title}. ${objection}.`);
        return { status: "refused", id: idOf(draft) };
      }
      const mustWait = draft.isExempt ? undefined : this.offers.mustWait;
      const result = await this.intake.admit(draft, { phase, cycle: this.id }, { mustWait });
      const { id, title, held } = result.proposal;
      if (result.status === "refused") remark(`Not queued: ${title}. ${result.reason}.`);
      if (result.status === "queued") {
        if (!held) this.proposed.push(id);
        // What a model may have been paid for is kept. The rest costs nothing to find again, and is then up to date.
        if (!held || (this.judge && !isGroupQuestion(result.proposal))) this.unsaved.add(id);
        else this.unkept.add(id);
      }
      return { status: result.status, id };
    };
    const proposeOrJoin = async (draft: Draft): Promise<Admission> => {
      const old = proposalToJoin(draft, this.intake, { phase, cycle: this.id });
      if (!old) return propose(draft);
      const { title, reason, operations } = joined(old, draft);
      const admission = await propose({ ...draft, title, reason, operations, isExempt: !old.held });
      if (admission.status !== "queued") return propose(draft);
      this.grow(old, draft, admission.id);
      return admission;
    };
    const context = { ...this.context, propose: proposeOrJoin, remark, progress };
    return { ...context, proposeGroup: (draft) => proposeGroup(draft, this.intake, context) };
  }

  /** What a phase sees, for code that only looks, and has no place in the report. */
  quietContext(): PhaseContext {
    const ignore = (): void => undefined;
    return this.contextFor("", ignore, ignore);
  }

  /** Offers the best of what these phases have held back, in this cycle or an earlier one. */
  release(phases: readonly string[], what: "questions" | "proposals"): void {
    for (const proposal of this.offers.choose(phases, what)) {
      const change = { held: undefined, cycle: this.id };
      this.intake.offer({ ...proposal, ...change });
      this.proposed.push(proposal.id);
      if (this.unkept.delete(proposal.id)) this.unsaved.add(proposal.id);
      else this.annotations.set(proposal.id, { ...this.annotations.get(proposal.id), ...change });
    }
  }

  /** What the person will find in the queue, apart from what is outdated. */
  offered(): Proposal[] {
    return [...this.intake.pending.values()].filter(({ held }) => !held);
  }

  projected(): Figures {
    if (this.intake.pending.size === 0) return this.health.figures;
    // A question changes nothing until it is answered.
    const proposed = this.proposed.filter((id) => this.intake.pending.get(id)?.kind !== "question").length;
    if (this.projection?.proposed !== proposed) {
      const { figures } = this.intake.ifAccepted((brain) => this.open.health(brain), this.offered());
      this.projection = { proposed, figures };
    }
    return this.projection.figures;
  }

  /** Notes the transcripts and episodes that there are now, so that the gates count only later ones as new. */
  async noteSeenSources(): Promise<void> {
    const { transcripts, episodes } = await newSources(this.open, this.context.outside, this.earlier);
    this.seen = [...transcripts, ...episodes, ...flagMarks(this.open)].join(" ");
  }

  /** Writes what has been found since the last call, so that a crash loses at most one phase's work. */
  async save(outcome?: { readonly succeeded: boolean }): Promise<void> {
    const { state } = this.open;
    const hasRead = this.readings.added.length > this.savedReadings;
    if (!outcome && !hasRead && this.unsaved.size + this.annotations.size === 0 && this.notebook.isSaved) return;
    await this.open.writing(() => {
      // A script may have queued the same id while the cycle ran, and the person may have seen its words.
      const queued = new Set(state.list(QUEUE_FOLDER));
      for (const id of this.unsaved) if (queued.has(queueFile(id))) this.unsaved.delete(id);
      for (const id of this.unsaved) {
        const [group, former] = [this.intake.pending.get(id), this.intake.replaced.get(id)];
        const old = former && state.read(queueFile(former), proposalSchema);
        if (group && old) this.intake.pending.set(id, withRevisionsOf(old, group));
        if (this.revisions.has(id) && this.keepsRevision(id)) continue;
        const growth = this.growths.get(id);
        if (group && growth)
          this.intake.pending.set(
            id,
            withLatestOf(state.read(queueFile(growth.from), proposalSchema), growth.draft, group),
          );
      }
      const files = new Map([...this.unsaved].map((id) => [id, this.intake.pending.get(id) ?? {}]));
      for (const id of this.queue.moved.splice(0)) this.annotations.set(id, { ...this.annotations.get(id) });
      for (const [id, remarks] of this.annotations) {
        // The person may have decided or revised it while the cycle ran.
        const onDisk = this.unsaved.has(id) ? undefined : state.read(queueFile(id), proposalSchema);
        if (onDisk) files.set(id, annotated(followed(onDisk, this.queue.moves, this.open.brain), remarks));
      }
      state.writeEach(QUEUE_FOLDER, files);
      this.intake.retired.save();
      if (outcome)
        this.queue.tracker().save(
          this.intake.pending.values(),
          this.readings.added.map(({ source }) => source),
        );
      for (const written of [this.unsaved, this.annotations]) written.clear();
      this.notebook.save();
      this.open.dates.save();

      const record: CycleRecord = {
        id: this.id,
        at: this.at,
        sequence: (this.earlier.at(-1)?.sequence ?? 0) + 1,
        succeeded: outcome?.succeeded ?? false,
        before: this.health.figures,
        projected: outcome ? this.projected() : this.health.figures,
        readings: this.readings.added
          .filter(({ proposals }) => !proposals.some((id) => this.unkept.has(id)))
          .filter(({ by }) => by !== REFUSED || !this.judge?.refusesAll),
        next: this.next,
        seen: this.seen || undefined,
      };
      writeCycle(this.open, record);
      this.saved = record;
      this.savedReadings = this.readings.added.length;
    });
  }

  /** A record is written before it is committed and pushed, so it is corrected if those fail. Gives whether it was. */
  async withdrawSuccess(): Promise<boolean> {
    const { open, saved } = this;
    if (!saved?.succeeded) return false;
    await open.writing(() => writeCycle(open, { ...saved, succeeded: false }));
    return true;
  }

  /** Lets the proposal `id`, which is `old` with a draft's claims, take over all that named `old`. */
  private grow(old: Proposal, draft: Draft, id: string): void {
    const { intake } = this;
    if (!this.unsaved.has(old.id)) this.growths.set(id, { from: old.id, draft });
    intake.grown++;
    const at = this.proposed.indexOf(old.id);
    // The grown proposal is listed where the old one was, and only there.
    if (at >= 0 && this.proposed.includes(id)) this.proposed.splice(this.proposed.indexOf(id), 1);
    this.succeed(old, withLatestOf(old, draft, intake.pending.get(id) ?? old));
  }

  private succeed(old: Proposal, successor: Proposal): void {
    for (const [from, to] of this.intake.succeed(old, successor)) {
      this.readings.follow(from, to);
      this.unsaved.delete(from);
      this.unsaved.add(to);
      const at = this.proposed.indexOf(from);
      if (at >= 0) this.proposed[at] = to;
    }
    this.projection = undefined;
  }

  private annotate(id: string, remarks: Annotation): void {
    const proposal = this.intake.pending.get(id);
    if (!proposal) return;
    this.intake.pending.set(id, annotated(proposal, remarks));
    this.annotations.set(id, { ...this.annotations.get(id), ...remarks });
  }

  private revise(id: string, claims: Revision): Proposal {
    const { intake } = this;
    const old = intake.pending.get(id);
    if (!old) throw new Error(`${id} is not pending.`);
    // A question about a claim's old words has lost its point. Its phase will look at the new ones.
    for (const each of dependentsOf(id, intake).filter((dependent) => quotesAny(dependent, claims.keys())))
      this.withdraw(each.id, false);
    const revised = { ...withRevision(old, claims), id: intake.newId(id) };
    const growth = this.growths.get(id);
    if (growth) this.growths.set(revised.id, growth);
    if (growth || !this.unsaved.has(id)) this.revisions.set(revised.id, growth?.from ?? id);
    this.succeed(old, revised);
    return revised;
  }

  /** QA's revision gives way where the person has revised or decided the stored proposal while the cycle ran. */
  private keepsRevision(id: string): boolean {
    const stored = this.open.state.read(queueFile(this.revisions.get(id) ?? ""), proposalSchema);
    if (stored && stored.edits.length + stored.dropped.length === 0) return true;
    const own = stored ?? (this.growths.has(id) ? this.intake.pending.get(id) : undefined);
    if (own) this.intake.pending.set(id, { ...own, id, qa: undefined });
    else this.withdraw(id, true);
    return false;
  }

  private withdraw(id: string, isDealtWith: boolean): void {
    this.intake.pending.delete(id);
    this.intake.retired.add(id, isDealtWith);
    this.unsaved.delete(id);
    if (this.proposed.includes(id)) this.proposed.splice(this.proposed.indexOf(id), 1);
  }
}

/** What a phase would see now. Nothing done through it is saved. */
export function phaseView(open: OpenBrain, scope: CycleScope = {}): PhaseContext {
  return new Cycle(open, { ...scope, dryRun: true }).quietContext();
}
