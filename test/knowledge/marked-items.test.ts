import { expect, test } from "vitest";
import { daily, makeBrain } from "../support/brain";

const KEPT = "Rye is baked on Fridays only";

async function claimsFrom(body: string) {
  const brain = makeBrain(daily("2026-10-05", body));
  await brain.engine.run({ only: ["consolidate"] });
  const texts = (await brain.engine.queue()).flatMap(({ claims }) => claims.map(({ text }) => text));
  return { brain, texts };
}

test.each([
  ...["[ ]", "[-]", "[/]", "[>]", "[?]", "[~]"].map((box) => `- ${box} Open a stall at the market`),
  ...["CANCELED", "CANCELLED", "WAIT", "IN-PROGRESS", "LATER"].map((word) => `- ${word} Open a stall at the market`),
  "1. **~~Open a stall at the market~~**",
  "- <del>Open a stall at the market</del>",
  "- [x] Open a stall at the market ❌ 2026-10-05",
  "- Decision: ~~open a stall at the market~~ after a talk with Ines",
  "- Decision: TODO open a stall at the market",
  "- [-] Grow the business\n  - Decision: open a stall at the market",
  "- CANCELED Grow\n\t- Soon\n\t\t- Decision: open a stall at the market",
  "~~If sales grow:~~\n\n- Open a stall at the market",
  "### ~~Market~~\n\n- Open a stall at the market",
  "~~We talked. Decision: open a stall at the market.~~",
  "> [!decision]\n> - [-] Open a stall at the market",
])("is no decision: %j", async (item) => {
  expect((await claimsFrom(`## Decisions\n\n- ${KEPT}\n\n${item}`)).texts).toEqual([KEPT]);
});

test.each([
  ["## Decisions\n\nThrow a loaf out if:\n\n- It has sat two days", "Throw a loaf out if: It has sat two days"],
  ["## Decisions\n\nThrow a loaf out if\n- It has sat two days", "Throw a loaf out if: It has sat two days"],
  ["## Decisions\n\nThrow a loaf out if:\n\nIt has sat two days.", "Throw a loaf out if: It has sat two days."],
  ["## Decisions\n\n**Turned down**\n\n- Deliver by cargo bike", "Turned down: Deliver by cargo bike"],
  ["## Decisions\n\n### Turned down\n\n- Deliver by cargo bike", "Turned down: Deliver by cargo bike"],
  ["Decision: close early when:\n\n- The shelves are bare", "Decision: close early when: The shelves are bare"],
  ["- If rents rise:\n  - Decision: give up the annex", "If rents rise: Decision: give up the annex"],
  ["We met. If rents rise:\nDecision: give up the annex", "If rents rise: Decision: give up the annex"],
])("an item keeps its lead-in: %j", async (body, text) => {
  const { brain, texts } = await claimsFrom(body);
  expect(texts).toEqual([text]);
  await brain.engine.accept("all");
  const [, leadIn, quote] = /\[!observation\] (.*)\n.*\n> > (.*)/.exec(Object.values(brain.snapshot()).join("")) ?? [];
  expect(`${leadIn} ${quote}`).toBe(text);
  expect((await brain.engine.run({ only: ["consolidate"] })).proposed).toBe(0);
});

test.each([`Key decisions:\n\n- ${KEPT}`, `- Decisions\n  - ${KEPT}`, `# Monday\n## Decisions\n- ${KEPT}`])(
  "a label or a subject is no lead-in: %j",
  async (body) => expect((await claimsFrom(body)).texts).toEqual([KEPT]),
);

test("a digest keeps lead-ins too, and leaves out what is cancelled", async () => {
  const brain = makeBrain({
    ".obsidian/app.json": "{}",
    ...daily("2026-10-05", "Never again:\n\n- Proving [[Spelt]] loaves overnight"),
    ...daily("2026-10-06", "- [-] Plans\n  - Buy [[Spelt]] from the coast"),
    ...daily("2026-10-07", "- [[Spelt]] needs less water than wheat"),
    ...daily("2026-10-08", "- [[Spelt]] tears when it is folded"),
  });
  await brain.engine.run({ only: ["consolidate"] });
  expect((await brain.engine.queue())[0].claims.map(({ text }) => text)).toEqual([
    "Never again: Proving Spelt loaves overnight",
    "Spelt needs less water than wheat",
    "Spelt tears when it is folded",
  ]);
});

test.each(["## Decisions we put off", "## Reversed decisions", "Decisions not made:", "## Non-decisions"])(
  "a label that says more stays with its items: %j",
  async (label) => {
    expect((await claimsFrom(`${label}\n- ${KEPT}`)).texts).toEqual([`${label.replace(/^## |:$/g, "")}: ${KEPT}`]);
  },
);

test.each(["Key decisions", "Technical Decisions and Trade-offs", "Lessons learned", "Take-aways"])(
  "a plain label is no lead-in: %j",
  async (label) => expect((await claimsFrom(`## ${label}\n- ${KEPT}`)).texts).toEqual([KEPT]),
);

test.each(["pending", "accepted", "rejected"])("a quotation that extends one that is %s is known", async (state) => {
  const { brain } = await claimsFrom(`Decision: ${KEPT}`);
  if (state === "accepted") await brain.engine.accept("all");
  if (state === "rejected") for (const { id } of await brain.engine.queue()) await brain.engine.reject([id]);
  for (const [path, text] of Object.entries(daily("2026-10-05", `Decision: ${KEPT} %%ask Ines%% from now on.`)))
    brain.write(path, text);
  expect((await brain.engine.run({ only: ["consolidate"] })).proposed).toBe(0);
});

test("an item elsewhere that opens with the same words is new", async () => {
  const { brain } = await claimsFrom(`Decision: ${KEPT}`);
  await brain.engine.accept("all");
  for (const [path, text] of Object.entries(
    daily("2026-10-05", `Decision: ${KEPT}\n\nDecision: ${KEPT} until the new oven comes.`),
  ))
    brain.write(path, text);
  expect((await brain.engine.run({ only: ["consolidate"] })).proposed).toBe(1);
});

test("a label that says more in a whole sentence is no mark", async () => {
  expect((await claimsFrom(`## Decisions we put off.\n- ${KEPT}`)).texts).toEqual([]);
});

test.each([
  "Decision: not made yet, ask the yard tomorrow.",
  "## Lessons\n\n- Sailing at 4pm with the twins",
  "## Lessons\n\n> [!quote] Of the day\n> A smooth sea never made a skilled sailor.",
])("%j is no lesson or decision", async (body) => {
  const { engine } = makeBrain({ "2026-03-02.md": `${body}\n` });
  expect((await engine.run({ only: ["consolidate"] })).proposed).toBe(0);
});

test("an item with its lead-in is still word for word", async () => {
  const { engine } = makeBrain({
    "2026-03-02.md": "- Decision: sell the mixer if:\n  - the motor fails a second time\n",
  });
  await engine.run({ only: ["consolidate"] });
  const [{ claims }] = await engine.queue();
  expect(claims).toMatchObject([{ text: expect.stringMatching(/mixer.*motor/s), check: "verbatim" }]);
});

test.each([
  "Decision: TBD once the landlord has answered our letter about the annex",
  "Decision: still pending a word from the bank",
  "Lesson: good video https://example.com/watch/shaping-baguettes",
  "Lesson: see also [Shaping baguettes at home](https://example.com/shaping)",
])("what is open, or only a bookmark, is not kept: %j", async (item) => {
  expect((await claimsFrom(`## Decisions\n\n- ${KEPT}\n\n## Later\n\n- ${item}`)).texts).toEqual([KEPT]);
});

test.each(["[[shops/north/annex]] closes on Mondays", "we buy flour by the sack", "close on Mondays #meeting"])(
  "a broken path, a common word or an occasion is no subject: %j",
  async (item) => {
    const brain = makeBrain({
      "Flour.md": "# Flour\n\nSee [[Meeting]].\n",
      "Meeting.md": "# Meeting\n\nSee [[Flour]].\n",
      ...daily("2026-10-05", `- Decision: ${item}`),
    });
    await brain.engine.run({ only: ["consolidate"] });
    expect((await brain.engine.queue()).map(({ title }) => title).join()).toMatch(/Decisions and lessons/);
  },
);

test.each([
  [2, 3],
  [3, 1],
])("a heading for lessons on %i days gives %i items, since a standing one marks nothing", async (count, kept) => {
  const items = [
    "## Learnings\n- Never stack warm loaves",
    "## Key lessons\n- Rye sticks to linen",
    "Lessons:\n- Read up on malt",
  ];
  const days = items.slice(0, count).map((item, at) => daily(`2026-10-0${at + 1}`, item));
  const brain = makeBrain(
    Object.assign(daily("2026-10-09", "## Lessons\n- Gotcha: the proofer drifts when full"), ...days),
  );
  await brain.engine.run({ only: ["consolidate"] });
  expect((await brain.engine.queue()).flatMap(({ claims }) => claims)).toHaveLength(kept);
});

test.each([
  "## Lessons\n\nA new oven takes:\n\n- Three days of slow drying\n- Gas\n- A chimney that draws well",
  "Decision: proof the dough like this:\n\n```\nproof --cold\n```",
  "- What did the course teach you?\n  - Lesson: patience matters in every kind of baking",
  "Decision: follow [the mill's schedule](/srv/mill.md) from now on",
  `## Lessons\n\n${["Rye", "Oat", "Spelt", "Wheat", "Barley", "Millet", "Emmer"].map((grain) => `- [[Flour]] of ${grain} keeps badly in summer`).join("\n")}`,
])("is not proposed: %j", async (body) => expect((await claimsFrom(body)).texts).toEqual([]));

test("a heading or a label that many tasks have is their form, but a task's only decision is kept", async () => {
  const task = (name: string, more = "") => ({
    [`tasks/${name}.md`]: `---\ntype: task\nstatus: done\nmodified: 2026-10-05\n---\n# Mend the ${name}\n\nLesson: a ${name} wears out sooner than one thinks\n\n${more}\n\n## Lessons learned\n\n- The ${name} rewards careful planning\n`,
  });
  const brain = makeBrain({ ...task("oven", `Decision: ${KEPT}`), ...task("mixer"), ...task("till") });
  await brain.engine.run({ only: ["consolidate"] });
  const claims = (await brain.engine.queue()).flatMap((item) => item.claims);
  expect(claims.map(({ text }) => text)).toEqual([`Decision: ${KEPT}`]);
});

test("the decisions of meetings are kept, though each has them under the same heading", async () => {
  const decisions = ["The bakery closes on Mondays.", "Rye comes from the valley mill.", "Apprentices start at six."];
  const meetings = decisions.map((text, at) => [`meetings/2026-10-0${at + 1}-staff.md`, `## Decisions\n\n- ${text}\n`]);
  const brain = makeBrain(Object.fromEntries(meetings));
  await brain.engine.run({ only: ["consolidate"] });
  const claims = (await brain.engine.queue()).flatMap((item) => item.claims);
  expect(claims.map(({ text }) => text)).toEqual(decisions.map((text) => expect.stringContaining(text)));
});

test("a rejected page does not return with what was left of its source", async () => {
  const lines = Array.from({ length: 17 }, (_, at) => `- Decision: shelf ${at} holds tin number ${at + 40}`);
  const { brain, texts } = await claimsFrom(lines.join("\n"));
  expect(texts).toHaveLength(15);
  await brain.engine.reject((await brain.engine.queue()).map(({ id }) => id));
  expect((await brain.engine.run({ only: ["consolidate"] })).proposed).toBe(0);
});
