import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { daily, makeBrain, scratchFolder, task } from "../support/brain";
import { cli } from "../support/cli";
import { deciding, many, pick, run } from "./support";

const OLD = { created: "2026-07-01", modified: "2026-07-01" };
const insurance = task("kiln-12", "Renew the kiln insurance", OLD);

test.each([
  ["Renewed the kiln insurance today.", "complete"],
  ["- [x] [[kiln-12]]", "complete"],
  ["I have not renewed the kiln insurance.", "question"],
  ["Will get the kiln insurance renewed on Friday.", "question"],
  ["- [ ] Renew the kiln insurance", "question"],
  ["Is the kiln insurance renewed?", "question"],
  ["Finished the slides, then looked at [[kiln-12]].", "question"],
  ["Closed kiln-123.", "question"],
  ["Renewed the kiln insurance. Reopened kiln-12.", "question"],
  ["Renewed the kiln insurance.\n\nReopened kiln-123 plus kiln-12.", "question"],
])("a later note saying “%s” gives a %s", async (text, kind) => {
  const { queue, kinds } = await run(makeBrain({ ...insurance, ...daily("2026-08-01", text) }), "verify-stale");
  expect(kinds).toEqual([kind]);
  if (kind === "complete") expect(queue[0].evidence[0].quote).toBe(text);
});

test("an earlier note shows nothing, and a young task is left alone", async () => {
  const brain = makeBrain({
    ...insurance,
    ...task("young", "Sweep up"),
    ...daily("2025-08-01", "Renewed the kiln insurance."),
  });
  expect((await run(brain, "verify-stale")).queue).toMatchObject([{ kind: "question", files: ["tasks/kiln-12.md"] }]);
});

test("a finished task in the same words shows nothing", async () => {
  const lastYear = task(
    "van",
    "Van papers",
    { status: "done", modified: "2026-08-01" },
    "Renewed the insurance of the kiln van.",
  );
  expect((await run(makeBrain({ ...insurance, ...lastYear }), "verify-stale")).kinds).toEqual(["question"]);
});

test("commits count, in the brain and in listed repositories, but filing a task does not", async () => {
  const code = makeBrain();
  const brain = makeBrain(
    { ...insurance, ...task("b", "Add retries to the uploader", OLD), ...task("c", "Paint the shed door", OLD) },
    { connections: { repositories: [code.root] } },
  );
  for (const [where, message] of [
    [code, "Add retries to the uploader"],
    [brain, "Closes kiln-12"],
    [brain, "New task: Paint the shed door"],
  ] as const) {
    where.git(["init", "-q"]);
    where.git(["commit", "--allow-empty", "-m", message], { GIT_AUTHOR_DATE: "2026-09-01T12:00:00" });
  }
  const { queue } = await run(brain, "verify-stale");
  expect(queue.map(({ evidence }) => evidence[0]?.quote)).toEqual([
    "Add retries to the uploader",
    "Closes kiln-12",
    undefined,
  ]);
});

test.each([
  ["docs(kiln-12): describe how the parser resolves virtual methods", {}],
  ["Closes kiln-12", task("other", "Sweep the yard", { id: "kiln-12", status: "done" })],
])("a commit that only shares a task's number is no evidence: %s", async (message, more) => {
  const brain = makeBrain({ ...insurance, ...more });
  brain.git(["init", "-q"]);
  brain.git(["commit", "--allow-empty", "-m", message], { GIT_AUTHOR_DATE: "2026-09-01T12:00:00" });
  const { queue, kinds } = await run(brain, "verify-stale");
  expect(kinds).toEqual(["question"]);
  expect(JSON.stringify(queue)).not.toContain(message);
});

test("a deadline long past offers to drop only a task with no activity", async () => {
  const due = { ...OLD, due: "2026-08-01" };
  const brain = makeBrain({
    ...task("a", "Enter the fair", due, "Body."),
    ...task("b", "Send the form", { ...due, modified: "2026-11-01" }),
  });
  const { queue } = await run(brain, "verify-stale");
  expect(queue).toMatchObject([{ kind: "question", files: ["tasks/a.md"] }]);
  const overdue = queue.filter(({ reason }) => /no activity/.test(reason));
  expect(overdue).toMatchObject([{ title: "Drop the overdue task “Enter the fair”?" }]);
  await brain.engine.choose(overdue[0].id, 0);
  await brain.engine.accept("all");
  expect(brain.read("tasks/a.md")).toMatch(/status: cancelled.*archive_reason: .*---\n\nBody.\n$/s);
});

test("old tasks make one question at a time, and none is asked about twice", async () => {
  const brain = makeBrain(many(30, (at) => task(`t${at}`, `Chore ${at}`, OLD)));
  const [first] = (await run(brain, "verify-stale")).queue;
  expect(first.files).toHaveLength(5);
  await brain.engine.accept([(await pick(brain, first, /Archive/)).id]);
  expect((await run(brain, "verify-stale")).queue.map(({ id }) => id)).toEqual([first.id]);
  await pick(brain, first, /Leave/);
  const [second] = (await run(brain, "verify-stale")).queue;
  expect(second.files).toHaveLength(5);
  expect(second.files.filter((path) => first.files.includes(path))).toEqual([]);
});

test.each([
  [1, "complete"],
  [7, "question"],
])("the model picks passage %i: a %s, and no second call", async (option, kind) => {
  const brain = makeBrain({ ...insurance, ...daily("2026-08-01", "The new kiln insurance papers arrived.") });
  const model = deciding(() => ({ verdict: "done", option }));
  await run(brain, "verify-stale", { model });
  expect((await run(brain, "verify-stale", { model })).kinds).toEqual([kind]);
  expect(model.requests).toHaveLength(1);
});

function withServer(mode: string, more = {}, tool: string[] = []) {
  const log = join(scratchFolder(), "log");
  const server = {
    command: process.execPath,
    args: [join(import.meta.dirname, "mail-server.mjs"), mode, log, ...tool],
  };
  const files = {
    ...insurance,
    ...task("meet", "Meet the clay supplier", OLD),
    ...task("visit", "Visit the glaze factory", OLD),
    ...task("secret", "See the zebra doctor", { ...OLD, private: true }),
  };
  const logged = () =>
    existsSync(log)
      ? readFileSync(log, "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
  return { server, logged, brain: makeBrain(files, { connections: { mcpServers: [server], ...more } }) };
}

test("mail and calendar give evidence, through the two named tools alone", async () => {
  const { brain, logged } = withServer("ok");
  const { queue } = await run(brain, "verify-stale");
  expect(queue.map(({ evidence }) => evidence[0]?.quote)).toEqual([
    "2026-09-01 Meet the clay supplier",
    "We have renewed the kiln insurance.",
    undefined,
  ]);
  expect(new Set(logged().flatMap(({ name }) => name ?? []))).toEqual(
    new Set(["messages_search", "calendar_list_events"]),
  );
  expect(JSON.stringify(logged())).not.toContain("zebra");
}, 30_000);

test.each(["hang-start", "hang-call", "error"])(
  "a server that fails by %s is stopped, and tasks are only flagged",
  async (mode) => {
    const { brain, logged } = withServer(mode, { mcpSeconds: 3 });
    brain.write("daily/20260801-daily.md", "Renewed the kiln insurance.");
    const { queue } = await run(brain, "verify-stale");
    expect(queue).toMatchObject([{ kind: "question", flags: [expect.stringMatching(/timed out|Signed out/)] }]);
    await expect
      .poll(
        () => {
          try {
            return process.kill(logged()[0].pid, 0);
          } catch {
            return false;
          }
        },
        { timeout: 8000 },
      )
      .toBe(false);
  },
  30_000,
);

test("a missing program or repository only flags", async () => {
  const connections = { mcpServers: [{ command: join(scratchFolder(), "absent") }], repositories: [scratchFolder()] };
  expect((await run(makeBrain(insurance, { connections }), "verify-stale")).queue[0].flags).toHaveLength(2);
});

test("the command line takes a server and a tool's name; CI and a dry run start none", async () => {
  const { brain, server, logged } = withServer("ok", {}, ["find_mail"]);
  const args = ["run", "--json", "--focus", "staleness only", "--mail-tool", "find_mail"];
  const env = { SLEEP_CYCLE_MCP_SERVER: [server.command, ...server.args].map((word) => `"${word}"`).join(" ") };
  await cli(brain.root, [...args, "--dry-run"], { env });
  const onCi = (await cli(brain.root, args, { env: { ...env, CI: "true" } })).json;
  expect(onCi.proposals.map(({ kind }) => kind)).toEqual(["question"]);
  expect(onCi.phases.find(({ name }) => name === "dedupe").status).toBe("skipped");
  expect(logged()).toEqual([]);
  expect((await cli(brain.root, args, { env })).json.proposals.map(({ kind }) => kind)).toEqual([
    "complete",
    "complete",
  ]);
}, 60_000);
