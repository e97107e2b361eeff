import * as vscode from "vscode";
import { counted } from "../base/wording";
import { plain } from "../server/text";
import type { BrainState, Session } from "./session";

/** Graph health and the pending count. Hidden while no brain is open. */
export function createStatusBar(session: Session): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left, 0);
  item.name = "Sleep Cycle";
  item.command = "workbench.view.extension.sleepCycle";
  session.onDidChange((state) => {
    if (state.status === "closed") return item.hide();
    const { text, tooltip } = summary(state);
    item.text = text;
    item.tooltip = `Sleep Cycle: ${tooltip}`;
    item.accessibilityInformation = { label: item.tooltip, role: "button" };
    item.show();
  });
  return item;
}

function summary(state: BrainState): { text: string; tooltip: string } {
  if (state.status === "failed") return { text: "$(warning) Sleep Cycle", tooltip: plain(state.message) };
  if (state.status !== "ready") return { text: "$(loading~spin) Sleep Cycle", tooltip: "reading the brain" };
  const { score, notes } = state.health.figures;
  const text = `$(pulse) Health ${score}%`;
  const tooltip = `graph health ${score}% over ${counted(notes, "note")} (${state.health.layout} layout)`;
  if (!vscode.workspace.isTrusted) return { text, tooltip };
  const pending = state.queue.length;
  return { text: `${text} · ${pending} pending`, tooltip: `${tooltip}, ${counted(pending, "proposal")} to review` };
}
