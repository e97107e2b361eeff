import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { ZipFile } from "yazl";
import { discoverTranscripts } from "../../src/transcripts/discover";
import { reader, sent, textsIn } from "../knowledge/reader";
import { makeBrain } from "../support/brain";
import { at, chatgpt, folderOf, sessionsIn } from "./fixtures";

const list = (...conversations: object[]) => JSON.stringify(conversations);
const read = (...conversations: object[]) => sessionsIn(folderOf({ "conversations.json": list(...conversations) }));

function zip(files: Record<string, string | Buffer>) {
  const archive = new ZipFile();
  for (const [name, content] of Object.entries(files)) archive.addBuffer(Buffer.from(content), name);
  archive.end();
  return buffer(archive.outputStream);
}

describe("ChatGPT", () => {
  const by = (role: string, content: object, more = {}) => ({ author: { role }, content, ...more });
  const text = (...parts: unknown[]) => ({ content_type: "text", parts });

  test("keeps what was said, and no instructions, memories, thoughts, tools or citation marks", async () => {
    const { sessions, transcripts } = await read(
      chatgpt("c", [
        by("system", text("SYSTEM")),
        by("user", { content_type: "user_editable_context", parts: ["PROFILE"] }),
        by("user", text("HIDDEN"), { metadata: { is_visually_hidden_from_conversation: true } }),
        by("user", { content_type: "multimodal_text", parts: [{ asset_pointer: "file-1" }, "Is this crawling?"] }),
        by("user", {
          content_type: "multimodal_text",
          parts: [{ content_type: "audio_transcription", text: "Said aloud" }],
        }),
        by("assistant", { content_type: "thoughts", parts: ["THOUGHT"] }),
        by("assistant", text("Looking.")),
        by("assistant", text("MEMORY"), { recipient: "bio" }),
        by("tool", text("OUTPUT")),
        by(
          "assistant",
          text(
            'Ask \ue200entity\ue202["people","Ines Duarte","potter"]\ue201. \ue200cite\ue202turn0search1\ue201【4†source】',
          ),
        ),
      ]),
    );
    expect(sessions).toEqual({
      c: ["user: Is this crawling?", "user: Said aloud", "step: Looking.", "assistant: Ask Ines Duarte."],
    });
    expect(transcripts).toMatchObject([{ format: "chatgpt", date: "2026-03-02" }]);
  });

  test("follows the branch in view, or else the latest, and stops at a loop", async () => {
    const branched = (id: string, current_node: unknown) => {
      const conversation = chatgpt(id, ["Fire", "First try", by("assistant", text("Second try"))], { current_node });
      conversation.mapping[`${id}-2`].parent = `${id}-0`;
      conversation.mapping[`${id}-0`].parent = id === "loop" ? "loop-1" : "root";
      return conversation;
    };
    expect((await read(branched("a", "a-1"), branched("b", null), branched("loop", "loop-1"))).sessions).toEqual({
      a: ["user: Fire", "assistant: First try"],
      b: ["user: Fire", "assistant: Second try"],
      loop: ["user: Fire", "assistant: First try"],
    });
  });
});

describe("Claude.ai", () => {
  const message = (n: number, sender: string, more: object) => ({ uuid: `m${n}`, sender, created_at: at(n), ...more });
  const conversation = (uuid: string, ...chat_messages: object[]) => ({ uuid, created_at: at(0), chat_messages });

  test("keeps text blocks, and no attachments, thinking, tools or artifacts", async () => {
    const content = [
      { type: "thinking", thinking: "THOUGHT" },
      { type: "text", text: "Searching." },
      { type: "tool_use", input: { text: "QUERY" } },
      { type: "tool_result", content: [{ type: "text", text: "OUTPUT" }] },
      { type: "text", text: "Cone 6." },
    ];
    const { sessions } = await read(
      conversation(
        "new",
        message(1, "human", { text: "Which cone?", content: [], attachments: [{ extracted_content: "FILE" }] }),
        message(2, "assistant", { text: "THOUGHT", content }),
      ),
      conversation(
        "old",
        message(3, "assistant", { text: '<antThinking>Hm</antThinking>Here.<antArtifact id="a">CODE</antArtifact>' }),
      ),
      conversation("empty"),
    );
    expect(sessions).toEqual({
      new: ["user: Which cone?", "step: Searching.", "assistant: Cone 6."],
      old: ["assistant: Here."],
    });
  });

  test("puts messages in the order of their times", async () => {
    const messages = [
      message(3, "human", { text: "Cool" }),
      message(1, "human", { text: "Fire" }),
      message(2, "assistant", { text: "Firing" }),
    ];
    expect((await read(conversation("c", ...messages))).sessions).toEqual({
      c: ["user: Fire", "assistant: Firing", "user: Cool"],
    });
  });

  test("leaves out a prompt that was edited, with its reply", async () => {
    const root = "00000000-0000-4000-8000-000000000000";
    const rows = [
      ["human", "Cone 60", root],
      ["assistant", "No such cone", "m0"],
      ["human", "Cone 6", root],
      ["assistant", "Good", "m2"],
    ];
    const messages = rows.map(([sender, text, parent_message_uuid], n) =>
      message(n, sender, { text, parent_message_uuid }),
    );
    expect((await read(conversation("c", ...messages))).sessions).toEqual({ c: ["user: Cone 6", "assistant: Good"] });
  });
});

test("reads a session that OpenCode exported", async () => {
  const info = { id: "ses_a", directory: "/srv/kiln", time: { created: Date.parse(at(0)) } };
  const messages = [
    {
      info: { id: "m", role: "user" },
      parts: [
        { type: "text", text: "Fire" },
        { type: "text", text: "FILE", synthetic: true },
      ],
    },
  ];
  const found = await sessionsIn(folderOf({ "a.json": JSON.stringify({ info, messages }, null, 2) }));
  expect(found).toMatchObject({ sessions: { ses_a: ["user: Fire"] }, transcripts: [{ project: "kiln" }] });
});

describe("an export's files", () => {
  const long = "釉薬 é ".repeat(30_000).trim();
  const [a, b] = [chatgpt("a", ["Fire ]}, [{", long]), chatgpt("b", ["Wedge"])];
  const split = {
    "conversations-000.json": list(a),
    "conversations-001.json": list(b),
    "chat.html": "<html>",
    "user.json": "{}",
    "file-1.png": "PNG",
  };
  const indented = JSON.stringify([a, b], null, 2).replaceAll("\n", "\r\n");

  test.for<[string, () => Promise<object> | object]>([
    ["unpacked, in several files", () => split],
    ["as downloaded", async () => ({ "export.zip": await zip(split) })],
    [
      "packed again on a Mac",
      async () => ({
        "e.zip": await zip({ "e/conversations.json": list(a, b), "__MACOSX/e/._conversations.json": "\0" }),
      }),
    ],
    [
      "as an archive in an archive",
      async () => ({ "e.zip": await zip({ "Activity/Conversations__x-0001.zip": await zip(split) }) }),
    ],
    ["both packed and unpacked", async () => ({ ...split, "export.zip": await zip(split) })],
    ["renamed and indented, with a BOM", () => ({ "chats.txt": `\uFEFF${indented}` })],
    ["in UTF-16", () => ({ "conversations.json": Buffer.from(`\uFEFF${indented}`, "utf16le") })],
    ["one conversation to a file", () => ({ "a.json": JSON.stringify(a), "b.json": JSON.stringify(b) })],
  ])("%s", async ([, files]) => {
    const { sessions, unreadable } = await sessionsIn(folderOf(await files()));
    expect(sessions).toEqual({ a: ["user: Fire ]}, [{", `assistant: ${long}`], b: ["user: Wedge"] });
    expect(unreadable).toEqual([]);
  });

  test("the day in an export's name dates no conversation", async () => {
    const files = { "data-2026-05-01.json": list(chatgpt("a", ["Fire"], { create_time: null })) };
    expect((await discoverTranscripts([folderOf(files)])).transcripts).toMatchObject([{ date: undefined }]);
  });

  test("names what is cut short or is no export, and reads what is whole", async () => {
    const { sessions, unreadable } = await sessionsIn(
      folderOf({
        "a.json": list(b, a).slice(0, -500),
        "b.zip": (await zip(split)).subarray(0, 400),
        "c.zip": await zip({ "photo.png": "PNG" }),
      }),
    );
    expect(sessions).toEqual({ b: ["user: Wedge"] });
    expect(unreadable.map(({ reason }) => reason)).toEqual([
      expect.stringContaining("cut short"),
      expect.stringContaining("ZIP data is damaged"),
      expect.stringContaining("no conversations.json"),
    ]);
  });

  test("an export is listed once, again when it changes, and never with what was forgotten", async () => {
    const folder = folderOf({
      "conversations.json": list(chatgpt("cooling", ["Cool"]), chatgpt("standing", ["Stand"])),
    });
    const file = join(folder, "conversations.json");
    const brain = makeBrain({}, { transcriptFolders: [folder] });
    const ids = async () => (await brain.engine.transcripts()).map(({ id }) => id).sort();
    const lists = join(brain.root, ".sleep-cycle/local/exports");
    utimesSync(file, 1000, 1000);
    await ids();
    writeFileSync(file, readFileSync(file, "utf8").replaceAll("cooling", "warming"));
    utimesSync(file, 1000, 1000);
    expect(await ids()).toEqual(["cooling", "standing"]);
    utimesSync(file, 2000, 2000);
    expect(await ids()).toEqual(["standing", "warming"]);

    await brain.engine.accept([(await brain.engine.forget("standing")).id]);
    expect(await ids()).toEqual(["warming"]);
    expect(readdirSync(lists).map((name) => /standing|Cool/.test(readFileSync(join(lists, name), "utf8")))).toEqual([
      false,
    ]);
  });

  test("a later export costs only its new turns, and does not bring back what was forgotten", async () => {
    const [cool, plinth, door] = [
      "The kiln must cool for twelve hours.",
      "The kiln stands on a granite plinth.",
      "The kiln door sticks.",
    ];
    const folder = folderOf({
      "march.zip": await zip({ "conversations.json": list(chatgpt("cooling", [cool]), chatgpt("standing", [plinth])) }),
    });
    const brain = makeBrain({}, { transcriptFolders: [folder] });
    await brain.engine.run({ model: reader(), only: ["mine"] });
    expect(await textsIn(brain)).toEqual([cool, plinth]);
    await brain.engine.accept([(await brain.engine.forget("standing")).id]);

    const grown = list(chatgpt("cooling", [cool, "Noted.", door]), chatgpt("standing", [plinth]));
    writeFileSync(join(folder, "april.zip"), await zip({ "conversations.json": grown }));
    const model = reader();
    await brain.engine.run({ model, only: ["mine"] });
    expect(await textsIn(brain)).toEqual([door, cool]);
    expect(sent(model)).not.toContain("plinth");
  });
});
