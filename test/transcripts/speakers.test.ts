// Who said it: what reaches a model as the person's words, in every format.
import { describe, expect, it } from "vitest";
import { openAgentEngine } from "../../src/engine";
import { sleepPrompt } from "../../src/mcp/sleep-prompt";
import { emptyAnswer } from "../support/answers";
import { daily, makeBrain } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import {
  at,
  claude,
  codexItem,
  codexMeta,
  copilotRequest,
  copilotSession,
  folderOf,
  gemini,
  geminiHeader,
  inEveryFormat,
  jsonl,
  keys,
  openclaw,
  openclawHeader,
  read,
  said,
} from "./fixtures";

/** Mines the files, and gives all that was sent, the turns in it, and the report. */
async function mined(files: Record<string, string>) {
  const model = scriptedModel((request) => ({ answer: emptyAnswer(request) }));
  const brain = makeBrain({ "a.md": "# Apiary\n" }, { transcriptFolders: [folderOf(files)] });
  const report = JSON.stringify(await brain.engine.run({ only: ["mine"], model }));
  const sent = model.requests.map(({ prompt }) => prompt).join("\n");
  const turns = [
    ...sent.matchAll(/^(User|Assistant)(?: \(.*\))?:\n([\s\S]*?)(?=\n\n(?:User|Assistant)(?: \(|:\n)|\n<\/)/gm),
  ];
  return { sent, report, turns: turns.map(([, speaker, text]) => `${speaker}: ${text}`) };
}
const turnsOf = async (...records: unknown[]) => (await mined({ "s.jsonl": jsonl(...records) })).turns;
const chat = (more = {}, prompt = "Tally the frames.") =>
  jsonl(claude(1, "user", prompt, more), claude(2, "assistant", "Nine frames.", more));
const rollout = (meta) => jsonl(codexMeta(meta), codexItem("user", "Tally the frames."));
const claw = (id, prompt) =>
  jsonl({ ...openclawHeader, id }, openclaw(1, "user", prompt), openclaw(2, "assistant", "Nine frames."));

describe("sessions that are not the person's", () => {
  it("are counted, and never sent", async () => {
    const programs = {
      "print.jsonl": chat({ entrypoint: "sdk-cli", sessionId: "p" }),
      "long.jsonl": chat({ entrypoint: "sdk-py", sessionId: "l" }, "Tally the frames. ".repeat(9000)),
      "watcher.jsonl": chat({ cwd: "C:\\u\\.claude-mem\\observer-sessions", sessionId: "w" }),
      "timer.jsonl": chat({ sessionId: "t" }, '<scheduled-task name="tally">Tally the frames.</scheduled-task>'),
      "s1/subagents/agent-1.jsonl": chat({ isSidechain: true }),
      "agent-2.jsonl": chat({ isSidechain: true }),
      "exec.jsonl": rollout({ id: "e", source: "exec" }),
      "sdk.jsonl": rollout({ id: "k", originator: "codex_sdk_ts" }),
      "memory.jsonl": rollout({ id: "m", source: { internal: "memory_consolidation" } }),
      "auto.jsonl": rollout({ id: "a", source: "vscode", thread_source: "automation" }),
      "helper.jsonl": jsonl({ ...geminiHeader, kind: "subagent" }, gemini(1, "user", "Tally the frames.")),
      "cron.jsonl": claw("c", "[cron:7 tally] Tally the frames."),
      "hook.jsonl": claw("h", "Tally the frames."),
    };
    const { turns, report } = await mined({
      ...programs,
      "sessions.json": JSON.stringify({
        "agent:main:hook:mail": { sessionId: "h" },
        "agent:main:main": { sessionId: "o" },
      }),
      "export.md": "---\nsession_id: e\n---\n## User\nTally the frames.\n## Assistant\nNine frames.\n",
      "d.jsonl.deleted.2026-03-03T04-00-00.000Z": claw("d", "Tally the frames."),

      "own.jsonl": jsonl({ ...openclawHeader, id: "o" }, openclaw(1, "user", "Feed the hive in March.")),
    });
    expect(turns).toEqual(["User: Feed the hive in March."]);
    expect(report).toContain("Left out 13 sessions that a program ran.");
    expect(report).toContain("Left out 1 deleted session.");
  });

  it.each([
    { entrypoint: "claude-vscode" },
    { entrypoint: "sdk-ts", origin: { kind: "human" } },
    { entrypoint: "sdk-ts", cwd: "/Users/me/conductor/workspaces/hives/oslo" },
  ])("do not include %j", async (more) => {
    expect((await mined({ "s.jsonl": chat(more) })).turns).toEqual([
      "User: Tally the frames.",
      "Assistant: Nine frames.",
    ]);
  });

  const geminiRun = (id, ...prompts) =>
    jsonl({ ...geminiHeader, sessionId: id }, ...prompts.map((prompt, index) => gemini(index + 1, "user", prompt)));

  it("include Gemini CLI's headless runs, whose prompts were never typed", async () => {
    const typed = ["Feed the hive.", "Paint the stand."].map((message) => ({ sessionId: "typed", message }));
    const { turns, report } = await mined({
      "projects.json": "{}",
      "tmp/bees/logs.json": JSON.stringify(typed),
      "tmp/bees/chats/session-1.jsonl": geminiRun("typed", "Feed the hive."),
      "tmp/bees/chats/session-2.jsonl": geminiRun("cleared", "Paint the stand."),
      "tmp/bees/chats/session-3.jsonl": geminiRun("editor", "Order wax.", "Order jars."),
      "tmp/bees/chats/session-4.jsonl": geminiRun("script", "Tally the frames."),
      "tmp/cron/chats/session-5.jsonl": geminiRun("timer", "Tally the queens."),
    });
    const own = ["Feed the hive.", "Order jars.", "Order wax.", "Paint the stand."];
    expect(turns.sort()).toEqual(own.map((text) => `User: ${text}`));
    expect(report).toContain("Left out 2 sessions that a program ran.");
  });

  it("include every copy of a deleted OpenClaw session, but not one that was only reset", async () => {
    const { turns } = await mined({
      "d.jsonl.deleted.2026-03-04T04-00-00.000Z": claw("d", "Tally."),
      "d.jsonl.bak.2026-03-03T04-00-00.000Z": claw("d", "Tally the frames."),
      "d.checkpoint.77.jsonl": claw("d", "Tally the frames again."),
      "c.jsonl.reset.2026-03-03T04-00-00.000Z": claw("c", "[cron:7 tally] Tally the frames."),
      "r.jsonl.reset.2026-03-03T04-00-00.000Z": claw("r", "Feed the hive."),
    });
    expect(turns).toEqual(["User: Feed the hive.", "Assistant: Nine frames."]);
  });

  it("become theirs from where they resume one", async () => {
    const headless = { entrypoint: "sdk-cli" };
    const start = [claude(1, "user", "Tally.", headless), claude(2, "assistant", "Nine. ".repeat(30_000), headless)];
    expect(await turnsOf(...start, claude(3, "user", "Use ten.", { entrypoint: "cli" }))).toEqual(["User: Use ten."]);
  });

  it.each(["[OpenClaw heartbeat poll]", "[Mon 2026-03-02 09:00 UTC] [cron:7 tally] Count."])(
    "lose %s and its reply in a shared session",
    async (prompt) => {
      const { turns, report } = await mined({
        "s.jsonl": inEveryFormat([
          [prompt, "All quiet."],
          ["Feed them.", "Fed."],
        ]).openclaw,
      });
      expect(turns).toEqual(["User: Feed them.", "Assistant: Fed."]);
      expect(report).toContain("Left out 1 prompt that a program sent");
    },
  );

  it("include Sleep Cycle's own prompts", async () => {
    const model = scriptedModel((request) => ({ answer: emptyAnswer(request) }));
    const transcriptFolders = [folderOf({ "s.jsonl": chat() })];
    const text = "The hive weighs forty kilos.";
    const { engine, root } = makeBrain(daily("2026-12-20", text), { transcriptFolders });
    const claims = [{ text: "The hive's weight is forty kilos.", quote: text, source: "daily/20261220-daily.md" }];
    await engine.run({ model, only: ["backfill"] });
    await engine.run({ model });
    await engine.propose({ title: "Hives", consumer: "Spring", claims });
    await engine.run({ model });
    expect(model.requests.some(({ system }) => system.startsWith("You check claims"))).toBe(true);
    const sleep = sleepPrompt(await openAgentEngine({ root }).briefing());
    const command = "<command-message>sleep</command-message>\n<command-name>/mcp__sleep-cycle__sleep</command-name>";
    expect(model.requests.length).toBeGreaterThan(2);
    for (const prompt of [sleep, command, ...model.requests.map((each) => `${each.system}\n${each.prompt}`)]) {
      const log = inEveryFormat([
        ["Feed them.", "Fed."],
        [prompt, "The hive weighs forty kilos."],
      ])["claude-code"];
      expect(await said(log)).toEqual(["user: Feed them.", "assistant: Fed."]);
    }
  });
});

describe.each(Object.keys(inEveryFormat([])))("in %s", (format) => {
  it.each([
    "Feed them.<PRIVATE>Ana <private>is</private> leaving</PRIVATE>",
    "Feed them. <private>Ana is leaving",
    "Ana is leaving</private>Feed them.",
    '{"task_id":"b7","description":"Weigh","task_type":"local_bash"}\nFeed them.',
    "<task-notification>Done</task-notification>\nFull transcript available at: /tmp/b7.output\nFeed them.",
    "<hindsight_memories>\n- Ana is leaving\n</hindsight_memories>\nFeed them.",
    "Feed them.\n<active_memory_plugin>Ana is leaving</active_memory_plugin>",
    "# Files mentioned by the user:\n\nAna is leaving\n\n## My request:\nFeed them.",
    "<editorContext>\nAna is leaving\n</editorContext>\nFeed them.",
    'Here is the user\'s editor context as a JSON object.\n```json\n{"selectedText": "Ana"}\n```\nFeed them.',
  ])("only the person's words are sent of %j", async (prompt) => {
    const log = inEveryFormat([[prompt, "Fed.<private>Ana</private>"]])[format];
    expect((await mined({ [format === "markdown" ? "s.md" : "s.jsonl"]: log })).turns).toEqual([
      "User: Feed them.",
      "Assistant: Fed.",
    ]);
  });
});

it("hides a private span across the turns that it quotes, and keeps a mention of the tag", async () => {
  const text =
    "User: Explain `<private>` tags.\nAssistant: They hide.\nUser: See <private>\nAssistant: Ana\nUser: left</private> this.\n";
  expect(await said(text, "s.md")).toEqual([
    "user: Explain `<private>` tags.",
    "assistant: They hide.",
    "user: See",
    "user: this.",
  ]);
});

it("counts editor context and recalled memories, and shows an agent no private span", async () => {
  const log = inEveryFormat([
    ["<ide_selection>x</ide_selection>Feed them.", "Fed."],
    ["<memories>y</memories>Weigh.<private>Ana</private>", "Done."],
  ])["claude-code"];
  expect((await mined({ "s.jsonl": log })).report).toContain("editor context or recalled memories in 2 turns");
  const agent = openAgentEngine({
    root: makeBrain({ "a.md": "A." }).root,
    transcriptFolders: [folderOf({ "s.jsonl": log })],
  });
  expect((await agent.read("s1")).text).toMatch(/\nWeigh\.\n\nAssistant/);
});

describe("the person's words outside a prompt", () => {
  const ASKED = ["Assistant: Which hive?", "User: The north one"];
  const REFUSED =
    "The user doesn't want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:\nLeave the queen";
  const call = (name, result, more = {}) => [
    claude(1, "user", "Begin."),
    claude(2, "assistant", [{ type: "tool_use", id: "u1", name, input: {} }]),
    claude(3, "user", [{ type: "tool_result", tool_use_id: "u1", ...result }], more),
  ];
  const answers = { toolUseResult: { answers: { "Which hive?": "The north one" } } };
  const answerText = {
    content: 'User has answered your questions: "Which hive?"="The north one". You can now continue.',
  };
  const refusal = { content: REFUSED, is_error: true };

  it.each([
    ["an answer", call("AskUserQuestion", { content: "Answered." }, answers), ASKED],
    ["an answer in the result's text", call("AskUserQuestion", answerText), ASKED],
    ["a refused plan", call("ExitPlanMode", refusal), ["User: Leave the queen"]],
    [
      "a refusal in the editor",
      call("Edit", {
        ...refusal,
        content: REFUSED.replace(/To tell.*\n/, "The user provided the following reason for the rejection:  "),
      }),
      ["User: Leave the queen"],
    ],
    ["a refused MCP tool", call("mcp__a__b", refusal, { toolDenialKind: "user-rejected" }), ["User: Leave the queen"]],
    ["another tool's answers", call("WebFetch", answerText, answers), []],
    ["a file that holds a refusal", call("Read", { content: REFUSED }), []],
    ["a command that prints one", call("Bash", { ...refusal, content: `Exit code 1\n${REFUSED}` }), []],
    ["an MCP server's error", call("mcp__a__b", refusal), []],
    [
      "a command in a tool's output",
      call("Read", { content: "<command-name>/goal</command-name><command-args>x y</command-args>" }),
      [],
    ],
    [
      "a wish to talk",
      call("AskUserQuestion", {
        ...refusal,
        content: REFUSED.replace("Leave the queen", "The user wants to clarify these questions."),
      }),
      [],
    ],
  ])("Claude Code: %s", async (_, records, expected) => {
    expect(await turnsOf(...records)).toEqual(["User: Begin.", ...expected]);
  });

  it("Claude Code: a goal, but not its clearing or a setting", async () => {
    const lines = [
      ["/goal", "no swarm is lost"],
      ["/goal", "clear"],
      ["/model", "large"],
    ];
    const records = lines.map(([name, args], n) =>
      claude(n + 1, "user", `<command-name>${name}</command-name>\n<command-args>${args}</command-args>`),
    );
    expect(await turnsOf(...records)).toEqual(["User: /goal no swarm is lost"]);
  });

  const item = (payload, type = "response_item") => ({ type, timestamp: at(2), payload });
  const goal = (objective) => item({ type: "thread_goal_updated", goal: { objective } }, "event_msg");
  const codexCall = (name, input, output) => [
    item({ type: "function_call", name, call_id: name, arguments: JSON.stringify(input) }),
    item({ type: "function_call_output", call_id: name, output: JSON.stringify(output) }),
  ];
  const questions = {
    questions: [
      { id: "h", question: "Which hive?" },
      { id: "p", question: "Code?", isSecret: true },
    ],
  };
  const given = { answers: { h: { answers: ["The north one"] }, p: { answers: ["wax"] } } };
  const codexAsides = [
    goal("no swarm is lost"),
    ...codexCall("request_user_input", questions, given),
    goal("no swarm is lost"),
  ];

  it("Codex: answers and goals, but not the model's own goal or another tool's output", async () => {
    const others = [
      ...codexCall("shell", questions, given),
      ...codexCall("create_goal", { objective: "tidy" }, {}),
      goal("tidy"),
    ];
    expect(await turnsOf(codexMeta(), ...codexAsides, ...others)).toEqual(["User: /goal no swarm is lost", ...ASKED]);
  });

  it("Gemini CLI: answers, and the reason against a plan", async () => {
    const tool = (name, output) => ({
      id: name,
      name,
      args: questions,
      result: [{ functionResponse: { response: { output } } }],
    });
    const [answer, plan] = [
      '{"answers":{"0":"The north one"}}',
      "Plan rejected. User feedback: Leave the queen\n\nThe plan is stored at: p.md",
    ];
    const toolCalls = [
      tool("ask_user", answer),
      tool("exit_plan_mode", plan),
      tool("read_file", answer),
      tool("web_fetch", plan),
    ];
    expect(await turnsOf(geminiHeader, { ...gemini(1, "gemini", ""), toolCalls })).toEqual([
      ...ASKED,
      "User: Leave the queen",
    ]);
  });

  it("Copilot Chat: answers", async () => {
    const asked = { kind: "questionCarousel", questions: [{ id: "h", title: "Hive", message: "Which hive?" }] };
    const answer = {
      kind: 2,
      k: ["requests", 0, "response"],
      i: 0,
      v: [{ ...asked, data: { h: { freeformValue: "The north one" } } }],
    };
    expect(await turnsOf({ kind: 0, v: copilotSession([copilotRequest(1, "Begin.", [asked])]) }, answer)).toEqual([
      "User: Begin.",
      ...ASKED,
    ]);
  });

  it("change no other turn's key, and nor does text that is left out", async () => {
    const [first, last] = [codexItem("user", "Feed them.<private>Ana</private>"), codexItem("assistant", "Fed.")];
    const plain = await keys(jsonl(codexMeta(), first, last));
    expect(plain).toEqual(["58f7866d2cb983f9", "d7555ce3037c9f49"]);
    const { turns } = await read(jsonl(codexMeta(), first, ...codexAsides, last));
    expect([turns.length, turns[0]?.key, turns.at(-1)?.key]).toEqual([5, ...plain]);
  });
});

it("an agent is told where a program wrote in a log, and can neither find nor cite that", async () => {
  const [recalled, dreamt] = ["The queen was marked with a blue dot.", "The swarm settled in the pear tree."];
  const body = `Fed the hive.\n\n<relevant-memories>\n${recalled}\n</relevant-memories>\n\n## REM Sleep\n${dreamt}\n\n## Evening\nShut the gate.\n`;
  const agent = openAgentEngine({ root: makeBrain({ "log.md": body }).root });
  const { text } = await agent.read("log.md");
  expect(text).toMatch(/^Fed the hive\.\s+(\[Left out: text that a program[^\]]*\]\s+){2}## Evening\nShut the gate/);
  expect((await agent.search("queen swarm")).items).toEqual([]);
  for (const quote of [recalled, dreamt, /\[Left.*/.exec(text)[0]]) {
    const claims = [{ text: quote, quote, source: "log.md" }];
    await expect(agent.proposeNote({ title: "Bees", consumer: "the apiary", claims })).rejects.toThrow();
  }
});

it("context in a tag that no list has is not the person's, while their own tags are", async () => {
  const prompt =
    "<hive_editor_state>\nframes.md is open\n</hive_editor_state>\n\n<session-id> <my_plan>Feed them.</my_plan>";
  expect(await turnsOf(claude(1, "user", prompt))).toEqual(["User: <session-id> <my_plan>Feed them.</my_plan>"]);
});
