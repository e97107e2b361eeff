import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import type { ModelRequest } from "../../src/model/port";
import { openai } from "../../src/model/providers/openai";
import { startLoopback } from "../support/loopback";

const { signal } = new AbortController();
const good = { answer: { n: 2 } };
const request: ModelRequest = {
  tier: "routine",
  system: "Count.",
  messages: [{ role: "user", text: "one two" }],
  tools: [{ name: "read", description: "Reads.", input: { type: "object" } }],
  schema: { type: "object" },
  maxTokens: 16_000,
};

async function connect(reply: Parameters<typeof startLoopback>[0], values = {}, pages = {}) {
  const server = await startLoopback(reply, pages);
  onTestFinished(server.close);
  return { ...server, port: await openai.open({ url: server.url, model: "small", ...values }) };
}

afterEach(() => vi.unstubAllEnvs());

it.each([undefined, "ignored"] as const)("reads tool calls and usage (stream: %s)", async (stream) => {
  const toolCalls = ["a.md", "b.md"].map((path) => ({ name: "read", input: { path } }));
  const { port } = await connect(() => ({ toolCalls, stream, usage: { input: 10, cached: 90, output: 5 } }));
  expect(await port.send(request, signal)).toMatchObject({
    toolCalls,
    tokens: { inputTokens: 100, cachedTokens: 90, outputTokens: 5 },
  });
});

it.each(["", "/", "/v1", "/v1/", "/v1/chat/completions"])("takes a base URL that ends in %j", async (end) => {
  const { url } = await connect(() => good);
  const port = await openai.open({ url: url + end, model: "small" });
  expect(await port.send(request, signal)).toMatchObject({ text: '{"n":2}' });
});

it.each(["", "key-for-the-loopback"])("takes no credential from the environment (key %j)", async (key) => {
  for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "inherited");
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Gateway: inherited");
  const { port, requests } = await connect(() => good, { key });
  await port.send(request, signal);
  expect(JSON.stringify(requests)).not.toContain("inherited");
  expect(requests[0]?.headers.authorization).toBe(key ? `Bearer ${key}` : undefined);
});

const rejected = (message: string, more = {}) => ({ status: 400, message, ...more });
it.each([
  ["tools", (body) => body.tools && rejected("small does not support tools"), ["response_format", "max_tokens"]],
  ["a schema", (body) => body.response_format && rejected("Unknown field"), ["tools", "max_tokens"]],
  ["either", (body) => (body.tools || body.response_format) && rejected("Unknown field"), ["max_tokens"]],
  [
    "the old name of the limit",
    (body) => body.max_tokens && rejected("Unsupported", { code: "unsupported_parameter", param: "max_tokens" }),
    ["tools", "response_format", "max_completion_tokens"],
  ],
  [
    "a high limit",
    (body) => body.max_tokens > 4096 && rejected("Too large", { param: "max_tokens" }),
    ["tools", "response_format", "max_tokens"],
  ],
])("works with a server that does not take %s, and finds that out once", async (_, objection, kept) => {
  const { port, requests } = await connect(({ body }) => objection(body) || good);
  expect(await port.send(request, signal)).toMatchObject({ text: '{"n":2}' });
  const tried = requests.length;
  await port.send(request, signal);
  expect(requests).toHaveLength(tried + 1);
  const { body, system } = requests[tried];
  expect(["tools", "response_format", "max_tokens", "max_completion_tokens"].filter((key) => body[key])).toEqual(kept);
  expect(system).toContain('{"type":"object"');
});

it("gives the first error where no simpler request helps, and goes on asking in full", async () => {
  let isBroken = true;
  const { port, requests } = await connect(() => (isBroken ? rejected(`Fault ${requests.length}`) : good));
  expect(await port.send(request, signal)).toMatchObject({ message: expect.stringContaining("Fault 1") });
  isBroken = false;
  await port.send(request, signal);
  expect(requests.at(-1)?.body).toHaveProperty("tools");
});

it.each([
  [
    "vLLM",
    {
      "/v1/models": {
        data: [
          { id: "big", max_model_len: 1 },
          { id: "small", max_model_len: 8192 },
        ],
      },
    },
  ],
  ["OpenRouter", { "/v1/models": { data: [{ id: "small", context_length: 8192 }] } }],
  ["llama.cpp", { "/props": { default_generation_settings: { n_ctx: 8192 } } }],
  ["LM Studio", { "/api/v0/models": { data: [{ id: "small", loaded_context_length: 8192 }] } }],
  [
    "Ollama",
    { "/api/version": { version: "0.20.0" }, "/api/ps": { models: [{ name: "small:latest", context_length: 8192 }] } },
  ],
])("learns the context window from %s", async (_, pages) => {
  const { port } = await connect(() => good, {}, pages);
  expect(await port.contextTokens?.(signal)).toBe(8192);
});

it("never repeats a password in the address", async () => {
  const port = await openai.open({ url: "http://me:hunter2@127.0.0.1:9", model: "small" });
  const said = JSON.stringify([port.label, await port.send(request, signal)]);
  expect(said).toContain("no user name or password");
  expect(said).not.toContain("hunter2");
});

it.each([
  ["", "Set OPENAI_API_KEY"],
  ["key-for-the-loopback", "Set a valid key"],
])("says what mends a 401 (key %j)", async (key, advice) => {
  const { port } = await connect(() => ({ status: 401, message: "Who are you?" }), { key });
  expect(await port.send(request, signal)).toMatchObject({ message: expect.stringContaining(advice) });
});
