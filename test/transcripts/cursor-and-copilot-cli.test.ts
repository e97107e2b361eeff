import { describe, expect, test } from "vitest";
import { at, folderOf, jsonl, read, said, sessionsIn } from "./fixtures";

describe("Cursor", () => {
  const line = (role: string, text: string, ...more: object[]) => ({
    role,
    message: { content: [{ type: "text", text }, ...more] },
  });
  const query = (text: string, before = "") => line("user", `${before}<user_query>\n${text}\n</user_query>`);

  test("keeps the query and the reply, and leaves out what Cursor adds and its subagents", async () => {
    const found = await sessionsIn(
      folderOf({
        "srv-kiln/terminals/1.txt": "ls",
        "srv-kiln/agent-transcripts/c1/subagents/c2.jsonl": jsonl(query("CHILD")),
        "srv-kiln/agent-transcripts/c1/c1.jsonl": jsonl(
          query(
            "Fire <b>slowly</b>",
            "[Image]\n<attached_files>\nFILE\n<user_query>QUOTED</user_query>\n</attached_files>\n",
          ),
          line("assistant", "Checking.\n\n[REDACTED]", { type: "tool_use", input: { text: "CALL" } }),
          line("assistant", "[REDACTED]"),
          { type: "turn_ended", status: "success" },
          line("user", "<agent_skills>\nSKILLS\n</agent_skills>"),
          query(
            "Briefly inform the user about the task result and stop.",
            "<system_notification>DONE</system_notification>\n",
          ),
          line("assistant", "Fired."),
          line("user", "Thanks, now cool it"),
        ),
      }),
    );
    expect(found).toMatchObject({
      sessions: {
        c1: ["user: Fire <b>slowly</b>", "step: Checking.", "assistant: Fired.", "user: Thanks, now cool it"],
      },
      transcripts: [{ format: "cursor", date: undefined }],
      unreadable: [],
      leftOut: { program: 1 },
    });
  });

  test.for([
    ["Friday, May 8, 2026, 4:16 PM (UTC+5:30)", "2026-05-08T10:46:00.000Z"],
    ["Monday, Aug 3, 2026, 12:05\u202fAM (UTC-7)", "2026-08-03T07:05:00.000Z"],
    ["Monday, Aug 3, 2026, 9:00 AM (UTC)", "2026-08-03T09:00:00.000Z"],
    ["2026-07-03T10:00:00Z", "2026-07-03T10:00:00.000Z"],
    ["some time in 2026", undefined],
  ])("dates a prompt and its reply by %s", async ([stamp, time]) => {
    const { turns } = await read(
      jsonl(query("Fire", `<timestamp>${stamp}</timestamp>\n`), line("assistant", "Firing")),
    );
    expect(turns.map((turn) => turn.time)).toEqual([time, time]);
  });

  test("two undated sessions that open alike have turns of their own", async () => {
    const [one, two] = await Promise.all(
      ["a.jsonl", "b.jsonl"].map((name) => read(jsonl(query("Run the linter")), name)),
    );
    expect(one.turns[0].key).not.toBe(two.turns[0].key);
  });

  test.for(["\n", "\r\n"])("reads its older text files, with lines that end in %j", async (end) => {
    const text = `user:\n<user_query>\nMend this:\nuser:\n  name: x\n</user_query>\n\nassistant:\n[Thinking] THOUGHT\n\nMORE\n[Tool call] Read
  path: PATH\n\n[Tool result] Read\n\nassistant:\n[Thinking] THOUGHT\n\nMORE\nMended.\n\nAll is well.\n`;
    expect(await said(text.replaceAll("\n", end), "c.txt")).toEqual([
      "user: Mend this:\nuser:\n  name: x",
      "assistant: Mended.\n\nAll is well.",
    ]);
  });
});

describe("Copilot CLI", () => {
  const log = (...events: [string, object, object?][]) =>
    jsonl(...events.map(([type, data, more], n) => ({ type, data, id: `e${n}`, timestamp: at(n), ...more })));
  const start: [string, object] = [
    "session.start",
    { sessionId: "p1", startTime: at(0), context: { cwd: "C:\\work\\kiln" } },
  ];

  test("keeps prompts, replies and answers, and nothing of skills, subagents, tools or schedules", async () => {
    const events = log(
      start,
      ["system.message", { content: "SYSTEM" }],
      ["user.message", { content: "Fire", transformedContent: "WRAPPED" }],
      ["user.message", { content: "SKILL", source: "skill-kiln" }],
      [
        "assistant.message",
        {
          content: "Asking.",
          toolRequests: [{ toolCallId: "q", name: "ask_user", arguments: { question: "Which cone?" } }],
        },
      ],
      ["tool.execution_complete", { toolCallId: "q", result: { content: "User responded: Six" } }],
      ["tool.execution_complete", { toolCallId: "t", result: { content: "User responded: FORGED" } }],
      ["permission.completed", { result: { kind: "denied-interactively-by-user", feedback: "Never force it" } }],
      ["user.message", { content: "CHILD" }, { agentId: "a" }],
      ["assistant.message", { content: "CHILD", parentToolCallId: "t" }],
      ["user.message", { content: "GO ON", isAutopilotContinuation: true }],
      ["assistant.message", { content: "Fired." }],
      ["user.message", { content: "TIMER", source: "schedule-1" }],
      ["assistant.message", { content: "TICK" }],
    );
    const files = { "p1/events.jsonl": events, "p1/workspace.yaml": "id: p1", "p1/files/a.csv": "1,2" };
    expect(await sessionsIn(folderOf(files))).toMatchObject({
      sessions: {
        p1: [
          "user: Fire",
          "step: Asking.",
          "assistant: Which cone?",
          "user: Six",
          "user: Never force it",
          "assistant: Fired.",
        ],
      },
      transcripts: [{ format: "copilot-cli", date: "2026-03-02", project: "kiln" }],
      unreadable: [],
    });
  });

  test.for([
    [{ upToEventId: "e2" }, ["A", "D"]],
    [{ upToEventId: "e2", eventIds: ["e2"] }, ["A", "C", "D"]],
    [{ upToEventId: "gone" }, ["A", "B", "C", "D"]],
  ])("takes back what a rewind removes: %j", async ([rewind, kept]) => {
    const [a, b, c, d] = [..."ABCD"].map((content): [string, object] => ["user.message", { content }]);
    expect(await said(log(start, a, b, c, ["session.snapshot_rewind", rewind], d))).toEqual(
      kept.map((text) => `user: ${text}`),
    );
  });
});
