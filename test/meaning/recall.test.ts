import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { once } from "../../src/base";
import { openAgentEngine } from "../../src/engine";
import { daily, makeBrain, scratchFolder } from "../support/brain";
import { cli, cliPath } from "../support/cli";
import { tinyModel } from "../support/tiny-model";
import { backgroundDone, emptyPlaces, isAtWork, vectorFiles, withTinyModel } from "./support";

const PARKED = "The automobile is parked behind the mill.";
const FILES = { ...daily("2026-03-02", PARKED), ...daily("2026-03-03", "Our puppy chewed a slipper.") };
const QUESTION = "Where is my car?";
const shelves = (count: number) =>
  daily(
    "2026-03-04",
    Array.from({ length: count }, (_, at) => `Shelf number ${at} holds the spare parts.`).join("\n\n"),
  );

const texts = async (engine, question = QUESTION) => (await engine.recall(question)).map(({ text }) => text);

test("an answer in other words is found only while the model is on, by an agent too", async () => {
  const [brain, on] = [makeBrain(FILES), await withTinyModel()];
  expect(await texts(brain.open({ meaning: emptyPlaces() }))).toEqual([]);
  expect(brain.has(".sleep-cycle/local/embeddings")).toBe(false);
  const engine = brain.open(on);
  expect(await texts(engine)).toEqual([PARKED]);
  expect(await texts(engine, "Who is my physician?")).toEqual([]);
  expect((await openAgentEngine({ root: brain.root, ...on }).recall(QUESTION)).items[0].text).toBe(PARKED);
  rmSync(on.meaning.folder, { recursive: true });
  expect(await texts(engine)).toEqual([]);
});

test("only new words are read: not a note that has moved, but one that was edited", async () => {
  const brain = makeBrain(FILES, await withTinyModel());
  await texts(brain.engine);
  const before = vectorFiles(brain.root);
  brain.write("garage.md", PARKED.replace(/$/, "\r\n"));
  brain.remove("daily/20260302-daily.md");
  expect([await texts(brain.engine), vectorFiles(brain.root)]).toEqual([[PARKED], before]);
  brain.write("garage.md", "The dinghy lies behind the mill.\n");
  expect(await texts(brain.engine)).toEqual([]);
  expect(await texts(brain.engine, "Where is my boat?")).toEqual(["The dinghy lies behind the mill."]);
});

test("a note that has become private is not found by its meaning", async () => {
  const brain = makeBrain({ ...FILES, ...shelves(10) }, await withTinyModel());
  expect(await texts(brain.engine)).toEqual([PARKED]);
  brain.edit("daily/20260302-daily.md", (text) => text.replace("type:", "private: true\ntype:"));
  expect(await texts(brain.engine)).toEqual([]);
});

test("words serve while many passages are read in the background, which outlives the command", async () => {
  const { root } = makeBrain({ ...FILES, ...shelves(40) });
  const home = scratchFolder();
  const run = (...args: string[]) =>
    cli(root, [...args, "--json"], { env: { HOME: home, USERPROFILE: home, LOCALAPPDATA: home } });
  expect((await run("meaning", "update")).stderr).toContain("Meaning is off");
  await run("meaning", "on", "--from", scratchFolder(tinyModel()));
  expect((await run("recall", "Which slipper was in the car?")).json).toHaveLength(1);
  await backgroundDone(root);
  expect((await run("recall", "Which slipper was in the car?")).json).toHaveLength(2);
  expect((await run("meaning", "update")).json).toEqual({ read: 0 });
});

test("`forget` removes the vectors, and the background stores no more", async () => {
  const brain = makeBrain({ ...FILES, ...shelves(40) }, await withTinyModel());
  await brain.engine.updateMeaning({ wait: true });
  const { id } = await brain.engine.forget("daily/20260302-daily.md");
  brain.write("more.md", "The vehicle needs a wash.\n");
  await brain.engine.updateMeaning();
  await brain.engine.accept([id]);
  expect([vectorFiles(brain.root), isAtWork(brain.root)]).toEqual([[], false]);
  await brain.engine.updateMeaning({ wait: true });
  expect(await texts(brain.engine)).toEqual(["The vehicle needs a wash."]);
});

test.each([
  ["cut short", (bytes: Buffer) => bytes.subarray(0, -3)],
  ["empty", () => ""],
  ["changed", (bytes: Buffer) => bytes.fill(1, 30)],
])("a file of vectors that is %s is made again", async (_, damage) => {
  const brain = makeBrain(FILES, await withTinyModel());
  await texts(brain.engine);
  for (const file of vectorFiles(brain.root)) writeFileSync(file, damage(readFileSync(file)));
  expect([await texts(brain.engine), vectorFiles(brain.root).length, brain.notices]).toEqual([[PARKED], 1, []]);
});

test("the vectors of words that are gone do not pile up", async () => {
  const brain = makeBrain(FILES, await withTinyModel());
  for (let edit = 0; edit < 6; edit++) {
    brain.write("log.md", `The loaf rose for ${edit} hours.\n`);
    await texts(brain.engine);
  }
  expect(vectorFiles(brain.root)).toHaveLength(1);
});

test("with a damaged model, a recall says so and goes by words", async () => {
  const on = await withTinyModel();
  writeFileSync(join(on.meaning.folder, "tokenizer.json"), "{");
  const brain = makeBrain(FILES, on);
  expect(await texts(brain.engine, "mill")).toEqual([PARKED]);
  expect(brain.notices).toEqual([expect.stringContaining("words alone. The local model failed")]);
});

test("an update that is under way stores nothing once a source is forgotten", async () => {
  const brain = makeBrain({ ...FILES, ...shelves(150) }, await withTinyModel());
  const { id } = await brain.engine.forget("daily/20260302-daily.md");
  const accept = [cliPath(), "--brain", brain.root, "accept", id];
  await brain.engine.updateMeaning({ wait: true, onMade: once(() => execFileSync(process.execPath, accept)) });
  expect(vectorFiles(brain.root)).toEqual([]);
});
