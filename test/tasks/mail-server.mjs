// A real MCP server: node mail-server.mjs MODE LOG [MAIL_TOOL]. It logs its process id and every call.
import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";

const [mode, log, mailTool = "messages_search"] = process.argv.slice(2);
const record = (entry) => appendFileSync(log, `${JSON.stringify(entry)}\n`);
record({ pid: process.pid });
if (mode.startsWith("hang")) setInterval(() => {}, 1000);

const server = new McpServer({ name: "mail", version: "1" });
const tool = (name, inputSchema, answer) =>
  server.registerTool(name, { inputSchema }, async (input) => {
    record({ name, input });
    if (mode === "hang-call") await new Promise(() => {});
    if (mode === "error") throw new Error("Signed out");
    return { content: [{ type: "text", text: answer(input) }] };
  });
tool(mailTool, { query: z.string() }, ({ query }) =>
  /insurance/.test(query)
    ? JSON.stringify({
        messages: [{ subject: "Your policy", snippet: "We have renewed the kiln insurance.", date: "2026-08-02" }],
      })
    : `No messages found for ${query}`,
);
tool(
  "calendar_list_events",
  { start_date: z.string(), end_date: z.string() },
  () => "2026-09-01 Meet the clay supplier\n2027-03-01 Visit the glaze factory",
);
tool("messages_send", { to: z.string() }, () => "Sent");
if (mode !== "hang-start") await server.connect(new StdioServerTransport());
