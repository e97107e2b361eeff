import { renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openAgentEngine } from "../../src/engine";
import { claimsIn, reader, sent, session, withTranscripts } from "../knowledge/reader";
import { brainAt, makeBrain, note, scratchFolder, TODAY } from "../support/brain";

const FACT = "The hives were treated for mites yesterday.";
const MARKED = "- Decision: the hives stay behind the orchard wall.\n";

/** Each episode that is due, with the date that would be cited for it. */
async function episodes(files, options = {}) {
  const found = await makeBrain(files, options).engine.candidates();
  return Object.fromEntries(found.map(({ source, date }) => [source, date]));
}
const claimFrom = async (brain, source, text = FACT) =>
  (await brain.engine.propose({ title: "Hives", consumer: "Spring", claims: [{ text, quote: text, source }] }))
    .claims[0];
const setTime = (root, path, day) => utimesSync(join(root, path), new Date(`${day}T12:00`), new Date(`${day}T12:00`));
const dailyNotes = (settings) => ({ ".obsidian/daily-notes.json": JSON.stringify(settings) });
const periodicNotes = (settings) => ({ ".obsidian/plugins/periodic-notes/data.json": JSON.stringify(settings) });

describe("a declared format", () => {
  test.each([
    ["MM-DD-YYYY", "Log/04-05-2026"],
    ["DD.MM.YY", "Log/05.04.26"],
    ["YYYY-DD-MM", "Log/2026-05-04"],
    ["DDMMYYYY", "Log/05042026"],
    ["YYYY/MMMM/D", "Log/2026/April/5"],
    ["YYYY/MM-MMM/DD-MM-YYYY ddd", "Log/2026/04-Apr/05-04-2026 Sun"],
    ["YYYY/[W]WW/DD-MM-YYYY", "Log/2026/W14/05-04-2026"],
    ["YYYY/MM/DD-MM-YYYY", "Log/05-04-2026"],
    ["[Day] DDD [of] YYYY", "Log/Day 95 of 2026"],
    ["dddd, D. MMMM YYYY", "Log/Sonntag, 5. April 2026"],
    ["D MMMM YYYY", "Log/5 avril 2026"],
    ["YYYY年M月D日", "Log/2026年4月5日"],
    ["DD-MM-YYYY", "Log/05-04-2026 Swarm in the pear tree"],
    ["DD-MM-YYYY", "Old/05-04-2026"],
  ])("%s dates %s", async (format, name) => {
    const files = { ...dailyNotes({ folder: "Log", format }), [`${name}.md`]: FACT };
    expect(await episodes(files)).toEqual({ [`${name}.md`]: "2026-04-05" });
  });

  test("settles a doubtful value, and leaves the template and other notes alone", async () => {
    const files = {
      ...dailyNotes({ format: "DD-MM-YYYY", template: "Meta/01-01-2020" }),
      "Meta/01-01-2020.md": FACT,
      "Frames 10-12.md": FACT,
      "meetings/club.md": note({ date: '"[[05-04-2026]]"' }, FACT),
    };
    expect(await episodes(files)).toEqual({ "meetings/club.md": "2026-04-05" });
  });

  test.each(["null", "{", '{"format":7,"folder":[]}', '{"format":"dddd"}', '{"format":"[("}'])(
    "%s in the settings does no harm",
    async (settings) => {
      const files = { ".obsidian/daily-notes.json": settings, "2026-04-05.md": FACT, "Monday 12.md": FACT };
      expect(await episodes(files)).toEqual({ "2026-04-05.md": "2026-04-05" });
    },
  );

  test.each([
    [(set) => ({ daily: set.day, weekly: set.week, monthly: set.month, yearly: set.year })],
    [(set) => ({ calendarSets: [set] })],
  ])("Periodic Notes gives each period, once it is over", async (shape) => {
    const set = {
      day: { enabled: true, folder: "D", format: "D-M-YYYY" },
      week: { enabled: true, folder: "W", format: "YYYY/MM/[Week] ww, gggg" },
      month: { enabled: true, folder: "M", format: "MMMM YYYY" },
      year: { enabled: false, folder: "Y" },
    };
    const names = [
      "D/5-4-2026",
      "W/2026/12/Week 50, 2026",
      "W/2026/12/Week 51, 2026",
      "M/November 2026",
      "M/December 2026",
      "Y/2025",
    ];
    const files = { ...periodicNotes(shape(set)), ...Object.fromEntries(names.map((name) => [`${name}.md`, FACT])) };
    expect(await episodes(files)).toEqual({
      "D/5-4-2026.md": "2026-04-05",
      "W/2026/12/Week 50, 2026.md": "unknown",
      "M/November 2026.md": "unknown",
    });
  });

  test("Logseq's journals are found, dated and linked as its config says", async () => {
    const brain = makeBrain({
      "logseq/config.edn": `{;; :journal/page-title-format "yyyy"\n :journal/page-title-format "EEE, dd/MM/yyyy"\n :journal/file-name-format "dd_MM_yyyy"\n :journals-directory "days"}`,
      "days/05_04_2026.md": MARKED,
      "pages/Orchard.md": "- See [[Sun, 05/04/2026]]\n",
    });
    expect((await brain.engine.health()).findings.orphan_count).toEqual([]);
    await brain.engine.run({ only: ["consolidate"] });
    const [{ files }] = await brain.engine.accept("all");
    expect(brain.read(files[0])).toContain("source:: [[Sun, 05/04/2026]] (2026-04-05)");
  });
});

describe("with nothing declared", () => {
  test.each([
    "date created",
    "Date Created",
    "createdAt",
    "creation-date",
    "created_on",
    "Created time",
    "meeting_date",
  ])("the key %s dates a meeting", async (key) => {
    const fields = { "Date Modified": "2026-09-09", [key]: "Sunday, April 5th 2026, 3:04:05 pm" };
    expect(await episodes({ "meetings/club.md": note(fields, FACT) })).toEqual({ "meetings/club.md": "2026-04-05" });
  });

  test.each([
    "2026-04-05 Swarm",
    "20260405-swarm",
    "Inbox/2026.04.05 Søndag",
    "2026-04-05T0930",
    "April 5th, 2026",
    "5 Apr 2026 - Swarm",
    "05.04.2026",
    "2026-04-05/morning",
    "field/2026/04/05/index",
    "logs/2026-04-05 Orchard/east/hives",
  ])("%s is an episode of its day", async (name) => {
    expect(await episodes({ [`${name}.md`]: FACT })).toEqual({ [`${name}.md`]: "2026-04-05" });
  });

  test.each([
    ["tasks/2026-04-05 Order frames", FACT],
    ["2026-04-05 Order frames", note({ status: "todo", due: "2026-05-01" }, FACT)],
    ["docs/adr/2026-04-05-use-langstroth", FACT],
    ["2026-04-05 Use Langstroth", `## Status\n\nAccepted\n\n${FACT}`],
    ["2026-04-05 Use Warré", note({ type: "adr" }, FACT)],
    ["_posts/2026-04-05-first-honey", FACT],
    ["2026-04-05-first-honey", note({ layout: "post" }, FACT)],
    ["blog/2026/04/05/index", FACT],
    ["Templates/2026-04-05 Inspection", FACT],
    ["202604050930 Mites", FACT],
    ["Prices as of 2026-04-05", FACT],
    ["backup/2026-04-05/recipes/mead", FACT],
    ["2026-04-05.conflicted.1775383200000", FACT],
    ["2026-13-45 Part number", FACT],
  ])("%s is no episode", async (name, text) => {
    expect(await episodes({ [`${name}.md`]: text })).toEqual({});
  });

  test("a name that could be either of two days has no date", async () => {
    expect(await episodes({ "05-04-2026.md": FACT })).toEqual({ "05-04-2026.md": "unknown" });
  });

  test("a week is not over until its last day, and has no yesterday", async () => {
    const files = { "2026-W52.md": note({ created: "2026-12-21" }, FACT) };
    const on = (day) => ({ now: () => new Date(`${day}T12:00`), settings: { episodeAgeDays: 0 } });
    expect(await episodes(files, on("2026-12-27"))).toEqual({});
    expect(await episodes(files, on("2026-12-28"))).toEqual({ "2026-W52.md": "unknown" });
    expect((await claimFrom(makeBrain(files), "2026-W52.md")).text).toBe(FACT);
  });
});

describe("a modification time", () => {
  test("decides whether an episode is due, and is shown nowhere", async () => {
    const brain = makeBrain({ "daily/spring.md": `${MARKED}\n${FACT}\n`, "daily/fresh.md": FACT });
    setTime(brain.root, "daily/spring.md", "2026-08-17");
    setTime(brain.root, "daily/fresh.md", TODAY);
    const candidates = await brain.engine.candidates();
    expect(candidates).toMatchObject([{ source: "daily/spring.md", date: "unknown" }]);
    const page = await openAgentEngine({ root: brain.root }).read("daily/spring.md");
    expect(page.date).toBe("unknown");
    await brain.engine.run({ only: ["consolidate"] });
    expect((await claimFrom(brain, "daily/spring.md")).text).toBe(FACT);
    const model = reader();
    await brain.engine.run({ model });
    expect(sent(model)).toContain('title=\\"spring\\" date=\\"unknown\\"');
    const queue = await brain.engine.queue();
    const [{ files }] = await brain.engine.accept([queue.find(({ title }) => /Decisions/.test(title)).id]);
    const written = brain.read(files[0]);
    expect(written).toContain("spring.md) (date unknown)");
    expect(JSON.stringify([candidates, page, queue, written]) + sent(model)).not.toMatch(/2026-08|August/);
    const claim = await brain.engine.provenance(files[0], written, written.indexOf("Source:"));
    expect(claim).toMatchObject({ note: { path: "daily/spring.md" }, date: undefined });
  });

  test("does not date a transcript", async () => {
    const [text] = Object.values(
      session("s1", "2026-03-02", ["Why did it crack?", "The kiln needs nine hours to cool."]),
    );
    const { brain, folder } = withTranscripts({ "s1.jsonl": text.replace(/"timestamp":"[^"]*",/g, "") });
    setTime(folder, "s1.jsonl", "2026-08-17");
    const model = reader();
    await brain.engine.run({ only: ["mine"], model });
    const claims = await claimsIn(brain);
    expect(claims.map(({ evidence }) => [evidence.source, evidence.date])).toEqual([
      ["Session transcript s1", undefined],
    ]);
    expect(sent(model)).not.toContain("2026-08");
  });

  test("a note that has changed since it was made has no one date", async () => {
    const brain = makeBrain({
      "once.md": note({ created: "2026-04-05" }, FACT),
      "grown.md": note({ created: "2026-04-05", updatedAt: "2026-08-17" }, "The supers came off yesterday."),
    });
    expect((await claimFrom(brain, "once.md")).text).toBe("The hives were treated for mites on 2026-04-04.");
    expect((await claimFrom(brain, "grown.md", "The supers came off yesterday.")).evidence.date).toBeUndefined();
  });
});

describe("git's dates", () => {
  const LONG = `${FACT}\n\n${Array.from({ length: 12 }, (_, hive) => `Hive ${hive} has a laying queen.`).join("\n")}\n`;
  const dates = async (root) => (await brainAt(root).engine.candidates()).map(({ date }) => date);
  function repository(files) {
    const top = makeBrain(files);
    const commit = (day) => {
      top.git(["add", "-A"]);
      top.git(["commit", "-m", "notes", `--date=${day}T12:00:00`]);
    };
    const move = (from, to) => renameSync(join(top.root, from), join(top.root, to));
    top.git(["init"]);
    commit("2026-04-05");
    return { top, commit, move };
  }

  test("follow a note through renames, with edits, and from outside the brain", async () => {
    const { top, commit, move } = repository({ "old/meetings/a.md": LONG });
    move("old/meetings/a.md", "old/meetings/bé.md");
    top.edit("old/meetings/bé.md", (text) => `# Club\n\n${text}`);
    commit("2026-06-01");
    expect(await dates(top.root)).toEqual(["2026-04-05"]);
    move("old", "brain");
    commit("2026-07-01");
    expect(await dates(join(top.root, "brain"))).toEqual(["2026-04-05"]);
  });

  test("that a cycle has kept go on through new commits, and give way to another history", async () => {
    const { top, commit, move } = repository({ "meetings/a.md": LONG });
    await top.engine.run();
    expect(top.read(".sleep-cycle/local/git-dates.json")).toContain("2026-04-05");
    move("meetings/a.md", "meetings/b.md");
    top.write("meetings/c.md", "The smoker needs dry fuel, and plenty of it.\n");
    commit("2026-06-01");
    await top.engine.run();
    expect(await dates(top.root)).toEqual(["2026-06-01", "2026-04-05"]);
    top.git(["commit", "--amend", "--no-edit", "--date=2026-07-01T12:00:00"]);
    expect(await dates(top.root)).toEqual(["2026-07-01", "2026-04-05"]);
  });

  test("a move does not finish a task anew", async () => {
    const { top, commit, move } = repository({ "tasks/a.md": note({ status: "done" }, LONG) });
    move("tasks/a.md", "tasks/b.md");
    commit("2026-06-01");
    expect(await dates(top.root)).toEqual(["2026-04-05"]);
  });

  test("a new note under an old name has its own date", async () => {
    const { top, commit, move } = repository({ "meetings/next.md": LONG });
    move("meetings/next.md", "meetings/first.md");
    commit("2026-05-01");
    top.write("meetings/next.md", "The club bought an extractor.\n");
    commit("2026-06-01");
    expect(await dates(top.root)).toEqual(["2026-06-01", "2026-04-05"]);
  });

  test("one empty note is not taken for another", async () => {
    const { top, commit } = repository({ "Untitled.md": "" });
    top.remove("Untitled.md");
    top.write("meetings/a.md", "");
    commit("2026-06-01");
    top.write("meetings/a.md", LONG);
    commit("2026-06-02");
    expect(await dates(top.root)).toEqual(["2026-06-01"]);
  });

  test("a shallow clone does not know them", async () => {
    const { top, commit } = repository({ "meetings/a.md": LONG });
    top.write("other.txt", "x");
    commit("2026-06-01");
    const clone = scratchFolder();
    top.git(["clone", "--depth=1", `file://${top.root}`, clone]);
    setTime(clone, "meetings/a.md", "2026-08-17");
    expect(await dates(clone)).toEqual(["unknown"]);
  });
});

test("a word-for-word claim passes, whatever stands around its relative day", async () => {
  const words = ["today", "yesterday", "tomorrow", "last Friday", "next Monday", "last Sunday", "next Saturday"];
  const places = [
    ": 3 frames",
    ":3 frames",
    ", 14:00",
    " at 1am",
    " - tomorrow",
    "—twice",
    "; fine",
    "/later",
    " 5 times",
    " night",
    ")",
  ];
  const texts = words.flatMap((word) => [
    ...places.map((rest) => `The hives were opened ${word}${rest}.`),
    `${word[0].toUpperCase()}${word.slice(1)}: the hives were opened.`,
  ]);
  const brain = makeBrain({ "2026-04-05.md": texts.join("\n\n") });
  const claims = texts.map((text) => ({ text, quote: text, source: "2026-04-05.md" }));
  const queued = await brain.engine.propose({ title: "Hives", consumer: "Spring", claims });
  expect(queued.claims).toHaveLength(texts.length);
  expect(queued.claims[0].text).toBe("The hives were opened on 2026-04-05: 3 frames.");
});
