// The stored index gives what a new one would, whatever has happened to the notes or to its own files.

import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { makeBrain, scratchFolder } from "../support/brain";
import { cli } from "../support/cli";
import { INDEX, session, texts } from "./support";

const WORDS = ["queen", "drone", "comb", "nectar", "frame", "brood"];
const stamps = ({ root }) => readdirSync(join(root, INDEX)).map((name) => statSync(join(root, INDEX, name)).ino);

test("after any edits, it ranks as a new index does", async () => {
  const paragraph = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 5 });
  const edit = fc.tuple(fc.nat(4), fc.option(fc.array(paragraph, { maxLength: 3 })));
  const property = fc.asyncProperty(fc.array(edit, { minLength: 2, maxLength: 8 }), async (edits) => {
    const brain = makeBrain();
    const ranking = async () =>
      (await brain.engine.recall("queen comb")).map(({ score, source, line }) => `${score} ${source}:${line}`).sort();
    for (const [n, body] of edits) {
      if (body) brain.write(`${n}.md`, body.map((words, at) => `${words.join(" ")} n${n}x${at}`).join("\n\n"));
      else if (brain.has(`${n}.md`)) brain.remove(`${n}.md`);
      await ranking();
    }
    const kept = await ranking();
    brain.remove(INDEX);
    expect(kept).toEqual(await ranking());
  });
  await fc.assert(property, { seed: 17, numRuns: 25 });
});

test("an edit that keeps the file's size and time is seen, and changes only the small file", async () => {
  const brain = makeBrain({ "a.md": "The queen is marked blue.", "b.md": "Drones fly at noon." });
  const file = join(brain.root, "a.md");
  utimesSync(file, 1000, 1000);
  await texts(brain, "queen");
  const [large, small] = stamps(brain);
  await texts(brain, "queen");
  expect(stamps(brain)).toEqual([large, small]);
  brain.write("a.md", "The queen is marked pink.");
  utimesSync(file, 1000, 1000);
  expect(await texts(brain, "queen")).toEqual(["The queen is marked pink."]);
  expect(stamps(brain)[0]).toBe(large);
});

test("many changes are merged into the large file", async () => {
  const brain = makeBrain({ "a.md": "The queen is marked blue.", "b.md": "Drones fly at noon." });
  await texts(brain, "queen");
  brain.remove("b.md");
  brain.write("c.md", Array.from({ length: 2100 }, (_, n) => `Frame ${n}.`).join("\n\n"));
  expect(await texts(brain, "queen drones 2099")).toEqual(["The queen is marked blue.", "Frame 2099."]);
  expect(statSync(join(brain.root, INDEX, "notes.small")).size).toBeLessThan(500);
});

test("a session that grows, and a new one, are recalled", async () => {
  const folder = scratchFolder(session("s1", ["The queen is marked blue."]));
  const brain = makeBrain({}, { transcriptFolders: [folder] });
  await texts(brain, "queen");
  const more = {
    ...session("s1", ["The queen is marked blue.", "A blue queen it is."]),
    ...session("s2", ["Her queen cell broke."]),
  };
  for (const [name, text] of Object.entries(more)) writeFileSync(join(folder, name), text);
  expect(await texts(brain, "queen")).toHaveLength(3);
});

test("no damage to its files changes a result", async () => {
  const brain = makeBrain(
    { "a.md": "The queen is marked blue.", "b.md": "Drones fly." },
    { transcriptFolders: [scratchFolder(session("s1", ["The queen cell broke."]))] },
  );
  await texts(brain, "queen");
  brain.write("b.md", "Drones chase the queen.");
  const right = await brain.engine.recall("queen");
  const files = readdirSync(join(brain.root, INDEX)).map((name) => join(brain.root, INDEX, name));
  const whole = files.map((file) => readFileSync(file));
  const harm = fc.tuple(
    fc.nat(files.length - 1),
    fc.nat(5000),
    fc.option(fc.integer({ min: 1, max: 255 }), { freq: 4 }),
  );
  const property = fc.asyncProperty(harm, async ([which, place, bits]) => {
    for (const [at, file] of files.entries()) writeFileSync(file, whole[at]);
    const bytes = Buffer.from(whole[which]);
    bytes[place % bytes.length] ^= bits ?? 0;
    writeFileSync(files[which], bits ? bytes : bytes.subarray(0, place % bytes.length));
    expect(await brain.engine.recall("queen")).toEqual(right);
  });
  await fc.assert(property, { seed: 17, numRuns: 150 });
});

test("where it cannot be saved, a recall still answers", async () => {
  const brain = makeBrain({ "a.md": "The queen is marked blue.", [`${INDEX}/notes.large/in the way`]: "" });
  expect(await texts(brain, "queen")).toEqual(["The queen is marked blue."]);
  expect(brain.notices.join()).toContain("could not be saved");
});

test("several processes may make and update it at once", async () => {
  const brain = makeBrain(Object.fromEntries(WORDS.map((word) => [`${word}.md`, `About the ${word} today.`])));
  for (const text of ["The queen is blue.", "The queen is pink."]) {
    brain.write("queen.md", text);
    const runs = await Promise.all([1, 2, 3].map(() => cli(brain.root, ["recall", "queen", "--json"])));
    expect(runs.map(({ json }) => json.map((each) => each.text))).toEqual([[text], [text], [text]]);
  }
});
