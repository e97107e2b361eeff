// Cycles through a real llama.cpp server and a real model, over both of its APIs. The model's claims may be poor, so
// these tests are about the protocol, the limits and the messages.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { local } from "../../src/model/providers/anthropic";
import { openai } from "../../src/model/providers/openai";
import { estimateRequest } from "../../src/model/spend";
import { daily, makeBrain } from "../support/brain";

const { LLAMA_PROGRAM, LLAMA_MODEL } = process.env;
if (!LLAMA_PROGRAM) throw new Error("Run these tests with `npm run test:llama`.");

/** A small model may repeat itself until it is stopped, which takes minutes at the product's own limit. */
const LONGEST_REPLY = 300;
const FACT = "The smokehouse takes six hours to reach sixty degrees.";
const LONG = Array.from({ length: 160 }, (_, at) => `Rack ${at} of trout came out of the smoke at noon.`).join("\n\n");

async function startServer(context: number) {
  const size = ["--ctx-size", String(context), "--parallel", "1", "--threads", "1"];
  const server = spawn(LLAMA_PROGRAM, [
    "--model",
    LLAMA_MODEL,
    ...size,
    "--seed",
    "1",
    "--host",
    "127.0.0.1",
    "--port",
    "0",
  ]);
  const exited = once(server, "exit");
  onTestFinished(async () => void (server.kill("SIGKILL") && (await exited)));
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (log += text));
  const address = () => {
    if (server.exitCode !== null) throw new Error(`The server stopped:\n${log}`);
    return /listening on (http:\S+)/.exec(log)?.[1];
  };
  return vi.waitUntil(address, { timeout: 120_000 });
}

describe.each([
  { api: "Chat Completions", provider: openai },
  { api: "Messages", provider: local },
])("$api", ({ provider }) => {
  async function cycle(context: number, text: string, { settings = {}, only = ["consolidate"] } = {}) {
    const port = await provider.open({ url: await startServer(context), model: "small" });
    const calls = [];
    const send = async (request, signal) => {
      const reply = await port.send({ ...request, maxTokens: Math.min(request.maxTokens, LONGEST_REPLY) }, signal);
      calls.push({ prompt: request.messages[0].text, estimate: estimateRequest(request), ...reply });
      return reply;
    };
    const { engine } = makeBrain(daily("2026-03-02", text), { settings });
    const report = await engine.run({ only: only.length > 0 ? only : undefined, model: { ...port, send } });
    const { status, reason, remarks } = report.phases.find(({ name }) => name === "consolidate");
    const said = [reason, ...remarks].join(" ");
    const each = calls.map(({ estimate, tokens, text, message }) =>
      JSON.stringify({ estimate, ...tokens, text, message }),
    );
    console.log([`${status}: ${said}`, ...each].join("\n"));
    const seen = await port.contextTokens(new AbortController().signal);
    return { calls, status, said, seen, usage: report.usage, unread: (await engine.candidates()).length };
  }

  /** The server took each request whole, and its reply was read, or else rightly found to be cut off. */
  function expectServed(calls, context: number) {
    expect(calls.length).toBeGreaterThan(0);
    for (const { outcome, cause, tokens, estimate } of calls) {
      expect(["replied", "cut-off"]).toContain(cause ?? outcome);
      expect(tokens.inputTokens).toBeGreaterThan(estimate / 3);
      expect(tokens.inputTokens + tokens.outputTokens).toBeLessThan(context);
      expect(tokens.outputTokens).toBeGreaterThan(0);
      if (cause) expect(tokens.outputTokens).toBe(LONGEST_REPLY);
    }
  }

  it("serves a whole cycle", async () => {
    const { calls, status, unread, seen, usage } = await cycle(8192, FACT, { only: [] });
    expect(seen).toBe(8192);
    expectServed(calls, 8192);
    expect(usage.inputTokens).toBe(calls.reduce((sum, { tokens }) => sum + tokens.inputTokens, 0));
    expect(unread).toBe(status === "done" ? 0 : 1);
  });

  it("sends nothing to a context that is too small for any piece", async () => {
    const result = await cycle(512, FACT);
    expect(result).toMatchObject({ calls: [], status: "failed", unread: 1 });
    expect(result.said).toMatch(/no room.*larger context window/);
  });

  it("explains the server's rejection where the setting overstates its context", async () => {
    const result = await cycle(512, FACT, { settings: { contextTokens: 100_000 } });
    expect(result.calls[0]).toMatchObject({ cause: "too-long" });
    expect(result).toMatchObject({ status: "failed", unread: 1 });
    expect(result.said).toMatch(/too large.*512.*larger context window/);
  });

  it("cuts a long source into pieces that fit", async () => {
    const { calls } = await cycle(4096, LONG, { settings: { tokenCap: 7000 } });
    expectServed(calls, 4096);
    expect(calls[0].prompt).toContain("Rack 0 ");
    expect(calls[0].prompt).not.toContain("Rack 159 ");
  });
});
