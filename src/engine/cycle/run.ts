import { setImmediate as breathe } from "node:timers/promises";
import { messageOf, Refusal } from "../../base/refusal";
import { counted } from "../../base/wording";
import { redact } from "../../model/secrets/redact";
import { PHASES, phasesFor, reasonToSkip } from "../../phases";
import type { Candidate, Phase, PhaseContext, PhaseResult } from "../../phases/shared/phase";
import { withLock } from "../../review/state/lock";
import { readCycles } from "../../review/state/records";
import { type BranchRecords, readBranchRecords } from "../automation/branch-records";
import { GitSync } from "../automation/git-sync";
import { checkAutomation } from "../automation/trust";
import { outsideOf } from "../connections/outside";
import { OpenBrain } from "../open/open-brain";
import type { CycleReport, Due, PhaseReport, RunOptions } from "../types/engine";
import { Cycle, phaseView } from "./cycle";
import { dueness, notDue } from "./gates";
import { journalAccount, journalOf, type Work } from "./journal";

/** `open` must not have read its notes yet: they are read once the lock is held. */
export async function runCycle(open: OpenBrain, options: RunOptions): Promise<CycleReport> {
  const phases = phasesFor(options);
  checkAutomation(open.options.automation);
  if (options.dryRun) return runIfDue(open, phases, options, undefined);

  try {
    return await withLock(open.state, "cycle", async () => {
      await open.settle();
      const around = new GitSync(open);
      return runIfDue((await around.pull()) ? new OpenBrain(open.options) : open, phases, options, around);
    });
  } catch (error) {
    const isBusy = error instanceof Refusal && error.code === "cycle-running";
    if (isBusy && options.ifDue) return notDue(open, options, error.message);
    throw error;
  }
}

export async function dueNow(open: OpenBrain, carried?: BranchRecords): Promise<Due> {
  const { cycles } = carried ?? (await readBranchRecords(open, { online: false }));
  return dueness(open, outsideOf(open), readCycles(open.state.forReading(), cycles));
}

async function runIfDue(
  open: OpenBrain,
  phases: readonly Phase[],
  options: RunOptions,
  around: GitSync | undefined,
): Promise<CycleReport> {
  const missing = options.notes?.find((path) => !open.brain.notes.has(path));
  if (missing !== undefined)
    throw new Refusal(`There is no note ${missing} in the brain. Give its path from the brain's folder.`);
  const carried = await readBranchRecords(open, { online: !options.dryRun });
  const gates = options.ifDue ? await dueNow(open, carried) : undefined;
  if (gates && !gates.due) {
    const report = notDue(open, options, gates.reason);
    return around?.hasFailed ? around.added(report, []) : report;
  }
  // Whatever a cycle found now could not be added, and would be paid for again.
  if (carried.obstacle) throw new Refusal(carried.obstacle);
  return { ...(await runPhases(open, phases, options, carried, around)), ...(gates && { reason: gates.reason }) };
}

async function runPhases(
  open: OpenBrain,
  phases: readonly Phase[],
  options: RunOptions,
  carried: BranchRecords,
  around: GitSync | undefined,
): Promise<CycleReport> {
  const { dryRun = false, signal, onProgress } = options;
  const cycle = new Cycle(open, options, carried);
  if (!dryRun) await cycle.takeStock();
  const reports: PhaseReport[] = [];
  const work = new Map<string, Work>();
  const effort = (): number => cycle.read.length + cycle.next.length + (cycle.judge?.usage.calls ?? 0);
  for (const [index, phase] of phases.entries()) {
    const skip = reasonToSkip(phase, options, open.layout);
    const progress = (detail?: string): void =>
      onProgress?.({ phase: phase.name, index, total: phases.length, detail });
    const remarks: string[] = [];
    if (index === 0 && cycle.discarded.length > 0)
      remarks.push(`${counted(cycle.discarded.length, "outdated proposal")} left the queue, to be made afresh.`);
    if (!skip && !signal?.aborted) progress();
    // Lets the host deliver progress, and a request to cancel.
    await breathe();
    const reason = signal?.aborted ? "The cycle was cancelled." : skip;
    const context = cycle.contextFor(phase.name, (text) => remarks.push(text), progress);
    const before = { effort: effort(), proposed: cycle.proposed.length };
    const result: PhaseResult = reason ? { status: "skipped", reason } : await attempt(phase, context);
    const made = cycle.proposed.slice(before.proposed);
    if (made.length > 0 || effort() > before.effort || result.journal || result.reachedCap)
      work.set(phase.name, { proposals: made, lines: result.journal });
    reports.push({
      name: phase.name,
      status: result.status,
      reason: await redact(result.reason),
      remarks: await Promise.all(remarks.map(redact)),
    });
    if (!dryRun) await cycle.save();
  }

  const cancelled = signal?.aborted ?? false;
  const proposals = cycle.proposed.flatMap((id) => cycle.intake.pending.get(id) ?? []);
  let report: CycleReport = {
    ran: true,
    id: cycle.id,
    at: cycle.at,
    cancelled,
    dryRun,
    model: options.model?.label ?? null,
    phases: reports,
    proposed: proposals.length,
    proposals: proposals.map(({ id, kind, title }) => ({ id, kind, title })),
    pending: cycle.intake.pending.size,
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
  if (around) {
    const hasFailed = around.hasFailed || reports.some(({ status }) => status === "failed");
    await cycle.save({ succeeded: !cancelled && !hasFailed });
    const vouched = [...cycle.intake.pending.values()].filter(({ obvious, qa }) => obvious || qa);
    const ids = new Set(cancelled ? [] : [...proposals, ...vouched].map(({ id }) => id));
    const busy = [...(options.unsaved ?? []), ...carried.changes.map(({ path }) => path)];
    const accepted = await around.accept({ ids, busy });
    if (!cancelled) await around.share(cycle.id);
    report = around.added(report, accepted);
    open.state.write(`local/journal/${cycle.id}.json`, report);
    open.state.writeText(`local/journal/${cycle.id}.md`, journalOf(report, await journalAccount(open, options, work)));
  }
  return report;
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

export async function candidates(open: OpenBrain): Promise<Candidate[]> {
  const context = phaseView(open);
  return (await Promise.all(PHASES.map((phase) => phase.candidates?.(context) ?? []))).flat();
}
