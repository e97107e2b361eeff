// A cause that makes several phases fail is told once, in each account of the cycle.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { daily, exampleBrain, makeBrain } from "../support/brain";
import { cli } from "../support/cli";
import { startLoopback } from "../support/loopback";
import { scriptedModel } from "../support/scripted-model";

const times = (text: string, part: string) => text.split(part).length - 1;

it.each([
  { status: 401, cause: "rejected the API key", kind: "setup" },
  { status: 500, cause: "had an internal error", kind: "busy" },
])("tells once that a server $cause, though each error has an id of its own", async ({ status, cause, kind }) => {
  let id = 0;
  const server = await startLoopback(() => ({ status, message: `Request ${id++} went wrong.` }));
  onTestFinished(server.close);
  const brain = exampleBrain();
  const env = { ANTHROPIC_BASE_URL: server.url };
  const { code, stdout } = await cli(brain.root, ["run", "--model", "small"], { env });
  expect(code).toBe(1);
  expect(times(stdout, "✗")).toBeGreaterThan(1);
  expect(times(stdout, cause)).toBe(1);
  expect(stdout).toMatch(new RegExp(`^Failed\n  127.0.0.1:\\d+ ${cause}`, "m"));

  const folder = ".sleep-cycle/local/journal";
  const [json, page] = readdirSync(join(brain.root, folder)).map((name) => brain.read(`${folder}/${name}`));
  expect(times(page, cause)).toBe(1);
  const { failures, phases } = JSON.parse(json);
  const failed = phases.filter((phase) => phase.status === "failed");
  expect(failures).toEqual([{ kind, message: expect.stringContaining(cause), phases: failed.map(({ name }) => name) }]);
  for (const { reason } of failed) expect(reason).toMatch(new RegExp(`^127.0.0.1:\\d+ ${cause}`));
});

it("keeps two causes apart, and does not call a failed cycle one with nothing new", async () => {
  const brain = makeBrain(daily("2026-02-10", "The dye bath must stay under eighty degrees, or the wool felts."));
  const model = scriptedModel(() => ({ text: "Gladly!" }));
  const { id, failures } = await brain.engine.run({ only: ["mine", "consolidate"], model });
  expect(failures).toMatchObject([{ kind: "bad-answer", phases: ["consolidate"] }]);
  expect(brain.read(`.sleep-cycle/local/journal/${id}.md`)).not.toContain("Nothing new");

  const engine = brain.open({ transcriptFolders: [brain.root] });
  const both = await engine.run({ only: ["mine", "consolidate"], session: "absent", model });
  expect(both.failures.map(({ phases }) => phases)).toEqual([["mine"], ["consolidate"]]);
});
