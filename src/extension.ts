import * as vscode from "vscode";
import { registerCommands } from "./views/commands/register";
import { DashboardPanel } from "./views/dashboard";
import { DiffTabs } from "./views/diffs/diff-tabs";
import { registerDraftLenses } from "./views/diffs/draft-lenses";
import { createHealthTree } from "./views/health-tree";
import { createHistoryTree } from "./views/history-tree";
import { mcpServersOf, registerMcpProvider } from "./views/mcp-provider";
import { Pages } from "./views/pages";
import { createQueueTree } from "./views/queue-tree";
import { Round } from "./views/round";
import { Schedule } from "./views/schedule";
import { type BrainState, Session } from "./views/session";
import { createStatusBar } from "./views/status-bar";

/** What other extensions, and the editor suite, can read. */
export interface SleepCycleApi {
  state(): BrainState;
  /** The language server's process id, while a brain is open. */
  serverProcess(): Promise<number | undefined>;
  /** What the editor is given to start for its agents. */
  mcpServers(): Promise<vscode.McpStdioServerDefinition[]>;
  /** Does now what the timer does at its next tick. */
  checkSchedule(): Promise<void>;
}

let active: Session | undefined;

/** Awaits nothing: tabs restored after a reload need their file system at once (microsoft/vscode#99040). */
export function activate(context: vscode.ExtensionContext): SleepCycleApi {
  const log = vscode.window.createOutputChannel("Sleep Cycle", { log: true });
  const session = new Session(context, log);
  const tabs = new DiffTabs(session);
  const round = new Round();
  const pages = new Pages(session);
  const queueTree = createQueueTree(session, round);
  const history = createHistoryTree(session);
  const dashboard = new DashboardPanel(context.extensionUri, session);
  const schedule = new Schedule(context, session);
  context.subscriptions.push(
    schedule,
    registerMcpProvider(context, session),
    log,
    tabs,
    queueTree.view,
    history.view,
    dashboard,
    pages.register(),
    registerDraftLenses(session),
    createHealthTree(session),
    createStatusBar(session),
  );
  registerCommands({ context, session, tabs, round, pages, queueTree }, history, dashboard);
  session.openEvidentBrain();
  active = session;
  return {
    state: () => session.state,
    serverProcess: async () => (await session.engine)?.api.processId(),
    mcpServers: () => mcpServersOf(context, session),
    checkSchedule: () => schedule.check(),
  };
}

export async function deactivate(): Promise<void> {
  await active?.close();
}
