import fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { makeBrain, note } from "../support/brain";
import { enqueue } from "../unattended/support";

const MADE = note(
  { title: "Bees" },
  "The hives are moved to the heather in the first week of August.\n\nEach gets a new floor.",
);
const HIVE = note({ title: "Hive", colour: "green", size: "small" }, "It stands by the gate.");
const create = { op: "create", path: "bees.md", text: MADE };
const set = (key: string, value: unknown, was: string[] = []) => ({ op: "set", path: "hive.md", key, value, was });

async function accepted(operations: object[], files = { "hive.md": HIVE }) {
  const brain = makeBrain(files);
  for (const [index, operation] of operations.entries()) {
    enqueue(brain, `reclassify-000000000${index}`, { operations: [operation] });
    expect(await brain.engine.accept([`reclassify-000000000${index}`])).toMatchObject([{ status: "accepted" }]);
  }
  const move = (from: string, to: string, change = (text: string) => text) => {
    brain.write(to, change(brain.read(from)));
    if (from !== to) brain.remove(from);
  };
  return Object.assign(brain, { move });
}

async function expectRefused(brain, cause: RegExp) {
  const before = brain.snapshot({ state: true });
  expect(await brain.engine.undo("last")).toMatchObject([{ status: "refused", reason: expect.stringMatching(cause) }]);
  expect(brain.snapshot({ state: true })).toEqual(before);
}

test("undo follows a new note, and an edited one, to where they were moved", async () => {
  const brain = await accepted([create, { ...set("colour", "red"), path: "bees.md" }, set("queen", "marked")]);
  brain.move("bees.md", "yard/summer.md");
  brain.move("hive.md", "yard/first.md");
  const outcomes = await brain.engine.undo({ cycle: "c" });
  expect(outcomes.map(({ status, files }) => `${status} ${files}`)).toEqual([
    "undone yard/first.md",
    "undone yard/summer.md",
    "undone yard/summer.md",
  ]);
  expect(brain.snapshot()).toEqual({ yard: "", "yard/first.md": HIVE });
});

test.each([
  ["given other line ends", (text) => text.replaceAll("\n", "\r\n")],
  ["wrapped anew", (text) => text.replace(" in the first", "\nin the *first*").replace("Bees", "'Bees'")],
  ["added to", (text) => `${text}\nBring the smoker.\n`],
])("a new note that was renamed and %s is not called undone", async (_, change) => {
  const brain = await accepted([create]);
  brain.move("bees.md", "summer.md", change);
  await expectRefused(brain, /bees\.md seems to have been renamed to summer\.md/);
});

test("a new note that was deleted leaves nothing to undo but the decision", async () => {
  const brain = await accepted([create]);
  brain.remove("bees.md");
  expect(await brain.engine.undo("last")).toMatchObject([{ status: "undone" }]);
  expect(brain.snapshot()).toEqual({ "hive.md": HIVE });
});

test.each(["queen: marked", "queen: 'marked'"])(
  "a key that a formatter moved up as %j is not called undone",
  async (line) => {
    const brain = await accepted([set("queen", "marked")]);
    brain.edit("hive.md", (text) => text.replace("queen: marked\n", "").replace("title:", `${line}\ntitle:`));
    await expectRefused(brain, /rearranged/);
  },
);

test.each(["title", "Title", '"title"'])("undo does not bring back a key beside a later %s", async (key) => {
  const brain = await accepted([set("title", null, ["Hive"])]);
  brain.edit("hive.md", (text) => text.replace("size: small", `size: small\n${key}: Mine`));
  await expectRefused(brain, /the key "title" twice/);
});

test("undo does not take a list's key from under an item that was added later", async () => {
  const files = { "hive.md": "---\ntags:\n  - yard\nsize: small\n---\n" };
  const brain = await accepted([{ op: "list", path: "hive.md", key: "aliases", add: ["first"], remove: [] }], files);
  brain.edit("hive.md", (text) => text.replace(/\n---\n$/, "\n  - second\n---\n"));
  await expectRefused(brain, /invalid frontmatter/);
});

test.each(["EPERM", "EBUSY", "EACCES"])("a rename that fails with %s for a moment is tried again", async (code) => {
  const brain = await accepted([set("queen", "marked")]);
  const rename = fs.renameSync;
  let calls = 0;
  const spy = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
    if (++calls % 3 !== 0) throw Object.assign(new Error(code), { code });
    rename(from, to);
  });
  onTestFinished(() => spy.mockRestore());
  expect(await brain.engine.undo("last")).toMatchObject([{ status: "undone" }]);
  expect(brain.snapshot()).toEqual({ "hive.md": HIVE });
});

test("a rejection's reason is stored without its secret", async () => {
  const brain = makeBrain();
  enqueue(brain, "reclassify-0000000000", { operations: [create] });
  await brain.engine.reject(["reclassify-0000000000"], "The shed's password is Heather77x, so no");
  expect((await brain.engine.history())[0].reason).toBe("The shed's password is [REDACTED], so no");
  expect(JSON.stringify(brain.snapshot({ state: true }))).not.toContain("Heather77x");
});
