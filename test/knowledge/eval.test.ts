import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readCorpus } from "../../bench/eval/corpus";
import { startRelay } from "../../bench/eval/relay-server";
import { score } from "../../bench/eval/score";
import { runTrial } from "../../bench/eval/trial";
import { anthropic } from "../../src/model/providers/anthropic";
import { daily, makeBrain, scratchFolder } from "../support/brain";
import { claim, isRepair, reader, sourcesIn } from "./reader";

test("the eval counts the misses, the junk and the misquotations of a model whose faults are known", async () => {
  const corpus = await readCorpus(join(import.meta.dirname, "../../bench/eval/corpora/tuning"));
  const [missed, misquoted, ...found] = corpus.facts;
  const junk = corpus.distractors.find(({ passage }) => passage.startsWith("All 412 tests"));
  const stray = { source: "daily/20260310-daily.md", passage: "Rode along on the north round" };
  const model = reader((request) => {
    const ids = sourcesIn(request).map(({ id }) => id);
    const wrong = { ...misquoted, passage: misquoted.passage.replace("stays", "remains") };
    return (isRepair(request) ? [misquoted] : [wrong, ...found, junk, stray])
      .filter(({ source }) => ids.includes(source))
      .map(({ source, passage }) => claim(source, passage));
  });
  const result = score(corpus, await runTrial(corpus, model, {}, () => {}));
  expect(result).toMatchObject({
    recall: { count: 29, of: 30 },
    misses: [missed],
    promoted: [junk],
    fromRoutine: [{ source: junk.source }],
    unlabelled: [{ text: stray.passage }],
    verifiedAtFirst: { count: 30, of: 31 },
    verifiedInTheEnd: { count: 31, of: 31 },
    failures: [],
  });
}, 60_000);

test("the relay saves each request, waits for its answer, and reuses it", async () => {
  const folder = scratchFolder();
  const fact = "The kiln needs nine hours to cool.";
  const answers = [
    { toolCalls: [{ name: "search", input: { query: "kiln" } }] },
    { claims: [claim("daily/20260302-daily.md", fact)] },
  ];
  const relay = await startRelay(folder, (told) =>
    writeFileSync(told.replace("Waiting for ", ""), JSON.stringify(answers.shift())),
  );
  onTestFinished(() => relay.close());
  const model = await anthropic.open({ url: relay.url });
  for (let runs = 0; runs < 2; runs++)
    expect((await makeBrain(daily("2026-03-02", fact)).engine.run({ only: ["consolidate"], model })).proposed).toBe(1);
  expect(readdirSync(folder).sort()).toEqual([
    "001.answer.json",
    "001.request.md",
    "002.answer.json",
    "002.request.md",
  ]);
  expect(readFileSync(join(folder, "002.request.md"), "utf8")).toMatch(
    /nine hours.*Calls search.*Tool result.*Schema/s,
  );
});
