/** Runs a cycle by hand: asks for any consent that it needs, shows its progress, and announces the result. */

import * as vscode from "vscode";
import { counted } from "../../base";
import type { CycleReport, CycleScope, Progress } from "../../engine/types/engine";
import { plain } from "../../server/text";
import { agree, connectedDestinations, hasAgreed } from "../consent";
import type { Sending } from "../engine-client";
import { type Actions, tell } from "../messages";
import { chosenModel } from "../models/chosen-model";
import { acceptedWords, CONNECT, failureNotice, logCycle } from "../wording";
import { scopeLine } from "./choose-scope";
import { offerTranscripts } from "./choose-sessions";
import { focusQueue } from "./review";
import type { ReviewContext } from "./subject";

const SEND = "Send";
const SHOW = "Show Exact Text";
const STOPPED = "The cycle has stopped sending, because you changed where text may go or what may be read.";

/** Gives nothing if the cycle was called off before it began. */
export async function runCycle(review: ReviewContext, scope: CycleScope = {}): Promise<CycleReport | undefined> {
  const { session, context, engine } = review;
  if (!scope.notes && !scope.only) await offerTranscripts(review);
  const { permission } = session;
  const sending = { permission, model: await chosenModel(context.secrets) };

  if (!scope.dryRun && !(await maySend(review, scope, sending))) return undefined;
  if (!scope.dryRun && !permission.aborted)
    await agree(context.globalState, engine.root, connectedDestinations(engine.setup));
  session.log.info(scopeLine(scope));
  const report = await withProgress(review, scope, sending);
  await session.refresh();
  if (!report) return undefined;
  logCycle(report, session.log);
  if (report.dryRun && !report.cancelled) await showDryRun(review, report);
  else {
    if (report.pending > 0) await focusQueue(review);
    announce(report);
  }
  return report;
}

async function withProgress(
  { engine }: ReviewContext,
  scope: CycleScope,
  sending: Sending,
): Promise<CycleReport | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title: plain(scopeLine(scope)), cancellable: true };
  const report = await vscode.window.withProgress(options, (bar, token) => {
    let filled = 0;
    const onProgress = ({ phase, index, total, detail }: Progress): void => {
      const share = (100 * index) / total;
      const message = plain(`${phase} (${index + 1} of ${total})${detail ? `: ${detail}` : ""}`);
      bar.report({ message, increment: share - filled });
      filled = share;
    };
    return engine.run({ scope, ...sending, token, onProgress });
  });
  if (sending.permission.aborted && report?.cancelled !== false)
    tell("info", STOPPED, { "Run Sleep Cycle": ["sleepCycle.run"] });
  return report;
}

function announce(report: CycleReport): void {
  const { proposed, before, projected } = report;
  const made = proposed === 0 ? "Nothing new to propose." : `${counted(proposed, "new proposal")}.`;
  const found = `${made} ${acceptedWords(report)}`.trim();
  const showLog: Actions = { "Show Log": ["sleepCycle.showLog"] };
  const failure = failureNotice(report);
  if (report.cancelled) {
    tell("info", `The cycle was cancelled.${proposed > 0 ? ` ${counted(proposed, "new proposal")} kept.` : ""}`);
  } else if (failure) {
    const kept = proposed > 0 ? found : acceptedWords(report);
    tell("warning", `${failure.words} ${kept}`.trim(), { ...failure.actions, ...showLog });
  } else {
    const gain =
      (projected.score ?? 0) > (before.score ?? 100) ? ` Accepting all takes health to ${projected.score}%.` : "";
    const actions: Actions = {
      ...(report.pending > 0 ? { Review: ["sleepCycle.next"] } : {}),
      ...(report.model === null ? CONNECT : {}),
      "Open Journal": ["sleepCycle.openJournal"],
    };
    tell("info", `${found}${gain}${report.model === null ? " No model was used." : ""}`, actions);
  }
}

function amountOf({ planned }: CycleReport): string {
  const tokens = planned.reduce((sum, each) => sum + each.estimatedTokens, 0);
  return `${counted(planned.length, "request")}, about ${counted(tokens, "token")}`;
}

/** Opens a dry run as a page: what it would propose, and each request after redaction. */
async function showDryRun({ pages }: ReviewContext, report: CycleReport): Promise<void> {
  const { model, planned, proposals } = report;
  const parts = [
    "Dry run: nothing was written or sent.",
    model === null ? "No model is connected." : `Would send ${amountOf(report)}, to ${model}.`,
    ...planned.map(({ purpose, text }, index) => `=== Request ${index + 1}: ${plain(purpose)} ===\n\n${text}`),
    `=== Proposed without a model's answer: ${proposals.length} ===`,
    proposals.map(({ title }) => `- ${title}`).join("\n"),
  ];
  await vscode.window.showTextDocument(pages.page("Dry run", `${parts.join("\n\n")}\n`), { preview: false });
}

/** Asks for consent once for each brain and model. A dry run of the same cycle shows what would be sent. */
async function maySend(review: ReviewContext, scope: CycleScope, sending: Sending): Promise<boolean> {
  const { model } = sending;
  const memory = review.context.globalState;
  if (!model || hasAgreed(memory, review.engine.root, model.label)) return true;
  const report = await withProgress(review, { ...scope, dryRun: true }, sending);
  if (!report || report.cancelled) return false;
  const question = plain(`Send text from this brain to ${model.label}?`);
  const detail = [
    `This cycle starts with ${amountOf(report)}. The model may then search and read other notes.`,
    "Secrets are redacted, and private notes are never sent. Later cycles send without asking.",
  ].join("\n\n");
  let answer = await vscode.window.showInformationMessage<string>(question, { modal: true, detail }, SEND, SHOW);
  if (answer === SHOW) {
    await showDryRun(review, report);
    // Not modal this time, so that the page can be read first.
    answer = await vscode.window.showWarningMessage(question, SEND, "Cancel");
  }
  if (answer === SEND) await agree(memory, review.engine.root, [model.label]);
  return answer === SEND;
}
