// How tasks are closed in each layout. Backlog.md's own program makes, reads and edits its tasks.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { daily, makeBrain, note, task } from "../support/brain";
import { pick, run } from "./support";

const LAPSED = { created: "2026-02-01", modified: "2026-02-01", due: "2026-03-01" };
const BODY = "Ask the harbour office for the form, fill in the boat's length, and post it with the fee.";

async function answer(brain, title = /^Archive/) {
  const { queue } = await run(brain, "verify-stale,misfiled");
  expect(queue.map(({ kind }) => kind)).toEqual(["question"]);
  await pick(brain, queue[0], title);
  await brain.engine.accept("all");
}

describe("an overdue task", () => {
  test.each([
    ["a plain folder", {}, "cancelled"],
    ["academicOps", daily("2026-12-24", "Rain."), "cancelled"],
    ["a brain with its own word", task("b", "Sell the dinghy", { status: "Abandoned" }), "Abandoned"],
    ["a brain whose only word means something else", task("b", "Sell it", { status: "superseded" }), "cancelled"],
    ["Dendron", { "dendron.yml": "version: 5\n" }, "dropped"],
    ["Dendron with symbols", { "dendron.yml": "version: 5\n", ...task("b", "Sell it", { status: "d" }) }, "d"],
  ])("is dropped in %s", async (_, more, word) => {
    const brain = makeBrain({ ...task("a", "Renew the mooring", LAPSED, BODY), ...more });
    await answer(brain);
    expect(brain.read("tasks/a.md")).toContain(`status: ${word}\n`);
  });

  test("can still be marked done by hand, in the word that Dendron is set to use", async () => {
    const config = "workspace:\n  task:\n    taskCompleteStatus:\n      - fertig\n  other: 1\n";
    const brain = makeBrain({ "dendron.yml": config, ...task("a", "Renew the mooring", LAPSED, BODY) });
    await answer(brain, /done$/);
    expect(brain.read("tasks/a.md")).toContain("status: fertig\n");
  });

  test("with an empty body is asked about once, and not again when kept", async () => {
    const brain = makeBrain(task("a", "Renew the mooring", LAPSED));
    const { queue } = await run(brain, "verify-stale,misfiled");
    expect(queue).toHaveLength(1);
    await pick(brain, queue[0], /^Keep it open/);
    expect((await run(brain, "verify-stale")).queue).toEqual([]);
  });

  test("that a later note only mentions still has dropping as its first answer", async () => {
    const mention = daily("2026-02-10", "Wondered whether to renew the mooring or move the boat upriver.");
    const brain = makeBrain({ ...task("a", "Renew the mooring", LAPSED, BODY), ...mention });
    const { queue } = await run(brain, "verify-stale");
    expect(queue[0].choices[0].title).toMatch(/^Archive/);
  });
});

describe("in Backlog.md", () => {
  const cli = join(dirname(createRequire(import.meta.url).resolve("backlog.md/package.json")), "cli.js");
  const backlog = (brain, ...args: string[]) =>
    execFileSync(process.execPath, [cli, ...args], { cwd: brain.root, encoding: "utf8", stdio: "pipe" });
  const CONFIG = {
    "backlog/config.yml":
      'project_name: "boat"\nstatuses: ["To Do", "Quayside", "Done"]\ntask_prefix: "task"\nremote_operations: false\ncheck_active_branches: false\n',
  };
  const at = (number: number, folder = "tasks") => `backlog/${folder}/task-${number} - Job.md`;
  const job = (number: number, title: string, fields = {}, body = BODY) => ({
    [at(number)]: note({ id: `TASK-${number}`, title, status: "To Do", created_date: "'2026-12-20'", ...fields }, body),
  });
  const OLD = { created_date: "'2026-02-01'", due_date: "'2026-03-01'" };
  const project = (files) => {
    const brain = makeBrain({ ...CONFIG, ...files });
    brain.git(["init", "-q"]);
    return brain;
  };

  test("a dropped task is archived as the tool does it, and its reason outlives an edit", async () => {
    const files = {
      ...job(1, "Renew the mooring", { ...OLD, status: "Quayside" }),
      ...job(2, "Launch", { dependencies: ["task-1", "TASK-3"], references: ["TASK-1", "tides.txt"] }),
      ...job(3, "Paint the hull"),
    };
    const [ours, theirs] = [project(files), project(files)];
    const before = ours.snapshot();
    await answer(ours);
    backlog(theirs, "task", "archive", "1");
    const seen = (brain) => backlog(brain, "task", "2", "--plain").match(/^(Dependencies|References):.*/gm);
    expect(seen(ours)).toEqual(["Dependencies: TASK-3", "References: tides.txt"]);
    expect(seen(ours)).toEqual(seen(theirs));
    expect(backlog(ours, "task", "list", "--plain")).toBe(backlog(theirs, "task", "list", "--plain"));
    const archived = ours.read(at(1, "archive/tasks"));
    expect(archived).toContain("status: Quayside");

    // The tool edits only the tasks that are outside its archive.
    const restored = project({ [at(1)]: archived });
    backlog(restored, "task", "edit", "1", "--priority", "high");
    expect(backlog(restored, "task", "1", "--plain")).toMatch(/Archived: Its deadline, 2026-03-01, is over/);

    await ours.engine.undo("all");
    expect(ours.read(at(1))).toBe(before[at(1)]);
    expect(ours.read(at(2))).toBe(before[at(2)]);
  }, 60_000);

  test("a merge archives the duplicate, and what named it names the survivor", async () => {
    const brain = project({
      ...job(1, "Order rope", { dependencies: ["TASK-4"] }),
      ...job(2, "Order rope."),
      ...job(3, "Rig the mast", { dependencies: ["TASK-2"], references: ["TASK-2"] }, "Hoist it."),
      ...job(4, "Measure the mast", { dependencies: ["TASK-5"] }, "Use the long tape."),
      ...job(5, "Find the tape", { parent_task_id: "TASK-6" }, "Try the locker."),
      ...job(6, "Tidy", {}, "All of it."),
      ...job(7, "Cut it", { parent_task_id: "TASK-1" }, "Ten metres."),
    });
    expect((await run(brain, "dedupe")).kinds).toEqual(["merge"]);
    await brain.engine.accept("all");
    expect(brain.read(at(2, "archive/tasks"))).toMatch(/status: To Do.*superseded by TASK-1/s);
    backlog(brain, "task", "edit", "1", "--priority", "low");
    expect(backlog(brain, "task", "1", "--plain")).toContain("Supersedes the duplicate TASK-2");
    expect(backlog(brain, "task", "3", "--plain")).toMatch(/Dependencies: TASK-1\nReferences: TASK-1\n/);
    expect((await run(brain, "dedupe")).queue).toEqual([]);
  }, 60_000);

  test("the owner's word that a task is done puts no prose among its references", async () => {
    const brain = project(job(1, "Renew the mooring", OLD));
    await answer(brain, /done$/);
    expect(backlog(brain, "task", "1", "--plain")).toMatch(/Status: .*Done/);
    expect(brain.read(at(1))).not.toMatch(/references|reason/);
  }, 60_000);

  test("a document's link follows the task, and an archived namesake is not overwritten", async () => {
    const brain = project({
      ...job(1, "Renew the mooring", OLD),
      [at(1, "archive/tasks")]: note({ id: "TASK-9", title: "Earlier", status: "To Do" }),
      "backlog/docs/plan.md": "See [the mooring](../tasks/task-1%20-%20Job.md#fee).\n",
    });
    await answer(brain);
    expect(brain.read("backlog/docs/plan.md")).toBe("See [the mooring](../archive/tasks/task-1%20-%20Job-2.md#fee).\n");
    expect(brain.read(at(1, "archive/tasks"))).toContain("Earlier");
  });

  test.each([
    ["another task's body links to it", job(2, "Launch", {}, "After [this](task-1%20-%20Job.md)."), BODY],
    ["it shows a picture by a relative path", {}, `${BODY}\n\n![map](../assets/map.png)`],
  ])("a task is cancelled in place where %s", async (_, more, body) => {
    const brain = project({ ...job(1, "Renew the mooring", OLD, body), ...more });
    await answer(brain);
    expect(brain.read(at(1))).toContain("status: Cancelled");
  });

  test.each([
    [/Renew/, /Launch/],
    [/Launch/, /Renew/],
  ])("a task and the one that waits for it are archived in either order", async (...order) => {
    const old = { created_date: "'2026-02-01'" };
    const brain = project({ ...job(1, "Renew", old), ...job(2, "Launch", { ...old, dependencies: ["TASK-1"] }) });
    const [question] = (await run(brain, "verify-stale")).queue;
    for (const title of order) {
      await pick(brain, question, new RegExp(`^Archive.*${title.source}`));
      await brain.engine.accept("all");
    }
    expect([1, 2].map((number) => brain.has(at(number, "archive/tasks")))).toEqual([true, true]);
  });
});
