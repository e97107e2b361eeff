/** How a cycle's report is put into words, alike for a run by hand and a scheduled one. */
import type * as vscode from "vscode";
import { counted } from "../base/wording";
import type { CycleReport } from "../engine/types/engine";

export function logCycle(report: CycleReport, log: vscode.LogOutputChannel): void {
  log.info(`Cycle ${report.id}, with ${report.model ?? "no model"}`);
  for (const { name, status, reason, remarks } of report.phases) {
    log[status === "failed" ? "error" : "info"](`${name} ${status}: ${reason}`);
    for (const remark of remarks) log.info(`  ${remark}`);
  }
  const { calls, inputTokens, outputTokens } = report.usage;
  if (calls > 0) log.info(`${counted(calls, "call")}, ${inputTokens} tokens in and ${outputTokens} out`);
  if (report.reason) log.info(`It was due: ${report.reason}`);
  for (const { id, title, status } of report.accepted ?? []) log.info(`Without review, ${status} ${id}: ${title}`);
  for (const step of report.next) log.info(`Next: ${step}`);
}

/** Empty where no phase failed. */
export function failureWords({ phases }: CycleReport): string {
  return phases
    .flatMap(({ name, status, reason }) => (status === "failed" ? `Phase ${name} failed: ${reason}` : []))
    .join(" ");
}

/** Empty where nothing was accepted without review. */
export function acceptedWords({ accepted = [] }: CycleReport): string {
  const count = accepted.filter(({ status }) => status === "accepted").length;
  return count === 0 ? "" : `${counted(count, "proposal")} accepted automatically; History can undo each.`;
}
