import { describe, expect, test } from "vitest";
import { daily, makeBrain, note, scratchFolder, task } from "../support/brain";
import { cli } from "../support/cli";
import { KILN, reader } from "../unattended/support";

const LESSON = "Learned: the wheel wobbles unless its bolts are tightened each month.";
const PROJECT = { "go.mod": "module kiln\n", "main.go": "package main\n", "AGENTS.md": "# Kiln\n\n- Be brief.\n" };
const codes = (report) => report.whyNothing?.map(({ code }) => code);
const stepOf = async (brain, more = {}) => (await brain.engine.orientation({ hasModel: false, ...more })).next.action;

describe("the next step", () => {
  test("leads from a first cycle through the review to a model, and writes nothing itself", async () => {
    const brain = makeBrain({ ...daily("2026-11-05", LESSON), ...KILN });
    expect(await stepOf(brain)).toBe("run");
    expect(brain.has(".sleep-cycle")).toBe(false);
    expect(codes(await brain.engine.run())).toBeUndefined();
    expect(await stepOf(brain)).toBe("review");
    expect(codes(await brain.engine.run())).toEqual(["waiting", "no-model", "no-transcripts"]);
    await brain.engine.accept("all");
    await brain.engine.run();
    expect(await stepOf(brain)).toBe("connect-model");
    expect(await stepOf(brain, { hasModel: true })).toBe("run");
    brain.write("Wheel.md", "# Wheel\n\nIt spins.\n");
    expect(await stepOf(brain)).toBe("run");
  });

  test("says what more there is to gain once all is decided", async () => {
    const brain = makeBrain({ ...daily("2026-11-05", LESSON), ...KILN });
    await brain.engine.run();
    await brain.engine.accept("all");
    expect(await brain.engine.orientation({ hasModel: false })).toMatchObject({
      next: { action: "run", why: expect.stringMatching(/^All is decided.* No model is connected/) },
      causes: [{ action: "connect-model" }],
    });
  });

  test("in a project is to allow transcripts, which are all that it learns from", async () => {
    const brain = makeBrain(PROJECT);
    expect(await stepOf(brain, { transcripts: "unasked" })).toBe("allow-transcripts");
    expect(await stepOf(brain, { transcripts: "declined" })).toBe("run");
    expect(codes(await brain.engine.run())).toEqual(["no-transcripts"]);
    expect(await stepOf(brain, { transcripts: "declined" })).toBe("allow-transcripts");
  });

  test("is to run again once transcripts are allowed", async () => {
    const brain = makeBrain(PROJECT);
    await brain.engine.run();
    const message = { role: "user", content: "Mend the oven." };
    const record = {
      type: "user",
      sessionId: "a",
      uuid: "a",
      cwd: brain.root,
      timestamp: "2026-12-01T10:00:00Z",
      message,
    };
    const engine = brain.open({ transcriptFolders: [scratchFolder({ "a.jsonl": `${JSON.stringify(record)}\n` })] });
    expect(await engine.orientation({ hasModel: false })).toMatchObject({ next: { action: "run" }, transcripts: 1 });
    await engine.run();
    await engine.accept("all");
    expect(codes(await engine.run())).toEqual(["no-model"]);
    expect((await engine.orientation({ hasModel: false })).next.why).toContain("would read 1 session for rules");
    expect(await engine.transcripts({ withOpenings: true })).toMatchObject([{ id: "a", opening: "Mend the oven." }]);
  });

  test("presses nobody for transcripts that they have declined, or do not have", async () => {
    const brain = makeBrain({ "Wheel.md": "# Wheel\n\nIt spins.\n" });
    await brain.engine.run({ model: reader() });
    expect(await stepOf(brain, { hasModel: true, transcripts: "unasked" })).toBe("allow-transcripts");
    expect(await stepOf(brain, { hasModel: true, transcripts: "declined" })).toBe("run");
    expect((await brain.engine.orientation({ hasModel: true })).next.why).not.toContain("transcripts");
  });
});

describe("why nothing was proposed", () => {
  test("names the notes that are too recent, and no private one, and reading them changes that", async () => {
    const secret = daily("2026-12-23", "Saw the doctor about my wrist.", { private: true });
    const brain = makeBrain({ ...daily("2026-12-24", LESSON), ...secret });
    const { whyNothing } = await brain.engine.run();
    expect(whyNothing[0]).toEqual({
      code: "too-recent",
      text: "1 note is too recent: a note is read once it is more than 7 days old.",
      action: "read-recent",
      notes: ["daily/20261224-daily.md"],
    });
    expect((await brain.engine.run({ notes: whyNothing[0].notes })).proposed).toBe(1);
  });

  test("is told by the command and the journal too", async () => {
    const brain = makeBrain(daily("2020-01-02", "Swept the floor."));
    const said = "only a model can find the knowledge in 1 note";
    expect((await cli(brain.root, ["run"])).stdout).toMatch(new RegExp(`Nothing new to propose\\n.*${said}`));
    expect(brain.read((await brain.engine.cycles())[0].journal)).toContain(said);
  });

  test("says that a model found nothing, or that only some phases ran", async () => {
    const brain = makeBrain(daily("2026-11-05", "Swept the floor of the studio, and went home."));
    expect((await brain.engine.run({ model: reader() })).whyNothing[0].text).toContain("The model read 1 source");
    expect(codes(await brain.engine.run({ only: ["tidy"] }))).toEqual(["narrowed"]);
  });
});

describe("the dashboard", () => {
  test("leads with damage, then what a cycle can mend, and counts no wanted page as a fault", async () => {
    const lone = Object.fromEntries(
      ["Ash", "Birch", "Cedar"].map((name) => [`${name}.md`, `# ${name}\n\n${name} wood.\n`]),
    );
    const brain = makeBrain({
      ...lone,
      "Hub.md": "# Hub\n\n[[Elm]] [[Fir]] [a](gone.md) [b](lost.md) [[Bad]] [[Blank]]\n",
      "Bad.md": "---\ntitle: a: b\n---\nWords.\n",
      "Blank.md": "# Blank\n",
    });
    const { toMend, metrics, tasks } = await brain.engine.dashboard();
    expect(toMend).toEqual(["unreadable_notes", "empty_notes", "dead_links"]);
    const faults = Object.fromEntries(metrics.map(({ name, faults }) => [name, faults]));
    expect(faults).toMatchObject({ dead_links: 2, wanted_pages: 0 });
    expect([tasks, faults.stale_count]).toEqual([[], undefined]);
  });

  test("offers repairs, then their review, and leaves to the person what no cycle can mend", async () => {
    const brain = makeBrain({ "Bad.md": "---\ntitle: a: b\n---\nSee [the plan](nowhere.md).\n" });
    const steps = async () => {
      const { toMend, metrics } = await brain.engine.dashboard();
      return toMend.slice(0, 2).map((name) => `${name} ${metrics.find((each) => each.name === name).step}`);
    };
    expect(await steps()).toEqual(["unreadable_notes propose", "dead_links by-hand"]);
    await brain.engine.run({ only: ["tidy"] });
    expect((await steps())[0]).toBe("unreadable_notes review");
    const { proposal } = (await brain.engine.dashboard()).metrics.find(({ step }) => step === "review");
    await brain.engine.accept([proposal]);
    expect((await steps())[0]).toBe("dead_links by-hand");
  });

  test.each(["accept", "reject"])("offers no repairs that a cycle would not find, once told to %s", async (verb) => {
    const bad = (name: string) => ({ [`${name}.md`]: `---\ntitle: ${name}: b\n---\nWords on ${name}.\n` });
    const brain = makeBrain({ ...bad("Ash"), ...bad("Elm") });
    const step = async () =>
      (await brain.engine.dashboard()).metrics.find(({ name }) => name === "unreadable_notes").step;
    await brain.engine.run({ only: ["tidy"] });
    const [{ id }] = await brain.engine.queue();
    if (verb === "accept") await brain.engine.dropParts(id, ["Ash.md"]);
    await brain.engine[verb]([id]);
    await brain.engine.run({ only: ["index"] });
    expect(await step()).toBe("by-hand");
    for (const name of ["Fir", "Oak"]) brain.write(`${name}.md`, bad(name)[`${name}.md`]);
    expect(await step()).toBe("propose");
  });

  test("counts what was accepted, and not what was undone", async () => {
    const brain = makeBrain({
      ...daily("2026-11-05", LESSON),
      "Bad.md": "---\ntitle: a: b\n---\nWords.\n",
      ...task("a", "Order the blue glaze", {}, "From the usual shop."),
      ...task("b", "Order the blue glaze", {}, "From the usual shop."),
    });
    await brain.engine.run();
    expect((await brain.engine.dashboard()).gains).toEqual({ passages: 0, sources: 0, tidied: 0, rules: [] });
    await brain.engine.accept("all");
    expect((await brain.engine.dashboard()).gains).toMatchObject({ passages: 1, sources: 1, tidied: 3 });
    await brain.engine.undo({ cycle: (await brain.engine.cycles())[0].id });
    expect((await brain.engine.dashboard()).gains).toMatchObject({ passages: 0, tidied: 0 });
  });

  test.each([
    ["---\ntags: [a]\ntitle: one: two\n---\nWords.\n", "title: one: two"],
    ["\uFEFF---\r\ntags: [a]\r\ntitle: one: two\r\n---\r\nWords.\r\n", "title: one: two"],
    [note({ title: "Day", created: "2026-13-45" }, "Words."), "2026-13-45"],
    [
      "# A\n\n```\n<<<<<<< shown\n```\n\n%% aside %%\n\n<<<<<<< HEAD\nOne\n=======\nTwo\n>>>>>>> theirs\n",
      "<<<<<<< HEAD",
    ],
  ])("places a note's damage: %j", async (text, damage) => {
    const { findings } = await makeBrain({ "Note.md": text }).engine.health();
    const [{ start, end }] = [...findings.unreadable_notes, ...findings.conflict_markers];
    expect(text.slice(start, end)).toBe(damage);
  });
});

test("a planned request says where the person's own text begins", async () => {
  const [{ text, ownFrom }] = (await makeBrain(KILN).engine.run({ model: reader(), dryRun: true })).planned;
  expect(text.slice(ownFrom)).toContain("cracks stoneware");
  expect(text.slice(0, ownFrom)).toMatch(/\S\n\n$/);
});
