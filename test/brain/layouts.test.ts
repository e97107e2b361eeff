import { expect, test } from "vitest";
import { looksLikeBrain } from "../../src/brain/layouts";
import { makeBrain, note, scratchFolder } from "../support/brain";

const said = "- Decision: the kiln cools for nine hours before it is opened\n";
const LAYOUTS = {
  academicops: [
    { "daily/20260302-daily.md": said },
    /^knowledge\/[^/]+\/decisions-and-lessons/,
    "Source: [[20260302-daily]]",
  ],
  plain: [
    { "log/2026-03-02.md": said },
    /^knowledge\/decisions-and-lessons/,
    "Source: [2026-03-02](../log/2026-03-02.md)",
  ],
  obsidian: [
    { ".obsidian/daily-notes.json": '{"folder":"Days"}', "Days/2026/03/02.md": said },
    /^knowledge\/Decisions and lessons/,
    "Source: [[02]]",
  ],
  foam: [
    { ".foam/templates/daily-note.md": "", "journals/2026-03-02.md": said },
    /^knowledge\//,
    "Source: [[2026-03-02]]",
  ],
  dendron: [
    {
      "dendron.yml": "workspace:\n  vaults:\n    - fsPath: vault\n",
      "vault/daily.journal.2026.03.02.md": note({ id: "x" }, said),
    },
    /^vault\/knowledge\.decisions-and-lessons/,
    "Source: [[daily.journal.2026.03.02]]",
  ],
  logseq: [{ "journals/2026_03_02.md": said }, /^pages\/Decisions and lessons/, "source:: [[Mar 2nd, 2026]]"],
  backlog: [
    {
      "backlog/completed/task-1 - Kiln.md": note(
        { id: "task-1", title: "Kiln", created_date: "'2026-03-02 09:00'" },
        said,
      ),
      "backlog/config.yml": "task_prefix: task",
    },
    /^backlog\/docs\/knowledge\/decisions-and-lessons/,
    "Source: [Kiln](../../completed/task-1%20-%20Kiln.md)",
  ],
};

test.each(Object.entries(LAYOUTS))(
  "%s is detected, and gets a note in its own form",
  async (name, [files, path, citation]) => {
    const brain = makeBrain(files);
    expect((await brain.engine.health()).layout).toBe(name);
    await brain.engine.run({ only: ["consolidate"] });
    const [accepted] = await brain.engine.accept("all");
    expect(accepted.files).toEqual([expect.stringMatching(path)]);
    expect(brain.read(accepted.files[0])).toContain(citation);
    expect(await brain.engine.health()).toMatchObject({ problems: [], figures: { broken_links: 0, orphan_count: 0 } });
    // The note itself, with no state beside it, shows that the quotation is taken.
    brain.remove(".sleep-cycle");
    expect((await brain.engine.run({ only: ["consolidate"] })).proposed).toBe(0);
  },
);

test("the layout can be overridden, in the brain or by the user", async () => {
  const brain = makeBrain({ "a.md": "", ".sleep-cycle/config.json": '{"layout":"foam"}' });
  expect((await brain.engine.health()).layout).toBe("foam");
  expect((await brain.open({ settings: { layout: "logseq" } }).health()).layout).toBe("logseq");
  brain.write(".sleep-cycle/config.json", '{"layout":"roam"}');
  await expect(brain.engine.health()).rejects.toThrow(/config\.json: "layout" is wrong/);
});

test("Dendron puts the label first, and its hierarchy gives edges", async () => {
  const files = {
    "dendron.yml": "",
    "a.md": "",
    "a.b.c.md": "",
    "x.md": "[[label|y]] [[dendron://vault/y#top]] [[y^block]] [[y|gone]]",
    "y.md": "",
  };
  const { findings } = await makeBrain(files).engine.health();
  expect(findings.orphan_count).toEqual([]);
  expect(findings.broken_links.map(({ detail }) => detail)).toEqual(["gone"]);
});

test("Logseq pages answer to their namespace, alias and date", async () => {
  const files = {
    "journals/2026_03_02.md": "- [[a/b]] [[Why?]] [[nick]] [x]([[Why?]]) [y](((6401)))\n",
    "pages/a___b.md": "- [[Mar 2nd, 2026]]",
    "pages/Why%3F.md": "alias:: [[nick]], other\n\n- text",
    "logseq/bak/pages/old.md": "[[gone]]",
  };
  expect((await makeBrain(files).engine.health()).figures).toMatchObject({
    notes: 3,
    broken_links: 0,
    orphan_count: 0,
  });
});

test("Backlog.md closes by folder, resolves a former prefix, and reads a task with no frontmatter", async () => {
  const files = {
    "backlog/config.yml": 'task_prefix: "back"\n',
    "backlog/tasks/back-4 - Top.md": note({ id: "BACK-4", status: "To Do" }),
    "backlog/tasks/back-4.10 - Child.md": note({ id: "BACK-4.10", status: "To Do", parent_task_id: "task-4" }),
    "backlog/tasks/back-5 - Grandchild.md": note({
      id: "BACK-5",
      status: "To Do",
      parent_task_id: "4.10",
      type: "enhancement",
    }),
    "backlog/tasks/back-6 - No.md": note({ id: "BACK-6", status: "Won't Do" }),
    "backlog/archive/tasks/back-7 - Filed.md": note({ id: "BACK-7", status: "To Do" }),
    "backlog/tasks/task-8 - Bare.md": "# Bare\n\n**Status:** Done\n",
    "backlog/tasks/task-9 - Open.md": "# Open\n",
    "backlog/tasks/readme.md": "About tasks\n",
  };
  const { findings } = await makeBrain(files).engine.health();
  expect(findings.flat_tasks.map(({ path }) => path)).toEqual(["backlog/tasks/task-9 - Open.md"]);
});

test("a code repository is no brain, unless it holds a backlog", () => {
  const code = { "package.json": "{}", "README.md": "", "docs/a.md": "", "docs/b.md": "", "docs/c.md": "" };
  expect(looksLikeBrain(scratchFolder(code))).toBe(false);
  expect(looksLikeBrain(scratchFolder({ ...code, "backlog/tasks/task-1 - A.md": "" }))).toBe(true);
  expect(looksLikeBrain(scratchFolder({ "a.md": "", "b.md": "", "notes/c.md": "" }))).toBe(true);
});

test("a misspelt privacy setting is refused, and any other unknown one is noted", async () => {
  const brain = makeBrain({ ".sleep-cycle/config.json": '{"privat":["journal/"]}' });
  await expect(brain.engine.run()).rejects.toThrow('Did you mean "private"');
  brain.write(".sleep-cycle/config.json", '{"apiKey":"x"}');
  await brain.engine.health();
  expect(brain.notices).toEqual([expect.stringContaining('"apiKey" is not a setting')]);
});
