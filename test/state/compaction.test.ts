import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { brainAt, makeBrain, scratchFolder } from "../support/brain";
import { commit } from "../support/life";
import { claimFrom, on } from "./support";

const NOTES = Object.fromEntries(
  Array.from({ length: 12 }, (_, at) => [
    `log/l${at}.md`,
    `Hive ${at} swarms when the box gets ${at + 30} degrees warm.\n`,
  ]),
);
const filesIn = (brain, folder) => readdirSync(join(brain.root, ".sleep-cycle", folder));
const night = (brain, day) => brain.open(on(day)).run({ only: ["consolidate"] });

/** On each day a cycle and one decision. Even notes are accepted, and odd ones rejected. */
async function live(brain, notes: number[], firstDay = 0) {
  const ids: string[] = [];
  for (const [day, at] of notes.entries()) {
    const engine = brain.open(on(firstDay + day));
    await night(brain, firstDay + day);
    const { id } = await engine.propose(claimFrom(brain, `log/l${at}.md`, `Hive ${at}`));
    await (at % 2 === 0 ? engine.accept([id]) : engine.reject([id], "trivial: bees do that"));
    ids.push(id);
  }
  return ids;
}

test("old records are packed, and history, journals, rejections and undo work as before", async () => {
  const brain = makeBrain(NOTES);
  const before = brain.snapshot();
  await live(brain, [0, 1, 2, 3, 4, 5, 6, 7]);
  const [history, cycles] = [await brain.engine.history(), await brain.engine.cycles()];
  await night(brain, 60);

  expect(
    ["decisions", "local/history", "local/decisions", "cycles"].map((each) => filesIn(brain, each).length),
  ).toEqual([1, 1, 1, 2]);
  expect(await brain.engine.history()).toEqual(history);
  const [, ...old] = await brain.engine.cycles();
  expect(old.map(({ id }) => id)).toEqual(cycles.map(({ id }) => id));
  expect(brain.read(old[0].journal)).toContain("# Sleep cycle 2027-01-08");
  expect(await brain.engine.accountOf(old[0].id)).toBeInstanceOf(Array);
  await expect(brain.engine.propose(claimFrom(brain, "log/l1.md", "Hive 1"))).rejects.toThrow(/rejected/);

  await brain.engine.undo({ ids: [history[0].id] });
  expect((await brain.engine.undo("all")).map(({ status }) => status)).toEqual(Array(4).fill("undone"));
  expect(brain.snapshot()).toEqual(before);
  expect(await brain.engine.queue()).toHaveLength(5);
  expect(await brain.engine.history()).toHaveLength(3);
  expect(brain.notices).toEqual([]);
});

test.each([["--no-rebase"], ["--rebase"]])("two clones that pack apart merge with git pull %s", async (how) => {
  const home = makeBrain(NOTES);
  const ids = await live(home, [0, 1, 2, 3, 5]);
  commit(home);
  const away = brainAt(scratchFolder());
  away.git(["clone", "-q", home.root, "."]);
  // The other clone packs this rejection without knowing that it was taken back.
  await home.open(on(6)).undo({ ids: [ids[1]] });
  await live(home, [6, 7], 60);
  await live(away, [8, 9], 200);
  for (const each of [home, away]) commit(each);

  away.git(["pull", "-q", how]);
  home.git(["pull", "-q", "--no-rebase", away.root]);
  for (const each of [home, away]) {
    expect(filesIn(each, "decisions").filter((name) => name.startsWith("packed."))).toHaveLength(2);
    expect(await each.engine.cycles()).toHaveLength(9);
    for (const at of [3, 5, 7, 9])
      await expect(each.engine.propose(claimFrom(each, `log/l${at}.md`, `Hive ${at}`))).rejects.toThrow(/rejected/);
    expect((await each.engine.propose(claimFrom(each, "log/l1.md", "Hive 1"))).kind).toBe("note");
  }
});

test("a release's state opens whole after it has been packed", async () => {
  const brain = brainAt(scratchFolder(NOTES));
  cpSync(join(import.meta.dirname, "../fixtures/state-v1"), brain.root, { recursive: true });
  await live(brain, [1, 3, 5, 7]);
  const history = await brain.engine.history();
  await night(brain, 60);
  expect(filesIn(brain, "decisions")).toHaveLength(1);
  expect(await brain.engine.history()).toEqual(history);
  expect(await brain.engine.cycles()).toHaveLength(6);
  const [{ files, status }] = await brain.engine.undo("last");
  expect(status).toBe("undone");
  expect(brain.read(files[0])).not.toContain("parent:");
  expect(brain.notices).toEqual([]);
});

test("a pack that is not yet committed loses the name of a note that has become private", async () => {
  const brain = makeBrain(NOTES);
  commit(brain);
  await live(brain, [1, 3, 5, 7]);
  await night(brain, 60);
  brain.write(".sleep-cycle/config.json", JSON.stringify({ version: 1, private: ["log/l3.md"] }));
  await brain.open({ ...on(61), automation: { commit: true } }).run({ only: ["consolidate"] });
  const committed = brain.git(["log", "-p", "--", ".sleep-cycle"]);
  expect(committed).toContain("log/l5.md");
  expect(committed).not.toContain("log/l3.md");
  expect(await brain.engine.history()).toHaveLength(4);
});
