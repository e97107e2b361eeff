import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { brainAt, makeBrain } from "../support/brain";
import { commitAll, committedBrain, FACTS, GLAZE, hosted, KILN, ONLY, reader } from "./support";

const COMMIT = { automation: { commit: true } };
const SYNC = { automation: { commit: true, pull: true, push: true } };
const [KILN_DAY] = Object.keys(KILN);
const lastFiles = (brain) => brain.git(["show", "--name-only", "--format="]).trim().split("\n");

test.each(["", "notes [x]/"])(
  "a commit lists what was accepted and holds no other work (brain in '%s')",
  async (sub) => {
    const files = Object.entries({ ...KILN, ...GLAZE, "staged.md": "a\n", "dirty.md": "a\n" });
    const top = committedBrain(Object.fromEntries(files.map(([path, text]) => [sub + path, text])));
    const brain = brainAt(join(top.root, sub), COMMIT);
    for (const path of ["staged.md", "dirty.md", "new.md"]) brain.write(path, "mine\n");
    brain.write(".sleep-cycle/config.json", "{}");
    brain.git(["add", "staged.md"]);
    await brain.engine.run({ model: reader(), only: ONLY });
    const accepted = await brain.engine.accept("all");

    const message = brain.git(["log", "-1", "--format=%B"]);
    expect(message).toContain("Accept 2 Sleep Cycle proposals");
    for (const { id, title } of accepted) expect(message).toContain(`- ${title} (${id})`);
    expect(lastFiles(top).filter((path) => !path.includes(".sleep-cycle/decisions/"))).toEqual(
      accepted.flatMap(({ files }) => files.map((path) => sub + path)).sort(),
    );
    const status = "?? .sleep-cycle/config.json\n?? new.md\n";
    expect(brain.git(["status", "--short"])).toBe(` M dirty.md\nM  staged.md\n${status}`);

    await brain.engine.undo("all");
    expect(brain.git(["log", "-1", "--format=%s"])).toBe("Undo 2 Sleep Cycle proposals\n");
    expect(brain.git(["status", "--short"])).toBe(` M dirty.md\nM  staged.md\n${status}`);
  },
);

test("a file that also holds the user's uncommitted words stays out of the commit", async () => {
  const brain = committedBrain(KILN, COMMIT);
  brain.edit(KILN_DAY, (text) => `${text}\nNot ready to share.\n`);
  await brain.engine.run({ model: reader(), only: ONLY });
  await brain.engine.accept("all");
  expect(brain.git(["log", "-p"])).not.toContain("Not ready");
  expect(brain.notices.join()).toContain(`other uncommitted work: ${KILN_DAY}`);
});

test("a hook that refuses the commit leaves the change accepted and nothing staged", async () => {
  const brain = committedBrain(KILN);
  await brain.engine.run({ model: reader(), only: ONLY });
  brain.write(".git/hooks/pre-commit", "#!/bin/sh\necho no thanks >&2\nexit 1\n");
  chmodSync(join(brain.root, ".git/hooks/pre-commit"), 0o755);
  expect(await brain.open(COMMIT).accept("all")).toMatchObject([{ status: "accepted" }]);
  expect(brain.notices).toEqual(["The change is not committed. git commit failed: no thanks."]);
  expect(brain.git(["diff", "--cached"])).toBe("");
});

test("nothing is committed unasked, whatever the brain's config says, and no git is no fault", async () => {
  const config = JSON.stringify({ commit: true, trust: 4, automation: { commit: true } });
  const brain = committedBrain({ ...KILN, ".sleep-cycle/config.json": config });
  await brain.engine.run({ model: reader(), only: ONLY });
  await brain.engine.accept("all");
  expect(brain.git(["rev-list", "--count", "HEAD"])).toBe("1\n");
  expect((await brain.engine.trust()).level).toBe(1);

  const plain = makeBrain(KILN, SYNC);
  expect((await plain.engine.run({ model: reader(), only: ONLY })).phases.at(-1).status).toBe("done");
  expect(await plain.engine.accept("all")).toMatchObject([{ status: "accepted" }]);
});

test("a cycle reads what it pulled, merges, and pushes its record", async () => {
  const remote = await hosted(KILN);
  const brain = remote.clone(SYNC);
  brain.write("mine.md", "# Mine\n");
  commitAll(brain);
  remote.write(GLAZE);
  const report = await brain.engine.run({ model: reader(), only: ONLY });
  expect(report.proposed).toBe(2);
  expect(report.phases.at(-1).remarks).toEqual(["Pulled.", "Committed the cycle's record.", "Pushed."]);
  expect(remote.hub.git("rev-parse", "main")).toBe(brain.git(["rev-parse", "HEAD"]).trim());
  expect(remote.hub.git("ls-tree", "-r", "--name-only", "main")).not.toContain("local/");
});

test("a conflict and a rejected push are reported, and lose nothing on either side", async () => {
  const remote = await hosted({ ...KILN, "plan.md": "old\n" });
  const brain = remote.clone(SYNC);
  brain.write("plan.md", "ours\n");
  commitAll(brain);
  remote.write({ "plan.md": "theirs\n" });
  const report = await brain.engine.run({ model: reader(), only: ONLY });
  expect(report.phases.at(-1)).toMatchObject({
    name: "sync",
    status: "failed",
    reason: expect.stringMatching(/conflicting changes in plan\.md.*git push failed.*rejected/),
  });
  expect([brain.read("plan.md"), remote.hub.git("show", "main:plan.md")]).toEqual(["ours\n", "theirs"]);
  expect(brain.git(["status", "--short"])).toBe("");
  expect((await brain.engine.queue())[0].evidence[0].quote).toBe(FACTS.kiln);
});
