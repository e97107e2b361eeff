import { createHash } from "node:crypto";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { brainAt, makeBrain, scratchFolder } from "../support/brain";
import { cli } from "../support/cli";
import { codexItem, codexMeta, gemini, geminiHeader, jsonl, queue } from "../transcripts/fixtures";
import { claudeName, idsIn, ranIn, repository } from "./support";

const sessionsIn = (folders: Record<string, string | undefined>) =>
  scratchFolder(Object.fromEntries(Object.entries(folders).map(([id, cwd]) => [`${id}.jsonl`, ranIn(cwd, id)])));

/** A project with a worktree, and neighbours that could be taken for it. */
function crowded() {
  const project = repository();
  const { root, parent } = project;
  project.git(["worktree", "add", "-q", "../branch"]);
  for (const folder of ["kiln-old", "kiln/clone/.git"]) mkdirSync(join(parent, folder), { recursive: true });
  symlinkSync(root, join(parent, "shortcut"));
  symlinkSync(join(parent, "kiln-old"), join(root, "away"));
  const own = {
    linked: `${parent}/shortcut/src`,
    removed: `${root}/.worktrees/2`,
    sub: `${root}/src/`,
    top: root,
    unsaid: undefined,
    worktree: `${parent}/branch/src`,
  };
  const others = {
    above: parent,
    away: `${root}/away`,
    beside: `${root}-old`,
    climbed: `${root}/../kiln-old`,
    nested: `${root}/clone`,
    windows: "C:\\work\\kiln",
    ...(process.platform === "linux" && { cased: `${parent}/KILN` }),
  };
  return { project, own: Object.keys(own), transcriptFolders: [sessionsIn({ ...own, ...others })] };
}

describe("scoping", () => {
  test("a project, its worktree and its memory read the same sessions, and no other project's", async () => {
    const { project, own, transcriptFolders } = crowded();
    const memory = join(scratchFolder(), "projects", claudeName(project.root), "memory");
    mkdirSync(memory, { recursive: true });
    for (const root of [project.root, join(project.parent, "branch"), join(project.parent, "shortcut"), memory])
      expect(await idsIn(brainAt(root, { transcriptFolders }).engine), root).toEqual(own);
    expect((await idsIn(makeBrain({}, { transcriptFolders }).engine)).length).toBeGreaterThan(own.length + 5);
  });

  test("recall leaves out what another project's session said, and one that has since been excluded", async () => {
    const project = repository();
    const folder = scratchFolder({
      "a.jsonl": ranIn(project.root, "a", "The glaze is celadon."),
      "b.jsonl": ranIn("/srv/tiles", "b", "The glaze is tenmoku."),
    });
    const found = await project.open({ transcriptFolders: [folder] }).recall("glaze");
    expect(found.map(({ text }) => text).join()).toMatch(/^(?!.*tenmoku).*celadon/s);
    expect(await project.open({ transcriptFolders: [folder], excludedSessions: ["a"] }).recall("glaze")).toEqual([]);
  });

  test("a session may tell its folder late, by a hash, or by a name in its path", async () => {
    const { root, open } = repository();
    const chat = (id: string, path: string) =>
      jsonl({ ...geminiHeader, sessionId: id, projectHash: hash(path) }, gemini(1, "user", "Fire it."));
    const hash = (path: string) => createHash("sha256").update(path).digest("hex");
    const said = jsonl({
      role: "user",
      message: { content: [{ type: "text", text: "<user_query>Fire it.</user_query>" }] },
    });
    const cursor = (path: string, id: string) =>
      `projects/${claudeName(path).slice(1)}/agent-transcripts/${id}/${id}.jsonl`;
    const folder = scratchFolder({
      "g1.jsonl": chat("g1", root),
      "g2.jsonl": chat("g2", `${root}-old`),
      "late.jsonl":
        jsonl(queue("enqueue", "Fire it. ".repeat(3000)), queue("enqueue", "Go on. ".repeat(3000))) +
        ranIn("/srv/tiles", "late"),
      [cursor(`${root}/src`, "c1")]: said,
      [cursor(`${root}-old`, "c2")]: `${said}\n`,
    });
    expect(await idsIn(open({ transcriptFolders: [folder] }))).toEqual(["c1", "g1"]);
  });

  test("after a move it names the cause, and takes the folders that the person says are this project", async () => {
    const project = repository();
    const transcriptFolders = [
      sessionsIn({ a: "/old/kiln", b: "/old/kiln/src", c: "D:\\x [1]\\kiln", d: "/old/kiln-2" }),
    ];
    expect(await idsIn(project.open({ transcriptFolders }))).toEqual([]);
    expect(project.notices).toEqual([
      expect.stringMatching(/4 sessions that ran in \/old\/kiln \(2\).*--project-folder/),
    ]);
    const ids = (...projectFolders: string[]) => idsIn(project.open({ transcriptFolders, projectFolders }));
    expect(await ids("/old/kiln/")).toEqual(["a", "b"]);
    expect(await ids("d:\\x [1]\\kiln")).toEqual(["c"]);
    expect(await ids("kiln")).toEqual(["a", "b", "c"]);
    expect(await ids("*")).toEqual(["a", "b", "c", "d"]);
  });
});

test.each([
  [["first-session"], "other second-session"],
  [["FIRST-SES"], "other second-session"],
  [["Session transcript other 2026-12-01"], "first-session second-session"],
  [["*-session"], "other"],
  [["clients/*"], "first-session other"],
  [["other.jsonl", "/srv/clients"], "first-session"],
  [["2026-12-*"], ""],
  [["", "kil"], "first-session other second-session"],
])("excluding %j leaves %j", async (excludeSessions, left) => {
  const folder = sessionsIn({ "first-session": "/srv/kiln", "second-session": "/srv/clients/ana/src", other: "/srv" });
  const { engine } = makeBrain({}, { transcriptFolders: [folder], settings: { excludeSessions } });
  expect((await idsIn(engine)).join(" ")).toBe(left);
});

test("one command finds every agent's sessions, and none is read until the person agrees", async () => {
  const project = repository();
  const { root, parent } = project;
  const claude = (cwd: string, id: string) => ({ [`.claude/projects/${claudeName(cwd)}/${id}.jsonl`]: ranIn(cwd, id) });
  const codex = (cwd: string, id: string) => ({
    [`.codex/sessions/${id}.jsonl`]: jsonl(codexMeta({ id, cwd }), codexItem("user", "Fire it.")),
  });
  const home = makeBrain({
    ...{ ...claude(root, "top"), ...claude(`${root}/src`, "sub"), ...claude(`${root}-old`, "beside") },
    ...{ ...claude("/old/kiln", "moved"), ...codex(root, "codex"), ...codex("/srv/tiles", "tiles") },
  });
  const run = (...args: string[]) =>
    cli(root, ["sessions", ...args], { env: { HOME: home.root, USERPROFILE: home.root } });
  const read = async () =>
    (await run("list", "--json")).json.flatMap(({ id, isExcluded }) => (isExcluded ? [] : id)).sort();

  const { stdout } = await run();
  expect(stdout).toMatch(
    /Claude Code +2 sessions.*\n +Codex CLI +1 session[\s\S]*\/old\/kiln: 1 session, no longer there/,
  );
  expect(await read()).toEqual([]);
  expect(project.has(".sleep-cycle")).toBe(false);

  await run("--yes", "--memory", "--project-folder", "/old/kiln");
  expect(home.has(`.claude/projects/${claudeName(root)}/memory`)).toBe(true);
  project.git(["worktree", "add", "-q", "../later"]);
  for (const [path, text] of Object.entries(claude(join(parent, "later"), "later"))) home.write(path, text);
  expect((await run("exclude", "sub")).stdout).toContain("leaves out 1 session ");
  expect(await read()).toEqual(["codex", "later", "moved", "top"]);
  expect((await run("include", "sub", "--json")).json).toEqual({ excludedSessions: [] });
  await run("--revoke");
  expect(await read()).toEqual([]);
}, 60_000);

test("the command says that the sessions which programs ran are left out", async () => {
  const { root } = repository();
  const message = { role: "user", content: "Review this pull request." };
  const record = { type: "user", sessionId: "bot", uuid: "1", cwd: root, entrypoint: "sdk-cli", message };
  const home = scratchFolder({ [`.claude/projects/${claudeName(root)}/bot.jsonl`]: `${JSON.stringify(record)}\n` });
  const { stdout } = await cli(root, ["sessions"], { env: { HOME: home, USERPROFILE: home } });
  expect(stdout).toMatch(/0 sessions +1 run by programs left out/);
});
