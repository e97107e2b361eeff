import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { OpenBrain } from "../../src/engine/open/open-brain";
import { brainAt, makeBrain, scratchFolder, task } from "../support/brain";

const read = (files: Record<string, string>) => new OpenBrain({ root: scratchFolder(files) }).brain;
const typesOf = (files: Record<string, string>) =>
  Object.fromEntries([...read(files).notes.values()].map(({ path, type }) => [path, type]));

describe("a task with no frontmatter", () => {
  test.each([
    ["**Status:** Completed", "done"],
    ["**Status**: ✅ Done (2 March)", "done"],
    ["Status: In Progress - needs clay", "in-progress"],
    ["- status:: `cancelled`", "cancelled"],
    ["> **Owner:** Ada | **Status:** Done | **Size:** 3", "done"],
    ["## Status\n\nCompleted on Monday", "done"],
    ["## Status: WIP", "in-progress"],
    ["| Field | Value |\n|---|---|\n| **Status** | Done |\n| Size | 3 |", "done"],
    ["| Status | Owner |\n|---|---|\n| Done | Ada |", "done"],
    ["## Details\n\n- Status: Done", "done"],
    ["Status: Not done", "open"],
    ["| Step | Status |\n|---|---|\n| Dry | Done |\n| Fire | Open |", "open"],
    ["## Dry\nStatus: Done\n\n## Fire\nStatus: Open", "open"],
    ["```\nStatus: Done\n```", "open"],
    ["<!--\nStatus: Done\n-->", "open"],
  ])("%j reads as %s, with any line end", (lines, status) => {
    const text = `# Glaze the jugs\n\n${lines}\n`;
    for (const written of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`])
      expect(read({ "tasks/glaze.md": written }).notes.get("tasks/glaze.md")?.status).toBe(status);
  });

  test.each([
    "**Parent:** [[epic-3-kiln]]",
    "Parent task: epic-3 (Build the kiln)",
    "**Epic:** 3",
    "Epic: Build the kiln",
    "| Epic | [Kiln](../work/epic-3-kiln.md) |",
    "## Parent\n- [[epic-3-kiln|the kiln]]",
  ])("%j names its parent", (line) => {
    const brain = read({
      "work/epic-3-kiln.md": "# Build the kiln\n\nStatus: Doing\n",
      "work/bricks.md": `# Buy bricks\n\nStatus: To do\n\n${line}\n`,
    });
    expect(brain.childrenOf("work/epic-3-kiln.md").map(({ path, type }) => [path, type])).toEqual([
      ["work/bricks.md", "task"],
    ]);
    expect(brain.notes.get("work/epic-3-kiln.md")?.type).toBe("epic");
  });

  test("a status alone makes no task", () => {
    expect(typesOf({ "kiln.md": "# Kiln\n\nStatus: Done\n", "cat.md": "Parent: [[kiln]]\n" })).toEqual({
      "cat.md": "note",
      "kiln.md": "note",
    });
  });

  test("is given no frontmatter that contradicts its body", async () => {
    const body = "# Order clay\n\n**Status:** Open\n**Parent:** studio\n\n- [x] Ring the supplier\n- [x] Pay\n";
    const brain = makeBrain({
      "tasks/clay.md": body,
      "tasks/clay-again.md": body,
      ...task("studio", "Studio", { type: "epic" }),
      ...task("shop", "Shop", { type: "epic" }),
    });
    await brain.engine.run();
    expect(JSON.stringify(await brain.engine.queue())).not.toContain("tasks/clay");
    await expect(
      brain.engine.fix({ action: "reparent", path: "tasks/clay.md", parent: "tasks/shop.md" }),
    ).rejects.toThrow("by its body");
  });
});

describe("an epic that is a folder", () => {
  test.each(["epics/kiln/epic.md", "epics/kiln/README.md", "epics/kiln/kiln.md", "epics/kiln.md"])(
    "is described by %s",
    (front) => {
      const brain = read({
        [front]: "# Kiln\n",
        "epics/kiln/001.md": "# Bricks\n",
        "epics/kiln/tasks/2.md": "# Flue\n",
      });
      expect(brain.notes.get(front)?.type).toBe("epic");
      expect(brain.childrenOf(front).map(({ type }) => type)).toEqual(["task", "task"]);
    },
  );

  test("can be named as a parent, by its name or its id", async () => {
    const brain = makeBrain({
      "epics/epic-3-kiln/README.md": "# Kiln\n",
      "epics/epic-4-wheel/sketch.png": "",
      ...task("a", "Bricks", { parent: "epic-3" }),
      ...task("b", "Belt", { parent: "epic-4" }),
      "tasks/c.md": "# Pedal\n\nEpic: epic-4-wheel\n",
    });
    expect((await brain.engine.health()).figures).toMatchObject({ flat_tasks: 0, missing_parents: 0, orphan_count: 0 });
    await brain.engine.run();
    expect((await brain.engine.queue()).map(({ title }) => title)).toEqual([]);
  });

  test("holds its tasks even with no note of its own, and a shelf is no epic", async () => {
    const { findings } = await makeBrain({
      "tasks/epic-2-wheel/belt.md": "# Belt\n",
      "tasks/glazes/index.md": "# Glazes\n",
      "tasks/glazes/ash.md": "# Ash\n",
      "tasks/inbox/README.md": "New tasks go here.\n",
      "tasks/inbox/sweep.md": "# Sweep\n",
    }).engine.health();
    expect(findings.flat_tasks.map(({ path }) => path)).toEqual(["tasks/inbox/sweep.md"]);
    expect(findings.orphan_count.map(({ path }) => path)).toEqual(["tasks/inbox/sweep.md"]);
  });
});

test("a link to a line of code is broken only if the file is missing", async () => {
  const links = ["../../lib/cone.py:7", "lib/cone.py:7-19", "/lib/cone.py:7:2", "../../lib/cone.py#L7", "b.md:3"];
  const root = scratchFolder({
    "lib/cone.py": "",
    "docs/notes/b.md": "Cones\n",
    "docs/notes/a.md": `${links.map((link) => `[x](${link})`).join(" ")} [[lib/cone.py:7]] [x](lib/gone.py:7) [x](tel:112)\n`,
  });
  mkdirSync(join(root, ".git"));
  const { findings } = await brainAt(join(root, "docs")).engine.health();
  expect(findings.broken_links.map(({ detail }) => detail)).toEqual(["lib/gone.py"]);
  expect(findings.orphan_count).toEqual([]);
});

test("OpenClaw's knowledge folder is read, and its reply tags are no links", async () => {
  const files = {
    "SOUL.md": "# Soul\n",
    "MEMORY.md": "See [[ada/summary]].\n",
    "memory/2026-03-02.md": "[[reply_to_current]] Hello\n",
    "knowledge/people/ada/summary.md": "# Ada\n",
    "code/README.md": "Not memory\n",
  };
  expect(typesOf(files)).toMatchObject({ "knowledge/people/ada/summary.md": "knowledge" });
  expect((await makeBrain(files).engine.health()).figures).toMatchObject({ notes: 4, broken_links: 0 });
});

describe("templates", () => {
  const all = (files: Record<string, string>, type: string) =>
    expect(typesOf(files)).toEqual(
      Object.fromEntries(Object.keys(files).flatMap((path) => (path.endsWith(".md") ? [[path, type]] : []))),
    );

  test("are known by their placeholders, names and folders", () => {
    all(
      {
        "blank.md": "# $FOAM_TITLE\n",
        "book.md": "---\ncreated: <% tp.date.now() %>\n---\n## Notes\n\nWhat did I learn from it?\n",
        "person.md": "# {{title}}\r\n\r\nWrite down where you met them.\r\nMet: {{date:YYYY-MM-DD}}\r\n",
        "script.md": "<%*\nconst name = await tp.system.prompt('Name of the firing');\n%>\n",
        "forms.md": "- Firing\n  template:: firing\n\t- cone::\n",
        "meetings/Call template.md": "## Who\n\n## What\n",
        "tasks/_template.md": "# [Title of the task]\n\nStatus: Open\n",
        "🧩 Vorlagen/Buch.md": "Ein Buch, das ich gelesen habe.\n",
      },
      "template",
    );
  });

  test("are known by the tools' settings, whichever layout reads the folder", () => {
    const templater = { templates_folder: "forms", folder_templates: [{ folder: "x", template: "misc/seed.md" }] };
    const files = { "forms/a.md": "Text\n", "misc/seed.md": "Text\n", "logseq/config.edn": "{}" };
    all({ ...files, ".obsidian/plugins/templater-obsidian/data.json": JSON.stringify(templater) }, "template");
    const schema = "schemas:\n  - id: firing\n    template:\n      id: forms.firing\n      type: note\n";
    all({ "root.schema.yml": schema, "forms.firing.md": "Text\n" }, "template");
  });

  test("a note that talks about templates is none", () => {
    all(
      {
        "Templater.md": "# Templater\n\nPut <% tp.date.now() %> in a note to get the day.\n",
        "variables.md": "- {{date}}: the day of writing\n- `{{title}}`\n\n```\n# {{title}}\n```\n",
        "jug template.md": "# Jug template\n\nI cut the template from card, and it held for ten jugs.\n",
        "filled.md": "---\ncreated: {{date}}\n---\nThe ash glaze ran at cone ten, so use less.\n",
        "query.md": "{{query (todo now)}}\n",
      },
      "note",
    );
    all({ "tasks/add-an-issue-template.md": "## Steps\n\n## Notes\n" }, "task");
    all({ "2026-03-02.md": "# {{title}}\n" }, "daily");
  });
});

test("a meeting is no orphan", async () => {
  const { figures } = await makeBrain({ "meetings/kiln club.md": "We met.\n" }).engine.health();
  expect(figures.orphan_count).toBe(0);
});
