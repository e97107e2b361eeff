/** Searches mail and calendar through the user's MCP servers. Imported only when one is configured. */
import { basename } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { clipped, messageOf } from "../../base";
import { redact } from "../../model/secrets/redact";
import type { Correspondence, Enquiry, MailItem } from "../../phases/shared/outside";
import type { Connections, McpServer } from "../types/connections";
import { argumentsFor, itemsIn } from "./mail-shapes";

const TOOL_PAGES = 20;

/** A server that fails or hangs is asked nothing more, and every server is stopped before this returns. */
export async function searchServers(
  connections: Connections,
  enquiries: readonly Enquiry[],
  signal: AbortSignal,
): Promise<Correspondence> {
  const items: MailItem[][] = enquiries.map(() => []);
  const unreachable: string[] = [];
  await Promise.all(
    (connections.mcpServers ?? []).map(async (server, at) => {
      try {
        const found = await searchServer(server, connections, enquiries, signal);
        for (const [place, each] of found.entries()) items[place]?.push(...each);
      } catch (error) {
        const cause = clipped(await redact(messageOf(error)), 200);
        unreachable.push(`MCP server ${at + 1} (${basename(server.command)}) could not be used: ${cause}`);
      }
    }),
  );
  signal.throwIfAborted();
  return { items, unreachable: unreachable.sort() };
}

async function searchServer(
  { command, args = [], env }: McpServer,
  { mailTool = "messages_search", calendarTool = "calendar_list_events", mcpSeconds = 20 }: Connections,
  enquiries: readonly Enquiry[],
  signal: AbortSignal,
): Promise<MailItem[][]> {
  const client = new Client({ name: "sleep-cycle", version: "1" });
  const transport = new StdioClientTransport({ command, args: [...args], env, stderr: "ignore" });
  // The SDK never takes its listener off a signal, so each request gets one of its own.
  const limits = (): { timeout: number; signal: AbortSignal } => ({
    timeout: mcpSeconds * 1000,
    signal: AbortSignal.any([signal]),
  });
  try {
    await client.connect(transport, limits());
    const tools: Tool[] = [];
    let cursor: string | undefined;
    for (let page = 0; page === 0 || (cursor && page < TOOL_PAGES); page++) {
      const listed = await client.listTools({ cursor }, limits());
      tools.push(...listed.tools.filter(({ name }) => name === mailTool || name === calendarTool));
      cursor = listed.nextCursor;
    }
    if (tools.length === 0) throw new Error(`it offers neither ${mailTool} nor ${calendarTool}`);

    const answers = new Map<string, MailItem[]>();
    const found: MailItem[][] = [];
    for (const enquiry of enquiries) {
      const items: MailItem[] = [];
      for (const { name, inputSchema } of tools) {
        const call = { name, arguments: argumentsFor(inputSchema, { ...enquiry, words: await redact(enquiry.words) }) };
        const key = JSON.stringify(call);
        if (!answers.has(key)) {
          const result = await client.callTool(call, undefined, limits());
          const given = itemsIn(result, name === mailTool ? "mail" : "calendar");
          if (result.isError) throw new Error(`${name} failed. ${given[0]?.text ?? ""}`);
          answers.set(key, given);
        }
        items.push(...(answers.get(key) ?? []));
      }
      found.push(items);
    }
    return found;
  } finally {
    await transport.close();
  }
}
