/** Sums the findings up in one figure. It is the product of three shares, so that no kind of fault hides another. */
import { type Findings, METRIC_NAMES, type Metric } from "./metrics";

/** How many sound notes a damaged file outweighs. It weighs most where words may be lost or misread. */
const DAMAGE: Partial<Record<Metric, number>> = {
  conflict_copies: 5,
  conflict_markers: 5,
  unreadable_notes: 3,
  duplicates: 3,
  duplicate_ids: 3,
  empty_notes: 2,
};
/** Many people find their notes by folder or by search, so a note with no links is only in part out of place. */
const ORPHAN = 0.25;
/** At least this share of all notes counts as living. Else two stalled tasks would be a third of a finished backlog. */
const LEAST_LIVING = 0.2;
/** These have a share of their own, or are counted by another metric. */
const NOT_OF_PLACE: readonly Metric[] = ["index_load", "instruction_load", "broken_links", "wanted_pages"];

export interface Scored {
  readonly findings: Findings;
  /** The number of notes. */
  readonly notes: number;
  /** The notes that should have a place: open work, and all else but episodes. */
  readonly living: ReadonlySet<string>;
  /** The paths of the notes in a loop of parents. A finding names only the first of each. */
  readonly looping: readonly string[];
  /** How full the startup file or the instruction files are, in percent. */
  readonly load: number;
}

/** Rounded down, so that 100 means that nothing is wrong. */
export function scoreOf({ findings, notes, living, looping, load }: Scored): number | null {
  if (notes === 0) return null;
  const damaged = new Map<string, number>();
  const misplaced = new Map(looping.filter((path) => living.has(path)).map((path) => [path, 1]));
  for (const metric of METRIC_NAMES) {
    const damage = DAMAGE[metric];
    const [weights, weight] = [damage ? damaged : misplaced, weightOf(metric)];
    for (const { path, normal } of NOT_OF_PLACE.includes(metric) ? [] : findings[metric])
      if (!normal && (damage || living.has(path))) weights.set(path, Math.max(weight, weights.get(path) ?? 0));
  }
  const intact = Math.max(notes - damaged.size, 0);
  const sound = intact / (intact + sum(damaged));
  const placed = 1 - sum(misplaced) / Math.max(living.size, notes * LEAST_LIVING);
  const loaded = 100 / Math.max(load, 100);
  // The small addition makes up for binary fractions, which would round 29 in 100 down to 28.
  return Math.floor(100 * sound * placed * loaded + 1e-9);
}

/** What one finding of a metric weighs. */
export function weightOf(metric: Metric): number {
  return DAMAGE[metric] ?? (metric === "orphan_count" ? ORPHAN : 1);
}

function sum(weights: ReadonlyMap<string, number>): number {
  return [...weights.values()].reduce((total, weight) => total + weight, 0);
}
