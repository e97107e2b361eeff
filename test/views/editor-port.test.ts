// What every provider must do, asked of the port to the editor's own models, with a stand-in for the editor.
import { expect, it, vi } from "vitest";
import * as vscode from "vscode";
import { editorPort } from "../../src/views/models/editor-port";
import { emptyAnswer } from "../support/answers";
import { daily, makeBrain } from "../support/brain";

vi.mock("vscode", () => ({
  LanguageModelChatMessage: { User: (content) => ({ content }), Assistant: (content) => ({ content }) },
  LanguageModelTextPart: class {
    constructor(readonly value) {}
  },
  LanguageModelToolCallPart: class {},
  LanguageModelToolResultPart: class {},
  LanguageModelError: class extends Error {},
  CancellationTokenSource: class {
    token = { isCancellationRequested: false };
    cancel = () => Object.assign(this.token, { isCancellationRequested: true });
    dispose() {}
  },
}));

const FACT = "The mash tun loses two degrees an hour with its lid on.";
const nothing = (request) => JSON.stringify(emptyAnswer(request));
const throwing =
  (message: string, more = {}) =>
  () => {
    throw Object.assign("code" in more ? new vscode.LanguageModelError(message) : new Error(message), more);
  };

async function cycle(
  reply,
  { settings = {}, signal = undefined, maxInputTokens = 100_000, charactersPerToken = 4 } = {},
) {
  const requests = [];
  const model = editorPort({
    name: "Stand-in",
    vendor: "test",
    maxInputTokens,
    countTokens: async (text) => Math.ceil(text.length / charactersPerToken),
    async sendRequest([first], options, token) {
      requests.push({ system: first.content, body: {}, options, token });
      return { stream: [new vscode.LanguageModelTextPart(await reply(requests.at(-1)))] };
    },
  });
  const { engine } = makeBrain(daily("2026-03-02", FACT), { settings });
  const { phases, ...report } = await engine.run({ only: ["consolidate"], model, signal });
  const said = [phases[0].reason, ...phases[0].remarks].join(" ");
  return { ...report, ...phases[0], said, requests, unread: (await engine.candidates()).length };
}

it("reads a source, and forces no tool call", async () => {
  const { status, unread, requests } = await cycle((request) => `Sure.\n\`\`\`json\n${nothing(request)}\n\`\`\``);
  expect({ status, unread }).toEqual({ status: "done", unread: 0 });
  expect(requests[0].options.toolMode).toBeUndefined();
});

it("names a source that is refused, and asks no second time", async () => {
  const { said, requests } = await cycle(throwing("Response got filtered."));
  expect(said).toMatch(/refused/);
  expect(said).toContain("20260302");
  expect(requests).toHaveLength(1);
});

it.each([
  ["Response too long.", {}, "cut-off"],
  ["Message exceeds token limit.", {}, "too-long"],
  ["400 prompt token count of 9000 exceeds the limit of 8000", {}, "too-long"],
  ["You have used this month's requests.", { name: "ChatQuotaExceeded" }, "no-credit"],
  ["Blocked for making too many requests.", { code: "Blocked" }, "busy"],
  ["Denied.", { code: "NoPermissions" }, "setup"],
  ["Socket closed.", {}, "unreachable"],
])("leaves a source unread after “%s”", async (message, more, kind) => {
  expect(await cycle(throwing(message, more))).toMatchObject({ status: "failed", unread: 1, failures: [{ kind }] });
});

it("asks once more after bad JSON", async () => {
  let calls = 0;
  expect(await cycle((request) => (calls++ === 0 ? "" : nothing(request)))).toMatchObject({
    status: "done",
    unread: 0,
  });
  const broken = await cycle(() => '{"claims": [');
  expect(broken).toMatchObject({ status: "failed", unread: 1, said: expect.stringContaining("invalid twice") });
  expect(broken.requests).toHaveLength(2);
});

it("gives up on a call that hangs, and tells the editor so", async () => {
  const { failures, requests } = await cycle(() => new Promise(() => {}), { settings: { callSeconds: 1 } });
  expect(failures).toMatchObject([{ kind: "slow" }]);
  expect(requests[0].token.isCancellationRequested).toBe(true);
});

it("stops when it is cancelled", async () => {
  const controller = new AbortController();
  const hang = () => new Promise(() => controller.abort());
  expect(await cycle(hang, { signal: controller.signal })).toMatchObject({ cancelled: true, unread: 1 });
});

it("sends nothing that the cap has no room for", async () => {
  const result = await cycle(nothing, { settings: { tokenCap: 500 } });
  expect(result).toMatchObject({ unread: 1, requests: [], said: expect.stringContaining("cap") });
});

it("takes maxInputTokens as a limit on the input alone, by the model's own count", async () => {
  const { engine } = makeBrain(daily("2026-03-02", FACT));
  const { planned } = await engine.run({ only: ["consolidate"], dryRun: true, model: editorPort({}) });
  const maxInputTokens = planned[0].estimatedTokens + 100;
  expect(await cycle(nothing, { maxInputTokens })).toMatchObject({ status: "done", unread: 0 });
  const dense = await cycle(nothing, { maxInputTokens, charactersPerToken: 1 });
  expect(dense).toMatchObject({ unread: 1, requests: [], failures: [{ kind: "too-long" }] });
});
