/** Offers the open brain to the editor's agents, through the bundled command line's `mcp`. */
import * as vscode from "vscode";
import type { Session } from "./session";

/** None without a brain, or without the workspace's trust. */
export async function mcpServersOf(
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

export function registerMcpProvider(context: vscode.ExtensionContext, session: Session): vscode.Disposable {
  // Some forks of the editor lack this API.
  if (typeof vscode.lm?.registerMcpServerDefinitionProvider !== "function") return vscode.Disposable.from();
  return vscode.lm.registerMcpServerDefinitionProvider("sleepCycle.brain", {
    onDidChangeMcpServerDefinitions: session.onDidSetUp,
    provideMcpServerDefinitions: () => mcpServersOf(context, session),
  });
}
