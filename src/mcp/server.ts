import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { GetPromptResult } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../package.json";
import type { EngineOptions } from "../engine";
import { openAgentEngine } from "../engine/agent";
import { INSTRUCTIONS, SLEEP_PROMPT } from "./sleep-prompt";
import { addProposingTools, addReadingTools } from "./tools";

/** Serves until standard input closes. A brain that cannot be opened is refused before the first message. */
export async function serve(options: EngineOptions): Promise<void> {
  const engine = openAgentEngine(options);
  await engine.check();
  const server = new McpServer({ name: "sleep-cycle", title: "Sleep Cycle", version }, { instructions: INSTRUCTIONS });
  addReadingTools(server, engine);
  addProposingTools(server, engine);
  server.registerPrompt(
    "sleep",
    { description: "Run a sleep cycle: turn new notes and transcripts into cited knowledge, and tidy the tasks." },
    async (): Promise<GetPromptResult> => ({
      messages: [{ role: "user", content: { type: "text", text: SLEEP_PROMPT + (await engine.steering()) } }],
    }),
  );
  await server.connect(new StdioServerTransport());
}
