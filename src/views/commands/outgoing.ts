/** What would leave the machine, shown before it first does. */
import * as vscode from "vscode";
import { counted } from "../../base/wording";
import type { CycleReport } from "../../engine/types/engine";
import type { ModelPort } from "../../model/port";
import { plain } from "../../server/text";
import { agree, hasAgreed } from "../consent";
import type { Review } from "./subject";

const SEND = "Send";
const SHOW = "Show Exact Text";

function amountOf({ planned }: CycleReport): string {
  const tokens = planned.reduce((sum, each) => sum + each.estimatedTokens, 0);
  return `${counted(planned.length, "request")}, about ${counted(tokens, "token")}`;
}

/** Opens a dry run as a page: what it would propose, and each request after redaction. */
export async function showDryRun({ pages }: Review, report: CycleReport): Promise<void> {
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

/** Asks once for each brain and destination. `rehearse` is the same cycle as a dry run. */
export async function maySend(
  review: Review,
  model: ModelPort,
  rehearse: () => Promise<CycleReport | undefined>,
): Promise<boolean> {
  const memory = review.context.globalState;
  if (hasAgreed(memory, review.engine.root, model.label)) return true;
  const report = await rehearse();
  if (!report || report.cancelled) return false;
  const question = plain(`Send text from this brain to ${model.label}?`);
  const detail = [
    `This cycle starts with ${amountOf(report)}. The model may then search and read other notes.`,
    "Secrets are redacted, and private notes are never sent. Later cycles send without asking.",
  ].join("\n\n");
  let answer: string | undefined = await vscode.window.showInformationMessage(
    question,
    { modal: true, detail },
    SEND,
    SHOW,
  );
  if (answer === SHOW) {
    await showDryRun(review, report);
    // Not modal this time, so that the page can be read first.
    answer = await vscode.window.showWarningMessage(question, SEND, "Cancel");
  }
  if (answer === SEND) await agree(memory, review.engine.root, [model.label]);
  return answer === SEND;
}
