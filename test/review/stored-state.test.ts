// What a release stored must always open. Never regenerate a fixture: add one for each new format version.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { brainAt, scratchFolder } from "../support/brain";
import { commit } from "../support/life";

test("a version-1 state opens whole", async () => {
  const brain = released();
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

function released() {
  const brain = brainAt(scratchFolder());
  cpSync(join(import.meta.dirname, "../fixtures/state-v1"), brain.root, { recursive: true });
  return brain;
}

test("a merge that a release left pending does not call its duplicate done", async () => {
  const brain = released();
  await brain.engine.accept(["merge-6c7e55be2f"]);
  expect(brain.read("tasks/clay2.md")).toContain("status: cancelled");
});

test("after a cycle, a release's untracked .gitignore stops no pull, and a tracked one is left alone", async () => {
  const home = released();
  home.git(["init", "-q", "-b", "main"]);
  home.git(["add", "tasks"]);
  home.git(["commit", "-q", "-m", "Tasks"]);
  const other = brainAt(scratchFolder());
  other.git(["clone", "-q", home.root, "."]);
  other.write(".sleep-cycle/.gitignore", home.read(".sleep-cycle/.gitignore"));
  commit(home);
  for (const each of [home, other]) await each.engine.run({ only: ["health"] });
  expect(home.git(["diff", "--name-only"])).toBe("");
  other.git(["pull", "-q"]);
  expect(other.git(["rev-parse", "HEAD"])).toBe(home.git(["rev-parse", "HEAD"]));
});
