/** Runs a cycle by hand: asks for any consent that it needs, shows its progress, and announces the result. */

import * as vscode from "vscode";
import { counted } from "../../base";
import type { CycleReport, CycleScope, Progress } from "../../engine/types/engine";
import { plain } from "../../server/text";
import { amountOf, SAFEGUARDS } from "../cards/send-preview";
import { agree, connectedDestinations, hasAgreed } from "../consent";
import type { Sending } from "../engine-client";
import { type Actions, tell } from "../messages";
import { chosenModel } from "../models/chosen-model";
import type { BrainState } from "../session";
import { acceptedWords, buttonsFor, CONNECT, failureNotice, logCycle } from "../wording";
import { scopeLine } from "./choose-scope";
import { focusQueue } from "./review";
import type { ReviewContext } from "./subject";

const SEND = "Send";
const SHOW = "Show Exact Text";
const JOURNAL: Actions = { "Open Journal": ["sleepCycle.openJournal"] };
const STOPPED = "The cycle has stopped sending, because you changed where text may go or what may be read.";

/** Gives nothing if the cycle was called off before it began. */
export async function runCycle(review: ReviewContext, scope: CycleScope = {}): Promise<CycleReport | undefined> {
  const { session, context, engine } = review;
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
  if (report.dryRun && !report.cancelled) showPreview(review, scope, report);
  else {
    if (report.pending > 0) await focusQueue(review);
    announce(report, session.state);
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

function announce(report: CycleReport, state: BrainState): void {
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
  } else if (report.whyNothing) {
    const hasTranscripts = state.status === "ready" && state.circumstances?.transcripts !== undefined;
    const causes = report.whyNothing.filter(({ isAside }) => !isAside || hasTranscripts);
    const remedies = buttonsFor(causes);
    const actions = Object.keys(remedies).length > 0 ? remedies : JOURNAL;
    tell("info", [found, ...causes.map(({ text }) => text)].join(" "), actions);
  } else {
    const gain =
      (projected.score ?? 0) > (before.score ?? 100) ? ` Accepting all takes health to ${projected.score}%.` : "";
    const actions: Actions = {
      ...(report.pending > 0 ? { Review: ["sleepCycle.next"] } : {}),
      ...(report.model === null ? CONNECT : {}),
      ...JOURNAL,
    };
    tell("info", `${found}${gain}${report.model === null ? " No model was used." : ""}`, actions);
  }
}

/** Opens a dry run as a page. Its button agrees to the model that the page names, and runs that cycle in earnest. */
function showPreview(review: ReviewContext, scope: CycleScope, report: CycleReport): void {
  const { preview, context, engine } = review;
  preview.show(report, connectedDestinations(engine.setup), async () => {
    if (report.model !== null) await agree(context.globalState, engine.root, [report.model]);
    await runCycle(review, { ...scope, dryRun: false });
  });
}

/** Asks for consent once for each brain and model. A dry run of the same cycle shows what would be sent. */
async function maySend(review: ReviewContext, scope: CycleScope, sending: Sending): Promise<boolean> {
  const { context, engine, session } = review;
  const { model } = sending;
  if (!model || hasAgreed(context.globalState, engine.root, model.label)) return true;
  const report = await withProgress(review, { ...scope, dryRun: true }, sending);
  if (!report || report.cancelled) return false;
  const question = plain(`Send text from ${session.described} to ${model.label}?`);
  const allowed = (session.state.status === "ready" && session.state.transcripts) || 0;
  const said =
    allowed > 0 ? [`It may include what was said in the ${counted(allowed, "session")} that you have allowed.`] : [];
  const amount = amountOf(report, connectedDestinations(engine.setup));
  const detail = [plain(engine.root), ...said, amount, SAFEGUARDS].join("\n\n");
  const answer = await vscode.window.showInformationMessage<string>(question, { modal: true, detail }, SEND, SHOW);
  if (answer === SHOW) showPreview(review, scope, report);
  if (answer === SEND) await agree(context.globalState, engine.root, [model.label]);
  return answer === SEND;
}
