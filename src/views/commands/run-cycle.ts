import * as vscode from "vscode";
import { counted } from "../../base/wording";
import type { CycleReport, CycleScope, Progress } from "../../engine/types/engine";
import type { ModelPort } from "../../model/port";
import { plain } from "../../server/text";
import { agree, connectedDestinations } from "../consent";
import { acceptedWords, failureWords, logCycle } from "../cycle-words";
import { type Actions, tell } from "../messages";
import { chosenModel } from "../models/chosen-model";
import { agreedFolders, askForFolders, usualPlaces } from "../transcript-folders";
import { scopeLine } from "./choose-scope";
import { maySend, showDryRun } from "./outgoing";
import type { Review } from "./subject";

/** Runs a cycle with progress per phase and Cancel. Gives nothing if it was called off before it began. */
export async function runCycle(review: Review, scope: CycleScope = {}): Promise<CycleReport | undefined> {
  const { session, context, engine } = review;
  if (!scope.notes && !scope.only) await offerTranscripts(review);
  const model = await chosenModel(context.secrets);
  const rehearse = (): Promise<CycleReport | undefined> => withProgress(review, { ...scope, dryRun: true }, model);
  if (model && !scope.dryRun && !(await maySend(review, model, rehearse))) return undefined;
  if (!scope.dryRun) await agree(context.globalState, engine.root, connectedDestinations(engine.setup));
  session.log.info(scopeLine(scope));
  const report = await withProgress(review, scope, model);
  await session.refresh();
  if (!report) return undefined;
  logCycle(report, session.log);
  if (report.dryRun && !report.cancelled) await showDryRun(review, report);
  else {
    if (report.pending > 0) await vscode.commands.executeCommand("sleepCycle.queue.focus");
    announce(report);
  }
  return report;
}

/** Once for each brain, as soon as there is a folder to offer. */
export async function offerTranscripts({ context, engine, session }: Review): Promise<void> {
  if (agreedFolders(context.globalState, engine.root) || usualPlaces(context, engine.root).length === 0) return;
  await askForFolders(context, engine.root);
  await session.reopen();
}

async function withProgress(
  { engine }: Review,
  scope: CycleScope,
  model: ModelPort | undefined,
): Promise<CycleReport | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title: plain(scopeLine(scope)), cancellable: true };
  return vscode.window.withProgress(options, (bar, token) => {
    let filled = 0;
    const onProgress = ({ phase, index, total, detail }: Progress): void => {
      const share = (100 * index) / total;
      const message = plain(`${phase} (${index + 1} of ${total})${detail ? `: ${detail}` : ""}`);
      bar.report({ message, increment: share - filled });
      filled = share;
    };
    return engine.run({ scope, model, token, onProgress });
  });
}

function announce(report: CycleReport): void {
  const { proposed, before, projected } = report;
  const made = proposed === 0 ? "Nothing new to propose." : `${counted(proposed, "new proposal")}.`;
  const found = `${made} ${acceptedWords(report)}`.trim();
  const showLog: Actions = { "Show Log": ["sleepCycle.showLog"] };
  const failures = failureWords(report);
  if (report.cancelled) {
    tell("info", `The cycle was cancelled.${proposed > 0 ? ` ${counted(proposed, "new proposal")} kept.` : ""}`);
  } else if (failures) {
    tell("warning", `${found} ${failures}`, showLog);
  } else {
    const gain = projected.score > before.score ? ` Accepting all takes health to ${projected.score}%.` : "";
    const actions: Actions = {
      ...(report.pending > 0 ? { Review: ["sleepCycle.next"] } : {}),
      ...(report.model === null ? { "Connect a Model": ["sleepCycle.connectModel"] } : {}),
      "Open Journal": ["sleepCycle.openJournal"],
    };
    tell("info", `${found}${gain}${report.model === null ? " No model was used." : ""}`, actions);
  }
}
