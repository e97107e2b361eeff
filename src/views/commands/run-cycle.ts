import * as vscode from "vscode";
import type { CycleReport, CycleScope } from "../../engine/api";
import type { EngineClient } from "../engine-client";
import { type Actions, tell } from "../messages";
import { chosenModel } from "../models/chosen-model";
import { counted, plain } from "../plain-text";
import type { Session } from "../session";

/** Runs a cycle with progress per phase and Cancel. Gives nothing if it was cancelled before it began. */
export async function runCycle(
  session: Session,
  engine: EngineClient,
  secrets: vscode.SecretStorage,
  scope: CycleScope = {},
): Promise<CycleReport | undefined> {
  const model = await chosenModel(secrets);
  const options = { location: vscode.ProgressLocation.Notification, title: "Sleep Cycle", cancellable: true };
  const report = await vscode.window.withProgress(options, async (bar, token) => {
    let filled = 0;
    try {
      return await engine.run({
        scope,
        model,
        token,
        onProgress: ({ phase, index, total, detail }) => {
          const share = (100 * index) / total;
          const message = plain(`${phase} (${index + 1} of ${total})${detail ? `: ${detail}` : ""}`);
          bar.report({ message, increment: share - filled });
          filled = share;
        },
      });
    } catch (error) {
      if (!token.isCancellationRequested) throw error;
      return undefined;
    }
  });
  await session.refresh();
  if (!report) return undefined;
  record(report, session.log);
  if (report.pending > 0) await vscode.commands.executeCommand("sleepCycle.queue.focus");
  announce(report);
  return report;
}

function record(report: CycleReport, log: vscode.LogOutputChannel): void {
  log.info(`Cycle ${report.id}, with ${report.model ?? "no model"}`);
  for (const { name, status, reason, remarks } of report.phases) {
    log[status === "failed" ? "error" : "info"](`${name} ${status}: ${reason}`);
    for (const remark of remarks) log.info(`  ${remark}`);
  }
  const { calls, inputTokens, outputTokens } = report.usage;
  if (calls > 0) log.info(`${counted(calls, "call")}, ${inputTokens} tokens in and ${outputTokens} out`);
  for (const step of report.next) log.info(`Next: ${step}`);
}

function announce(report: CycleReport): void {
  const { proposed, before, projected } = report;
  const found = proposed === 0 ? "Nothing new to propose." : `${counted(proposed, "new proposal")}.`;
  const showLog: Actions = { "Show Log": ["sleepCycle.showLog"] };
  const failures = report.phases.filter((phase) => phase.status === "failed");
  if (report.cancelled) {
    tell("info", `The cycle was cancelled.${proposed > 0 ? ` ${counted(proposed, "new proposal")} kept.` : ""}`);
  } else if (failures.length > 0) {
    tell(
      "warning",
      `${found} ${failures.map(({ name, reason }) => `Phase ${name} failed: ${reason}`).join(" ")}`,
      showLog,
    );
  } else {
    const gain = projected.score > before.score ? ` Accepting all takes health to ${projected.score}%.` : "";
    if (report.model !== null) tell("info", `${found}${gain}`, showLog);
    else
      tell("info", `${found}${gain} No model was used.`, {
        "Connect a Model": ["sleepCycle.connectModel"],
        ...showLog,
      });
  }
}
