import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { emptyAnswer } from "../support/answers";
import { daily, exampleBrain, makeBrain, scratchFolder, TODAY, task } from "../support/brain";
import { cli } from "../support/cli";
import { startLoopback } from "../support/loopback";

const METRICS =
  "flat_tasks disconnected_epics projects_without_goal_linkage orphan_count stale_count wrong_parent_count broken_links parent_cycles".split(
    " ",
  );
const figures = Object.fromEntries(["notes", "score", ...METRICS].map((name) => [name, expect.any(Number)]));

test("health, run, queue, accept, reject, undo and search give the documented JSON", async () => {
  const brain = exampleBrain();
  const before = brain.snapshot();
  const json = async (...args) => {
    const result = await cli(brain.root, [...args, "--json"]);
    expect(result.code, result.stderr).toBe(0);
    return result.json;
  };
  expect(await json("health")).toMatchObject({ ...figures, problems: [] });
  const report = await json("run");
  expect(report).toMatchObject({ ran: true, before: figures, projected: figures, usage: { calls: 0 } });
  expect(report.phases[0]).toMatchObject({ name: "health", status: "done", reason: expect.any(String) });
  const queue = await json("queue");
  expect(queue).toHaveLength(report.proposed);
  expect(queue[0]).toMatchObject({
    id: expect.any(String),
    kind: "note",
    title: expect.any(String),
    files: [expect.any(String)],
  });
  for (const { source, quote } of queue[0].evidence) expect(brain.read(source)).toContain(quote);
  expect(await json("reject", queue[0].id, "--reason", "trivial")).toMatchObject([{ status: "rejected" }]);
  expect((await json("accept", "--all")).map(({ status }) => status)).toContain("accepted");
  expect(await json("undo")).toHaveLength(1);
  await json("undo", "--all");
  expect(brain.snapshot()).toEqual(before);
  expect((await json("search", "radiation shields"))[0]).toMatchObject({
    path: expect.stringContaining("radiation-shields"),
    score: expect.any(Number),
  });
});

test("`show` gives a diff that git applies to the same bytes as `accept`", async () => {
  const files = {
    ...daily("2026-03-02", "- Decision: glaze only on Tuesdays"),
    ...task("epic", "Kiln repair", { type: "epic" }),
    "tasks/a 🔥 task.md": '\uFEFF---\r\ntitle: "Kiln repair: order bricks"\r\n---\r\nNo final newline',
  };
  const [ours, gits] = [makeBrain(files), makeBrain(files)];
  await ours.engine.run({ only: ["consolidate", "maintain"] });
  const ids = (await ours.engine.queue()).filter(({ kind }) => kind !== "question").map(({ id }) => id);
  expect(ids).toHaveLength(2);
  for (const id of ids) {
    const patch = join(scratchFolder(), "patch");
    writeFileSync(patch, (await cli(ours.root, ["show", id])).stdout);
    gits.git(["apply", patch]);
    await cli(ours.root, ["accept", id]);
  }
  expect(gits.snapshot()).toEqual(ours.snapshot());
});

test("a cycle runs through the Anthropic SDK when a key is set", async () => {
  const source = "daily/20260302-daily.md";
  const quote = "The kiln needs nine hours to cool.";
  const claims = [{ source, quote, text: quote, topic: "Kiln cooling", consumer: "Firing days", inferred: false }];
  const server = await startLoopback((request) => ({
    answer: request.prompt.includes("<source id=") ? { claims } : emptyAnswer(request),
  }));
  onTestFinished(() => server.close());
  const brain = makeBrain(daily("2026-03-02", quote));
  const env = { ANTHROPIC_API_KEY: "test-key", ANTHROPIC_BASE_URL: server.url };
  expect((await cli(brain.root, ["run", "--model", "none"], { env })).code).toBe(0);
  expect(server.requests).toEqual([]);
  expect((await cli(brain.root, ["run", "--only", "consolidate", "--json"], { env })).json).toMatchObject({
    proposed: 1,
    usage: { calls: 1 },
  });
  expect(server.requests[0].headers.authorization).toBe("Bearer test-key");
  await cli(brain.root, ["accept", "--all"]);
  expect(brain.read(source)).toContain(`consolidated: ${TODAY}\n`);
  expect(brain.read("knowledge/kiln-cooling/kiln-cooling.md")).toContain(`> > ${quote}`);
});

test.each([
  [["--help"], 0, ""],
  [["run"], 0, "Running with none"],
  [["frobnicate"], 2, "unknown command"],
  [["accept"], 2, "either ids or --all"],
  [["run", "--only", "nap"], 2, 'no phase "nap"'],
  [["health", "--now", "2026-02-31"], 2, "must be a date"],
  [["run", "--note", "nope.md"], 1, "no note nope.md"],
  [["show", "note-0"], 1, "No pending proposal"],
  [["health", "--brain", "no/such/folder"], 1, "is not a folder"],
  [["run", "--model", "some-model"], 1, "needs ANTHROPIC_API_KEY"],
])("%j exits with %i", async (args, code, message) => {
  expect(await cli(makeBrain().root, args)).toMatchObject({ code, stderr: expect.stringContaining(message) });
});

test("a note's text cannot drive the terminal", async () => {
  const brain = makeBrain({ "a.md": "# Kiln \x1b[2J\x1b]8;;x\x07 log\n" });
  expect((await cli(brain.root, ["search", "kiln"])).stdout).toMatch(/^[^\p{Cc}]*Kiln[^\p{Cc}]*\n$/u);
});

test("show and accept warn of a quotation that was altered in the editor", async () => {
  const brain = makeBrain(daily("2026-03-02", "- Decision: glaze only on Tuesdays"));
  await brain.engine.run({ only: ["consolidate"] });
  const [{ id }] = await brain.engine.queue();
  const [{ path, after }] = (await brain.engine.show(id)).changes;
  await brain.engine.edit(id, path, after.replaceAll("on Tuesdays", "on Fridays"));
  for (const args of [
    ["show", id],
    ["accept", "--all"],
  ])
    expect(await cli(brain.root, args)).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/not found in .*Fridays/),
    });
  expect(brain.read(path)).toContain("on Fridays");
});

test("an empty value, as from an unset variable, never widens a command", async () => {
  const brain = makeBrain(daily("2026-03-02", "- Decision: glaze only on Tuesdays"));
  await brain.engine.run({ only: ["consolidate"] });
  const [{ id }] = await brain.engine.accept("all");
  for (const args of [
    ["undo", "--cycle"],
    ["accept", id, "--revision"],
    ["run", "--session"],
  ])
    expect((await cli(brain.root, [...args, ""])).code, args.join(" ")).toBe(2);
  await expect(brain.engine.undo({ ids: [""] })).rejects.toThrow("No decision");
  expect(await brain.engine.history()).toMatchObject([{ id }]);
});
