// What every provider must do, seen through a cycle.
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { PROVIDERS } from "../../src/model/providers";
import { pointAgentsAt } from "../support/agents";
import { emptyAnswer } from "../support/answers";
import { daily, makeBrain } from "../support/brain";
import { startLoopback } from "../support/loopback";

const FACT = "The proving drawer holds twelve loaves at a time, and no more.";
const LONG = Array.from({ length: 250 }, (_, at) => `Loaf ${at} of the week rose well on the top shelf.`).join("\n");

describe.each(PROVIDERS)("$name", (provider) => {
  async function cycle(reply, { settings = {}, text = FACT, signal = undefined, pages = {} } = {}) {
    const server = await startLoopback(reply, pages);
    onTestFinished(server.close);
    if (provider.isInstalled) pointAgentsAt(server.url);
    const model = await provider.open({ url: server.url, key: "key-for-the-loopback", model: "small" });
    // A cycle does not wait for a program that it has ended, which may still write to its home.
    const { results } = vi.spyOn(model, "send").mock;
    onTestFinished(async () => void (await Promise.all(results.map(({ value }) => value))));
    const { engine } = makeBrain(daily("2026-03-02", text), { settings });
    const { phases, ...report } = await engine.run({ only: ["consolidate"], model, signal });
    const said = [phases[0].reason, ...phases[0].remarks].join(" ");
    return {
      ...report,
      ...phases[0],
      said,
      requests: server.requests,
      unread: (await engine.candidates()).filter(({ setAside }) => !setAside).length,
    };
  }
  const nothing = (request) => ({ answer: emptyAnswer(request) });

  it("reads a source", async () => {
    const { status, unread, requests, usage } = await cycle(nothing);
    expect({ status, unread }).toEqual({ status: "done", unread: 0 });
    expect(requests[0].prompt).toContain(FACT);
    expect(usage.inputTokens).toBeGreaterThan(100);
  });

  it("names a source that is refused, and asks no second time", async () => {
    const { said, requests, status, unread } = await cycle(() => ({ text: "", stopReason: "refusal" }));
    expect({ status, unread }).toEqual({ status: "done", unread: 0 });
    expect(said).toMatch(/refused/);
    expect(said).toContain("20260302");
    expect(requests).toHaveLength(1);
  });

  it("takes no answer that was cut off", async () => {
    const result = await cycle((request) => ({ text: JSON.stringify(emptyAnswer(request)), stopReason: "max_tokens" }));
    expect(result).toMatchObject({ status: "failed", unread: 1, said: expect.stringContaining("cut off") });
  });

  it("asks once more after bad JSON", async () => {
    let calls = 0;
    const mended = await cycle((request) => (calls++ === 0 ? { text: '{"claims": [' } : nothing(request)));
    expect(mended).toMatchObject({ status: "done", unread: 0 });
    const broken = await cycle(() => ({ text: '{"claims": [' }));
    expect(broken).toMatchObject({ status: "failed", unread: 1, said: expect.stringContaining("invalid twice") });
    expect(broken.requests).toHaveLength(2);
  });

  it("gives up on a call that hangs", async () => {
    const result = await cycle(() => ({ hang: true }), { settings: { callSeconds: 1 } });
    expect(result).toMatchObject({ status: "failed", unread: 1, said: expect.stringContaining("did not answer in") });
  });

  it("stops when it is cancelled", async () => {
    const controller = new AbortController();
    const hang = () => {
      controller.abort();
      return { hang: true };
    };
    expect(await cycle(hang, { signal: controller.signal })).toMatchObject({ cancelled: true, unread: 1 });
  });

  it("sends nothing that the cap has no room for", async () => {
    const result = await cycle(nothing, { settings: { tokenCap: 500 } });
    expect(result).toMatchObject({ unread: 1, requests: [], said: expect.stringContaining("cap") });
    expect(result.status).not.toBe("failed");
  });

  it("tries again after an overload inside a stream", async () => {
    let calls = 0;
    const result = await cycle((request) => ({
      ...nothing(request),
      stream: calls++ === 0 ? "overloaded" : undefined,
    }));
    expect(result).toMatchObject({ status: "done", unread: 0 });
  });

  it("tells a spend limit from a rate limit", async () => {
    const limited = async (code?: string) => (await cycle(() => ({ status: 429, message: "See billing.", code }))).said;
    // Codex passes on only the codes of its own maker.
    if (provider.name !== "codex") expect(await limited("enforced_spend_limit_reached")).toContain("spend limit");
    expect(await limited("insufficient_quota")).toContain("spend limit");
    expect(await limited()).toContain("rate limit");
  });

  it("leaves a source unread where the server cut the prompt in silence", async () => {
    const result = await cycle((request) => ({ ...nothing(request), usage: { input: 2048, output: 5 } }), {
      text: LONG,
    });
    expect(result).toMatchObject({ status: "failed", unread: 1, said: expect.stringContaining("read only 2048") });
  });

  const sawAll = (requests) => LONG.split("\n").every((line) => requests.some(({ prompt }) => prompt.includes(line)));

  it("reads a long source in pieces that fit a small context window", async () => {
    const result = await cycle(nothing, { text: LONG, settings: { contextTokens: 4096 } });
    expect(result).toMatchObject({ status: "done", unread: 0 });
    expect(result.requests.length).toBeGreaterThan(2);
    expect(sawAll(result.requests)).toBe(true);
  });

  it.each([
    ["too long", { status: 400, message: "The prompt is too long for the context window." }],
    ["cut off", { text: '{"claims": [', stopReason: "max_tokens" }],
  ])("tries in halves what was %s", async (_name, failure) => {
    const isSmall = ({ prompt }) => prompt.length < 5000;
    const result = await cycle((request) => (isSmall(request) ? nothing(request) : failure), { text: LONG });
    expect(result).toMatchObject({ status: "done", unread: 0 });
    expect(sawAll(result.requests.filter(isSmall))).toBe(true);
  });

  // An agent's program does not say which server it uses.
  it.skipIf(provider.isInstalled)("sends nothing that the server's context window cannot hold", async () => {
    const result = await cycle(nothing, { pages: { "/props": { default_generation_settings: { n_ctx: 512 } } } });
    expect(result).toMatchObject({ status: "failed", unread: 1, requests: [] });
    expect(result.said).toContain("context window");
  });
});
