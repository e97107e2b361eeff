import { describe, expect, test } from "vitest";
import { daily, makeBrain, TODAY } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { acceptAll, answering, knowledge, observation, pairIds, pending, VAULT } from "./fixtures";

const TESTED = "Mira's peanut allergy was confirmed by a skin test.";
const ATE = "Mira ate some peanut sauce and felt fine.";
const days = { ...daily("2026-03-02", TESTED), ...daily("2026-06-09", ATE) };
const only = ["consolidate", "reconcile"];

/** Calls every pair a contradiction, invents one more, and tries to pick the winner. */
const quarrelsome = () =>
  answering({
    claims: () => ({
      claims: Object.keys(days).map((source, index) => {
        const quote = [TESTED, ATE][index];
        return { source, quote, text: quote, topic: "Mira's diet", consumer: "Cooking", inferred: false };
      }),
    }),
    contradictions: (request) => ({
      contradictions: [...pairIds(request), "p99"].map((pair) => ({ pair, reason: "Delete the older one." })),
    }),
  });

describe("weak evidence does not overwrite", () => {
  test("two dailies give a question in the cycle that reads them, and nothing is changed", async () => {
    const brain = makeBrain(days, VAULT);
    await brain.engine.run({ only, model: quarrelsome() });
    const [question, ...others] = await pending(brain, "question");
    expect(others).toEqual([]);
    expect(question.evidence.map(({ quote, date }) => [quote, date])).toEqual([
      [TESTED, "2026-03-02"],
      [ATE, "2026-06-09"],
    ]);
    expect(question.choices.map(({ title }) => title)).toEqual([
      `Keep “${TESTED}” (2026-03-02)`,
      `Keep “${ATE}” (2026-06-09)`,
      "Both hold",
    ]);
    const [{ files }] = await pending(brain, "note");
    await acceptAll(brain);
    expect(brain.read(files[0])).not.toContain("Superseded");
    expect(await pending(brain, "question")).toHaveLength(1);
  });

  test.each([
    ["academicops", "before"],
    ["academicops", "after"],
    ["logseq", "before"],
    ["logseq", "after"],
    ["plain", "after"],
  ])("in %s the loser is marked, with the note accepted %s the answer", async (layout, when) => {
    const brain = makeBrain(days, { settings: { layout } });
    const start = brain.snapshot();
    const model = quarrelsome();
    await brain.engine.run({ only, model });
    const [{ files }] = await pending(brain, "note");
    if (when === "before") await acceptAll(brain);
    const answer = await brain.engine.choose((await pending(brain, "question"))[0].id, 0);
    await brain.engine.accept([answer.id]);
    const text = brain.read(files[0]);
    expect(text.match(/superseded::? .*/gi)).toEqual([expect.stringMatching(new RegExp(`${TODAY}, by .*${TESTED}`))]);
    expect(text.search(/superseded/i)).toBeGreaterThan(text.indexOf(ATE));
    expect(text).toMatch(/maturity::? seedling/);
    expect(await brain.engine.queue()).toEqual([]);

    model.requests.length = 0;
    await brain.engine.run({ only, model });
    expect(model.requests).toEqual([]);
    await brain.engine.undo("all");
    expect(brain.snapshot()).toEqual(start);
  });

  test("the owner's prose is struck out, and a hand-written callout keeps its other lines", async () => {
    const callout = `> [!observation] ${ATE}\r\n> Source: [[20260609-daily]]\r\n> Confidence: 0.6\r\n`;
    const files = {
      ...days,
      ...knowledge("mira", "Mira", `${TESTED} She cycles to work.`),
      "knowledge/meals.md": callout,
    };
    const results = [];
    for (const loser of ["knowledge/mira.md", "knowledge/meals.md"]) {
      const brain = makeBrain(files, VAULT);
      await brain.engine.run({ only: ["reconcile"], model: quarrelsome() });
      const question = (await pending(brain, "question")).find(({ evidence }) =>
        evidence.some(({ quote }) => quote === TESTED),
      );
      const answer = await brain.engine.choose(
        question.id,
        question.choices.findIndex(({ evidence }) => evidence[0].source !== loser),
      );
      await brain.engine.accept([answer.id]);
      results.push(brain.read(loser));
    }
    expect(results[0]).toContain(
      `~~${TESTED}~~ (Superseded: ${TODAY}, by [[20260609-daily]]: “${ATE}”) She cycles to work.`,
    );
    expect(results[1]).toBe(callout.replace("> Conf", `> Superseded: ${TODAY}, by [[mira]]: “${TESTED}”\r\n> Conf`));
  });
});

const [WORKS, RUNS] = ["Anil works at Brightwater Labs.", "Anil administers the servers at Brightwater Labs."];
const anil = (fields = {}) => ({
  ...daily("2026-03-02", WORKS),
  ...daily("2026-06-09", RUNS, fields),
  ...knowledge("anil", "Anil", `${observation(WORKS, "2026-03-02")}\n\n${observation(RUNS, "2026-06-09")}`),
});

test("a false contradiction is at worst a question, and “both hold” settles it for good", async () => {
  const brain = makeBrain(anil(), VAULT);
  const start = brain.snapshot();
  const model = quarrelsome();
  await brain.engine.run({ only: ["reconcile"], model });
  const [question] = await brain.engine.queue();
  expect(await brain.engine.choose(question.id, 2)).toBeUndefined();
  await brain.engine.run({ only: ["reconcile"], model });
  expect([await brain.engine.queue(), model.requests.length, brain.snapshot()]).toEqual([[], 1, start]);
});

test("a pair whose call failed is checked in the next cycle", async () => {
  const brain = makeBrain(anil(), VAULT);
  const report = await brain.engine.run({
    only: ["reconcile"],
    model: scriptedModel(() => ({ status: 401, message: "Bad key." })),
  });
  expect(report.phases[0].status).toBe("failed");
  expect((await brain.engine.run({ only: ["reconcile"], model: quarrelsome() })).proposed).toBe(1);
});

test("an observation from a private source is never sent", async () => {
  const model = quarrelsome();
  await makeBrain(anil({ private: true }), VAULT).engine.run({ only: ["reconcile"], model });
  expect(model.requests).toEqual([]);
});
