import { expect, test } from "vitest";
import { daily, makeBrain, note, task } from "../support/brain";

// With no model, a missed item costs little and a junk one spoils a whole proposal.

const WORKSPACE = {
  "SOUL.md": "# Soul\n",
  "MEMORY.md": "# Memory\n\n## Lessons\n- Copy the order book to the shared drive all through the day.\n",
};
const logged = (log: string, files = {}) => ({ ...WORKSPACE, ...files, "memory/2026-10-05.md": `${log}\n` });

async function cycle(files: Record<string, string>) {
  const brain = makeBrain(files);
  const run = async () => {
    await brain.engine.run({ only: ["consolidate"] });
    return brain.engine.queue();
  };
  const items = await run();
  return { brain, run, items, homes: items.flatMap(({ files }) => files) };
}

test.each([
  ["a decision to do nothing", "- Decision: not baking the spelt, because the order has not come"],
  ["a listed fact", "## Lessons\n- The till can lose its clock after a power cut"],
  ["a listed rule on the day's code", "## Lessons\n- Always look at what `sumOrders` returns"],
  ["a listed rule that the startup file has", "## Lessons\n- Always copy the order book before a till reboot"],
  ["a takeaway from the news", "## Millers\n- **Takeaway:** the mill is betting on spelt this year"],
])("an agent's log gives nothing for %s", async (_, log) => {
  expect((await cycle(logged(log))).items).toEqual([]);
});

test("a labelled fact is kept, on a page to which the startup file only leads", async () => {
  const { homes } = await cycle(logged("Lesson: the till loses its clock after a power cut"));
  expect(homes).toEqual([expect.stringMatching(/decisions-and-lessons\.md$/), "MEMORY.md"]);
});

test("a lesson on the command that its page has a rule for is a repeat", async () => {
  const page = { "memory/till.md": "# Till\n\n- Never run `till sync --all` here.\n" };
  const log = "Lesson: [[till]] plus `till sync --all` equals a lost morning";
  expect((await cycle(logged(log, page))).items).toEqual([]);
});

test("a lead-in is written once, and a rule among its items stays under it", async () => {
  const lessons = ["the drawer jams when full", "never round the cents", "receipts fade in the sun"];
  const log = `## Learnings from the till\n\n${lessons.map((each) => `Lesson: ${each}`).join("\n\n")}`;
  const { brain, homes } = await cycle({ ...logged(log), "MEMORY.md": "# Memory\n" });
  await brain.engine.accept("all");
  expect(brain.read(homes[0]).match(/^ *- \w+/gm)).toEqual(["- Learnings", ...lessons.map(() => "  - Lesson")]);
});

test.each([
  ["The stones crack when wet", true],
  ["Parking is free on Sundays", false],
])("a page that a heading names among other words takes “%s”: %s", async (item, isFiled) => {
  const { homes } = await cycle({
    "Deck oven.md": "# Deck oven\n\nTwo stones.\n",
    "2026-10-05.md": `## Trip to see a Deck oven\n### Lessons\n- ${item}\n`,
  });
  expect(homes.includes("Deck oven.md")).toBe(isFiled);
});

test("a meeting's takeaway with no subject, and a task's implementation notes, give no note", async () => {
  const body = "## Implementation notes\n\nDecision: sort the exact matches first";
  const { items } = await cycle({
    "meetings/club.md": note({ date: "2026-03-04" }, "Takeaway: one big batch is sometimes better"),
    ...task("form", "Order form", { status: "done", modified: "2026-10-05" }, body),
  });
  expect(items).toEqual([]);
});

test("what Logseq shows under a page is not copied into it", async () => {
  const { items } = await cycle({
    "logseq/config.edn": "{}",
    "pages/Levain.md": "- A starter\n",
    "journals/2026_10_05.md": "- TIL: [[Levain]] is French for leaven\n- [[Spelt]] tears when it is folded\n",
    "journals/2026_10_06.md": "- [[Spelt]] needs less water than wheat\n",
    "journals/2026_10_07.md": "- [[Spelt]] proves faster in the warm\n",
  });
  expect(items).toEqual([]);
});

test("items with no subject are one proposal of the newest, and the rest follow its review", async () => {
  const days = Array.from({ length: 18 }, (_, n) => `2026-0${1 + Math.floor(n / 2)}-1${n % 2}`);
  const files = days.map((day, n) => daily(day, `Decision: shelf ${n} holds tray ${n + 40}`));
  const { brain, run, items } = await cycle(Object.assign({}, ...files));
  const dates = (found) => found.map(({ evidence }) => evidence.map(({ date }) => date));
  expect(dates(items)).toEqual([days.slice(3)]);
  expect(await run()).toHaveLength(1);
  await brain.engine.accept("all");
  expect(dates(await run())).toEqual([days.slice(0, 3)]);
});

test("a source that turns private does not keep the rest of its proposal off a pull request", async () => {
  const delicate = "Decision: Ines loses her Sunday shift";
  const brain = makeBrain({ "2026-09-05.md": delicate, "2026-10-05.md": "Decision: we bake rye on Fridays" });
  for (const args of [
    ["init", "-q", "-b", "main"],
    ["add", "."],
    ["commit", "-q", "-m", "Start"],
  ])
    brain.git(args);
  await brain.engine.run({ only: ["consolidate"] });
  brain.write("2026-09-05.md", note({ private: true }, delicate));
  await brain.engine.pullRequest({ push: false });
  const { body, commits } = await brain.engine.pullRequest({ push: false });
  expect(commits).toEqual([]);
  expect(body).toContain("rye on Fridays");
  expect(body).not.toContain("Ines");
});

test.each([
  ["the end of a story", "## Till trouble\n\nThe drawer stuck at noon.\n\nDecision: skip it for good"],
  ["a record's last field", "## Till trouble\r\n**Problem:** it froze\r\n**Lesson:** it needs the newer cable"],
  ["a record's first field", "Decision: we use the spare till\nCommand: switch it on at the wall"],
  ["a label late in an item", "- Fixed the till with Ines. Gotcha: the cable is the short one"],
  ["a remark under an unwritten name", "- [[Tomas]]\n  - Lessons\n    - should pick up some more"],
  ["a story under a tag", "## Evening round of the shop #mixer\n\nAll was quiet.\n\nDecision: skip the second round"],
  ["a plan for the next day", "Decision: ring the miller tomorrow"],
  [
    "a piece of a list",
    "## Decisions\n- Added a bell to the shop door\n- Removed the step at the back\n- The sign hangs on the left",
  ],
  [
    "a report's list",
    `## Lessons\n${["Rye", "Oat", "Corn", "Malt", "Spelt"].map((each) => `- ${each} sold out early`).join("\n")}`,
  ],
])("no note is made of %s", async (_, body) => {
  expect((await cycle({ "Mixer.md": "# Mixer\n\nSpiral.\n", "2026-10-05.md": `${body}\n` })).items).toEqual([]);
});

test.each([
  ["## Till trouble\n\nIt froze.\n\nDecision: we keep a cash box, because the till fails in frost", /decisions-and/],
  ["## [[Mixer]]\n\nIt stalled.\n\nLesson: ten kilos is its limit", /^Mixer/],
  ["## Long day in the shop\n\nIt stalled.\n\nLesson: ten kilos is the limit of the [[Mixer]]", /^Mixer/],
])("the end of a story is kept where it speaks for itself, or its page is plain: %j", async (body, home) => {
  const { homes } = await cycle({ "Mixer.md": "# Mixer\n\nSpiral.\n", "2026-10-05.md": `${body}\n` });
  expect(homes).toEqual([expect.stringMatching(home)]);
});

test("an item with a lead-in stands once in a knowledge note", async () => {
  const { brain, run, homes } = await cycle({ "2026-10-05.md": "- If rents rise:\n  - Decision: give up the annex\n" });
  await brain.engine.accept("all");
  expect(brain.read(homes[0]).match(/If rents rise|give up the annex/g)).toEqual([
    "If rents rise",
    "give up the annex",
  ]);
  expect(await run()).toEqual([]);
});

test("a broken path gets no digest", async () => {
  const lines = ["pays by the month", "takes forty rolls", "opens at six now"];
  const days = lines.map((line, at) => daily(`2026-10-0${at + 1}`, `- [[clients/cafe]] ${line}`));
  expect((await cycle(Object.assign({ ".obsidian/app.json": "{}" }, ...days))).items).toEqual([]);
});

test("a rejected page does not return with older items, but a later one is proposed", async () => {
  const days = Array.from({ length: 18 }, (_, n) => `2026-0${1 + Math.floor(n / 2)}-1${n % 2}`);
  const files = days.map((day, n) => daily(day, `Decision: shelf ${n} holds tray ${n + 40}`));
  const { brain, run, items } = await cycle(Object.assign({}, ...files));
  await brain.engine.reject([items[0].id]);
  expect(await run()).toEqual([]);
  brain.write("2026-11-02.md", "Decision: we bake rye on Fridays\n");
  expect(await run()).toMatchObject([{ claims: [{ text: "Decision: we bake rye on Fridays" }] }]);
});

test.each([
  ["never unplug the till during a sale", 1],
  ["use the short cable instead of the long one", 0],
])("at the end of an agent's story, “%s” gives %i notes", async (rule, count) => {
  expect((await cycle(logged(`## Till trouble\n\nIt froze at noon.\n\nLesson: ${rule}`))).items).toHaveLength(count);
});

test.each([
  [
    "a list of what is to be decided",
    "**Key decisions**\n- Should the rye be milled here\n- Move the order book to the till",
  ],
  ["an option that it does not name", "## Decision\nOption 2 was chosen because it saves a morning each week."],
])("a daily note gives nothing for %s", async (_, body) => {
  expect((await cycle(daily("2026-10-05", body))).items).toEqual([]);
});

test.each([
  [2, 1],
  [12, 0],
])("a remark under a heading for lessons that %i dailies leave blank makes %i notes", async (blank, notes) => {
  const days = Array.from({ length: blank }, (_, at) => daily(`2026-09-${10 + at}`, "Baked.\n\n## What I learned\n"));
  const filled = daily("2026-10-05", "## What I learned\n- The rye tastes better after a night in the cellar");
  expect((await cycle(Object.assign(filled, ...days))).items).toHaveLength(notes);
});

test.each([
  ["a line that needs the one before", "Rye and spelt both came.\n\nTIL: the former keeps for a month in the cellar"],
  [
    "a heading that is only about decisions",
    "## Linking orders to decisions\n- Give each order the number of its meeting",
  ],
  ["a discussion", "## Decisions\n- Ann raised concerns about the cost of a second oven"],
  [
    "a long entry of a work log",
    "Decision: Moved the sums from `till.ts` into `orders.ts`, made the receipt printer read them from there, renamed the two helpers that it called, and took the old rounding out of the end-of-day report and the weekly one as well.",
  ],
])("nothing is kept of %s", async (_, body) => {
  expect((await cycle(daily("2026-10-05", body))).items).toEqual([]);
});

test.each([
  ["2026-09-01", ["Deck oven.md"]],
  ["2026-10-20", []],
])("a decision whose words its page had on %s goes to %j", async (modified, homes) => {
  const page = note({ modified }, "The rye bakes at noon.\n\nOn Fridays the spelt goes in the deck oven first.\n");
  const files = {
    "Deck oven.md": page,
    ...daily("2026-10-05", "Decision: the [[Deck oven]] bakes rye first on Fridays"),
  };
  expect((await cycle(files)).homes).toEqual(homes);
});

test("a decision from a story keeps the story's heading", async () => {
  const story =
    "## 09:30 A gas burner for the Deck oven\n- Saw one at the fair.\n- Decision: we stay with wood for the [[Deck oven]], because it is paid for.";
  const { brain } = await cycle({ "Deck oven.md": "Bakes the rye.\n", ...daily("2026-10-05", story) });
  await brain.engine.accept("all");
  expect(brain.read("Deck oven.md")).toMatch(/- A gas burner for the Deck oven:\n\s+- Decision: we stay/);
});

test("a heading that is a lesson is kept without its list, and not under a table", async () => {
  const table = { "MEMORY.md": "# Memory\n\n## Lessons\n\n| Day | Lesson |\n|---|---|\n| 1 | Weigh twice |\n" };
  const log = "### Lesson: never bin the starter\n- Always ask before you clear the cellar shelves";
  const { items, homes } = await cycle(logged(log, table));
  expect(items.flatMap(({ claims }) => claims)).toHaveLength(1);
  expect(homes[0]).toMatch(/decisions-and-lessons\.md$/);
});

test.each([
  ["a menu", "Decision: Option A: buy a second oven. Option B: bake at night."],
  ["what its charter says", "Lesson: always follow the order of work from SOUL.md when the till is down"],
])("an agent's log gives nothing for %s", async (_, log) => {
  expect((await cycle(logged(log))).items).toEqual([]);
});

test("nothing is filed into a log that has been put away", async () => {
  const files = { "archive/decisions.md": "# Decisions\n\n- Close on Mondays.\n" };
  const { homes } = await cycle({
    ...files,
    "2026-10-05.md": "Decision: we bake the rye at night, because it is cooler",
  });
  expect(homes).toEqual(["knowledge/decisions-and-lessons.md"]);
});
