// Renames, moves and formatters: nothing comes back, nothing is read twice, and what is pending follows.
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claim, reader, sourcesIn } from "../knowledge/reader";
import { daily, makeBrain, note, task } from "../support/brain";
import { commit, move, reformatted } from "../support/life";

const DAY = "daily/20260302-daily.md";
const LOG = [
  "* Decision: the ferry leaves *only* at __high tide__, whatever the",
  "  timetable says",
  "* Paint the hull",
  "",
  "Crew|Shift",
  "-|-",
  "Ana|early",
].join("\n");

const harbour = () => ({
  ...daily("2026-03-02", LOG),
  ...task("dock", "Dock repair", { type: "epic" }),
  ...task("planks", "Dock repair: order planks", { refile: true }, "Order *oak* planks."),
  ...task("rope", "Buy mooring rope", {}, "* Twenty metres"),
  ...task("rope2", "Buy mooring rope", { created: "2026-12-21" }, "* Twenty metres"),
  ...task("buoy", "Move the buoy", { due: "2027-03-01" }, "* To the *north* channel"),
  ...task("buoy2", "Move the buoy", { due: "2027-06-01" }, "* To the __south__ bank"),
  ...task("flag", "Sew a pennant", { refile: true }, "In __red__ and white."),
});

const upheavals = {
  "a folder is moved": (brain, paths) => paths.map((path) => move(brain, path, path.replace("/", "/2026/"))),
  "files are renamed": (brain, paths) => paths.map((path) => move(brain, path, path.replace(".md", " old.md"))),
  "a formatter runs": (brain, paths) => paths.map((path) => brain.edit(path, reformatted)),
  "files are moved and formatted at once": (brain, paths) => {
    for (const path of paths) brain.edit(path, reformatted);
    for (const path of paths) move(brain, path, path.replace("/", "/2026/"));
  },
};

/** Takes out of the records all that the first release did not write. */
function asReleased(brain) {
  for (const name of readdirSync(`${brain.root}/.sleep-cycle/decisions`))
    brain.edit(`.sleep-cycle/decisions/${name}`, (text) =>
      JSON.stringify(JSON.parse(text, (key, value) => (["gist", "about", "words"].includes(key) ? undefined : value))),
    );
}

async function allRejected(brain) {
  await brain.engine.run();
  const queue = await brain.engine.queue();
  expect(new Set(queue.map(({ kind }) => kind))).toEqual(new Set(["note", "merge", "reparent", "question"]));
  for (let round = await brain.engine.queue(); round.length > 0; round = await brain.engine.queue()) {
    await brain.engine.reject(round.map(({ id }) => id));
    await brain.engine.run();
  }
}

describe.each(Object.entries(upheavals))("when %s", (_name, upheaval) => {
  test.each(["without git", "in a fresh clone", "of the first release"])("rejections stand, %s", async (where) => {
    const brain = makeBrain(harbour());
    await allRejected(brain);
    if (where !== "without git") commit(brain);
    if (where === "of the first release") asReleased(brain);
    upheaval(brain, Object.keys(harbour()));
    if (where === "in a fresh clone") commit(brain);
    if (where !== "without git") brain.remove(".sleep-cycle/local");
    expect((await brain.engine.run()).proposals).toEqual([]);
  });

  test("what is pending keeps its id and applies, and a model reads nothing again", async () => {
    const brain = makeBrain(harbour());
    const model = reader((request) =>
      sourcesIn(request).map(({ id }) => claim(id, "the ferry leaves *only* at __high tide__", { topic: "Ferry" })),
    );
    await brain.engine.run();
    for (let round = 0; round < 2; round++) await brain.engine.run({ model });
    const ids = async () => (await brain.engine.queue()).map(({ id, outdated }) => ({ id, outdated }));
    const before = await ids();
    upheaval(brain, Object.keys(harbour()));
    expect(await ids()).toEqual(before);
    model.requests.length = 0;
    expect((await brain.engine.run({ model })).proposals).toEqual([]);
    expect(model.requests.map(({ prompt }) => prompt).join()).toBe("");
    expect(await ids()).toEqual(before);
    await brain.engine.accept("all");
    expect((await brain.engine.health()).figures.broken_links).toBe(0);
  });
});

test("rejections stand after an edit elsewhere in their notes", async () => {
  const brain = makeBrain(harbour());
  await allRejected(brain);
  for (const path of Object.keys(harbour())) brain.edit(path, (text) => `${text}\nChecked on Friday.\n`);
  expect((await brain.engine.run()).proposals).toEqual([]);
});

test("a decision with only hashes follows a move, with neither git nor local state", async () => {
  const brain = makeBrain(harbour());
  await allRejected(brain);
  asReleased(brain);
  brain.remove(".sleep-cycle/local");
  upheavals["a folder is moved"](brain, Object.keys(harbour()));
  expect((await brain.engine.run()).proposals).toEqual([]);
});

test("a reparent names its parent by the new name", async () => {
  const brain = makeBrain({
    "epics/dock.md": note({ title: "Dock repair", type: "epic", status: "ready" }, "Before the winter storms."),
    ...task("planks", "Dock repair: order planks", { refile: true }),
  });
  await brain.engine.run({ only: ["refile"] });
  move(brain, "epics/dock.md", "epics/quay.md");
  await brain.engine.accept("all");
  expect(brain.read("tasks/planks.md")).toContain("parent: quay");
});

test("a deleted task has not moved to its twin, nor a day to the next one from its template", async () => {
  const form = "Check the bilge pump, the lights and the radio before casting off.\n\n- Decision: sail at dawn today";
  const brain = makeBrain({ ...harbour(), ...daily("2026-03-02", form) });
  await brain.engine.run();
  for (const path of ["tasks/rope2.md", DAY]) brain.remove(path);
  brain.write("daily/20260303-daily.md", note({ type: "daily" }, `${form}\n- Wind from the west`));
  const outdated = (await brain.engine.queue()).filter((item) => item.outdated);
  expect(outdated.map(({ kind }) => kind)).toEqual(["note", "merge"]);
});

describe.each([{}, { ".obsidian/app.json": "{}" }])("citations, in a brain with %j", (marker) => {
  test.each([
    ["the source", () => [DAY, "daily/2026/20260302 ferry.md"]],
    ["the source and then the knowledge", () => [DAY, "daily/20260302 ferry.md"], "knowledge/sea/ferry.md"],
  ])("follow when %s is renamed, once that is accepted", async (_name, rename, to = undefined) => {
    const brain = makeBrain({ ...marker, ...daily("2026-03-02", LOG) });
    await brain.engine.run();
    const [made] = (await brain.engine.accept("all"))[0].files.filter((path) => path.startsWith("knowledge"));
    move(brain, ...rename());
    if (to) move(brain, made, to);
    const before = brain.read(to ?? made);
    expect((await brain.engine.run()).proposals.map(({ title }) => title).join()).toBe(
      "Update the citations of “Decisions and lessons”",
    );
    expect(brain.read(to ?? made)).toBe(before);
    await brain.engine.accept("all");
    expect(brain.read(to ?? made)).not.toMatch(/20260302-daily(\.md|\]\]|"|$)/m);
    expect((await brain.engine.health()).figures.broken_links).toBe(0);
    expect((await brain.engine.run()).proposals).toEqual([]);
  });
});

test("what the person has typed is written after its source has moved", async () => {
  const brain = makeBrain(daily("2026-03-02", LOG));
  const [{ id }] = (await brain.engine.run()).proposals;
  const [{ path, after }] = (await brain.engine.show(id)).changes;
  await brain.engine.edit(id, path, after.replace("[!observation] ", "[!observation] Mind the tide. "));
  move(brain, DAY, "daily/2026/20260302 ferry.md");
  expect(await brain.engine.accept([id])).toMatchObject([{ status: "accepted" }]);
  expect(brain.read(path)).toContain("Mind the tide.");
  expect(brain.read(path)).not.toContain("20260302-daily.md");
});
