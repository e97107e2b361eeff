import { expect, test } from "vitest";
import { hashOf } from "../../src/base/hash";
import { MECHANICAL_KINDS } from "../../src/engine/types/automation";
import { makeBrain } from "../support/brain";
import { cli } from "../support/cli";
import { amendQueue, creating, enqueue, FACTS, GLAZE, KILN, ONLY, PASSED, reader } from "./support";

const NOTHING = { only: ["health"] };
const EVERYTHING = { automation: { trust: 4 as const, mechanical: MECHANICAL_KINDS } };

async function judged() {
  const brain = makeBrain({ ...KILN, ...GLAZE });
  await brain.engine.run({ model: reader(), only: ONLY });
  amendQueue(brain, (proposal) => ({ qa: { passed: JSON.stringify(proposal).includes(FACTS.kiln), reason: "So." } }));
  return brain;
}

test("levels 1 and 2 accept nothing; at 2 the person confirms what QA passed", async () => {
  const brain = await judged();
  for (const trust of [1, 2] as const)
    expect((await brain.open({ automation: { trust } }).run(NOTHING)).accepted).toEqual([]);
  expect((await brain.open({ automation: { trust: 2 } }).queue()).map(({ qa }) => qa.passed)).toEqual([false, true]);
  expect((await cli(brain.root, ["accept", "--passed", "--json"])).json).toHaveLength(1);
  await brain.engine.accept((await brain.engine.queue()).map(({ id }) => id));
  expect(await brain.engine.trust()).toMatchObject({ judged: 2, agreed: 1 });
});

test("at level 2 the terminal's queue also starts with QA's rejections", async () => {
  const { json } = await cli((await judged()).root, ["queue", "--json"], { env: { SLEEP_CYCLE_TRUST: "2" } });
  expect(json.map(({ qa }) => qa.passed)).toEqual([false, true]);
});

test("what QA failed is accepted only by an id, even where another proposal requires it", async () => {
  const brain = makeBrain({ "empty.md": "" });
  const [failed, dependant] = ["map-00000001", "map-00000002"];
  enqueue(brain, failed, { ...creating("a.md"), qa: { passed: false, reason: "Thin." } });
  enqueue(brain, dependant, { ...creating("b.md"), ...PASSED, requires: [failed] });
  const waits = { id: dependant, status: "skipped", reason: expect.stringContaining(`${failed}, which QA failed`) };
  expect(await brain.engine.accept("passed")).toMatchObject([waits]);
  expect(await brain.engine.accept("all")).toMatchObject([
    waits,
    { id: failed, status: "skipped", reason: expect.stringContaining("QA failed it") },
  ]);
  expect(await brain.engine.accept([dependant])).toMatchObject([
    { id: failed, status: "accepted" },
    { id: dependant, status: "accepted" },
  ]);
});

test("level 3 accepts what QA passed, in History; once undone it waits for the person", async () => {
  const brain = await judged();
  const before = brain.snapshot();
  const engine = brain.open({ automation: { trust: 3 } });
  expect(await engine.run({ ...NOTHING, unsaved: Object.keys(KILN) })).toMatchObject({ accepted: [] });
  expect(await engine.run({ ...NOTHING, dryRun: true })).toMatchObject({ pending: 2 });
  expect(await engine.run(NOTHING)).toMatchObject({ accepted: [{ automatic: "qa" }], pending: 1 });
  expect(await engine.queue()).toMatchObject([{ qa: { passed: false } }]);
  expect(await engine.history()).toMatchObject([{ verdict: "accepted", automatic: "qa" }]);
  expect((await engine.trust()).judged).toBe(0);
  await engine.undo("last");
  expect(await engine.run(NOTHING)).toMatchObject({ accepted: [], pending: 2 });
  expect(brain.snapshot()).toEqual(before);
});

test("only the chosen kinds apply, and what must wait does so at every level", async () => {
  const brain = makeBrain({ "empty.md": "" });
  const obvious = (id: string, fields = {}) =>
    enqueue(brain, id, { obvious: true, ...creating(`${id}.md`), ...fields });
  obvious("link-00000001");
  obvious("archive-00000001");
  obvious("link-00000002", { obvious: false });
  obvious("link-00000003", { phase: "dream" });
  obvious("link-00000004", { answers: "question-00000009" });
  obvious("link-00000005", { operations: [{ op: "delete", path: "empty.md", hash: hashOf("") }] });
  obvious("link-00000006", creating("team/CLAUDE.md"));
  obvious("link-00000007", creating("house-rules.md"));
  obvious("link-00000010", creating("policy/leave.md"));
  obvious("link-00000008", { flags: ["Doubtful."] });
  obvious("link-00000009", { requires: ["link-00000003"] });
  obvious("question-00000001", { operations: [], ...PASSED });
  const settings = { guidanceFile: "./house-rules.md", governanceFiles: ["policy/"] };
  const accepted = async (options) =>
    (await brain.open({ settings, ...options }).run(NOTHING)).accepted.map(({ id }) => id);
  expect(await accepted({ automation: { trust: 4 } })).toEqual([]);
  expect(await accepted({ automation: { mechanical: ["link"] } })).toEqual(["link-00000001"]);
  expect(await accepted(EVERYTHING)).toEqual(["archive-00000001"]);
  expect(await brain.engine.queue()).toHaveLength(10);
});

test("the next level is offered on agreement alone, and never taken", async () => {
  const brain = makeBrain();
  const decide = async (from: number, count: number, verdict: "accept" | "reject") => {
    const ids = Array.from({ length: count }, (_, index) => `map-${10_000_000 + from + index}`);
    for (const id of ids) enqueue(brain, id, { ...PASSED, ...creating(`${id}.md`) });
    await brain.open({ now: () => new Date(2026, 0, 1 + from) })[verdict](ids);
    return brain.engine.trust();
  };
  expect((await decide(0, 19, "accept")).offer).toBeUndefined();
  expect(await decide(19, 4, "reject")).toMatchObject({ level: 1, judged: 23, agreed: 19, offer: 2 });
  expect((await cli(brain.root, ["trust", "--json"], { env: { SLEEP_CYCLE_TRUST: "2" } })).json.offer).toBeUndefined();
  expect((await decide(23, 1, "reject")).offer).toBeUndefined();
});

test("a wrong level or kind is refused", async () => {
  const brain = makeBrain();
  expect((await cli(brain.root, ["run", "--trust", "5"])).code).toBe(2);
  expect((await cli(brain.root, ["run"], { env: { SLEEP_CYCLE_AUTO: "note" } })).stderr).toContain(
    '"note" is not one of',
  );
  await expect(brain.open({ automation: { mechanical: ["note" as never] } }).run()).rejects.toThrow('"note" cannot');
});

test("a claim waits with the question that disputes it, and the terminal shows QA's verdicts", async () => {
  const brain = await judged();
  const { evidence } = (await brain.engine.queue()).find(({ qa }) => qa.passed);
  enqueue(brain, "question-00000001", { evidence, operations: [] });
  expect((await brain.open({ automation: { trust: 3 } }).run(NOTHING)).accepted).toEqual([]);
  expect((await cli(brain.root, ["queue"])).stdout).toMatch(/QA passed it: So\..*QA failed it: So\./s);
});

test("what was undone elsewhere leaves the history", async () => {
  const brain = makeBrain({ "empty.md": "" });
  for (const id of ["link-00000001", "link-00000002"]) enqueue(brain, id, creating(`${id}.md`));
  await brain.engine.accept("all");
  brain.remove(".sleep-cycle/decisions");
  brain.remove("link-00000002.md");
  expect(await brain.engine.undo("last")).toMatchObject([{ id: "link-00000001", status: "undone" }]);
  expect(await brain.engine.history()).toEqual([]);
});

test("a question is outdated once none of its choices can be made", async () => {
  const brain = makeBrain({ "empty.md": "" });
  const choice = { kind: "link", title: "Make it", reason: "", evidence: [], ...creating("new.md") };
  enqueue(brain, "question-00000001", { operations: [], choices: [choice] });
  expect((await brain.engine.queue())[0].outdated).toBeUndefined();
  brain.write("new.md", "Made by hand");
  expect((await brain.engine.queue())[0].outdated).toContain("exists by now");
});
