import { describe, expect, it } from "vitest";
import { qaReply } from "../support/answers";
import { daily, makeBrain, note, scratchFolder } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { brainWithFacts, FACTS, propose, review } from "./support";

const verdictsIn = async (brain) => Object.fromEntries((await brain.engine.queue()).map(({ id, qa }) => [id, qa]));
const passing = () => scriptedModel((request) => qaReply(request));

it("judges waiting proposals in batches, with known facts, and only once", async () => {
  const brain = brainWithFacts({
    "knowledge/frost.md": note({ title: "Frost" }, "Deep frost halts the ridge loggers."),
  });
  const ids = [];
  for (const n of [0, 1, 2]) ids.push((await propose(brain, n)).id);
  const model = scriptedModel((request) =>
    qaReply(request, (lines) =>
      lines.includes("known: Deep frost") ? { fault: "duplicate", reason: "Frost has it." } : undefined,
    ),
  );
  const { reason } = await review(brain, { model, settings: { qaBatch: 2 } });
  expect(reason).toBe("Checked. QA passed 2 and failed 1 of 3 proposals.");
  expect(await verdictsIn(brain)).toEqual({
    [ids[0]]: { passed: false, reason: "duplicate: Frost has it." },
    [ids[1]]: { passed: true, reason: "Every claim holds." },
    [ids[2]]: { passed: true, reason: "Every claim holds." },
  });
  expect(model.requests[0].prompt).toContain('for="field work"');
  await review(brain, { model });
  expect(model.requests).toHaveLength(2);
});

it.each([
  ["no verdict", () => ({ answer: { faults: [], sound: [] } }), "done"],
  ["a verdict on something else", () => ({ answer: { faults: [], sound: [0, 2] } }), "done"],
  ["a verdict of the wrong shape", () => ({ answer: { faults: [], sound: "all" } }), "failed"],
  ["an outage", () => ({ status: 500, message: "Down." }), "failed"],
])("does not take %s for a pass", async (_, reply, status) => {
  const brain = brainWithFacts();
  const { id } = await propose(brain, 0);
  expect((await review(brain, { model: scriptedModel(reply) })).status).toBe(status);
  expect(await verdictsIn(brain)).toEqual({ [id]: undefined });
  const later = passing();
  await review(brain, { model: later });
  expect(later.requests).toHaveLength(status === "failed" ? 1 : 0);
});

it("shows the statement that a synthesis draws from its claims", async () => {
  const brain = brainWithFacts();
  const { id } = await propose(brain, 0);
  brain.edit(`.sleep-cycle/local/queue/${id}.json`, (text) => {
    const proposal = { ...JSON.parse(text), kind: "synthesis" };
    proposal.operations[0].claims[0].supports = "Frost ruins all equipment.";
    return JSON.stringify(proposal);
  });
  const model = passing();
  await review(brain, { model });
  expect(model.requests[0].prompt).toContain(`1. (inferred) Frost ruins all equipment.\nfrom: ${FACTS[0]}\n`);
});

it("takes the worse of two verdicts", async () => {
  const brain = brainWithFacts();
  const { id } = await propose(brain, 0);
  const answer = { sound: [1], faults: [{ claim: 1, fault: "unsupported", reason: "No." }] };
  await review(brain, { model: scriptedModel(() => ({ answer })) });
  expect((await verdictsIn(brain))[id].passed).toBe(false);
});

it("sends nothing when turned off, and nothing of a private note", async () => {
  const brain = brainWithFacts({
    "knowledge/x.md": note({ private: true }, "The valley gate hides Oakfield during lambing."),
  });
  await propose(brain, 0);
  await propose(brain, 1);
  const model = passing();
  await review(brain, { model, settings: { qa: false } });
  expect(model.requests).toEqual([]);
  const { remarks } = await review(brain, { model, settings: { private: ["daily/20261101-daily.md"] } });
  expect(model.requests[0].prompt).toContain(FACTS[1]);
  expect(model.requests[0].prompt).not.toMatch(/Oakfield|ridge/);
  expect(remarks).toEqual(["QA did not see 1 proposal touching a private note."]);
});

it("shows who speaks, the words that a claim takes from before, and the person's reply", async () => {
  const folder = scratchFolder({
    "chat.md": `User: Hello. Why the gaps?\n\nAssistant: ${FACTS[0]}\n\nUser: No, it was the battery.\n`,
  });
  const brain = brainWithFacts();
  const claims = [{ source: "chat", quote: FACTS[0], text: "The ridge loggers leave gaps in deep frost." }];
  await brain.open({ transcriptFolders: [folder] }).propose({ title: "Loggers", consumer: "field work", claims });
  const model = passing();
  await review(brain, { model, transcriptFolders: [folder] });
  expect(model.requests[0].prompt).toContain(
    `before: Why the gaps?\n> (assistant) ${FACTS[0]}\nafter: (user) No, it was the battery.`,
  );
});

describe("a claim that fails", () => {
  const SAID = ["We hope to dredge the mill pond.", "The sluice jams when leaves pile up.", "The heron came by again."];
  const [DONE, HONEST, REPAIRED] = [
    "They dredged the mill pond.",
    "Piled leaves jam the sluice.",
    "They hope to dredge the mill pond.",
  ];
  const CHECK = { only: ["self-check"] };

  async function pond(options = {}) {
    const brain = makeBrain(daily("2026-11-02", SAID.join("\n\n")));
    const claims = [DONE, HONEST, SAID[2]].map((text, at) => ({
      text,
      quote: SAID[at],
      source: "daily/20261102-daily.md",
    }));
    const engine = brain.open(options);
    return { brain, engine, first: await engine.propose({ title: "Mill pond", consumer: "Upkeep", claims }) };
  }
  const failing = (repair?: string) => (lines: string) =>
    lines.startsWith(DONE) ? { fault: "unsupported", repair } : undefined;
  const checks = ({ claims }) => claims.map(({ text, check }) => [text, check]);

  it("is repaired under a new id, and only the repair is sent again", async () => {
    const { brain, engine, first } = await pond();
    expect(first.claims.map(({ check }) => check)).toEqual(["unchecked", "unchecked", "verbatim"]);
    const model = scriptedModel((request) => qaReply(request, failing(REPAIRED)));
    await engine.run({ ...CHECK, model });
    const [item, other] = await engine.queue();
    expect([other, item.qa.passed]).toEqual([undefined, true]);
    expect(checks(item)).toEqual([
      [REPAIRED, "judged"],
      [HONEST, "judged"],
      [SAID[2], "verbatim"],
    ]);
    expect(model.requests.map(({ prompt }) => prompt.includes(HONEST))).toEqual([true, false]);
    await expect(engine.accept([first.id])).rejects.toThrow();
    await engine.accept("passed");
    expect(brain.read(item.files[0])).toContain(REPAIRED);
  });

  it.each([
    ["there is no repair", undefined],
    ["code refuses its repair", "They hope to dredge the mill pond for 900 euros."],
    ["its repair fails too", `${DONE} Yes.`],
  ])("is left out by itself where %s", async (_, repair) => {
    const { engine, first } = await pond();
    const { leftOut } = await engine.run({
      ...CHECK,
      model: scriptedModel((request) => qaReply(request, failing(repair))),
    });
    const [item] = await engine.queue();
    expect(checks(item)).toEqual([
      [HONEST, "judged"],
      [SAID[2], "verbatim"],
    ]);
    expect(item).toMatchObject({ qa: { passed: true }, reason: expect.stringMatching(/^2 claims/) });
    expect(item.id).not.toBe(first.id);
    expect(leftOut).toMatchObject([{ text: DONE, reason: expect.stringContaining("unsupported") }]);
  });

  it("stays unchecked, and is not accepted automatically, until its repair is judged", async () => {
    const { engine } = await pond({ automation: { trust: 3 } });
    const model = scriptedModel((request) =>
      model.requests.length === 1 ? qaReply(request, failing(REPAIRED)) : { status: 500, message: "Down." },
    );
    expect((await engine.run({ ...CHECK, model })).accepted ?? []).toEqual([]);
    expect(checks((await engine.queue())[0])[0]).toEqual([REPAIRED, "unchecked"]);
    const later = passing();
    expect((await engine.run({ ...CHECK, model: later })).accepted).toHaveLength(1);
    expect(later.requests[0].prompt).not.toContain(HONEST);
  });

  it.each(["before", "during"])("stays, where the person has revised its note %s the cycle", async (when) => {
    const { engine, first } = await pond();
    const drop = () => engine.dropClaim(first.id, first.claims[2].key);
    if (when === "before") await drop();
    const model = scriptedModel(async (request) => {
      if (when === "during" && model.requests.length === 1) await drop();
      return qaReply(request, failing(REPAIRED));
    });
    await engine.run({ ...CHECK, model });
    const [item, other] = await engine.queue();
    expect([other, item.dropped, item.qa?.passed === true]).toEqual([undefined, 1, false]);
    expect(checks(item)[0]).toEqual([DONE, "unchecked"]);
  });

  it("does not come back where the person rejects its note during the cycle", async () => {
    const { engine, first } = await pond();
    const model = scriptedModel(async (request) => {
      if (model.requests.length === 1) await engine.reject([first.id]);
      return qaReply(request, failing(REPAIRED));
    });
    await engine.run({ ...CHECK, model });
    expect(await engine.queue()).toEqual([]);
  });
});

const BRIDGE = "The bridge takes a loaded truck.";
const proposeBridge = (source: string, text = BRIDGE, quote = BRIDGE) => {
  const brain = makeBrain(daily("2026-03-04", source));
  const claims = [{ text, quote, source: "daily/20260304-daily.md" }];
  return { brain, queued: brain.engine.propose({ title: "Bridge", consumer: "field work", claims }) };
};

it.each([
  [`${BRIDGE} So we thought, until it sagged.`, BRIDGE, "after: So we thought, until it sagged."],
  [`${BRIDGE}\nSo we thought, until it sagged.`, BRIDGE, "after: So we thought, until it sagged."],
  [`Here is a tall tale. ${BRIDGE}`, BRIDGE, "before: Here is a tall tale."],
  [`## Disproved\n\n- Hearsay\n  - ${BRIDGE}`, BRIDGE, /under: .*Disproved.*Hearsay/],
  [`## Disproved\n\n- ${BRIDGE}`, "A loaded truck can take the bridge.", /under: .*Disproved/],
])("shows what surrounds the claim in %j", async (source, text, context) => {
  const { brain, queued } = proposeBridge(source, text);
  await queued;
  const model = passing();
  await review(brain, { model });
  expect(model.requests[0].prompt).toMatch(context);
});

it.each(["It is not true that", "I don't think", "We do not believe that", "It is a myth that", "I doubt"])(
  "is not left a claim that drops %j",
  async (frame) => {
    const quote = `${frame} the bridge takes a loaded truck.`;
    await expect(proposeBridge(quote, BRIDGE, quote).queued).rejects.toThrow("denies");
    await proposeBridge(quote, "The bridge may not take a loaded truck.", quote).queued;
  },
);
