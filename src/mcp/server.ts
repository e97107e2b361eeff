/** The MCP server. It offers an agent the tools in the engine's table of methods, and one prompt that runs a cycle. */
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallToolResult, GetPromptResult } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../package.json";
import { type AgentEngine, type EngineOptions, openAgentEngine } from "../engine";
import { METHODS } from "../engine/api";
import type { ModelPort } from "../model/port";
import { INSTRUCTIONS, sleepPrompt } from "./sleep-prompt";

const READS = { readOnlyHint: true, openWorldHint: false };
const CHANGES_STATE = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

/** Serves until standard input closes. A brain that cannot be opened is refused before the first message. */
export async function serve(options: EngineOptions, model?: ModelPort): Promise<void> {
  const engine = openAgentEngine(options, model);
  const briefing = await engine.briefing();
  const server = new McpServer({ name: "sleep-cycle", title: "Sleep Cycle", version }, { instructions: INSTRUCTIONS });
  for (const [key, method] of Object.entries(METHODS.agent)) {
    if (!("tool" in method)) continue;
    const { name, description, changesState, input, inputIn, args } = method.tool;
    const call = engine[key as keyof AgentEngine];
    const annotations = changesState ? { ...CHANGES_STATE, idempotentHint: changesState === true } : READS;
    // The SDK checks the input, and turns a rejection into a tool error that carries its message.
    server.registerTool(
      name,
      { description, inputSchema: input && { ...input, ...inputIn?.(briefing) }, annotations },
      async (given: Record<string, unknown>) => toolResult(await Reflect.apply(call, engine, args(given))),
    );
  }
  server.registerPrompt(
    "sleep",
    { description: "Run a sleep cycle: turn new notes and transcripts into cited knowledge, and tidy up." },
    async (): Promise<GetPromptResult> => {
      const text = `${sleepPrompt(await engine.briefing())}\n\n${await engine.steering()}`.trim();
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    },
  );
  await server.connect(new StdioServerTransport());
}

/** A result goes as JSON. Its `text`, if it has one, follows unescaped, so that a quotation can be copied exactly. */
function toolResult({ text, ...rest }: { readonly text?: string }): CallToolResult {
  const parts = [JSON.stringify(rest), ...(text === undefined ? [] : [text])];
  return { content: parts.map((part) => ({ type: "text", text: part })) };
}
