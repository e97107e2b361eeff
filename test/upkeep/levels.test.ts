import { describe, expect, test } from "vitest";
import { confidenceFrom, maturityFrom } from "../../src/review/claims/confidence";
import { daily, makeBrain, note } from "../support/brain";
import { acceptAll, answering, knowledge, observation, pairIds, pending, VAULT } from "./fixtures";

const only = ["consolidate", "self-check"];
const SEEN = {
  "2026-03-02": "The celadon glaze cracked when the kiln was opened after 6 hours.",
  "2026-04-07": "The tenmoku bowls cracked after the kiln was opened early.",
  "2026-05-11": "Nothing cracked when the kiln cooled for 9 hours.",
};
const kiln = (count = 3) => {
  const seen = Object.entries(SEEN).slice(0, count);
  return Object.assign(
    knowledge("kiln", "Kiln cooling", seen.map(([date, text]) => observation(text, date)).join("\n\n"), {
      consumer: "Firing",
    }),
    ...seen.map(([date, text]) => daily(date, text, { consolidated: true })),
  );
};
const GOOD = "Celadon and tenmoku cracked when the kiln was opened early, and nothing cracked after 9 hours.";
const stating = (...statements) =>
  answering({
    statements: () => ({
      title: "Cracks and cooling",
      statements: statements.map(([text, ...observations]) => ({ text, observations })),
    }),
  });

describe("syntheses", () => {
  test("each statement stands over its quotations, and every source is listed", async () => {
    const brain = makeBrain(kiln(), VAULT);
    const model = stating([GOOD, "o1", "o2", "o3"]);
    await brain.engine.run({ only, model });
    const [{ files, flags }] = await pending(brain, "synthesis");
    expect(flags).toEqual([]);
    await brain.engine.run({ only, model });
    await acceptAll(brain);
    const text = brain.read(files[0]);
    expect(text).toContain(
      `## ${GOOD}\n\n${Object.entries(SEEN)
        .map(([date, said]) => observation(said, date))
        .join("\n\n")}\n`,
    );
    const header = text.split("---")[1];
    for (const part of [
      "type: synthesis",
      "provisional",
      "[[kiln]]",
      "[[20260302-daily]]",
      "[[20260407-daily]]",
      "[[20260511-daily]]",
    ])
      expect(header).toContain(part);
    await brain.engine.run({ only, model });
    expect(model.requests).toHaveLength(1);
  });

  test.each([
    [[GOOD.replace("9", "12"), "o1", "o2", "o3"], "number 12"],
    [[SEEN["2026-05-11"], "o1", "o2", "o3"], "only repeats"],
    [[GOOD, "o1", "o77"], "two independent sources"],
    [["Tenmoku cracked when opened early, and nothing cracked after 9 hours.", "o1", "o2"], "needs 3 observations"],
  ])("%j is dropped and listed", async (statement, reason) => {
    const report = await makeBrain(kiln(), VAULT).engine.run({ only, model: stating(statement) });
    expect([report.proposed, report.leftOut[0].reason]).toEqual([0, expect.stringContaining(reason)]);
  });

  test("a new observation extends the synthesis, and one that loses a question is marked there too", async () => {
    const brain = makeBrain(kiln(), VAULT);
    await brain.engine.run({ only, model: stating([GOOD, "o1", "o2", "o3"]) });
    const [path] = (await pending(brain, "synthesis"))[0].files;
    await acceptAll(brain);
    const later = "A porcelain vase cracked although the kiln cooled for 9 hours.";
    brain.write(...Object.entries(daily("2026-06-01", later, { consolidated: true }))[0]);
    brain.edit("knowledge/kiln.md", (text) => `${text}\n${observation(later, "2026-06-01")}\n`);
    const added = "Celadon and porcelain both cracked in the kiln.";
    await brain.engine.run({ only, model: stating([GOOD, "o2", "o3", "o4"], [added, "o1", "o4"]) });
    await acceptAll(brain);
    expect(brain.read(path).match(/^## .*/gm)).toEqual([`## ${GOOD}`, `## ${added}`]);

    const model = answering({
      contradictions: (request) => ({ contradictions: pairIds(request).map((pair) => ({ pair, reason: "" })) }),
    });
    await brain.engine.run({ only: ["reconcile"], model });
    const question = (await pending(brain, "question")).find(({ evidence }) => evidence[0].date === "2026-05-11");
    await brain.engine.accept([(await brain.engine.choose(question.id, 1)).id]);
    for (const each of [path, "knowledge/kiln.md"]) expect(brain.read(each)).toContain("(2026-05-11)\n> Superseded: ");
  });

  test("two observations are not worth a call", async () => {
    const model = stating();
    await makeBrain(kiln(2), VAULT).engine.run({ only, model });
    expect(model.requests).toEqual([]);
  });
});

describe("maps", () => {
  const glazes = (...names) =>
    Object.assign(
      {},
      ...names.map((name) =>
        knowledge(name, name, `The ${name} glaze needs a thick coat. More follows here.`, { tags: ["glazes"] }),
      ),
    );
  const FIVE = ["ash", "celadon", "oribe", "shino", "tenmoku"];

  test("four notes make none, and a private note does not count", async () => {
    const hidden = knowledge("mine", "Mine", "My own secret recipe.", { tags: ["glazes"], private: true });
    expect((await makeBrain({ ...glazes(...FIVE.slice(1)), ...hidden }, VAULT).engine.run({ only })).proposed).toBe(0);
  });

  test("five make one, which later gains a note and keeps the owner's text and removals", async () => {
    const brain = makeBrain(glazes(...FIVE), VAULT);
    for (const _ of [1, 2]) await brain.engine.run({ only });
    const [
      {
        files: [path],
      },
      ...others
    ] = await brain.engine.queue();
    expect(others).toEqual([]);
    await acceptAll(brain);
    expect(brain.read(path)).toContain("- [[ash]] — The ash glaze needs a thick coat.\n- [[celadon]]");
    brain.edit(path, (text) => `${text.replace(/- \[\[oribe.*\n/, "")}\nMy favourites.\n`);
    const owned = brain.read(path);
    brain.write(...Object.entries(glazes("nuka"))[0]);
    await brain.engine.run({ only });
    await acceptAll(brain);
    expect(brain.read(path)).toBe(`${owned}\n- [[nuka]] — The nuka glaze needs a thick coat.\n`);
  });

  test.each([
    ["knowledge/wood-firing", "academicops", ["New map “Map of wood firing”"]],
    ["knowledge", "plain", []],
    ["vault", "dendron", []],
  ])("five that share only the folder %s", async (folder, layout, titles) => {
    const files = FIVE.map((name) => [`${folder}/${name}.md`, note({ type: "knowledge" }, `The ${name} glaze runs.`)]);
    const brain = makeBrain(Object.fromEntries(files), { settings: { layout } });
    await brain.engine.run({ only });
    expect((await brain.engine.queue()).map(({ title }) => title)).toEqual(titles);
  });

  test("a rejected map does not come back", async () => {
    const brain = makeBrain(glazes(...FIVE), VAULT);
    await brain.engine.reject((await brain.engine.run({ only })).proposals.map(({ id }) => id));
    expect((await brain.engine.run({ only })).proposed).toBe(0);
  });
});

describe("replay", () => {
  const padded = (date, text) => daily(date, `${text}\n\n${".".repeat(6000)}`);
  const files = {
    ...padded("2026-03-01", "The wheel bearing needs grease."),
    ...padded("2026-04-01", "Mixed the [[shino]] too thin."),
    ...padded("2026-04-02", "The [[shino]] crawled on porcelain."),
    ...padded("2026-05-01", Array.from({ length: 9 }, (_, day) => `Paid [[rent]] part ${day}.`).join("\n")),
    ...padded("2026-05-02", "Remember the [[motto]] always."),
    ...padded("2026-05-03", "Remember the [[motto]] always."),
  };
  const bounded = (consolidateSources) => makeBrain(files, { settings: { consolidateSources } });
  const read = async (brain) =>
    (await brain.engine.run({ only: ["consolidate"], model: answering({}) })).read
      .map(({ source }) => source.slice(10, 14))
      .sort();

  test("independent sources outrank frequency, echoes and recency", async () => {
    const brain = bounded(2);
    const { remarks } = (await brain.engine.run({ only: ["replay"] })).phases[0];
    expect(remarks.filter((line) => line.startsWith("Rank"))).toEqual([
      "Rank 1, “shino”: in 2 independent sources, 2 mentions.",
    ]);
    expect(await read(brain)).toEqual(["0401", "0402"]);
  });

  test("a search that found nothing raises its subject", async () => {
    const brain = bounded(1);
    const value = [{ query: "wheel bearing noise", day: "2026-12-24" }, "damaged"];
    brain.write(".sleep-cycle/local/notebook/searches.json", JSON.stringify({ version: 1, value }));
    expect((await brain.engine.run({ only: ["replay"] })).phases[0].remarks[0]).toContain(
      "searched for 1 time with no result",
    );
    expect(await read(brain)).toEqual(["0301"]);
  });

  test("with room for all, the newest come first", async () => {
    expect((await bounded(10).engine.candidates())[0].date).toBe("2026-05-03");
  });
});

test("self-check flags a proposal and repairs nothing", async () => {
  const quote = "The kiln needs nine hours to cool, says [[the manual]].";
  const brain = makeBrain(
    {
      ...daily("2026-03-02", quote),
      "knowledge/kiln.md": note({ title: "Kiln", confidence: 0.9, maturity: "evergreen" }, "See [[gone]]."),
    },
    VAULT,
  );
  const claims = [
    { source: "daily/20260302-daily.md", quote, text: quote, topic: "Kiln", consumer: "Firing", inferred: false },
  ];
  const report = await brain.engine.run({ only, model: answering({ claims: () => ({ claims }) }) });
  const [{ flags }] = await brain.engine.queue();
  expect(flags.map((flag) => flag.split(":")[0])).toEqual([
    "Confidence too high",
    "Maturity too high",
    "Unresolved link",
  ]);
  expect(report.phases[1].remarks).toHaveLength(3);
  await acceptAll(brain);
  expect(brain.read("knowledge/kiln.md")).toContain("confidence: 0.9");
});

test("confidence and maturity count independent sources that still stand", () => {
  const [a, b, c] = [
    "The glaze cracks when the kiln is opened early.",
    "Opening the kiln early cracked the glaze again.",
    "A kiln opened early means cracked glaze.",
  ].map((text, at) => ({ source: `day ${at}`, text }));
  const echo = { source: "later", text: `**${a.text.toUpperCase().replace(".", "!")}**` };
  expect(
    [
      [{ ...a, inferred: true }],
      [a],
      [a, b, echo],
      [a, b, { ...c, source: "" }],
      [a, b, { ...c, superseded: "x" }],
      [a, b, c],
    ].map(confidenceFrom),
  ).toEqual(["speculative", "provisional", "provisional", "provisional", "provisional", "established"]);
  expect([
    maturityFrom([a, echo], {}),
    maturityFrom([a, b, c], {}),
    maturityFrom([a, b, c], { reviewed: true }),
  ]).toEqual(["seedling", "budding", "evergreen"]);
});
