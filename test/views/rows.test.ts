import { expect, test } from "vitest";
import { DrawnRow, type Row } from "../../src/views/rows";

type Groups = Record<string, Record<string, string>>;

/** A tree of groups of labelled rows, all of it drawn. `change` gives the ids of what must be redrawn. */
async function drawnTree(first: Groups) {
  let groups = first;
  const leaves = (rows: Record<string, string>): Row[] => Object.entries(rows).map(([id, label]) => ({ id, label }));
  const root = new DrawnRow({
    id: "root",
    label: "",
    children: async () => Object.entries(groups).map(([id, rows]) => ({ id, label: id, children: () => leaves(rows) })),
  });
  const all = async () => (await Promise.all((await root.children()).map((group) => group.children()))).flat();
  await all();
  const change = async (next: Groups) => {
    groups = next;
    return (await root.update()).map(({ row }) => row.id);
  };
  return { all, change };
}

const GROUPS = { notes: { a: "A", b: "B" }, merges: { c: "C" } };

test.each<[string, Groups, string[]]>([
  ["nothing, when the rows are the same", structuredClone(GROUPS), []],
  ["a row whose words changed", { ...GROUPS, merges: { c: "Skipped" } }, ["c"]],
  ["the group that lost a row", { ...GROUPS, notes: { b: "B" } }, ["notes"]],
  ["the group whose order changed", { ...GROUPS, notes: { b: "B", a: "A" } }, ["notes"]],
  ["everything, when a group goes", { notes: GROUPS.notes }, ["root"]],
])("a change redraws %s", async (_, next, redrawn) => {
  const { all, change } = await drawnTree(GROUPS);
  expect(await change(next)).toEqual(redrawn);
  expect((await all()).map(({ row }) => row.label)).toEqual(Object.values(next).flatMap(Object.values));
});

test("a row that stays is the object that the editor holds, with its new content", async () => {
  const { all, change } = await drawnTree(GROUPS);
  const [removed, held, inRemovedGroup] = await all();
  await change({ notes: { b: "Edited" } });
  expect((await all())[0]).toBe(held);
  expect(held?.row.label).toBe("Edited");
  expect([removed, held, inRemovedGroup].map((each) => each?.isGone)).toEqual([true, false, true]);
});

test("many changed rows are redrawn as their group", async () => {
  const many = (label: string) => Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`n${index}`, label]));
  const { change } = await drawnTree({ notes: many("old") });
  expect(await change({ notes: many("new") })).toEqual(["notes"]);
});

test("rows that nobody has opened are not made, and a failure is not kept", async () => {
  let calls = 0;
  const children = () => (++calls === 1 ? Promise.reject(new Error("down")) : [{ id: "a", label: "A" }]);
  const root = new DrawnRow({ id: "root", label: "", children });
  expect(await root.update()).toEqual([]);
  expect(calls).toBe(0);
  await expect(root.children()).rejects.toThrow("down");
  expect(await root.update()).toEqual([root]);
  expect(await root.children()).toHaveLength(1);
});
