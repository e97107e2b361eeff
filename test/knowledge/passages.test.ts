import { describe, expect, test } from "vitest";
import { openAgentEngine } from "../../src/engine";
import { makeBrain } from "../support/brain";

const [FAULT, FIX] = ["The cider turned cloudy in 3 barrels.", "Racking it twice cleared the haze."];
const [EARLIER, LATER] = ["memory/2026-10-01.md", "memory/2026-10-09.md"];
const TEXT = "Racking twice cleared the cider that turned cloudy in 3 barrels.";
const NOTE = {
  title: "Cider",
  consumer: "Next autumn",
  claims: [{ text: TEXT, source: LATER, quote: FIX, also: [{ source: EARLIER, quote: FAULT }] }],
};

async function proposed(layout = "plain") {
  const brain = makeBrain({ [EARLIER]: `${FAULT}\n`, [LATER]: `${FIX}\n` });
  const engine = brain.open({ settings: { layout } });
  return { brain, engine, item: await engine.propose(NOTE) };
}

describe.each(["plain", "obsidian", "logseq", "claude-memory", "openclaw"])("in the layout %s", (layout) => {
  test.each(["\n", "\r\n"])("every passage is written, and read back with the line end %j", async (eol) => {
    const { brain, engine, item } = await proposed(layout);
    await engine.accept([item.id]);
    const [path] = item.files;
    const text = brain.read(path).replaceAll("\n", eol);
    expect(await engine.provenance(path, text, text.lastIndexOf(FAULT))).toMatchObject({
      quote: FIX,
      also: [{ quote: FAULT, note: { path: EARLIER }, standing: "found" }],
    });
    expect((await engine.yieldOf(EARLIER)).claims).toMatchObject([{ path, text: FAULT }]);
  });

  test("forgetting the source of a further passage takes the whole claim", async () => {
    const { brain, engine, item } = await proposed(layout);
    await engine.accept([item.id]);
    await engine.accept([(await engine.forget(EARLIER)).id]);
    expect(brain.has(item.files[0]) ? brain.read(item.files[0]) : "").not.toMatch(/cloudy|barrels/);
  });
});

test("a further passage must be in its source", async () => {
  const { engine } = await proposed();
  const claims = [{ ...NOTE.claims[0], also: [{ source: LATER, quote: FAULT }] }];
  await expect(engine.propose({ ...NOTE, claims })).rejects.toThrow(
    "in its passage 2, its quotation is not in the source",
  );
});

test("an edit of a further passage outdates the proposal, and a move does not", async () => {
  const { brain, item } = await proposed();
  brain.write(EARLIER, "The cider stayed clear.\n");
  expect((await brain.open().queue())[0].outdated).toContain("no longer says");
  brain.write("old/2026-10-01.md", `${FAULT}\n`);
  brain.remove(EARLIER);
  const [moved] = await brain.open().queue();
  expect([moved.id, moved.outdated, moved.claims[0].also[0].source]).toEqual([item.id, undefined, "old/2026-10-01.md"]);
});

test("knowledge is private once the source of a further passage is", async () => {
  const { brain, engine, item } = await proposed();
  await engine.accept([item.id]);
  brain.edit(item.files[0], (text) => text.replace(/^sources:\n(?: +- .*\n)+/m, ""));
  await openAgentEngine({ root: brain.root }).read(item.files[0]);
  const agent = openAgentEngine({ root: brain.root, settings: { private: [EARLIER] } });
  await expect(agent.read(item.files[0])).rejects.toThrow();
  await expect(brain.open({ settings: { private: [EARLIER] } }).propose(NOTE)).rejects.toThrow("private");
});
