import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { makeProject, thrice } from "./project";

const SAID = "never edit the lock file";
const LINE = "Never edit the lock file.";

async function accepted(files: Record<string, string>, agents: ("claude" | "codex")[] = ["claude"], code?: object) {
  const project = makeProject(files, {}, code);
  for (const agent of agents) project.sessions(thrice(SAID), { agent });
  await project.acceptAll();
  return project;
}

const holders = (project: ReturnType<typeof makeProject>) =>
  Object.entries(project.snapshot())
    .flatMap(([path, text]) => (String(text).includes(LINE) ? path : []))
    .sort();

describe("a rule reaches every agent in use", () => {
  it.each([
    [{}, ["claude", "codex"], ["AGENTS.md"]],
    [{ "CLAUDE.md": "# Mill\n" }, ["claude"], ["CLAUDE.md"]],
    [{ "CLAUDE.md": "# Mill\n" }, ["claude", "codex"], ["AGENTS.md", "CLAUDE.md"]],
    [{ ".claude/CLAUDE.md": "# Mill\n", "AGENTS.md": "# Mill\n" }, ["codex"], [".claude/CLAUDE.md", "AGENTS.md"]],
    [{ "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "# Mill\n" }, ["claude", "codex"], ["AGENTS.md"]],
    [{ "CLAUDE.local.md": "# Mine\n" }, ["claude", "codex"], [".claude/rules/general.md", "AGENTS.md"]],
    [{ "GEMINI.md": "# Mill\n", "lib/AGENTS.md": "# Lib\n" }, ["codex"], ["AGENTS.md", "GEMINI.md"]],
  ] as const)("in %j, used by %j", async (files, agents, paths) => {
    expect(holders(await accepted(files, [...agents]))).toEqual(paths);
  });

  it("once, where one file is a link to the other", async () => {
    const project = makeProject({ "CLAUDE.md": "# Mill\n" });
    symlinkSync("CLAUDE.md", join(project.root, "AGENTS.md"));
    project.sessions(thrice(SAID), { agent: "codex" });
    await project.acceptAll();
    expect(project.read("AGENTS.md")).toBe(`# Mill\n\n- ${LINE}\n`);
    expect(holders(project)).toEqual(["CLAUDE.md"]);
  });

  it("as a memory with a line in the index, in Claude's memory", async () => {
    const store = await accepted({ "MEMORY.md": "# Memory\n" }, ["claude"], {});
    expect(store.read("never-edit-the-lock-file.md")).toMatch(
      /type: feedback\n---\n\nNever edit the lock file\.\n\n\*\*Why/,
    );
    expect(store.read("MEMORY.md")).toContain("(never-edit-the-lock-file.md)");
    expect(await store.titles()).toEqual([]);
  });

  it("in the AGENTS.md of an OpenClaw workspace or a vault, and nowhere in a vault without one", async () => {
    const vault = { ".obsidian/app.json": "{}", "Flour.md": "Fine.\n" };
    expect(holders(await accepted({ "SOUL.md": "Kind.\n", "AGENTS.md": "# Work\n" }, ["claude"], {}))).toEqual([
      "AGENTS.md",
    ]);
    expect(holders(await accepted({ ...vault, "AGENTS.md": "# Work\n" }, ["claude"], {}))).toEqual(["AGENTS.md"]);
    expect(holders(await accepted(vault, ["claude"], {}))).toEqual([]);
  });
});

it.each([
  ["# Mill\n\n* Be brief\n", "# Mill\n\n* Be brief\n* Never edit the lock file\n"],
  ["\uFEFF1. Be brief.\r\n2. Be kind.\r\n", `\uFEFF1. Be brief.\r\n2. Be kind.\r\n3. ${LINE}\r\n`],
  ["Be brief.", `Be brief.\n\n${LINE}\n`],
  ["---\nowner: me\n---\n- Be brief.\n  - Very.\n", `---\nowner: me\n---\n- Be brief.\n  - Very.\n- ${LINE}\n`],
  [
    "## Conventions\n\n- Be brief.\n\n## Layout\n\n- lib\n",
    `## Conventions\n\n- Be brief.\n- ${LINE}\n\n## Layout\n\n- lib\n`,
  ],
  ["# Mill\n\n## Releases\n\n- Tag them.\n", `# Mill\n\n## Releases\n\n- Tag them.\n\n## Rules\n\n- ${LINE}\n`],
  ["Key folders:\n\n- lib\n", `Key folders:\n\n- lib\n\n${LINE}\n`],
  [
    "<!-- BEGIN tool -->\n- Sync often.\n<!-- END tool -->\n",
    `<!-- BEGIN tool -->\n- Sync often.\n<!-- END tool -->\n\n${LINE}\n`,
  ],
])("a rule is written in the style of %j", async (before, after) => {
  expect((await accepted({ "AGENTS.md": before })).read("AGENTS.md")).toBe(after);
});

it("rules are accepted in any order into a file that is new, and undone", async () => {
  const project = makeProject();
  project.sessions(thrice([SAID, "always sign your commits"]));
  const [first, second] = await project.run();
  for (const { id } of [second, first]) await project.open().accept([id]);
  expect(project.read("AGENTS.md").split("\n").sort()).toEqual(["", "- Always sign your commits.", `- ${LINE}`]);
  for (const { id } of [first, second]) await project.open().undo({ ids: [id] });
  expect(project.has("AGENTS.md")).toBe(false);
  expect(await project.run()).toHaveLength(2);
});

describe("a procedure becomes a skill", () => {
  const STEPS = [
    "Bump the version, update the changelog, then tag the release",
    "ok. Now bump the version, update the changelog and tag the release please",
    "To ship:\n1. bump the version\n2. update the changelog\n3. tag the release",
  ];

  it("in the folder of each agent, with no rule for its steps", async () => {
    const project = makeProject();
    for (const [at, said] of STEPS.entries()) project.session(said, { agent: at ? "claude" : "codex" });
    expect(await project.titles()).toEqual([expect.stringMatching(/^Skill bump-version-and-tag-release/)]);
    await project.acceptAll();
    for (const folder of [".claude", ".agents"])
      expect(project.read(`${folder}/skills/bump-version-and-tag-release/SKILL.md`)).toMatch(
        /^---\nname: bump-version-and-tag-release\ndescription: .*\n---\n\n1\. Bump the version\.\n2\. Update the changelog\.\n3\. Tag the release\.\n$/,
      );
    expect(await project.titles()).toEqual([]);
    expect(await project.open().rules()).toMatchObject([{ skill: "bump-version-and-tag-release", before: 3 }]);
  });

  it("with a name that agents take, whatever its script", async () => {
    const project = makeProject();
    project.sessions(thrice("Взвесь мешки, напечатай этикетки, затем закажи телегу"));
    expect(await project.titles()).toEqual([expect.stringMatching(/^Skill steps-[\da-f]{6}: Взвесь мешки/)]);
  });

  it("once, where one folder is a link to the other", async () => {
    const project = makeProject({
      "AGENTS.md": "# Mill\n",
      ".agents/skills/sift/SKILL.md": "Sift.\n",
      ".claude/settings.json": "{}",
    });
    symlinkSync("../.agents/skills", join(project.root, ".claude/skills"));
    project.sessions(STEPS);
    await project.acceptAll();
    expect(project.has(".claude/skills/bump-version-and-tag-release/SKILL.md")).toBe(true);
  });
});
