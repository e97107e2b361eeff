/** Where each brain's text may go. The editor keeps the answers, never a file. */
import type * as vscode from "vscode";
import type { BrainSetup } from "../server/protocol";

function keyOf(root: string): string {
  return `sleepCycle.sendsTo:${root}`;
}

export function hasAgreed(memory: vscode.Memento, root: string, destination: string): boolean {
  return memory.get<string[]>(keyOf(root), []).includes(destination);
}

export async function agree(memory: vscode.Memento, root: string, destinations: readonly string[]): Promise<void> {
  const fresh = destinations.filter((each) => !hasAgreed(memory, root, each));
  if (fresh.length > 0) await memory.update(keyOf(root), [...memory.get<string[]>(keyOf(root), []), ...fresh]);
}

/** What gets a brain's words besides the model. The settings serve every brain; a run by hand agrees for one. */
export function connectedDestinations({ connections = {} }: BrainSetup): string[] {
  const { embeddings, mcpServers = [] } = connections;
  const host = embeddings && URL.canParse(embeddings.url) ? new URL(embeddings.url).host : undefined;
  return [
    ...(host ? [`the embeddings endpoint at ${host}`] : []),
    ...mcpServers.map(({ command }) => `the MCP server ${command}`),
  ];
}
