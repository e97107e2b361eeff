// A model with a small context, and a model that refuses.
import { describe, expect, test } from "vitest";
import { estimateRequest } from "../../src/model/spend";
import { emptyAnswer } from "../support/answers";
import { daily, exampleBrain, makeBrain, note, task } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { isReading, reader, script, sent, session, sourcesIn, textsIn, withTranscripts } from "./reader";

const lines = (count, what) => Array.from({ length: count }, (_, at) => `Shelf ${at} of the ${what} was swept today.`);
const readLines = (model) =>
  model.requests
    .filter(isReading)
    .flatMap((request) => sourcesIn(request).flatMap(({ text }) => text.match(/^Shelf.*/gm) ?? []));
const failed = ({ phases }) => phases.filter(({ status }) => status === "failed");
const sized = (tokens, reply = script()) => Object.assign(scriptedModel(reply), { contextTokens: async () => tokens });

describe("a small context", () => {
  test.each(["brain", "claude-memory", "openclaw", "ijfw"])(
    "every request of a deep cycle on the example %s fits",
    async (name) => {
      const model = sized(4096);
      expect(failed(await exampleBrain(name).engine.run({ model, mode: "deep" }))).toEqual([]);
      expect(model.requests.length).toBeGreaterThan(0);
      for (const request of model.requests)
        expect(estimateRequest(request) + request.maxTokens).toBeLessThanOrEqual(4096);
    },
  );

  test("each line is read once, however the size changes between cycles", async () => {
    const [said, written] = [lines(1200, "studio"), lines(1200, "shed")];
    const { brain } = withTranscripts(
      session("s1", "2026-03-02", [said.join("\n\n")]),
      daily("2026-03-02", written.join("\n\n")),
    );
    const seen = [];
    for (const tokens of [4096, 6000, 4500, 200_000]) {
      for (const phase of ["mine", "consolidate"]) {
        const model = sized(tokens);
        await brain.engine.run({ model, only: [phase], catchUp: tokens < 10_000 ? 12_000 : 500_000 });
        expect(readLines(model).length).toBeGreaterThan(0);
        seen.push(...readLines(model));
      }
    }
    expect(seen.sort()).toEqual([...said, ...written].sort());
    expect(await brain.engine.candidates()).toEqual([]);
  });

  test("a phase that has had its minutes says so", async () => {
    const settings = { mineMinutes: 0, consolidateMinutes: 0 };
    const { brain } = withTranscripts(
      session("s1", "2026-03-02", ["The kiln is old."]),
      daily("2026-03-02", "The kiln is new."),
      settings,
    );
    const { phases } = await brain.engine.run({ model: reader(), only: ["mine", "consolidate"] });
    expect(phases.map(({ remarks }) => /\w+Minutes/.exec(remarks.join())?.[0])).toEqual(Object.keys(settings));
  });

  test("a tool's result is cut to the room that is left", async () => {
    const brain = makeBrain({
      ...daily("2026-03-02", "The kiln is new."),
      "long.md": note({}, lines(900, "barn").join("\n")),
    });
    const calls = [1, 2, 3].map(() => ({ name: "read", input: { path: "long.md" } }));
    const model = sized(8192, (request) =>
      request.mustAnswer ? { answer: emptyAnswer(request) } : { toolCalls: calls },
    );
    expect(failed(await brain.engine.run({ model, only: ["consolidate"] }))).toEqual([]);
    expect(model.requests.at(-1).toolResults[0]).toMatch(/Shelf 1 of the barn.*\[Cut/s);
  });

  test("where not even the instructions fit, the cycle says so once and reads nothing", async () => {
    const { brain } = withTranscripts(
      session("s1", "2026-03-02", ["The kiln is old."]),
      daily("2026-03-02", "The kiln is new."),
    );
    const model = sized(600);
    const { failures } = await brain.engine.run({ model });
    expect(failures).toMatchObject([{ message: expect.stringContaining("contextTokens") }]);
    expect([model.requests, (await brain.engine.candidates()).length]).toEqual([[], 2]);
  });
});

describe("a refusal", () => {
  const REFUSAL = { text: "", stopReason: "refusal" };
  const squeamish = () =>
    scriptedModel((request) => (JSON.stringify(request).includes("arsenic") ? REFUSAL : script()(request)));
  const days = (count, text) =>
    Object.assign({}, ...Array.from({ length: count }, (_, at) => daily(`2026-03-${10 + at}`, text(at))));
  const setAside = async ({ engine }) =>
    (await engine.candidates()).filter((each) => each.setAside).map(({ source }) => source);
  const BAD = "daily/20260315-daily.md";

  test("one daily is found in its batch, and no phase sends it again until it is edited", async () => {
    const brain = makeBrain(
      days(16, (at) => (at === 5 ? "The glaze holds arsenic." : `The kiln held ${at + 20} mugs.`)),
    );
    const model = squeamish();
    const report = await brain.engine.run({ model });
    expect(failed(report)).toEqual([]);
    expect(model.requests.filter(isReading).length).toBeLessThanOrEqual(9);
    expect(report.phases.flatMap(({ remarks }) => remarks).join()).toMatch(/Set aside: daily\/20260315.*--note/);
    expect([(await textsIn(brain)).length, await setAside(brain)]).toEqual([15, [BAD]]);

    const later = squeamish();
    await brain.engine.run({ model: later, mode: "deep" });
    expect(sent(later)).not.toContain("arsenic");
    brain.write(BAD, daily("2026-03-15", "The kiln has a new lid.")[BAD]);
    await brain.engine.run({ model: squeamish() });
    expect([(await textsIn(brain)).length, await setAside(brain)]).toEqual([16, []]);
  });

  test.each([0, 5])("in plain words is traced to daily %i of its batch", async (bad) => {
    const brain = makeBrain(days(6, (at) => (at === bad ? "It holds arsenic." : `The kiln held ${at + 20} mugs.`)));
    const model = scriptedModel((request) =>
      JSON.stringify(request).includes("arsenic") ? { text: "I would rather not." } : script()(request),
    );
    expect(failed(await brain.engine.run({ model }))).toEqual([]);
    expect([(await textsIn(brain)).length, await setAside(brain)]).toEqual([5, [`daily/202603${10 + bad}-daily.md`]]);
  });

  test("in plain words sets nothing aside where nothing is answered", async () => {
    const brain = makeBrain(days(16, (at) => `The kiln held ${at + 20} mugs.`));
    const model = scriptedModel(() => ({ text: "I would rather not." }));
    await brain.engine.run({ model });
    expect([model.requests.length, await setAside(brain)]).toEqual([6, []]);
  });

  test("keeps a transcript from the dream, and is told once", async () => {
    const turns = ["Is there arsenic in it?", "A trace.", "No, that is wrong. Look for arsenic again.", "It is level."];
    const { brain } = withTranscripts(session("s1", new Date().toISOString().slice(0, 10), turns));
    const model = squeamish();
    const { phases } = await brain.engine.run({ model });
    expect(phases.flatMap(({ remarks }) => remarks).filter((each) => each.startsWith("Set aside"))).toHaveLength(1);
    expect(model.requests.filter(({ system }) => system.startsWith("You reflect"))).toEqual([]);
  });

  test("--note tries it again", async () => {
    const brain = makeBrain(daily("2026-03-15", "The kiln is free of arsenic."));
    await brain.engine.run({ model: squeamish() });
    await brain.engine.run({ model: reader(), notes: [BAD] });
    expect([await textsIn(brain), await setAside(brain)]).toEqual([["The kiln is free of arsenic."], []]);
  });

  test("three transcripts stop nothing, and --session tries one again", async () => {
    const bad = ["a", "b", "c"].map((id) => session(id, "2026-12-20", [`The kiln ${id} is free of arsenic.`]));
    const { brain } = withTranscripts(Object.assign({}, ...bad, session("d", "2026-12-19", ["The kiln is level."])));
    expect(failed(await brain.engine.run({ model: squeamish() }))).toEqual([]);
    expect([await textsIn(brain), (await setAside(brain)).sort()]).toEqual([["The kiln is level."], ["a", "b", "c"]]);
    const later = squeamish();
    await brain.engine.run({ model: later });
    expect(sent(later)).not.toContain("arsenic");
    await brain.engine.run({ model: reader(), session: "b" });
    expect([(await textsIn(brain)).length, (await setAside(brain)).sort()]).toEqual([2, ["a", "c"]]);
  });

  test("counts among the transcripts that were to be mined", async () => {
    const { brain } = withTranscripts({
      ...session("a", "2026-03-02", ["The kiln is level."]),
      ...session("b", "2026-03-03", ["The glaze holds arsenic."]),
    });
    const { phases } = await brain.engine.run({ only: ["mine"], model: squeamish() });
    expect(phases[0].reason).toBe("Mined 1 of 2 transcripts to the end, and proposed 1 note. Set 1 aside.");
  });

  test("the other pieces of a long source are read", async () => {
    const text = (what) => ["It holds arsenic.", ...lines(900, what), `The kiln by the ${what} is level.`].join("\n\n");
    const { brain } = withTranscripts(session("s1", "2026-03-02", [text("yard")]), daily("2026-03-15", text("shed")));
    expect(failed(await brain.engine.run({ model: squeamish() }))).toEqual([]);
    expect([(await textsIn(brain)).length, await setAside(brain)]).toEqual([2, ["s1", BAD]]);
    const later = squeamish();
    await brain.engine.run({ model: later });
    expect(later.requests.filter(isReading)).toEqual([]);
  });

  test("a refused task is judged no second time", async () => {
    const tasks = ["Order arsenic for the glaze", "Order arsenic for the glazes"].map((title, at) =>
      task(`t${at}`, title, {}, `Lot ${at}.`),
    );
    const brain = makeBrain(Object.assign({}, ...tasks));
    const [model, later] = [squeamish(), squeamish()];
    expect(failed(await brain.engine.run({ model }))).toEqual([]);
    await brain.engine.run({ model: later });
    expect([model, later].map((each) => sent(each).includes("arsenic"))).toEqual([true, false]);
  });

  test("a model that refuses everything costs a few calls, and sets nothing aside", async () => {
    const brain = makeBrain(days(16, (at) => `The kiln held ${at + 20} mugs.`));
    const model = scriptedModel(() => REFUSAL);
    const { failures } = await brain.engine.run({ model });
    expect(failures).toMatchObject([{ message: expect.stringContaining("refused every request") }]);
    expect([model.requests.length, await setAside(brain)]).toEqual([7, []]);
  });
});
