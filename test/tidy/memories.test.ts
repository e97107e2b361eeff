import { expect, test } from "vitest";
import { memory } from "../stores/support";
import { makeBrain } from "../support/brain";
import { oldBrain, tidy } from "./support";

const plan = (name: string) => memory(name, `What was planned for ${name}.`, "project");
const RULE = "- [Tabs](tabs.md) — indent with tabs";
const store = (lines: string[], files = {}, eol = "\n") =>
  makeBrain({
    "MEMORY.md": [...lines, RULE, ""].join(eol),
    ...memory("tabs", "Indent with tabs.", "feedback"),
    ...files,
  });

test.each([
  "DONE, the ferry books itself",
  "plan 4 (done); the ferry books itself",
  "the booking form — completed 2026-04-02",
  "by fax — SUPERSEDED by the form",
  "superseded by the form",
  "**Historical**: by fax",
  "✅ the booking form",
  "status: shipped",
])("a line that says “%s” moves to the archive", async (hook) => {
  const line = `- [Ferry](ferry.md) — ${hook}`;
  const brain = store([line], plan("ferry"));
  await tidy(brain);
  await brain.engine.accept("all");
  expect(brain.read("MEMORY.md")).toBe(
    `${RULE}\n- [Finished work](MEMORY-archive.md) — memories that are done or superseded\n`,
  );
  expect(brain.read("MEMORY-archive.md")).toBe(`# Finished work\n\n${line}\n`);
});

test.each([
  "phase 1 DONE",
  "DONE (steps 1–3)",
  "DONE, refunds pending",
  "DONE 2026-01-05, reopened 2026-02-01",
  "NOT DONE",
  "the form DONE",
  "DONE; never book on Sundays",
  "DONE; use the staging key",
  "closed captions for the safety film",
  "completed bookings are kept a year",
  "DONE\n  - [ ] tell the purser",
])("a line that says “%s” stays", async (hook) => {
  expect(await tidy(store([`- [Ferry](ferry.md) — ${hook}`], plan("ferry")))).toEqual([]);
});

test("a rule stays though it is marked, and so does a memory with an open item", async () => {
  const files = { ...memory("tone", "Be brief.", "feedback"), ...memory("pier", "- [ ] Paint it", "project") };
  expect(await tidy(store(["- [Tone](tone.md) — RESOLVED", "- [Pier](pier.md) — DONE"], files))).toEqual([]);
});

test("moved memories count as listed, later ones join them, and undo restores every byte", async () => {
  const lines = [
    "\uFEFF- [Ferry](ferry.md) — DONE",
    "  - took a week",
    "- [Pier](pier.md) — DONE",
    "- [Buoy](buoy.md) — moorings",
  ];
  const brain = store(lines, { ...plan("ferry"), ...plan("pier"), ...plan("buoy") }, "\r\n");
  const before = brain.snapshot();
  await brain.engine.run({});
  const [{ id }] = await brain.engine.queue();
  await brain.engine.dropParts(id, ["pier.md"]);
  await brain.engine.accept("all");
  expect(brain.read("MEMORY-archive.md")).toBe(
    "# Finished work\r\n\r\n- [Ferry](ferry.md) — DONE\r\n  - took a week\r\n",
  );
  expect((await brain.engine.run({})).proposals).toEqual([]);
  await brain.engine.undo("all");
  expect(brain.snapshot()).toEqual(before);

  await brain.engine.accept("all");
  brain.edit("MEMORY.md", (text) => text.replace("moorings", "moorings (done)"));
  expect(await tidy(brain)).toMatchObject([{ parts: [{ line: "buoy.md: Buoy — moorings (done)" }] }]);
  await brain.engine.accept("all");
  expect(brain.read("MEMORY.md").match(/MEMORY-archive/g)).toHaveLength(1);
  brain.remove("ferry.md");
  await brain.engine.run({});
  await brain.engine.accept("all");
  expect(brain.read("MEMORY-archive.md")).not.toContain("ferry.md");
});

test("the owner's own archive is used", async () => {
  const files = { ...plan("ferry"), ...plan("fax"), "archive.md": "- [Fax](fax.md)\n" };
  const brain = store(["- [Ferry](ferry.md) — DONE", "- [Old plans](archive.md)"], files);
  await tidy(brain);
  await brain.engine.accept("all");
  expect(brain.read("archive.md")).toBe("- [Fax](fax.md)\n- [Ferry](ferry.md) — DONE\n");
});

function crowded(sizes: Record<string, number>, headings = false) {
  const names = Object.entries(sizes).flatMap(([subject, size]) =>
    Array.from({ length: size }, (_, n) => ({ subject, n })),
  );
  const nameOf = ({ subject, n }) => (headings ? `x${subject}${n}` : `project_${subject}_${n}`);
  const lines = names.flatMap((each) => [
    ...(headings && each.n === 0 ? [`## On ${each.subject}`] : []),
    `- [${each.subject} ${each.n}](${nameOf(each)}.md) — ${each.n === 1 ? "in progress" : "a plan"}`,
  ]);
  return store(lines, Object.assign({}, ...names.map((each) => plan(nameOf(each)))));
}

test("an index with room is not folded", async () => {
  expect(await tidy(crowded({ hull: 50, sails: 50, galley: 50 }))).toEqual([]);
});

test.each([
  [false, "MEMORY-hub-hull.md"],
  [true, "MEMORY-hub-on-hull.md"],
])(
  "an overfull index folds its largest subjects, and rules and open work stay (headings: %s)",
  async (headings, hub) => {
    const brain = crowded({ hull: 70, sails: 60, galley: 50, mast: 30 }, headings);
    await brain.engine.run({});
    expect(await brain.engine.queue()).toMatchObject([{ title: "Fold 2 subjects of MEMORY.md into hubs" }]);
    await brain.engine.accept("all");
    const index = brain.read("MEMORY.md");
    for (const kept of [RULE, `(${hub})`, "[hull 1]", "[galley 7]"]) expect(index).toContain(kept);
    expect(index).not.toContain("[hull 7]");
    expect(brain.read(hub).match(/^- /gm)).toHaveLength(69);
    expect((await brain.engine.run({})).proposals).toEqual([]);
  },
);

test("in OpenClaw, finished sections and items move to a topic file", async () => {
  const [active, rules] = [
    "## Projects\n- **Pier** is being painted.\n",
    "## Rules\n- **Backups** (DONE) run nightly.\n",
  ];
  const brain = makeBrain({
    "SOUL.md": "# Soul\n",
    "MEMORY.md": `# Memory\n\n${active}- **Ferry form** — DONE 2026-04-02.\n\n## Fax line (superseded)\n\nIt ran on port 2.\n\n${rules}`,
  });
  await tidy(brain);
  await brain.engine.accept("all");
  const pointer = "- [Finished work](memory/topics/finished-work.md) — memories that are done or superseded\n";
  expect(brain.read("MEMORY.md")).toBe(`# Memory\n\n${active}\n${rules}${pointer}`);
  expect(brain.read("memory/topics/finished-work.md")).toBe(
    "# Finished work\n\n- **Ferry form** — DONE 2026-04-02.\n\n## Fax line (superseded)\n\nIt ran on port 2.\n",
  );
  expect(await tidy(brain)).toEqual([]);
});

test("where tidying is not enough for an overfull index, the overflow takes only the rest, in either order", async () => {
  const names = Array.from({ length: 210 }, (_, n) => `m${n}`);
  const lines = names.map((name, n) => `- [${name}](${name}.md) — ${n < 5 ? "DONE" : "a plan"}`);
  const brain = store(lines, Object.assign({}, ...names.map(plan)));
  await brain.engine.run({});
  const ids = (await brain.engine.queue()).map(({ id }) => id);
  expect(ids).toHaveLength(2);
  for (const order of [ids, ids.toReversed()]) {
    await brain.engine.accept(order);
    expect(brain.read("MEMORY.md").trimEnd().split("\n")).toHaveLength(200);
    expect(brain.read("MEMORY-more.md")).not.toMatch(/DONE|archive/);
    await brain.engine.undo("all");
  }
});

test.each(["2026-04-20", "Apr 12, 2026"])("the subject of the latest work (%s) is not folded", async (day) => {
  const brain = crowded({ hull: 70, sails: 60, galley: 50, mast: 30 });
  brain.edit("MEMORY.md", (text) =>
    text
      .replace("hull_3.md) — a plan", `hull_3.md) — caulked ${day}`)
      .replace("sails_3.md) — a plan", "sails_3.md) — cut 2026-01-05"),
  );
  await tidy(brain);
  await brain.engine.accept("all");
  expect(brain.read("MEMORY.md")).toContain("[hull 7]");
  expect(brain.read("MEMORY.md")).not.toContain("[sails 7]");
});

test("the line that leads to the owner's archive stays", async () => {
  const brain = store(["## Archive", "- [Old](old_archive_2025.md) — all that rests"], plan("old_archive_2025"));
  expect(await tidy(brain)).toEqual([]);
});

test.each([
  { ".gitignore": "keys/\n" },
  { ".sleep-cycle/config.json": '{"exclude":["keys/"]}' },
  { ".sleep-cycle/config.json": '{"private":["keys/"]}' },
])("an absent memory that is set apart is not dead, and a README is no memory: %j", async (files) => {
  const lines = ["- [Safe](keys/safe.md) — the code", "- [Gone](gone.md) — lost"];
  const brain = store(lines, { ...files, "README.md": "# My memory\n\n- [Title](file.md) — an example\n" });
  await brain.engine.run({ only: ["index"] });
  expect(await brain.engine.queue()).toMatchObject([{ files: ["MEMORY.md"] }]);
  await brain.engine.accept("all");
  expect(brain.read("MEMORY.md")).toBe(`${lines[0]}\n${RULE}\n`);
});

test("a startup file that is too long keeps its rules, its live work and its small sections", async () => {
  const section = (title: string, last: string, lines = 30) =>
    `## ${title}\n${"- A plank of larch, planed and oiled.\n".repeat(lines)}- ${last}\n`;
  const sections = [
    section("Crane", "Hook two — ALWAYS use this"),
    section("Winch", "**Trigger rule:** use it for dinghies"),
    section("Pier — plan", "Ordered, waiting for the piles"),
    section("Pier — crew", "Three hands"),
    section("Slip (2026-04-02)", "Greased"),
    section("Shed (2026-01-02)", "Painted"),
    section("Flag", "Red", 10),
  ];
  const files = { "SOUL.md": "# Soul\n", "MEMORY.md": sections.join("\n") };
  const brain = makeBrain(files, { settings: { startupCharacters: 5000 } });
  await brain.engine.run({ only: ["prune"] });
  expect(await brain.engine.queue()).toMatchObject([{ title: expect.stringContaining("Shed") }]);
});

test.each([
  "- **Pier** — DONE 2026-04-02.\n- Both ends were painted.\n",
  "**P0 - Completed:**\n- The pier\n- The slip\n",
])("a finished line that others go on from stays: %j", async (entry) => {
  const brain = oldBrain({ "SOUL.md": "# Soul\n", "MEMORY.md": `# Memory\n\n## Log\n${entry}` });
  expect(await tidy(brain)).toEqual([]);
});

test("done work that describes code stays until the index is crowded", async () => {
  const line = "- [Ferry](ferry.md) — DONE, the ferry books itself";
  const files = memory("ferry", "Bookings go through `BookingDesk`.", "project");
  expect(await tidy(store([line], files))).toEqual([]);
  const crowded = store([line, "", ...Array.from({ length: 170 }, (_, at) => `Berth ${at} is free.`), ""], files);
  expect((await tidy(crowded)).map(({ kind }) => kind)).toEqual(["archive"]);
});

test("what is superseded moves, whatever it describes or left undone", async () => {
  const files = memory("ferry", "Faxes go through `FaxDesk`.\n\n- [ ] Buy paper", "project");
  expect((await tidy(store(["- [Ferry](ferry.md) — SUPERSEDED by the form"], files))).length).toBe(1);
});

test.each([
  "## Archived\n\nOlder detail is in `memory/old/piers.md`.",
  "## Booking form (DONE)\n\nIt runs at https://example.org/book.",
])("a section that leads somewhere stays: %j", async (section) => {
  expect(await tidy(makeBrain({ "SOUL.md": "Be kind.\n", "MEMORY.md": `# Memory\n\n${section}\n` }))).toEqual([]);
});
