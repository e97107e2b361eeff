import { expect, test } from "vitest";
import { answering, knowledge, pairIds } from "../upkeep/fixtures";
import { oldBrain } from "./support";

const KEPT = "Caulk the seams of the wooden hull with cotton, then cover the cotton with putty before painting.";
const REWORDED = "Before painting the wooden hull, caulk its seams with cotton and cover the cotton with putty.";

async function pruned(files, duplicate: boolean) {
  const brain = oldBrain(files, { settings: { qa: false } });
  const prompts: string[] = [];
  const model = answering({
    merges(request) {
      prompts.push(request.prompt);
      return {
        merges: pairIds(request).map((pair) => ({ pair, keep: "a", reason: "Both are on caulking.", duplicate })),
      };
    },
  });
  const run = () => brain.engine.run({ only: ["prune"], model });
  await run();
  return { brain, prompts, run, items: await brain.engine.queue() };
}

const notes = (other: string) => ({ "caulk hull.md": `${KEPT}\n`, "hull seams.md": `${other}\n` });

test("ordinary notes that a model finds to overlap are merged, and links follow", async () => {
  const { brain } = await pruned({ ...notes(REWORDED), "log.md": "[how](hull%20seams.md)\n" }, false);
  await brain.engine.accept("all");
  expect(brain.read("caulk hull.md")).toBe(`${KEPT}\n\n${REWORDED}\n`);
  expect(brain.read("log.md")).toBe("[how](caulk%20hull.md)\n");
});

test.each([
  ["ordinary", notes(REWORDED), "caulk hull.md"],
  ["knowledge", { ...knowledge("a", "Caulk hull", KEPT), ...knowledge("b", "Hull seams", REWORDED) }, "knowledge/a.md"],
])("the text of a duplicate %s note is listed, and not doubled", async (_, files, kept) => {
  const { brain, items } = await pruned(files, true);
  expect(items[0].losses).toContain(REWORDED);
  expect(await brain.engine.accept("all")).toMatchObject([{ status: "accepted" }]);
  expect(brain.read(kept)).not.toContain(REWORDED);
});

test.each(["Wait 3 days.", "%%mind the keel%%", "See [[putty]]."])(
  "a duplicate that adds %s keeps its text",
  async (more) => {
    const { brain } = await pruned(notes(`${REWORDED} ${more}`), true);
    await brain.engine.accept("all");
    expect(brain.read("caulk hull.md")).toContain(more);
  },
);

test("a pair is paid for once, and a private note is never sent", async () => {
  const { brain, prompts, run, items } = await pruned(
    {
      ...notes(REWORDED),
      "z.md": "Caulk the wooden hull: cotton in the seams, putty on the cotton, then painting. Canary. #private\n",
    },
    false,
  );
  await brain.engine.reject([items[0].id]);
  await run();
  expect(prompts).toHaveLength(1);
  expect(prompts[0]).not.toContain("Canary");
});
