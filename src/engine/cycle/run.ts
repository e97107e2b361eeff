/**
 * `cycle/` runs the phases in order. This file takes the lock and makes the report. `gates.ts` says whether a cycle
 * is due, `cycle.ts` holds what its phases see and find, and `journal.ts` writes its page.
 */

import { setImmediate as breathe } from "node:timers/promises";
import { counted, messageOf, Refusal } from "../../base";
import { Repository } from "../../git/repository";
import { redact } from "../../model/secrets/redact";
import { PHASES, phasesFor, reasonToSkip } from "../../phases";
import { type Candidate, isNarrowed, type Phase, type PhaseContext, type PhaseResult } from "../../phases/shared/phase";
import { withLock } from "../../review/state/lock";
import { readCycles } from "../../review/state/records";
import { type BranchRecords, readBranchRecords } from "../automation/branches";
import { GitSync } from "../automation/git-sync";
import { checkAutomation } from "../automation/trust";
import { outsideOf } from "../connections/outside";
import { OpenBrain } from "../open/open-brain";
import { followForgotten, purgeForgotten } from "../queue/forgetting";
import type { CycleReport, Due, PhaseReport, RunOptions } from "../types/engine";
import type { Gates } from "../types/orientation";
import { compact } from "./compacting";
import { Cycle, phaseView } from "./cycle";
import { failureIn, withFailures } from "./failures";
import { checkGates, notDue } from "./gates";
import { journalOf, type Work } from "./journal";
import { whyNothing } from "./why-nothing";

/** `open` must not have read its notes yet: they are read once the lock is held. */
export async function runCycle(open: OpenBrain, options: RunOptions): Promise<CycleReport> {
  const phases = phasesFor(options);
  checkAutomation(open.options.automation);
  if (options.dryRun) return runIfDue(open, phases, options, undefined);

  try {
    return await asOnlyCycle(open, async () => {
      const sync = new GitSync(open);
      return runIfDue((await sync.pull()) ? new OpenBrain(open.options) : open, phases, options, sync);
    });
  } catch (error) {
    const isBusy = error instanceof Refusal && error.code === "cycle-running";
    if (isBusy && options.ifDue) return notDue(open, options, error.message);
    throw error;
  }
}

/** Runs `work` under the cycle lock, once no change is half done. */
export function asOnlyCycle<Result>(open: OpenBrain, work: () => Promise<Result>): Promise<Result> {
  return withLock(open.state, "cycle", async () => {
    await open.settle();
    open.state.ignoreGitignore((path) => new Repository(open.root).ask(["ls-files", "--", path]) === "");
    return work();
  });
}

/** Brings the state into line with what is private or forgotten now. Callers hold the cycle lock. */
export async function followPrivacy(open: OpenBrain): Promise<void> {
  open.rememberPrivate({ withClones: true });
  await followForgotten(open);
  await purgeForgotten(open, true);
}

export async function dueNow(open: OpenBrain): Promise<Due> {
  const { due, reason } = await gatesNow(open);
  return { due, reason };
}

export async function gatesNow(open: OpenBrain, onBranches?: BranchRecords): Promise<Gates> {
  const { cycles } = onBranches ?? (await readBranchRecords(open, { online: false }));
  return checkGates(open, outsideOf(open), readCycles(open.state.withoutWriting(), cycles));
}

async function runIfDue(
  open: OpenBrain,
  phases: readonly Phase[],
  options: RunOptions,
  sync: GitSync | undefined,
): Promise<CycleReport> {
  const missing = options.notes?.find((path) => !open.brain.notes.has(path));
  if (missing !== undefined)
    throw new Refusal(`There is no note ${missing} in the brain. Give its path from the brain's folder.`);
  if (!options.dryRun) await followPrivacy(open);
  const onBranches = await readBranchRecords(open, { online: !options.dryRun });
  const gates = options.ifDue ? await gatesNow(open, onBranches) : undefined;
  if (gates && !gates.due) {
    const report = notDue(open, options, gates.reason);
    return sync?.hasFailed ? withFailures(sync.withReport(report, [])) : report;
  }
  // Nothing that a cycle found now could join the pull request, so its model calls would be wasted.
  if (onBranches.obstacle) throw new Refusal(onBranches.obstacle);
  const { report, conclude } = await runPhases(open, phases, options, onBranches, sync !== undefined);
  return { ...(sync ? await conclude(sync) : report), ...(gates && { reason: gates.reason }) };
}

/** A cycle whose phases have run. */
export interface Ran {
  readonly report: CycleReport;
  /** Saves it, does what the person has automated, and writes its journal. Callers hold the cycle lock. */
  conclude(sync: GitSync): Promise<CycleReport>;
}

export async function runPhases(
  open: OpenBrain,
  phases: readonly Phase[],
  options: RunOptions,
  onBranches: BranchRecords,
  savesEachPhase: boolean,
): Promise<Ran> {
  const { dryRun = false, signal, onProgress } = options;
  const cycle = new Cycle(open, options, onBranches);
  if (!dryRun) await cycle.noteSeenSources();
  const reports: PhaseReport[] = [];
  const work = new Map<string, Work>();
  const effort = (): number => cycle.read.length + cycle.next.length + (cycle.judge?.usage.calls ?? 0);
  const inScope = phases.filter((phase) => !reasonToSkip(phase, options, open.layout)).map(({ name }) => name);
  for (const [index, phase] of phases.entries()) {
    const skip = reasonToSkip(phase, options, open.layout) ?? cycle.offers.reasonToRest(phase.name);
    const progress = (detail?: string): void =>
      onProgress?.({ phase: phase.name, index, total: phases.length, detail });
    const remarks: string[] = [];
    if (!skip && !signal?.aborted) progress();
    // Lets the host deliver progress, and a request to cancel.
    await breathe();
    const reason = signal?.aborted ? "The cycle was cancelled." : skip;
    const context = cycle.contextFor(phase.name, (text) => remarks.push(text), progress);
    const before = { effort: effort(), proposed: cycle.proposed.length };
    const result: PhaseResult = reason ? { status: "skipped", reason } : await attempt(phase, context);
    if (inScope.includes(phase.name)) cycle.release([phase.name], "proposals");
    // The journal leaves out a skipped phase that has nothing to remark.
    if (skip && inScope.includes(phase.name)) remarks.push("Review what waits, and it will go on where it stopped.");
    const made = cycle.proposed.slice(before.proposed);
    if (made.length > 0 || effort() > before.effort || result.journal || result.reachedCap)
      work.set(phase.name, { proposals: made, lines: result.journal });
    reports.push({
      name: phase.name,
      status: result.status,
      reason: await redact(result.reason),
      ...(await failureIn(result)),
      ...(result.reachedCap && { reachedCap: true }),
      remarks: await Promise.all(remarks.map(redact)),
    });
    if (savesEachPhase) await cycle.save();
  }

  cycle.release(inScope, "questions");
  const proposals = cycle.proposed.flatMap((id) => cycle.intake.pending.get(id) ?? []);
  for (const [at, phase] of reports.entries()) {
    const made = proposals.flatMap((each) => (each.phase === phase.name ? [each.id] : []));
    if (made.length > 0) work.set(phase.name, { ...work.get(phase.name), proposals: made });
    const held = inScope.includes(phase.name) ? cycle.offers.remarksOn(phase.name) : [];
    if (held.length > 0) reports[at] = { ...phase, remarks: [...phase.remarks, ...held] };
  }

  const { size: outdated } = cycle.intake.outdated.waiting;
  const waiting = `The queue lists ${counted(outdated, "outdated proposal")} last. If none will apply again, \`reject --outdated\` clears them.`;
  if (outdated > 0 && reports[0]) reports[0] = { ...reports[0], remarks: [...reports[0].remarks, waiting] };

  const cancelled = signal?.aborted ?? false;
  const hasFailed = reports.some(({ status }) => status === "failed");
  const isEmptyHanded = proposals.length === 0 && !cancelled && !dryRun && !hasFailed;
  const read = cycle.judge ? new Set(cycle.read.map(({ source }) => source)).size : 0;
  const report: CycleReport = {
    ran: true,
    id: cycle.id,
    at: cycle.at,
    cancelled,
    dryRun,
    model: options.model?.label ?? null,
    phases: reports,
    proposed: proposals.length,
    proposals: proposals.map(({ id, kind, title }) => ({ id, kind, title })),
    ...(isEmptyHanded && { whyNothing: await whyNothing(cycle.quietContext(), cycle.judge !== undefined, read) }),
    ...((options.only || options.notes || options.session || isNarrowed(options.focus)) && { isNarrowed: true }),
    pending: cycle.offered().length + outdated,
    before: cycle.health.figures,
    projected: cycle.projected(),
    usage: cycle.judge?.usage ?? { calls: 0, inputTokens: 0, outputTokens: 0, cachedTokens: 0 },
    planned: cycle.judge?.planned ?? [],
    read: cycle.read,
    leftOut: await Promise.all(
      cycle.leftOut.map(async (item) => ({
        source: item.source,
        text: await redact(item.text),
        reason: await redact(item.reason),
      })),
    ),
    next: cycle.next,
  };
  const conclude = async (sync: GitSync): Promise<CycleReport> => {
    await cycle.save({ succeeded: !cancelled && !hasFailed && !sync.hasFailed });
    const vouched = cycle.offered().filter(({ obvious, qa }) => obvious || qa);
    const ids = new Set(cancelled ? [] : [...proposals, ...vouched].map(({ id }) => id));
    const busy = [...(options.unsaved ?? []), ...onBranches.changes.map(({ path }) => path)];
    const accepted = await sync.accept({ ids, busy });
    if (!cancelled) await compact(open);
    if (!cancelled) await sync.share(cycle.id);
    if (sync.hasFailed && (await cycle.withdrawSuccess())) await sync.commitRecord(cycle.id);
    const whole = withFailures(sync.withReport(report, accepted));
    open.state.write(`local/journal/${cycle.id}.json`, whole);
    open.state.writeText(`local/journal/${cycle.id}.md`, await journalOf(open, whole, options, work));
    return whole;
  };
  return { report: withFailures(report), conclude };
}

/** One phase's failure does not stop the others. */
async function attempt(phase: Phase, context: PhaseContext): Promise<PhaseResult> {
  try {
    return await phase.run(context);
  } catch (error) {
    return context.signal.aborted
      ? { status: "skipped", reason: "The cycle was cancelled." }
      : { status: "failed", reason: messageOf(error) };
  }
}

export function candidates(open: OpenBrain): Promise<Candidate[]> {
  return candidatesIn(phaseView(open));
}

export async function candidatesIn(context: PhaseContext): Promise<Candidate[]> {
  const able = PHASES.filter(({ needs }) => !needs || !context.brain.layout.lacks[needs]);
  return (await Promise.all(able.map((phase) => phase.candidates?.(context) ?? []))).flat();
}
