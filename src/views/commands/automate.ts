/** Commands that let more happen without the person. */
import * as vscode from "vscode";
import { Refusal } from "../../base";
import { TRUST_LEVELS, type TrustLevel } from "../../engine/types/automation";
import type { Outcome, TrustReport } from "../../engine/types/engine";
import { plain } from "../../server/text";
import { tell } from "../messages";
import { accept } from "./decide";
import { openMade } from "./review";
import type { ReviewContext } from "./subject";

const SOURCE_QUESTION: vscode.InputBoxOptions = {
  title: "Install GitHub Workflow",
  prompt: "The public git URL that the workflow installs Sleep Cycle from, optionally with #tag, #branch or #commit",
  placeHolder: "https://example.com/you/sleep-cycle.git#v0.1.0",
  ignoreFocusOut: true,
  validateInput: (text) => (/^https:\/\/\S+\/\S+$/.test(text.trim()) ? undefined : "Give it as https://host/path."),
};

/** Shows how often the person and QA agreed. The next level is a button only where that record supports it. */
export async function showTrust({ engine }: ReviewContext): Promise<TrustReport> {
  const report = await engine.api.trust();
  const { level, offer, reason } = report;
  const message = plain(`Trust level ${level}: ${TRUST_LEVELS[level] ?? "unknown"}. ${reason}`);
  if (offer === undefined) tell("info", message);
  else void offerLevel(message, offer);
  return report;
}

async function offerLevel(message: string, level: TrustLevel): Promise<void> {
  const raise = `Use Level ${level} for Every Brain`;
  if ((await vscode.window.showInformationMessage(message, raise)) !== raise) return;
  await vscode.workspace
    .getConfiguration("sleepCycle.automation")
    .update("trust", level, vscode.ConfigurationTarget.Global);
}

export async function acceptPassed(review: ReviewContext): Promise<Outcome[]> {
  const passed = review.session.queue.filter(({ qa, outdated }) => qa?.passed && outdated === undefined);
  if (passed.length === 0) throw new Refusal("Nothing in the queue has passed QA.");
  const ids = passed.map(({ id }) => id);
  return accept(review, ids);
}

export async function installWorkflow(review: ReviewContext, given?: unknown): Promise<void> {
  const source = typeof given === "string" ? given : await vscode.window.showInputBox(SOURCE_QUESTION);
  if (source === undefined) return;
  await openMade(review, await review.engine.api.proposeWorkflow(source.trim()));
}
