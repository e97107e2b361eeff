// What a recall gives, and what it says of each passage.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { connect } from "../support/agent";
import { daily, makeBrain, note, scratchFolder, task } from "../support/brain";
import { cli, cliPath } from "../support/cli";
import { learn, session, texts } from "./support";

const DAY = "daily/20260410-daily.md";
const SYRUP = "Spring syrup is one part sugar to one part water.";
const chores = (count: number) =>
  Array.from({ length: count }, (_, n) => `Painted box number ${n} green.`).join("\n\n");

describe("passages", () => {
  test.each([
    ["LF", (text: string) => text],
    ["a BOM and CRLF", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ])("the one that answers is found in a long note with %s, and opens at its place", async (_, form) => {
    const text = form(note({ type: "daily" }, `${chores(50)}\n\n## Feeding\n\n${SYRUP}\n\n## Later\n\n${chores(50)}`));
    const brain = makeBrain({ [DAY]: text });
    const found = await brain.engine.recall("how much sugar goes in the syrup?");
    expect(found).toMatchObject([
      { text: SYRUP, source: DAY, date: "2026-04-10", speaker: null, kind: "episode", under: "Feeding", line: 107 },
    ]);
    const { span } = await brain.engine.locate({ source: DAY, quote: "altered … words", line: 107 });
    expect(text.slice(span.start, span.end)).toBe(SYRUP);
  });

  test("a date that nothing states is not guessed", async () => {
    const found = await makeBrain({ "feeding.md": SYRUP }).engine.recall("syrup");
    expect(found).toMatchObject([{ source: "feeding.md", date: null, kind: "note" }]);
  });

  test("a reply is found by its question, with its speaker", async () => {
    const talk =
      "Attendees: Ines, Tobias\n\nInes: Where did the swarm settle?\nTobias: In the old pear tree.\n\nDecision: buy a ladder.";
    const found = await makeBrain({ "meetings/2026-05-02-club.md": talk }).engine.recall("swarm settle");
    expect(found.map(({ speaker, text }) => [speaker, text]).slice(0, 2)).toEqual([
      ["Ines", "Ines: Where did the swarm settle?"],
      ["Tobias", "Tobias: In the old pear tree."],
    ]);
    expect(new Set(found.map(({ speaker }) => speaker))).toEqual(new Set(["Ines", "Tobias"]));
  });

  test("the labels of a form are no speakers", async () => {
    const hive = (n: number) => `## Hive ${n}\n\nQueen: seen on frame ${n}.\n\nTemper: calm all day.\n`;
    const found = await makeBrain({ "hives.md": [1, 2, 3].map(hive).join("\n") }).engine.recall("queen");
    expect(found.map(({ speaker }) => speaker)).toEqual([null, null, null]);
  });

  test("a list comes with its lead-in, and an item with what is nested in it", async () => {
    const body =
      "**Smoker fuel:**\n\n- hessian\n- pine cones\n\n## Tools\n\n- The extractor is borrowed from the club and goes back each autumn\n  - ask Ines\n- Veil";
    const brain = makeBrain({ "kit.md": body });
    expect(await texts(brain, "smoker fuel")).toEqual(["**Smoker fuel:**\n- hessian\n- pine cones"]);
    expect((await texts(brain, "extractor"))[0]).toMatch(/autumn\n {2}- ask Ines$/);
  });

  test("a task that is only a title is found, and a template is not", async () => {
    const brain = makeBrain({ ...task("t1", "Order wax foundation"), "templates/order.md": "Order wax here." });
    expect(await texts(brain, "wax")).toEqual(["Order wax foundation"]);
  });

  test.each([
    ["蜂王多久产卵", "新蜂王交配后三天开始产卵。"],
    ["蜜", "今年的槐花蜜很稠。"],
    ["女王蜂はどこ", "女王蜂は下の箱にいました。"],
    ["зимовка пчелиной семьи", "Пчелиные семьи зимуют в сарае."],
    ["Honigschleuder geliehen", "Die Honigschleudern stehen im Keller."],
    ["cuando cosechamos", "La cosecha empieza en júlio."],
  ])("%s", async (query, answer) => {
    const others = ["明天去买木板。", "雨が降りました。", "Купили новую краску.", "Der Zaun ist neu.", "Hoy llueve."];
    const brain = makeBrain({ "log.md": [...others, answer].join("\n\n") });
    expect((await texts(brain, query))[0]).toBe(answer);
  });
});

describe("the budget", () => {
  test.each([1, 7, 40, 300])("of %i tokens is kept and used", async (tokens) => {
    const brain = makeBrain({ "a.md": chores(100), "b.md": `${"Box lids 🐝 warp. ".repeat(200)}${"x".repeat(3000)}` });
    const { length } = (await texts(brain, "box", tokens)).join("");
    expect(length).toBeLessThanOrEqual(4 * tokens);
    expect(length).toBeGreaterThan(2 * tokens);
  });

  test("is not spent on a line that every day repeats", async () => {
    const brain = makeBrain({
      "log.md": "Weighed the hives.\n\n".repeat(900),
      "b.md": `Weighed again. ${"It rained. ".repeat(9)}`,
    });
    expect(await texts(brain, "weighed")).toEqual(["Weighed the hives.", expect.stringContaining("Weighed again.")]);
  });

  test("that is too small for the best passage gets its answering sentence", async () => {
    const brain = makeBrain({ "a.md": `${"The day was long and warm. ".repeat(10)}Propolis comes off with alcohol.` });
    expect(await texts(brain, "propolis", 10)).toEqual(["Propolis comes off with alcohol."]);
  });
});

describe("claims", () => {
  test("one takes the place of the words that it quotes, and the rest of their passage is still found", async () => {
    const brain = makeBrain(daily("2026-04-10", SYRUP));
    await learn(brain, "Feeding", "Spring syrup is equal parts sugar and water.", DAY, SYRUP);
    brain.edit(DAY, (text) => text.replace(SYRUP, `${SYRUP} The feeder on the east hive leaks badly.`));
    expect(await brain.engine.recall("syrup sugar")).toMatchObject([
      { kind: "claim", text: "Spring syrup is equal parts sugar and water.", date: "2026-04-10", cites: [DAY] },
    ]);
    expect((await texts(brain, "which feeder leaks")).join()).toContain("east hive leaks");
  });

  test("a superseded one, and the episode that it quotes, give way to the one that holds", async () => {
    const [old, holds] = ["The hives stand by the chestnut.", "The colonies now live behind the barn."];
    const claim = (text: string, day: string, mark = "") =>
      `> [!observation] ${text}\n> Source: [[${day.replaceAll("-", "")}-daily]] (${day})\n${mark}> > ${text}`;
    const mark = `> Superseded: 2026-07-01, by [[20260601-daily]]: “${holds}”\n`;
    const knowledge = (...claims: string[]) => note({ type: "knowledge" }, claims.join("\n\n"));
    const brain = makeBrain({
      ...daily("2026-04-10", old),
      ...daily("2026-06-01", holds),
      "knowledge/site.md": knowledge(claim(old, "2026-04-10", mark), claim(holds, "2026-06-01")),
    });
    expect(await brain.engine.recall("hives chestnut")).toMatchObject([{ text: holds, date: "2026-06-01" }]);
    brain.write("knowledge/site.md", knowledge(claim(old, "2026-04-10", mark)));
    expect(await texts(brain, "hives chestnut")).toEqual([holds]);
    brain.write("knowledge/barn.md", knowledge(claim(holds, "2026-06-01")));
    for (const query of ["hives chestnut", "colonies"])
      expect(await brain.engine.recall(query)).toMatchObject([{ source: "knowledge/barn.md", date: "2026-06-01" }]);
    brain.write("knowledge/site.md", knowledge(claim(old, "2026-04-10", "> Superseded: 2026-07-01, it is stale\n")));
    expect(await texts(brain, "hives chestnut")).toEqual([]);
  });

  test("struck words and a superseded entry of a store are left out", async () => {
    const struck = makeBrain({ "site.md": "~~Honey sells for six euros.~~ Honey sells for nine euros." });
    expect(await texts(struck, "honey price euros")).toEqual(["Honey sells for nine euros."]);
    const entry = (says: string, keys = "") =>
      `---\ntype: decision\nsummary: Jars\nstored: 2026-09-14\n${keys}---\n${says}\n`;
    const store = makeBrain({
      ".ijfw/memory/knowledge.md": `# Knowledge Base\n${entry("Use round jars.", "superseded: true\n")}${entry("Use square jars.")}`,
    });
    expect(await store.engine.recall("jars")).toMatchObject([
      { text: "Use square jars.", date: "2026-09-14", kind: "knowledge" },
    ]);
  });
});

describe("transcripts", () => {
  const turns = ["When do we treat for mites?", "Treat for mites in August, after the harvest."];

  test("a turn has its speaker and day, once however many sessions repeat it", async () => {
    const brain = makeBrain(
      {},
      { transcriptFolders: [scratchFolder({ ...session("s1", turns), ...session("s2", turns) })] },
    );
    expect(await brain.engine.recall("mites in August")).toMatchObject([
      { text: turns[1], speaker: "assistant", date: "2026-03-02", kind: "transcript", turn: 1 },
      { text: turns[0], speaker: "user", source: expect.stringMatching(/^Session transcript s\d 2026-03-02$/) },
    ]);
  });

  test("the command and the MCP tool give the same, and the tool refuses a question without words", async () => {
    const [brain, folder] = [
      makeBrain(daily("2026-04-10", "Counted twelve mites.")),
      scratchFolder(session("s1", turns)),
    ];
    const { json } = await cli(brain.root, ["recall", "mites", "--json", "--transcripts", folder]);
    expect(json).toHaveLength(3);
    const { call } = await connect(brain.root, { AOPS_SESSIONS: folder });
    expect((await call("recall", { query: "mites" })).items).toEqual(json);
    expect((await call("recall", { query: "?!" })).error).toContain("no words");
    expect((await cli(brain.root, ["recall", "counted"])).stdout).toBe(
      `${DAY}:5  episode, 2026-04-10\n  Counted twelve mites.\n`,
    );
  });

  test("the command finds its brain from a folder inside it, and leaves nothing there", async () => {
    const brain = makeBrain({ ...daily("2026-04-10", "Counted twelve mites."), "tools/count.sh": "" });
    await brain.engine.run();
    const cwd = join(brain.root, "tools");
    const printed = execFileSync(process.execPath, [cliPath(), "recall", "mites"], { cwd, encoding: "utf8" });
    expect(printed).toContain("twelve mites");
    expect(readdirSync(cwd)).toEqual(["count.sh"]);
  });
});
