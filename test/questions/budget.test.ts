import { expect, test } from "vitest";
import { brainAt, daily, makeBrain, task } from "../support/brain";
import { cli } from "../support/cli";
import { deciding, many, run } from "../tasks/support";

const THINGS = "anvil bellows chisel drill easel forge gouge hammer jig kiln lathe mallet nozzle oven pliers".split(
  " ",
);
/** Each gets a question of its own. */
const overdue = (count: number) =>
  many(count, (at) => task(`o${at}`, `Return the ${THINGS[at]}`, { created: "2026-01-05", due: "2026-03-01" }));
const twins = (count: number) =>
  many(count, (at) => ({
    ...task(`a${at}`, `Sharpen the ${THINGS[at]}`, {}, `Use the ${THINGS[at]} stone.`),
    ...task(`b${at}`, `Sharpen the ${THINGS[at]}`, {}, `Send ${THINGS[at]} away.`),
  }));
const emails = (count: number, from = 0) =>
  many(count, (at) => task(`m${from + at}`, `Email: offer ${from + at}`, { created: "2026-10-01" }));
const ids = (queue) => queue.map(({ id }) => id);
const later = (brain, day: string) => brainAt(brain.root, { now: () => new Date(`${day}T12:00:00`) });

test("a cycle asks five, none while ten wait, and loses none of the rest", async () => {
  const brain = makeBrain(overdue(12));
  const first = await run(brain, "verify-stale");
  expect([first.report.proposed, first.report.pending]).toEqual([5, 5]);
  expect(first.said).toContain("Held back 7 questions");
  expect((await run(brain, "verify-stale")).queue).toHaveLength(10);
  const { queue, report } = await run(brain, "verify-stale");
  expect(report.proposed).toBe(0);
  for (const { id } of queue) await brain.engine.accept([(await brain.engine.choose(id, 0)).id]);
  expect((await run(brain, "verify-stale")).queue).toHaveLength(2);
});

test("the most valuable are asked, though a later phase finds them", async () => {
  const loop = { ...task("x", "Dig the hole", { parent: "y" }), ...task("y", "Fill the hole", { parent: "x" }) };
  const { queue } = await run(makeBrain({ ...overdue(8), ...loop }), "verify-stale,sweep");
  expect(queue).toHaveLength(5);
  expect(queue[0].title).toBe("1 loop of parents");
});

test("what a model found comes later without another call, unless it no longer applies", async () => {
  const brain = makeBrain(twins(8));
  const model = deciding(() => ({ verdict: "unsure" }));
  const { queue } = await run(brain, "dedupe", { model });
  const calls = model.requests.length;
  const unseen = Object.keys(twins(8)).find((path) => !queue.some(({ files }) => files.includes(path)));
  brain.remove(unseen);
  expect(await brain.engine.queue()).toHaveLength(5);
  const second = await run(brain, "dedupe", { model });
  expect([second.report.proposed, second.queue.length, model.requests.length]).toEqual([2, 7, calls]);
});

test("questions about flagged tasks are exempt", async () => {
  const brain = makeBrain({
    ...task("e1", "Shed", { type: "epic" }),
    ...task("e2", "Barn", { type: "epic" }),
    ...many(7, (at) => task(`r${at}`, `Find the ${THINGS[at]}`, { refile: true }, "[[e1]] or [[e2]]")),
  });
  expect((await run(brain, "refile")).kinds.filter((kind) => kind === "question")).toHaveLength(7);
});

test("a kind that keeps being rejected is offered less, until a focus asks or one is accepted", async () => {
  const brain = makeBrain(emails(4));
  await brain.engine.reject(ids((await run(brain, "misfiled")).queue));
  const add = (from: number) =>
    Object.entries(emails(3, from)).map(([path, text]) => brain.write(path, text as string));
  add(10);
  const { queue, report } = await run(brain, "misfiled");
  expect(queue).toHaveLength(1);
  expect(brain.read(`.sleep-cycle/local/journal/${report.id}.md`)).toContain("so it is offered less");
  expect((await run(brain, "misfiled", { focus: "misfiled tasks" })).report.proposed).toBe(2);
  await later(brain, "2026-12-26").engine.accept(ids(queue));
  add(20);
  expect((await run(brain, "misfiled")).report.proposed).toBe(3);
});

test("a question that is dismissed in three cycles pauses for a week", async () => {
  const brain = makeBrain(overdue(6), { settings: { newQuestions: 1 } });
  for (let cycle = 0; cycle < 3; cycle++) await brain.engine.reject(ids((await run(brain, "verify-stale")).queue));
  const paused = await run(brain, "verify-stale");
  expect(paused.queue).toEqual([]);
  expect(paused.said).toContain("none is offered for 7 days");
  expect((await run(later(brain, "2027-01-01"), "verify-stale")).kinds).toEqual(["question"]);
});

test("a phase rests while many of its proposals wait, and then goes on", async () => {
  const brain = makeBrain(emails(3), { settings: { waitingProposals: 3 } });
  await brain.engine.run({});
  for (const [path, text] of Object.entries(emails(2, 10))) brain.write(path, text as string);
  const resting = await brain.engine.run({});
  expect(resting.phases.find(({ name }) => name === "misfiled")).toMatchObject({ status: "skipped" });
  expect(resting.pending).toBe(3);
  await brain.engine.accept("all");
  expect((await brain.engine.run({})).proposals.map(({ kind }) => kind)).toEqual(["archive", "archive"]);
});

test("what is outdated comes last and can be rejected at once, which counts against no kind", async () => {
  const brain = makeBrain({ ...emails(5), ...overdue(1), ...daily("2026-12-01", "Rain.") });
  await run(brain, "verify-stale,misfiled");
  for (let at = 0; at < 4; at++) brain.remove(`tasks/m${at}.md`);
  const queue = await brain.engine.queue();
  expect(queue.map(({ outdated }) => Boolean(outdated))).toEqual([false, false, true, true, true, true]);
  expect(JSON.parse((await cli(brain.root, ["reject", "--outdated", "--json"])).stdout)).toHaveLength(4);
  expect(ids(await brain.engine.queue())).toEqual(ids(queue.slice(0, 2)));
  for (const [path, text] of Object.entries(emails(2, 10))) brain.write(path, text as string);
  expect((await run(brain, "misfiled")).report.proposed).toBe(2);
}, 30_000);

test("with no model, a clear title, a report of a fault and a fresh jotting raise nothing", async () => {
  const brain = makeBrain({
    ...task("clear", "Support printing on A5 paper", { created: "2026-01-01" }),
    ...task("report", "Totals and subtotals mixed up in the export", {}, "The total is in the second column."),
    ...task("fresh", "Groceries"),
  });
  expect((await run(brain, "misfiled,sweep")).queue).toEqual([]);
});
