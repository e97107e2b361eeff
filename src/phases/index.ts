/**
 * The phases of a cycle, in the order in which they run. A phase finds something worth changing and proposes it; it
 * cannot write. Each describes itself in its own file: see `Phase` in `shared/phase.ts`.
 */

import { Refusal } from "../base";
import type { Layout } from "../brain/notes/layout";
import { dream } from "./dream/dream";
import { refreshIndexes } from "./indexes/refresh";
import { backfill } from "./knowledge/backfill";
import { consolidate } from "./knowledge/consolidate";
import { mine } from "./knowledge/mine";
import { replay } from "./knowledge/replay";
import { health, sync } from "./quality/health";
import { selfCheck } from "./quality/self-check";
import { rules } from "./rules/rules";
import { type CycleScope, isNarrowed, type Phase } from "./shared/phase";
import { dedupe } from "./tasks/dedupe";
import { maintain } from "./tasks/maintain";
import { misfiled } from "./tasks/misfiled";
import { refile } from "./tasks/refile";
import { sweep } from "./tasks/sweep";
import { verifyStale } from "./tasks/verify-stale";
import { prune } from "./tidy/prune";
import { reconcile } from "./tidy/reconcile";
import { tidy } from "./tidy/tidy";

/** Every phase. To add one, write its file and give it a place here. */
export const PHASES: readonly Phase[] = [
  health,
  tidy,
  backfill,
  mine,
  rules,
  replay,
  consolidate,
  reconcile,
  prune,
  dream,
  refreshIndexes,
  dedupe,
  verifyStale,
  misfiled,
  sweep,
  refile,
  maintain,
  selfCheck,
  sync,
];

/** The phases that a cycle's report lists: all of them, or those named by `only`. */
export function phasesFor({ only }: CycleScope): readonly Phase[] {
  const unknown = only?.find((name) => !PHASES.some((phase) => phase.name === name));
  if (unknown !== undefined)
    throw new Refusal(`There is no phase "${unknown}". The phases are ${PHASES.map(({ name }) => name).join(", ")}.`);
  return only ? PHASES.filter(({ name }) => only.includes(name)) : PHASES;
}

/** Why a phase does not run in this cycle. One that was named by `only` runs wherever the layout lets it. */
export function reasonToSkip(phase: Phase, scope: CycleScope, layout: Layout): string | undefined {
  const lack = phase.needs && layout.lacks[phase.needs];
  if (scope.only) return lack;
  const isTooHeavy = scope.mode === "nap" && layout.isFastMoving && phase.lightest !== "short nap";
  const heavy = isTooHeavy ? "In a memory store a nap only consolidates, prunes and indexes." : undefined;
  return outOfScope(phase, scope) ?? lack ?? heavy;
}

function outOfScope(phase: Phase, { mode, session, notes, focus = "" }: CycleScope): string | undefined {
  const { lightest, scopes = [] } = phase;
  if (mode === "nap" && lightest === "full") return "A nap leaves it out.";
  if (session && !scopes.includes("session")) return "This cycle is for one transcript.";
  if (notes && !scopes.includes("notes")) return "This cycle is for chosen notes.";
  const asked = isNarrowed(focus) ? PHASES.filter((each) => each.focus.test(focus.toLowerCase())) : [];
  const isInFocus = asked.length === 0 || asked.includes(phase) || scopes.includes("any focus");
  return isInFocus ? undefined : `The focus is "${focus}".`;
}
