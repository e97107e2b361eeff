import { expect, test } from "vitest";
import { daily, makeBrain, TODAY } from "../support/brain";
import { creating, enqueue } from "../unattended/support";

const QUESTION = "question-00000001";

function asked() {
  const brain = makeBrain({ "empty.md": "" });
  const choice = (title: string, fields: object) => ({ kind: "map", title, reason: "", evidence: [], ...fields });
  const choices = [choice("A", creating("a.md")), choice("B", creating("b.md")), choice("None", { operations: [] })];
  enqueue(brain, QUESTION, { choices });
  return brain;
}

test.each([
  [1, ["B"]],
  [0, ["A"]],
  [2, []],
])("choosing again, choice %i, takes the place of the pending answer", async (index, titles) => {
  const { engine } = asked();
  await engine.choose(QUESTION, 0);
  await engine.choose(QUESTION, index);
  expect((await engine.queue()).map(({ title }) => title)).toEqual(titles);
});

test("an answer that the person has typed in is not replaced", async () => {
  const { engine } = asked();
  const { id } = await engine.choose(QUESTION, 0);
  await engine.edit(id, "a.md", "# Mine\n");
  await expect(engine.choose(QUESTION, 1)).rejects.toThrow(id);
  expect(await engine.queue()).toMatchObject([{ id, edited: true }]);
});

test("restoring dropped claims gives the same diff: each statement once, and only the stamps that it had", async () => {
  const days = [1, 2, 3, 4].map((day) => {
    const [date, text] = [`2026-03-0${day}`, `Firing ${day} cracked a bowl.`];
    const file = daily(date, text);
    const evidence = { source: Object.keys(file)[0], origin: "note", quote: text, start: 0, date };
    return { file, claim: { text, evidence, supports: day % 2 ? "Celadon cracks." : "Tenmoku cracks." } };
  });
  const brain = makeBrain(Object.assign({}, ...days.map(({ file }) => file)));
  const claims = [0, 2, 1, 3].map((at) => days[at].claim);
  const note = { path: "cracks.md", type: "synthesis", title: "Cracks", consumer: "Firing", existing: false };
  const id = "synthesis-00000001";
  enqueue(brain, id, {
    operations: [
      { op: "claims", ...note, date: TODAY, claims },
      ...claims.slice(0, 2).map(({ evidence }) => ({ op: "stamp", path: evidence.source, date: TODAY })),
    ],
  });
  const { item, changes } = await brain.engine.show(id);
  expect(changes).toHaveLength(3);
  await brain.engine.dropClaim(id, item.claims[1].key);
  expect((await brain.engine.dropClaim(id, item.claims[2].key)).changes).toHaveLength(2);
  expect((await brain.engine.restoreClaims(id)).changes).toEqual(changes);
});
