import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { daily, makeBrain } from "../support/brain";
import { answering, knowledge, observation, pairIds, pending, VAULT } from "../upkeep/fixtures";
import { backgroundDone, emptyPlaces, vectorFiles, withTinyModel } from "./support";

const [OWNS, SOLD] = ["Ines drives her car to work daily.", "That automobile was sold for scrap in spring."];
const FILES = {
  ...daily("2026-03-02", OWNS),
  ...daily("2026-06-09", SOLD),
  ...knowledge("commute", "Commute", observation(OWNS, "2026-03-02")),
  ...knowledge("sales", "Sales", observation(SOLD, "2026-06-09")),
  ...knowledge("baking", "Baking", "Sourdough needs a whole night of rising."),
};

/** Runs the phase with a model that calls every pair a contradiction. */
async function reconcile(engine, more = {}) {
  const model = answering({
    contradictions: (request) => ({
      contradictions: pairIds(request).map((pair) => ({ pair, reason: "They differ." })),
    }),
  });
  const report = await engine.run({ only: ["reconcile"], model, ...more });
  return { pairs: model.requests.flatMap(pairIds).length, said: JSON.stringify(report.phases) };
}

test("statements that share no word are compared once the model is on, and only once", async () => {
  const brain = makeBrain(FILES, VAULT);
  expect((await reconcile(brain.open({ meaning: emptyPlaces() }))).pairs).toBe(0);
  const on = await withTinyModel();
  expect((await reconcile(brain.open(on))).pairs).toBe(1);
  expect((await pending(brain, "question"))[0].evidence.map(({ quote }) => quote)).toEqual([OWNS, SOLD]);
  expect((await reconcile(brain.open(on))).pairs).toBe(0);
});

test("a statement that was checked by its words gets only its new rivals", async () => {
  const alike = knowledge("habits", "Habits", "Ines drives to work daily at eight.");
  const brain = makeBrain({ ...FILES, ...alike }, VAULT);
  expect((await reconcile(brain.engine)).pairs).toBe(1);
  expect((await reconcile(brain.open(await withTinyModel()))).pairs).toBe(1);
});

test("a private statement is nobody's rival", async () => {
  const brain = makeBrain({ ...FILES, ...daily("2026-06-09", SOLD, { private: true }) }, VAULT);
  expect((await reconcile(brain.open(await withTinyModel()))).pairs).toBe(0);
});

test("a cycle does not wait for many vectors, and a later one has them", async () => {
  const many = Array.from({ length: 210 }, (_, at) => `Shelf number ${at} holds the spare parts.`).join("\n\n");
  const brain = makeBrain(
    { ...FILES, ...knowledge("shelves", "Shelves", many) },
    { ...VAULT, ...(await withTinyModel()) },
  );
  expect(await reconcile(brain.engine)).toEqual({ pairs: 0, said: expect.stringContaining("in the background") });
  await backgroundDone(brain.root);
  expect((await reconcile(brain.engine)).pairs).toBe(1);
});

test("a dry run stores no vector", async () => {
  const brain = makeBrain(FILES, { ...VAULT, ...(await withTinyModel()) });
  await reconcile(brain.engine, { dryRun: true });
  expect(brain.has(".sleep-cycle")).toBe(false);
});

test("a damaged model is reported, and the phase goes on by words", async () => {
  const on = await withTinyModel();
  writeFileSync(join(on.meaning.folder, "model.onnx"), "");
  const brain = makeBrain(FILES, { ...VAULT, ...on });
  expect((await reconcile(brain.engine)).said).toContain("by their words alone. The local model failed");
  expect(vectorFiles(brain.root)).toEqual([]);
});
