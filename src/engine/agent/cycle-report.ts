import type { OpenBrain } from "../open/open-brain";
import type { AgentReport } from "../types/agent";
import type { CycleReport } from "../types/engine";
import { LARGEST_PAGE, SharedBrain } from "./shared-brain";

const IN_JOURNAL = "The person can read why in the cycle's journal.";

/** A phase's own sentences may name any note, so the agent gets only names, counts, and why calls to it failed. */
export function reportFor(open: OpenBrain, report: CycleReport): AgentReport {
  const pending = new SharedBrain(open).pending();
  const ids = new Set(report.proposals.map(({ id }) => id));
  const made = pending.filter(({ id }) => ids.has(id));
  return {
    status: report.cancelled ? "stopped" : "finished",
    id: report.id,
    phases: report.phases.map(({ name, status }) => ({ name, status })),
    failures: (report.failures ?? []).map((each) => (each.kind ? each : { ...each, message: IN_JOURNAL })),
    proposed: made.length,
    proposals: made.slice(0, LARGEST_PAGE).map(({ id, kind, title }) => ({ id, kind, title })),
    pending: pending.length,
    read: new Set(open.shared.only(report.read).map(({ source }) => source)).size,
    leftOut: open.shared.only(report.leftOut).length,
    reachedCap: report.phases.some(({ reachedCap }) => reachedCap),
  };
}
