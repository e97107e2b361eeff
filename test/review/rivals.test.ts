// Two processes on one brain. Where a race can be staged, the rival runs at each step in turn, so no luck is needed.
import { execFileSync } from "node:child_process";
import { readdirSync, utimesSync } from "node:fs";
import { createRequire } from "node:module";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { daily, makeBrain, TODAY } from "../support/brain";
import { cliPath } from "../support/cli";

const { interceptWrites } = createRequire(import.meta.url)("../support/fault.cjs");

const NOTES = daily("2026-03-02", "- Decision: glaze only on Tuesdays");
const LOCAL = ".sleep-cycle/local";
const ONLY = ["consolidate"];

/** Runs `ours` once for each write that it makes with no lock, and the whole of `rival` just before that write. */
async function interleaved(files, ours, rival: string[]) {
  const [rounds, cli] = [[], cliPath()];
  for (let turn = 1; ; turn++) {
    const brain = makeBrain(files);
    const isLocked = () => ["cycle", "write"].some((name) => brain.has(`${LOCAL}/${name}.lock`));
    let unlocked = 0;
    const restore = interceptWrites(() => {
      if (!isLocked() && ++unlocked === turn)
        execFileSync(process.execPath, [cli, "--brain", brain.root, "--now", TODAY, ...rival], { stdio: "pipe" });
    });
    const result = await ours(brain.engine).finally(restore);
    if (unlocked < turn) return rounds;
    rounds.push({ brain, result });
  }
}

test("two first cycles both get as far as the lock, and leave one whole .gitignore", async () => {
  const rounds = await interleaved(NOTES, (engine) => engine.run({ only: ONLY }), ["run", "--only", ...ONLY]);
  expect(rounds.length).toBeGreaterThan(3);
  for (const { brain, result } of rounds) {
    expect(result).toMatchObject({ ran: true, pending: 1 });
    expect(brain.read(".sleep-cycle/.gitignore")).toMatch(/^\/local\/\n\*\.tmp\n$/m);
    expect(readdirSync(join(brain.root, ".sleep-cycle")).sort()).toEqual([".gitignore", "cycles", "local"]);
  }
});

test("two readers of a damaged file both go on, and it is set aside once", async () => {
  const files = { ...NOTES, ".sleep-cycle/.gitignore": "/local/\n", [`${LOCAL}/queue/torn.json`]: "{ half" };
  const rounds = await interleaved(files, (engine) => engine.queue(), ["queue"]);
  expect(rounds.length).toBeGreaterThan(1);
  for (const { brain, result } of rounds) {
    expect(result).toEqual([]);
    expect(readdirSync(join(brain.root, LOCAL, "damaged"))).toEqual(["local-queue-torn.json"]);
    expect(brain.read(`${LOCAL}/damaged/local-queue-torn.json`)).toBe("{ half");
  }
});

test("a lock that changes hands while its owner is looked up is left to the new owner", async () => {
  const lock = `${LOCAL}/cycle.lock`;
  const owner = (pid: number) => JSON.stringify({ version: 1, pid, host: hostname() });
  const gone = 2 ** 22;
  const brain = makeBrain({ ...NOTES, [lock]: owner(gone + 1) });
  // Each owner finishes and exits just as it is asked after. The third is alive.
  const successors = [gone + 2, process.pid];
  const kill = vi.spyOn(process, "kill").mockImplementation((pid) => {
    if (pid === process.pid) return true;
    brain.write(lock, owner(successors.shift()));
    throw Object.assign(new Error("kill ESRCH"), { code: "ESRCH" });
  });
  onTestFinished(() => kill.mockRestore());
  await expect(brain.engine.run({ only: ONLY })).rejects.toThrow("Another cycle is running");
  expect(brain.read(lock)).toBe(owner(process.pid));
});

test.each([
  ["a paused owner keeps its lock", 0, false],
  ["a lock whose process id has gone to another program is taken over", -3_600_000, true],
])("after a long silence, %s", async (_, startedEarlier, runs) => {
  const lock = `${LOCAL}/cycle.lock`;
  const brain = makeBrain(NOTES);
  let held = "";
  await brain.engine.run({ only: ["health"], onProgress: () => (held = brain.read(lock)) });
  const owner = JSON.parse(held);
  brain.write(lock, JSON.stringify({ ...owner, started: owner.started + startedEarlier }));
  const long = new Date(Date.now() - 1_800_000);
  utimesSync(join(brain.root, lock), long, long);
  const report = await brain.open({ settings: { minHours: 0, minSessions: 0 } }).run({ only: ONLY, ifDue: true });
  expect([report.ran, brain.has(lock)]).toEqual([runs, !runs]);
});
