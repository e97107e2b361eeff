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

test("neither side of a merge conflict is quoted, and the chosen one is afterwards", async () => {
  const [ours, theirs] = ["Mondays", "Fridays"].map((day) => `Decision: we fire the kiln on ${day} only.`);
  const conflict = `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> laptop`;
  const brain = makeBrain(daily("2026-03-02", `Decision: the glaze rests overnight in its bucket.\n\n${conflict}`));
  const quotes = async () => {
    await brain.engine.run({ only: ["consolidate"] });
    return (await brain.engine.queue()).flatMap(({ evidence }) => evidence.map(({ quote }) => quote)).join();
  };
  const before = await quotes();
  expect(before).toContain("glaze");
  expect(before).not.toContain("kiln");
  brain.edit("daily/20260302-daily.md", (text) => text.replace(conflict, theirs));
  expect(await quotes()).toContain("Fridays");
});

const inConflict = (ours: string) => `<<<<<<< HEAD\n${ours}\n=======\nSwept the floor.\n>>>>>>> laptop`;

test("a pending change to a note waits until its merge conflict is resolved", async () => {
  const brain = makeBrain({
    ...task("a", "Build the kiln", { created: "2026-12-01" }),
    ...task("b", "Build the kiln"),
  });
  await brain.engine.run({ only: ["dedupe"] });
  const [{ id }] = await brain.engine.queue();
  const [clean, conflict] = [brain.read("tasks/a.md"), inConflict("Dusted.")];
  brain.write("tasks/a.md", `${clean}\n${conflict}\n`);
  const before = brain.snapshot();
  expect(await brain.engine.accept([id])).toMatchObject([
    { status: "refused", reason: expect.stringMatching(/tasks\/a\.md cannot be edited.*merge-conflict markers/) },
  ]);
  expect(brain.snapshot()).toEqual(before);
  // Markers that are shown as code are no conflict.
  brain.write("tasks/a.md", `${clean}\n~~~\n${conflict}\n~~~\n`);
  expect(await brain.engine.accept([id])).toMatchObject([{ status: "accepted" }]);
  expect(brain.read("tasks/a.md")).toContain("supersedes:");
});

test.each([
  ["its quotation", (text, line) => text.replace(line, inConflict(line)), "refused"],
  ["other lines", (text) => `${text}\n${inConflict("Dusted.")}\n`, "accepted"],
])("a pending note whose source gains a merge conflict in %s leaves that source alone", async (_, merge, status) => {
  const [path, line] = ["daily/20260302-daily.md", "Decision: we fire the kiln on Mondays only."];
  const brain = makeBrain(daily("2026-03-02", line));
  await brain.engine.run({ only: ["consolidate"] });
  const [{ id }] = await brain.engine.queue();
  brain.edit(path, (text) => merge(text, line));
  const before = brain.read(path);
  const [outcome] = await brain.engine.accept([id]);
  expect(outcome.status).toBe(status);
  if (status === "refused") expect(outcome.reason).toContain(`merge conflict in ${path}`);
  expect(brain.read(path)).toBe(before);
});

test("one side of a merge conflict does not show a task done", async () => {
  const line = "Renewed the kiln insurance today.";
  const files = (body) => ({
    ...task("a", "Renew the kiln insurance", { created: "2026-01-05", modified: "2026-01-05" }),
    ...daily("2026-08-01", body),
  });
  const found = async (body) => {
    const { engine } = makeBrain(files(body));
    await engine.run({ only: ["verify-stale"] });
    return (await engine.queue()).map(({ kind, evidence }) => [kind, evidence.some(({ quote }) => quote === line)]);
  };
  expect(await found(line)).toEqual([["complete", true]]);
  expect(await found(inConflict(`\n${line}\n`))).toEqual([["question", false]]);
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
