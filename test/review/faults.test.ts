// `npm run faults` runs this file with more brains, and a real kill at every step.
import { chmodSync, cpSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { brainAt, daily, exampleBrain, makeBrain, scratchFolder, task } from "../support/brain";
import { cli } from "../support/cli";

const PRELOAD = join(import.meta.dirname, "../support/fault.cjs");
const { interceptWrites } = createRequire(import.meta.url)(PRELOAD);
const LONG = import.meta.env.MODE === "long";
const injected = { failure: 0, "lasting failure": 0, kill: 0 };

const small = () =>
  makeBrain({
    ...daily("2026-03-02", "- Decision: glaze only on Tuesdays"),
    ...task("a", "Order bricks", { tags: ["kiln"] }),
    ...task("b", "Order bricks.", { priority: 1 }, "Forty of them."),
    ...task("c", "Lay bricks", { depends_on: ["a", "b"] }),
  });
const CASES = [
  ["note", small],
  ["merge", small],
  ...(LONG ? ["note", "merge", "reparent", "complete", "archive"].map((kind) => [kind, exampleBrain]) : []),
  ...(LONG ? [["note", () => exampleBrain("openclaw")]] : []),
];

function copyOf(brain) {
  const root = scratchFolder();
  cpSync(brain.root, root, { recursive: true });
  return brainAt(root);
}

/** The notes, and what the next start says is pending and done. */
async function stateOf(brain) {
  const [queue, history] = [await brain.engine.queue(), await brain.engine.history()];
  const files = Object.entries(brain.snapshot()).filter(([path, text]) => text !== "" || /\.\w+$/.test(path));
  return JSON.stringify([files.sort(), queue.map(({ id }) => id), history.map(({ id }) => id)]);
}

/** Each gives whether the fault struck before the work was over. */
const FAULTS = {
  failure: (brain, command, step) => failing(brain, command, (at) => at === step),
  "lasting failure": (brain, command, step) => failing(brain, command, (at) => at >= step),
  kill: async (brain, command, step) =>
    (await cli(brain.root, command, { env: { FAULT_STEP: String(step) }, nodeArgs: ["--require", PRELOAD] })).code !==
    0,
};

async function failing(brain, [verb, id], strikes) {
  let struck = false;
  const restore = interceptWrites((step, tear) => {
    if (!strikes(step)) return;
    if (!struck) struck = [tear()];
    throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
  });
  try {
    const [outcome] = await (verb === "accept" ? brain.engine.accept([id]) : brain.engine.undo({ ids: [id] }));
    if (outcome.status === "refused") expect(outcome.reason).toMatch(/could not be written \(ENOSPC/);
  } finally {
    restore();
  }
  return Boolean(struck);
}

describe.each(Object.keys(FAULTS))("after a %s at any step", (fault) => {
  test.each(CASES.flatMap(([kind, make]) => ["accept", "undo"].map((verb) => [verb, kind, make])))(
    "%s of a %s is whole or not at all",
    async (verb, kind, make) => {
      const start = make();
      await start.engine.run({ only: ["consolidate", "dedupe", "verify-stale", "misfiled", "refile"] });
      const { id } = (await start.engine.queue()).find((item) => item.kind === kind);
      const pending = await stateOf(start);
      const applied = copyOf(start);
      await applied.engine.accept([id]);
      const accepted = await stateOf(applied);

      const stride = fault === "kill" && !LONG ? 7 : 1;
      let step = 1;
      for (; ; step += stride) {
        const brain = copyOf(verb === "accept" ? start : applied);
        const struck = await FAULTS[fault](brain, [verb, id], step);
        const state = await stateOf(brain);
        expect([pending, accepted], `step ${step}`).toContain(state);
        if (!struck) expect(state).toBe(verb === "accept" ? accepted : pending);
        if (!struck) break;
        injected[fault]++;
      }
      expect(step).toBeGreaterThan(15);
    },
    900_000,
  );
});

afterAll(() => LONG && console.log("Faults injected:", injected));

test("a read-only target is refused by name, and no other file changes", async () => {
  const brain = small();
  await brain.engine.run({ only: ["dedupe"] });
  chmodSync(join(brain.root, "tasks/c.md"), 0o444);
  const before = brain.snapshot();
  expect(await brain.engine.accept("all")).toMatchObject([{ status: "refused", reason: "tasks/c.md is read-only." }]);
  expect(brain.snapshot()).toEqual(before);
});

test("processes that accept at once apply each proposal once", async () => {
  const [brain, alone] = [small(), small()];
  for (const each of [brain, alone]) await each.engine.run({ only: ["consolidate", "dedupe"] });
  const results = await Promise.all([1, 2, 3].map(() => cli(brain.root, ["accept", "--all", "--json"])));
  for (const { code, stderr } of results) expect(code, stderr).toBe(0);
  const expected = await alone.engine.accept("all");
  expect(results.flatMap(({ json }) => json)).toEqual(expected);
  expect(brain.snapshot()).toEqual(alone.snapshot());
});

test.each([
  ["had been written", "after", ""],
  ["had not been reached", "before", "Left as edited since: a.md"],
])("an edit after a crash, to a note that %s, is all that remains", async (_, found, said) => {
  const write = { path: "a.md", before: "One.\nTwo.\nThree.\nFour.\n", after: "One.\nFour.\n" };
  const edit = (text) => (found === "after" ? `${text}Mine.\n` : text.replace("Four", "Mine.\nFour"));
  const brain = makeBrain({
    "a.md": edit(write[found]),
    ".sleep-cycle/local/transaction.json": JSON.stringify({ version: 1, writes: [write] }),
  });
  await brain.engine.queue();
  expect(brain.read("a.md")).toBe(edit(write.before));
  expect(brain.notices.join().match(/Left as edited since: a.md/)?.[0] ?? "").toBe(said);
});

test.each(["", "\0\0\0"])("a .gitignore that a power cut left as %j is written again", async (left) => {
  const brain = small();
  brain.write(".sleep-cycle/.gitignore", left);
  brain.git(["init"]);
  await brain.engine.run({ only: ["consolidate"] });
  const untracked = brain.git(["status", "--porcelain", "--untracked-files=all"]);
  expect(untracked).toContain(".sleep-cycle/cycles/");
  expect(untracked).not.toContain(".sleep-cycle/local/");
});

test("a folder in place of a state file is named", async () => {
  const brain = makeBrain({ ".sleep-cycle/local/queue/a.json/inside": "" });
  await expect(brain.engine.queue()).rejects.toThrow(/a\.json is a folder/);
});
