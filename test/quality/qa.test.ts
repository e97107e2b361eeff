import { expect, it } from "vitest";
import { note, scratchFolder } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { brainWithFacts, FACTS, propose, review, verdicts } from "./support";

const verdictsIn = async (brain) => Object.fromEntries((await brain.engine.queue()).map(({ id, qa }) => [id, qa]));

it("judges waiting proposals in batches, with surroundings and known facts, and only once", async () => {
  const brain = brainWithFacts({
    "knowledge/frost.md": note({ title: "Frost" }, "Deep frost halts the ridge loggers."),
  });
  const ids = [];
  for (const n of [0, 1, 2]) ids.push((await propose(brain, n)).id);
  const model = scriptedModel((request) =>
    verdicts(request, (id) => (id === ids[0] ? { novel: false, reason: "Frost has it." } : {})),
  );
  const { reason } = await review(brain, { model, settings: { qaBatch: 2 } });
  expect(reason).toBe("Checked. QA passed 2 and failed 1 of 3 proposals.");
  expect(await verdictsIn(brain)).toEqual({
    [ids[0]]: { passed: false, reason: "duplicate: Frost has it." },
    [ids[1]]: { passed: true, reason: "It holds." },
    [ids[2]]: { passed: true, reason: "It holds." },
  });
  const sent = model.requests.map(({ prompt }) => prompt).join();
  for (const words of ["Before fact 0.", "After fact 0.", "Deep frost halts", "Consumer: field work"])
    expect(sent).toContain(words);
  await review(brain, { model });
  expect(model.requests).toHaveLength(2);
});

it.each([
  ["no verdict", () => ({ answer: { verdicts: [] } }), "done"],
  ["a verdict on something else", (request) => verdicts(request, () => ({ proposal: "note-0" })), "done"],
  ["a pass with no reason", (request) => verdicts(request, () => ({ reason: " " })), "done"],
  ["a verdict of the wrong shape", (request) => verdicts(request, () => ({ supported: "yes" })), "failed"],
  ["an outage", () => ({ status: 500, message: "Down." }), "failed"],
])("does not take %s for a pass", async (_, reply, status) => {
  const brain = brainWithFacts();
  const { id } = await propose(brain, 0);
  expect((await review(brain, { model: scriptedModel(reply) })).status).toBe(status);
  expect(await verdictsIn(brain)).toEqual({ [id]: undefined });
  const later = scriptedModel((request) => verdicts(request));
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
  const model = scriptedModel((request) => verdicts(request));
  await review(brain, { model });
  expect(model.requests[0].prompt).toContain('supports="Frost ruins all equipment."');
});

it("takes the worse of two verdicts", async () => {
  const brain = brainWithFacts();
  const { id } = await propose(brain, 0);
  const both = (request) => [{}, { supported: false }].flatMap((each) => verdicts(request, () => each).answer.verdicts);
  await review(brain, { model: scriptedModel((request) => ({ answer: { verdicts: both(request) } })) });
  expect((await verdictsIn(brain))[id].passed).toBe(false);
});

it("sends nothing when turned off, and nothing of a private note", async () => {
  const brain = brainWithFacts({
    "knowledge/x.md": note({ private: true }, "The valley gate hides Oakfield during lambing."),
  });
  await propose(brain, 0);
  await propose(brain, 1);
  const model = scriptedModel((request) => verdicts(request));
  await review(brain, { model, settings: { qa: false } });
  expect(model.requests).toEqual([]);
  const { remarks } = await review(brain, { model, settings: { private: ["daily/20261101-daily.md"] } });
  expect(model.requests[0].prompt).toContain(FACTS[1]);
  expect(model.requests[0].prompt).not.toMatch(/Oakfield|ridge/);
  expect(remarks).toEqual(["QA did not see 1 proposal touching a private note."]);
});

it("shows the turn that follows a transcript's quotation", async () => {
  const folder = scratchFolder({
    "chat.md": `User: Why the gaps?\n\nAssistant: ${FACTS[0]}\n\nUser: No, it was the battery.\n`,
  });
  const brain = brainWithFacts();
  await propose({ engine: brain.open({ transcriptFolders: [folder] }) }, 0, "chat");
  const model = scriptedModel((request) => verdicts(request));
  await review(brain, { model, transcriptFolders: [folder] });
  expect(model.requests[0].prompt).toContain(
    `user: Why the gaps?\nassistant: ${FACTS[0]}\nuser: No, it was the battery.`,
  );
});
