import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { daily, makeBrain, note } from "../support/brain";
import { enqueue } from "../unattended/support";

const HIVE = note({ title: "Hive", colour: "green", size: "small" }, "It stands by the gate.");
const BEES = note({ title: "Bees" }, "They are moved to the heather in August.\n\nEach hive gets a new floor.");
const create = { op: "create", path: "bees.md", text: BEES };
const set = (key: string, value: string, was: string[] = []) => ({ op: "set", path: "hive.md", key, value, was });
const idOf = (index: number) => `reclassify-000000000${index}`;

/** Accepts each operation in turn, and keeps the diffs that were shown. */
async function accepted(operations: object[], hive = HIVE) {
  const brain = makeBrain({ "hive.md": hive });
  const shown = [];
  for (const [index, operation] of operations.entries()) {
    enqueue(brain, idOf(index), { operations: [operation] });
    shown.push((await brain.engine.show(idOf(index))).changes);
    await brain.engine.accept([idOf(index)]);
  }
  const decided = async (index: number) => (await brain.engine.decided(idOf(index))).changes;
  return { brain, shown, decided };
}

describe("a past decision gives the diff that was accepted", () => {
  test.each([
    ["plain", HIVE],
    ["with a BOM and CRLF", `\uFEFF${HIVE.replaceAll("\n", "\r\n")}`],
    ["with no final line end", HIVE.trimEnd()],
  ])("after later decisions on the same line of a note %s", async (_, hive) => {
    const { shown, decided } = await accepted([set("colour", "red", ["green"]), set("colour", "blue", ["red"])], hive);
    expect([await decided(0), await decided(1)]).toEqual(shown);
  });

  test("after the owner has rewritten what it wrote", async () => {
    const { brain, shown, decided } = await accepted([create, set("colour", "red", ["green"])]);
    brain.edit("bees.md", (text) => text.replace("August", "July"));
    brain.edit("hive.md", (text) => `${text.replace("red", "white")}More.\n`);
    expect([await decided(0), await decided(1)]).toEqual(shown);
  });

  test("after a note was deleted or moved", async () => {
    const { brain, shown, decided } = await accepted([create, set("queen", "marked")]);
    brain.remove("bees.md");
    brain.write("yard/first.md", brain.read("hive.md"));
    brain.remove("hive.md");
    expect([await decided(0), await decided(1)]).toEqual(shown);
  });

  test("and says so of a line beside it that is no longer known", async () => {
    const { brain, decided } = await accepted([set("colour", "red", ["green"])]);
    brain.edit("hive.md", (text) => text.replace("gate", "wall"));
    const before = HIVE.replace("It stands by the gate.", "(a line that has been changed since)");
    expect(await decided(0)).toEqual([{ path: "hive.md", before, after: before.replace("green", "red") }]);
  });

  test("without the words of a source that has been forgotten", async () => {
    const said = { "2026-03-02": "The smoker burns best on hessian.", "2026-03-03": "Wasps rob weak colonies." };
    const brain = makeBrain(Object.assign({}, ...Object.entries(said).map(([day, text]) => daily(day, text))));
    const claims = Object.entries(said).map(([day, text]) => ({
      text,
      quote: text,
      source: `daily/${day.replaceAll("-", "")}-daily.md`,
    }));
    const { id } = await brain.engine.propose({ title: "Apiary", consumer: "beekeeping", claims });
    await brain.engine.accept([id]);
    await brain.engine.accept([(await brain.engine.forget(claims[0].source)).id]);
    const shown = JSON.stringify(await brain.engine.decided(id));
    expect(shown).toContain("Wasps rob");
    expect(shown).not.toContain("hessian");
  });
});

test("a rejection gives what it would have written then, whatever has changed since", async () => {
  const brain = makeBrain({ "hive.md": HIVE });
  enqueue(brain, idOf(0), { operations: [set("colour", "red", ["green"])] });
  const { changes } = await brain.engine.show(idOf(0));
  await brain.engine.reject([idOf(0)]);
  expect(await brain.engine.decided(idOf(0))).toMatchObject({ verdict: "rejected", changes });
  brain.edit("hive.md", (text) => text.replace("green", "white"));
  expect(await brain.engine.decided(idOf(0))).toMatchObject({ changes, item: { title: idOf(0) } });
  await expect(brain.engine.decided(idOf(1))).rejects.toThrow("no decision");
});

test("a rejection keeps no word of a source that is then forgotten", async () => {
  const text = "The extractor is borrowed from Wilhelmina.";
  const brain = makeBrain(daily("2026-03-02", text));
  const source = "daily/20260302-daily.md";
  const claims = [{ text, quote: text, source }];
  const { id } = await brain.engine.propose({ title: "Harvest", consumer: "beekeeping", claims });
  await brain.engine.reject([id]);
  expect(JSON.stringify((await brain.engine.decided(id)).changes)).toContain("Wilhelmina");
  await brain.engine.accept([(await brain.engine.forget(source)).id]);
  const state = join(brain.root, ".sleep-cycle");
  const records = readdirSync(state, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json"));
  expect(records.filter((name) => readFileSync(join(state, name), "utf8").includes("Wilhelmina"))).toEqual([]);
});

test("undoing a cycle takes back all that it can, and names the rest", async () => {
  const { brain } = await accepted([set("colour", "red", ["green"]), create, set("queen", "marked")]);
  brain.edit("bees.md", (text) => `${text}Bring the smoker.\n`);
  expect(await brain.engine.undo({ cycle: "c" })).toMatchObject([
    { id: idOf(2), status: "undone" },
    { id: idOf(1), status: "refused", reason: expect.stringContaining("bees.md has been edited") },
    { id: idOf(0), status: "undone" },
  ]);
  expect(brain.snapshot()).toEqual({ "hive.md": HIVE, "bees.md": `${BEES}Bring the smoker.\n` });
});
