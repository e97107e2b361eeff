import { expect, test } from "vitest";
import { makeBrain, note } from "../support/brain";
import { oldBrain, tidied, tidy } from "./support";

// What a cycle leaves alone, or asks about, where the change would not be the owner's own.

const COPY = ".sync-conflict-20260301-101500-ABCDEF7";
const WORKSPACE = { "SOUL.md": "# Soul\n" };

async function queued(files: Record<string, string>, phase: string, settings = {}) {
  const brain = makeBrain(files, { settings });
  await brain.engine.run({ only: [phase] });
  return brain.engine.queue();
}

test("a conflict stays where one side opens a section and the other goes on with the last", async () => {
  const files = { "plan.md": "## Crew\n<<<<<<< a\n### Not aboard\n- Pets\n=======\n- Ana steers\n>>>>>>> b\n" };
  expect(await tidied(files)).toEqual(files);
});

test("a copy with other settings is a question, and removing it leaves the original as it is", async () => {
  const brain = oldBrain({ "setup.md": "```yaml\nhome: a\n```\n", [`setup${COPY}.md`]: "```yaml\nhome: b\n```\n" });
  const [question, ...others] = await tidy(brain);
  expect([question.kind, others]).toEqual(["question", []]);
  expect(question.reason).toContain("Only the copy has “home: b”.");
  await brain.engine.choose(question.id, 0);
  await brain.engine.accept("all");
  expect([brain.read("setup.md"), brain.has(`setup${COPY}.md`)]).toEqual(["```yaml\nhome: a\n```\n", false]);
});

test("the question about a copy's settings shows no secret among them", async () => {
  const copy = "```yaml\npassword: x7Kq92mZp41Lw\n```\n";
  const [question] = await tidy(oldBrain({ "setup.md": "```yaml\nhome: a\n```\n", [`setup${COPY}.md`]: copy }));
  expect(question.reason).toMatch(/Only the copy has “password: /);
  expect(question.reason).not.toContain("x7Kq92");
});

test("a last line that the copy carries on stands once", async () => {
  const longer = "- Tar the hull first -- and only when it is dry.\n";
  expect(await tidied({ "skiff.md": "- Tar the hull first.\n", [`skiff${COPY}.md`]: longer })).toEqual({
    "skiff.md": longer,
  });
});

test("two spellings stay where a link between them would be left as words among links", async () => {
  const files = {
    "sea chart.md": "- [[pull]] [[sea-chart]] [[tides]]\n- Drawn in ink.\n",
    "sea-chart.md": "# Sea chart\n",
  };
  expect(await tidied(files)).toEqual(files);
});

test("of two identical knowledge notes, the one that is filed stays", async () => {
  const text = "# Mooring fees\n\nThe harbour charges by the metre, and bills each quarter in advance.\n";
  const brain = makeBrain({
    ...WORKSPACE,
    "MEMORY.md": "# Memory\n",
    "memory/fees.md": text,
    "knowledge/harbour/fees.md": text,
  });
  await brain.engine.run({ only: ["prune"] });
  await brain.engine.accept("all");
  expect([brain.has("knowledge/harbour/fees.md"), brain.has("memory/fees.md")]).toEqual([true, false]);
});

test.each([
  ["tidy", "## Log\n- **Pump fixed**: two leaks. All resolved. It runs on a timer these days.\n"],
  ["prune", "## Log\n- **Pump outage** (2026-03-02 through 2026-03-09): eight dry days.\n"],
])("%s leaves a record of the past in the startup file", async (phase, text) => {
  expect(await queued({ ...WORKSPACE, "MEMORY.md": `# Memory\n\n${text}` }, phase)).toEqual([]);
});

test.each([
  ["## Old hulls", 1],
  ["## Active hulls", 0],
  ["## Hulls\n### Measured 2026-06-01", 0],
])("the large section %j moves %i times", async (heading, count) => {
  const files = {
    ...WORKSPACE,
    "MEMORY.md": `# Memory\n\n${heading}\n${"- A larch plank on oak frames.\n".repeat(80)}`,
  };
  expect(await queued(files, "prune", { startupCharacters: 2000 })).toHaveLength(count);
});

test.each([
  ["pending", 1],
  ["completed", 0],
  ["Archive/2025", 0],
])("an old task with no status in tasks/%s raises %i questions", async (folder, count) => {
  const files = {
    [`tasks/${folder}/caulk.md`]: note({ created: "2026-01-05", modified: "2026-01-05" }, "Caulk the seams."),
  };
  expect(await queued(files, "verify-stale")).toHaveLength(count);
});

test("the commit that filed a task is not shown as a sign of its progress", async () => {
  const fields = { id: "task-7", title: "Caulk the seams", created: "2026-01-05", modified: "2026-01-05" };
  const brain = makeBrain({ "tasks/task-7.md": note(fields, "Both sides need oakum.") });
  const day = "2026-01-08T12:00:00";
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-q", "-m", "Add task-7: caulk the seams"],
  ])
    brain.git(args, { GIT_AUTHOR_DATE: day, GIT_COMMITTER_DATE: day });
  await brain.engine.run({ only: ["verify-stale"] });
  expect((await brain.engine.queue())[0].reason).toContain("“Both sides need oakum.”");
});

test.each([
  ["a heading of other words", "# Ropes, or a sailor's lament\n\n- A song.\n", "- Hemp and manila.\n"],
  [
    "an essay beside other prose",
    "Hemp swells in the wet and holds a knot well. ".repeat(15),
    "I bought my first coil of it from a chandler on the old quay.\n",
  ],
])("two spellings stay where one has %s", async (_, one, other) => {
  const files = { "logseq/config.edn": "{}", "pages/old rope.md": one, "pages/old-rope.md": other };
  expect(await tidy(oldBrain(files))).toEqual([]);
});

test.each(["skiff", "daily/2026-01-05"])("a copy of %s that ends in a half-typed line is folded", async (name) => {
  const whole = "- Row out to the buoy at dawn\n";
  const files = { [`${name}.md`]: whole, [`${name}${COPY}.md`]: "- Row out to the bu" };
  expect(await tidied(files)).toEqual({ [`${name}.md`]: whole });
});

test("a conflict over whether a task is done is left to the owner", async () => {
  const brain = makeBrain({
    "chores.md": "<<<<<<< HEAD\n- [x] Oil the gate\n=======\n- [ ] Oil the gate\n>>>>>>> laptop\n",
  });
  await brain.engine.run({ only: ["tidy"] });
  expect(await brain.engine.queue()).toEqual([]);
  expect((await brain.engine.health()).figures.conflict_markers).toBe(1);
});

test("a memory that is marked done stays in the index while its text has an open issue", async () => {
  const memory = (name, body) => `---\nname: ${name}\ndescription: The ${name}\ntype: project\n---\n${body}\n`;
  const brain = makeBrain({
    "MEMORY.md": "- [Gate](gate.md) — DONE\n- [Fence](fence.md) — DONE\n",
    "gate.md": memory("gate", "It is hung.\n\n**Open issue:** it squeaks."),
    "fence.md": memory("fence", "It is painted."),
  });
  await brain.engine.run({ only: ["tidy"] });
  await brain.engine.accept("all");
  expect(brain.read("MEMORY.md").match(/gate\.md|fence\.md/g)).toEqual(["gate.md"]);
});

test.each(["Status", "Outcome"])("the field %s is not torn out of a record in a memory", async (field) => {
  const record = (name) => `### ${name}\n\n- **Cause:** Rust.\n- **${field}:** ✅ Complete\n`;
  const brain = makeBrain({
    "SOUL.md": "Be kind.\n",
    "MEMORY.md": `# Memory\n\n${record("Gate")}\n${field === "Status" ? "" : record("Fence")}`,
    "memory/2026-10-05.md": "Swept the yard.\n",
  });
  await brain.engine.run({ only: ["tidy"] });
  expect(await brain.engine.queue()).toEqual([]);
});

test("a missing memory is listed beside its like, and a skill is not listed", async () => {
  const memory = (name, type) => `---\nname: ${name}\ndescription: The ${name}\ntype: ${type}\n---\nText.\n`;
  const brain = makeBrain({
    "MEMORY.md": "## Places\n\n- [Mill](reference_mill.md)\n\n## Habits\n\n- [Tea](user_tea.md)\n",
    "reference_mill.md": memory("mill", "reference"),
    "reference_forge.md": memory("forge", "reference"),
    "user_tea.md": memory("tea", "user"),
    "skills/weld/SKILL.md": memory("weld", "reference"),
  });
  await brain.engine.run({ only: ["index"] });
  await brain.engine.accept("all");
  expect(brain.read("MEMORY.md").match(/\w+\.md/g)).toEqual(["reference_mill.md", "reference_forge.md", "user_tea.md"]);
});

test.each([
  ["tool/test/fixtures/a.md", "---\nby: @ann\n---\n[Tides](old/harbour.md)\n"],
  ["list.md", "# List\n\n> Auto-generated by `make list`\n\n[Tides](old/harbour.md)\n"],
  ["list.md", "<!-- This file was automatically generated. -->\n[Tides](old/harbour.md)\n"],
])("%s belongs to a program, and is not mended", async (path, text) => {
  expect(await tidy(oldBrain({ [path]: text }))).toEqual([]);
});

test.each([
  ["are copies", "png", "repair"],
  ["differ", "gif", "question"],
])("links to a picture in two files that %s take one decision", async (_, other, kind) => {
  const link = "![Hull](gone/hull-plan.png)\n";
  const brain = oldBrain({ "a.md": link, "b.md": link, "art/hull-plan.png": "png", "x/y/hull-plan.png": other });
  const [item, ...others] = await tidy(brain);
  expect([item.kind, others]).toEqual([kind, []]);
  if (kind === "question") await brain.engine.choose(item.id, 0);
  await brain.engine.accept("all");
  expect([brain.read("a.md"), brain.read("b.md")]).toEqual(Array(2).fill("![Hull](art/hull-plan.png)\n"));
});

test("where no name has spaces, the spelling without them stays, though a link must follow", async () => {
  const others = Object.fromEntries(Array.from("abcdefghijkl", (each) => [`buoy-${each}.md`, `Painted ${each}.\n`]));
  const files = await tidied({ ...others, "sea-chart.md": "In ink.\n", "sea chart.md": "", "a.md": "[[sea chart]]\n" });
  expect([files["sea-chart.md"], files["sea chart.md"]]).toEqual(["In ink.\n", undefined]);
});

test("a link in another form is not added again in a merge", async () => {
  const kept = "- Drawn in ink, long ago.\n- [Old charts](https://charts.example/old)\n";
  const other = "- [https://charts.example/old Old charts]\n- Kept flat.\n";
  const files = await tidied({ "sea chart.md": kept, "Sea-Chart.md": other });
  expect(
    Object.values(files)
      .join("")
      .match(/charts\.example|Kept flat/g),
  ).toHaveLength(2);
});

test.each([
  ["a folder", {}, "posts/"],
  ["a hierarchy", { "dendron.yml": "version: 5\n" }, "posts."],
])("three empty notes of four in %s are a plan", async (_, layout, place) => {
  const planned = Object.fromEntries(["knots", "sails", "tides"].map((name) => [`${place}${name}.md`, ""]));
  expect(await tidy(oldBrain({ ...layout, ...planned, [`${place}oars.md`]: "Ash is best.\n" }))).toEqual([]);
});

test("tasks that are titled by numbers are neither duplicates nor too vague", async () => {
  const numbered = (id: string, body: string) => note({ id, title: "'1'", type: "task", created: "2026-01-01" }, body);
  const files = { "tasks/a.md": numbered("a", ""), "tasks/b.md": numbered("b", "Tar the hull.") };
  expect([...(await queued(files, "dedupe")), ...(await queued(files, "misfiled"))]).toEqual([]);
});

test.each(["✅ 2026-03-01", "[completion:: 2026-03-01]"])(
  "a task that one side has ticked with %s stays in conflict",
  async (stamp) => {
    const files = { "plan.md": `<<<<<<< a\n- [ ] Tar the hull\n=======\n- [x] Tar the hull ${stamp}\n>>>>>>> b\n` };
    expect(await tidied(files)).toEqual(files);
  },
);

test.each([
  ["its own definition", { "sea-chart.md": "Ink.\n", "a.md": '[[Sea chart]]\n\n[Sea chart]: sea-chart "Sea chart"\n' }],
  ["a section of a note with another name", { "Lecture six.md": "# Sea chart\n\nInk.\n", "a.md": "[[Sea chart]]\n" }],
])("a wikilink that leads to %s is not broken", async (_, files) => {
  const brain = oldBrain({ ".foam/.keep": "", ...files });
  expect([await tidy(brain), (await brain.engine.health()).figures.dead_links]).toEqual([[], 0]);
});

test("of two copies, the one that is named for its folder stays", async () => {
  const text =
    "Splice the line with three tucks, and whip the end so that it cannot fray.\nThen roll it underfoot until it lies round and even.\n";
  const files = await tidied({ "rope/rope.md": text, "course/week/two/rope.md": text });
  expect(Object.keys(files)).toEqual(["rope/rope.md"]);
});

test.each([
  [
    "one unfilled form under their own headings",
    (name) => `# State of the ${name} job\n\nLast run: never. Nothing has been written here yet.\n`,
  ],
  ["one line that sends the reader on", () => "All of this has been folded into `quay.md`, so do not use this file.\n"],
])("memories that hold %s are not merged", async (_, text) => {
  const files = Object.fromEntries(["tide", "wind", "fog"].map((name) => [`memory/jobs/${name}.md`, text(name)]));
  expect(await queued({ ...WORKSPACE, "MEMORY.md": "# Memory\n", ...files }, "prune")).toEqual([]);
});

test.each([
  ["", 1],
  ["; the fee is paid at the gate", 0],
])("a memory whose date has passed, and that goes on with “%s”, gives %i questions", async (rest, count) => {
  const files = { ...WORKSPACE, "MEMORY.md": `# Memory\n\n## Quay\n\n- The slip is closed until 2026-08-01${rest}.\n` };
  expect(await queued(files, "prune")).toHaveLength(count);
});

test.each([
  "- **Lifecycle**: queued → running → done (+ failed, paused, cancelled)",
  "- **States**: open, merged, closed",
  "- **Primary:** the north pump — ✅ OPERATIONAL",
])("the state of things “%s” is no finished memory", async (line) => {
  expect(await queued({ ...WORKSPACE, "MEMORY.md": `# Memory\n\n## Jobs\n\n${line}\n` }, "tidy")).toEqual([]);
});

test.each([
  ["Crew", (at) => `- @sailor${at} keeps the log on the long night watches`, 0],
  ["Principles", (at) => `- Buoy ${at} comes before speed on the long night watches`, 0],
  ["Buoys", (at) => `- Buoy ${at} was painted during the long night watches`, 1],
])("a large section “%s” moves only if the agent can do without it", async (title, line, count) => {
  const text = `# Memory\n\n## ${title}\n\n${Array.from({ length: 20 }, (_, at) => line(at)).join("\n")}\n`;
  expect(await queued({ ...WORKSPACE, "MEMORY.md": text }, "prune", { startupCharacters: 500 })).toHaveLength(count);
});

test.each([
  [
    "two bans",
    "- Do NOT match substrings: `window` and `going` do NOT trigger\n- Do not treat substrings as triggers (`going`, `window` must not trigger).\n",
  ],
  [
    "steps of two routes",
    "- Route one\n  1. Always use npm for the install.\n- Route two\n  1. Always use pnpm for the install.\n",
  ],
  [
    "items of one checklist",
    "**For leaks:**\n- Show the hull leaking\n- Show the patch\n- Show the hull no longer leaking\n",
  ],
])("%s are no contradiction", async (_, lines) => {
  expect(
    await queued({ ...WORKSPACE, "MEMORY.md": "# Memory\n", "AGENTS.md": `# Agents\n\n${lines}` }, "rules"),
  ).toEqual([]);
});

test.each([
  ["2026-02-14-BACKUP-5498.md", { "2026-02-14-LOCAL-5498.md": "- Rowed out to the far buoy and back again.\n" }],
  ["2026-02-14 2.md", {}],
])("the markers in %s never reach the note", async (copy, more) => {
  const line = "- Rowed out to the far buoy and back again.\n";
  const files = await tidied({
    "2026-02-14.md": line,
    [copy]: `  <<<<<<< HEAD\n${line}  =======\n  >>>>>>> a3b6\n`,
    ...more,
  });
  expect(files["2026-02-14.md"]).toBe(line);
});

test("a heading is one line, with a bullet or without", async () => {
  const files = await tidied({ "oars.md": "- ## Ash\n- Light.\n", [`oars${COPY}.md`]: "## Ash\n- Light.\n" });
  expect(files).toEqual({ "oars.md": "- ## Ash\n- Light.\n" });
});

test.each([
  [
    "Logseq's links in frontmatter",
    { "logseq/config.edn": "{}", "pages/a.md": "---\ntags: [[Rope]], #knots\n---\n- Oak.\n" },
  ],
  [
    "the page of an emoji's tag",
    { "logseq/config.edn": "{}", "pages/⚓BERTH.md": "-", "pages/a.md": "- Ask #⚓BERTH, soon\n" },
  ],
  ["an empty note whose link has brackets in its label", { "oars.md": "", "a.md": "| [[oars\\|[@ash]]] |\n" }],
  ["a link to a name with a question mark", { "Why oars?.md": "For rowing.\n", "a.md": "[Why](./Why%20oars?.md)\n" }],
])("tidy leaves alone %s", async (_, files) => {
  expect(await tidy(oldBrain(files))).toEqual([]);
});

test("from an index that is too long, a heading leaves with its last entry, and a warning stays", async () => {
  const names = Array.from({ length: 72 }, (_, at) => `buoy${at}`);
  const entry = (name: string) =>
    `## On ${name}\n- [${name}](${name}.md) — ${name === "buoy70" ? "⚠ adrift" : "painted"}\n\n`;
  const memories = names.map((name) => [`${name}.md`, note({ name, description: name, type: "project" }, name)]);
  const brain = makeBrain({ "MEMORY.md": names.map(entry).join(""), ...Object.fromEntries(memories) });
  const before = brain.snapshot();
  await brain.engine.run({ only: ["index"] });
  await brain.engine.accept("all");
  expect((await brain.engine.health()).figures).toMatchObject({ unlisted_memories: 0, score: 100 });
  expect(brain.read("MEMORY.md")).toContain("⚠ adrift");
  expect(brain.read("MEMORY.md")).not.toContain("On buoy69");
  expect(brain.read("MEMORY-more.md")).toContain("## On buoy69\n- [buoy69]");
  await brain.engine.undo("all");
  expect(brain.snapshot()).toEqual(before);
});
