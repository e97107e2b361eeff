import * as vscode from "vscode";
import { modelSetting } from "../models/chosen-model";
import type { Session } from "../session";

/**
 * The editor ticks a step only when its context changes, so each is first set to how things stand. That also makes
 * the editor load extensions' walkthroughs: asked for one before it has, it opens its own.
 */
export async function openWalkthrough(extension: string, session: Session): Promise<void> {
  const walkthrough = `${extension}#start`;
  const { state } = session;
  const hasRun = state.status === "ready" && state.lastRun !== null;
  const decisions = hasRun ? await (await session.engine)?.api.history() : [];
  const steps = {
    brain: state.status === "ready",
    model: modelSetting("provider") !== "none",
    run: hasRun,
    review: Boolean(decisions?.length),
  };
  for (const [step, isDone] of Object.entries(steps)) {
    const mark = isDone ? "welcome.markStepComplete" : "welcome.markStepIncomplete";
    // These commands are not part of the stable API, and a missing tick does no harm.
    await vscode.commands.executeCommand(mark, `${walkthrough}#${step}`).then(undefined, () => undefined);
  }
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", walkthrough);
}
