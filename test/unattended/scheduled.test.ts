// Scheduled cycles as a workflow runs them: the command line, on a fresh clone each time.
import { expect, onTestFinished, test } from "vitest";
import { daily, task } from "../support/brain";
import { cli } from "../support/cli";
import { startLoopback } from "../support/loopback";
import { CLAY, FACTS, GLAZE, hosted, KILN, reply } from "./support";

async function schedule(files, extra = {}) {
  const remote = await hosted({ ...files, ".sleep-cycle/config.json": '{ "minSessions": 0 }' });
  const model = await startLoopback(reply);
  onTestFinished(() => model.close());
  const env = { ...remote.env, ANTHROPIC_API_KEY: "test", ANTHROPIC_BASE_URL: model.url, ...extra };
  const cycle = async (now: string, flags: string[] = []) => {
    const { root } = remote.clone({}, ["--depth", "1"]);
    const before = model.requests.length;
    const run = await cli(root, ["run", "--if-due", "--json", "--now", now, ...flags], { env });
    expect(run.code, run.stderr + run.stdout).toBe(0);
    const pr = await cli(root, ["pr", "--json", "--now", now], { env });
    expect(pr.code, pr.stderr).toBe(0);
    const read = run.json.read.map(({ source }) => source);
    return {
      run: run.json,
      pr: pr.json,
      read,
      calls: model.requests.slice(before).map(({ system }) => system.slice(0, 80)),
    };
  };
  return { ...remote, cycle };
}

const ids = ({ pr }) => pr.commits.map(({ id }) => id);

test("left open: later cycles add to the pull request, on top of its text, and pay for nothing twice", async () => {
  const { hub, cycle, write } = await schedule(KILN);
  const first = await cycle("2026-12-01T03:17Z");
  expect(first.pr).toMatchObject({ branch: "sleep/consolidation-2026-12-01-0317", number: 1, left: [] });

  const early = await cycle("2026-12-01T07:17Z");
  expect([early.run.ran, early.calls, ids(early)]).toEqual([false, [], []]);

  const again = daily("2026-11-09", FACTS.kilnAgain);
  write(again);
  const second = await cycle("2026-12-02T03:17Z");
  expect(second.read).toEqual(Object.keys(again));
  expect(second.pr).toMatchObject({ number: 1, left: [], commits: [{ kind: "note" }] });

  const third = await cycle("2026-12-03T03:17Z");
  expect([third.run.ran, third.calls, third.run.proposed]).toEqual([true, [], 0]);
  expect(hub.pulls).toHaveLength(1);
  for (const fact of [FACTS.kiln, FACTS.kilnAgain]) expect(hub.pulls[0].body).toContain(fact);
  expect(hub.pulls[0].body.match(/UTC: succeeded/g)).toHaveLength(3);
  hub.merge(1);
  const holding = (fact: string) => hub.git("grep", "-lF", fact, "main", "--", "knowledge");
  expect(holding(FACTS.kiln)).toBe(holding(FACTS.kilnAgain));
});

test.each([false, true])("merged (squash: %s): the next cycles start afresh and repeat nothing", async (squash) => {
  const { hub, cycle, write } = await schedule(KILN);
  await cycle("2026-12-01T03:17Z");
  hub.merge(1, { squash });
  const second = await cycle("2026-12-02T03:17Z");
  expect([second.run.ran, second.calls]).toEqual([true, []]);
  expect(second.pr.commits.filter(({ kind }) => kind === "note")).toEqual([]);
  write(CLAY);
  const third = await cycle("2026-12-03T03:17Z");
  expect(third.read).toEqual(Object.keys(CLAY));
  expect(third.pr.number).toBe(2);
  expect(hub.pulls[1].body).not.toContain(FACTS.kiln);
});

test("closed, with its branch deleted: it counts as rejected, and main comes to know that", async () => {
  const { hub, cycle, write, clone } = await schedule(KILN);
  const first = await cycle("2026-12-01T03:17Z");
  hub.close(1);
  const second = await cycle("2026-12-02T03:17Z");
  expect([second.run.ran, second.calls, second.run.proposed, second.pr.number]).toEqual([true, [], 0, null]);
  write(CLAY);
  const third = await cycle("2026-12-03T03:17Z");
  expect(third.read).toEqual(Object.keys(CLAY));
  hub.merge(2);

  const decision = hub.git("grep", "-h", "verdict", "main", "--", `.sleep-cycle/decisions/${ids(first)[0]}.*`);
  expect(decision).toBe('"verdict": "rejected",');
  expect(hub.git("ls-tree", "-r", "--name-only", "main")).not.toMatch(/kiln/);
  const offline = clone({}, ["--single-branch"]);
  expect((await offline.engine.candidates()).map(({ source }) => source)).toEqual([]);
});

test("a cycle that finds nothing opens no pull request, and is not paid for again", async () => {
  const { hub, cycle } = await schedule(daily("2026-11-02", "Swept the floor and went home early."));
  expect((await cycle("2026-12-01T03:17Z")).calls).not.toEqual([]);
  expect((await cycle("2026-12-02T03:17Z")).calls).toEqual([]);
  expect(hub.pulls).toEqual([]);
});

test("mechanical kinds go to main and knowledge to the pull request; another clone can undo them", async () => {
  const tasks = {
    ...task("e1", "Kiln repairs", { type: "epic" }),
    ...task("t0", "Kiln repairs: order bricks", { parent: "e1" }),
    ...task("t1", "Kiln repairs: replace bricks", { refile: true }),
  };
  const environment = { SLEEP_CYCLE_AUTO: "refile", SLEEP_CYCLE_TRUST: "3" };
  const { hub, cycle, clone } = await schedule({ ...KILN, ...GLAZE, ...tasks }, environment);
  const first = await cycle("2026-12-25T03:17Z", ["--commit", "--pull", "--push"]);
  expect(first.run.accepted).toMatchObject([{ automatic: "rule", files: ["tasks/t1.md"] }]);
  expect(first.pr.commits.filter(({ kind }) => kind === "note")).toHaveLength(2);
  expect(hub.git("ls-tree", "-r", "--name-only", "main")).not.toContain("knowledge/");
  expect(hub.git("show", "main:tasks/t1.md")).toContain("parent:");
  // The refiled task was left alone by the other phases until now, so only the third cycle is free.
  expect((await cycle("2026-12-26T03:17Z", ["--commit", "--pull", "--push"])).read).toEqual([]);
  expect((await cycle("2026-12-27T03:17Z", ["--commit", "--pull", "--push"])).calls).toEqual([]);

  const laptop = clone({ automation: { mechanical: ["refile"] } });
  const { id, title } = first.run.accepted[0];
  expect(await laptop.engine.history()).toMatchObject([{ id, title, automatic: "rule" }]);
  expect(await laptop.engine.undo({ ids: [id] })).toMatchObject([{ status: "undone" }]);
  expect(laptop.read("tasks/t1.md")).toBe(tasks["tasks/t1.md"]);
  expect(await laptop.engine.run({ only: ["refile"] })).toMatchObject({ proposed: 1, accepted: [] });
});
