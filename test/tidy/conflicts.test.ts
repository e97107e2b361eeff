import fc from "fast-check";
import { expect, test } from "vitest";
import { sayingOf, unitedBodies } from "../../src/markdown";
import { unifiedDiff } from "../../src/review/patch";
import { oldBrain, tidied, tidy } from "./support";

const COPY = ".sync-conflict-20260301-101500-ABCDEF7";
const TAR = "Tar the hull before the first frost.\n";
const OARS = "Varnish the oars in the dry shed.\n";

test.each([
  COPY,
  " (Ana's conflicted copy 2026-03-01)",
  " (conflicted copy 2026-03-01 101500)",
  " (Conflicted copy Pixel 8 202603011015)",
  "-DESKTOP-4F7K2QX",
  "-BOATSHED",
  ".conflicted.0",
  " 2",
  " (1)",
  " copy",
])("the copy skiff%s is folded in", async (mark) => {
  expect(await tidied({ "skiff.md": TAR, [`skiff${mark}.md`]: `${TAR}\n${OARS}` })).toEqual({
    "skiff.md": `${TAR}\n${OARS}`,
  });
});

test.each([
  ["its own text", { "Leg.md": TAR, "Leg 2.md": OARS }],
  ["its own title", { "Leg.md": `# Leg\n${TAR}`, "Leg 2.md": `# Leg 2\n${TAR}` }],
  ["a label filled in anew", { "Leg.md": `${TAR}Crew: ____\n`, "Leg-NORTH.md": `${TAR}Crew: Ana\n` }],
  ["other numbers", { "Leg.md": `${TAR}We made 10 miles.\n`, "Leg 2.md": `${TAR}We made 25 miles.\n` }],
  ["other rows", { "Leg.md": `${TAR}| Ana | oars |\n`, "Leg 2.md": `${TAR}| Bo | helm |\n` }],
  ["a series", { "Leg.md": TAR, "Leg 1.md": "Row out at dawn.\n", "Leg 2.md": TAR + OARS }],
  ["a link to it", { "Leg.md": TAR, "Leg 2.md": TAR + OARS, "log.md": "[[Leg 2]]\n" }],
  ["only a template's text", { "templates/leg.md": TAR, "Leg.md": TAR, "Leg 2.md": TAR + OARS }],
  ["nothing in common", { "Bill.md": TAR, "Bill (1).md": OARS }],
])("a numbered note with %s is no copy", async (_, files) => {
  expect(await tidied(files)).toEqual(files);
});

test.each([
  ["items under their parents", "- a\n  - a1\n- b\n", "- a\n  - a2\n- b\n- c", "- a\n  - a1\n  - a2\n- b\n- c\n"],
  [
    "a line that was being typed",
    "- Row out to the buoy at dawn\n",
    "- Row out to the bu",
    "- Row out to the buoy at dawn\n",
  ],
  [
    "a second block of settings",
    "```yaml\nhome: a\n```\n",
    "```yaml\nhome: b\n```\n",
    "```yaml\nhome: a\n```\n\n<!-- In the other version:\n```yaml\nhome: b\n```\n-->\n",
  ],
  ["an item past nested ones", "- a\n  - a1\n", "- a\n- b\n", "- a\n  - a1\n- b\n"],
  [
    "text in its section",
    "## A\n\none\n\n## B\n\ntwo\n",
    "## A\n\none\n\nmore\n",
    "## A\n\none\n\nmore\n\n## B\n\ntwo\n",
  ],
  ["one line on two days", "## Mon\n- row\n", "## Tue\n- row\n", "## Mon\n- row\n\n## Tue\n- row\n"],
  ["moved lines once", "- a\n- b\n", "* b\n* a\n", "- a\n- b\n"],
  ["a title on top", "- a\n", "# T\n- b\n", "# T\n\n- a\n- b\n"],
  ["code whole", "```\nx\ny\n```\n", "```\nx\nz\n```\n", "```\nx\ny\n```\n\n```\nx\nz\n```\n"],
  ["hidden text hidden", "%%\nx\n%%\n", "%%\ny\n%%\n", "%%\nx\n%%\n\n%%\ny\n%%\n"],
  ["rows in their table", "|a|\n|-|\n|1|\n\nend\n", "|a|\n|-|\n|2|\n", "|a|\n|-|\n|1|\n|2|\n\nend\n"],
  ["a list apart from prose", "- a\n\nend\n", "- a\n\nend\n\n- b\n- c\n", "- a\n\nend\n\n- b\n- c\n"],
  ["two poems apart", "O\nsea\n", "O\nb\nc\nd\ne\nf\n", "O\nsea\n\nO\nb\nc\nd\ne\nf\n"],
  ["our line ends", "a\r\n", "a\n\nb\n", "a\r\n\r\nb\r\n"],
])("uniting keeps %s", (_, ours, theirs, united) => {
  expect(unitedBodies(ours, theirs)).toBe(united);
});

test("uniting keeps our lines in order, has all of theirs, and doubles nothing of an equal text", () => {
  const line = fc.constantFrom("", "# T", "## A", "## B", "- a", "- b", "  - a", "\t- c", "word", "more", "```", "%%");
  const body = fc.array(line, { maxLength: 12 }).map((lines) => lines.join("\n"));
  const sayings = (text: string) => text.split("\n").map(sayingOf).filter(Boolean);
  const holds = fc.property(body, body, (ours, theirs) => {
    const united = sayings(unitedBodies(ours, theirs));
    expect(united).toEqual(expect.arrayContaining(sayings(theirs)));
    expect(united.reduce((rest, each) => rest.slice(Number(rest[0] === each)), sayings(ours))).toEqual([]);
    expect(unitedBodies(ours, ours)).toBe(ours);
  });
  fc.assert(holds, { seed: 14, numRuns: 500 });
});

test("two very long notes are united, shown as a diff that git takes, and restored", async () => {
  const list = (side: string) =>
    Array.from({ length: 8000 }, (_, at) => `- ${at % 2 ? side : "both"} ${at}`).join("\n");
  const files = { "log.md": list("ours"), [`log${COPY}.md`]: list("theirs") };
  const united = (await tidied(files))["log.md"];
  expect(united.split("\n")).toHaveLength(12_000);
  const brain = oldBrain(files);
  const [{ id }] = await tidy(brain);
  brain.write("change.diff", unifiedDiff((await brain.engine.show(id)).changes));
  brain.git(["apply", "change.diff"]);
  expect(brain.read("log.md")).toBe(united);
});

test("there is one frontmatter, with the keys of both, and a BOM and line ends stay", async () => {
  const crlf = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const after = await tidied({
    "skiff.md": crlf(`---\ntags: [boat]\nberth: 4\nupdated: 2026-01-02\n---\n${TAR}`),
    [`skiff${COPY}.md`]: `\uFEFF---\ntags: [wood]\nberth: 7\nupdated: 2026-01-09\nrig:\n  mast: 1\n---\n${TAR}${OARS}`,
  });
  const keys = "tags: [boat, wood]\nberth: 4\nupdated: 2026-01-09\n# In the other version: berth: 7\nrig:\n  mast: 1\n";
  expect(after).toEqual({ "skiff.md": crlf(`---\n${keys}---\n${TAR}${OARS}`) });
});

test("a Logseq page keeps one set of properties", async () => {
  const after = await tidied({
    "logseq/config.edn": "{}",
    "pages/skiff.md": "berth:: 4\n\n- Tar it",
    [`pages/skiff${COPY}.md`]: "berth:: 7\nalias:: dinghy\n\n- Tar it\n\t- twice",
  });
  expect(after["pages/skiff.md"]).toBe(
    "berth:: 4\nalias:: dinghy\n\n- Tar it\n\t- twice\n- In the other version: `berth:: 7`\n",
  );
});

test("a daily note gains the lines of its several copies", async () => {
  const after = await tidied({
    "daily/2026-01-05.md": "- rowed\n",
    "daily/2026-01-05.conflicted.1.md": "- rowed\n- fished\n",
    "daily/2026-01-05.conflicted.2.md": "- rowed\n- fished\n- slept\n",
  });
  expect(after).toEqual({ "daily/2026-01-05.md": "- rowed\n- fished\n- slept\n" });
});

test("a hand-written proposal cannot fold one episode into another", async () => {
  const brain = oldBrain({
    "daily/2026-01-05.md": "- rowed\n",
    "daily/2026-01-06.md": "- slept\n",
    "daily/2026-01-05.conflicted.1.md": "- fished\n",
  });
  const [{ id }] = await tidy(brain);
  brain.edit(`.sleep-cycle/local/queue/${id}.json`, (text) => text.replaceAll("01-05.conflicted.1", "01-06"));
  expect(await brain.engine.accept([id])).toMatchObject([{ reason: expect.stringContaining("is an episode") }]);
});

test("copies whose original is gone take its name, unless it was renamed", async () => {
  const copies = { "skiff.conflicted.1.md": TAR, "skiff.conflicted.2.md": `${TAR}\n${OARS}` };
  expect(await tidied(copies)).toEqual({ "skiff.md": `${TAR}\n${OARS}` });
  expect(await tidied({ ...copies, "dinghy.md": TAR })).toEqual({ "dinghy.md": `${TAR}\n${OARS}` });
});

test("a private original stays private, and a private copy never goes into a shared note", async () => {
  const secret = `---\nprivate: true\n---\n${TAR}`;
  expect(await tidied({ "skiff.md": secret, [`skiff${COPY}.md`]: OARS })).toEqual({ "skiff.md": `${secret}\n${OARS}` });
  const files = { "skiff.md": OARS, [`skiff${COPY}.md`]: secret };
  expect(await tidied(files)).toEqual(files);
});

const conflict = (ours: string, theirs: string, base = "") =>
  `<<<<<<< HEAD\n${ours}${base && `||||||| base\n${base}`}=======\n${theirs}>>>>>>> phone\n`;
const SHOWN = `\`\`\`\n${conflict("x\n", "y\n")}\`\`\`\n`;

test.each([
  ["two sides", `- a\n${conflict("- b\n- c\n", "- c\n- d\n")}- e\n`, "- a\n- b\n- c\n- d\n- e\n"],
  ["an empty side", `- a\n${conflict("", "- b\n")}`, "- a\n- b\n"],
  ["an ancestor", conflict("- b\n", "- c\n", "- old\n"), "- b\n- c\n"],
  ["a conflict inside", conflict(conflict("- a\n", "- b\n"), "- c\n"), "- a\n- b\n- c\n"],
  ["CRLF", conflict("- a\n", "- b\n").replaceAll("\n", "\r\n"), "- a\r\n- b\r\n"],
  ["an example in code", `${SHOWN}\n${conflict("- a\n", "- b\n")}`, `${SHOWN}\n- a\n- b\n`],
  ["keys", `---\n${conflict("tags: [a]\n", "tags: [b]\nwind: 3\n")}---\nx\n`, "---\ntags: [a, b]\nwind: 3\n---\nx\n"],
  ["two headers", conflict("---\na: 1\n---\n- x\n", "---\nb: 2\n---\n- y\n"), "---\na: 1\nb: 2\n---\n- x\n- y\n"],
])("markers with %s are resolved, in an episode too", async (_, text, resolved) => {
  expect(await tidied({ "daily/2026-01-05.md": text })).toEqual({ "daily/2026-01-05.md": resolved });
});

test.each([
  SHOWN,
  conflict("## Do\n- row\n## Avoid\n- reefs\n", "## Avoid\n- fog\n## Do\n- sail\n"),
  conflict("Tides\n=======\n", "- b\n"),
  `${conflict("a\n", "b\n")}<<<<<<< HEAD\nc\n`,
])("markers that are only shown, or have no plain reading, stay", async (text) =>
  expect(await tidied({ "git.md": text })).toEqual({ "git.md": text }),
);

test("a copy that is only a server's error page goes, and adds nothing", async () => {
  const page = "<html>\n<body>502 Bad Gateway</body>\n</html>\n<!-- padding -->\n";
  expect(await tidied({ "tar.md": TAR, [`tar${COPY}.md`]: page })).toEqual({ "tar.md": TAR });
});
