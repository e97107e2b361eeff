import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { discoverTranscripts } from "../../src/transcripts/discover";
import { withDatabase } from "../../src/transcripts/input/sqlite";
import { readConversation } from "../../src/transcripts/read";
import { reader, sent, textsIn } from "../knowledge/reader";
import { makeBrain } from "../support/brain";
import { database } from "../support/sqlite";
import { at, folderOf, jsonl, openclaw, openclawHeader, sessionsIn } from "./fixtures";

const ms = (minute: number) => Date.parse(at(minute));
const text = (words: string, more = {}) => ({ type: "text", text: words, ...more });
const SESSION = "(id text PRIMARY KEY, parent_id, directory, revert, permission, time_created, time_updated)";
const VERSION_1 = `CREATE TABLE session ${SESSION};
  CREATE TABLE message (id text PRIMARY KEY, session_id, time_created, time_updated, data);
  CREATE TABLE part (id text PRIMARY KEY, message_id, session_id, data);
  CREATE TABLE session_message (id text PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);`;

async function opencode(folder = folderOf({}), journal = "WAL") {
  const db = await database(join(folder, "opencode.db"), VERSION_1, journal);
  let n = 10;
  return {
    ...db,
    folder,
    begin: (id: string, more = {}, table = "session") =>
      db.insert(table, { id, directory: "/srv/kiln", time_created: ms(0), time_updated: ms(0), ...more }),
    async say(session_id: string, role: string, parts: object[], more = {}) {
      const [id, time] = [`msg_${++n}`, ms(n)];
      const data = { role, time: { created: time }, ...more };
      await db.insert("message", { id, session_id, time_created: time, time_updated: time, data });
      for (const [place, part] of parts.entries())
        await db.insert("part", { id: `prt_${n}_${place}`, message_id: id, session_id, data: part });
      return id;
    },
  };
}

describe("OpenCode", () => {
  test("gives what the person and the assistant said, and leaves out subagents, programs and its keys", async () => {
    const db = await opencode(folderOf({ "auth.json": "{}", "log/today.log": "started" }));
    await db.begin("ses_a");
    await db.say("ses_a", "user", [text("FILE", { synthetic: true }), text("Fire to cone 6 – 釉薬")], { summary: {} });
    await db.say("ses_a", "assistant", [
      { type: "reasoning", text: "THOUGHT" },
      text("Checking."),
      {
        type: "tool",
        tool: "read",
        state: {
          output: "OUTPUT",
          error: "The user rejected permission to use this specific tool call with the following feedback: Ask first",
        },
      },
      {
        type: "tool",
        tool: "question",
        callID: "q",
        state: { input: { questions: [{ question: "Which shelf?" }] }, metadata: { answers: [["The top"]] } },
      },
    ]);
    await db.say("ses_a", "assistant", [text("SUMMARY")], { summary: true });
    await db.say("ses_a", "assistant", [text("Done."), text("HALF", { time: { start: 1 } })]);
    const undone = await db.say("ses_a", "user", [text("UNDONE")]);
    await db.run(`UPDATE session SET revert = '{"messageID":"${undone}"}'`);
    await db.begin("ses_child", { parent_id: "ses_a" });
    await db.begin("ses_run", {
      permission: ["question", "plan_enter"].map((permission) => ({ permission, action: "deny" })),
    });
    await db.begin("ses_empty");
    for (const id of ["ses_child", "ses_run"]) await db.say(id, "user", [text("PROGRAM")]);

    expect(await sessionsIn(db.folder)).toEqual({
      sessions: {
        ses_a: [
          "user: Fire to cone 6 – 釉薬",
          "step: Checking.",
          "user: Ask first",
          "assistant: Which shelf?",
          "user: The top",
          "assistant: Done.",
        ],
      },
      transcripts: [expect.objectContaining({ format: "opencode", date: "2026-03-02", project: "kiln" })],
      unreadable: [],
      leftOut: expect.objectContaining({ program: 2 }),
    });
  });

  test("a session keeps its id and its turns' keys when version 2 takes it over", async () => {
    const db = await opencode();
    await db.begin("ses_a");
    await db.say("ses_a", "user", [text("Fire")]);
    await db.begin("ses_old");
    await db.say("ses_old", "user", [text("Wedge")]);
    const keys = async () => {
      const { transcripts } = await discoverTranscripts([db.folder]);
      return (await readConversation(transcripts.find(({ id }) => id === "ses_a"))).turns.map(({ key }) => key);
    };
    const before = await keys();

    await db.run(`CREATE TABLE session_v2 ${SESSION}`);
    await db.begin("ses_a", {}, "session_v2");
    const rows = [
      ["user", { text: "[Attachment unavailable after migration: a.txt (text/plain)]\n\nFire" }],
      ["synthetic", { text: "FILE" }],
      ["assistant", { content: [{ type: "reasoning", text: "THOUGHT" }, text("Firing.")] }],
      ["user", { text: 'Cool it\n\n<file name="b.txt">\nFILE\n</file>' }],
    ];
    for (const [seq, [type, data]] of rows.entries())
      await db.insert("session_message", {
        id: `m${seq}`,
        session_id: "ses_a",
        type,
        seq,
        time_created: ms(11 + seq),
        time_updated: ms(20),
        data,
      });
    expect((await sessionsIn(db.folder)).sessions).toEqual({
      ses_a: ["user: Fire", "assistant: Firing.", "user: Cool it"],
      ses_old: ["user: Wedge"],
    });
    expect((await keys()).slice(0, 1)).toEqual(before);
  });

  test("each session is cited, opened, read once and forgotten by itself", async () => {
    const db = await opencode();
    const [slow, level] = ["The kiln must cool for twelve hours.", "The kiln stands on a levelled granite plinth."];
    for (const [id, words] of [
      ["ses_a", slow],
      ["ses_b", level],
    ]) {
      await db.begin(id);
      await db.say(id, "user", [text(words)]);
    }
    const brain = makeBrain({}, { transcriptFolders: [db.folder] });
    const mine = async () => {
      const model = reader();
      await brain.engine.run({ model, only: ["mine"] });
      return sent(model);
    };
    await mine();
    expect(await textsIn(brain)).toEqual([slow, level]);
    const page = await brain.engine.conversation("Session transcript ses_b 2026-03-02");
    expect([page.text.includes(level), page.text.includes(slow)]).toEqual([true, false]);

    const stamp = async () => (await discoverTranscripts([db.folder])).transcripts.find(({ id }) => id === "ses_b");
    const before = await stamp();
    await db.say("ses_a", "user", [text("The kiln door opens below ninety degrees.")]);
    expect(await stamp()).toEqual(before);
    const requests = await mine();
    expect([requests.includes("ninety"), requests.includes("ses_b")]).toEqual([true, false]);

    await expect(brain.engine.forget(db.file)).rejects.toThrow("holds 2 sessions");
    await brain.engine.accept([(await brain.engine.forget("ses_a")).id]);
    expect(await textsIn(brain)).toEqual([level]);
    expect((await brain.engine.transcripts()).map(({ id }) => id)).toEqual(["ses_b"]);
  });
});

describe("OpenClaw", () => {
  /** A Zstandard frame with one block that is stored as it is. */
  function zstd(record: object) {
    const bytes = Buffer.from(JSON.stringify(record));
    const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0]);
    head.writeUIntLE((bytes.length << 3) | 1, 6, 3);
    return Buffer.concat([head, bytes]);
  }
  const cold = (id: string, prompt: string) =>
    jsonl(
      { kind: "header", sessionId: id },
      ...[{ ...openclawHeader, id }, openclaw(1, "user", prompt)].map((each) => ({
        kind: "event",
        row: { event_json: JSON.stringify(each) },
      })),
    );

  async function agent() {
    const folder = folderOf({
      "agent/auth-profiles.json": "{}",
      "sessions/o1.jsonl": jsonl(openclawHeader, openclaw(1, "user", "Fire")),
      "sessions/cold/ab.jsonl": cold("o2", "Wedge"),
      "sessions/cold/cd.jsonl": cold("o3", "PROGRAM"),
    });
    const db = await database(
      join(folder, "agent/openclaw-agent.sqlite"),
      `CREATE TABLE session_windows (session_id, session_key, spawned_by);
      CREATE TABLE transcript_events (session_id, seq, event_json, created_at, event_zstd, PRIMARY KEY (session_id, seq));
      INSERT INTO session_windows VALUES ('o1', 'agent:main:main', NULL), ('o3', 'agent:main:cron:x', NULL), ('o4', 'agent:main:x', 'agent:main:main')`,
    );
    const rows = [
      { event_json: openclawHeader },
      { event_json: openclaw(1, "user", "Fire") },
      { event_zstd: zstd(openclaw(2, "assistant", "Firing – 釉薬")) },
      { event_json: openclaw(3, "user", "REWOUND") },
      { event_json: { type: "leaf", id: "l", parentId: "e3", targetId: "e2" } },
      { event_zstd: Buffer.from("damaged") },
    ];
    for (const [seq, row] of rows.entries())
      await db.insert("transcript_events", { session_id: "o1", seq, created_at: ms(seq), ...row });
    await db.insert("transcript_events", {
      session_id: "o4",
      seq: 0,
      created_at: 1,
      event_json: openclaw(1, "user", "CHILD"),
    });
    return folder;
  }

  test("reads the database and its cold archives, and counts a session's older log with it", async () => {
    const { sessions, transcripts, unreadable, leftOut } = await sessionsIn(await agent());
    expect(sessions).toEqual({ o1: ["user: Fire", "assistant: Firing – 釉薬"], o2: ["user: Wedge"] });
    expect([unreadable, leftOut.program]).toEqual([[], 2]);
    const live = transcripts.find(({ id }) => id === "o1");
    expect(live).toMatchObject({ project: "kiln", date: "2026-03-02" });
    expect((await readConversation(live)).damagedLines).toBe(1);
  });

  test("says where the live sessions are when only the old folder is named", async () => {
    const folder = await agent();
    expect((await discoverTranscripts([join(folder, "sessions")])).unreadable).toEqual([
      { file: join(folder, "agent/openclaw-agent.sqlite"), reason: expect.stringContaining("live sessions") },
    ]);
    expect((await discoverTranscripts([join(folder, "sessions"), join(folder, "agent")])).unreadable).toEqual([]);
  });
});

describe("a database that its agent has open", () => {
  async function withOneSession(journal?: string) {
    const db = await opencode(undefined, journal);
    await db.begin("ses_a");
    await db.say("ses_a", "user", [text("Fire")]);
    return db;
  }
  const reasons = async (folder: string) =>
    (await discoverTranscripts([folder])).unreadable.map(({ reason }) => reason);

  test("is read with its log, without what is not committed, and is not touched", async () => {
    const db = await withOneSession();
    await db.run("PRAGMA cache_size = 1; BEGIN");
    await db.say("ses_a", "user", [text("UNCOMMITTED ".repeat(20_000))]);
    const files = () => readdirSync(db.folder).map((name) => [name, readFileSync(join(db.folder, name), "latin1")]);
    const before = files();
    expect(readFileSync(db.file, "latin1")).not.toContain("Fire");
    expect(readFileSync(`${db.file}-wal`, "latin1")).toContain("UNCOMMITTED");
    expect((await sessionsIn(db.folder)).sessions).toEqual({ ses_a: ["user: Fire"] });
    expect(files()).toEqual(before);
    await db.run("ROLLBACK");
    await db.close();
    expect((await sessionsIn(db.folder)).sessions).toEqual({ ses_a: ["user: Fire"] });
  });

  test("is read again if its log is emptied meanwhile", async () => {
    const db = await withOneSession();
    let readings = 0;
    const count = await withDatabase(db.file, async ({ rows }) => {
      if (readings++ === 0) {
        await db.run("PRAGMA wal_checkpoint(TRUNCATE)");
        await db.begin("ses_b");
      }
      for await (const { n } of rows("SELECT count(*) AS n FROM session")) return n;
    });
    expect([count, readings]).toEqual([2, 2]);
  });

  test("is named as locked while a write stands half done in it", async () => {
    const db = await withOneSession("DELETE");
    await db.run("PRAGMA cache_size = 1; BEGIN");
    await db.say("ses_a", "user", [text("UNCOMMITTED ".repeat(20_000))]);
    expect(await reasons(db.folder)).toEqual([expect.stringContaining("is locked")]);
    await db.run("ROLLBACK");
    expect((await sessionsIn(db.folder)).sessions).toEqual({ ses_a: ["user: Fire"] });
  });

  test("is named as damaged, or as of an unknown version or program", async () => {
    const [cut, garbled, newer] = [await withOneSession(), await withOneSession(), await withOneSession()];
    await newer.run("ALTER TABLE message RENAME COLUMN data TO body");
    const other = await database(join(folderOf({}), "notes.db"), "CREATE TABLE notes (text)");
    for (const db of [cut, garbled, newer, other]) await db.close();
    truncateSync(cut.file, statSync(cut.file).size / 2);
    writeFileSync(garbled.file, readFileSync(garbled.file).fill(7, 100));
    expect((await Promise.all([cut, garbled, newer, other].map(({ file }) => reasons(file)))).flat()).toEqual([
      expect.stringContaining("is damaged"),
      expect.stringContaining("is damaged"),
      expect.stringMatching(/version that is not known.*no such column/),
      expect.stringContaining("neither OpenCode's tables nor OpenClaw's"),
    ]);
  });
});
