/** Health as it travels to the extension host. A save changes a few findings of thousands, and only those are sent. */
import { byMetric, type HealthFinding, type Metric } from "../brain/health/metrics";
import type { HealthReport } from "../engine/types/engine";

/** `added` takes the place of what stood from `start` up to `end`. */
interface Splice {
  readonly start: number;
  readonly end: number;
  readonly added: readonly HealthFinding[];
}

export interface HealthChanges extends Omit<HealthReport, "findings"> {
  /** The id of the report that these changes lead to. */
  readonly edition: string;
  /** Whether the splices apply to empty lists, rather than to the edition that was asked about. */
  readonly isWhole: boolean;
  readonly splices: Readonly<Record<Metric, Splice>>;
}

/** The report that one end last sent or received, with the id by which both ends know it. */
export interface Edition {
  readonly edition: string;
  readonly report: HealthReport;
}

export function changesBetween(before: Edition | undefined, { edition, report }: Edition): HealthChanges {
  const { findings, ...rest } = report;
  const splices = byMetric((metric) => spliceBetween(before?.report.findings[metric] ?? [], findings[metric]));
  return { ...rest, edition, isWhole: !before, splices };
}

export function withChanges(
  before: Edition | undefined,
  { edition, isWhole, splices, ...rest }: HealthChanges,
): Edition {
  const findings = byMetric((metric) => {
    const held = before && !isWhole ? before.report.findings[metric] : [];
    const { start, end, added } = splices[metric];
    return held.slice(0, start).concat(added, held.slice(end));
  });
  return { edition, report: { ...rest, findings } };
}

function spliceBetween(before: readonly HealthFinding[], after: readonly HealthFinding[]): Splice {
  const shorter = Math.min(before.length, after.length);
  let [start, tail] = [0, 0];
  while (start < shorter && isSame(before[start], after[start])) start++;
  while (start + tail < shorter && isSame(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  return { start, end: before.length - tail, added: after.slice(start, after.length - tail) };
}

function isSame(a: HealthFinding | undefined, b: HealthFinding | undefined): boolean {
  if (!a || !b) return false;
  const isSamePlace = a.path === b.path && a.start === b.start && a.end === b.end;
  return isSamePlace && a.title === b.title && a.detail === b.detail && a.normal === b.normal;
}
