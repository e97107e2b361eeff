import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openAgentEngine } from "../../src/engine";
import { makeBrain, note, task } from "../support/brain";
import { cli } from "../support/cli";

const VAULT = { ".obsidian/app.json": "{}" };
const GLAZE = "Sieve the ash twice, and let the glaze stand for a night before use.\n";
/** Notes that link to each other in a ring, and so have no fault. */
const ring = (size: number) =>
  Object.fromEntries(Array.from({ length: size }, (_, n) => [`pot${n}.md`, `Follows [[pot${(n + 1) % size}]].\n`]));
const healthOf = (files: Record<string, string>) => makeBrain(files).engine.health();

describe("the score", () => {
  test.each([
    ["conflict_copies", { "pot0.sync-conflict-20260302-101500-ABCDEFG.md": "Also [[pot1]].\n" }, 79],
    ["conflict_markers", { "x.md": "[[pot1]]\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n" }, 79],
    ["unreadable_notes", { "x.md": "---\nby: @ada\n---\n[[pot1]]\n" }, 86],
    ["duplicates", { "Ash glaze.md": `${GLAZE}[[pot1]]\n`, "ash-glaze.md": `${GLAZE}[[pot1]]\n` }, 86],
    ["empty_notes", { "pot0.md": "[[pot1]] [[Slip]]\n", "Slip.md": "# Slip\n" }, 90],
    ["dead_links", { "x.md": "[[pot1]] [cones](cones.md)\n" }, 95],
    ["orphan_count", { "x.md": "On its own.\n" }, 98],
    ["wanted_pages", { "x.md": "[[pot1]] [[Raku]]\n" }, 100],
  ])("one of %s among 19 sound notes", async (metric, files, score) => {
    expect((await healthOf({ ...VAULT, ...ring(19), ...files })).figures).toMatchObject({ [metric]: 1, score });
  });

  test("a folder with no notes has none, in any place that shows it", async () => {
    const brain = makeBrain({ "photo.png": "" });
    expect((await cli(brain.root, ["health", "--json"])).json).toMatchObject({ notes: 0, score: null, applies: [] });
    expect((await cli(brain.root, ["health"])).stdout).not.toContain("%");
    expect((await cli(brain.root, ["run"])).stdout).not.toContain("%");
    expect(await brain.engine.cycles()).toMatchObject([{ before: { score: null } }]);
  });

  test("of an earlier formula is in no trend", async () => {
    const brain = makeBrain(ring(3));
    await brain.engine.run();
    const [name] = readdirSync(join(brain.root, ".sleep-cycle/cycles"));
    const old = { notes: 3, score: 97, orphan_count: 2 };
    brain.edit(`.sleep-cycle/cycles/${name}`, (text) =>
      JSON.stringify({ ...JSON.parse(text), before: old, projected: old }),
    );
    await brain.engine.run();
    const { cycles } = await brain.engine.dashboard();
    expect(cycles.map(({ before }) => [before.score, before.orphan_count])).toEqual([
      [null, 2],
      [100, 0],
    ]);
  });
});

test("a memory store is measured by what its index loads and lists", async () => {
  const memory = (name: string) => note({ name, description: name, type: "project" }, `About ${name}.`);
  const files = { "kiln.md": memory("kiln"), "wheel.md": memory("wheel") };
  const index = "- [Kiln](kiln.md) — fires hot\n";
  const { figures, findings, applies } = await healthOf({ ...files, "MEMORY.md": index + "A line.\n".repeat(399) });
  expect(figures).toMatchObject({ index_load: 200, unlisted_memories: 1, score: 33 });
  expect(findings.unlisted_memories).toMatchObject([{ path: "wheel.md" }]);
  expect(applies).not.toContain("orphan_count");
  const kept = await healthOf({ ...files, "MEMORY.md": `${index}- [Wheel](wheel.md) — spins\n` });
  expect(kept.figures).toMatchObject({ index_load: 1, unlisted_memories: 0, score: 100 });
});

test("wanted pages are ranked by the notes that want them, apart from broken links", async () => {
  const brain = makeBrain({
    ...VAULT,
    "a.md": "[[Raku]] [[Raku]] [[Raku]] [[Salt]] [x](gone.md)\n",
    "b.md": "[[salt]] [[a]]\n",
    "0.md": note({ private: true }, "[[Salt]] [[Hidden wish]] [[a]]"),
  });
  const { figures, findings } = await brain.engine.health();
  expect(figures).toMatchObject({ broken_links: 8, dead_links: 1, wanted_pages: 3 });
  expect(findings.wanted_pages[0]).toMatchObject({ title: "Salt", detail: "wanted by 3 notes" });
  const forAgent = JSON.stringify(await openAgentEngine({ root: brain.root }).findings("wanted_pages"));
  expect(forAgent).toContain("Salt, wanted by 2 notes");
  expect(forAgent).not.toContain("Hidden");
});

test("only what applies is shown, and each fault with its remedy", async () => {
  const brain = makeBrain({ ...VAULT, ...ring(3), "Untitled.md": "" });
  const { stdout } = await cli(brain.root, ["health"]);
  expect(stdout).toMatch(/1 {2}Empty notes\n +Untitled\.md\n.*sleep-cycle run --only tidy/);
  expect(stdout).not.toMatch(/task|epic|parent|index/i);
  const { metrics } = await brain.engine.dashboard();
  expect(metrics.map(({ name }) => name)).toEqual((await openAgentEngine({ root: brain.root }).stats()).applies);
  const { applies } = await healthOf({ ...task("a", "Fire"), ...task("e", "Kiln", { type: "epic" }) });
  expect(applies).toEqual(expect.arrayContaining(["flat_tasks", "stale_count"]));
  expect(applies).not.toContain("disconnected_epics");
});

test("copies are counted after each save as in a brain read afresh", async () => {
  const path = fc.constantFrom(
    "ash glaze.md",
    "Ash-Glaze.md",
    "ash glaze 2.md",
    "ash glaze (conflicted copy).md",
    "old/ash glaze.md",
    "x.md",
  );
  const long = `${GLAZE}Fire it to cone ten, and cool the kiln slowly until the morning.\n`;
  const text = fc.constantFrom(
    null,
    "",
    GLAZE,
    long,
    "See [[ash glaze 2]].\n",
    note({ id: "one" }, GLAZE),
    note({ type: "template" }, long),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(path, text), { minLength: 8, maxLength: 12 }), async (edits) => {
      const brain = makeBrain(VAULT);
      const living = brain.open();
      await living.health();
      for (const [file, content] of edits) {
        if (content !== null) brain.write(file, content);
        else if (brain.has(file)) brain.remove(file);
        await living.filesChanged([file]);
        expect(await living.health()).toEqual(await brain.engine.health());
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

test.each([
  ["empty_notes", { ...ring(2), "Untitled.md": note({ created: "2020-01-01" }) }],
  ["dead_links", { "a.md": "[Cones](old/cones.md)\n", "new/cones.md": GLAZE }],
  ["conflict_copies", { ...ring(2), "pot0 (conflicted copy).md": GLAZE }],
  [
    "unlisted_memories",
    { "MEMORY.md": "# Memory\n", "kiln.md": note({ name: "kiln", description: "Hot", type: "project" }, GLAZE) },
  ],
  ["index_load", { "SOUL.md": "# Soul\n", "MEMORY.md": `## Glazes\n\n${GLAZE.repeat(400)}\n## Clay\n\nStoneware.\n` }],
  ["flat_tasks", { ...task("kiln", "Brick kiln", { type: "epic" }), ...task("a", "Brick kiln: line the flue") }],
])("the command that health gives for %s lowers that figure", async (metric, files) => {
  const brain = makeBrain(files);
  for (const path of Object.keys(files)) utimesSync(join(brain.root, path), new Date(2020, 0), new Date(2020, 0));
  const before = (await cli(brain.root, ["health", "--json"])).json;
  const command = before.remedies[metric].split("sleep-cycle ")[1].split(" ");
  expect((await cli(brain.root, [...command, "--json"])).json.projected[metric]).toBeLessThan(before[metric]);
});
