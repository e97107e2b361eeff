import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { expect, test } from "vitest";
import { discoverTranscripts } from "../../src/transcripts/discover";
import { usualTranscriptFolders } from "../../src/transcripts/places";
import { at, claude, codexMeta, folderOf, gemini, geminiHeader, inEveryFormat, jsonl, zstdFrame } from "./fixtures";

const samples = inEveryFormat([["Fire", "Firing"]]);
const session = (sessionId: string, more = {}) => jsonl(claude(1, "user", "Fire", { sessionId, ...more }));
const discover = (files: Parameters<typeof folderOf>[0]) => discoverTranscripts([folderOf(files)]);

test("names unknown formats, databases, damaged sidecars and missing folders", async () => {
  const folder = folderOf({ "a.jsonl": '{"event":1}', "b.sqlite": "SQLite format 3\0", "summaries/c.json": "{" });
  const { transcripts, unreadable } = await discoverTranscripts([folder, join(folder, "gone")]);
  expect(transcripts).toEqual([]);
  expect(Object.fromEntries(unreadable.map(({ file, reason }) => [basename(file), reason]))).toEqual({
    "a.jsonl": expect.stringContaining("no known transcript format"),
    "b.sqlite": expect.stringContaining("SQLite"),
    "c.json": "it is not valid JSON",
    gone: "it does not exist",
  });
});

test("counts subagents, and leaves out bookkeeping, notes and empty files without a word", async () => {
  const found = await discover({
    "agent-1.jsonl": session("s1", { isSidechain: true }),
    "s1/subagents/agent-2.meta.json": "{}",
    "s1/tool-results/out.txt": "User: a\nAssistant: b",
    "titles.jsonl": jsonl({ type: "summary", summary: "x", leafUuid: "r1" }),
    "rollout.jsonl": jsonl(codexMeta({ source: { subagent: "review" } })),
    "gemini.jsonl": jsonl({ ...geminiHeader, kind: "subagent" }),
    "sessions.json": "{}",
    "empty.jsonl": "",
    "memory/MEMORY.md": samples.markdown,
    "note.md": "# Kiln\n## User\nPrefers metric units.",
    "feedback.md": "---\ntype: feedback\n---\nUser: a\nAssistant: b",
  });
  expect(found).toEqual({ transcripts: [], unreadable: [], leftOut: { program: 3, deleted: 0 } });
});

test("counts twins, copies, overlapping folders and linked loops once", async () => {
  const folder = folderOf({
    "x/a.jsonl": samples.codex,
    "x/a.jsonl.zst": zstdFrame(samples.codex),
    "x/copy.jsonl": samples.codex,
    "b.json": JSON.stringify({ ...geminiHeader, messages: [gemini(1, "user", "Fire")] }),
    "b.jsonl": samples.gemini,
    "export.md": `---\nsession_id: g1\n---\n${samples.markdown}`,
  });
  symlinkSync(folder, join(folder, "x", "loop"), "junction");
  const { transcripts } = await discoverTranscripts([folder, join(folder, "x")]);
  expect(transcripts.map(({ file }) => basename(file)).sort()).toEqual(["a.jsonl", "b.jsonl"]);
});

test("gives safe, unique ids, newest first, and the older session keeps its own", async () => {
  const { transcripts } = await discover({
    "a.jsonl": session("../[[x]]\n", { timestamp: at(2000) }),
    "b.jsonl": session("x"),
    "2025-01-31 chat.md": samples.markdown,
  });
  expect(transcripts.map(({ id, date }) => [id, date])).toEqual([
    [expect.stringMatching(/^x-[\da-f]{6}$/), "2026-03-03"],
    ["x", "2026-03-02"],
    ["2025-01-31-chat", "2025-01-31"],
  ]);
});

test("honours markers, the manifest and summaries", async () => {
  const summary = { summary: "Fired", outcome: "partial", accomplishments: ["Lit"] };
  const { transcripts, unreadable } = await discover({
    ...Object.fromEntries(["a", "b", "c", "d", "e"].map((id) => [`${id}.jsonl`, session(id)])),
    "f.jsonl": session("0123abcd-long"),
    "a.jsonl.mined": "",
    "b.mined": "",
    "mined_transcripts.json": JSON.stringify({ mined: ["C:\\old\\c.jsonl"], d: { at: "2026" }, e: false }),
    "summaries/20260302-09-0123abcd.json": JSON.stringify({
      ...summary,
      session_id: "0123abcd",
      friction_points: ["Damp"],
    }),
  });
  expect(unreadable).toEqual([]);
  expect(transcripts.flatMap((found) => (found.minedElsewhere ? [found.id] : [])).sort()).toEqual([..."abcd"]);
  expect(transcripts.flatMap((found) => found.summary ?? [])).toEqual([{ ...summary, friction: ["Damp"] }]);
});

test("offers the usual places that exist for this workspace", () => {
  const workspace = realpathSync.native(folderOf({}));
  const claudeFolder = `config/projects/${workspace.replace(/[^a-zA-Z0-9]/g, "-")}`;
  const registered = process.platform === "win32" ? workspace.toLowerCase() : workspace;
  const home = folderOf({ ".gemini/projects.json": JSON.stringify({ projects: { [registered]: "kiln" } }) });
  expect(usualTranscriptFolders({ workspace, home, env: {} })).toEqual([]);

  const expected = [
    ["Claude Code", claudeFolder, true],
    ["Gemini CLI", ".gemini/tmp/kiln/chats", true],
    [
      "Cursor",
      `.cursor/projects/${workspace
        .split(/[^A-Za-z0-9]+/)
        .filter(Boolean)
        .join("-")}/agent-transcripts`,
      true,
    ],
    ["Copilot Chat", "storage/chatSessions", true],
    ["Codex CLI", ".codex/sessions", false],
    ["Copilot CLI", ".copilot/session-state", false],
    ["OpenCode", ".local/share/opencode", false],
    ["OpenClaw (main)", ".openclaw/agents/main/sessions", false],
  ] as const;
  for (const folder of [...expected.map((row) => row[1]), "config/projects/-other"])
    mkdirSync(join(home, folder), { recursive: true });
  const places = usualTranscriptFolders({
    workspace,
    home,
    env: { CLAUDE_CONFIG_DIR: join(home, "config") },
    editorWorkspaceStorage: join(home, "storage", "publisher.extension"),
  });
  expect(
    places.map((place) => [place.label, relative(home, place.folder).replaceAll("\\", "/"), place.thisWorkspaceOnly]),
  ).toEqual(expected);
});
