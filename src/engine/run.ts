import { setImmediate as breathe } from "node:timers/promises";
import { messageOf } from "../brain/refusal";
import { counted } from "../brain/wording";
import { redact } from "../model/redact";
import type { Candidate, Phase, PhaseContext, PhaseResult } from "../phases/phase";
import { withLock } from "../review/store/lock";
import type { CycleReport, PhaseReport, RunOptions } from "./api";
import { Cycle } from "./cycle";
import { journalOf } from "./journal";
import type { OpenBrain } from "./open-brain";
import { PHASES, phasesFor } from "./phase-order";

/** `open` must not have read its notes yet: they are read once the lock is held. */
export async function runCycle(open: OpenBrain, options: RunOptions): Promise<CycleReport> {
  const phases = phasesFor(options);
  if (options.dryRun) return runPhases(open, phases, options);
  return withLock(open.state, "cycle", async () => {
    await open.settle();
    return runPhases(open, phases, options);
  });
}

async function runPhases(
  open: OpenBrain,
  phases: ReturnType<typeof phasesFor>,
  options: RunOptions,
): Promise<CycleReport> {
  const { dryRun = false, signal, onProgress } = options;
  const cycle = new Cycle(open, options);
  const reports: PhaseReport[] = [];
  for (const [index, { phase, skip }] of phases.entries()) {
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
    const result = reason ? { status: "skipped" as const, reason } : await attempt(phase, context);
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
  if (!dryRun) {
    await cycle.save({ succeeded: !cancelled && reports.every(({ status }) => status !== "failed") });
    open.state.write(`local/journal/${cycle.id}.json`, report);
    open.state.writeText(`local/journal/${cycle.id}.md`, journalOf(report));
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
  const cycle = new Cycle(open, { dryRun: true });
  const ignore = (): void => undefined;
  const found = await Promise.all(
    PHASES.map((phase) => phase.candidates?.(cycle.contextFor(phase.name, ignore, ignore)) ?? []),
  );
  return found.flat();
}
