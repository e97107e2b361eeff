import { Refusal } from "../base/refusal";
import { dream } from "./dream/dream";
import { refreshIndexes } from "./indexes/refresh";
import { backfill } from "./knowledge/backfill";
import { consolidate } from "./knowledge/consolidate";
import { mine } from "./knowledge/mine";
import { replay } from "./knowledge/replay";
import { health, sync } from "./quality/health";
import { withQuality } from "./quality/review";
import { selfCheck } from "./quality/self-check";
import { type CycleScope, isNarrowed, type Phase } from "./shared/phase";
import { mindingStores } from "./stores/phases";
import { dedupe } from "./tasks/dedupe";
import { maintain } from "./tasks/maintain";
import { misfiled } from "./tasks/misfiled";
import { refile } from "./tasks/refile";
import { sweep } from "./tasks/sweep";
import { verifyStale } from "./tasks/verify-stale";
import { prune } from "./tidy/prune";
import { reconcile } from "./tidy/reconcile";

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
