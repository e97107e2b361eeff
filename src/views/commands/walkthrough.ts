import * as vscode from "vscode";
import { modelSettings } from "../models/model-settings";
import type { Session } from "../session";

/** The editor ticks a step only when its context changes, so those that are done already are ticked here. */
export async function openWalkthrough(extension: string, session: Session): Promise<void> {
  const walkthrough = `${extension}#start`;
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", walkthrough);
  const { state } = session;
  const hasRun = state.status === "ready" && state.lastRun !== null;
  const decisions = hasRun ? await (await session.engine)?.request("sleepCycle/history", {}) : [];
  const steps = {
    brain: state.status === "ready",
    model: modelSettings().provider !== "none",
    run: hasRun,
    review: Boolean(decisions?.length),
  };
  for (const [step, isDone] of Object.entries(steps)) {
    // The command is not part of the stable API, and a missing tick does no harm.
    if (isDone)
      await vscode.commands
        .executeCommand("welcome.markStepComplete", `${walkthrough}#${step}`)
        .then(undefined, () => undefined);
  }
}
