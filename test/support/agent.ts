// An agent that drives a cycle with the official MCP client, on the same scripts as the other models.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { TODAY } from "./brain";
import { cliPath } from "./cli";

export async function connect(root: string, env = {}, today = TODAY) {
  const client = new Client({ name: "test", version: "1" });
  const args = [cliPath(), "mcp", "--brain", root, "--now", today];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  onTestFinished(() => client.close());
  /** The text of every result. */
  const heard: string[] = [];
  const call = async (name: string, input = {}) => {
    const { isError, content } = await client.callTool({ name, arguments: input });
    heard.push(content.map(({ text }) => text).join("\n"));
    return isError ? { error: content[0].text } : { ...JSON.parse(content[0].text), text: content[1]?.text };
  };

  /** The requests that it has answered or refused. */
  const requests = [];
  /** Goes on from a step until the cycle ends, or until `most` requests are answered. */
  async function drive(from, script, most = Number.POSITIVE_INFINITY) {
    let step = from;
    for (let left = most; step.status === "working" || (step.status === "request" && left-- > 0); ) {
      if (step.status === "working") {
        step = await call("next_request");
        continue;
      }
      const { request, instructions: system, schema, tools = [], pages } = step;
      let prompt = step.text;
      for (let page = 2; page <= pages; page++) prompt += (await call("next_request", { page })).text;
      const asked = { system, schema, tools, prompt, toolResults: [] };
      let reply = script(asked);
      for (; reply.toolCalls; reply = script(asked))
        asked.toolResults.push((await call("call_request_tools", { request, calls: reply.toolCalls })).text);
      requests.push(asked);
      step = await (reply.answer ? call("answer_request", { request, ...reply }) : call("refuse_request", { request }));
    }
    return step;
  }
  return { client, call, drive, heard, requests };
}
