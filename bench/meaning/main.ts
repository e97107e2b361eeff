// What the local model gains over words alone. It needs `npm run build` and `sleep-cycle meaning on`.
//   node scripts/run-ts.mjs bench/meaning/main.ts recall|contradictions|duplicates DATA_FOLDER WORK_FOLDER [CONVERSATION…]
// The brains and their vectors stay in WORK_FOLDER, so a second run is quick.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { embeddingText } from "../../src/brain/text-indexes";
import { openEngine } from "../../src/engine";
import { localVectors } from "../../src/engine/meaning/meaning";
import { OpenBrain } from "../../src/engine/open/open-brain";
import { installedModel, type LocalModel, meaningPlaces } from "../../src/model/meaning/local-model";
import { rivalsIn } from "../../test/support/answers";
import { scriptedModel } from "../../test/support/scripted-model";
import { conversationFile, readLocomo } from "../eval/locomo";
import { isGiven, TOKENS } from "../eval/recall";
import { writeHadoop } from "../hadoop";
import { CONTRADICTIONS } from "./contradictions";

const [measure = "", data = "", work = "", ...conversations] = process.argv.slice(2);
const tally = new Map<string, number>();

function count(name: string, more: number | boolean = 1): void {
  tally.set(name, (tally.get(name) ?? 0) + Number(more));
}

function brainOf(name: string, files: Iterable<readonly [string, string]>): string {
  const root = resolve(work, name);
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

async function recall(meaning: LocalModel): Promise<void> {
  for (const number of conversations) {
    const { notes, questions } = readLocomo(conversationFile(data, number));
    const root = brainOf(`recall-${number}`, notes);
    const engines = { words: openEngine({ root }), meaning: openEngine({ root, meaning, onNotice: console.error }) };
    await engines.meaning.updateMeaning({ wait: true });
    for (const { question, turns } of questions) {
      count("questions");
      for (const [by, engine] of Object.entries(engines)) {
        const found = await engine.recall(question, TOKENS);
        const given = turns.filter((turn) => isGiven(turn, found));
        count(`with an answering turn, by ${by}`, given.length > 0);
        count(`with all of them, by ${by}`, given.length === turns.length);
      }
    }
  }
}

/** Each statement is a knowledge note. The model only records the pairs that `reconcile` puts to it. */
async function contradictions(meaning: LocalModel): Promise<void> {
  for (const [number, against] of Object.entries(CONTRADICTIONS)) {
    const facts = readLocomo(conversationFile(data, number)).observations.map(({ text }) => text);
    const statements = [...facts, ...Object.values(against)];
    const root = brainOf(
      `contradictions-${number}`,
      statements.map((text, at) => [`knowledge/${at}.md`, `---\ntitle: Fact\ntype: knowledge\n---\n\n${text}\n`]),
    );
    for (const folder of ["cycles", "local/cycles"])
      rmSync(join(root, ".sleep-cycle", folder), { recursive: true, force: true });
    const model = scriptedModel(() => ({ answer: { contradictions: [] } }));
    const settings = { layout: "plain", reconcilePairs: 10_000 };
    const run = (on?: LocalModel) => openEngine({ root, settings, meaning: on }).run({ only: ["reconcile"], model });
    const score = (by: string): void => {
      const pairs = model.requests.flatMap(rivalsIn).map(({ text }) => text);
      count(`pairs checked, by ${by}`, pairs.length);
      for (const [at, text] of Object.entries(against))
        count(
          `contradictions among them, by ${by}`,
          pairs.some((pair) => pair.includes(text) && pair.includes(facts[Number(at)] ?? "")),
        );
    };
    count("statements", statements.length);
    count("contradictions", Object.keys(against).length);
    await run();
    score("words");
    await localVectors(meaning, new OpenBrain({ root }).state, [["statements", statements]], {
      most: statements.length,
    });
    await run(meaning);
    score("meaning");
  }
}

/** The product does not use the local model for tasks, so this mixes its cosines with the scores of `similar`. */
async function duplicates(meaning: LocalModel): Promise<void> {
  const root = resolve(work, "duplicates");
  const { pairs } = writeHadoop(join(data, "hadoop-duplicates"), root);
  const [open, engine] = [new OpenBrain({ root }), openEngine({ root })];
  const texts = new Map(Array.from(open.brain.notes, ([path, note]) => [path, embeddingText(note)]));
  const [cache] = (await localVectors(meaning, open.state, [["tasks", [...texts.values()]]], { most: texts.size }))
    .caches;
  const isNear = async (a: string, b: string, share: number): Promise<boolean> => {
    const words = new Map((await engine.similar(a, 50)).map(({ path, score }) => [path, score]));
    const own = cache?.vectorOf(texts.get(a) ?? "") as Float32Array;
    const scoreOf = (path: string): number =>
      (1 - share) * (words.get(path) ?? 0) + share * (cache?.cosineOf(texts.get(path) ?? "", own) || 0);
    const score = scoreOf(b);
    return score > 0 && [...texts.keys()].filter((path) => path !== a && scoreOf(path) > score).length < 5;
  };
  for (const [a = "", b = ""] of Array.from(pairs, (pair) => pair.split(" "))) {
    count("labelled pairs");
    for (const share of [0, 0.3, 0.5, 1])
      count(
        `among the five nearest, with meaning as ${share} of the score`,
        (await isNear(a, b, share)) || (await isNear(b, a, share)),
      );
  }
}

async function main(): Promise<void> {
  const meaning = installedModel(meaningPlaces("dist/cli.js"));
  const run = { recall, contradictions, duplicates }[measure];
  if (!meaning) throw new Error("Run `sleep-cycle meaning on` first.");
  if (!run || !work) throw new Error("Name a measure, the data's folder and a folder to work in.");
  await run(meaning);
  for (const [name, number] of tally) console.log(`${number}\t${name}`);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
