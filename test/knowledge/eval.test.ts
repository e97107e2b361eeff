import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readCorpus } from "../../bench/eval/corpus";
import { conversationFile, readLocomo } from "../../bench/eval/locomo";
import { runMeetings } from "../../bench/eval/meetings";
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

test("a question counts only where all its turns are quoted", async () => {
  const said = ["Hello again, how are things?", "The kiln arrived on a pallet.", "The kiln needs a new fuse."];
  const conversation = {
    speaker_a: "Ida",
    speaker_b: "Jon",
    session_1_date_time: "1:10 pm on 2 March, 2026",
    session_1: said.map((text, at) => ({ speaker: at % 2 ? "Jon" : "Ida", dia_id: `D1:${at + 1}`, text })),
    qa: [
      { question: "How did it come?", evidence: ["D1:2"], category: 2 },
      { question: "What is known of it?", evidence: ["D1:2; D1:3"], category: 1 },
      { question: "Why did Ida sell it?", evidence: ["D1:2"], category: 5 },
    ],
  };
  const folder = scratchFolder({ "locomo/data/7.json": JSON.stringify(conversation) });
  const port = reader((request) => sourcesIn(request).map(({ id }) => claim(id, said[1])));
  const result = await runMeetings(readLocomo(conversationFile(folder, "7")), { port, settings: {}, tell() {} });
  expect(result).toMatchObject({ questionsCovered: { count: 1, of: 2 }, turnsQuoted: { count: 1, of: 3 } });
  expect(result.sentByPhase.consolidate).toBeGreaterThan(result.tokensSaid);
});
