import { describe, expect, test } from "vitest";
import { openAgentEngine } from "../../src/engine";
import { daily, makeBrain, note, task } from "../support/brain";

// Where marked items go when no model is connected, and which of them are worth keeping.

const VAULT = { ".obsidian/app.json": "{}" };
const OVEN = { "Deck oven.md": "# Deck oven\n\n### Parts\n\n* Two stones\n" };
const WORKSPACE = { "SOUL.md": "# Soul\n", "MEMORY.md": "# Memory\n\n## Lessons\n- Be brief.\n\n## People\n- Ines\n" };
const day = (body: string, date = "2026-10-05") => ({ [`${date}.md`]: `${body}\n` });

async function cycle(files: Record<string, string>) {
  const brain = makeBrain(files);
  const run = async () => (await brain.engine.run({ only: ["consolidate"] })).proposed;
  await run();
  const items = await brain.engine.queue();
  const texts = items.flatMap(({ claims }) => claims.map(({ text }) => text));
  return { brain, run, items, texts, homes: items.flatMap(({ files }) => files) };
}

describe("an item goes into the page for its subject", () => {
  test.each([
    ["its own link", "- Lesson: steam the [[Deck oven]] before loading"],
    ["its parent item", "- [[Deck oven]]\n  - Lesson: steam it well before loading"],
    ["a tag", "- Lesson: steam it well before loading #deck-oven"],
    ["the page's name", "- Lesson: steam the deck oven before loading"],
    ["a heading", "## Deck oven\n### Lessons\n- Steam it well before loading"],
    ["no person", "- Lesson: [[Deck oven]] needs steam, says [[Ines]]"],
  ])("by %s", async (_, body) => {
    const { homes } = await cycle({ ...VAULT, ...OVEN, "People/Ines.md": "A baker.\n", ...day(body) });
    expect(homes).toEqual(["Deck oven.md"]);
  });

  test.each([
    ["two pages", "- Decision: put the [[Deck oven]] beside the [[Mixer]]"],
    ["a person in passing", "- Decision: close on Mondays, as [[Ines]] asked"],
    ["a common word whose page nothing uses", "- Decision: wash the mixer every night"],
    ["a private page", "- Decision: raise the [[Wages]] in spring"],
    ["a log's heading", "## 14:05 Attempt 2\n\nDecision: close on Mondays from now"],
  ])("but not by %s", async (_, body) => {
    const pages = {
      "Mixer.md": "Spiral.\n",
      "People/Ines.md": "A baker.\n",
      "Wages.md": note({ private: true }, "Low."),
    };
    const { homes } = await cycle({ ...VAULT, ...OVEN, ...pages, ...day(body) });
    expect(homes).toEqual([expect.stringMatching(/decisions.and.lessons\.md$/i)]);
  });

  const LINE = "Lesson: steam the [[Deck oven]] before loading — Source: [[2026-10-05]]";
  test.each([
    [
      "# Deck oven\n\n### Parts\n\n* Two stones\n",
      `# Deck oven\n\n### Parts\n\n* Two stones\n\n### Lessons\n\n* ${LINE}\n`,
    ],
    ["\uFEFFHot.\r\n", `\uFEFFHot.\r\n\r\n## Lessons\r\n\r\n- ${LINE}\r\n`],
    ["", `## Lessons\n\n- ${LINE}\n`],
    ["## Gotchas\n- Slow\n\n---\nEnd\n", `## Gotchas\n- Slow\n- ${LINE}\n\n---\nEnd\n`],
    ["Hot.\n\n[a]: https://example.org\n", `Hot.\n\n## Lessons\n\n- ${LINE}\n\n[a]: https://example.org\n`],
  ])("in the page's own style, once, and undo restores it: %j", async (before, after) => {
    const files = { ...VAULT, "Deck oven.md": before, ...day("- Lesson: steam the [[Deck oven]] before loading") };
    const { brain, run } = await cycle(files);
    await brain.engine.accept("all");
    expect(brain.read("Deck oven.md")).toBe(after);
    expect(await run()).toBe(0);
    await brain.engine.undo("all");
    expect(brain.read("Deck oven.md")).toBe(before);
  });

  test("as blocks in Logseq", async () => {
    const { brain } = await cycle({
      "pages/Rye.md": "tags:: grain\n\n- Sour\n",
      "journals/2026_10_05.md": "- [[Rye]]\n\t- Lesson: rest it for a day\n\t\t- wrapped in linen\n",
    });
    await brain.engine.accept("all");
    expect(brain.read("pages/Rye.md")).toBe(
      "tags:: grain\n\n- Sour\n- ## Lessons\n\t- Lesson: rest it for a day — Source: [[Oct 5th, 2026]] (2026-10-05)\n\t  - wrapped in linen\n",
    );
  });

  test.each([
    ["as it was written", (text) => text],
    ["wrapped", (text) => text.replace(" before", "\n  before").replace(" — Source: ", "\n  —\n  Source:\n  ")],
    ["with a remark added", (text) => `${text.trimEnd()}, and it works.\n`],
    ["made a paragraph", (text) => text.replace("- Lesson", "Lesson")],
  ])("and the page is private once the item's source is, with the item %s", async (_, change) => {
    const said = "- Lesson: steam the [[Deck oven]] before loading";
    const { brain } = await cycle({ ...VAULT, ...OVEN, ...day(said) });
    await brain.engine.accept("all");
    brain.edit("Deck oven.md", change);

    const read = () => openAgentEngine({ root: brain.root }).read("Deck oven.md");
    expect((await read()).text).toContain("steam");
    brain.write("2026-10-05.md", note({ private: true }, said));
    await expect(read()).rejects.toThrow();
  });

  test("and the page is private once a note that superseded the item is", async () => {
    const { brain } = await cycle({ ...VAULT, ...OVEN, ...day("- Lesson: steam the [[Deck oven]] before loading") });
    await brain.engine.accept("all");
    brain.edit("Deck oven.md", (text) => `${text}  Superseded: by [[Wages]]: the steam costs too much\n`);
    brain.write("Wages.md", note({ private: true }, "The steam costs too much."));
    await expect(openAgentEngine({ root: brain.root }).read("Deck oven.md")).rejects.toThrow();
  });

  test.each([" ", "\n  "])("and its citation follows a source that is renamed, with %j between words", async (gap) => {
    const said = "- Lesson: steam the [[Deck oven]] before loading\n";
    const { brain, run } = await cycle({ ...VAULT, ...OVEN, "2026-10-05.md": said });
    await brain.engine.accept("all");
    brain.edit("Deck oven.md", (text) => text.replace(" before", `${gap}before`));
    await run();
    brain.remove("2026-10-05.md");
    brain.write("2026-10-05 Monday.md", said);
    await run();
    await brain.engine.accept("all");
    expect(brain.read("Deck oven.md").match(/Source: .*/g)).toEqual(["Source: [[2026-10-05 Monday]]"]);
  });
});

describe("in an agent's workspace", () => {
  test("a rule joins the fitting section, and the chatter beside it does not", async () => {
    const log = "## 10:30 Deploy\n### Lessons\n- Never deploy from a dirty tree\n- The second run was much quicker";
    const { brain } = await cycle({ ...WORKSPACE, "memory/2026-10-05.md": log });
    await brain.engine.accept("all");
    expect(brain.read("MEMORY.md")).toMatch(/- Be brief\.\n- Never deploy from a dirty tree — Source: .*\n\n## People/);
  });

  test("what a charter says is not proposed", async () => {
    const log = "Lesson: never run `git push --force` on the shared branch";
    const charter = { "AGENTS.md": "- Avoid `git push --force`.\n" };
    expect((await cycle({ ...WORKSPACE, ...charter, "memory/2026-10-05.md": log })).items).toEqual([]);
  });
});

describe("one lesson is proposed once", () => {
  const [FIRST, AGAIN] = ["Lesson: never salt the starter overnight", "Lesson: never salt a rye starter overnight."];
  test("in one cycle", async () => {
    expect((await cycle({ ...day(FIRST), ...day(AGAIN, "2026-11-06") })).texts).toEqual([AGAIN]);
  });

  test.each(["pending", "accepted", "rejected"])("after it is %s", async (state) => {
    const { brain, run, items } = await cycle(day(FIRST));
    if (state === "accepted") await brain.engine.accept("all");
    if (state === "rejected") await brain.engine.reject([items[0].id]);
    brain.write("2026-11-06.md", AGAIN);
    expect(await run()).toBe(0);
  });

  test("where its page says it", async () => {
    const page = { "Starter.md": "Feed it daily. Never salt the starter overnight.\n" };
    expect((await cycle({ ...page, ...day("- [[Starter]]\n  - Lesson: never salt it overnight") })).items).toEqual([]);
  });

  test.each(["we bake rye on Mondays only", "we do not bake rye on Fridays only"])(
    "but a decision that changes is new: %s",
    async (changed) => {
      const files = { ...day("Decision: we bake rye on Fridays only"), ...day(`Decision: ${changed}`, "2026-10-09") };
      expect((await cycle(files)).texts).toHaveLength(2);
    },
  );
});

test.each([
  "> [!info] Weather\n> Sunny all day with light wind",
  "> [!note] Bern: 12°C and light rain",
  "> [!abstract] A long day at the ovens",
  "## Decisions\n- Added a timer to the order form\n- All tests pass on the branch",
  "## Release notes\n### Gotchas\n- The order form has a timer",
  "## Lessons\n- This is why it went wrong",
  "## Decisions\n### Rejected\n- Deliver by cargo bike",
  "## Decisions\n**Options considered:**\n- Deliver by cargo bike",
  "## Decisions\n- None\n\n---\n\nHad soup with Ines at noon.",
  "## Decisions\r\n- None\r\n\r\n***\r\n- Had soup with Ines at noon",
])("is not kept: %j", async (body) => expect((await cycle(day(body))).items).toEqual([]));

test("a callout whose title comes every day is a template's, in any language", async () => {
  const days = ["Sonne am ganzen Morgen", "Regen bis zum Abend", "Nebel über dem Fluss"].map((text, at) =>
    day(`> [!tip] Wetter\n> ${text}`, `2026-10-0${at + 1}`),
  );
  expect((await cycle(Object.assign({}, ...days))).items).toEqual([]);
});

test("a heading under which a log is appended marks nothing, but a label in it does", async () => {
  const days = [1, 2, 3].map((n) =>
    day(
      `## Lessons\n- 0${n}:00 checked proofer ${n} and its tray\n- Flour came on pallet ${"abc"[n - 1]}${n}`,
      `2026-10-0${n}`,
    ),
  );
  const { texts } = await cycle(Object.assign(day("## Lessons\n- Gotcha: the proofer drifts when full"), ...days));
  expect(texts).toEqual(["Gotcha: the proofer drifts when full"]);
});

test("a task keeps its own account of how it was done", async () => {
  const body =
    "## Notes\n### Technical decisions\n- The form polls every minute\n\n## Decisions\n- Orders close at noon";
  const { texts } = await cycle(task("form", "Order form", { status: "done", modified: "2026-10-05" }, body));
  expect(texts).toEqual(["Orders close at noon"]);
});

test("a callout of two lines is quoted at one depth", async () => {
  const { brain, homes, run } = await cycle(day("> [!warning] The left door sticks\n> Lift it as you pull"));
  await brain.engine.accept("all");
  expect(brain.read(homes[0])).toContain("> > The left door sticks\n> > Lift it as you pull\n");
  expect(await run()).toBe(0);
});

test("a name that only comes up in a diary gets no digest", async () => {
  const lines = [
    "Had lunch with [[Tomas]] by the river",
    "Rang [[Tomas]] about the weekend",
    "I owe [[Tomas]] a long letter",
  ];
  const days = lines.map((line, at) => daily(`2026-10-0${at + 1}`, `- ${line}`));
  expect((await cycle(Object.assign({}, VAULT, ...days))).items).toEqual([]);
});

test.each([
  ["- [-] Open a stall at the market", false],
  ["- [ ] Open a stall at the market", false],
  ["- CANCELED Grow\n  - Open a stall at the market", false],
  ["- [x] Open a stall at the market", true],
])("a claim may rest on %j: %s", async (body, isAllowed) => {
  const text = "Open a stall at the market";
  const claims = [{ text, quote: text, source: "2026-10-05.md" }];
  const brain = makeBrain(day(body));
  await brain.engine.propose({ title: "Market", consumer: "Sales", claims }).catch(() => undefined);
  expect(await brain.engine.queue()).toHaveLength(isAllowed ? 1 : 0);
});

test("replay's subjects are names, and not words or numbers that happen to be linked", async () => {
  const lines = [
    "[[vielleicht]] braucht [[Dinkel]] weniger Wasser, Blech [[7]]",
    "[[Dinkel]] reisst [[vielleicht]] beim Falten, Korb [[7]]",
    "Ines kommt vielleicht morgen",
    "Der Ofen ist vielleicht kaputt",
    "Wir schliessen vielleicht früher",
  ];
  const brain = makeBrain(Object.assign({}, ...lines.map((line, at) => day(line, `2026-10-0${at + 1}`))));
  const { remarks } = (await brain.engine.run({ only: ["replay"] })).phases[0];
  expect(remarks.filter((line) => line.startsWith("Rank"))).toEqual([expect.stringContaining("“Dinkel”")]);
});
