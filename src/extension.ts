/** The extension's entry point. It builds the views and commands, and opens the workspace's brain. */

import * as vscode from "vscode";
import { SendPreview } from "./views/cards/send-preview";
import { registerCommands } from "./views/commands/register";
import { Schedule } from "./views/commands/schedule";
import { DashboardPanel } from "./views/dashboard";
import { DecidedTabs } from "./views/diffs/decided-tabs";
import { DiffTabs } from "./views/diffs/diff-tabs";
import { registerDraftLenses } from "./views/diffs/draft-lenses";
import { registerProposalView } from "./views/diffs/proposal-view";
import { createHealthTree, createStatusBar } from "./views/health";
import { createHistoryTree } from "./views/history-tree";
import { Pages } from "./views/pages";
import { createQueueTree } from "./views/queue-tree";
import { Round } from "./views/review-order";
import { type BrainState, Session } from "./views/session";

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
  const tabs = new DiffTabs(context, session);
  const decidedTabs = new DecidedTabs(context.extensionUri, session);
  const round = new Round();
  const pages = new Pages(session);
  const schedule = new Schedule(context, session);
  const preview = new SendPreview(context.extensionUri, session);
  const queueTree = createQueueTree(session, round, schedule);
  const history = createHistoryTree(session);
  const dashboard = new DashboardPanel(context.extensionUri, session);
  context.subscriptions.push(
    schedule,
    registerMcpProvider(context, session),
    log,
    tabs,
    decidedTabs.register(),
    registerProposalView(context.extensionUri, session, tabs, round),
    queueTree.view,
    history.view,
    dashboard,
    pages.register(),
    registerDraftLenses(session),
    createHealthTree(session),
    createStatusBar(session),
  );
  registerCommands({ context, session, tabs, decidedTabs, round, pages, preview, queueTree }, history, dashboard);
  session.openDetectedBrain();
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

/** Offers the open brain to the editor's agents through the bundled `sleep-cycle mcp`, if the workspace is trusted. */
async function mcpServersOf(
  context: vscode.ExtensionContext,
  session: Session,
): Promise<vscode.McpStdioServerDefinition[]> {
  const setup = (await session.engine)?.setup;
  if (!setup?.trusted) return [];
  const args = [
    ...[context.asAbsolutePath("dist/cli.js"), "mcp", "--brain", setup.root],
    ...Object.entries(setup.settings ?? {}).flatMap(([key, value]) => ["--set", `${key}=${JSON.stringify(value)}`]),
    ...(setup.transcriptFolders ?? []).flatMap((folder) => ["--transcripts", folder]),
  ];
  // The command line would otherwise fall back on $AOPS_SESSIONS, which the person may not have agreed to.
  const env = { ELECTRON_RUN_AS_NODE: "1", AOPS_SESSIONS: "" };
  const { version } = context.extension.packageJSON;
  return [new vscode.McpStdioServerDefinition("Sleep Cycle", process.execPath, args, env, version)];
}

function registerMcpProvider(context: vscode.ExtensionContext, session: Session): vscode.Disposable {
  // Some forks of the editor lack this API.
  if (typeof vscode.lm?.registerMcpServerDefinitionProvider !== "function") return vscode.Disposable.from();
  return vscode.lm.registerMcpServerDefinitionProvider("sleepCycle.brain", {
    onDidChangeMcpServerDefinitions: session.onDidSetUp,
    provideMcpServerDefinitions: () => mcpServersOf(context, session),
  });
}
