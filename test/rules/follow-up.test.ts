import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { hover } from "../../src/server/annotations";
import { cli } from "../support/cli";
import { makeProject, thrice } from "./project";

const SAID = "never edit the lock file";
const LATER = { day: "2026-12-27" };

async function withRule() {
  const project = makeProject({ "AGENTS.md": "# Mill\n", "CLAUDE.md": "# Mill\n" });
  const ids = project.sessions(thrice(SAID));
  await project.acceptAll();
  return { ...project, ids };
}

it("a run in a project names no session, and gives each reason for skipping once", async () => {
  const project = makeProject();
  const [id] = project.sessions(thrice(SAID));
  const { stdout, stderr } = await cli(project.root, ["run", "--model", "none", "--transcripts", project.folder]);
  expect(stdout).toContain("Rule: Never edit the lock file.");
  expect(stdout + stderr).not.toContain(id);
  expect(stdout.match(/.*tasks are not read.*/g)).toEqual([expect.stringMatching(/^– dedupe, .*maintain: /)]);
});

describe("an accepted rule", () => {
  it("counts the sessions that said it before and since", async () => {
    const project = await withRule();
    project.sessions(["I said: fine. Don't edit the lock file", "good work", "thanks"], LATER);
    expect(await project.titles()).toEqual([]);
    const [rule] = await project.open().rules();
    expect(rule).toMatchObject({
      text: "Never edit the lock file.",
      accepted: "2026-12-25",
      before: 3,
      after: 1,
      sessionsSince: 3,
    });
    expect(rule.places).toEqual([
      { path: "AGENTS.md", line: 3 },
      { path: "CLAUDE.md", line: 3 },
    ]);
    expect(rule.quotations[0]).toMatchObject({ quote: "Don't edit the lock file", isAfter: true });
    expect((await cli(project.root, ["rules"])).stdout).toContain(
      "in 3 sessions before you accepted it on 2026-12-25, and in 1 of 3 sessions since.",
    );
  });

  it("shows on the dashboard as new, then as held, and then as said again", async () => {
    const project = await withRule();
    const standing = async () => (await project.open().dashboard()).gains.rules.map((rule) => rule.standing);
    expect(await standing()).toEqual(["untried"]);
    project.sessions(["good work"], LATER);
    await project.titles();
    expect(await standing()).toEqual(["held"]);
    project.sessions([SAID], LATER);
    await project.titles();
    expect(await standing()).toEqual(["repeated"]);
  });

  it("has its evidence at its line, also when that is reworded, and at no other", async () => {
    const project = await withRule();
    const text = "# Mill\n\n- Be brief.\n- Do not edit the **lock file** by hand.\n";
    expect(await project.open().ruleAt("AGENTS.md", text, text.indexOf("lock"))).toMatchObject({
      before: 3,
      start: text.indexOf("Do"),
    });
    expect(await project.open().ruleAt("AGENTS.md", text, text.indexOf("brief"))).toBeUndefined();
  });

  it("is sharpened in every file where it keeps coming, and only once", async () => {
    const project = await withRule();
    project.sessions([SAID, SAID], LATER);
    expect(await project.titles()).toEqual(["Sharpen the rule: IMPORTANT: Never edit the lock file."]);
    expect(await project.run()).toHaveLength(1);
    await project.acceptAll();
    for (const path of ["AGENTS.md", "CLAUDE.md"])
      expect(project.read(path)).toBe("# Mill\n\n- IMPORTANT: Never edit the lock file.\n");
    project.sessions([SAID, SAID], LATER);
    expect(await project.titles()).toEqual([]);
    expect(await project.open().rules()).toMatchObject([{ before: 3, after: 4 }]);
  });

  it("shows its counts and quotations on hover", async () => {
    const project = await withRule();
    const notes = { pathOf: () => "AGENTS.md", textOf: project.read, hosted: () => ({ engine: project.open() }) };
    const at = { textDocument: { uri: "" }, position: { line: 2, character: 5 } };
    expect(await hover(notes as never, at)).toMatchObject({
      contents: {
        value: expect.stringMatching(
          /^You said this in 3 sessions before.*\n\n> never edit the lock file · 2026-09-03/,
        ),
      },
    });
  });

  it("loses the evidence of a session that is excluded, and keeps that of one that has expired", async () => {
    const project = await withRule();
    const id = project.session("the zebrawood shelf fell, so never edit the lock file");
    await project.run();
    rmSync(join(project.folder, `${project.ids[0]}.jsonl`));
    await project.open({ excludedSessions: [id] }).run();
    expect(JSON.stringify(project.snapshot({ state: true }))).not.toContain("zebrawood");
    expect(await project.open().rules()).toMatchObject([{ before: 3 }]);
  });

  it("loses the evidence of a session that is forgotten", async () => {
    const project = await withRule();
    const id = project.session("the zebrawood shelf fell, so never edit the lock file");
    await project.run();
    await project.open().accept([(await project.open().forget(id)).id]);
    expect(JSON.stringify(project.snapshot({ state: true }))).not.toContain("zebrawood");
    await project.run();
    expect(await project.open().rules()).toMatchObject([{ before: 3 }]);
  });
});

describe("a question is asked", () => {
  it.each([
    ["- Always squash commits.", "- Never squash commits."],
    ["- Prefer classes over functions.", "- Prefer functions over classes."],
    ["- Use tabs for indentation.", "- Use spaces for indentation."],
  ])("where one file says %j and another %j", async (one, other) => {
    const project = makeProject({
      "AGENTS.md": `- Be brief.\r\n${one}\r\n- Be kind.\r\n`,
      ".claude/rules/style.md": `${other}\n`,
    });
    const [question, ...more] = await project.questions();
    expect(more).toEqual([]);
    const keep = question.choices.findIndex(({ title }) => title.includes(other.slice(2)));
    await project.open().accept([(await project.open().choose(question.id, keep)).id]);
    expect(project.read("AGENTS.md")).toBe("- Be brief.\r\n- Be kind.\r\n");
  });

  it.each([
    [{ "AGENTS.md": "- Always squash commits.\n", "lib/AGENTS.md": "- Never squash commits.\n" }],
    [{ "AGENTS.md": "- Never force a push.\n\n## Don't\n\n- Force a push.\n" }],
    [{ "AGENTS.md": "- Run the tests before you push.\n- Never push without running the tests.\n" }],
    [{ "AGENTS.md": "- Wrap every long error message.\n- Wrap every long error message, unless fatal.\n" }],
    [{ "AGENTS.md": "- Use tabs in makefiles.\n- Use spaces in scripts.\n- Keep 2 backups.\n" }],
    [{ "AGENTS.md": "- Run `npm run test`.\n- Write the report to `out/report.json`.\n- Never run `npm run wipe`.\n" }],
  ])("not about %j", async (files) => {
    expect(await makeProject(files).questions()).toEqual([]);
  });

  it.each([
    [["src/prices.js", "docs/prices.md"], "src/prices.js"],
    [["lib/prices.ts"], "lib/prices.ts"],
    [["src/prices.ts"], "src/prices.ts"],
    [["src/prices.js", "web/prices.js"], undefined],
    [["lib/prices.ts", "web/prices.js"], undefined],
  ])("about a file that is gone, first offering its one successor among %j", async (paths, successor) => {
    const line = (path: string) => `# Mill\r\n\r\n- Put **prices** in \`${path}\`.\r\n`;
    const project = makeProject({ "AGENTS.md": line("lib/prices.js"), "lib/prices.js": "old" });
    project.remove("lib/prices.js");
    for (const path of paths) project.write(path, "");
    project.commit("Move the price list");
    const [{ id, choices }] = await project.questions();
    expect(choices?.[0].title).toBe(successor ? `Name ${successor} instead` : "Remove the line");
    await project.open().accept([(await project.open().choose(id, 0)).id]);
    if (successor) expect(project.read("AGENTS.md")).toBe(line(successor));
  });

  it("about a file and a command that are gone, until it is answered", async () => {
    const project = makeProject({
      "AGENTS.md": "- Put prices in `lib/prices.js`.\n- Check with `npm run audit`.\n",
      "lib/prices.js": "",
    });
    project.remove("lib/prices.js");
    project.commit("Drop the price list");
    const questions = await project.questions();
    expect(questions.map(({ title }) => title.split(" is gone")[0]).sort()).toEqual(["lib/prices.js", "npm run audit"]);
    for (const { id } of questions) await project.open().choose(id, 1);
    project.edit("AGENTS.md", (text) => `- Be brief.\n${text}`);
    expect(await project.questions()).toEqual([]);
  });
});
