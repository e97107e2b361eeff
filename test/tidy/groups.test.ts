import { cpSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Cycle } from "../../src/engine/cycle/cycle";
import { OpenBrain } from "../../src/engine/open/open-brain";
import { cli } from "../support/cli";
import { aged, oldBrain, tidy } from "./support";

const NAMES = ["anchor", "buoy", "cleat"];
const titled = (names = NAMES) => Object.fromEntries(names.map((name) => [`${name}.md`, `# ${name}\n`]));
const left = (brain) => NAMES.filter((name) => brain.has(`${name}.md`));

/** Proposes replacements as a mender would, and gives the report's remarks. */
async function replacing(brain, sort: string, changes: string[][], meanwhile = async (): Promise<unknown> => null) {
  const cycle = new Cycle(new OpenBrain({ root: brain.root }), {});
  const remarks: string[] = [];
  const parts = changes.map(([path, find, text]) => ({
    targets: [path],
    about: find,
    line: `${path}: ${find} becomes ${text}.`,
    operations: [{ op: "replace" as const, path, find, text }],
  }));
  const context = cycle.contextFor(
    "tidy",
    (text) => remarks.push(text),
    () => {},
  );
  await context.proposeGroup({
    sort,
    kind: "repair",
    titles: ["Mend a word", "Mend # words"],
    reason: "Typos.",
    parts,
  });
  await meanwhile();
  await cycle.save({ succeeded: true });
  return remarks;
}

test("a part is dropped by its path, number or key, and put back", async () => {
  const brain = oldBrain(titled());
  const [{ id, parts }] = await tidy(brain);
  for (const name of ["buoy.md", "2", parts[1].key]) {
    const { item, changes } = await brain.engine.dropParts(id, [name]);
    expect(item).toMatchObject({ id, title: "Remove 2 empty notes that nothing links to", dropped: 1 });
    expect(item.parts.map(({ dropped }) => dropped)).toEqual([false, true, false]);
    expect(changes.map(({ path }) => path)).toEqual(["anchor.md", "cleat.md"]);
    expect((await brain.engine.restoreParts(id, [name])).changes).toHaveLength(3);
  }
  await expect(brain.engine.dropParts(id, ["1", "2", "3"])).rejects.toThrow("Reject the proposal instead");
  await expect(brain.engine.dropParts(id, ["keel.md"])).rejects.toThrow("has no part keel.md");
});

test("a dropped part stays away in a fresh clone and after a move, while new parts come", async () => {
  const brain = oldBrain({ ...titled(), "deck/plank.md": "Oak.\n" });
  const [{ id }] = await tidy(brain);
  await brain.engine.dropParts(id, ["buoy.md"]);
  await brain.engine.accept([id]);
  expect(left(brain)).toEqual(["buoy"]);
  renameSync(join(brain.root, "buoy.md"), join(brain.root, "deck/buoy.md"));
  expect(await tidy(brain)).toEqual([]);
  brain.remove(".sleep-cycle/local");
  brain.write("davit.md", "");
  expect(await tidy(aged(brain))).toMatchObject([{ files: ["davit.md"] }]);
});

test("a rejection stands through an edit elsewhere in the note, and ends with its words", async () => {
  const brain = oldBrain({ "log.md": "Sailed at dwan. Wind frsh.\n" });
  await replacing(brain, "typos", [["log.md", "dwan", "dawn"]]);
  await brain.engine.reject([(await brain.engine.queue())[0].id]);
  brain.edit("log.md", (text) => `${text}Home by six.\n`);
  await replacing(brain, "typos", [
    ["log.md", "dwan", "dawn"],
    ["log.md", "frsh", "fresh"],
  ]);
  expect(await brain.engine.queue()).toMatchObject([{ parts: [{ line: "log.md: frsh becomes fresh." }] }]);
});

test("an edit or a new link outdates only its own part", async () => {
  const brain = oldBrain(titled());
  const [{ id }] = await tidy(brain);
  const { revision } = await brain.engine.show(id);
  brain.write("anchor.md", "# anchor\n\nTwelve kilos.\n");
  brain.edit("harbour.md", (text) => `${text}See [[cleat]].\n`);
  const [item] = await brain.engine.queue();
  expect(item).toMatchObject({ id, title: "Remove an empty note that nothing links to", files: ["buoy.md"] });
  expect(item.outdated).toBeUndefined();
  expect(item.parts.map(({ outdated }) => outdated !== undefined)).toEqual([true, false, true]);
  expect(await brain.engine.accept([id], { revisions: { [id]: revision } })).toMatchObject([{ status: "refused" }]);
  await brain.engine.accept([id]);
  expect(left(brain)).toEqual(["anchor", "cleat"]);
  // What was outdated had no verdict.
  brain.write("harbour.md", "Quiet.\n");
  expect(await tidy(aged(brain))).toMatchObject([{ files: ["cleat.md"] }]);
});

test("a second cycle repeats nothing, and new parts join under a new id that keeps the drops", async () => {
  const brain = oldBrain(titled());
  const [{ id }] = await tidy(brain);
  await brain.engine.dropParts(id, ["anchor.md"]);
  expect(await tidy(brain)).toMatchObject([{ id }]);
  brain.write("davit.md", "");
  const queue = await tidy(aged(brain));
  expect(queue).toMatchObject([{ files: ["buoy.md", "cleat.md", "davit.md"], dropped: 1 }]);
  await expect(brain.engine.accept([id])).rejects.toThrow("No pending proposal");
});

test("a group with nothing left to do leaves at the next cycle", async () => {
  const brain = oldBrain(titled());
  await tidy(brain);
  for (const name of NAMES) brain.remove(`${name}.md`);
  expect((await brain.engine.queue())[0].outdated).toBeDefined();
  expect(await tidy(brain)).toEqual([]);
});

test("what another machine rejected leaves a pending group", async () => {
  const [here, there] = [oldBrain(titled()), oldBrain(titled(["buoy"]))];
  await tidy(here);
  await there.engine.reject([(await tidy(there))[0].id]);
  cpSync(join(there.root, ".sleep-cycle/decisions"), join(here.root, ".sleep-cycle/decisions"), { recursive: true });
  expect(await here.engine.queue()).toMatchObject([{ files: ["anchor.md", "cleat.md"] }]);
});

test.each([
  [0, 1],
  [1, 0],
])("two groups on one file apply in the order %i, %i", async (...order) => {
  const brain = oldBrain({ "log.md": "Sailed at dwan. Wind frsh.\r\n" });
  await replacing(brain, "times", [["log.md", "dwan", "dawn"]]);
  await replacing(brain, "winds", [["log.md", "frsh", "fresh"]]);
  const queue = await brain.engine.queue();
  for (const at of order) await brain.engine.accept([queue[at].id]);
  expect(brain.read("log.md")).toBe("Sailed at dawn. Wind fresh.\r\n");
});

test("parts that are invalid, or in each other's way, do not sink the group", async () => {
  const brain = oldBrain({ "log.md": "Sailed at dwan. Wind frsh.\n", "2026-01-05.md": "Rian.\n" });
  const remarks = await replacing(brain, "typos", [
    ["2026-01-05.md", "Rian", "Rain"],
    ["log.md", "dwan", "dawn"],
    ["log.md", "at dwan", "early"],
    ["log.md", "absent", "present"],
    ["log.md", "frsh", "fresh"],
  ]);
  expect(remarks).toHaveLength(3);
  await brain.engine.accept("all");
  expect(brain.read("log.md")).toBe("Sailed at dawn. Wind fresh.\n");
});

test("typing outlives the drop of another part, and typing that spoils a part is refused", async () => {
  const brain = oldBrain({ "a.md": "Dwan.\n", "b.md": "Frsh.\n" });
  await replacing(brain, "typos", [
    ["a.md", "Dwan", "Dawn"],
    ["b.md", "Frsh", "Fresh"],
  ]);
  const [{ id }] = await brain.engine.queue();
  await expect(brain.engine.edit(id, "a.md", "")).rejects.toThrow("Keep some text");
  await brain.engine.edit(id, "a.md", "Daybreak.\n");
  await brain.engine.edit(id, "b.md", "Brisk.\n");
  await brain.engine.dropParts(id, ["b.md"]);
  await brain.engine.accept([id]);
  expect([brain.read("a.md"), brain.read("b.md")]).toEqual(["Daybreak.\n", "Frsh.\n"]);
});

test("many parts make a few groups of one size, and undo restores every byte", async () => {
  const brain = oldBrain(titled(Array.from({ length: 120 }, (_, n) => `knot ${n} of many`)));
  const before = brain.snapshot();
  expect((await tidy(brain)).map(({ parts }) => parts.length)).toEqual([60, 60]);
  await brain.engine.accept("all");
  expect(Object.keys(brain.snapshot())).toEqual(["harbour.md"]);
  await brain.engine.undo("all");
  expect(brain.snapshot()).toEqual(before);
});

test("private notes have a group of their own, of which git learns nothing", async () => {
  const files = { ...titled(), "diary/heartache.md": "", "diary/monday.md": "Rain.\n" };
  const brain = oldBrain(files, { settings: { private: ["diary/"] }, automation: { commit: true } });
  brain.git(["init"]);
  for (const [key, value] of [
    ["user.name", "Test"],
    ["user.email", "test@example.invalid"],
  ])
    brain.git(["config", key, value]);
  brain.git(["add", "anchor.md", "buoy.md", "cleat.md"]);
  brain.git(["commit", "-m", "Start"], { GIT_AUTHOR_DATE: "2026-02-01T12:00:00" });
  expect((await tidy(brain)).map(({ files }) => files.length).sort()).toEqual([1, 3]);
  await brain.engine.accept("all");
  const log = brain.git(["log", "-p"]);
  expect(log).toContain("Remove 3 empty notes");
  expect(log).not.toContain("heartache");
});

test("no level of trust removes a note", async () => {
  const brain = oldBrain(titled(), { automation: { trust: 3, mechanical: ["merge", "repair", "archive"] } });
  expect(await tidy(brain)).toHaveLength(1);
  expect(left(brain)).toEqual(NAMES);
});

test("a drop that is made while a cycle adds parts is kept", async () => {
  const brain = oldBrain({ "a.md": "Dwan.\n", "b.md": "Frsh.\n", "c.md": "Rian.\n" });
  const changes = [
    ["a.md", "Dwan", "Dawn"],
    ["b.md", "Frsh", "Fresh"],
    ["c.md", "Rian", "Rain"],
  ];
  await replacing(brain, "typos", changes.slice(0, 2));
  const [{ id }] = await brain.engine.queue();
  await replacing(brain, "typos", changes, () => brain.engine.dropParts(id, ["a.md"]));
  expect(await brain.engine.queue()).toMatchObject([{ files: ["b.md", "c.md"], dropped: 1 }]);
});

test("a pull request tells only of the parts that it holds", async () => {
  const files = { ...titled(), "diary/heartache.md": "", "diary/monday.md": "Rain.\n" };
  const brain = oldBrain(files, { settings: { private: ["diary/"] } });
  brain.git(["init", "-b", "main"]);
  brain.git(["add", "anchor.md", "buoy.md", "harbour.md"]);
  brain.git(["commit", "-m", "Start"], { GIT_AUTHOR_DATE: "2026-02-01T12:00:00" });
  const { id } = (await tidy(brain)).find(({ parts }) => parts.length === 3);
  await brain.engine.dropParts(id, ["buoy.md"]);
  const { branch } = await brain.engine.pullRequest({ push: false });
  const messages = brain.git(["log", "--format=%B", `main..${branch}`]);
  expect(messages).toContain("Remove an empty note that nothing links to");
  expect(messages).toContain("anchor.md has only its title.");
  expect(messages).not.toMatch(/buoy|cleat/);
  expect(brain.git(["log", "-p", branch])).not.toContain("heartache");
});

test("the command line lists, drops and restores parts", async () => {
  const brain = oldBrain(titled());
  const [{ id }] = await tidy(brain);
  expect((await cli(brain.root, ["drop", id, "./anchor.md", "3", "--json"])).json.files).toEqual(["buoy.md"]);
  expect((await cli(brain.root, ["queue"])).stdout).toContain("1. anchor.md has only its title. (dropped)");
  expect((await cli(brain.root, ["restore", id, "--json"])).json.dropped).toBe(0);
});
