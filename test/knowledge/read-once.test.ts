// A transcript is read once, for its claims and its summary, and only as far as it is worth reading.
import { describe, expect, test } from "vitest";
import { emptyAnswer } from "../support/answers";
import { daily } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import {
  claim,
  filler,
  isReading,
  isRepair,
  kilnClaims,
  reader,
  sent,
  session,
  sourcesIn,
  textsIn,
  withTranscripts,
} from "./reader";

const only = ["backfill", "mine"];
const SUMMARY = { summary: "A talk about the kiln.", outcome: "success", accomplishments: [], friction: [] };
const summariser = () =>
  scriptedModel((request) => {
    const summaries = sourcesIn(request).map(({ id }) => ({ source: id, ...SUMMARY }));
    return { answer: isReading(request) ? { claims: kilnClaims(request), summaries } : SUMMARY };
  });
const talks = (...ids) =>
  Object.assign({}, ...ids.map((id) => session(id, "2026-03-02", [`The kiln ${id} is level.`])));

describe("one reading", () => {
  test("gives the claims and the summaries of several short transcripts", async () => {
    const { brain } = withTranscripts(talks("a", "b", "c"));
    const model = summariser();
    await brain.engine.run({ model, only });
    const { phases } = await brain.engine.run({ model, only: ["backfill"] });
    expect([model.requests.length, (await textsIn(brain)).length]).toEqual([1, 3]);
    expect(phases[0].reason).toBe("Every transcript has a summary.");
  });

  test("is not repeated for a summary that the model left out, until backfill is named alone", async () => {
    const { brain } = withTranscripts(talks("a"));
    const model = reader();
    for (const phases of [only, only]) await brain.engine.run({ model, only: phases });
    expect(model.requests).toHaveLength(1);
    await brain.engine.run({ model, only: ["backfill"] });
    expect(model.requests).toHaveLength(2);
  });

  test("goes on from the summary so far", async () => {
    const { brain } = withTranscripts(session("a", "2026-03-02", [filler(20_000), filler(20_000)]));
    const model = summariser();
    await brain.engine.run({ model, only });
    expect(model.requests.map(({ prompt }) => prompt.includes(SUMMARY.summary))).toEqual([false, true]);
    expect(model.requests[1].system).toBe(model.requests[0].system);
  });

  test("a repair sends only the lines around its claim, under their speaker", async () => {
    const fact = "The kiln needs nine hours to cool.";
    const { brain } = withTranscripts(
      session("a", "2026-03-02", ["How long?", `${filler(9000)}${fact}\n${filler(9000)}`]),
    );
    const model = reader((request) => [
      claim("a", isRepair(request) ? fact : "The kiln takes nine hours for cooling.", { text: fact }),
    ]);
    await brain.engine.run({ model, only });
    expect(model.requests[1].prompt).toMatch(/Assistant:\n\[…\].*nine hours to cool/s);
    expect(model.requests[1].prompt.length).toBeLessThan(2000);
    expect(await textsIn(brain)).toEqual([fact]);
  });
});

test("the assistant's steps are not sent, unless the person broke in after one", async () => {
  const call = { type: "tool_use", id: "t", name: "Read", input: {} };
  const result = ["user", [{ type: "tool_result", tool_use_id: "t", content: "ok" }]];
  const said = (text, ...more) => ["assistant", [{ type: "text", text }, ...more]];
  const turns = [
    ["user", "Why is it cold?"],
    said("Looking at the log.", call),
    result,
    said("The relay is stuck."),
    ["user", "Mend it."],
    said("Deleting the log."),
    ["assistant", [call]],
    result,
    ["user", "No, keep that."],
  ];
  const records = turns.map(([type, content], at) => ({
    type,
    uuid: `u${at}`,
    parentUuid: at ? `u${at - 1}` : null,
    sessionId: "a",
    message: { role: type, id: `m${at}`, content },
  }));
  const { brain } = withTranscripts({ "a.jsonl": records.map((record) => `${JSON.stringify(record)}\n`).join("") });
  const model = reader();
  await brain.engine.run({ model, only });
  expect(["Looking at", "relay is stuck", "Deleting the log"].map((text) => sent(model).includes(text))).toEqual([
    false,
    true,
    true,
  ]);
  expect(await brain.engine.candidates()).toEqual([]);
});

describe("pasted text", () => {
  const many = (line, count = 60) => Array.from({ length: count }, (_, at) => line(at)).join("\n");
  const OWN = "I always fire to cone six.";
  const THEIRS = "We decided to retire the small kiln.";
  const read = async (turn, claims = () => []) => {
    const { brain } = withTranscripts(session("a", "2026-03-02", [turn]));
    const model = scriptedModel((request) => ({
      answer: isReading(request) ? { claims: claims() } : emptyAnswer(request),
    }));
    const report = await brain.engine.run({ model, only });
    return { brain, report, shown: sourcesIn(model.requests[0])[0].text };
  };

  test.each([
    [
      "a log",
      `${many((at) => `2026-03-01T09:00:${10 + at} [oven] step ${at} began`, 40)}\n2026-03-01T09:01:00 ${THEIRS}`,
    ],
    ["a stack trace", `${many((at) => `    at heat${at} (/srv/oven.js:${at}:7)`)}\n    ${THEIRS}`],
    ["fenced code", `\`\`\`\n${many((at) => `heat the shelf ${at}`)}\n${THEIRS}\n\`\`\``],
    [
      "a plan",
      `# Plan\n\n## Steps\n\n${many((at) => `- Move the shelf number ${at} to the yard.`)}\n\n## Choice\n\n${THEIRS}`,
    ],
  ])("%s is marked and shortened, and is not the person's word", async (_name, pasted) => {
    for (const lineEnd of ["\n", "\r\n"]) {
      const turn = `Have a look at this.\n\n${pasted}\n\n${OWN}`.replaceAll("\n", lineEnd);
      const { brain, report, shown } = await read(turn, () => [claim("a", OWN), claim("a", THEIRS)]);
      expect(shown).toMatch(/look at this\.\s+<pasted>.*left out.*<\/pasted>\s+I always/s);
      expect(shown.length).toBeLessThan(800);
      expect([await textsIn(brain), report.leftOut.map(({ text }) => text)]).toEqual([[OWN], [THEIRS]]);
    }
  });

  test.each([
    ["prose", many((at) => `On day ${at} I walked to the harbour, and paid $4.50 for tea at 10:30.`)],
    ["a list", many((at) => `- ${at} kg of clay from shelf_${at}/b`)],
    ["Japanese", many((at) => `${at}日に窯を焚いて、湯呑みを十二個焼きました。`)],
    ["Hindi", many((at) => `मैंने ${at} कटोरे बनाए और उन्हें भट्ठी में रखा।`)],
  ])("typed %s is sent whole", async (_name, turn) => {
    expect((await read(turn)).shown).toContain(turn);
  });
});

describe("a catch-up", () => {
  const backlog = () =>
    withTranscripts(
      {
        ...Object.assign(
          {},
          ...["a", "b", "c", "d", "e", "f"].map((id) =>
            session(id, "2026-03-09", [`Go on with ${id}.`, filler(20_000)]),
          ),
        ),
        ...session("rich", "2026-03-02", [`The kiln is level. ${"I like it so. ".repeat(20)}`]),
      },
      daily("2026-03-02", "The kiln has a new lid."),
    ).brain;

  test("spends its cap on the most promising first, and keeps some for episodes", async () => {
    const brain = backlog();
    const { read } = await brain.engine.run({ model: reader(), catchUp: 25_000 });
    expect(read.length).toBeLessThan(8);
    expect(await textsIn(brain)).toEqual(["The kiln has a new lid.", expect.stringContaining("The kiln is level.")]);
  });

  test("says beforehand what it will take", async () => {
    const brain = backlog();
    const forecast = await brain.engine.forecast({ catchUp: 20_000 });
    expect(forecast.summary).toMatch(/8 unread sources.*requests.*tokens.*decisions.*cap covers/);
    const { usage } = await brain.engine.run({ model: reader(), catchUp: 500_000 });
    expect(forecast.tokens / usage.inputTokens).toSatisfy((ratio) => ratio > 0.8 && ratio < 2);
    expect((await brain.engine.forecast()).sources).toBe(0);
  });
});
