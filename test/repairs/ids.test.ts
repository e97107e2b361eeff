import { expect, test } from "vitest";
import { unifiedDiff } from "../../src/review/patch";
import { makeBrain, note, task } from "../support/brain";
import { run } from "../tasks/support";
import { BACKLOG, DENDRON, repaired } from "./support";

const job = (folder: string, id: string, title: string, fields = {}) => ({
  [`backlog/${folder}/${id.toLowerCase()} - ${title}.md`]: note(
    { id, title, status: "To Do", created_date: "2026-03-01", ...fields },
    `${title} soon.`,
  ),
});
const names = (brain) =>
  Object.keys(brain.snapshot())
    .filter((path) => path.endsWith(".md"))
    .sort();

test("in a backlog the finished task keeps the id, a subtask stays one, and the archive does not count", async () => {
  const brain = await repaired({
    ...BACKLOG,
    ...job("completed", "BOAT-1", "Caulk"),
    ...job("tasks", "BOAT-1", "Paint"),
    ...job("tasks", "BOAT-2", "Rig"),
    ...job("archive/tasks", "BOAT-2", "Sell"),
    ...job("archive/tasks", "BOAT-7", "Tow"),
    ...job("tasks", "BOAT-2.1", "Knot"),
    ...job("tasks", "BOAT-2.1", "Splice"),
    "backlog/docs/log.md": "[Next](<../tasks/boat-1 - Paint.md>)\n",
  });
  expect(names(brain).map((path) => path.slice("backlog/".length, -3))).toEqual([
    "archive/tasks/boat-2 - Sell",
    "archive/tasks/boat-7 - Tow",
    "completed/boat-1 - Caulk",
    "docs/log",
    "tasks/boat-2 - Rig",
    "tasks/boat-2.1 - Knot",
    "tasks/boat-2.2 - Splice",
    "tasks/boat-8 - Paint",
  ]);
  expect(brain.read("backlog/tasks/boat-8 - Paint.md")).toContain("id: BOAT-8\n");
  expect(brain.read("backlog/docs/log.md")).toBe("[Next](../tasks/boat-8%20-%20Paint.md)\n");
});

test("references stay with the task that they plainly mean", async () => {
  const brain = await repaired({
    ...BACKLOG,
    ...job("tasks", "BOAT-1", "Anchor", { created_date: "2026-06-01" }),
    ...job("tasks", "BOAT-1", "Winch", { updated_date: "2026-07-01", dependencies: ["BOAT-1"] }),
    ...job("tasks", "BOAT-2", "Grease", { parent_task_id: "BOAT-1" }),
    ...job("tasks", "BOAT-3", "Bolt", { parent_task_id: "BOAT-1" }),
  });
  expect(brain.read("backlog/tasks/boat-4 - Anchor.md")).toContain("id: BOAT-4\n");
  expect(brain.read("backlog/tasks/boat-1 - Winch.md")).toContain("dependencies: [BOAT-4]\n");
  expect(brain.read("backlog/tasks/boat-2 - Grease.md")).toContain("parent_task_id: BOAT-1\n");
});

test("an id that the tool has given out since is not given again", async () => {
  const brain = makeBrain({ ...BACKLOG, ...job("tasks", "BOAT-1", "Caulk"), ...job("tasks", "BOAT-1", "Paint") });
  await run(brain, "tidy");
  brain.write(...Object.entries(job("tasks", "BOAT-2", "Rig"))[0]);
  await brain.engine.accept("all");
  expect(brain.has("backlog/tasks/boat-1 - Paint.md")).toBe(true);
  await run(brain, "tidy");
  await brain.engine.accept("all");
  expect(brain.read("backlog/tasks/boat-3 - Paint.md")).toContain("id: BOAT-3\n");
});

test("in Dendron the older note keeps the id, and its address with it", async () => {
  const page = (title: string, created: number) => note({ id: "x7k2", title, created }, `About the ${title}.`);
  const brain = await repaired({ ...DENDRON, "a.md": page("jib", 1.76e12), "boat.boom.md": page("boom", 1.7e12) });
  expect(brain.read("boat.boom.md")).toContain("id: x7k2\n");
  expect(brain.read("a.md")).toMatch(/^---\nid: k[0-9a-f]+\ntitle: jib/);
});

test("a task that was copied takes the id in its file's name, and pages of a site may share one", async () => {
  const pages = { "a/one.md": note({ id: "intro" }, "Fore."), "b/two.md": note({ id: "intro" }, "Aft.") };
  const brain = await repaired({ ...pages, ...task("job-1", "Sand"), ...task("job-5", "Varnish", { id: "job-1" }) });
  expect(brain.read("tasks/job-5.md")).toContain("id: job-5\n");
  expect(brain.snapshot()).toMatchObject(pages);
});

test("an open task's former prefix is mended, unless the number has been given again", async () => {
  const old = { parent_task_id: "task-1", dependencies: ["task-2", "task-3"] };
  const closed = job("completed", "BOAT-1.2", "Tar", old);
  const brain = await repaired({
    ...BACKLOG,
    ...job("tasks", "BOAT-1", "Hull"),
    ...job("completed", "BOAT-2", "Lift"),
    ...job("tasks", "BOAT-3", "Insurance", { created_date: "2026-09-01" }),
    ...job("tasks", "BOAT-1.1", "Scrape", old),
    ...closed,
  });
  expect(brain.read("backlog/tasks/boat-1.1 - Scrape.md")).toMatch(
    /parent_task_id: BOAT-1\ndependencies: \[BOAT-2, task-3\]/,
  );
  expect(brain.snapshot()).toMatchObject(closed);
});

test("a parent's id is found whatever its separators, or by its hash", async () => {
  const brain = await repaired({
    ...task("epic-07", "Hull"),
    ...task("boat-1a2b3c4d", "Rig"),
    ...task("a", "Scrape", { parent: "Epic_7" }),
    ...task("b", "Splice", { parent: '"[[yard_1a2b3c4d]]"' }),
    ...task("c", "Tow", { parent: "epic-8" }),
  });
  const parents = ["a", "b", "c"].map((id) => /parent: (.*)/.exec(brain.read(`tasks/${id}.md`))[1]);
  expect(parents).toEqual(["epic-07", '"[[boat-1a2b3c4d]]"', "epic-8"]);
});

test("a parent that a repair will mend is not also asked about", async () => {
  const brain = makeBrain({
    ...task("epic-07", "Refit the hull", { type: "epic" }),
    ...task("b", "Paint the waterline", { parent: "epic-07" }, "Use two coats of the red paint."),
    ...task("a", "Scrape the barnacles off", { parent: "Epic_7" }, "Use the wide blade below the waterline."),
  });
  const { queue } = await run(brain, "tidy,sweep");
  expect(queue.map(({ kind, title }) => (kind === "repair" ? kind : title)).join()).toBe("repair");
});

test("a number counts as meant if its task was there when the referring task was last updated", async () => {
  const brain = await repaired({
    ...BACKLOG,
    ...job("tasks", "BOAT-3", "Insurance", { created_date: "2026-09-01" }),
    ...job("tasks", "BOAT-1", "Scrape", { dependencies: ["task-3"], updated_date: "2026-09-05" }),
  });
  expect(brain.read("backlog/tasks/boat-1 - Scrape.md")).toContain("dependencies: [BOAT-3]");
});

test("long-finished tasks leave the board, if the owner keeps completed ones apart", async () => {
  const done = (day: string, more = {}) => ({ status: "Done", created_date: "2026-01-02", updated_date: day, ...more });
  const files = {
    ...BACKLOG,
    ...job("tasks", "BOAT-1", "Hull", { updated_date: "2026-09-01" }),
    ...job("tasks", "BOAT-1.1", "Scrape", done("2026-03-01", { parent_task_id: "BOAT-1" })),
    ...job("tasks", "BOAT-2", "Lift", done("2026-03-01")),
    ...job("tasks", "BOAT-3", "Wash", done("2026-08-20")),
  };
  const moved = async (more) => {
    const brain = makeBrain({ ...files, ...more });
    await run(brain, "tidy");
    await brain.engine.accept("all");
    return names(brain).filter((path) => path.includes("completed/"));
  };
  expect(await moved({})).toEqual([]);
  expect(await moved(job("completed", "BOAT-4", "Tow", done("2026-02-01")))).toEqual([
    "backlog/completed/boat-2 - Lift.md",
    "backlog/completed/boat-4 - Tow.md",
  ]);
  const archived = ["BOAT-5", "BOAT-6"].map((id) => job("archive/tasks", id, "Paint", done("2026-02-01")));
  expect(await moved(Object.assign(job("completed", "BOAT-4", "Tow", done("2026-02-01")), ...archived))).toEqual([
    "backlog/completed/boat-4 - Tow.md",
  ]);
});

test("a file that moves is shown as renamed, in a diff that git applies", async () => {
  const brain = makeBrain({
    ...BACKLOG,
    ...job("tasks", "BOAT-1", "Hull", { updated_date: "2026-09-01" }),
    ...job("completed", "BOAT-1", "Tow", { status: "Done" }),
    ...job("tasks", "BOAT-2", "Lift", { status: "Done" }),
  });
  const { queue } = await run(brain, "tidy");
  const shown = await Promise.all(queue.map(({ id }) => brain.engine.show(id)));
  const diff = unifiedDiff(shown.flatMap(({ changes }) => changes));
  expect(diff.match(/^[-+](?![-+]).*/gm)).toEqual(["-id: BOAT-1", "+id: BOAT-3"]);
  brain.write("change.diff", diff);
  brain.git(["init", "-q"]);
  brain.git(["apply", "change.diff"]);
  expect(names(brain).filter((path) => path.startsWith("backlog/"))).toEqual([
    "backlog/completed/boat-1 - Tow.md",
    "backlog/completed/boat-2 - Lift.md",
    "backlog/tasks/boat-3 - Hull.md",
  ]);
});

test("a new id is padded like the highest, and a list that gives the old one with its title follows", async () => {
  const brain = await repaired({
    ...BACKLOG,
    ...job("completed", "BOAT-1", "Caulk"),
    ...job("tasks", "BOAT-1", "Paint"),
    ...job("tasks", "BOAT-012", "Rig"),
    "backlog/docs/plan.md": "- BOAT-1: Caulk\n- BOAT-1: Paint\n",
  });
  expect(brain.read("backlog/docs/plan.md")).toBe("- BOAT-1: Caulk\n- BOAT-013: Paint\n");
});

test("a task whose file is named in the owner's own scheme takes that name as its id", async () => {
  const path = "backlog/tasks/boat-refit-2.4-Splice.md";
  const own = note({ id: "BOAT-4", title: "Splice", status: "To Do" }, "Soon.");
  const brain = await repaired({ ...BACKLOG, ...job("tasks", "BOAT-4", "Paint"), [path]: own });
  expect(brain.read(path)).toContain("id: boat-refit-2.4\n");
});

test("a finished task never loses its id, since commits cite it", async () => {
  const done = { status: "Done" };
  const brain = await repaired({
    ...BACKLOG,
    ...job("completed", "BOAT-1", "Caulk", done),
    ...job("completed", "BOAT-1", "Sand", done),
  });
  expect(names(brain).join()).not.toContain("boat-2");
  expect((await brain.engine.health()).findings.duplicate_ids).toMatchObject([{ normal: true }]);
});

test("Dendron gives no new id outside its vault, nor to a copy under another name", async () => {
  const text = "Splice the line with three tucks, and whip the end so that it cannot fray.";
  const files = {
    "dendron.yml": "version: 5\nworkspace:\n  vaults:\n    - fsPath: .\n      selfContained: true\n",
    "notes/rope.md": note({ id: "x1", title: "Rope" }, text),
    "notes/rope-work.md": note({ id: "x1", title: "Rope work" }, text),
    "issues/004.md": note({ id: "i4" }, "The mast leans."),
    "reviews/004.md": note({ id: "i4" }, "It stands now."),
  };
  const brain = await repaired(files);
  for (const [path, written] of Object.entries(files)) expect(brain.read(path)).toBe(written);
});

test.each([
  ["Paint-the-hull-red", "Paint-the-hull-red"],
  ["Rig-the-mast", "Paint-the-hull"],
])("a link to a task whose number now has the title %s leads to %s", async (title, linked) => {
  const link = (name: string) => `[Paint](<../tasks/boat-1 - ${name}.md>)\n`;
  const brain = await repaired({
    ...BACKLOG,
    ...job("tasks", "BOAT-1", title),
    "backlog/docs/a.md": link("Paint-the-hull"),
  });
  expect(brain.read("backlog/docs/a.md")).toBe(link(linked));
});

test("in a backlog, a parent that is gone is dropped with no flag, and nothing follows", async () => {
  const brain = makeBrain({ ...BACKLOG, ...job("tasks", "BOAT-3", "Paint", { parent_task_id: "BOAT-77" }) });
  const [question] = (await run(brain, "sweep")).queue;
  await brain.engine.choose(question.id, 0);
  await brain.engine.accept("all");
  expect(brain.read("backlog/tasks/boat-3 - Paint.md")).not.toMatch(/parent|refile/);
  expect((await run(brain, "refile")).queue.filter(({ kind }) => kind === "reparent")).toEqual([]);
});
