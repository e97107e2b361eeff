// A proposal leaves the queue only by a decision or a replacement, and its id never comes to mean other words.
import { cpSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { claim, kilnClaims, reader, session, withTranscripts } from "../knowledge/reader";
import { daily, makeBrain, note, task } from "../support/brain";
import { commit } from "../support/life";

const [COOLS, LOADS] = ["The kiln cools for nine hours.", "The kiln holds forty mugs at once."];
const [MONDAY, TUESDAY] = ["daily/20260302-daily.md", "daily/20260303-daily.md"];
const days = () => ({ ...daily("2026-03-02", COOLS), ...daily("2026-03-03", LOADS) });
const READ = { only: ["consolidate"] };
const listed = async (brain) =>
  (await brain.engine.queue()).map(({ id, claims, outdated }) => ({
    id,
    outdated,
    texts: claims.map(({ text }) => text),
  }));
const proposing = (brain, title, ...quoted) =>
  brain.engine.propose({
    title,
    consumer: "Firing",
    claims: quoted.map(([source, quote]) => ({ source, quote, text: quote })),
  });

test("on a branch that lacks one source the rest can be accepted, and back home the proposal is whole", async () => {
  const brain = makeBrain(daily("2026-03-02", COOLS));
  commit(brain);
  brain.git(["branch", "earlier"]);
  brain.write(TUESDAY, days()[TUESDAY]);
  commit(brain);
  const model = reader();
  await brain.engine.run({ ...READ, model });
  const before = await listed(brain);

  brain.git(["checkout", "-q", "earlier"]);
  await brain.engine.run({ ...READ, model });
  expect(await listed(brain)).toMatchObject([{ texts: [COOLS], outdated: undefined }, { id: before[0].id }]);
  brain.git(["checkout", "-q", "-"]);
  expect(await listed(brain)).toEqual(before);
  expect(await brain.engine.run({ ...READ, model })).toMatchObject({ pending: 1 });
  expect(await listed(brain)).toEqual(before);
  expect(model.requests).toHaveLength(1);
});

test("what is outdated for good stays in sight, holds up nothing, and goes when it is rejected", async () => {
  const brain = makeBrain(days());
  const { id } = await proposing(brain, "Kiln", [MONDAY, COOLS], [TUESDAY, LOADS]);
  brain.remove(TUESDAY);
  const { phases } = await brain.engine.run(READ);
  expect(phases[0].remarks.join()).toContain("1 outdated proposal");
  expect(await brain.engine.accept("all")).toMatchObject([{ id, status: "skipped" }, { status: "accepted" }]);
  await brain.engine.run(READ);
  expect(await listed(brain)).toMatchObject([{ id, texts: [LOADS], outdated: expect.stringContaining("gone") }]);
  await brain.engine.reject([id]);
  expect(await listed(brain)).toEqual([]);
});

test("a claim outlives its transcript and the note that it was to join", async () => {
  const knowledge = {
    "knowledge/kiln-firing.md": note({ title: "Kiln firing", type: "knowledge" }, "It is electric."),
  };
  const { brain, folder } = withTranscripts(session("s1", "2026-12-20", [COOLS, "Noted."]), knowledge);
  await brain.engine.run({ only: ["mine"], model: reader() });
  rmSync(`${folder}/s1.jsonl`);
  brain.remove("knowledge");
  await brain.engine.run({ only: ["mine"] });
  expect(await brain.engine.accept("all")).toMatchObject([{ status: "accepted" }]);
  expect(brain.read("knowledge/kiln-firing.md")).toContain(COOLS);
  expect(await listed(brain)).toEqual([]);
});

test("an edited quotation replaces its proposal, and no id that was shown is used again", async () => {
  const brain = makeBrain(daily("2026-03-02", COOLS));
  const shown = new Set();
  for (const [hours, topic] of [
    ["nine", "Kiln"],
    ["ten", "Kiln"],
    ["nine", "Cooling"],
  ]) {
    brain.edit(MONDAY, (text) => text.replace(/\w+ hours/, `${hours} hours`));
    const model = reader((request) => kilnClaims(request).map(({ source, quote }) => claim(source, quote, { topic })));
    await brain.engine.run({ ...READ, model });
    const queue = await listed(brain);
    expect(queue).toMatchObject([{ texts: [COOLS.replace("nine", hours)], outdated: undefined }]);
    for (const id of shown) await expect(brain.engine.accept([id])).rejects.toThrow("No pending proposal");
    shown.add(queue[0].id);
  }
});

test("a change that is made afresh on the same notes has another id", async () => {
  const brain = makeBrain({
    ...task("kiln", "Kiln repair", { type: "epic" }),
    ...task("bricks", "Kiln repair: order bricks", { refile: true }),
  });
  const [old] = (await brain.engine.run({ only: ["refile"] })).proposals;
  brain.edit("tasks/bricks.md", (text) => text.replace("refile:", "parent: shed\nrefile:"));
  await brain.engine.run({ only: ["refile"] });
  expect(await brain.engine.queue()).toMatchObject([{ kind: "reparent", id: expect.not.stringMatching(old.id) }]);
});

test.each(["accept", "reject"])(
  "when another machine has chosen to %s a claim, only the rest stays here",
  async (verb) => {
    const [here, there] = [makeBrain(days()), makeBrain(days())];
    const { id } = await proposing(here, "Kiln", [MONDAY, COOLS], [TUESDAY, LOADS]);
    const decide = async (title, quoted) => {
      await there.engine[verb]([(await proposing(there, title, quoted)).id]);
      cpSync(`${there.root}/.sleep-cycle/decisions`, `${here.root}/.sleep-cycle/decisions`, { recursive: true });
    };
    await decide("Cooling", [MONDAY, COOLS]);
    expect(await listed(here)).toEqual([{ id, texts: [LOADS], outdated: undefined }]);
    await decide("Loading", [TUESDAY, LOADS]);
    expect(await listed(here)).toEqual([]);
    expect(await here.engine.run(READ)).toMatchObject({ pending: 0 });
  },
);

test("deciding one note leaves another here that quotes the same sentence", async () => {
  const brain = makeBrain(days());
  const first = await proposing(brain, "Cooling", [MONDAY, COOLS]);
  const second = await proposing(brain, "Kiln", [MONDAY, COOLS], [TUESDAY, LOADS]);
  await brain.engine.accept([first.id]);
  expect(await listed(brain)).toMatchObject([{ id: second.id, texts: [COOLS, LOADS] }]);
});

test("a rejection that was committed on one branch stands on another", async () => {
  const brain = makeBrain(daily("2026-03-02", "- Decision: glaze only on Tuesdays"));
  commit(brain);
  brain.git(["branch", "earlier"]);
  await brain.engine.reject((await brain.engine.run()).proposals.map(({ id }) => id));
  commit(brain);
  brain.git(["checkout", "-q", "earlier"]);
  expect((await brain.engine.run()).proposals).toEqual([]);
});

test("rejecting what is outdated spares the claims that were carried on", async () => {
  const brain = makeBrain(days());
  const { id } = await proposing(brain, "Kiln", [MONDAY, COOLS], [TUESDAY, LOADS]);
  brain.remove(TUESDAY);
  await brain.engine.run(READ);
  await brain.engine.reject([id]);
  expect(await listed(brain)).toMatchObject([{ texts: [COOLS], outdated: undefined }]);
});
