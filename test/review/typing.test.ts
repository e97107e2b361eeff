// What the person types belongs to the claim that it is typed in, in every layout's form of a claim.
import { describe, expect, test } from "vitest";
import { makeBrain, TODAY } from "../support/brain";
import { amendQueue, creating, enqueue } from "../unattended/support";

const ID = "note-00000001";
const CLAIMS = [
  ["Rye starter needs feeding twice a day.", "I feed the rye starter morning and night"],
  ["The oven runs ten degrees hot.", "the oven reads 220 when it is really 230"],
  ["Spelt dough tears when overworked.", "knead spelt too long and it just tears"],
].map(([text, quote]) => ({
  text,
  evidence: { source: "Session transcript s1 2026-03-02", origin: "transcript", date: "2026-03-02", quote, start: 0 },
}));
const [RYE, OVEN, SPELT] = CLAIMS.map(({ text }) => text);

const LAYOUTS = [
  ["plain", "knowledge/baking.md"],
  ["obsidian", "knowledge/baking.md"],
  ["logseq", "pages/Baking.md"],
  ["openclaw", "memory/topics/baking.md"],
  ["claude-memory", "baking.md"],
  ["ijfw", "memory/knowledge.md"],
];

async function proposed(layout: string, path: string, { claims = CLAIMS, before = "", ...fields } = {}) {
  const brain = makeBrain(
    { ...(layout === "ijfw" && { "memory/project-journal.md": "# Journal\n" }), ...(before && { [path]: before }) },
    { settings: { layout } },
  );
  const note = { type: "knowledge", title: "Baking", consumer: "Sunday's bread", date: TODAY, existing: !!before };
  enqueue(brain, ID, { operations: [{ op: "claims", path, ...note, claims, ...fields }] });
  const engine = brain.engine;
  const shown = async () => (await engine.show(ID)).changes.find((each) => each.path === path).after;
  const keys = (await engine.show(ID)).item.claims.map(({ key }) => key);
  const type = async (change: (text: string) => string) => {
    const from = await shown();
    return engine.keepTyped(ID, path, { from, text: change(from) });
  };
  return { brain, engine, shown, type, drop: (index: number) => engine.dropClaim(ID, keys[index]) };
}

/** Ways to type in the claim at `index`. Each changes nothing where that claim is absent. */
const TYPINGS: Record<string, (index: number) => (text: string) => string> = {
  reworded: (index) => (text) => text.replaceAll(CLAIMS[index].text, "Typed by hand."),
  "reworded over two lines": (index) => (text) =>
    text.replace(new RegExp(`(?<!(description|summary): .*)${CLAIMS[index].text}`), "Typed by hand,\n  at length."),
  "reworded with its quotation changed": (index) => (text) =>
    text.replaceAll(CLAIMS[index].text, "Typed by hand.").replace(CLAIMS[index].evidence.quote, "other words"),
  "given a remark beneath": (index) => (text) => text.replace(CLAIMS[index].evidence.quote, "$&\n  Typed by hand."),
};

describe.each(LAYOUTS)("in %s", (layout, path) => {
  test.each(Object.keys(TYPINGS))("a claim %s keeps its typing through any drop and restoration", async (name) => {
    for (const dropped of [0, 1, 2]) {
      const untyped = await proposed(layout, path);
      const whole = await untyped.shown();
      await untyped.drop(dropped);
      const rest = await untyped.shown();
      for (const typedIn of [0, 1, 2]) {
        const typing = TYPINGS[name](typedIn);
        const { engine, shown, type, drop } = await proposed(layout, path);
        await type(typing);
        await drop(dropped);
        // An entry's summary is made from the proposed words of whichever claim now comes first.
        const body = (text: string) => (typedIn === dropped ? text : text.replace(/^(description|summary): .*/m, ""));
        expect(body(await shown()), `${typedIn} typed in, ${dropped} dropped`).toBe(body(typing(rest)));
        await engine.restoreClaims(ID);
        expect(await shown(), `${typedIn} typed in, ${dropped} restored`).toBe(typing(whole));
      }
    }
  });

  test("the queue shows the reworded sentence, and typing outlasts further typing while it is dropped", async () => {
    const { brain, engine, type, drop } = await proposed(layout, path);
    await type((text) => text.replace(SPELT, "Go gently with spelt."));
    const [item] = await engine.queue();
    expect(item).toMatchObject({
      edited: true,
      claims: [{ text: RYE }, { text: OVEN }, { text: "Go gently with spelt." }],
    });
    expect((await drop(2)).item).toMatchObject({ edited: false, dropped: 1 });
    await type((text) => text.replace(OVEN, "Set the oven lower."));
    const restored = await brain.engine.restoreClaims(ID);
    expect(restored.item.claims.map(({ text }) => text)).toEqual([RYE, "Set the oven lower.", "Go gently with spelt."]);
    await engine.accept([ID]);
    expect(brain.read(path)).toMatch(
      /oven lower\.(.*\n){1,3}.*reads 220.*\n+.*gently with spelt\.(.*\n){1,3}.*knead spelt/,
    );
    expect((await engine.history())[0].edited).toBe(true);
  });

  test("a new note is not written empty, or with no claim left", async () => {
    const { brain, engine, shown, type, drop } = await proposed(layout, path);
    const without = (index: number) => (text: string) =>
      text.replace(
        new RegExp(
          `^(?!description|summary).*${CLAIMS[index].text}(.*\n){1,3}.*${CLAIMS[index].evidence.quote}\n`,
          "m",
        ),
        "",
      );
    const withNone = (text: string) => without(0)(without(1)(without(2)(text)));
    for (const emptying of [() => "", () => "\uFEFF \r\n\u200B", withNone, (text: string) => `${withNone(text)}Hm.\n`])
      await expect(type(emptying)).rejects.toThrow("reject the proposal instead");
    const whole = await shown();
    await type((text) => without(1)(without(2)(text)));
    await expect(drop(0)).rejects.toThrow("reject the proposal instead");

    amendQueue(brain, () => ({ edits: [{ path, base: whole, text: "" }] }));
    expect(await engine.accept([ID])).toMatchObject([{ status: "refused" }]);
    expect(brain.has(path)).toBe(false);
  });
});

const [[, PATH]] = LAYOUTS;

test("a paragraph typed between claims stays when they are dropped, with the note's own line ends", async () => {
  const { shown, type, drop } = await proposed("plain", PATH, { before: "# Baking\r\n\r\nMine.\r\n" });
  await type((text) => text.replace(`- ${SPELT}`, "\r\nOn flours:\r\n\r\n$&").replace(SPELT, "Gently."));
  await drop(2);
  await drop(1);
  expect(await shown()).toMatch(/Mine\.\r\n\r\n(?:## .*\r\n\r\n)?- Rye.*\r\n.*night\r\n\r\nOn flours:\r\n$/);
});

test("a statement's reworded heading leaves with its last claim, and comes back", async () => {
  const claims = CLAIMS.map((claim, index) => ({ ...claim, supports: index < 2 ? "Timing" : "Handling" }));
  const { engine, shown, type, drop } = await proposed("plain", PATH, { claims, type: "synthesis" });
  await type((text) => text.replace("## Handling", "## Touch"));
  const typed = await shown();
  await drop(2);
  expect(await shown()).not.toMatch(/Touch|Handling/);
  await engine.restoreClaims(ID);
  expect(await shown()).toBe(typed);
});

test("a reason that is written as one line keeps its rewording when its fact is dropped", async () => {
  const claims = [CLAIMS[0], { ...CLAIMS[0], text: "It sours quickly.", part: "why" }, CLAIMS[1]];
  const { shown, type, drop } = await proposed("claude-memory", "baking.md", { claims });
  const { item } = await type((text) => text.replace("It sours quickly.", "Rye is hungry."));
  expect(item.claims[1].text).toBe("Rye is hungry.");
  await drop(0);
  expect(await shown()).toMatch(/\*\*Why:\*\* Rye is hungry\.\nSource: .*\n> I feed/);
});

test("stored typing in a claim that was dropped afterwards stays out of the other claims", async () => {
  const { brain, engine, shown, drop } = await proposed("plain", PATH);
  const base = await shown();
  await drop(1);
  const rest = await shown();
  amendQueue(brain, () => ({
    edits: [{ path: PATH, base, text: base.replace(OVEN, "Hot.").replace(RYE, "Feed it.") }],
  }));
  expect(await shown()).toBe(rest.replace(RYE, "Feed it."));
  await engine.restoreClaims(ID);
  expect(await shown()).toMatch(/Feed it\..*morning and night.*- Hot\. — Source[^\n]*\n {2}> the oven/s);
});

test("a new file with no claims cannot be emptied either", async () => {
  const brain = makeBrain({ "a.md": "" });
  enqueue(brain, "map-00000001", creating("map.md"));
  await expect(brain.engine.edit("map-00000001", "map.md", "\n")).rejects.toThrow("leaves map.md empty");
});
