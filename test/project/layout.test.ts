import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { instructionFiles } from "../../src/brain/instructions/files";
import { mustWait } from "../../src/engine/automation/trust";
import { OpenBrain } from "../../src/engine/open/open-brain";
import { MECHANICAL_KINDS } from "../../src/engine/types/automation";
import { checkInstructions } from "../../src/review/check-instructions";
import { kilnClaims, reader, sent } from "../knowledge/reader";
import { brainAt, makeBrain, scratchFolder } from "../support/brain";
import { CODE, ranIn, repository } from "./support";

const empty = (names: string) => Object.fromEntries(names.split(" ").map((name) => [name, "# Text\n"]));
const NOTES = "Glazes.md Clay.md Kilns.md people/Ana.md";

describe("detection", () => {
  test.each([
    ["project", "go.mod main.go README.md"],
    ["project", "pyproject.toml README.md CLAUDE.md"],
    ["project", "kiln.c kiln.h MEMORY.md"],
    ["project", "pom.xml src/main/java/org/kiln/Fire.java docs/a.md docs/b.md docs/c.md roadmap.md"],
    ["project", "api/go.mod api/main.go web/app.ts README.md"],
    ["project", "main.tf variables.tf"],
    ["project", "package.json src/a.ts tasks/todo.md context/why.md lib/b.ts"],
    ["plain", `package.json AGENTS.md scripts/publish.js scripts/lint.sh ${NOTES}`],
    ["plain", "package.json index.js daily/2026-03-02.md"],
    ["plain", `Makefile convert.py ${NOTES}`],
    ["plain", "AGENTS.md"],
    ["obsidian", ".obsidian/app.json package.json src/main.ts Home.md"],
    ["openclaw", "SOUL.md AGENTS.md package.json src/a.js src/b.js"],
    ["ijfw", "go.mod main.go .ijfw/memory/knowledge.md"],
  ])("%s: %s", async (layout, names) => {
    expect((await makeBrain(empty(names)).engine.health()).layout).toBe(layout);
  });

  test("a repository with Backlog.md stays that brain, and only its backlog is read", async () => {
    const backlog = { "backlog/config.yml": "project_name: kiln\n", "backlog/tasks/task-1 - Fire.md": "# Fire\n" };
    const { layout, figures } = await makeBrain({ ...CODE, ...empty("README.md"), ...backlog }).engine.health();
    expect([layout, figures.notes]).toEqual(["backlog", 1]);
  });

  test("a folder with state goes on as it began", async () => {
    const vault = makeBrain(CODE);
    await vault.open({ settings: { layout: "plain" } }).run();
    expect((await vault.engine.health()).layout).toBe("plain");
    expect((await makeBrain({ ...CODE, ".sleep-cycle/config.json": "{}" }).engine.health()).layout).toBe("plain");

    const project = makeBrain({ ...CODE, ".sleep-cycle/config.json": '{ "excludeSessions": [] }' });
    await project.engine.run();
    for (const name of NOTES.split(" ")) project.write(name, "# Text\n");
    project.remove(".sleep-cycle/local");
    expect((await project.engine.health()).layout).toBe("project");
  });

  test("an empty folder of memories is a store", async () => {
    const root = join(scratchFolder({ "memory/.keep": "" }), "memory");
    expect((await brainAt(root).engine.health()).layout).toBe("claude-memory");
  });
});

describe("instruction files", () => {
  const loaded = ({ root }) =>
    Object.fromEntries(
      instructionFiles(new OpenBrain({ root }).brain).map(({ note, agents, always }) => [
        note.path,
        agents
          .flatMap((agent) => (/Claude|Codex/.test(agent) ? agent + (always.includes(agent) ? "" : "?") : []))
          .join(),
      ]),
    );

  test("Claude Code loads AGENTS.md alone, by an import or by a link, and not beside a CLAUDE.md", () => {
    const project = repository({ "AGENTS.md": "- Be brief.\n" });
    expect(loaded(project)).toEqual({ "AGENTS.md": "Claude Code,Codex" });
    project.write("CLAUDE.md", "Not `@AGENTS.md`, and not ana@AGENTS.md\n");
    expect(loaded(project)).toEqual({ "AGENTS.md": "Codex", "CLAUDE.md": "Claude Code" });
    project.write("CLAUDE.md", "\uFEFF@AGENTS.md\r\nSee @./docs/firing.md.\r\n");
    project.write("docs/firing.md", "@../CLAUDE.md\n");
    expect(loaded(project)).toEqual({
      "AGENTS.md": "Claude Code,Codex",
      "CLAUDE.md": "Claude Code",
      "docs/firing.md": "Claude Code",
    });
    project.remove("CLAUDE.md");
    symlinkSync("AGENTS.md", join(project.root, "CLAUDE.md"));
    expect(loaded(project)).toEqual({ "AGENTS.md": "Claude Code,Codex" });
  });

  test("rules and skills count though git ignores them, and other people's files do not", () => {
    const project = repository({
      ".gitignore": ".claude/\nout/\n",
      ".claude/rules/all.md": "Be brief.\n",
      ".claude/rules/rust.md": '---\npaths: ["*.rs"]\n---\nNo unwrap.\n',
      ".agents/skills/fire/SKILL.md": "---\ndescription: Fires\n---\n",
      ...empty("src/AGENTS.md out/AGENTS.md vendor/x/AGENTS.md node_modules/x/CLAUDE.md .claude/commands/go.md"),
    });
    expect(loaded(project)).toEqual({
      ".agents/skills/fire/SKILL.md": "Codex?",
      ".claude/rules/all.md": "Claude Code",
      ".claude/rules/rust.md": "Claude Code?",
      "src/AGENTS.md": "Claude Code?,Codex?",
    });
  });

  test("the dashboard sends whoever has too many instructions to their largest section", async () => {
    const text = `# Kiln\n\n## Tests\n\nRun them.\n\n## Glazes\n\n${"fire ".repeat(200)}\n\n# Style\n\nBe brief.\n`;
    const engine = repository({ "CLAUDE.md": text }).open({ settings: { instructionTokens: 100 } });
    const { remedy, findings } = (await engine.dashboard()).metrics.find(({ name }) => name === "instruction_load");
    expect(remedy.text).toContain("Start with “Glazes”, which is 94% of CLAUDE.md.");
    expect(text.slice(0, findings[0].start)).toMatch(/## Glazes\s*$/);
  });

  test("health holds the agent that loads most against the budget", async () => {
    const words = "fire ".repeat(200);
    const project = repository({ "AGENTS.md": words, "CLAUDE.md": words, ".claude/rules/a.md": words });
    const { figures, findings } = await project.open({ settings: { instructionTokens: 270 } }).health();
    expect(figures).toMatchObject({ instruction_load: 200, score: 50 });
    const faulty = findings.instruction_load.flatMap(({ path, normal }) => (normal ? [] : path));
    expect(faulty).toEqual([".claude/rules/a.md", "CLAUDE.md"]);
    expect((await project.engine.health()).figures).toMatchObject({ instruction_load: 11, score: 100 });
  });

  test("an engine that stays open sees a new import", async () => {
    const project = repository({ "CLAUDE.md": "Be brief.\n" });
    const { engine } = project;
    await engine.health();
    project.write("CLAUDE.md", "@docs/firing.md\n");
    await engine.filesChanged(["CLAUDE.md"], true);
    expect((await engine.health()).figures.notes).toBe(2);
  });
});

describe("invariant 6 in a project", () => {
  function linked() {
    const project = repository({ "CLAUDE.md": "@docs/firing.md\n", "docs/guide.md": "Be brief.\n", ".env": "A=1" });
    symlinkSync("docs/guide.md", join(project.root, "AGENTS.md"));
    return new OpenBrain({ root: project.root });
  }

  test("only instruction files may be written, and each waits for a person", () => {
    const open = linked();
    for (const path of ["CLAUDE.md", "docs/guide.md", ".claude/rules/new.md", ".agents/skills/new/SKILL.md"]) {
      expect(open.state.boundary.any(path)).toBe(join(open.root, path));
      const proposal = {
        kind: "repair",
        flags: [],
        edits: [],
        dropped: [],
        operations: [{ op: "append", path, text: "x" }],
      };
      expect(mustWait(proposal, open, new Set(), new Map())).toMatch(/^it changes/);
    }
    const closed =
      "docs/firing.md knowledge/a.md .claude/commands/a.md .claude/agents/a.md .claude/settings.json .claude-memory/a.md";
    for (const path of closed.split(" ")) expect(() => open.state.boundary.any(path), path).toThrow();
  });

  test.each([
    ["Status: !`git status`\n", /run a command/],
    ["```!\nmake\n```\n", /run a command/],
    ["---\nname: a\nhooks:\n  Stop: []\n---\n", /"hooks"/],
    ["---\r\nallowed-tools: Bash\r\n---\r\n", /"allowed-tools"/],
    ["---\ndescription: a: b: [\nhooks: x\n---\n", /frontmatter|"hooks"/],
    ["Read @~/.netrc first.\n", /load/],
    ["Read @.env first.\n", /load/],
  ])("a proposal cannot add %j, though the person can type it", (after, refusal) => {
    const { brain } = linked();
    const check = (edits, before?) => () => checkInstructions({ edits }, [{ path: "CLAUDE.md", before, after }], brain);
    expect(check([])).toThrow(refusal);
    expect(check([{ path: "CLAUDE.md", base: "Run `make`, and ask @ana.\n", text: after }])).not.toThrow();
    expect(check([], after)).not.toThrow();
  });
});

describe("a cycle in a project", () => {
  const miner = () =>
    reader((request) => kilnClaims(request).map((each) => ({ ...each, kind: "project", part: "fact" })));
  const MESSY = { "AGENTS.md": "- See [it](docs/firng.md)\n", "docs/a.md": "", "docs/firing (1).md": "# Firing\n" };
  /** Every project is also offered the line that tells its agents to recall. */
  const isOwn = ({ id }) => !id.startsWith("recall-");
  function withSession(options = {}) {
    const project = repository(MESSY);
    const transcriptFolders = [scratchFolder({ "a.jsonl": ranIn(project.root, "a") })];
    return { project, open: () => project.open({ transcriptFolders, ...options }) };
  }

  test("asks a model for nothing that no agent would load, and leaves git as it was, in a worktree too", async () => {
    const { project, open } = withSession({ automation: { commit: true, pull: true, push: true } });
    const model = miner();
    const { proposals, phases } = await open().run({ model });
    expect(proposals.filter(isOwn)).toEqual([]);
    expect(phases.filter(({ status }) => status === "failed")).toEqual([]);
    expect(phases[0].remarks).toEqual(["Broken links: 1. Mend each by hand."]);
    expect(model.requests.filter(({ system }) => /pick out/.test(system))).toEqual([]);
    project.git(["worktree", "add", "-q", "../second"]);
    const second = brainAt(join(project.parent, "second"));
    await second.engine.run();
    expect([project, second].map((each) => each.git(["status", "--short", "-uall"]))).toEqual(["", ""]);
    expect(project.git(["rev-list", "--count", "HEAD"]).trim()).toBe("1");
  });

  test("files what it mines in Claude's memory, once that is granted", async () => {
    const memory = makeBrain({ "MEMORY.md": "- [Gone](gone.md) — old\n" });
    const { project, open } = withSession({ memoryFolder: memory.root });
    const before = memory.snapshot();
    await open().run({ model: miner() });
    await open().reject((await open().queue()).flatMap((item) => (isOwn(item) ? [] : item.id)));
    await expect(project.engine.accept("all")).resolves.not.toContainEqual(
      expect.objectContaining({ status: "accepted" }),
    );
    expect((await open().accept("all")).map(({ status }) => status)).toEqual(["accepted", "accepted"]);
    expect(memory.read("kiln-firing.md")).toMatch(/type: project[\s\S]*nine hours to cool/);
    expect(memory.read("MEMORY.md")).toMatch(/^- \[Kiln firing\]\(kiln-firing\.md\).*\n$/);
    expect(project.git(["status", "--short"])).toBe("");
    expect((await open().run({ model: miner() })).proposals).toEqual([]);
    expect((await open().recall("kiln cool"))[0].source).toBe(".claude-memory/kiln-firing.md");
    await open().undo("all");
    expect(memory.snapshot()).toEqual(before);
  });

  test("a rule waits at every level of trust, gets no line in the memory, and keeps a clone a project", async () => {
    const [project, memory] = [repository(), makeBrain({ "MEMORY.md": "# Memory\n" })];
    const said = (id: string) => [
      `${id}.jsonl`,
      ranIn(project.root, id, `Fix oven ${id}. Always run clippy before you commit.`),
    ];
    const transcriptFolders = [scratchFolder(Object.fromEntries(["a", "b", "c"].map(said)))];
    const automation = { trust: 4, mechanical: MECHANICAL_KINDS };
    const engine = project.open({ transcriptFolders, automation, memoryFolder: memory.root });
    expect((await engine.run()).accepted).toEqual([]);
    expect((await engine.queue()).filter(isOwn).map(({ kind, files }) => [kind, files])).toEqual([
      ["rule", [expect.stringMatching(/^[A-Z]+\.md$/)]],
    ]);
    const { branch } = await engine.pullRequest({ push: false });
    expect(project.git(["log", branch])).toContain("Waits:");
    project.git(["clone", "-qb", branch, ".", "../clone"]);
    expect((await brainAt(join(project.parent, "clone")).engine.health()).layout).toBe("project");
  });

  test("keeps private what the memory's own settings do", async () => {
    const text = "---\nname: kiln-key\ndescription: The kiln key\ntype: user\n---\nThe kiln key is under the stone.\n";
    const memory = makeBrain({
      "MEMORY.md": "",
      "kiln-key.md": text,
      ".sleep-cycle/config.json": '{"private":["kiln-key.md"]}',
    });
    const { open } = withSession({ memoryFolder: memory.root });
    const model = miner();
    await open().run({ model });
    expect(sent(model) + JSON.stringify(await open().recall("kiln key"))).not.toContain("stone");
  });
});
