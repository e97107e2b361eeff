// Series, boards, unknown statuses, other tools' stores and conflict copies.
import { describe, expect, test } from "vitest";
import { openAgentEngine } from "../../src/engine";
import { daily, makeBrain, note, task } from "../support/brain";
import { run } from "./support";

const PHASES = "dedupe,verify-stale,misfiled,sweep,refile,maintain";
const OLD = { created: "2026-02-01", modified: "2026-02-01", due: "2026-03-01", refile: true };
const COPY = " (Ines's conflicted copy 2026-10-04)";

/** Two twins that every phase would otherwise take up, in `folder`. */
function twins(fields = {}, body = "", folder = "tasks/") {
  const text = (id) => task(id, "Hives: check the frames", { ...OLD, ...fields }, body)[`tasks/${id}.md`];
  return {
    [`${folder}one.md`]: text("one"),
    [`${folder}two.md`]: text("two"),
    ...task("hives", "Hives", { type: "epic" }, "See [[2026-04-02]]."),
    "2026-04-02.md": "- Hives: check the frames, done.\n",
  };
}

test.each([
  ["recurs", twins({ rrule: "FREQ=MONTHLY" })],
  ["recurs", twins({ repeat_every: "2 weeks" })],
  ["recurs", twins({ recurrence: "{ frequency: weekly }" })],
  ["recurs", twins({}, "- [ ] Lift the lid 🔁 every week")],
  ["recurs", twins({}, "- TODO Lift the lid\n  SCHEDULED: <2026-03-01 Sun .+1w>")],
  ["recurs", twins({}, "Lift the lid [repeat:: every month]")],
  ["unknown status “terminé”", twins({ status: "terminé" })],
  ["unknown status “не done”", twins({ status: "не done" })],
  ["board or query", twins({ "kanban-plugin": "board" })],
  ["board or query", twins({}, "```dataview\nTASK FROM #bees\n```")],
  ["board or query", twins({}, "> ~~~tasks\n> not done\n> ~~~")],
  ["board or query", twins({}, "- {{query (todo now)}}")],
  ["in app/, which", { ...twins({}, "", "app/backlog/tasks/"), "app/backlog/config.yml": "project_name: app\n" }],
  ["in app/tasks/, which", { ...twins({}, "", "app/tasks/"), "app/tasks/tasks.json": "{}" }],
])("no phase and no agent touches a task that the report explains with: %s", async (why, files) => {
  const brain = makeBrain(files);
  const { queue, said } = await run(brain, PHASES);
  expect(JSON.stringify(queue)).not.toMatch(/(one|two)\.md/);
  expect(said).toContain(why);
  const agent = openAgentEngine({ root: brain.root });
  await expect(agent.proposeMerge(["one", "two"], "Same")).rejects.toThrow(why);
  await expect(agent.proposeReparent("one", "hives", "Fits")).rejects.toThrow(why);
});

test.each([
  ["a key that denies a series", twins({ recurring: false })],
  ["a repeater in code", twins({}, "Document the `🔁` sign.")],
  ["a stage that academicOps knows", twins({ status: "merge_ready" })],
  [
    "a status of Dendron's settings",
    { ...twins({ status: "h" }), "dendron.yml": "task:\n  statusSymbols:\n    held: h\n" },
  ],
  ["a vault in a subfolder", { ...twins({}, "", "notes/tasks/"), "notes/.obsidian/app.json": "{}" }],
])("%s exempts nothing", async (_, files) => {
  expect((await run(makeBrain(files), "dedupe")).kinds).toEqual(["merge"]);
});

describe("a conflict copy", () => {
  test.each([COPY, " (1)"])("named%s is not merged as a task, and takes no reference", async (mark) => {
    const original = task("smoker", "Buy a smoker", { id: "t-7", type: "epic" }, "A steel one.");
    const brain = makeBrain({
      ...original,
      [`tasks/smoker${mark}.md`]: `${original["tasks/smoker.md"]}With a guard.\n`,
      ...task("fuel", "Dry some fuel", { parent: "t-7" }),
    });
    const { queue } = await run(brain, PHASES);
    expect(queue).toEqual([]);
    await expect(
      openAgentEngine({ root: brain.root }).proposeReparent("fuel", "tasks/smoker.md", "Fits"),
    ).rejects.toThrow("already");
  });

  test("proves no task done, and gives no knowledge", async () => {
    const copy = `daily/2026-10-03${COPY}.md`;
    const brain = makeBrain({
      ...task("a", "Paint the hive stands", { created: "2026-02-01" }, "Use the green that is left in the shed."),
      ...daily("2026-10-02", "- Decision: we winter the bees on fondant."),
      [copy]: "- Painted the hive stands.\n- Decision: we requeen the hives every spring.\n",
    });
    const { kinds } = await run(brain, "consolidate,verify-stale");
    expect(kinds.toSorted()).toEqual(["note", "question"]);
    await brain.engine.accept("all");
    const written = Object.entries(brain.snapshot()).filter(([path]) => path.startsWith("knowledge/"));
    expect(String(written)).toContain("fondant");
    expect(String(written)).not.toContain("requeen");
    const quote = "we requeen the hives every spring";
    const claims = [{ text: "We requeen the hives every spring.", source: copy, quote }];
    await expect(brain.engine.propose({ title: "Queens", consumer: "Bees", claims })).rejects.toThrow("conflict copy");
  });

  test.each([COPY, " (1)"])("of knowledge named%s never outlives its original", async (mark) => {
    const text = note({ title: "Swarms", type: "knowledge" }, "A colony swarms when the brood box is crowded in May.");
    const brain = makeBrain({
      "knowledge/swarms.md": text,
      [`knowledge/swarms${mark}.md`]: text,
      "bees.md": `See [[swarms${mark}]].\n`,
    });
    await run(brain, "prune");
    await brain.engine.accept("all");
    expect(brain.read("knowledge/swarms.md")).toContain("brood box");
  });
});

describe("knowledge from a Backlog.md task", () => {
  const file = (id, title, fields = {}, body = "", folder = "tasks") => ({
    [`backlog/${folder}/${id} - x.md`]: note(
      { id, title, status: "Done", updated_date: "2026-05-05", ...fields },
      body,
    ),
  });
  test.each([
    ["bee-4.1", "bee-4", {}, "Extract honey"],
    ["bee-9", "BEE-004", {}, "Extract honey"],
    ["bee-4.1", "task-4", {}, "Extract honey"],
    ["bee-9", "task-4", {}, "Decisions and lessons"],
    ["bee-9", "story-4", {}, "Decisions and lessons"],
    ["bee-9", "bee-4", file("bee-4", "Sell wax", {}, "", "archive/tasks"), "Decisions and lessons"],
  ])("%s, whose parent is written %s, is filed by what is certain", async (id, parent, more, topic) => {
    const brain = makeBrain({
      "backlog/config.yml": 'task_prefix: "bee"\n',
      ...file("bee-4", "Extract honey"),
      ...file(id, "Pick jars", { parent_task_id: parent }, "- Decision: we fill only glass jars with metal lids."),
      ...more,
    });
    const { queue } = await run(brain, "consolidate");
    expect(queue.map(({ title }) => title)).toEqual([expect.stringContaining(topic)]);
  });
});
