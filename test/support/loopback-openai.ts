// The loopback server's replies in the forms of OpenAI's two APIs.
import type { ServerResponse } from "node:http";
import type { LoopbackRequest, Reply } from "./loopback";

const FINISH = { end_turn: "stop", max_tokens: "length", refusal: "content_filter" };

const json = { "content-type": "application/json", "retry-after-ms": "1" };
const count = (value) => Math.ceil(JSON.stringify(value).length / 4);
const contentOf = (reply: Reply) =>
  "answer" in reply ? JSON.stringify(reply.answer) : "text" in reply ? reply.text : "";

function fail(response: ServerResponse, { status, code, ...error }) {
  response.writeHead(status, json).end(JSON.stringify({ error: { ...error, code, type: code } }));
}

/** The Responses API, as far as Codex needs it. */
export function respondAsResponses(response: ServerResponse, { system, prompt }: LoopbackRequest, reply: Reply) {
  if ("hang" in reply) return;
  if ("status" in reply) return fail(response, reply);
  const emit = (type: string, data: object) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const end = (type: string, more: object) => emit(type, { response: { id: "response", ...more } });
  const text = contentOf(reply);
  const stop = "text" in reply && reply.stopReason;
  const { input, output } = reply.usage ?? { input: count([system, prompt]), output: count(text) };
  const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
  const content = [stop === "refusal" ? { type: "refusal", refusal: "No." } : { type: "output_text", text }];
  response.writeHead(200, { "content-type": "text/event-stream" });
  end("response.created", {});
  emit("response.output_item.done", { item: { type: "message", role: "assistant", id: "message", content } });
  if (reply.stream === "overloaded")
    end("response.failed", { error: { code: "server_is_overloaded", message: "Overloaded" } });
  else if (stop === "max_tokens")
    end("response.incomplete", { usage, incomplete_details: { reason: "max_output_tokens" } });
  else end("response.completed", { usage });
  response.end();
}

export function respondAsOpenAi(response: ServerResponse, { body }: LoopbackRequest, reply: Reply, number: number) {
  if ("hang" in reply) return;
  if ("status" in reply) return fail(response, reply);
  const content = contentOf(reply);
  const calls = ("toolCalls" in reply ? reply.toolCalls : []).map(({ name, input }, index) => ({
    index,
    id: `call_${number}_${index}`,
    function: { name, arguments: JSON.stringify(input) },
  }));
  const finish_reason = calls.length > 0 ? "tool_calls" : FINISH[("text" in reply && reply.stopReason) || "end_turn"];
  const { usage: counts = { input: count(body.messages), output: Math.min(count(content), body.max_tokens) } } = reply;
  const usage = counts && {
    prompt_tokens: counts.input + (counts.cached ?? 0),
    completion_tokens: counts.output,
    prompt_tokens_details: { cached_tokens: counts.cached ?? 0 },
  };
  if (reply.stream === "ignored") {
    const choices = [{ message: { content, tool_calls: calls }, finish_reason }];
    response.writeHead(200, json).end(JSON.stringify({ choices, usage }));
    return;
  }

  const emit = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`);
  const delta = (piece) => emit({ choices: [{ delta: piece }] });
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const half of [content.slice(0, content.length >> 1), content.slice(content.length >> 1)])
    delta({ content: half });
  for (const { index, id, function: called } of calls) {
    delta({ tool_calls: [{ index, id, function: { name: called.name, arguments: called.arguments.slice(0, 3) } }] });
    delta({ tool_calls: [{ index, function: { arguments: called.arguments.slice(3) } }] });
  }
  if (reply.stream === "overloaded") emit({ error: { code: 503, message: "Overloaded" } });
  if (!reply.stream) {
    emit({ choices: [{ delta: {}, finish_reason }] });
    emit({ choices: [], usage });
    response.write("data: [DONE]\n\n");
  }
  response.end();
}
