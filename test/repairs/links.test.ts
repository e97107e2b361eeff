import { expect, test } from "vitest";
import { makeBrain, note } from "../support/brain";
import { many, pick, run } from "../tasks/support";
import { BACKLOG, DENDRON, FOAM, LOGSEQ, OBSIDIAN, repaired } from "./support";

const KEEL = "The keel is oak.\n";
const FILES = { "hull/keel.md": KEEL, "hull/Sail plan.md": "Two masts.\n", "img/café.png": "x", "img/deck.webp": "x" };

test.each([
  ["a moved file", '[it](old/keel.md#oak "Keel")', '[it](hull/keel.md#oak "Keel")'],
  ["a path from another folder", "[it](../hull/keel.md)", "[it](hull/keel.md)"],
  ["a bare name", "[it](./keel.md)", "[it](./hull/keel.md)"],
  ["a path from the top", "[it](/old/keel.md)", "[it](/hull/keel.md)"],
  ["the wrong case", "[it](Hull/Keel.MD)", "[it](hull/keel.md)"],
  ["the wrong extension", "[it](hull/keel.markdown) ![](img/deck.jpg)", "[it](hull/keel.md) ![](img/deck.webp)"],
  ["a bare space", "[it](hull/Sail plan.md#fore)", "[it](hull/Sail%20plan.md#fore)"],
  ["a space encoded twice", "[it](hull/Sail%2520plan.md)", "[it](hull/Sail%20plan.md)"],
  ["other punctuation", "[it](<hull/sail_plan.md#a b>)", "[it](<hull/Sail plan.md#a b>)"],
  ["backslashes", "[it](hull\\keel.md)", "[it](hull/keel.md)"],
  ["a missing accent", "![a](img/cafe.png)", "![a](img/café.png)"],
  ["encoded letters", "![a](pics/caf%C3%A9.png)", "![a](img/caf%C3%A9.png)"],
  ["a picture in a link", "[![](deck.webp)](keel.md)", "[![](img/deck.webp)](hull/keel.md)"],
  ["a definition", '[it][1]\n\n[1]: old/keel.md "Keel"', '[it][1]\n\n[1]: hull/keel.md "Keel"'],
  ["a wikilink's folder", "[[old/keel#Oak|the keel]]", "[[hull/keel#Oak|the keel]]"],
  ["a wikilink's punctuation", "[[sail-plan]] [[Sail%20plan]]", "[[Sail plan]] [[Sail plan]]"],
  ["an embed", "![[deck.png|200]] ![[old/café.png]]", "![[deck.webp|200]] ![[img/café.png]]"],
  ["prose, and not its copy in code", "[a](keel.md) `[a](keel.md)`", "[a](hull/keel.md) `[a](keel.md)`"],
])("a link is mended for %s", async (_, before, after) => {
  const brain = await repaired({ ...FILES, "boat.md": `\uFEFF# Boat\r\n\r\n${before}\r\n` });
  expect(brain.read("boat.md")).toBe(`\uFEFF# Boat\r\n\r\n${after}\r\n`);
});

const UNTOUCHED: [string, string, object?][] = [
  ["a wanted page", "[[keels]] [[@keel]] [[keel.js]] [[sailplan]] [[cafe]]"],
  ["the web", "[a](example.org/keel.md) [b](https://example.org/keel.md)"],
  ["a site's routes", "[a](../keel/) [b](guide/keel) [c](hull/keel.html) ![](/deck.webp) <img src='deck.webp'>"],
  ["a file above the brain", "[a](../../other/keel.md)"],
  ["another folder's front page", "[a](rig/README.md)", { "hull/README.md": "The hull.\n" }],
  ["a sibling folder's file", "[a](jobs/mast/plan.md)", { "jobs/keel/plan.md": "Cut the oak.\n" }],
  ["a name that many folders use", "[a](SECURITY.md)", { "hull/SECURITY.md": "Lock the hatch.\n" }],
  [
    "another part's own file",
    "[a](yawl/docs/rig.md)",
    { "yawl/README.md": "A yawl.\n", "ketch/README.md": "A ketch.\n", "ketch/docs/rig.md": "Two masts.\n" },
  ],
  ["an ignored file", "[a](old/keel.md) [[old/keel]]", { ".gitignore": "old/\n", "old/keel.md": "Elm.\n" }],
  ["a comment", "<!-- [a](old/keel.md) -->"],
  ["what Obsidian finds", "[a](keel.md) [b](Hull/KEEL.md) [c](keel) ![](deck.webp) ![[Deck.webp]]", OBSIDIAN],
  ["what Foam finds", "[a](Hull/KEEL.md) [b](hull/keel) [[KEEL]] [[keel.md]]", FOAM],
  ["Logseq's namespaces and assets", "- [[old/keel]] ![](../assets/a.png)", { ...LOGSEQ, "assets/a.png": "x" }],
  ["a private note's path", "[a](old/debts.md)", { "hull/debts.md": note({ private: true }, "Owed.") }],
];

test.each(UNTOUCHED)("nothing is proposed for %s", async (_, text, more = {}) => {
  const brain = await repaired({ ...FILES, ...more, "boat.md": `${text}\n` });
  expect(brain.read("boat.md")).toBe(`${text}\n`);
});

test("episodes and templates keep their links", async () => {
  const paths = ["daily/2026-12-01.md", "meetings/yard.md", "tasks/oil.md", "templates/part.md"];
  const files = Object.fromEntries(paths.map((path) => [path, `${path}: [it](old/keel.md)\n`]));
  const brain = await repaired({ ...FILES, ...files });
  for (const path of paths) expect(brain.read(path)).toBe(files[path]);
});

test.each([
  [OBSIDIAN, "[[Backbone#Oak]]\n\n| [[Backbone]] |", "[[keel#Oak|Backbone]]\n\n| [[keel\\|Backbone]] |"],
  [DENDRON, "[[Backbone]] [[it|Backbone]]", "[[Backbone|keel]] [[it|keel]]"],
  [LOGSEQ, "[[Backbone]]", "[[Backbone]]"],
])("an alias that the tool does not follow becomes the label", async (layout, before, after) => {
  const brain = await repaired({ ...layout, "keel.md": note({ aliases: ["Backbone"] }, KEEL), "boat.md": before });
  expect(brain.read("boat.md")).toBe(after);
});

test("in a hierarchy, a link is not bent to the note whose name ends in its word", async () => {
  const files = { "boats.parts.keel.md": note({ title: "Keel" }, KEEL), "boat.md": "[[keel]]\n" };
  expect((await repaired({ ...DENDRON, ...files })).read("boat.md")).toBe("[[keel]]\n");
});

test("a link is not bent to another year's file", async () => {
  const link = "[The log](2021/log.md)\n";
  const brain = await repaired({ ...OBSIDIAN, "2022/log.md": KEEL, "boat.md": link });
  expect(brain.read("boat.md")).toBe(link);
});

test("a link in frontmatter is mended", async () => {
  const brain = await repaired({ ...OBSIDIAN, ...FILES, "boat.md": note({ up: '"[[old/keel]]"' }, "A yawl.") });
  expect(brain.read("boat.md")).toBe(note({ up: '"[[hull/keel]]"' }, "A yawl."));
});

test("an id outlasts a title, and a former prefix needs the same title", async () => {
  const brain = await repaired({
    ...BACKLOG,
    "backlog/tasks/boat-3 - Oil.md": note({ id: "BOAT-3", title: "Oil" }),
    "backlog/docs/202601021030 Keel.md": KEEL,
    "backlog/docs/a.md": "[a](<../tasks/task-3 - Oil.md>) [b](<../tasks/task-3 - Tar.md>) [[202601021030 Spine]]\n",
  });
  expect(brain.read("backlog/docs/a.md")).toBe(
    "[a](<../tasks/boat-3 - Oil.md>) [b](<../tasks/task-3 - Tar.md>) [[202601021030 Keel]]\n",
  );
});

test("a way of linking that is the owner's habit is no fault", async () => {
  const pages = many(25, (at) => ({ [`plank no${at}.md`]: `Plank ${at} is ${at} feet long.\n` }));
  const links = Array.from({ length: 25 }, (_, at) => `[[plank-no${at}]]`).join(" ");
  expect((await repaired({ ...FOAM, ...pages, "boat.md": links })).read("boat.md")).toBe(links);
});

test("a path with two meanings is a question, whose choices show what differs", async () => {
  const brain = makeBrain({ "ships/yawl/keel.md": KEEL, "ships/ketch/keel.md": "Elm.\n", "a.md": "[it](keel.md)\n" });
  const [question] = (await run(brain, "tidy")).queue;
  expect(question.choices.map(({ title }) => title)).toEqual([
    "Link to ketch/keel.md",
    "Link to yawl/keel.md",
    "Leave the link as it is",
  ]);
  await pick(brain, question, /yawl/);
  await brain.engine.accept("all");
  expect(brain.read("a.md")).toBe("[it](ships/yawl/keel.md)\n");
});

test("a repair survives an edit, but not the arrival of the file that was missing", async () => {
  for (const [arrives, folder] of [
    ["other.md", "hull"],
    ["old/keel.md", "old"],
  ]) {
    const brain = makeBrain({ ...FILES, "boat.md": "[it](old/keel.md)\n" });
    await run(brain, "tidy");
    brain.edit("boat.md", (text) => `New. ${text}`);
    brain.write(arrives, "Elm.\n");
    await brain.engine.accept("all");
    expect(brain.read("boat.md")).toBe(`New. [it](${folder}/keel.md)\n`);
  }
});
