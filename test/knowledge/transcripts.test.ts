import { readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { brainAt, makeBrain } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { claimsIn, filler, reader, sent, session, sourcesIn, textsIn, withTranscripts } from "./reader";

const [A, B, C] = [
  "The kiln cracks mugs above 1240 degrees.",
  "The kiln needs nine hours to cool.",
  "The kiln shelf warps when wet.",
];
const mine = (brain, model, more = {}) => brain.engine.run({ only: ["mine"], model, ...more });
const put = (folder, files) => Object.entries(files).map(([name, text]) => brainAt(folder).write(name, text));

describe("mine", () => {
  test("cites the session, the speaker and the day, and pays once", async () => {
    const { brain, folder } = withTranscripts(session("s1", "2026-03-02", ["Why did it crack?", A]));
    expect(await brain.engine.candidates()).toEqual([
      { source: "s1", origin: "transcript", title: "pottery: s1", date: "2026-03-02" },
    ]);
    const report = await mine(brain, reader());
    expect(report.read).toEqual([{ source: "Session transcript s1 2026-03-02", claims: 1 }]);
    const [{ files }] = await brain.engine.accept("all");
    expect(brain.read(files[0])).toContain("Source: Session transcript s1 2026-03-02 (assistant)");
    expect(brain.read(files[0])).toContain("confidence: provisional");

    const model = reader();
    expect((await mine(brain, model)).phases[0].reason).toBe("Every transcript has been mined.");
    expect(model.requests).toEqual([]);
    expect(await brain.engine.candidates()).toEqual([]);
    const shared = Object.entries(brain.snapshot({ state: true })).filter(([path]) =>
      path.startsWith(".sleep-cycle/cycles/"),
    );
    expect(JSON.stringify(shared)).not.toMatch(/kiln|crack/);
    expect(JSON.stringify(shared)).not.toContain(folder);
  });

  test("does not parse a file whose size and time are unchanged", async () => {
    const { brain, folder } = withTranscripts(session("s1", "2026-03-02", ["Why?", A]));
    const file = join(folder, "s1.jsonl");
    utimesSync(file, 1e9, 1e9);
    await mine(brain, reader());
    writeFileSync(file, readFileSync(file, "utf8").replace("1240", "1250"));
    utimesSync(file, 1e9, 1e9);
    expect((await mine(brain, reader())).usage.calls).toBe(0);
    utimesSync(file, 1e9, statSync(file).mtimeMs / 1000 + 1);
    expect((await mine(brain, reader())).usage.calls).toBe(1);
  });

  test("goes on from where it stopped, also after a rewind", async () => {
    const { brain, folder } = withTranscripts(session("s1", "2026-03-02", ["Why?", A, "And?", B]));
    await mine(brain, reader());
    put(folder, session("s1", "2026-03-02", ["Why?", A, "What else?", C]));
    const model = reader();
    await mine(brain, model);
    expect(sourcesIn(model.requests[0])[0].text).toBe(`User:\nWhat else?\n\nAssistant:\n${C}`);
    expect(await textsIn(brain)).toEqual([A, B, C]);
  });

  test("reads once the turns that a resumed session repeats", async () => {
    const { brain } = withTranscripts({
      ...session("s1", "2026-03-02", ["Why?", A]),
      ...session("s2", "2026-03-02", ["Why?", A, "And?", B], "s1"),
    });
    const model = reader();
    await mine(brain, model);
    expect(model.requests.flatMap(sourcesIn).filter(({ text }) => text.includes(A))).toHaveLength(1);
    expect(await textsIn(brain)).toEqual([A, B]);
  });

  test("reads a long transcript, and one long turn, to the end over several cycles", async () => {
    const turns = [A, `${filler(30_000)}${B}\n${filler(30_000)}`, filler(20_000), C];
    const { brain } = withTranscripts(session("s1", "2026-03-02", turns), {}, { minePieces: 2 });
    const first = await mine(brain, reader());
    expect([first.usage.calls, first.next, first.phases[0].status]).toEqual([2, ["Mine 1 transcript."], "done"]);
    for (let cycles = 0; cycles < 2; cycles++) await mine(brain, reader());
    expect(await textsIn(brain)).toEqual([A, B, C]);
    expect((await mine(brain, reader())).usage.calls).toBe(0);
  });

  test("leaves the claims beyond its bound for the next cycle", async () => {
    const { brain } = withTranscripts(session("s1", "2026-03-02", [A, B, C]), {}, { mineInsights: 2 });
    await mine(brain, reader());
    expect(await textsIn(brain)).toEqual([A, B]);
    await mine(brain, reader());
    expect(await textsIn(brain)).toEqual([A, B, C]);
    expect((await mine(brain, reader())).usage.calls).toBe(0);
  });

  test("reads again what was proposed and lost undecided, but not what was rejected", async () => {
    const { brain } = withTranscripts(session("s1", "2026-03-02", ["Why?", A]));
    await mine(brain, reader());
    brain.remove(".sleep-cycle/local");
    const [{ id }] = (await mine(brain, reader())).proposals;
    await brain.engine.reject([id]);
    brain.remove(".sleep-cycle/local");
    expect((await mine(brain, reader())).usage.calls).toBe(0);
  });

  test.each([
    [{}, ["s7", "s6", "s5", "s4", "s3"]],
    [{ since: "2026-03-06" }, ["s7", "s6"]],
    [{ session: "s2" }, ["s2"]],
    [{ session: "s8" }, ["s8"]],
    [{ catchUp: 200_000 }, ["s7", "s6", "s5", "s4", "s3", "s2", "s1"]],
  ])("honours the scope %j and other tools' marks", async (scope, ids) => {
    const sessions = [1, 2, 3, 4, 5, 6, 7, 8].map((day) =>
      session(`s${day}`, `2026-03-0${day}`, ["Hello there", "Hello"]),
    );
    const { brain } = withTranscripts(Object.assign({ "s8.mined": "x" }, ...sessions));
    const model = reader();
    await mine(brain, model, scope);
    expect(
      model.requests
        .flatMap(sourcesIn)
        .map(({ id }) => id)
        .sort(),
    ).toEqual(ids.toSorted());
  });

  test("fails on a session that does not exist", async () => {
    const { brain } = withTranscripts(session("s1", "2026-03-02", ["Why?", A]));
    const { phases } = await mine(brain, reader(), { session: "nope" });
    expect(phases[0]).toMatchObject({ status: "failed", reason: 'There is no transcript "nope".' });
  });

  test("dates a claim by its own turn", async () => {
    const text = session("s1", "2026-03-02", ["Why?", "The kiln element failed yesterday."])["s1.jsonl"];
    const later = text.replace(
      new Date("2026-03-02T09:01:00").toISOString(),
      new Date("2026-03-09T09:01:00").toISOString(),
    );
    const { brain } = withTranscripts({ "s1.jsonl": later });
    await mine(brain, reader());
    expect(await claimsIn(brain)).toMatchObject([
      { text: "The kiln element failed on 2026-03-08.", evidence: { date: "2026-03-09" } },
    ]);
  });
});

describe("backfill", () => {
  const summariser = () =>
    scriptedModel(({ prompt }) => ({
      answer: {
        summary: `Summary of ${prompt.length} characters.`,
        outcome: "partial",
        accomplishments: [],
        friction: ["A retry."],
      },
    }));
  const backfill = (brain, model) => brain.engine.run({ only: ["backfill"], model });

  test("summarises what has no summary, once, and changes no note", async () => {
    const theirs = JSON.stringify({ session_id: "s2", summary: "Done.", outcome: "success" });
    const { brain } = withTranscripts({
      ...session("s1", "2026-03-02", ["Why?", A]),
      ...session("s2", "2026-03-03", ["How?", B]),
      "summaries/s2.json": theirs,
    });
    const model = summariser();
    expect((await backfill(brain, model)).phases[0].reason).toBe("Summarised 1 of 1 transcript.");
    expect((await backfill(brain, model)).phases[0].reason).toBe("Every transcript has a summary.");
    expect(model.requests).toHaveLength(1);
    expect(sent(model)).not.toContain(B);
    expect(brain.read(".sleep-cycle/local/notebook/summaries.json")).toContain("A retry.");
    expect(brain.snapshot()).toEqual({});
  });

  test("carries its summary through a long transcript, and on as it grows", async () => {
    const turns = [filler(20_000), filler(20_000) + A];
    const { brain, folder } = withTranscripts(session("s1", "2026-03-02", turns));
    const model = summariser();
    await backfill(brain, model);
    put(folder, session("s1", "2026-03-02", [...turns, "And?", B]));
    await backfill(brain, model);
    const seen = model.requests.map(({ prompt }) => ["<summary-so-far>", A, B].map((text) => prompt.includes(text)));
    expect(seen).toEqual([
      [false, false, false],
      [true, true, false],
      [true, false, true],
    ]);
  });
});

test("with no folder both phases skip and say so", async () => {
  const { phases } = await makeBrain().engine.run({ only: ["backfill", "mine"], model: reader() });
  const skipped = { status: "skipped", reason: expect.stringContaining("No transcript folder is set") };
  expect(phases).toMatchObject([skipped, skipped]);
});

test("with no model both say what one would add", async () => {
  const { brain } = withTranscripts(session("s1", "2026-03-02", ["Why?", A]));
  const { phases } = await brain.engine.run({ only: ["backfill", "mine"] });
  expect(phases[0].reason).toContain("One would summarise 1 transcript");
  expect(phases[1].reason).toContain("One would mine 1 transcript");
});
