// The Messages, Chat Completions and Responses APIs on the loopback interface.
// It imports no test framework, so scripts can use it too.
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { respondAsOpenAi, respondAsResponses } from "./loopback-openai";

interface Extras {
  /** `input` leaves out `cached`, as the API does. `null` reports no usage, as some local servers do. */
  usage?: { input: number; output: number; cached?: number } | null;
  thinking?: string;
  /** Answers a streaming request with plain JSON, drops the connection half way, or ends with an error event. */
  stream?: "ignored" | "dropped" | "overloaded";
}

export type Reply =
  | ({ answer: unknown } & Extras)
  | ({ toolCalls: { name: string; input: unknown }[] } & Extras)
  | ({ text: string; stopReason?: string } & Extras)
  | { status: number; message: string; code?: string; param?: string }
  | { hang: true };

type Content = string | { type: string; text?: string; content?: Content }[];

export interface LoopbackRequest {
  body: {
    model: string;
    max_tokens: number;
    system?: Content;
    messages: { role: string; content: Content }[];
  } & Record<string, unknown>;
  headers: IncomingHttpHeaders;
  system: string;
  /** The first user message. */
  prompt: string;
  /** Every tool result so far, oldest first. */
  toolResults: string[];
}

export interface Loopback {
  url: string;
  requests: LoopbackRequest[];
  /** The key of every request that had one, whatever its path. */
  keys: string[];
  close(): Promise<void>;
}

const APIS = { "/v1/messages": respond, "/v1/chat/completions": respondAsOpenAi, "/v1/responses": respondAsResponses };

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** `pages` gives the JSON of other paths, such as the list of models, or `null` for an API that the server lacks. With `key`, it takes no other. */
export async function startLoopback(
  reply: (request: LoopbackRequest) => Reply | Promise<Reply>,
  pages: Record<string, object | null> = {},
  key?: string,
): Promise<Loopback> {
  const requests: LoopbackRequest[] = [];
  const keys: string[] = [];
  const server = createServer(async (incoming, response) => {
    try {
      const chunks: Buffer[] = [];
      for await (const chunk of incoming) chunks.push(chunk);
      const [path = ""] = (incoming.url ?? "").split("?");
      const { authorization, "x-api-key": given = authorization?.replace("Bearer ", "") } = incoming.headers;
      keys.push(...(given ? [String(given)] : []));
      if (key && given !== key) return fail(response, 401, "Wrong key");
      if (pages[path]) return send(response, 200, pages[path]);
      const answer = APIS[path];
      if (!answer || pages[path] === null) return fail(response, 404, `No route ${incoming.url}`);

      const request = toRequest(JSON.parse(Buffer.concat(chunks).toString("utf8")), incoming.headers);
      const number = requests.push(request);
      answer(response, request, await reply(request), number);
    } catch (error) {
      fail(response, 400, `The script threw: ${error}`);
    }
  });
  // Codex tries a WebSocket first, and falls back to HTTP on this status.
  server.on("upgrade", (_, socket) => socket.end("HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n"));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    keys,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function toRequest(body: LoopbackRequest["body"], headers: IncomingHttpHeaders): LoopbackRequest {
  const messages = body.messages ?? (body.input as LoopbackRequest["body"]["messages"]);
  const from = (role: string) => messages.filter((message) => message.role === role);
  const blocks = messages.flatMap(({ content = "" }) => (typeof content === "string" ? [] : content));
  const results = [...blocks.filter(({ type }) => type === "tool_result"), ...from("tool")];
  return {
    body,
    headers,
    system: textOf(
      body.system ?? (body.instructions as string) ?? (from("system")[0] ?? from("developer")[0])?.content,
    ),
    prompt: textOf(from("user")[0]?.content),
    toolResults: results.map(({ content }) => textOf(content)),
  };
}

function textOf(content: Content = ""): string {
  return typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("\n\n");
}

function respond(response: ServerResponse, { body }: LoopbackRequest, reply: Reply, number: number): void {
  if ("hang" in reply) return;
  if ("status" in reply) {
    fail(response, reply.status, reply.message, reply.code);
    return;
  }
  const content: Block[] = reply.thinking ? [{ type: "thinking", thinking: reply.thinking, signature: "signed" }] : [];
  let stopReason = "end_turn";
  if ("toolCalls" in reply) {
    content.push(
      ...reply.toolCalls.map((call, index) => ({ type: "tool_use", id: `toolu_${number}_${index}`, ...call })),
    );
    stopReason = "tool_use";
  } else if ("answer" in reply) {
    content.push({ type: "text", text: JSON.stringify(reply.answer) });
  } else {
    content.push({ type: "text", text: reply.text });
    stopReason = reply.stopReason ?? stopReason;
  }
  const count = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
  const { usage = { input: count([body.system, body.messages]), output: Math.min(count(content), body.max_tokens) } } =
    reply;
  const message = {
    id: `msg_${number}`,
    type: "message",
    role: "assistant",
    model: body.model,
    content,
    stop_reason: stopReason,
    stop_sequence: null,
    usage: usage
      ? { input_tokens: usage.input, output_tokens: usage.output, cache_read_input_tokens: usage.cached ?? 0 }
      : undefined,
  };
  if (body.stream && reply.stream !== "ignored") stream(response, message, reply.stream);
  else send(response, 200, message);
}

type Block = { type: string } & Record<string, unknown>;

function stream(
  response: ServerResponse,
  message: { content: Block[]; stop_reason: string; usage?: object },
  fault: Extras["stream"],
): void {
  const { content, stop_reason, usage } = message;
  const emit = (type: string, data: object = {}): void => {
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  emit("message_start", {
    message: { ...message, content: [], stop_reason: null, usage: usage && { ...usage, output_tokens: 0 } },
  });
  for (const [index, block] of content.entries()) {
    const [content_block, deltas] = inPieces(block);
    emit("content_block_start", { index, content_block });
    for (const delta of deltas) emit("content_block_delta", { index, delta });
    emit("content_block_stop", { index });
  }
  if (fault === "overloaded") emit("error", { error: { type: "overloaded_error", message: "Overloaded" } });
  if (!fault) {
    emit("message_delta", { delta: { stop_reason, stop_sequence: null }, usage });
    emit("message_stop");
  }
  response.end();
}

function inPieces(block: Block): [start: Block, deltas: object[]] {
  const halves = (type: string, key: string, text: string): object[] =>
    [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].map((half) => ({ type, [key]: half }));
  if (block.type === "text") return [{ ...block, text: "" }, halves("text_delta", "text", String(block.text))];
  if (block.type === "tool_use") {
    return [{ ...block, input: {} }, halves("input_json_delta", "partial_json", JSON.stringify(block.input))];
  }
  const signature = { type: "signature_delta", signature: block.signature };
  return [
    { ...block, thinking: "", signature: "" },
    [...halves("thinking_delta", "thinking", String(block.thinking)), signature],
  ];
}

function fail(response: ServerResponse, status: number, message: string, code?: string): void {
  const error = { type: ERROR_TYPES[status] ?? "api_error", message, details: code && { error_code: code } };
  // This is how a subscription's limit is told from a key's.
  if (code === "usage_limit_reached") {
    response.setHeader("anthropic-ratelimit-unified-status", "rejected");
    response.setHeader("anthropic-ratelimit-unified-representative-claim", "five_hour");
  }
  send(response, status, { type: "error", error });
}

function send(response: ServerResponse, status: number, body: object): void {
  // The SDK obeys `retry-after-ms`, which keeps its retries quick.
  response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" });
  response.end(JSON.stringify(body));
}
