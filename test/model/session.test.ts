import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { closedSchema } from "../../src/model/json-schema";
import type { Judge } from "../../src/model/judge";
import type { ModelPort } from "../../src/model/port";
import { createJudge, type JudgeOptions } from "../../src/model/session";
import { estimateRequest, estimateTokens } from "../../src/model/spend";
import { scriptedModel } from "../support/scripted-model";

const inquiry = { purpose: "count", system: "Count.", prompt: "one two", schema: z.object({ n: z.number().min(1) }) };
const good = { answer: { n: 2 } };
const answered = { outcome: "answered", ...good };
const tick = () => new Promise((resolve) => setTimeout(resolve, 1));
const tool = (run: () => string) => ({
  name: "read",
  description: "Reads.",
  input: z.object({ path: z.string() }),
  run,
});
const read = { name: "read", input: { path: "a.md" } };

function judgeOn(port: ModelPort | undefined, options: Partial<JudgeOptions> = {}) {
  const { signal } = new AbortController();
  return createJudge({
    port,
    tier: "routine",
    tokenCap: 1e6,
    concurrency: 3,
    maxToolRounds: 2,
    maxFailures: 3,
    dryRun: false,
    signal,
    ...options,
  });
}

const askMany = (judge: Judge, count: number, extra = {}) =>
  Promise.all(Array.from({ length: count }, () => judge.ask({ ...inquiry, ...extra })));

describe("answers", () => {
  it.each([
    '```json\n{"n": 2}\n```',
    'Sure {name}, see [1] and [[a]]: {"n": 2, "note": "a } \\" b"} Done.',
    '<think>maybe {"n": 1</think>{"n": 2}',
    'Like {"n": 1}. Mine: {"n": 2}',
  ])("reads %j", async (text) => {
    expect(await judgeOn(scriptedModel(() => ({ text }))).ask(inquiry)).toEqual(answered);
  });

  it("tells the model what was invalid", async () => {
    const model = scriptedModel(({ messages }) => (messages.length === 1 ? { answer: { n: 0 } } : good));
    expect(await judgeOn(model).ask(inquiry)).toEqual(answered);
    expect(model.requests[1]?.messages.at(-1)).toMatchObject({ text: expect.stringContaining("n: Too small") });
  });

  it("takes no part of a broken answer for the whole, and corrects only once", async () => {
    const model = scriptedModel(() => ({ text: '{"items": [{"n": 2}, {"n"' }));
    expect(await judgeOn(model).ask(inquiry)).toMatchObject({
      outcome: "failed",
      message: expect.stringContaining("not valid JSON"),
    });
    expect(model.requests).toHaveLength(2);
  });

  it("narrows a schema to what structured output accepts", () => {
    const toJsonSchema = (schema: z.ZodType) => closedSchema(z.toJSONSchema(schema, { io: "input" }));
    const kinds = [z.object({ kind: z.literal("a") }), z.object({ kind: z.literal("b") })] as const;
    const schema = toJsonSchema(
      z.object({ minimum: z.int().min(1).describe("Size"), choice: z.discriminatedUnion("kind", kinds) }),
    );
    expect(schema).toMatchObject({
      additionalProperties: false,
      properties: { choice: { anyOf: [{ additionalProperties: false }, { additionalProperties: false }] } },
    });
    expect(schema).toHaveProperty("properties.minimum", { type: "integer", description: "Size (minimum: 1)" });
    expect(() => toJsonSchema(z.record(z.string(), z.string()))).toThrow("no records");
  });
});

describe("tools", () => {
  it("sends no secret in system, prompt or result, even where a result is cut", async () => {
    const secret = `ghp_${"q7Zk2Lm9X".repeat(4)}`;
    const model = scriptedModel(({ toolResults }) => (toolResults.length ? good : { toolCalls: [read] }));
    const tools = [tool(() => `${" ".repeat(11_985)}${secret} ${"more ".repeat(9000)}`)];
    await judgeOn(model).ask({ ...inquiry, system: secret, prompt: `export API_KEY=${secret}`, tools });
    expect(JSON.stringify(model.requests)).not.toContain("q7Zk");
    expect(model.requests[1]?.toolResults[0]?.length).toBeLessThan(12_100);
  });

  it("tells the model about its mistakes", async () => {
    const toolCalls = [{ name: "write", input: {} }, { name: "read", input: {} }, ...Array(7).fill(read)];
    const model = scriptedModel(({ toolResults }) => (toolResults.length ? good : { toolCalls }));
    const broken = tool(() => {
      throw new Error("gone");
    });
    expect(await judgeOn(model).ask({ ...inquiry, tools: [broken] })).toEqual(answered);
    const starts = model.requests[1]?.toolResults.map((text) => text.slice(0, 15));
    expect(starts).toEqual([
      "There is no too",
      "Invalid input: ",
      ...Array(6).fill("The tool failed"),
      "Not run: at mos",
    ]);
  });

  it("bounds the rounds", async () => {
    const model = scriptedModel(() => ({ toolCalls: [read] }));
    expect(await judgeOn(model).ask({ ...inquiry, tools: [tool(() => "x")] })).toMatchObject({ outcome: "failed" });
    expect(model.requests.map(({ mustAnswer }) => mustAnswer)).toEqual([false, false, true]);
  });
});

describe("pace and failure", () => {
  it("sends the first call alone, then a few at a time", async () => {
    let running = 0;
    const peaks: number[] = [];
    const model = scriptedModel(async () => {
      running++;
      await tick();
      peaks.push(running--);
      return good;
    });
    expect(await askMany(judgeOn(model), 10)).toEqual(Array(10).fill(answered));
    expect([peaks[0], Math.max(...peaks)]).toEqual([1, 3]);
  });

  it.each([
    [401, 1],
    [500, 3],
  ])("after status %i makes %i calls, then says why it stopped", async (status, calls) => {
    const model = scriptedModel(() => ({ status, message: "No luck." }));
    const judgements = await askMany(judgeOn(model), 20);
    expect(model.requests).toHaveLength(calls);
    expect(judgements[calls]).toMatchObject({
      outcome: "stopped",
      cause: "failures",
      message: expect.stringContaining("No luck."),
    });
  });

  it("counts only failures in a row, a port that throws included", async () => {
    const model = scriptedModel(() => (model.requests.length % 3 ? Promise.reject(new Error("closed")) : good));
    await askMany(judgeOn(model, { concurrency: 1 }), 9);
    expect(model.requests).toHaveLength(9);
  });

  it("cancels calls in flight and waiting, though the port never answers", async () => {
    const controller = new AbortController();
    const model = scriptedModel(() => new Promise(() => controller.abort()));
    const judgements = await askMany(judgeOn(model, { signal: controller.signal }), 4);
    expect(judgements).toMatchObject(Array(4).fill({ cause: "cancelled" }));
    expect(model.requests).toHaveLength(1);
  });
});

describe("the token cap", () => {
  it("holds when every call uses all that it may", async () => {
    const sizes = [fc.nat(40_000), fc.integer({ min: 1, max: 6 }), fc.integer({ min: 500, max: 6000 })] as const;
    const property = fc.asyncProperty(...sizes, async (tokenCap, concurrency, maxTokens) => {
      const model = scriptedModel((request) => ({
        ...good,
        usage: { input: estimateRequest(request), output: request.maxTokens },
      }));
      const judge = judgeOn(model, { tokenCap, concurrency });
      const judgements = await askMany(judge, 90, { maxTokens });
      const spent = judge.usage.inputTokens + judge.usage.outputTokens;
      expect(spent).toBeLessThanOrEqual(tokenCap);
      expect(spent).toBeGreaterThan(tokenCap - 1200);
      expect(judgements).toContainEqual(expect.objectContaining({ cause: "token-cap" }));
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("waits for calls in flight, and estimates what the server does not report", async () => {
    const judge = judgeOn(
      scriptedModel(() => tick().then(() => good)),
      { tokenCap: 20_000 },
    );
    expect(await askMany(judge, 8)).toEqual(Array(8).fill(answered));
    expect(judge.usage.calls).toBe(8);
    expect(Math.min(judge.usage.inputTokens, judge.usage.outputTokens)).toBeGreaterThan(8);
  });

  it("blames the cap, not the model, for a reply that it cut short", async () => {
    const model = scriptedModel(() => ({ text: "{", stopReason: "max_tokens" }));
    expect(await judgeOn(model, { tokenCap: 3000 }).ask(inquiry)).toMatchObject({ cause: "token-cap" });
  });

  it("plans a dry run up to the cap, redacted, and sends nothing", async () => {
    const model = scriptedModel(() => good);
    const judge = judgeOn(model, { dryRun: true, tokenCap: 4000 });
    const judgements = await askMany(judge, 3, { prompt: `password: hunter2\n${"word ".repeat(900)}` });
    expect(judgements).toMatchObject([{ cause: "dry-run" }, { cause: "dry-run" }, { cause: "token-cap" }]);
    expect(judge.planned).toMatchObject(
      Array(2).fill({ purpose: "count", text: expect.stringContaining("password: [REDACTED]") }),
    );
    expect([model.requests.length, judge.usage.calls]).toEqual([0, 0]);
    expect(() => judgeOn(undefined)).toThrow("needs a model");
  });

  it("estimates a token or more for each Chinese character", () => {
    expect(estimateTokens("记忆".repeat(50))).toBeGreaterThanOrEqual(100);
    expect(estimateTokens("word ".repeat(100))).toBeLessThan(150);
  });
});

describe("a prompt that is cut in silence", () => {
  const long = (words: number) => ({ ...inquiry, prompt: "earthenware ".repeat(words) });
  const counting = (count: (tokens: number) => number) => {
    const sizes: number[] = [];
    const port: ModelPort = {
      label: "a server",
      send: async ({ system, messages }) => {
        sizes.push(Math.ceil(JSON.stringify([system, messages]).length / 4));
        const tokens = { inputTokens: count(sizes.at(-1) ?? 0), outputTokens: 5, cachedTokens: 0 };
        return { outcome: "replied", text: '{"n": 2}', toolCalls: [], tokens };
      },
    };
    return { judge: judgeOn(port), sizes };
  };
  const cut = { outcome: "failed", message: expect.stringContaining("read only") };

  it.each([4096, 4090])("shows in a count of %i", async (window) => {
    expect(await counting((tokens) => Math.min(tokens, window)).judge.ask(long(2200))).toMatchObject(cut);
  });

  it("shows in one count for two sizes", async () => {
    const { judge } = counting((tokens) => Math.min(tokens, 5000));
    await judge.ask(long(2000));
    expect(await judge.ask(long(3000))).toMatchObject(cut);
  });

  it("is not taken for a true count of a window's size", async () => {
    const { judge, sizes } = counting((tokens) => 4096 + tokens - (sizes[0] ?? 0));
    expect([await judge.ask(long(2200)), sizes.length]).toEqual([answered, 2]);
  });
});
