import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { note, TODAY } from "../support/brain";
import { oldBrain, tidy } from "./support";

const removed = async (brain) =>
  (await tidy(brain)).filter(({ kind }) => kind === "remove").flatMap(({ files }) => files);
const touch = (brain, path: string) =>
  utimesSync(join(brain.root, path), new Date(`${TODAY}T09:00`), new Date(`${TODAY}T09:00`));
const DENDRON = { "dendron.yml": "version: 5\n" };
const LOGSEQ = { "logseq/config.edn": "{}", "pages/quay.md": "- Stone steps.\n" };

test.each([
  ["no bytes", "oars.md", "", {}],
  ["a day's name and a bare bullet", "2024-01-05.md", "-\n", {}],
  ["a BOM and blank lines", "oars.md", "\uFEFF\r\n \r\n", {}],
  ["its name as a heading", "spare-oars.md", "\uFEFF# Spare Oars\r\n\r\n", {}],
  ["its file's name as a heading", "oars.md", "# oars.md", {}],
  ["a name in another script", "船の櫂.md", "# 船の櫂\n", {}],
  ["stamps and empty keys", "oars.md", note({ title: "Oars", created: "2026-01-02", tags: [] }), {}],
  ["a bare bullet", "pages/oars.md", "-\n", LOGSEQ],
  [
    "Dendron's own keys",
    "boat.oars.md",
    note({ id: "x7", title: "Oars", desc: "''", updated: 1767225600000 }),
    DENDRON,
  ],
])("a note with %s is removed, and undo gives its bytes back", async (_, path, text, others) => {
  const brain = oldBrain({ ...others, [path]: text });
  const before = brain.snapshot();
  expect(await removed(brain)).toEqual([path]);
  await brain.engine.accept("all");
  expect(brain.has(path)).toBe(false);
  await brain.engine.undo("all");
  expect(brain.snapshot()).toEqual(before);
});

test.each<[string, Record<string, string>]>([
  ["a title that says more than its name", { "n14.md": "# Ask Ines about the mooring fee\n" }],
  ["a line of text", { "oars.md": "oars\n" }],
  ["a comment", { "oars.md": "<!-- ash, not pine -->\n" }],
  ["a comment in its frontmatter", { "oars.md": "---\n# ash, not pine\ntitle: Oars\n---\n" }],
  ["data in its frontmatter", { "oars.md": note({ length: 240 }) }],
  ["a day in its frontmatter", { "regatta.md": note({ date: "2026-01-10" }) }],
  ["a tag", { "oars.md": note({ tags: ["buy"] }) }],
  ["an alias", { "oars.md": note({ aliases: ["sculls"] }) }],
  ["a property", { ...LOGSEQ, "pages/oars.md": "length:: 240\n" }],
  ["a wikilink to it", { "oars.md": "", "shed.md": "Holds the [[Oars|pair]].\n" }],
  ["an embed of it", { "oars.md": "", "shed.md": "![[oars]]\n" }],
  ["a reference link to it", { "oars.md": "", "shed.md": "The [pair][1].\n\n[1]: oars.md\n" }],
  ["a link in a comment", { "oars.md": "", "shed.md": "Full. <!-- [[oars]] -->\n" }],
  ["an include of it", { "oars.md": "", "shed.md": "{% include oars.md %}\n" }],
  ["a sentence for its name", { "A calm sea makes no good sailor.md": "" }],
  ["a query", { "oars.md": "", "a.md": "```dataview\nlist from [[oars]]\n```\n" }],
  ["an application's address", { "old oars.md": "", "a.md": "[it](obsidian://open?vault=v&file=old%20oars)\n" }],
  ["a card on a canvas", { "oars.md": "", "a.canvas": '{"nodes":[{"type":"file","file":"oars.md"}]}' }],
  ["a bookmark", { "oars.md": "", ".obsidian/bookmarks.json": '{"items":[{"path":"oars.md"}]}' }],
  ["a place in a site's menu", { "oars.md": "", "mkdocs.yml": "nav:\n  - Oars: oars.md\n" }],
  ["a tag that is a link", { ...LOGSEQ, "pages/oars.md": "-", "pages/shed.md": "- Buy #oars\n" }],
  ["a link from an Org page", { ...LOGSEQ, "pages/oars.md": "-", "pages/shed.org": "* [[oars]]\n" }],
  ["a namespace below it", { ...LOGSEQ, "pages/boat.md": "-", "pages/boat___hull.md": "- Larch.\n" }],
  ["children in a hierarchy", { ...DENDRON, "boat.md": note({ id: "a", title: "Boat" }), "boat.hull.md": "Larch.\n" }],
  [
    "a mention of its user",
    { ...DENDRON, "user.ines-b.md": note({ id: "a", title: "Ines B" }), "boat.md": "Ask @ines-b.\n" },
  ],
  ["an embed by pattern", { ...DENDRON, "boat.oars.md": "", "shed.md": "![[boat.*]]\n" }],
  ["a folder of its name", { "boat.md": "", "boat/hull.md": "Larch.\n" }],
  ["the name of its folder", { "boat/boat.md": "", "boat/hull.md": "Larch.\n" }],
  ["a folder to keep", { "inbox/keep.md": "" }],
  ["a role", { "index.md": "", "_sidebar.md": "", "AGENTS.md": "", "map.excalidraw.md": "" }],
  ["a place among templates", { "templates/a.md": "", "templates/b.md": "" }],
  ["a place among tasks", { "tasks/tar the hull.md": "", "tasks/buy rope.md": "" }],
  ["a day for its name, and a heading", { "2026-01-05.md": "# 2026-01-05\n" }],
])("a note with %s stays", async (_, files) => {
  expect(await removed(oldBrain(files))).toEqual([]);
});

test("a file that is only among the recent ones is not needed", async () => {
  const brain = oldBrain({ "oars.md": "", ".obsidian/workspace.json": '{"lastOpenFiles":["oars.md"]}' });
  expect(await removed(brain)).toEqual(["oars.md"]);
});

test("a new note stays, by its file's time", async () => {
  const brain = oldBrain({ "oars.md": "", "rope.md": "" });
  touch(brain, "rope.md");
  expect(await removed(brain)).toEqual(["oars.md"]);
});

test("git's dates count in a fresh checkout, and a note that was emptied since stays", async () => {
  const brain = oldBrain({ "oars.md": "", "rope.md": "Hemp.\n" });
  brain.git(["init"]);
  brain.git(["add", "."]);
  brain.git(["commit", "-m", "Start"], { GIT_AUTHOR_DATE: "2026-02-01T12:00:00" });
  brain.write("rope.md", "");
  touch(brain, "rope.md");
  expect(await removed(brain)).toEqual(["oars.md"]);

  const fresh = oldBrain({ "oars.md": "" });
  fresh.git(["init"]);
  fresh.git(["add", "."]);
  fresh.git(["commit", "-m", "Start"], { GIT_AUTHOR_DATE: "2026-02-01T12:00:00" });
  for (const path of ["oars.md", "harbour.md"]) touch(fresh, path);
  expect(await removed(fresh)).toEqual(["oars.md"]);
});
