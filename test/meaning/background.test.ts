import { mkdirSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hashOf } from "../../src/base";
import { doJob } from "../../src/engine/meaning/background";
import { installedModel } from "../../src/model/meaning/local-model";
import { makeBrain, scratchFolder, task } from "../support/brain";
import { backgroundDone, vectorFiles, withTinyModel } from "./support";

test.each([
  ["nothing", 1],
  ["its claim", 0],
  ["the model", 0],
])("a job from which %s is taken away stores %i files", async (taken, files) => {
  const [model, root] = [installedModel((await withTinyModel()).meaning), scratchFolder({ claim: "mine" })];
  const [claim, folder] = [{ file: join(root, "claim"), token: "mine" }, join(root, "cache")];
  mkdirSync(folder);
  await doJob({ model, claim, work: [{ folder, texts: ["a", "b"] }] }, async () => async () => {
    if (taken !== "nothing")
      rmSync(taken === "the model" ? model.folder : claim.file, { recursive: true, force: true });
    return Float32Array.of(1, 0);
  });
  expect([readdirSync(root), readdirSync(folder).length]).toEqual([["cache"], files]);
});

test("one job runs at a time, and one that has died is taken over", async () => {
  const claim = ".sleep-cycle/local/embeddings/background.lock";
  const brain = makeBrain({ "a.md": "The boat is blue.\n", [claim]: "another" }, await withTinyModel());
  await brain.engine.updateMeaning();
  expect(brain.read(claim)).toBe("another");
  utimesSync(join(brain.root, claim), 1, 1);
  await brain.engine.updateMeaning();
  await backgroundDone(brain.root);
  expect(vectorFiles(brain.root)).toHaveLength(1);
});

test("an endpoint's vectors that version 0.1 stored are used, and outlast a forgotten note that is no task", async () => {
  // Nothing can be sent to this address.
  const embeddings = { url: "unused", model: "m" };
  const vector = Buffer.from(Float32Array.of(0.6, 0.8).buffer).toString("base64");
  const vectors = { [hashOf("Wash the car")]: vector, [hashOf("Clean my automobile")]: vector };
  const files = {
    ...task("a", "Wash the car"),
    ...task("b", "Clean my automobile"),
    "daily/2026-03-02.md": "It rained.\n",
  };
  const brain = makeBrain(files, { connections: { embeddings } });
  brain.write(`.sleep-cycle/local/embeddings/${hashOf("unused\nm")}.json`, JSON.stringify({ version: 1, vectors }));
  const forget = async (path: string) => brain.engine.accept([(await brain.engine.forget(path)).id]);
  await brain.engine.similar("tasks/a.md");
  await forget("daily/2026-03-02.md");
  expect([await brain.engine.similar("tasks/a.md"), brain.notices]).toMatchObject([
    [{ path: "tasks/b.md", score: 1 }],
    [],
  ]);
  await forget("tasks/b.md");
  expect(vectorFiles(brain.root)).toEqual([]);
});
