// A Messages API on the loopback interface whose model is whoever writes the answer files.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

type Content = string | { type: string; text?: string; name?: string; input?: unknown; content?: Content }[];

interface Body {
  readonly model: string;
  readonly system?: Content;
  readonly messages: readonly { role: string; content: Content }[];
  readonly tools?: readonly { name: string; description: string; input_schema: unknown }[];
  readonly tool_choice?: { type: string };
  readonly output_config?: { format?: { schema?: unknown } };
}

export interface Relay {
  readonly url: string;
  close(): Promise<void>;
}

const POLL_MS = 100;
const POLLS_PER_PING = 100;
/** After this long with no new request, a run can get no further without answers. */
const STALLED_MS = 3000;

/** `onStall` is given the files of the unanswered requests, once the run waits for nothing else. */
export async function startRelay(
  folder: string,
  tell: (message: string) => void,
  onStall?: (requests: string[]) => void,
): Promise<Relay> {
  mkdirSync(folder, { recursive: true });
  const asked = new Set<string>();
  const stall = setTimeout(() => {
    const unanswered = [...asked].filter((stem) => !answerIn(`${stem}.answer.json`));
    if (unanswered.length > 0) onStall?.(unanswered.map((stem) => `${stem}.request.md`));
  }, STALLED_MS).unref();
  const server = createServer(async (incoming, response) => {
    try {
      const chunks: Buffer[] = [];
      for await (const chunk of incoming) chunks.push(chunk);
      if (incoming.url?.split("?")[0] !== "/v1/messages") throw new Error(`There is no route ${incoming.url}.`);
      const body: Body = JSON.parse(Buffer.concat(chunks).toString("utf8"));
      const stem = save(folder, readable(body));
      asked.add(stem);
      stall.refresh();
      await relay(stem, body, response, tell);
    } catch (error) {
      if (!response.headersSent) response.writeHead(400, { "content-type": "application/json" });
      response.end(JSON.stringify({ type: "error", error: { type: "invalid_request_error", message: String(error) } }));
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** Gives the file's path without its ending. An identical request keeps its number, and so its answer. */
function save(folder: string, text: string): string {
  const numbers = readdirSync(folder).flatMap((name) => /^(\d+)\.request\.md$/.exec(name)?.[1] ?? []);
  const same = numbers.find((number) => readFileSync(join(folder, `${number}.request.md`), "utf8") === text);
  const stem = join(folder, same ?? String(Math.max(0, ...numbers.map(Number)) + 1).padStart(3, "0"));
  if (!same) writeFileSync(`${stem}.request.md`, text);
  return stem;
}

function readable({ system, messages, tools = [], tool_choice, output_config }: Body): string {
  const mayCall = tools.length > 0 && tool_choice?.type !== "none";
  const listed = tools.map((tool) => `- ${tool.name}: ${tool.description} ${JSON.stringify(tool.input_schema)}`);
  const sections = [
    ["System", textOf(system)],
    ...messages.map(({ role, content }) => [role === "user" ? "User" : "Assistant", textOf(content)]),
    ["Tools", listed.join("\n") || "None."],
    ["Schema", JSON.stringify(output_config?.format?.schema)],
    [
      "Answer",
      `Write one JSON value that fits the schema to the file with this one's number and the ending .answer.json.${mayCall ? ' To call tools first, write {"toolCalls": [{"name": "…", "input": {…}}]} there instead.' : ""}`,
    ],
  ];
  return sections.map(([heading, text]) => `# ===== ${heading} =====\n\n${text}\n`).join("\n");
}

function textOf(content: Content = ""): string {
  if (typeof content === "string") return content;
  return content
    .map((block) => {
      if (block.type === "tool_use") return `[Calls ${block.name} with ${JSON.stringify(block.input)}]`;
      return block.type === "tool_result" ? `[Tool result]\n${textOf(block.content)}` : (block.text ?? "");
    })
    .join("\n\n");
}

async function relay(stem: string, body: Body, response: ServerResponse, tell: (text: string) => void): Promise<void> {
  const emit = (type: string, data: object = {}): void =>
    void response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  // The stream begins at once and is kept alive, since a client gives up on five silent minutes.
  response.writeHead(200, { "content-type": "text/event-stream" });
  const message = { id: "msg_relay", type: "message", role: "assistant", model: body.model, content: [] };
  emit("message_start", { message });

  const file = `${stem}.answer.json`;
  let answer = answerIn(file);
  if (!answer) tell(`Waiting for ${file}`);
  for (let polls = 1; !answer; polls++) {
    if (response.destroyed) return;
    if (polls % POLLS_PER_PING === 0) {
      emit("ping");
      if (existsSync(file)) tell(`${file} is not valid JSON. Still waiting.`);
    }
    await sleep(POLL_MS);
    answer = answerIn(file);
  }

  const calls = (answer.value as { toolCalls?: { name: string; input: unknown }[] } | null)?.toolCalls;
  const blocks = Array.isArray(calls)
    ? calls.map(({ name, input }, index) => [
        { type: "tool_use", id: `toolu_${body.messages.length}_${index}`, name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input ?? {}) },
      ])
    : [
        [
          { type: "text", text: "" },
          { type: "text_delta", text: JSON.stringify(answer.value) },
        ],
      ];
  for (const [index, [content_block, delta]] of blocks.entries()) {
    emit("content_block_start", { index, content_block });
    emit("content_block_delta", { index, delta });
    emit("content_block_stop", { index });
  }
  emit("message_delta", { delta: { stop_reason: Array.isArray(calls) ? "tool_use" : "end_turn" } });
  emit("message_stop");
  response.end();
}

/** Nothing while the file is missing or half written. */
function answerIn(file: string): { value: unknown } | undefined {
  try {
    return { value: JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, "")) };
  } catch {
    return undefined;
  }
}
