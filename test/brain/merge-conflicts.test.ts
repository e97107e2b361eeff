import { expect, test } from "vitest";
import { emptyAnswer } from "../support/answers";
import { daily, makeBrain, note, task } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { FACTS, KILN, reader } from "../unattended/support";

const inConflict = (ours: string, theirs = "Swept the floor.") =>
  `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> laptop`;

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

test("undo waits for a conflict to be resolved, and keeps its record meanwhile", async () => {
  const brain = makeBrain({
    ...task("a", "Build the kiln", { created: "2026-12-01" }),
    ...task("b", "Build the kiln"),
  });
  const start = brain.snapshot();
  await brain.engine.run({ only: ["dedupe"] });
  const [{ id }] = await brain.engine.accept("all");
  const merged = brain.read("tasks/b.md");
  brain.write("tasks/b.md", merged.replace("status: cancelled", inConflict("status: cancelled", "status: blocked")));
  const before = brain.snapshot();
  expect(await brain.engine.undo({ ids: [id] })).toMatchObject([
    { status: "refused", reason: expect.stringContaining("tasks/b.md holds merge-conflict markers") },
  ]);
  expect(brain.snapshot()).toEqual(before);
  brain.write("tasks/b.md", merged);
  await brain.engine.undo({ ids: [id] });
  expect(brain.snapshot()).toEqual(start);
});

test.each([
  ["done", "blocked"],
  ["blocked", "done"],
])("a status of %s against %s closes nothing", async (ours, theirs) => {
  const figures = async (status) =>
    (await makeBrain({ "a.md": `---\ntype: task\n${status}\n---\n` }).engine.health()).figures;
  expect(await figures("status: done")).toMatchObject({ flat_tasks: 0 });
  expect(await figures(inConflict(`status: ${ours}`, `status: ${theirs}`))).toMatchObject({ flat_tasks: 1 });
});

test.each([
  ["in its first side", `---\ntype: daily\n${inConflict("private: true", "private: false")}\n---\n`, false],
  ["in its second side", `---\ntype: daily\n${inConflict("private: false", "private: [true]")}\n---\n`, false],
  ["around all the frontmatter", `${inConflict("---\nprivate: true\n---", "---\nmood: calm\n---")}\n`, false],
  ["in neither side", `---\ntype: daily\n${inConflict("mood: calm", "mood: tired")}\n---\n`, true],
])("a conflict that asks for privacy %s", async (_, head, isSent) => {
  const brain = makeBrain({ "daily/20260302-daily.md": `${head}\nDecision: the zebra glaze rests overnight.\n` });
  const model = scriptedModel((request) => ({ answer: emptyAnswer(request) }));
  await brain.engine.run({ model });
  expect(JSON.stringify(model.requests).includes("zebra")).toBe(isSent);
});

const KNOWN = note({ title: "Glazes", type: "knowledge" }, "# Glazes\n\n- Celadon glaze needs a slow cooling.");
const GLAZES = {
  "knowledge/glazes.md": `${KNOWN}${inConflict("- Zebra glaze runs at cone ten.")}\n`,
  ...daily("2026-03-02", "Decision: we sieve all [[glazes]] twice before use."),
};

test("claims for a conflicted note wait for it, and make no second note", async () => {
  const brain = makeBrain(GLAZES);
  const { phases, proposed } = await brain.engine.run({ only: ["consolidate"] });
  expect(proposed).toBe(0);
  expect(phases[0].remarks.join()).toMatch(/Not queued: Add 1 claim.*merge-conflict markers/);
  brain.write("knowledge/glazes.md", KNOWN);
  await brain.engine.run({ only: ["consolidate"] });
  expect(await brain.engine.queue()).toMatchObject([{ title: "Add 1 claim to “Glazes”" }]);
});

test("a model is shown neither side of a knowledge note, and its claims for that note are found again", async () => {
  const brain = makeBrain(KILN);
  const run = async () => {
    const model = reader();
    await brain.engine.run({ model, only: ["consolidate"] });
    return JSON.stringify(model.requests);
  };
  await run();
  const [path] = (await brain.engine.queue())[0].files;
  await brain.engine.accept("all");
  const clean = brain.read(path);
  brain.write(
    path,
    clean.replace(/^> \[!observation.*/ms, (claims) => `${inConflict(claims)}\n`),
  );
  brain.write("daily/20261105-daily.md", note({ type: "daily" }, FACTS.kilnAgain));
  expect(await run()).not.toContain(FACTS.kiln);
  expect(await brain.engine.queue()).toEqual([]);
  brain.write(path, clean);
  expect(await run()).toContain(FACTS.kiln);
  expect(await brain.engine.queue()).toMatchObject([{ title: "Add 1 claim to “About kiln”" }]);
});
