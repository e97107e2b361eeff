import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rivalsIn } from "../support/answers";
import { makeBrain } from "../support/brain";
import { answering, VAULT } from "./fixtures";

test.each(["tuning", "tuning-archive"])(
  "every planted contradiction of the %s corpus is put to the model",
  async (corpus) => {
    const { facts, contradictions } = JSON.parse(
      readFileSync(join(import.meta.dirname, "../../bench/eval/corpora", corpus, "labels.json"), "utf8"),
    );
    const passages = new Set([...facts, ...contradictions.flatMap(({ a, b }) => [a, b])].map(({ passage }) => passage));
    // One note each, with no title, so that only their own words can bring two together.
    const files = Object.fromEntries([...passages].map((passage, index) => [`knowledge/n${index}.md`, `${passage}\n`]));
    const model = answering({});
    const brain = makeBrain(files, VAULT);
    await brain.engine.run({ only: ["reconcile"], model });
    const pairs = model.requests.flatMap(rivalsIn).map(({ text }) => text);
    expect(contradictions.length).toBeGreaterThan(0);
    expect(
      contradictions.filter(({ a, b }) => !pairs.some((pair) => pair.includes(a.passage) && pair.includes(b.passage))),
    ).toEqual([]);
    model.requests.length = 0;
    await brain.engine.run({ only: ["reconcile"], model });
    expect(model.requests).toEqual([]);
  },
);
