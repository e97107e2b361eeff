import { expect, test } from "vitest";
import { makeBrain, scratchFolder } from "../support/brain";
import { claude, jsonl } from "../transcripts/fixtures";
import { acceptAll, answer, answering, claim, memory } from "./support";

const entry = (name) => `- [${name}](${name}.md)\n`;

test.each([
  ["links", { "hubs/boats.md": "The [oars](../oars.md) matter.\n" }],
  ["file names", { "hubs/boats.md": "| `oars.md` | spare ones |\n" }],
  ["another hub", { "hubs/boats.md": "- [[gear]]\n", "hubs/gear.md": "- [[oars]]\n- [[boats]]\n" }],
  ["a memory's list", memory("hubs/boats", "- **[[oars]]** are spare")],
])("what a hub lists by %s is not missing, and what is only mentioned is", async (_, hubs) => {
  const files = { ...memory("oars", "Two are spare. See [[sails]]."), ...memory("sails", "One is torn.") };
  const brain = makeBrain(
    { "MEMORY.md": entry("hubs/boats"), ...files, ...hubs },
    { settings: { layout: "claude-memory" } },
  );
  await brain.engine.run({ only: ["index"] });
  await acceptAll(brain);
  expect(brain.read("MEMORY.md")).toBe(`${entry("hubs/boats")}- [Sails](sails.md) — About sails\n`);
});

/** An index with a line for a memory of each type, in this order. */
function indexed(types: string[], more = {}) {
  const files = types.map((type, at) => memory(`m${at}`, `Fact ${at}.`, type));
  return makeBrain(Object.assign({ "MEMORY.md": types.map((_, at) => entry(`m${at}`)).join("") }, ...files, more));
}
const many = (count, type) => Array(count).fill(type);

test("finished work leaves a full index first, then plans, and each is named", async () => {
  const brain = indexed([...many(4, "project"), "reference", ...many(197, "feedback")]);
  brain.edit("MEMORY.md", (text) => text.replace("(m0.md)", "(m0.md) — DONE"));
  await brain.engine.run({ only: ["index"] });
  expect((await brain.engine.queue())[0].reason).toContain("“m0” (m0.md), “m2” (m2.md), “m3” (m3.md).");
  await acceptAll(brain);
  expect(brain.read("MEMORY-more.md").match(/m\d+\.md/g)).toEqual(["m0.md", "m2.md", "m3.md"]);
});

test("no answer gives a rule's place to a plan", async () => {
  const brain = indexed(many(200, "feedback"), memory("regatta", "It is in June.", "project"));
  const before = brain.read("MEMORY.md");
  await brain.engine.run({ only: ["index"] });
  expect(await brain.engine.queue()).toEqual([]);
  expect(brain.read("MEMORY.md")).toBe(before);
});

test("where there is room for only some, the rules get it", async () => {
  const added = { ...memory("regatta", "It is in June.", "project"), ...memory("vests", "Wear one.", "feedback") };
  const brain = indexed([...many(2, "project"), ...many(198, "user")], added);
  await brain.engine.run({ only: ["index"] });
  await answer(brain, /no room/, /Make room/);
  expect(brain.read("MEMORY.md")).toContain("(vests.md)");
  expect(brain.read("MEMORY-more.md").match(/\w+\.md/g)).toEqual(["m0.md", "m1.md", "regatta.md"]);
});

test.each([
  ["a table", "| To do | Open |\n|---|---|\n| Rig | [m0](m0.md) |\n| Moor | [m1](m1.md) |\n| Sail | [m2](m2.md) |\n"],
  ["steps", "1. [m0](m0.md)\n2. [m1](m1.md)\n3. [m2](m2.md)\n"],
  ["nested items", "- Before a launch\n  - [m0](m0.md)\n  - [m1](m1.md)\n  - [m2](m2.md)\n"],
  ["an introduced list", "Read all three first:\n\n- [m0](m0.md)\n- [m1](m1.md)\n- [m2](m2.md)\n"],
  ["wrapped items", "- [m0](m0.md) — and\nso on\n- [m1](m1.md) — and\nso on\n- [m2](m2.md) — and\nso on\n"],
])("nothing is torn out of %s, or out of prose, to shorten an index", async (_, text) => {
  const brain = indexed(many(3, "project"), memory("regatta", "It is in June.", "project"));
  const marked = text.replaceAll(".md)", ".md) — DONE");
  brain.write("MEMORY.md", `${marked}\n## Habits\n${"A line of prose.\n".repeat(199 - text.split("\n").length + 1)}`);
  await brain.engine.run({ only: ["tidy", "index"] });
  expect(await brain.engine.queue()).toEqual([]);
  expect((await brain.engine.health()).figures.index_load).toBeGreaterThanOrEqual(100);
});

test("no entry gives way to an archived memory", async () => {
  const brain = indexed(many(200, "project"), memory("archive/regatta", "It was in June.", "project"));
  await brain.engine.run({ only: ["index"] });
  expect(await brain.engine.queue()).toEqual([]);
});

test("in a startup file of sections, plans move out before rules do", async () => {
  const section = (title, count) => `## ${title}\n${`- A line on ${title}, of some length.\n`.repeat(count)}\n`;
  const files = { "SOUL.md": "# Soul\n", "MEMORY.md": section("House rules", 30) + section("Roadmap", 20) };
  const brain = makeBrain(files, { settings: { startupCharacters: 1500 } });
  await brain.engine.run({ only: ["prune"] });
  expect((await brain.engine.queue()).map(({ title }) => title)).toEqual([expect.stringContaining("“Roadmap”")]);
});

const SAID = {
  old: ["2026-03-02", "The ferry leaves from the north pier."],
  new: ["2026-06-09", "The ferry now leaves from the south pier."],
};

/** Mines these sessions into one memory, and accepts that. */
async function mine(brain, ...ids: string[]) {
  const line = (id) => [
    id,
    jsonl({ ...claude(1, "user", SAID[id][1]), uuid: id, sessionId: id, timestamp: `${SAID[id][0]}T10:00:00Z` }),
  ];
  const folder = scratchFolder(Object.fromEntries(ids.map(line).map(([id, text]) => [`${id}.jsonl`, text])));
  const claims = ({ prompt }) =>
    ids.filter((id) => prompt.includes(`id="${id}"`)).map((id) => claim(id, SAID[id][1], "Pier"));
  await brain.open({ transcriptFolders: [folder] }).run({ model: answering({ claims }), only: ["mine"] });
  await acceptAll(brain);
}

test.each([[[["old", "new"]]], [[["new"], ["old"]]], [[["old"], ["new"]]]])(
  "the line carries the later fact, mined as %j, until the person says that the earlier holds",
  async (cycles) => {
    const brain = makeBrain({ "MEMORY.md": "# Memory\n" });
    for (const ids of cycles) await mine(brain, ...ids);
    const carries = (fact: string) => {
      expect(brain.read("MEMORY.md")).toBe(`# Memory\n\n- [Pier](pier.md) — ${fact}\n`);
      expect(brain.read("pier.md")).toContain(`description: ${fact}\n`);
    };
    carries(SAID.new[1]);
    expect(brain.read("pier.md")).toContain(SAID.old[1]);
    expect(brain.read("pier.md")).not.toContain("**Why");
    const model = answering({ contradictions: () => [{ pair: "p1", reason: "Two piers." }] });
    await brain.engine.run({ model, only: ["reconcile"] });
    await answer(brain, /Which holds/, /north/);
    carries(SAID.old[1]);
  },
);

test("a hook is whole sentences", async () => {
  const long = `Bring the boat in ${"well ".repeat(25)}before the tide turns, unless the harbour master says otherwise.`;
  const brain = makeBrain({
    "MEMORY.md": "# Memory\n",
    "long.md": `${long.replace(" before", "\nbefore")} Then rest.\n`,
    "short.md": `Tie up twice. ${long}\n`,
  });
  await brain.engine.run({ only: ["index"] });
  await acceptAll(brain);
  expect(brain.read("MEMORY.md")).toContain(`(long.md) — ${long}\n- [Short](short.md) — Tie up twice.\n`);
});
