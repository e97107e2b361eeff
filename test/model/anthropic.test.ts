import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import * as z from "zod";
import type { ModelRequest } from "../../src/model/port";
import { anthropic } from "../../src/model/providers/anthropic";
import type { Values } from "../../src/model/providers/provider";
import { createJudge } from "../../src/model/session";
import { startLoopback } from "../support/loopback";

const apiKey = "key-for-the-loopback";
const { signal } = new AbortController();
const good = { answer: { n: 2 } };
const request: ModelRequest = {
  tier: "routine",
  system: "Count.",
  messages: [{ role: "user", text: "one two" }],
  tools: [],
  schema: { type: "object" },
  maxTokens: 30_000,
};

async function connect(reply: Parameters<typeof startLoopback>[0], options: Values = {}) {
  const server = await startLoopback(reply);
  onTestFinished(server.close);
  return { ...server, port: await anthropic.open({ key: apiKey, url: server.url, ...options }) };
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});

describe("requests", () => {
  it.each([undefined, "ignored"] as const)("reads a reply and its usage (stream: %s)", async (stream) => {
    const { port, requests } = await connect(() => ({ ...good, stream, usage: { input: 10, cached: 90, output: 5 } }));
    expect(await port.send(request, signal)).toMatchObject({
      text: '{"n":2}',
      tokens: { inputTokens: 100, cachedTokens: 90, outputTokens: 5 },
    });
    expect(requests[0]?.body).toMatchObject({
      system: [{ cache_control: { type: "ephemeral" } }],
      output_config: { format: { type: "json_schema", schema: request.schema } },
    });
    expect(requests[0]?.system).toContain('{"type":"object","additionalProperties":false}');
  });

  it.each([
    [{}, ["claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6"]],
    [{ model: "m" }, ["m", "m", "m"]],
    [{ model: "m", strongModel: "s" }, ["m", "m", "s"]],
  ])("picks models from %j", async (options, models) => {
    const { port, requests } = await connect(() => good, options);
    for (const tier of ["cheap", "routine", "strong"] as const) await port.send({ ...request, tier }, signal);
    expect(requests.map(({ body }) => body.model)).toEqual(models);
  });

  it.each(["", apiKey])("takes no credential from the environment (key %j)", async (key) => {
    vi.stubEnv("ANTHROPIC_API_KEY", "inherited");
    vi.stubEnv("ANTHROPIC_AUTH_TOKEN", "inherited");
    vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "X-Gateway: inherited\nAuthorization: inherited");
    const { port, requests } = await connect(() => good, { key });
    expect(await port.send(request, signal)).toMatchObject({ outcome: "replied" });
    expect(JSON.stringify(requests)).not.toContain("inherited");
    expect(requests[0]?.headers.authorization).toBe(key ? `Bearer ${key}` : undefined);
  });

  it("names the workspace only where one is set", async () => {
    vi.stubEnv("ANTHROPIC_WORKSPACE_ID", "inherited");
    for (const workspace of [undefined, "wrkspc_1"]) {
      const { port, requests } = await connect(() => good, { workspace });
      await port.send(request, signal);
      expect(requests[0]?.headers["anthropic-workspace-id"]).toBe(workspace);
    }
  });

  it("accepts a base URL that ends in /v1", async () => {
    const { url } = await connect(() => good);
    expect(await (await anthropic.open({ key: apiKey, url: `${url}/v1/` })).send(request, signal)).toMatchObject({
      outcome: "replied",
    });
  });

  it("takes a judge through tools and a correction, on a server that reports no usage", async () => {
    const toolCalls = [{ name: "read", input: { path: "a.md" } }];
    const script = [{ toolCalls, thinking: "Look first." }, { text: "" }, { text: 'Here: {"n":2}' }];
    const { port, requests } = await connect(({ body }) => ({
      ...script[(body.messages.length - 1) / 2],
      usage: null,
    }));
    const judge = createJudge({
      port,
      tier: "routine",
      tokenCap: 1e5,
      concurrency: 2,
      maxToolRounds: 1,
      maxFailures: 3,
      dryRun: false,
      signal,
    });
    const tools = [{ name: "read", description: "Reads.", input: z.object({ path: z.string() }), run: JSON.stringify }];
    const judgement = await judge.ask({
      purpose: "count",
      system: "Count.",
      prompt: "a.md",
      schema: z.object({ n: z.number() }),
      tools,
    });

    expect(judgement).toEqual({ outcome: "answered", ...good });
    expect(requests[2]?.body.messages.slice(1, 4)).toMatchObject([
      {
        content: [
          { type: "thinking", thinking: "Look first.", signature: "signed" },
          { type: "tool_use", id: "toolu_1_0", ...toolCalls[0] },
        ],
      },
      { content: [{ tool_use_id: "toolu_1_0", content: expect.stringContaining('{"path":"a.md"}') }] },
      { content: "(no answer)" },
    ]);
    expect(requests.map(({ body }) => body.tool_choice)).toEqual([undefined, { type: "none" }, { type: "none" }]);
    expect(judge.usage.inputTokens).toBeGreaterThan(0);
  });
});

describe("failures", () => {
  const failed = (words: string, permanent = false) => ({
    outcome: "failed",
    message: expect.stringContaining(words),
    permanent,
  });

  it.each([
    ["max_tokens", "cut off"],
    ["refusal", "refused"],
    ["pause_turn", "paused"],
    ["model_context_window_exceeded", "context window"],
    ["schema_enforcement_failed", "required form"],
    ["server_timeout", "server_timeout"],
  ])("explains the stop reason %s and keeps its usage", async (stopReason, words) => {
    const { port } = await connect(() => ({ text: '{"n', stopReason, usage: { input: 7, output: 3 } }));
    expect(await port.send(request, signal)).toMatchObject({
      ...failed(words),
      tokens: { inputTokens: 7, outputTokens: 3 },
    });
  });

  it.each([
    [307, "redirected", true, 1],
    [400, "rejected the request", false, 1],
    [401, "rejected the API key", true, 1],
    [402, "no credit", true, 1],
    [403, "may not use", true, 1],
    [404, "model id", true, 1],
    [413, "too large", false, 1],
    [429, "rate limit", false, 3],
    [500, "internal error", false, 3],
    [504, "timed out", false, 3],
    [529, "overloaded", false, 3],
  ])("explains status %i without the key", async (status, words, permanent, attempts) => {
    const { port, requests } = await connect(() => ({ status, message: `Not with ${apiKey}.` }));
    const reply = await port.send(request, signal);
    expect(reply).toMatchObject(failed(words, permanent));
    expect(JSON.stringify(reply)).not.toContain(apiKey);
    expect(requests).toHaveLength(attempts);
  });

  it.each([
    ["dropped", "broke off", 7],
    ["overloaded", "is overloaded", 3 * 7],
  ] as const)("counts a stream that is %s", async (stream, words, inputTokens) => {
    const { port } = await connect(() => ({ ...good, stream, usage: { input: 7, output: 3 } }));
    expect(await port.send(request, signal)).toMatchObject({
      ...failed(words),
      tokens: { inputTokens, outputTokens: expect.toSatisfy((count) => count > 0) },
    });
  });

  it("explains a dead server", async () => {
    const { port, close } = await connect(() => good);
    await close();
    expect(await port.send(request, signal)).toMatchObject(failed("ECONNREFUSED"));
  });

  it("explains a server that is no Messages API", async () => {
    vi.stubGlobal("fetch", async () => new Response("<html>Welcome</html>"));
    const { port } = await connect(() => good);
    expect(await port.send(request, signal)).toMatchObject(failed("check the base URL"));
  });

  it("cancels a call that hangs", async () => {
    const controller = new AbortController();
    const { port } = await connect(() => {
      controller.abort();
      return { hang: true };
    });
    expect(await port.send(request, controller.signal)).toEqual(failed("cancelled"));
  });

  it.each([
    [{ url: "not a url" }, "http://"],
    [{ key: "two\nlines" }, "Enter it again"],
  ])("refuses the setting %j", async (options, words) => {
    const { port, requests } = await connect(() => good, options);
    expect(await port.send(request, signal)).toEqual(failed(words, true));
    expect(requests).toEqual([]);
  });
});
