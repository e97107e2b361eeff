import { utimesSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { daily, makeBrain, scratchFolder } from "../support/brain";
import { cli } from "../support/cli";
import { startLoopback } from "../support/loopback";
import { scriptedModel } from "../support/scripted-model";
import { at, committedBrain, GLAZE, KILN, ONLY, reader, reply } from "./support";

const days = (from: number, count: number) =>
  Object.assign({}, ...Array.from({ length: count }, (_, day) => daily(`2026-10-${from + day}`, "Swept the floor.")));

test("a scheduled cycle needs both the hours and the new episodes, and a manual one neither", async () => {
  const brain = makeBrain(days(10, 4));
  const model = reader();
  const run = (time: string, ifDue = true) => brain.open(at(time)).run({ ifDue, model, only: ONLY });
  const add = (files) => Object.entries(files).map(([path, text]) => brain.write(path, text as string));

  expect(await run("2026-12-01T00:00Z")).toMatchObject({
    ran: false,
    reason: "There are 4 new episodes, and minSessions is 5.",
  });
  expect(model.requests).toEqual([]);
  add(days(14, 1));
  expect((await run("2026-12-01T00:00Z")).ran).toBe(true);
  add(days(15, 5));
  expect((await run("2026-12-01T23:59Z")).reason).toBe(
    "The last successful cycle was 23 hours ago, and minHours is 24.",
  );
  expect((await run("2026-12-02T00:00Z")).ran).toBe(true);

  for (const path of Object.keys(days(10, 10))) utimesSync(join(brain.root, path), 2e9, 2e9);
  expect(await brain.engine.due()).toEqual({ due: false, reason: "There are 0 new episodes, and minSessions is 5." });
  expect((await run("2026-12-02T00:01Z", false)).ran).toBe(true);
});

test("zero turns a gate off, and a success dated by a wrong clock holds nothing up", async () => {
  const brain = makeBrain(KILN, { settings: { minSessions: 0 } });
  await brain.open(at("2031-01-01")).run({ only: ["health"] });
  expect((await brain.engine.run({ ifDue: true, only: ["health"] })).ran).toBe(true);
  expect((await brain.engine.due()).due).toBe(false);
  expect((await brain.open({ settings: { minSessions: 0, minHours: 0 } }).due()).due).toBe(true);
});

test("transcripts and episodes count together", async () => {
  const session = (id: string) =>
    `${JSON.stringify({ type: "user", sessionId: id, uuid: id, timestamp: "2026-12-01T10:00:00Z", message: { role: "user", content: "Hello there." } })}\n`;
  const folder = scratchFolder({ "one.jsonl": session("one"), "two.jsonl": session("two") });
  const brain = makeBrain(days(10, 2), { transcriptFolders: [folder], settings: { minHours: 0 } });
  expect((await brain.engine.due()).reason).toBe(
    "There are 2 new transcripts and 2 new episodes, and minSessions is 5.",
  );
  const { gates } = await brain.engine.orientation({ hasModel: false, isScheduled: true });
  expect(gates.waitsFor).toBe("1 more source");
  await brain.engine.run({ only: ONLY });
  expect((await brain.engine.due()).reason).toBe("There are 0 new transcripts, and minSessions is 5.");
  for (const [path, text] of Object.entries<string>(days(20, 5))) brain.write(path, text);
  expect((await brain.engine.due()).due).toBe(true);
});

test("a failed cycle is no success", async () => {
  const brain = makeBrain({ ...KILN, ...GLAZE }, { settings: { minSessions: 2 } });
  const model = scriptedModel(() => ({ status: 401, message: "No key" }));
  expect((await brain.engine.run({ ifDue: true, model, only: ONLY })).phases[0].status).toBe("failed");
  expect((await brain.engine.due()).due).toBe(true);
});

test.each(["commit", "push"])("a cycle whose %s fails is no success, and the next one is", async (step) => {
  const settings = { minSessions: 1 };
  const brain = committedBrain(KILN, { settings, automation: { commit: true, push: true } });
  const remote = scratchFolder();
  brain.git(["init", "-q", "--bare", remote]);
  brain.git(["config", "user.name", "Potter"]);
  brain.git(["config", "user.email", "potter@example.invalid"]);
  brain.git(["remote", "add", "origin", remote]);
  brain.git(["push", "-q", "-u", "origin", "main"]);
  if (step === "commit") brain.write(".git/index.lock", "");
  else brain.git(["remote", "set-url", "origin", join(remote, "gone")]);
  expect((await brain.engine.run({ ifDue: true })).failures).toMatchObject([{ phases: ["sync"] }]);
  expect((await brain.engine.cycles())[0].succeeded).toBe(false);
  expect((await brain.engine.orientation({ hasModel: false })).next.why).toContain("The last cycle failed");

  if (step === "commit") brain.remove(".git/index.lock");
  else brain.git(["remote", "set-url", "origin", remote]);
  expect(await brain.engine.run({ ifDue: true })).toMatchObject({ ran: true });
  expect((await brain.engine.due()).due).toBe(false);
  expect(brain.git(["status", "--porcelain", "--branch"]).trim()).toBe("## main...origin/main");
});

test("two scheduled cycles started at once give one run, over a dead owner's lock", async () => {
  const brain = makeBrain({
    ...KILN,
    ".sleep-cycle/local/cycle.lock": JSON.stringify({ version: 1, pid: 2 ** 22 + 1, host: hostname() }),
  });
  const model = await startLoopback(reply);
  const env = { ANTHROPIC_API_KEY: "test", ANTHROPIC_BASE_URL: model.url };
  const args = ["run", "--if-due", "--set", "minSessions=1", "--only", "consolidate"];
  const runs = await Promise.all([1, 2].map(() => cli(brain.root, [...args, "--json"], { env })));
  const third = await cli(brain.root, args, { env });
  await model.close();
  for (const { code, stderr } of runs) expect(code, stderr).toBe(0);
  expect(runs.map(({ json }) => json.ran).sort()).toEqual([false, true]);
  expect(model.requests).toHaveLength(1);
  expect(third).toMatchObject({ code: 0, stdout: expect.stringContaining("Not due. The last successful cycle") });
});
