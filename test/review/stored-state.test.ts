// What a release stored must always open. Never regenerate a fixture: add one for each new format version.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { brainAt, scratchFolder } from "../support/brain";

test("a version-1 state opens whole", async () => {
  const brain = brainAt(scratchFolder());
  cpSync(join(import.meta.dirname, "../fixtures/state-v1"), brain.root, { recursive: true });
  const { engine } = brain;
  const queue = await engine.queue();
  expect(queue.map(({ kind, outdated }) => outdated ?? kind)).toEqual(["note", "merge", "question"]);
  expect((await engine.history()).map(({ verdict }) => verdict)).toEqual(["rejected", "accepted"]);
  expect(await engine.cycles()).toHaveLength(1);
  expect(
    (await engine.run({ only: ["consolidate", "dedupe", "maintain"] })).proposals.filter(
      ({ kind }) => kind !== "question",
    ),
  ).toEqual([]);

  const [{ files, status }] = await engine.undo("last");
  expect(status).toBe("undone");
  expect(brain.read(files[0])).not.toContain("parent:");
  expect((await engine.accept("all")).filter((outcome) => outcome.status === "accepted")).toHaveLength(3);
  expect(brain.notices).toEqual([]);
});
