// What `tidy` offers, what it leaves to the owner, and that health says which is which.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { remediesFor } from "../../src/brain/health/metrics";
import { note, task } from "../support/brain";
import { commit } from "../support/life";
import { oldBrain, tidied, tidy } from "./support";

const FOAM = { ".foam/.keep": "" };
const shelf = (...names: string[]) => Object.fromEntries(names.map((name) => [`shelf/${name}.md`, ""]));

test.each([
  ["unreadable_notes", true, { "a.md": "---\nby: @ann\n---\nOak.\n" }],
  ["unreadable_notes", false, { "a.md": "---\nby: ann\nby: bo\n---\nOak.\n" }],
  ["conflict_markers", true, { "a.md": "<<<<<<< a\n- Oak\n=======\n- Elm\n>>>>>>> b\n" }],
  ["conflict_markers", false, { "a.md": "<<<<<<< a\n- [x] Oak\n=======\n- [ ] Oak\n>>>>>>> b\n" }],
  ["empty_notes", true, shelf("Knots", "Tides")],
  ["empty_notes", false, shelf("Knots", "Tides", "Stars", "Sails")],
  ["empty_notes", false, { "a.md": "See [[b]].\n", "b.md": "" }],
  ["dead_links", true, { "a.md": "See [it](old/harbour.md).\n" }],
  ["dead_links", false, { "a.md": "See [it](old/quay.md).\n" }],
])("for %s, health points at tidy only if that offers something: %s", async (metric, isOffered, files) => {
  const brain = oldBrain(files);
  expect(remediesFor(await brain.engine.health())[metric]?.includes("--only tidy")).toBe(isOffered);
  expect((await tidy(brain)).length > 0).toBe(isOffered);
});

test.each([
  ["give one address", "- Book at https://quay.example/slip\n", "- https://quay.example/slip/ takes cards\n"],
  ["say one thing twice", "- It is steep at low tide\n", "- Steep at low tide!\n- Mind the weed\n"],
  ["are two drafts", "Down we go\nto the sea\nin the rain\n", "Up we come\nwith a catch\nof old boots\n"],
  ["list the same links", "- [[Tides]]\n- [[Fees]]\n", "- [[Fees]], [[Tides]]\n"],
])("two spellings that %s are merged in a group of their own, with every line", async (_, one, other) => {
  const brain = oldBrain({ "slip-way.md": one, "slip way.md": other });
  expect((await tidy(brain)).map(({ title }) => title)).toEqual(["Merge two spellings of a page whose texts overlap"]);
  const [text, ...others] = Object.values(await tidied({ "slip-way.md": one, "slip way.md": other }));
  expect(others).toEqual([]);
  expect(text.split("\n")).toEqual(expect.arrayContaining(`${one}${other}`.split("\n")));
});

test.each([
  ["would part a lead-in from its text", "- The rules are these:\n\n## Rules\n\nNo dogs.\n", "- Built of stone\n"],
  ["nest in two ways", "- Fees\n\t- Cash only\n", "- Fees\n  - Free on Sundays\n"],
])("two spellings that %s are left to be joined by hand", async (_, one, other) => {
  const brain = oldBrain({ "slip-way.md": one, "slip way.md": other });
  expect(await tidy(brain)).toEqual([]);
  expect(remediesFor(await brain.engine.health()).duplicates).toMatch(/by hand/);
});

test("a merge adds no line that differs only in capitals, and no heading that only repeats the name", async () => {
  const after = await tidied({
    "slip way.md": "- A ramp.\n- Concrete\n- Twelve metres long\n",
    "slip-way.md": "# Slip Way\n\n- a ramp\n- Free on Sundays\n",
  });
  expect(after).toEqual({ "slip way.md": "- A ramp.\n- Concrete\n- Twelve metres long\n- Free on Sundays\n" });
});

test("what git mergetool left is folded into its note, except for the state before the merge", async () => {
  const after = await tidied({
    "oars.md": "- Ash\n",
    "oars_BASE_4121.md": "- Pine\n",
    "oars_BACKUP_4121.md": "<<<<<<< a\n- Ash\n=======\n- Fir\n>>>>>>> b\n",
    "oars_LOCAL_4121.md": "- Ash\n",
    "oars_REMOTE_4121.md": "- Fir\n",
  });
  expect(after).toEqual({ "oars.md": "- Ash\n- Fir\n" });
});

test("a word is not linked to a book of that title, nor two letters to an alias", async () => {
  const brain = oldBrain({
    ...FOAM,
    "books - Salt.md": "# Salt\n\nA history.\n",
    "Port Control.md": "---\naliases: [PC]\n---\nChannel 12.\n",
    "a.md": "Rinse off the [[salt]], and back up the [[PC]].\n",
  });
  expect(await tidy(brain)).toEqual([]);
});

test("a page whose name opens with a dot is not wanted, since it exists", async () => {
  const brain = oldBrain({ ...FOAM, ".22 line.md": "Thin.\n", "a.md": "Use [[.22 line]] or [[.30 line]].\n" });
  expect((await brain.engine.health()).findings.wanted_pages.map(({ title }) => title)).toEqual([".30 line"]);
});

test.each([
  ["deck/Bilge pump.md", "Bilge pump", "deck/rounds.md", "Each week, run the bilge pump for a minute.", 1],
  ["deck/Bilge pump.md", "Bilge pump", "galley/rounds.md", "Each week, run the bilge pump for a minute.", 0],
  ["deck/Bilge pump.md", "Bilge Pump", "galley/rounds.md", "Each week, run the Bilge Pump for a minute.", 1],
  ["deck/Bilge pump.md", "Bilge pump", "deck/rounds.md", "Noted on the bilge: pump it out on Mondays.", 0],
  ["skills/Bilge pump.md", "Bilge pump", "skills/rounds.md", "Each week, run the bilge pump for a minute.", 0],
  ["deck/舱底水泵.md", "舱底水泵", "deck/rounds.md", "每个星期都要让舱底水泵运转一分钟。", 0],
  ["deck/舱底水泵.md", "舱底水泵", "deck/rounds.md", "每个星期都要读一遍《舱底水泵》再出海。", 1],
  ["deck/Winch.md", "First steps", "deck/rounds.md", "These are the first steps of each round.", 0],
  ["deck/bilge-pump.md", "Bilge pump", "deck/rounds.md", "Write each reading into bilge-pump.md at once.", 0],
])("the orphan %s, titled %s, and %s saying “%s” raise %i questions", async (path, title, from, sentence, count) => {
  const text = `# ${title}\n\nPrime it with a jug of water, and work the handle slowly.\n`;
  const brain = oldBrain({ ...FOAM, [path]: text, [from]: `${sentence}\n` });
  await brain.engine.run({ only: ["maintain"], focus: "orphans" });
  expect(await brain.engine.queue()).toHaveLength(count);
});

test.each([
  { "OARS_BASE_2025.md": "- Pine\n" },
  { "OARS.md": "- Ash\n", "OARS_BACKUP_2025.md": "- Ash\n- Pine\n" },
  { "OARS_LOCAL_2025.md": "- Ash\n", "OARS_REMOTE_2025.md": "- Fir\n" },
])("a name like one of git mergetool's makes no copy without the note and a second such file: %j", async (files) => {
  const brain = oldBrain(files);
  expect(await tidy(brain)).toEqual([]);
  expect((await brain.engine.health()).figures.conflict_copies).toBe(0);
});

test("an empty page stays if a number is its tag", async () => {
  const files = {
    "logseq/config.edn": "{}",
    "pages/2041.md": "",
    "pages/2042.md": "",
    "pages/tides.md": "- See #2041\n",
  };
  expect((await tidy(oldBrain(files))).flatMap((item) => item.files)).toEqual(["pages/2042.md"]);
});

test("the empty pages in a folder of tags are no fault once a note links to them", async () => {
  const { findings } = await oldBrain({ ...FOAM, "Tags/rope.md": "", "a.md": "On [[rope]].\n" }).engine.health();
  expect(findings.empty_notes).toMatchObject([{ path: "Tags/rope.md", normal: true }]);
});

test("a wikilink to the wrong folder is broken, and one to an unwritten page is not", async () => {
  const { figures } = await oldBrain({ ...FOAM, "a.md": "See [[old/harbour]] and [[old/quay]].\n" }).engine.health();
  expect(figures).toMatchObject({ dead_links: 1, wanted_pages: 1 });
});

test("a memory whose line a commit took out is listed again only by the command that health names", async () => {
  const memory = (name) => ({ [`${name}.md`]: note({ name, description: `On the ${name}`, type: "project" }, name) });
  const line = (name) => `- [${name}](${name}.md) — On the ${name}\n`;
  const brain = oldBrain({ "MEMORY.md": line("harbour") + line("leak"), ...memory("leak"), ...memory("mast") });
  commit(brain);
  brain.write("MEMORY.md", line("harbour"));
  commit(brain);
  await brain.engine.run();
  await brain.engine.accept("all");
  expect(brain.read("MEMORY.md").match(/\w+\.md/g)).toEqual(["harbour.md", "mast.md"]);
  await brain.engine.run({ only: ["index"] });
  await brain.engine.accept("all");
  expect((await brain.engine.health()).figures.unlisted_memories).toBe(0);
});

test.each([
  ["https://quay.example/fees", "never committed", true],
  ["never pay at the gate", "never committed", true],
  ["berth 14, pontoon C", "never committed", true],
  ["on the fees", "never committed", false],
  ["https://quay.example/fees", "deleted", false],
])("of the entry “%s”, whose file was %s, the words stay: %s", async (hook, fate, stays) => {
  const head = "- [Harbour](harbour.md) — the tides\r\n";
  const brain = oldBrain({ "MEMORY.md": `${head}- [Fees](fees.md) — ${hook}\r\n` });
  if (fate === "deleted") brain.write("fees.md", "Paid at the office.\n");
  commit(brain);
  rmSync(join(brain.root, "fees.md"), { force: true });
  if (fate === "deleted") commit(brain);
  await brain.engine.run({ only: ["index"] });
  await brain.engine.accept("all");
  expect(brain.read("MEMORY.md")).toBe(stays ? `${head}- Fees — ${hook}\r\n` : head);
});

test("two stalled tasks cost a finished backlog little", async () => {
  const done = Array.from({ length: 98 }, (_, at) => task(`d${at}`, `Paint buoy ${at}`, { status: "done" }));
  const stalled = ["a", "b"].map((id) => task(id, `Mend ${id}`, { status: "in-progress", modified: "2026-01-01" }));
  expect((await oldBrain(Object.assign({}, ...done, ...stalled)).engine.health()).figures.score).toBeGreaterThan(85);
});

test("prose between two rules at the top of a note is no damaged frontmatter", async () => {
  const brain = oldBrain({
    "a.md": "---\n\n## Start\n\n**Each morning, you must:**\n\n1. Bail: fast\n\n---\n\nThen row.\n",
    "b.md": "---\n## Log at 17:52\n\n- Rowed `out`: far\n**Crew:** two\n\n---\n",
  });
  expect((await brain.engine.health()).problems).toEqual([]);
});

test.each([
  ["Sort the rope stuff", 1],
  ["Add the mooring fee lookup stuff to the booking form", 0],
])("the old, empty task “%s” gives %i items, and none once they are rejected", async (title, count) => {
  const brain = oldBrain(task("a", title, { created: "2026-01-05", modified: "2026-01-05" }));
  const items = async () => {
    await brain.engine.run({ only: ["misfiled", "sweep"] });
    return (await brain.engine.queue()).map(({ id }) => id);
  };
  const first = await items();
  expect(first).toHaveLength(count);
  if (count > 0) await brain.engine.reject(first);
  expect(await items()).toEqual([]);
});

test("an empty page stays where its namespace lists it", async () => {
  const files = {
    "logseq/config.edn": "{}",
    "pages/Knots.md": "- {{namespace Knots}}\n",
    "pages/Knots___Bowline.md": "",
  };
  expect(await tidy(oldBrain(files))).toEqual([]);
});

test("a site's route is not mended in a vault that finds files by name", async () => {
  expect(await tidy(oldBrain({ ".obsidian/app.json": "{}", "a.md": "See [it](/docs/places/harbour).\n" }))).toEqual([]);
});

test("the dashboard's empty notes do not lead to the proposal on an empty conflict copy", async () => {
  const brain = oldBrain({ "harbour (conflicted copy 2026-03-01).md": "" });
  const [{ id }] = await tidy(brain);
  const { metrics } = await brain.engine.dashboard();
  expect(metrics.filter(({ proposal }) => proposal === id).map(({ name }) => name)).toEqual(["conflict_copies"]);
});

test("health counts the pictures that tidy can mend, and no formula or example of a link", async () => {
  const text = "![Hull](gone/hull-plan.png) ![Lost](lost.png) $a^{[L](i)}$ runners[key](self) and [Title](URL)\n";
  const brain = oldBrain({ "a.md": text, "art/hull-plan.png": "png" });
  expect((await brain.engine.health()).findings.dead_links).toMatchObject([{ detail: "gone/hull-plan.png" }]);
  await tidy(brain);
  await brain.engine.accept("all");
  expect((await brain.engine.health()).figures.dead_links).toBe(0);
});

test.each([
  ["names it from above its folder", "- Go on with `memory/mast.md` today\n- [Tides](harbour.md) — the table\n"],
  ["is written by a program", "# Memory\n\n*Auto-generated from the active notes*\n"],
])("a memory is not missed in an index that %s", async (_, index) => {
  const mast = note({ name: "mast", description: "On the mast", type: "project" }, "Step it in May.");
  const brain = oldBrain({ "MEMORY.md": index, "mast.md": mast });
  await brain.engine.run({ only: ["index"] });
  expect([await brain.engine.queue(), (await brain.engine.health()).figures.score]).toEqual([[], 100]);
});

test.each([
  ["- [Short lines always](short.md) — one fact a line\n", "- Short lines always — one fact a line\n"],
  ["- [Tone](feedback_tone.md) — be brief\n", "- Tone — be brief\n"],
  Array(2).fill(Array.from("abcde", (name) => `- [Buoy ${name}](${name}.md) — painted\n`).join("")),
  ["", ""],
])("where git never had their files, the entries %j become %j", async (entries, kept) => {
  const head = "- [Harbour](harbour.md) — the tides\n";
  const replaced = note({ name: "old", description: "SUPERSEDED by the harbour note", type: "project" }, "See there.");
  const brain = oldBrain({ "MEMORY.md": head + entries, "old.md": replaced });
  commit(brain);
  await brain.engine.run({ only: ["index"] });
  await brain.engine.accept("all");
  expect(brain.read("MEMORY.md")).toBe(head + kept);
});

test("a date in the owner's own order is listed, and costs nothing", async () => {
  const brain = oldBrain({ "a.md": note({ created: "07-01-2026" }, "[[harbour]] and [[https://quay.example]]") });
  expect((await brain.engine.health()).figures).toMatchObject({ unreadable_notes: 1, wanted_pages: 0, score: 100 });
});
