/** The `health` method. The command calls it here and not through the table, so that it starts without the phases. */

import { withRemedies } from "../brain/health/by-hand";
import { isInterrupted } from "../review/state/state";
import { OpenBrain } from "./open/open-brain";
import type { EngineOptions, HealthReport } from "./types/engine";

export function healthOf(open: OpenBrain): HealthReport {
  const health = withRemedies(open.health(), open.brain);
  const message = "A change is being written or was interrupted. Any other command puts an interrupted one back.";
  const interrupted = isInterrupted(open.state) ? [{ path: ".sleep-cycle", message }] : [];
  return { ...health, problems: [...interrupted, ...health.problems], layout: open.layout.name };
}

export function measureBrain(options: EngineOptions): HealthReport {
  const open = new OpenBrain(options);
  if (open.layout.caveat) open.notice(open.layout.caveat);
  return healthOf(open);
}
