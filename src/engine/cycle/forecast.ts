/** What a catch-up would take, worked out with no model. */

import { counted } from "../../base";
import { phasesFor, reasonToSkip } from "../../phases";
import type { Backlog, CycleScope } from "../../phases/shared/phase";
import type { OpenBrain } from "../open/open-brain";
import { phaseView } from "./cycle";

/** The figures are estimates for the whole backlog. `summary` gives them in words, and says how far the cap goes. */
export interface Forecast extends Backlog {
  readonly summary: string;
}

export async function forecast(open: OpenBrain, scope: CycleScope = {}): Promise<Forecast> {
  const { catchUp = Number.POSITIVE_INFINITY } = scope;
  const context = phaseView(open, { ...scope, catchUp });
  const total = { sources: 0, requests: 0, tokens: 0, decisions: 0 };
  for (const phase of phasesFor(scope).filter((each) => !reasonToSkip(each, scope, open.layout))) {
    const backlog = await phase.backlog?.(context);
    for (const key of Object.keys(total) as (keyof Backlog)[]) total[key] += backlog?.[key] ?? 0;
  }
  const share = Math.min(1, catchUp / total.tokens);
  const tokens = Number(total.tokens.toPrecision(2)).toLocaleString("en");
  const whole = `Reading ${counted(total.sources, "unread source")} takes about ${counted(total.requests, "request")} and ${tokens} tokens, and leaves you roughly ${counted(total.decisions, "decision")}.`;
  const part = ` The cap covers about ${Math.floor(share * 100)}% of that, the most promising first.`;
  return { ...total, summary: total.sources === 0 ? "No source is unread." : whole + (share < 1 ? part : "") };
}
