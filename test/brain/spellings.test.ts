// Values and files as people and their tools write them.
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { emptyAnswer } from "../support/answers";
import { daily, makeBrain, note, task } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";

test.each(["[VALUE]", "\n  - VALUE"])("a list of one item reads as that item: %j", async (form) => {
  const files = (written) => ({
    "a.md": note({ type: written("epic"), status: written("ready") }),
    "b.md": note({ type: written("task"), status: written("done") }),
    "c.md": note({ type: written("task"), status: written("in_progress"), modified: written("2026-01-05") }),
  });
  const listed = await makeBrain(files((value) => form.replace("VALUE", value))).engine.health();
  expect(listed.figures).toMatchObject({ disconnected_epics: 1, flat_tasks: 1, stale_count: 1 });
  expect(listed).toEqual(await makeBrain(files((value) => value)).engine.health());
});

test.each([
  ["false", true],
  ["[true]", false],
  ["\n  - true", false],
  ["[yes]", false],
  ["1", false],
])("with private: %j, a note goes to the model: %s", async (written, isSent) => {
  const model = scriptedModel((request) => ({ answer: emptyAnswer(request) }));
  const brain = makeBrain(daily("2026-03-02", "The zebra doctor said to rest the knee.", { private: written }));
  await brain.engine.run({ model });
  expect(model.requests.some(({ prompt }) => prompt.includes("zebra"))).toBe(isSent);
});

const inProgress = (modified) => makeBrain(task("a", "Fire", { status: "in_progress", modified })).engine.health();

test.each([
  "202601051030",
  "20260105103000",
  "2026010510",
  "20260105T1030",
  "05-Jan-2026",
  "5. January 2026",
  "2026年1月5日",
  "[[2026-01-05]]",
  String(new Date(2026, 0, 5, 12).getTime()),
  String(new Date(2026, 0, 5, 12).getTime() / 1000),
])("%s is the fifth of January", async (written) => {
  expect(await inProgress(written)).toMatchObject({
    findings: { stale_count: [{ detail: "unchanged since 2026-01-05" }], broken_links: [] },
    problems: [],
  });
});

test("a date that cannot be read is reported, and words in its place are not", async () => {
  for (const written of ["3/4/26", "2026-02-30"])
    expect((await inProgress(written)).problems).toEqual([
      { path: "tasks/a.md", message: expect.stringContaining(written) },
    ]);
  expect((await inProgress("someday")).problems).toEqual([]);
});

test("tags with spaces between them merge one by one", async () => {
  const brain = makeBrain({
    ...task("a", "Build the kiln", { tags: "clay brick", created: "2026-12-01" }),
    ...task("b", "Build the kiln", { tags: "clay fire" }),
  });
  await brain.engine.run({ only: ["dedupe"] });
  await brain.engine.accept("all");
  expect(brain.read("tasks/a.md").match(/clay|brick|fire/g)).toEqual(["clay", "brick", "fire"]);
  expect(brain.read("tasks/a.md")).not.toContain("clay brick");
});

test("a cycle names the notes that their encoding keeps out of its changes", async () => {
  const [[path, text]] = Object.entries(task("a", "Café", { created: "2026-01-05" }));
  const brain = makeBrain({ [path]: Buffer.from(text, "latin1"), ...task("b", "Tea") });
  const { phases } = await brain.engine.run({ only: ["health", "verify-stale"] });
  expect(phases[0].remarks).toEqual([expect.stringMatching(/^Not UTF-8.*: tasks\/a\.md\. /)]);
  expect(phases[1].reason).toContain("cannot be edited");
});

// Only Linux stores a name that is not Unicode.
test.runIf(process.platform === "linux")("a note whose name is not UTF-8 is reported", async () => {
  const brain = makeBrain({ "real \uFFFD.md": "Words.\n" });
  writeFileSync(Buffer.concat([Buffer.from(brain.root), Buffer.from("/café.md", "latin1")]), "Words.\n");
  expect(await brain.engine.health()).toMatchObject({
    figures: { notes: 1 },
    problems: [{ path: "caf\uFFFD.md", message: "Not read: its name is not UTF-8" }],
  });
});

test("a day and time that start a file's name date the note, and an impossible one in a key is reported", async () => {
  const brain = makeBrain({
    "202601051030 Glaze.md": note({ type: "meeting" }, "Decision: glaze only on Tuesdays."),
    "a.md": note({ date: "20260230" }),
    "b.md": note({ date: "202613451030" }),
  });
  expect(await brain.engine.candidates()).toMatchObject([{ source: "202601051030 Glaze.md", date: "2026-01-05" }]);
  expect((await brain.engine.health()).problems.map(({ path }) => path)).toEqual(["a.md", "b.md"]);
});

test.each(["utf8", "utf16le"] as const)("settings saved as %s with a BOM are read", async (encoding) => {
  const config = Buffer.from('\uFEFF{ "exclude": ["b.md"] }', encoding);
  const brain = makeBrain({ ".sleep-cycle/config.json": config, "a.md": "One.\n", "b.md": "Two.\n" });
  expect((await brain.engine.health()).figures.notes).toBe(1);
});

test("a short Windows-1252 note keeps its accents, even where it starts like a picture or a program", async () => {
  const titles = ["BMW Café", "MZ Crème brûlée"];
  const files = titles.map((title, n) => [`${n}.md`, Buffer.from(`${title}\n`, "latin1")]);
  const { engine } = makeBrain(Object.fromEntries(files));
  for (const [n, word] of ["Café", "brûlée"].entries())
    expect(await engine.search(word)).toMatchObject([{ path: `${n}.md` }]);
});
