import { expect, test } from "vitest";
import { makeBrain, task } from "../support/brain";
import { deciding, many, pick, run } from "../tasks/support";

const OLD = { created: "2026-08-01" };
const offered = async (brain, { id }) =>
  (await brain.engine.show(id)).item.choices.flatMap(({ title, settled, rejected }) =>
    settled || rejected ? [] : title,
  );

async function chores(count: number) {
  const brain = makeBrain(many(count, (at) => task(`t${at}`, `Chore ${at}`, OLD)));
  return { brain, question: (await run(brain, "verify-stale")).queue[0] };
}

test("“all” takes the members that have no answer, and the question closes with the last", async () => {
  const { brain, question } = await chores(3);
  const done = await pick(brain, question, /Mark “Chore 0”/);
  const rest = await pick(brain, question, /Archive all 2 tasks/);
  expect(rest.files).toEqual(["tasks/t1.md", "tasks/t2.md"]);
  expect((await brain.engine.queue()).map(({ kind }) => kind)).not.toContain("question");
  await brain.engine.accept([rest.id, done.id]);
  expect((await run(brain, "verify-stale")).report.pending).toBe(0);
});

test("a member that is kept is settled alone, “all” skips it, and no choice is renumbered", async () => {
  const { brain, question } = await chores(3);
  const before = brain.read("tasks/t1.md");
  expect(question.choices[8].title).toBe("Leave the rest as they are");
  expect(await pick(brain, question, /Keep “Chore 1”/)).toBeUndefined();
  expect((await offered(brain, question)).join()).not.toContain("Chore 1");
  const [{ listing }] = await brain.engine.queue();
  expect(listing.members.map(({ answer }) => answer)).toEqual([undefined, "Keep “Chore 1” as it is", undefined]);
  await brain.engine.accept([(await pick(brain, question, /Archive all 2 tasks/)).id]);
  expect(brain.read("tasks/t1.md")).toBe(before);
  expect((await run(brain, "verify-stale")).report.pending).toBe(0);
});

test("keeping every member closes the question, and the next tasks are asked about", async () => {
  const { brain, question } = await chores(7);
  for (const _ of question.files) await pick(brain, question, /^Keep/);
  expect(await brain.engine.queue()).toEqual([]);
  expect((await run(brain, "verify-stale")).queue.map(({ files }) => files)).toEqual([["tasks/t5.md", "tasks/t6.md"]]);
});

test("keeping the last member leaves the question open for an answer that is then rejected", async () => {
  const { brain, question } = await chores(2);
  const archiving = await pick(brain, question, /Archive “Chore 0”/);
  await pick(brain, question, /Keep “Chore 1”/);
  await brain.engine.reject([archiving.id]);
  await pick(brain, question, /Keep “Chore 0”/);
  expect((await run(brain, "verify-stale")).report.pending).toBe(0);
});

test("each member is listed with what is said of it, and its choices name it", async () => {
  const odd = task("t (1)", "Read “Dune” (again): slowly", OLD, "The long edition.");
  const brain = makeBrain({ ...odd, ...task("t2", "Oil the gate", OLD) });
  const [{ listing, choices }] = (await run(brain, "verify-stale")).queue;
  expect(listing.opening).toEqual([expect.stringContaining("Dead tasks")]);
  expect(listing.members).toEqual([
    {
      path: "tasks/t (1).md",
      title: "Read “Dune” (again): slowly",
      detail: "t (1), ready, from 2026-08-01; “The long edition.”",
    },
    { path: "tasks/t2.md", title: "Oil the gate", detail: "t2, ready, from 2026-08-01" },
  ]);
  expect(choices.filter(({ member }) => member === "tasks/t2.md").map(({ title }) => title)).toEqual([
    "Mark “Oil the gate” done",
    "Archive “Oil the gate”",
    "Keep “Oil the gate” as it is",
  ]);
});

test("a rejected answer gives its member's other choices back, and leaves “all” without it", async () => {
  const { brain, question } = await chores(3);
  await brain.engine.reject([(await pick(brain, question, /Archive “Chore 0”/)).id]);
  const titles = await offered(brain, question);
  expect(titles).toEqual(
    expect.arrayContaining(["Mark “Chore 0” done", "Archive all 2 tasks", "Mark all 3 tasks done"]),
  );
  expect(titles).not.toContain("Archive “Chore 0”");
});

test("rejecting “all” gives every member its choices back", async () => {
  const { brain, question } = await chores(2);
  await brain.engine.reject([(await pick(brain, question, /Archive all/)).id]);
  expect((await offered(brain, question)).filter((title) => title.includes("Chore"))).toHaveLength(6);
});

test("a member comes back when its answer is undone and rejected, though the group was closed", async () => {
  const { brain, question } = await chores(2);
  const first = await pick(brain, question, /Archive “Chore 0”/);
  await brain.engine.accept([first.id]);
  await brain.engine.accept([(await pick(brain, question, /Archive “Chore 1”/)).id]);
  await brain.engine.undo({ ids: [first.id] });
  await brain.engine.reject([first.id]);
  expect(await offered(brain, question)).toEqual([
    "Mark “Chore 0” done",
    "Leave the rest as they are",
    "Keep “Chore 0” as it is",
  ]);
  await brain.engine.accept([(await pick(brain, question, /Mark/)).id]);
  expect(await brain.engine.queue()).toEqual([]);
});

test("a member that is gone does not hold up the others", async () => {
  const { brain, question } = await chores(3);
  brain.remove("tasks/t0.md");
  await brain.engine.accept([(await pick(brain, question, /Archive all/)).id]);
  expect(brain.read("tasks/t2.md")).toContain("status: cancelled");
  expect(await brain.engine.queue()).toEqual([]);
});

test("a rejected change is no choice until its note says something else", async () => {
  const brain = makeBrain(task("a", "Stuff", { created: "2026-01-01" }));
  await brain.engine.reject([(await run(brain, "misfiled")).queue[0].id]);
  expect((await run(brain, "sweep")).queue).toEqual([]);
  const [question] = (await run(brain, "verify-stale")).queue;
  expect(await offered(brain, question)).toEqual(["Mark “Stuff” done", "Leave it as it is"]);
  await pick(brain, question, /Leave/);
  brain.edit("tasks/a.md", (text) => text.replace("Stuff", "Things"));
  expect(await offered(brain, (await run(brain, "sweep")).queue[0])).toContain("Archive “Things”");
});

test("a rejected choice is no proposal, even after a move", async () => {
  const brain = makeBrain(task("a", "Stuff", { created: "2026-01-01" }, "For the shed."));
  await brain.engine.reject([(await pick(brain, (await run(brain, "sweep")).queue[0], /Archive/)).id]);
  brain.write("tasks/moved/a.md", brain.read("tasks/a.md"));
  brain.remove("tasks/a.md");
  const model = deciding(() => ({ verdict: "archive" }));
  expect((await run(brain, "misfiled", { model })).kinds).toEqual(["question"]);
  expect(model.requests).toEqual([]);
});

test("a rejection that quotes nothing outlasts an edit, and lapses when its note is written anew", async () => {
  const body = "The hinge on the left door squeaks in wet weather.\nThe pin may be worn, and the plate is loose.";
  const brain = makeBrain(task("a", "Mend the hinge", OLD, body));
  await brain.engine.reject([(await run(brain, "verify-stale")).queue[0].id]);
  brain.edit("tasks/a.md", (text) => text.replace("wet", "damp"));
  expect((await run(brain, "verify-stale")).queue).toEqual([]);
  brain.write("tasks/a.md", task("a", "Mend the hinge", OLD, "Order brass fittings for every cupboard.")["tasks/a.md"]);
  expect((await run(brain, "verify-stale")).kinds).toEqual(["question"]);
});

test("a rejected index stays away when a formatter changes its bullets", async () => {
  const home = "<!-- sleep-cycle:index notes -->\n- stale\n<!-- /sleep-cycle:index -->\n";
  const brain = makeBrain({ "home.md": home, "notes/a.md": "# Alpha\n" });
  await brain.engine.reject([(await run(brain, "index")).queue[0].id]);
  brain.write("home.md", home.replace("- stale", "\n* stale\n"));
  expect((await run(brain, "index")).queue).toEqual([]);
});

test("a question goes with its only change when that is rejected, and undo brings both back", async () => {
  const brain = makeBrain(task("a", "Sand the door", { parent: "nowhere" }));
  const [question] = (await run(brain, "sweep")).queue;
  const answer = await pick(brain, question, /Drop/);
  await brain.engine.reject([answer.id]);
  expect((await run(brain, "sweep")).queue).toEqual([]);
  await brain.engine.undo({ ids: [answer.id] });
  await brain.engine.accept([answer.id]);
  expect(await brain.engine.queue()).toEqual([]);
});

test("a rejected group question is not followed by one about the next notes, unless a focus asks for it", async () => {
  const { brain, question } = await chores(12);
  await brain.engine.reject([question.id]);
  expect((await run(brain, "verify-stale")).queue).toEqual([]);
  expect((await run(brain, "verify-stale", { focus: "stale tasks" })).kinds).toEqual(["question"]);
});

test("nor is one whose notes were all left as they are", async () => {
  const { brain, question } = await chores(12);
  await pick(brain, question, /Leave/);
  expect((await run(brain, "verify-stale")).queue).toEqual([]);
});

test("a task with no place is asked about only with a focus, since an answer would only flag it", async () => {
  const brain = makeBrain({ ...task("kiln", "Build the kiln", { type: "epic" }), ...task("a", "Sand the shed door") });
  expect((await run(brain, "sweep")).queue).toEqual([]);
  expect((await run(brain, "sweep", { focus: "orphans" })).kinds).toEqual(["question"]);
});
