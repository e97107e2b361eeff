/** A cause that makes several phases fail is told once. */

import { groupBy } from "../../base";
import { redact } from "../../model/secrets/redact";
import { type PhaseResult, sortOf } from "../../phases/shared/phase";
import type { CycleReport, PhaseReport } from "../types/engine";

export function withFailures(report: CycleReport): CycleReport {
  const each = report.phases
    .filter(({ status }) => status === "failed")
    .flatMap(({ name, reason, failure }) =>
      (failure?.causes ?? [{ message: reason }]).map((cause) => ({ name, cause })),
    );
  const failures = [...groupBy(each, ({ cause }) => sortOf(cause)).values()].map((alike) => ({
    ...alike[0].cause,
    phases: alike.map(({ name }) => name),
  }));
  return failures.length > 0 ? { ...report, failures } : report;
}

/** The part of a phase's report that says why its calls failed, with no secret in it. */
export async function failureIn({ failure }: PhaseResult): Promise<Pick<PhaseReport, "failure">> {
  if (!failure) return {};
  const causes = await Promise.all(
    failure.causes.map(async (each) => ({ ...each, message: await redact(each.message) })),
  );
  return { failure: { causes, summary: await redact(failure.summary) } };
}
