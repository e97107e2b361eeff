import { Refusal } from "../brain/refusal";
import { backfill } from "../phases/backfill";
import { consolidate } from "../phases/consolidate";
import { dedupe } from "../phases/dedupe";
import { dream } from "../phases/dream";
import { health } from "../phases/health";
import { maintain } from "../phases/maintain";
import { mine } from "../phases/mine";
import { misfiled } from "../phases/misfiled";
import type { CycleScope, Phase } from "../phases/phase";
import { prune } from "../phases/prune";
import { withQuality } from "../phases/quality/review";
import { reconcile } from "../phases/reconcile";
import { refile } from "../phases/refile";
import { refreshIndexes } from "../phases/refresh-indexes";
import { replay } from "../phases/replay";
import { selfCheck } from "../phases/self-check";
import { mindingStores } from "../phases/stores/phases";
import { sweep } from "../phases/sweep";
import { sync } from "../phases/sync";
import { isNarrowed } from "../phases/tasks/focus";
import { verifyStale } from "../phases/verify-stale";

/** Each phase in its place, with the words by which a focus asks for it. */
const ORDER: readonly (readonly [Phase, RegExp])[] = [
  [health, /health/],
  [backfill, /transcript|session|summar/],
  [mine, /transcript|session|knowledge|\bmin(e|ing)\b/],
  [replay, /replay|knowledge/],
  [consolidate, /consolidat|knowledge|dail(y|ies)|synthes/],
  [reconcile, /reconcil|contradict|knowledge/],
  [prune, /prun|overlap|knowledge/],
  [dream, /dream|pattern|friction/],
  [refreshIndexes, /\bindex/],
  [dedupe, /dedup|duplicat|merg|\btasks? only|graph/],
  [verifyStale, /stale|old tasks|\btasks? only|graph/],
  [misfiled, /misfil|\btasks? only|graph/],
  [sweep, /sweep|orphan|vague|stale knowledge|\btasks? only|graph/],
  [refile, /refil|parent|\btasks? only|graph/],
  [maintain, /maintain|parent|flat|orphan|epic|goal|densif|dependenc|\btasks? only|graph/],
  [withQuality(selfCheck), /check|knowledge/],
  [sync, /sync/],
];
const LEFT_OUT_OF_A_NAP = ["reconcile", "dream"];

export const PHASES: readonly Phase[] = ORDER.map(([phase]) => mindingStores(phase));

/** The phases of one cycle, each with the reason if it is to be skipped. With `only`, the others are not listed. */
export function phasesFor({
  only,
  focus = "",
  mode,
  session,
  notes,
}: CycleScope): { readonly phase: Phase; readonly skip?: string }[] {
  const unknown = only?.find((name) => !PHASES.some((phase) => phase.name === name));
  if (unknown !== undefined)
    throw new Refusal(`There is no phase "${unknown}". The phases are ${PHASES.map(({ name }) => name).join(", ")}.`);
  if (only) return PHASES.filter(({ name }) => only.includes(name)).map((phase) => ({ phase }));

  const asked = isNarrowed(focus)
    ? ORDER.flatMap(([{ name }, words]) => (words.test(focus.toLowerCase()) ? [name] : []))
    : [];
  const skip = (name: string): string | undefined => {
    if (name === "health" || name === "sync" || name === "self-check") return undefined;
    if (mode === "nap" && LEFT_OUT_OF_A_NAP.includes(name)) return "A nap leaves it out.";
    if (session && !["backfill", "mine", "dream"].includes(name)) return "This cycle is for one transcript.";
    if (notes && name !== "consolidate") return "This cycle is for chosen notes.";
    return asked.length > 0 && !asked.includes(name) ? `The focus is "${focus}".` : undefined;
  };
  return PHASES.map((phase) => ({ phase, skip: skip(phase.name) }));
}
