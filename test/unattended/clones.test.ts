import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { brainAt, daily, note } from "../support/brain";
import { at, commitAll, committedBrain, creating, enqueue, hosted, ONLY } from "./support";

const COMMIT = { automation: { commit: true } };
const PULL = { automation: { pull: true } };
const DAY = daily("2026-10-05", "- Decision: we move the hives to the heather every August.");
const HIVE = note({ title: "Hive" }, "It stands by the gate.");
const setting = (key: string, value: string) => ({ operations: [{ op: "set", path: "hive.md", key, value, was: [] }] });

async function twoClones(files: Record<string, string>, sub = "") {
  const remote = await hosted(Object.fromEntries(Object.entries(files).map(([path, text]) => [sub + path, text])));
  const [first, second] = [remote.clone(), remote.clone()].map(({ root }) => brainAt(join(root, sub)));
  const share = () => {
    commitAll(first);
    first.git(["push", "-q"]);
  };
  const pull = async () => (await second.open(PULL).run({ only: ONLY })).phases.at(-1);
  return { first, second, share, pull };
}

test("plain git pulls what another clone's cycle committed, after a cycle here", async () => {
  const { first, second, share } = await twoClones(DAY);
  for (const brain of [first, second]) await brain.engine.run({ only: ONLY });
  // Earlier releases committed this file.
  first.git(["add", "-f", ".sleep-cycle/.gitignore"]);
  share();
  second.git(["pull", "-q"]);
  expect(second.git(["rev-parse", "HEAD"])).toBe(first.git(["rev-parse", "HEAD"]));
  expect(second.git(["status", "--short", "-uall"])).not.toContain("local/");
});

describe.each([
  ["uncommitted", {}, ""],
  ["committed", COMMIT, ""],
  ["committed, in a subfolder", COMMIT, "notes/"],
])("both clones have accepted, and here it is %s", (_, options, sub) => {
  test.each(["2026-12-25", "2026-12-27"])("the same note, on %s", async (day) => {
    const { first, second, share, pull } = await twoClones(DAY, sub);
    await first.engine.run({ only: ONLY });
    const [{ files }] = await first.engine.accept("all");
    share();
    const engine = second.open({ ...options, ...at(`${day}T12:00:00`) });
    await engine.run({ only: ONLY });
    expect(await engine.accept("all")).toMatchObject([{ status: "accepted" }]);

    expect((await pull()).remarks).toContain("Pulled.");
    for (const path of files) expect(second.read(path)).toBe(first.read(path));
    expect(await second.engine.queue()).toEqual([]);
    expect(second.git(["status", "--short", "--", ".", ":!.sleep-cycle"])).toBe("");
  });

  test("different changes to one note", async () => {
    const { first, second, share, pull } = await twoClones({ "hive.md": HIVE }, sub);
    enqueue(first, "reclassify-000000000a", setting("colour", "green"));
    await first.engine.accept("all");
    share();
    enqueue(second, "reclassify-000000000b", setting("queen", "marked"));
    await second.open(options).accept("all");

    expect((await pull()).remarks).toContain("Pulled.");
    expect(second.read("hive.md")).toBe(
      note({ title: "Hive", colour: "green", queen: "marked" }, "It stands by the gate."),
    );
    expect(second.git(["status", "--short", "hive.md"])).toBe(options === COMMIT ? "" : " M hive.md\n");
    expect(await second.engine.undo("last")).toMatchObject([{ id: "reclassify-000000000b", status: "undone" }]);
  });
});

test("an acceptance that contradicts the other clone's returns to the queue", async () => {
  const { first, second, share, pull } = await twoClones({ "hive.md": HIVE });
  enqueue(first, "reclassify-000000000a", setting("colour", "green"));
  await first.engine.accept("all");
  share();
  enqueue(second, "reclassify-000000000b", setting("colour", "red"));
  await second.open(COMMIT).accept("all");
  await pull();
  expect(second.read("hive.md")).toBe(first.read("hive.md"));
  expect(second.notices.join()).toContain("“reclassify-000000000b” is back in the queue");
});

test("a pull leaves a note alone that also holds the person's own uncommitted words", async () => {
  const { first, second, share, pull } = await twoClones({ "hive.md": HIVE });
  enqueue(first, "reclassify-000000000a", setting("colour", "green"));
  await first.engine.accept("all");
  share();
  enqueue(second, "reclassify-000000000b", setting("queen", "marked"));
  await second.engine.accept("all");
  second.edit("hive.md", (text) => `${text}Mine.\n`);
  const before = second.snapshot();
  expect(await pull()).toMatchObject({ status: "failed", reason: expect.stringContaining("hive.md") });
  expect(second.snapshot()).toEqual(before);
});

test("after a failed commit, the next one takes what was left out, but no words of the person's", async () => {
  const brain = committedBrain({ "hive.md": HIVE }, COMMIT);
  brain.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n");
  chmodSync(join(brain.root, ".git/hooks/pre-commit"), 0o755);
  for (const [index, fields] of [setting("colour", "green"), creating("a.md"), creating("b.md")].entries()) {
    enqueue(brain, `reclassify-000000000${index}`, fields);
    await brain.engine.accept("all");
  }
  brain.remove(".git/hooks/pre-commit");
  brain.edit("b.md", (text) => `${text}Mine.\n`);
  enqueue(brain, "reclassify-0000000003", setting("queen", "marked"));
  await brain.engine.accept("all");
  expect(brain.git(["status", "--short"])).toBe("?? b.md\n");
  expect(brain.git(["rev-list", "--count", "HEAD"])).toBe("2\n");
  expect(brain.git(["log", "-1", "--format=%B"])).toContain("what an earlier commit failed to take");
});
