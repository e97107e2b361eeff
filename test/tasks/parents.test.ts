import fc from "fast-check";
import { expect, test } from "vitest";
import { METRIC_NAMES } from "../../src/brain/health/metrics";
import { exampleBrain, makeBrain, note, task } from "../support/brain";
import { deciding, many, pick, run } from "./support";

const kiln = task("kiln", "Kiln rebuild", { type: "epic" });
const project = { "projects/studio.md": note({ title: "Pottery studio", type: "project", status: "active" }) };

test.each(["academicops", "plain", "obsidian", "foam", "dendron", "logseq", "backlog"])(
  "%s: a flagged and a flat task go under the epic that they name",
  async (layout) => {
    const file = (id, fields) => {
      const all = { id: `task-${id}`, type: "task", status: "todo", ...fields };
      const text =
        layout === "logseq"
          ? Object.entries(all)
              .map(([key, value]) => `${key}:: ${value}\n`)
              .join("")
          : note(all);
      return { [`${layout === "backlog" ? "backlog/" : ""}tasks/task-${id}.md`]: text };
    };
    const brain = makeBrain(
      {
        ...file(1, { title: "Kiln rebuild", type: "epic" }),
        ...file(2, { title: "Buy bricks for the kiln rebuild" }),
        ...file(3, { title: "Cost the kiln rebuild", refile: true }),
      },
      { settings: { layout } },
    );
    expect((await run(brain, "refile,maintain")).kinds).toEqual(["reparent", "reparent"]);
    await brain.engine.accept("all");
    expect((await brain.engine.health()).figures.flat_tasks).toBe(0);
    expect(Object.values(brain.snapshot()).join()).not.toContain("refile");
  },
);

test("a common word, another version or two epics name no parent", async () => {
  const brain = makeBrain({
    ...kiln,
    ...task("e2", "Testing", { type: "epic" }),
    ...task("e3", "Release 2", { type: "epic" }),
    ...task("a", "Stop testing on Fridays"),
    ...task("b", "Announce release 2.1"),
    ...task("c", "Kiln rebuild or release 2"),
  });
  expect((await run(brain, "maintain")).queue).toEqual([]);
});

test.each([true, false])(
  "refile: with no clear parent the flag is swapped and choices are offered (swap first: %s)",
  async (swapFirst) => {
    const brain = makeBrain({
      ...kiln,
      ...task("wheel", "Wheel rebuild", { type: "epic" }),
      ...task("a", "Cost a rebuild", { refile: true }),
    });
    const { queue, kinds } = await run(brain, "refile");
    expect(kinds).toEqual(["reparent", "question"]);
    if (swapFirst) {
      await brain.engine.accept("all");
      expect(brain.read("tasks/a.md")).toContain("needs_triage: true");
    }
    await brain.engine.accept([(await pick(brain, queue[1], /Wheel/)).id]);
    await brain.engine.accept("all");
    expect(brain.read("tasks/a.md")).toMatch(/created: 2026-12-20\nparent: wheel\n---/);
  },
);

test("refile has no bound, and a BOM and CRLF survive", async () => {
  const brain = makeBrain({
    ...kiln,
    ...many(110, (at) => task(`t${at}`, `Kiln rebuild step ${at}`, { refile: true })),
  });
  brain.edit("tasks/t0.md", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  const before = brain.read("tasks/t0.md");
  const { queue } = await run(brain, "refile");
  expect(queue).toHaveLength(110);
  await brain.engine.accept([queue.find(({ files }) => files[0] === "tasks/t0.md").id]);
  expect(brain.read("tasks/t0.md")).toBe(before.replace("refile: true", "parent: kiln"));
}, 30_000);

test("maintain follows the thresholds in order, yields, and obeys the focus", async () => {
  const files = {
    ...project,
    "goals/living.md": note({ title: "Make a living", type: "goal" }),
    ...many(11, (at) => task(`e${at}`, `Pottery studio wing ${at}`, { type: "epic" })),
    ...many(11, (at) => ({
      [`projects/p${at}.md`]: note({ title: `Market ${at}`, type: "project" }, "Serves [[living]]."),
    })),
  };
  const brain = makeBrain(files);
  expect((await run(brain, "maintain")).said).toMatch(
    /connect epics.*more than 10.*11 before, 0 projected.*11 go under/,
  );
  expect((await run(brain, "maintain")).said).toMatch(/Strategy: link projects to goals/);
  await brain.engine.accept("all");
  expect((await brain.engine.health()).figures).toMatchObject({
    disconnected_epics: 0,
    projects_without_goal_linkage: 1,
  });
  expect((await run(makeBrain(files), "maintain", { focus: "goals" })).said).toMatch(/goals, because the focus/);
});

test("maintain stops at its bound, and the next cycle goes on", async () => {
  const brain = makeBrain(
    { ...kiln, ...many(3, (at) => task(`t${at}`, `Kiln rebuild step ${at}`)) },
    { settings: { maintainChanges: 2 } },
  );
  expect((await run(brain, "maintain")).queue).toHaveLength(2);
  const { queue, said } = await run(brain, "maintain");
  expect(queue).toHaveLength(3);
  expect(said).toContain("the last cycle left it unfinished");
});

test("votes rank the parents: the person chooses, or the model does, once", async () => {
  const files = {
    ...kiln,
    ...many(3, (at) => task(`t${at}`, `Lay firebrick course ${at}`, { parent: "kiln" })),
    ...task("a", "Lay the last firebrick course"),
  };
  const focus = "flat tasks";
  expect((await run(makeBrain(files), "maintain", { focus })).queue[0].choices[0].title).toContain("Kiln rebuild");
  const [brain, model] = [makeBrain(files), deciding(() => ({ verdict: "fits", option: 1 }))];
  await run(brain, "maintain", { focus, model });
  expect((await run(brain, "maintain", { focus, model })).kinds).toEqual(["reparent"]);
  expect(model.requests).toHaveLength(1);
});

test("an orphan is asked about only on request, and only where another page names it in plain text", async () => {
  const body = "It needs a reducing atmosphere from cone nine, and a slow cooling.";
  const brain = makeBrain({
    ...many(21, (at) => task(`t${at}`, `Chore ${at}`)),
    "notes/a.md": `# Celadon glaze\n\n${body}\n`,
    "notes/b.md": `# Tenmoku glaze\n\n${body}\n`,
    "notes/c.md": `# Shino\n\n${body}\n`,
    "notes/shelf.md":
      "# Shelf\r\n\r\nThe top row has the celadon glaze, and shino. Run `tenmoku glaze` to list more.\r\n",
    "notes/log.md": "# Log\n\nThe notes are in [tenmoku glaze](file:///pots/tenmoku-glaze.md) as of now.\n",
    "daily/2026-12-01.md": "Mixed the tenmoku glaze.",
  });
  expect((await run(brain, "maintain")).queue).toEqual([]);
  const { queue } = await run(brain, "maintain", { focus: "orphans" });
  expect(queue).toMatchObject([{ files: ["notes/a.md"], reason: expect.stringContaining("The top row has") }]);
  await brain.engine.accept([(await pick(brain, queue[0], /Link/)).id]);
  expect(brain.read("notes/shelf.md")).toMatch(
    /has the (\[\[a\|celadon glaze\]\]|\[celadon glaze\]\(a.md\)), and.*more\.\r\n$/,
  );
  expect((await run(brain, "maintain", { focus: "orphans" })).queue).toEqual([]);
});

test("densify takes a stated dependency, and the model cannot close a loop", async () => {
  const brain = makeBrain({
    ...task("a", "Glaze the mugs", {}, "Blocked by [[b]]."),
    ...task("b", "Fire the mugs"),
    ...task("c", "Print the labels"),
    ...task("d", "Design the labels"),
  });
  const { queue } = await run(brain, "maintain", { model: deciding(() => ({ verdict: "needs", option: 1 })) });
  expect(queue.map(({ title }) => title)).toEqual([
    "Make “Glaze the mugs” depend on “Fire the mugs”",
    "Make “Print the labels” depend on “Design the labels”",
  ]);
});

test("densify gets past tasks that have no neighbours", async () => {
  const files = { ...task("a", "Wash up"), ...task("c", "Print the labels"), ...task("d", "Design the labels") };
  const brain = makeBrain(files, { settings: { maintainScan: 1 } });
  const model = deciding(() => ({ verdict: "needs", option: 1 }));
  expect((await run(brain, "maintain", { model })).report.next).toEqual([expect.stringContaining("densify")]);
  expect((await run(brain, "maintain", { model })).kinds).toEqual(["link"]);
});

test("any order of what is pending makes no loop and leaves nothing under a closed duplicate", async () => {
  const titles = fc.constantFrom(
    "Red kiln",
    "Blue wheel",
    "Old shed",
    "Red kiln roof",
    "Blue wheel belt",
    "Old shed door",
  );
  const shape = fc.record({
    title: titles,
    parent: fc.nat(12),
    epic: fc.boolean(),
    refile: fc.boolean(),
    place: fc.nat(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(shape, { minLength: 8, maxLength: 8 }), async (shapes) => {
      const fields = ({ parent, epic, refile }, at) => ({
        type: epic ? "epic" : "task",
        refile,
        ...(parent < at && { parent: `t${parent}` }),
      });
      const brain = makeBrain(many(8, (at) => task(`t${at}`, shapes[at].title, fields(shapes[at], at))));
      await run(brain, "dedupe,refile,maintain");
      const { queue } = await run(brain, "dedupe,refile,maintain");
      const order = queue
        .map((item, at) => ({ ...item, place: shapes[at % 8].place }))
        .filter(({ kind }) => kind !== "question")
        .sort((a, b) => a.place - b.place);
      const outcomes = await brain.engine.accept(order.map(({ id }) => id));
      expect(outcomes.filter(({ status }) => status !== "accepted")).toEqual([]);
      expect((await brain.engine.health()).figures.parent_cycles).toBe(0);
      for (const text of Object.values(brain.snapshot())) {
        const parent = !text.includes("superseded_by") && /^parent: (.*)/m.exec(text)?.[1];
        if (parent) expect(brain.read(`tasks/${parent}.md`)).not.toContain("superseded_by");
      }
    }),
    { seed: 4, numRuns: 40 },
  );
}, 120_000);

test("the example converges to questions only, none repeated, with no metric worse", async () => {
  const brain = exampleBrain();
  const first = await brain.engine.run();
  const count = (kind: string) => first.proposals.filter((each) => each.kind === kind).length;
  expect([count("merge"), count("reparent"), count("complete"), count("archive")]).toEqual([2, 3, 1, 2]);
  const asked: string[] = [];
  let report = first;
  for (let cycle = 0; cycle < 8 && report.proposed > 0; cycle++) {
    asked.push(...report.proposals.filter(({ kind }) => kind === "question").map(({ title }) => title));
    await brain.engine.accept("all");
    report = await brain.engine.run();
  }
  expect(report.proposed).toBe(0);
  expect((await brain.engine.queue()).filter(({ kind }) => kind !== "question")).toEqual([]);
  expect(new Set(asked).size).toBe(asked.length);
  for (const metric of METRIC_NAMES) expect(report.before[metric], metric).toBeLessThanOrEqual(first.before[metric]);
}, 60_000);

test("a move is written under the key that the task uses for its parent", async () => {
  const brain = makeBrain({
    ...kiln,
    ...task("glaze", "Glaze trials", { type: "epic" }),
    ...task("a", "Cost the kiln rebuild", { parent_task_id: "glaze", refile: true }),
  });
  expect((await run(brain, "refile")).kinds).toEqual(["reparent"]);
  await brain.engine.accept("all");
  expect(brain.read("tasks/a.md").match(/^parent.*/gm)).toEqual(["parent_task_id: kiln"]);
});

test("an orphan is linked as the owner links, where no tool is known", async () => {
  const brain = makeBrain({
    ...many(12, (at) => ({ [`notes/firing-${at}.md`]: `Firing number ${at} is on the [[shelf]].\n` })),
    "notes/a.md": "# Celadon glaze\n\nIt needs a reducing atmosphere from cone nine, and a slow cooling.\n",
    "notes/shelf.md": "# Shelf\n\nThe top row has the celadon glaze, and some old tiles.\n",
  });
  const [{ id }] = (await run(brain, "maintain", { focus: "orphans" })).queue;
  await brain.engine.choose(id, 0);
  await brain.engine.accept("all");
  expect(brain.read("notes/shelf.md")).toContain("has the [[a|celadon glaze]], and");
});

test("densify takes every task of a stated list in one proposal", async () => {
  const brain = makeBrain({
    ...task("task-1", "Launch", {}, "DEPENDS ON: task-2 (the hull), task-3 and task-4. See task-5."),
    ...many(4, (at) => task(`task-${at + 2}`, `Chore ${at}`)),
  });
  const { queue } = await run(brain, "maintain");
  expect(queue).toHaveLength(1);
  await brain.engine.accept("all");
  expect(
    brain
      .read("tasks/task-1.md")
      .split("---")[1]
      .match(/task-[2-5]/g),
  ).toEqual(["task-2", "task-3", "task-4"]);
});
