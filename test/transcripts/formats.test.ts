import { describe, expect, test } from "vitest";
import {
  codexItem,
  codexMeta,
  copilotRequest,
  copilotSession,
  gemini,
  geminiHeader,
  jsonl,
  keys,
  openclaw,
  openclawHeader,
  read,
  said,
  zstdFrame,
} from "./fixtures";

const EXCHANGE = ["user: Fire", "assistant: Firing"];

describe("Codex", () => {
  const exchange = [codexItem("user", "Fire"), codexItem("assistant", "Firing")];
  const event = (payload: object) => ({ type: "event_msg", payload });

  test("drops context, repeats, compactions and rolled-back turns", async () => {
    const log = jsonl(
      codexMeta(),
      codexItem("developer", "Rules"),
      codexItem("user", "# AGENTS.md instructions\nRules"),
      codexItem("user", "<environment_context>x</environment_context>"),
      event({ type: "user_message", message: "Fire" }),
      codexItem("user", "# Context from my IDE setup:\nkiln.ts\n## My request for Codex:\nFire"),
      exchange[1],
      { type: "compacted", payload: { message: "Summary", replacement_history: [exchange[0]?.payload] } },
      codexItem("user", "Undone"),
      codexItem("assistant", "Undone"),
      event({ type: "thread_rolled_back", num_turns: 1 }),
    );
    expect(await said(log)).toEqual(EXCHANGE);
  });

  test("reads the early format, a log of events alone, and a compressed log", async () => {
    expect(await said(jsonl({ id: "c", instructions: null }, ...exchange.map((item) => item.payload)))).toEqual(
      EXCHANGE,
    );
    const events = [
      event({ type: "user_message", message: "Fire" }),
      event({ type: "agent_message", message: "Firing" }),
    ];
    expect(await said(jsonl(codexMeta(), ...events))).toEqual(EXCHANGE);
    const frames = Buffer.concat([zstdFrame(jsonl(codexMeta())), zstdFrame(jsonl(...exchange))]);
    expect(await said(frames, "a.jsonl.zst")).toEqual(EXCHANGE);
    await expect(read(frames.subarray(0, -9), "a.jsonl.zst")).rejects.toThrow("Zstandard data is damaged");
  });

  test("a fork shares keys although its times differ", async () => {
    const fork = jsonl(codexMeta({ id: "c2" }), codexItem("user", "Fire", 30), codexItem("assistant", "Firing", 30));
    expect(await keys(fork)).toEqual(await keys(jsonl(codexMeta(), ...exchange)));
  });
});

describe("Gemini", () => {
  const messages = [gemini(1, "user", "Fire"), gemini(2, "gemini", "Firing")];

  test("replays replacements and rewinds, and drops commands and referenced files", async () => {
    const log = jsonl(
      geminiHeader,
      gemini(9, "user", "Replaced"),
      { $set: { messages: [gemini(0, "user", "/help")] } },
      gemini(1, "user", [{ text: "Fire" }, { text: "--- Content from referenced files ---" }, { text: "file" }]),
      gemini(2, "gemini", "Fir"),
      gemini(6, "gemini", [{ text: "Thinking", thought: true }]),
      messages[1],
      gemini(3, "info", "Note"),
      gemini(4, "user", "Undone"),
      { $rewindTo: "m3" },
      gemini(5, "user", "/etc/kiln is wrong"),
    );
    expect(await said(log)).toEqual([...EXCHANGE, "user: /etc/kiln is wrong"]);
  });

  test("keeps the turns before a compression", async () => {
    const compressed = [
      gemini(7, "user", "<state_snapshot>x</state_snapshot>"),
      gemini(8, "gemini", "Got it."),
      messages[1],
    ];
    expect(await said(jsonl(geminiHeader, ...messages, { $set: { messages: compressed } }))).toEqual(EXCHANGE);
  });

  test("reads an indented object, even one that is cut short", async () => {
    const text = JSON.stringify({ ...geminiHeader, messages: [...messages, gemini(3, "user", "Lost words")] }, null, 2);
    expect(await said(text, "a.json")).toEqual([...EXCHANGE, "user: Lost words"]);
    const cut = text.slice(0, text.indexOf("words"));
    expect([await said(cut, "a.json"), (await read(cut)).damagedLines]).toEqual([EXCHANGE, 1]);
  });
});

test("OpenClaw: an archive loses its envelope, heartbeats, summaries and abandoned branch", async () => {
  const envelope = 'System: [09:00] Exec done\n\nSender (untrusted metadata):\n```json\n{"id":1}\n```\n\n';
  const log = jsonl(
    openclawHeader,
    openclaw(1, "user", `${envelope}[Mon 2026-03-02 09:00 UTC] Fire`),
    openclaw(2, "assistant", "Abandoned"),
    openclaw(3, "assistant", "[[reply_to_current]] Firing", 1),
    { type: "compaction", id: "e4", parentId: "e3", summary: "Summary" },
    openclaw(5, "user", "Read HEARTBEAT.md if it exists"),
    openclaw(6, "assistant", "HEARTBEAT_OK"),
  );
  expect(await said(log, "o1.jsonl.reset.2026-03-03T00-00-00")).toEqual(EXCHANGE);
});

describe("Copilot", () => {
  test("joins the prose of a response around its references", async () => {
    const reference = { kind: "inlineReference", inlineReference: { path: "/srv/kiln.ts" } };
    const response = [{ value: "See " }, reference, { value: "." }, { kind: "textEditGroup" }, { value: "\n```\n" }];
    const text = JSON.stringify(copilotSession([copilotRequest(1, "Fire", response)]), null, "\t");
    expect(await said(text, "a.json")).toEqual(["user: Fire", "assistant: See kiln.ts."]);
  });

  test("replays mutations, holds back a pending reply and follows no strange path", async () => {
    const start = jsonl(
      { kind: 0, v: copilotSession([{ ...copilotRequest(1, "F", [{ value: "Fir" }]), modelState: { value: 0 } }]) },
      { kind: 1, k: ["requests", 0, "message", "text"], v: "Fire" },
    );
    expect(await said(start)).toEqual(["user: Fire"]);
    const rest = jsonl(
      { kind: 2, k: ["requests", 0, "response"], i: 0, v: [{ value: "Firing" }] },
      { kind: 3, k: ["requests", 0, "modelState"] },
      { kind: 2, k: ["requests"], v: [copilotRequest(2, "Undone", [])] },
      { kind: 2, k: ["requests"], i: 1 },
      { kind: 1, k: ["__proto__", "text"], v: "polluted" },
      { kind: 1, k: ["requests", 4e9], v: {} },
    );
    expect(await said(start + rest)).toEqual(EXCHANGE);
    expect("text" in {}).toBe(false);
  });
});

describe("Markdown", () => {
  test.each([
    "# Chat\n\n## User\n\nFire\n\n---\n\n## Assistant\n\nFiring\n",
    "### 🧑 Human (09:30)\nFire\n### 🤖 Claude (09:31)\nFiring",
    "## User (Turn 1)\nFire\n## Agent (Turn 1)\nFiring\n<details>\n<summary>Tool</summary>\nout\n</details>",
    "#### You said:\nFire\n#### ChatGPT said:\nFiring",
    "**User:** Fire\n\n**Assistant**: Firing\n\n**Tool result:** out",
    "_**User (2026-03-02 09:30Z)**_\n\nFire\n\n_**Agent (model large)**_\n\n<think>hm</think>Firing",
    "System: Rules\nUser: Fire\nGitHub Copilot: Firing\n  ⎿ out\n     more",
    "[09:30] user: Fire\r[09:31] assistant: Firing",
    "---\nuser: ada\n---\nModel: large\n\nUser: Fire\nAI: Firing",
    "**User:** ada\n\n## User\nFire\n## Assistant\nFiring",
  ])("reads %j", async (text) => {
    expect(await said(text, "chat.md")).toEqual(EXCHANGE);
  });

  test("nobody takes the word in code, or in another style", async () => {
    const reply = "```\n## User\n```\nuser: root\n### Response\n200";
    expect(await said(`## User\nFire\n## Assistant\n${reply}`, "a.md")).toEqual(["user: Fire", `assistant: ${reply}`]);
  });

  test("reads Windows-1252", async () => {
    expect(await said(Buffer.from("User: 900 °C\nAI: Café kiln", "latin1"))).toEqual([
      "user: 900 °C",
      "assistant: Café kiln",
    ]);
  });
});
