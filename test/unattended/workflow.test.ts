import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { WORKFLOW_PATH, workflowText, workflowTitle } from "../../src/review/state/workflow-file";
import { brainAt, makeBrain, scratchFolder } from "../support/brain";
import { cli } from "../support/cli";
import { committedBrain, enqueue, KILN } from "./support";

const { interceptWrites } = createRequire(import.meta.url)("../support/fault.cjs");
const URL = "https://example.invalid/ada/sleep-cycle.git";
const actionlint = process.env.SLEEP_CYCLE_ACTIONLINT || "actionlint";

test("it is proposed as a diff, accepted by its id, replaced and undone", async () => {
  const brain = committedBrain(KILN);
  const before = brain.snapshot();
  const { id } = (await cli(brain.root, ["workflow", URL, "--json"])).json;
  expect((await cli(brain.root, ["show", id])).stdout).toContain(`+++ b/${WORKFLOW_PATH}`);
  await brain.open({ automation: { trust: 4, mechanical: ["index"] } }).run({ only: ["health"] });
  expect(await brain.engine.accept("all")).toMatchObject([{ status: "skipped" }]);
  expect((await brain.engine.pullRequest({ push: false })).left).toMatchObject([{ id }]);
  expect(brain.snapshot()).toEqual(before);

  await brain.engine.accept([id]);
  expect(brain.read(WORKFLOW_PATH)).toBe(workflowText(URL));
  await expect(brain.engine.proposeWorkflow(URL)).rejects.toThrow("installed already");
  await brain.engine.accept([(await brain.engine.proposeWorkflow(`${URL}#v2`)).id]);
  expect(brain.read(WORKFLOW_PATH)).toContain('SOURCE_REF: "v2"');
  await brain.engine.undo("all");
  expect(brain.snapshot()).toEqual(before);
});

test.each(["accept", "undo"])("an interrupted %s of it is whole or not at all", async (verb) => {
  let step = 0;
  for (let struck = true; struck; ) {
    const brain = makeBrain();
    const { id } = await brain.engine.proposeWorkflow(URL);
    if (verb === "undo") await brain.engine.accept([id]);
    [struck, step] = [false, step + 1];
    const restore = interceptWrites((at) => {
      struck ||= at >= step;
      if (struck) throw new Error("The disk is gone");
    });
    const work = verb === "accept" ? brain.engine.accept([id]) : brain.engine.undo("last");
    await work.catch((error) => expect(error.message).toBe("The disk is gone")).finally(restore);
    const found = [(await brain.engine.queue()).length, (await brain.engine.history()).length];
    expect(found, `step ${step}`).toEqual(brain.has(WORKFLOW_PATH) ? [0, 1] : [1, 0]);
    expect(brain.notices.join()).not.toContain("damaged");
  }
  expect(step).toBeGreaterThan(15);
});

test("a planted journal does not install it", async () => {
  const journal = { version: 1, writes: [{ path: WORKFLOW_PATH, before: workflowText(URL) }] };
  const brain = makeBrain({ ".sleep-cycle/local/transaction.json": JSON.stringify(journal) });
  await brain.engine.queue();
  expect([brain.has(".github"), brain.has(".sleep-cycle/local/transaction.json")]).toEqual([false, false]);
});

test("it passes actionlint", ({ skip }) => {
  skip(!!spawnSync(actionlint, ["-version"]).error, "actionlint is not on PATH or in SLEEP_CYCLE_ACTIONLINT");
  const cwd = scratchFolder({ [WORKFLOW_PATH]: workflowText(`${URL}#v1.0`) });
  expect(spawnSync(actionlint, [WORKFLOW_PATH], { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
});

test.skipIf(process.platform === "win32")("its script hands inputs to the command as they are", () => {
  const workflow = parse(workflowText(URL));
  const { steps } = workflow.jobs.cycle;
  for (const { run = "" } of steps) expect(run).not.toContain("${{");
  const temp = brainAt(
    scratchFolder({ "sleep-cycle/dist/cli.js": "console.log(JSON.stringify(process.argv.slice(2)))" }),
  );
  const FOCUS = `"; echo $(echo no) 'x`;
  const env = { PATH: process.env.PATH, RUNNER_TEMP: temp.root, GITHUB_STEP_SUMMARY: join(temp.root, "summary") };
  const script = steps.find(({ name }) => name === "Run a cycle").run;
  const run = (more) => spawnSync("bash", ["-eo", "pipefail", "-c", script], { env: { ...env, ...more } });
  run({ GITHUB_EVENT_NAME: "schedule" });
  run({ GITHUB_EVENT_NAME: "workflow_dispatch", FOCUS, BATCH_LIMIT: "7" });
  const lines = temp.read("summary").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual([
    ["run", "--if-due"],
    ["run", `--focus=${FOCUS}`, "--set=maintainChanges=7"],
  ]);
});

test.each([`${URL}"\n`, "https://a:secret@example.invalid/x", `${URL}#--upload-pack`, "git@example.invalid:a/b", ""])(
  "the address %j is refused",
  (source) => expect(makeBrain().engine.proposeWorkflow(source)).rejects.toThrow("https://host/path"),
);

test.each([
  ["other text", WORKFLOW_PATH, `${workflowText(URL)}      - run: echo more\n`],
  ["another address than its title shows", WORKFLOW_PATH, workflowText("https://other.invalid/x")],
  ["another path", ".github/workflows/other.yml", workflowText(URL)],
])("a queue file with %s writes nothing", async (_name, path, text) => {
  const brain = makeBrain(KILN);
  enqueue(brain, "index-00000001", {
    title: workflowTitle(URL),
    phase: "workflow",
    operations: [{ op: "create", path, text }],
  });
  expect(await brain.engine.accept(["index-00000001"])).toMatchObject([{ status: "refused" }]);
  expect(brain.has(".github")).toBe(false);
});

test("an edited workflow, a linked .github and a brain below the top are left alone", async () => {
  await expect(makeBrain({ [WORKFLOW_PATH]: "name: Mine\n" }).engine.proposeWorkflow(URL)).rejects.toThrow("differs");
  const linked = makeBrain();
  mkdirSync(join(linked.root, "elsewhere"));
  symlinkSync(join(linked.root, "elsewhere"), join(linked.root, ".github"), "junction");
  await expect(linked.engine.proposeWorkflow(URL)).rejects.toThrow(WORKFLOW_PATH);
  const top = committedBrain({ "vault/a.md": "# A\n" });
  await expect(brainAt(join(top.root, "vault")).engine.proposeWorkflow(URL)).rejects.toThrow("--print");
});

test.skipIf(process.platform === "win32")("it fetches its source by a short hash, a whole one or a branch", () => {
  const source = makeBrain({ "version.md": "First" });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "First"], ["branch", "2026"]]) source.git(args);
  const hash = source.git(["rev-parse", "HEAD"]).trim();
  source.git(["commit", "--allow-empty", "-m", "Second"]);
  for (const ref of [hash.slice(0, 7), hash, "2026"]) {
    const steps = /git init[\s\S]*?(?=npm ci)/.exec(workflowText(`${URL}#${ref}`))[0];
    const env = { ...process.env, RUNNER_TEMP: makeBrain().root, SOURCE_URL: source.root, SOURCE_REF: ref };
    const { stdout } = spawnSync("bash", ["-ec", `${steps}git rev-parse HEAD`], { env, encoding: "utf8" });
    expect(stdout.trim()).toBe(hash);
  }
});
