import { Refusal } from "../brain/refusal";
import { dreamPhases } from "../phases/dream/phases";
import { health } from "../phases/health";
import { knowledgePhases } from "../phases/knowledge/phases";
import type { CycleScope, Phase } from "../phases/phase";
import { sessionPhases } from "../phases/sessions/phases";
import { mindingStores } from "../phases/stores/phases";
import { sync } from "../phases/sync";
import { isNarrowed } from "../phases/tasks/focus";
import { taskPhases } from "../phases/tasks/phases";
import { upkeepPhases } from "../phases/upkeep/phases";

/** Each phase in its place, with the words by which a focus asks for it. */
const ORDER: Readonly<Record<string, RegExp>> = {
  health: /health/,
  backfill: /transcript|session|summar/,
  mine: /transcript|session|knowledge|\bmin(e|ing)\b/,
  replay: /replay|knowledge/,
  consolidate: /consolidat|knowledge|dail(y|ies)|synthes/,
  reconcile: /reconcil|contradict|knowledge/,
  prune: /prun|overlap|knowledge/,
  dream: /dream|pattern|friction/,
  index: /\bindex/,
  dedupe: /dedup|duplicat|merg|\btasks? only|graph/,
  "verify-stale": /stale|old tasks|\btasks? only|graph/,
  misfiled: /misfil|\btasks? only|graph/,
  sweep: /sweep|orphan|vague|stale knowledge|\btasks? only|graph/,
  refile: /refil|parent|\btasks? only|graph/,
  maintain: /maintain|parent|flat|orphan|epic|goal|densif|dependenc|\btasks? only|graph/,
  "self-check": /check|knowledge/,
  sync: /sync/,
};
const LEFT_OUT_OF_A_NAP = ["reconcile", "dream"];

const available = [health, ...sessionPhases, ...knowledgePhases, ...upkeepPhases, ...taskPhases, ...dreamPhases, sync];

export const PHASES: readonly Phase[] = Object.keys(ORDER).flatMap((name) =>
  available.filter((phase) => phase.name === name).map(mindingStores),
);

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
    ? PHASES.map(({ name }) => name).filter((name) => ORDER[name]?.test(focus.toLowerCase()))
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
