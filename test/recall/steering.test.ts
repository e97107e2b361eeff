// How recalls steer the next cycle, and how a project's agents are told to use them.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { makeProject } from "../rules/project";
import { emptyAnswer } from "../support/answers";
import { daily, makeBrain, scratchFolder } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { learn, session, stateOf } from "./support";

const WASPS = "Wasps stay out once the entrance is narrowed.";
const long = (day: string, text: string) => daily(day, `${text}\n\n${"Nothing else of note. ".repeat(300)}`);
const files = {
  ...long("2026-03-01", WASPS),
  ...long("2026-04-01", "Bought paint."),
  ...long("2026-05-01", "Sold wax."),
};

async function readBy(brain, phase: string): Promise<string[]> {
  const model = scriptedModel((request) => ({ answer: emptyAnswer(request) }));
  return (await brain.engine.run({ only: [phase], model })).read.map(({ source }) => source);
}

test("the episode from which a question was answered is read first, and the question stays out of git", async () => {
  const brain = makeBrain(files, { settings: { consolidateSources: 1 } });
  await brain.engine.recall("what finally helped against robbing wasps");
  expect((await brain.engine.run({ only: ["replay"] })).phases[0].remarks).toContain(
    "Worth reading first: daily/20260301-daily.md, from which “what finally helped against robbing wasps” was recalled.",
  );
  expect(await readBy(brain, "consolidate")).toEqual(["daily/20260301-daily.md"]);
  brain.remove(".sleep-cycle/local");
  expect(stateOf(brain)).not.toContain("robbing");
});

test("so is the session", async () => {
  const folder = scratchFolder({
    ...session("s1", [WASPS], { timestamp: "2026-01-05T12:00:00Z" }),
    ...session("s2", ["We paint the boxes green."]),
  });
  const brain = makeBrain({}, { transcriptFolders: [folder], settings: { mineTranscripts: 1 } });
  expect((await brain.engine.candidates()).map(({ source }) => source)).toEqual(["s2"]);
  await brain.engine.recall("wasps");
  expect(await readBy(brain, "mine")).toEqual(["Session transcript s1 2026-01-05"]);
});

test("a recall that found nothing raises its subject once a note has it", async () => {
  const brain = makeBrain(files, { settings: { consolidateSources: 1 } });
  await brain.engine.recall("hornet trap");
  for (const [path, text] of Object.entries(long("2026-02-01", "Hung the hornet trap."))) brain.write(path, text);
  expect(await readBy(brain, "consolidate")).toEqual(["daily/20260201-daily.md"]);
});

test("one that knowledge answered is not noted", async () => {
  const brain = makeBrain(files);
  await learn(brain, "Wasps", "A narrowed entrance keeps wasps out.", "daily/20260301-daily.md", WASPS);
  await brain.engine.recall("robbing wasps");
  expect(stateOf(brain)).not.toContain("robbing");
});

describe("the line that tells agents to use recall", () => {
  async function offers(project) {
    await project.run();
    return (await project.open().queue()).filter(({ kind }) => kind === "recall");
  }

  test.each([true, false])("says whether the command is installed: %s", async (isInstalled) => {
    const folder = scratchFolder(isInstalled ? { "sleep-cycle": "#!/bin/sh\n" } : {});
    if (isInstalled) chmodSync(join(folder, "sleep-cycle"), 0o755);
    const project = makeProject({ "AGENTS.md": "# Mill\n" });
    project.session("The hopper jams on rye.");
    vi.stubEnv("PATH", folder);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect((await offers(project))[0].reason).toContain(isInstalled ? "command is installed" : "is not installed");
  });

  test("is offered once there are sessions, and is not questioned or offered again once it is written", async () => {
    const project = makeProject({ "AGENTS.md": "# Mill\n\n- Weigh in grams.\n" });
    expect(await offers(project)).toEqual([]);
    project.session("The hopper jams on rye.");
    await offers(project);
    const [offer, ...more] = await offers(project);
    expect(more).toEqual([]);
    await project.open().accept([offer.id]);
    expect(project.read("AGENTS.md")).toMatch(
      /- Weigh in grams\.\n- Before .* `sleep-cycle recall "your question"`.*\n$/,
    );
    await project.run();
    expect(await project.open().queue()).toEqual([]);
    project.remove(".sleep-cycle");
    expect(await offers(project)).toEqual([]);
  });

  test("stays rejected, and a recall shows nothing in git", async () => {
    const project = makeProject();
    project.session("The hopper jams on rye.");
    expect((await project.open().recall("rye"))[0].text).toBe("The hopper jams on rye.");
    expect(project.git(["status", "--short"])).toBe("");
    await project.open().reject([(await offers(project))[0].id]);
    project.session("Oil the sieve.", { agent: "codex" });
    expect(await offers(project)).toEqual([]);
  });
});
