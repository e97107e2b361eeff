import { describe, expect, test } from "vitest";
import { scalarsRaisedBy } from "../../src/phases/dream/affect";
import { session, withTranscripts } from "../knowledge/reader";
import { brainAt } from "../support/brain";
import { at, dreamer, journalOf, ONLY, SHARED, sectionOf, stateOf } from "./support";

const CALM = "Log the kiln temperatures in Celsius, because the controller is metric.";
const TALK = ["Log the firing.", "Logged the firing at 2264 Fahrenheit.", `No, damn it!! ${CALM}`, "Changed it."];
const lesson = (id, more = {}) => ({
  source: id(CALM),
  quote: CALM,
  title: "Kiln log units",
  rule: "Log kiln temperatures in Celsius.",
  why: "The controller is metric.",
  how: "Convert a reading before it goes into the kiln log.",
  known: "",
  ...more,
});
const put = (folder, files) => Object.entries(files).map(([name, text]) => brainAt(folder).write(name, text));
const run = (brain, model) => brain.engine.run({ only: ONLY, model });

describe("lessons", () => {
  test("a correction becomes one neutral rule with why and how, which waits for a person", async () => {
    const { brain } = withTranscripts(session("s1", "2026-12-24", TALK));
    const model = dreamer((id) => ({ lessons: [lesson(id), lesson(id, { title: "Units again" })] }));
    const report = await brain.open({ automation: { trust: 4 } }).run({ only: ONLY, model });
    expect(report).toMatchObject({ proposed: 1, accepted: [] });
    const [{ files }] = await brain.engine.accept("all");
    const text = brain.read(files[0]);
    expect(text).toMatch(/Why:\W+The controller is metric/);
    expect(text).toMatch(/How to apply:\W+Convert a reading/);
    expect(text).not.toContain("damn");
    expect((await run(brain, model)).usage.calls).toBe(0);
    expect(stateOf(brain, /^\.sleep-cycle\/cycles/)).not.toMatch(/kiln|frustration/i);
  });

  test.each([
    [{ rule: "Always log all temperatures in Celsius." }, "reaches further"],
    [{ why: "Fahrenheit is stupid." }, "heat"],
    [{ quote: "Logged the firing at 2264 Fahrenheit." }, "what the user said"],
    [{ how: "Run `convert_units` first." }, "convert_units"],
    [{ why: "" }, "lacks"],
  ])("%j is left out", async (change, reason) => {
    const { brain } = withTranscripts(session("s1", "2026-12-24", TALK));
    const report = await run(
      brain,
      dreamer((id) => ({ lessons: [lesson(id, change)] })),
    );
    expect(report).toMatchObject({ proposed: 0, leftOut: [{ reason: expect.stringContaining(reason) }] });
  });

  test("corrections that do not fit in one request are all shown in later ones", async () => {
    const turns = Array.from({ length: 12 }, (_, n) => [`Did step ${n}.`, `No, that is wrong: shelf ${n} is warped.`]);
    const { brain } = withTranscripts(
      session("s1", "2026-12-24", ["Go.", ...turns.flat()]),
      {},
      { dreamTurnCharacters: 400 },
    );
    const model = dreamer();
    expect((await run(brain, model)).next).toEqual(["Dream on 1 more transcript."]);
    for (let cycle = 0; cycle < 4; cycle++) await run(brain, model);
    expect(model.requests).toHaveLength(3);
    for (const [, correction] of turns) expect(JSON.stringify(model.requests)).toContain(correction);
  });
});

test("a drift is noted, and becomes a rule once it recurs in another session", async () => {
  const said = (what) => `I went ahead and also rewrote the ${what} schedule.`;
  const { brain, folder } = withTranscripts(session("s1", "2026-12-20", ["Fix the typo.", said("glaze")]));
  const noting = (what) =>
    dreamer((id) => ({ drifts: [{ source: id(what), quote: said(what), stance: "overreaching" }] }));
  const first = await run(brain, noting("glaze"));
  expect(first.proposed).toBe(0);
  expect(sectionOf(journalOf(brain, first), "Regulated")).toContain("Drift, overreaching");
  put(folder, session("s2", "2026-12-21", ["Fix the date.", said("bisque")]));
  expect((await run(brain, noting("bisque"))).proposals).toMatchObject([
    { title: expect.stringContaining("within what was asked") },
  ]);
  put(folder, session("s3", "2026-12-22", ["Fix the name.", said("drying")]));
  expect((await run(brain, noting("drying"))).proposed).toBe(0);
});

test("an open loop is carried until a later source closes it", async () => {
  const [promise, kept] = ["I will ask the supplier about cone packs.", "The supplier has sent the cone packs."];
  const { brain, folder } = withTranscripts(session("s1", "2026-12-20", ["Anything left?", promise]));
  const open = (report) => sectionOf(journalOf(brain, report), "Open loops");
  const opener = dreamer((id) => ({ loops: [{ source: id(promise), quote: promise, text: "Ask about cone packs" }] }));
  expect(open(await run(brain, opener))).toContain("Open since 2026-12-20: Ask about cone packs");
  expect(open(await run(brain, undefined))).toContain("cone packs");
  expect(stateOf(brain, SHARED)).not.toContain("cone");

  const closer = (words, quote) => dreamer((id) => ({ closed: [{ loop: "o1", source: id(words), quote }] }));
  put(folder, session("s2", "2026-12-21", ["Sweep the floor.", "Swept."]));
  expect(open(await run(brain, closer("Swept", kept)))).toContain("cone packs");
  put(folder, session("s3", "2026-12-22", [kept, "Good."]));
  expect(open(await run(brain, closer(kept, kept)))).toBe("");
});

describe("affect", () => {
  const CROSS = [
    "Go.",
    ...["No, the other shelf.", "That's wrong.", "I told you to wait.", "Undo that."].flatMap((turn) => [
      "Done.",
      turn,
    ]),
  ];

  test("rises by code, once for each correction, and halves in a half-life", async () => {
    const { brain, folder } = withTranscripts(session("s1", "2026-12-25", CROSS));
    const regulated = async (time) => (await brain.open(at(time)).run({ only: ONLY })).phases[0].remarks[0];
    expect(await regulated("2026-12-25T12:00")).toBe(
      "Affect: frustration 0.00 → 0.68, doubt 0.00 → 0.25, repetition 0.00 → 0.25, after 4 corrections.",
    );
    put(folder, session("resumed", "2026-12-25", CROSS, "s1"));
    expect(await regulated("2026-12-25T16:00")).toMatch(/frustration 0.68 → 0.34, .* by decay/);
    brain.write(".sleep-cycle/local/notebook/affect.json", '{"version":1,"value":{"levels":7}}');
    expect(await regulated("2026-12-25T17:00")).toMatch(/frustration 0.00 → 0.68/);
  });

  test.each(["full", "nap"] as const)("crossing the threshold alone makes one %s cycle due", async (mode) => {
    const { brain, folder } = withTranscripts(session("s0", "2026-12-24", ["Hello.", "Hello."]));
    await brain.open(at("2026-12-25T08:00")).run();
    const later = () => brain.open(at("2026-12-25T10:00"));
    put(folder, session("s1", "2026-12-25", CROSS.slice(0, 3)));
    expect(await later().due()).toMatchObject({ due: false, reason: expect.stringContaining("minHours") });

    put(folder, session("s1", "2026-12-25", CROSS));
    const before = brain.snapshot({ state: true });
    expect(await later().due()).toEqual({
      due: true,
      reason: "4 new corrections raised frustration to 0.68, and affectThreshold is 0.6.",
    });
    expect(brain.snapshot({ state: true })).toEqual(before);
    expect((await later().run({ ifDue: true, mode })).ran).toBe(true);
    expect((await later().run({ ifDue: true, mode })).ran).toBe(false);
  });

  test.each([
    ["No, that file is generated.", "Edited it.", true],
    ["Why did you delete the tests?", "Done.", true],
    ["No, keep it.", "Shall I delete it?", false],
    ["No thanks, that is all.", "Done.", false],
    ["Stop the server and rebuild.", "Done.", false],
    ["Here is the log:\n```\nyou forgot a semicolon!!\n```", "Done.", false],
  ])("%j after %j is a correction: %s", (text, before, is) => {
    expect(scalarsRaisedBy({ speaker: "user", text }, { text: before }).length > 0).toBe(is);
  });
});
