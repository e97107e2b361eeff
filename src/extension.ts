import * as vscode from "vscode";
import { registerCommands } from "./views/commands/register";
import { DiffTabs } from "./views/diffs/diff-tabs";
import { createHealthTree } from "./views/health-tree";
import { createQueueTree } from "./views/queue-tree";
import { type BrainState, Session } from "./views/session";
import { createStatusBar } from "./views/status-bar";

/** What other extensions, and the editor suite, can read. */
export interface SleepCycleApi {
  state(): BrainState;
}

let active: Session | undefined;

/** Awaits nothing: tabs restored after a reload need their file system at once (microsoft/vscode#99040). */
export function activate(context: vscode.ExtensionContext): SleepCycleApi {
  const log = vscode.window.createOutputChannel("Sleep Cycle", { log: true });
  const session = new Session(context, log);
  const tabs = new DiffTabs(session);
  context.subscriptions.push(log, tabs, createHealthTree(session), createQueueTree(session), createStatusBar(session));
  registerCommands(context, session, tabs);
  session.openEvidentBrain();
  active = session;
  return { state: () => session.state };
}

export async function deactivate(): Promise<void> {
  await active?.close();
}
