import { expect, test } from "vitest";
import { oldBrain, tidied, tidy } from "./support";

const VAULT = { ".obsidian/app.json": "{}" };
const KNOT = "A bowline makes a loop that neither slips nor jams.\n";
const USE = "Use it on the mooring post.\n";
const LONG = `${KNOT}\nPass the end up through the eye, round the standing part, and back down the eye again.\n`;
const DAY = "daily/2026-01-05.md";

test.each([
  ["rope work", "Rope-Work"],
  ["sailor's knot", "sailors_knot"],
  ["noeud de chaise é", "noeud de chaise e"],
  ["узел", "Узел"],
])("%s and %s become one page with the text of both", async (one, other) => {
  const after = await tidied({ [`${one}.md`]: `# ${one}\n\n${KNOT}`, [`${other}.md`]: `# ${other}\n\n${USE}` });
  expect(after).toEqual({ [`${one}.md`]: `# ${one}\n\n${KNOT}\n${USE}` });
});

test.each([
  ["C.md", "C++.md"],
  ["C.md", "C#.md"],
  ["B.md", "B-.md"],
  ["Tide -2.md", "Tide 2.md"],
  ["1.1.md", "11.md"],
  ["v1.12.md", "v11.2.md"],
  ["net.md", "@net.md"],
  ["a/index.md", "b/index.md"],
  ["a/README.md", "README.md"],
  ["v1/rigging.md", "v2/rigging.md"],
  ["boats/ark/rigging.md", "boats/tug/rigging.md"],
  ["Ana.md", "Ben.md"],
  ["daily/2026-01-05.md", "2026-01-05.md"],
])("%s and %s stay two, even with one text", async (one, other) => {
  const files = { [one]: LONG, [other]: LONG };
  expect(await tidied(files)).toEqual(files);
});

test.each([
  { "resume.md": KNOT, "résumé.md": USE },
  { "rope work.md": "Coil it dry. ^1\n", "rope-work.md": "Whip the ends. ^1\n" },
  { "On rope.md": "Hemp is kind to the hands. ".repeat(30), "on-rope.md": "Wire outlasts the boat. ".repeat(30) },
  { "rope work.md": "- see [[rope-work]]\n  - a better name\n", "rope-work.md": `${KNOT}${USE}` },
  {
    "Mast.md": "Acorns and beechnuts.\n",
    "mast.md":
      "Step it plumb, tension both shrouds evenly, check every clevis pin, grease sheaves, then tape spreader tips, lead halyards aft.\n",
  },
  { "IT.md": KNOT, "it.md": USE },
  { "the rapist.md": KNOT, "therapist.md": USE },
  { "Jo Lind.md": "Born: 1950\n", "jo-lind.md": "Born: 1984\n" },
  { "Jo Lind.md": `---\nship: Ark\n---\n${KNOT}`, "jo-lind.md": `---\nship: Tug\n---\n${KNOT}` },
  { "Mercury.md": `# The planet\n${KNOT}`, "mercury.md": `# The metal\n${USE}` },
  { "rope work.md": "a[^1]\n\n[^1]: Ashley\n", "rope-work.md": "b[^1]\n\n[^1]: Toss\n" },
  { "rope work.md": `${KNOT}#private\n`, "rope-work.md": USE },
])("notes that may be two things stay two: %j", async (files) => {
  expect(await tidied(files)).toEqual(files);
});

test("a copy in another folder goes, and the linked one stays", async () => {
  const files = { "knots/bowline.md": LONG, "log.md": "[it](knots/bowline.md)\n" };
  expect(await tidied({ ...files, "bowline.md": LONG })).toEqual(files);
});

test("links follow in every form, and an episode's link decides which name stays", async () => {
  const links = (name: string, path: string) =>
    `---\nsee: "[[${name}]]"\n---\n[[${name}#Use|how]] ![[${name}]] [a](${path}#use) [b][k] \`[[rope-work]]\`\n\n[k]: ${path}\n`;
  const after = await tidied({
    ...VAULT,
    "rope work.md": KNOT,
    "rope-work.md": `## Use\n\n${USE}\nSee [[rope-work#Use]].\n`,
    "log.md": links("rope-work", "rope-work.md"),
    [DAY]: "[[Rope Work]]\n",
  });
  expect(after).toEqual({
    "rope work.md": `${KNOT}\n## Use\n\n${USE}\nSee [[rope work#Use]].\n`,
    "log.md": links("rope work", "rope%20work.md"),
    [DAY]: "[[Rope Work]]\n",
  });
});

test("where episodes or canvases need both names, only a tool that follows aliases gets a merge", async () => {
  const pages = { "pages/rope work.md": `- ${KNOT}`, "pages/rope-work.md": `- ${USE}` };
  const both = { ...pages, "journals/2026-01-05.md": "- [[rope work]] [[rope-work]]\n" };
  expect(await tidied({ ...VAULT, ...both })).toEqual(both);
  const canvas = JSON.stringify({ nodes: Object.keys(pages).map((file) => ({ file })) });
  expect(await tidied({ ...VAULT, ...pages, "board.canvas": canvas })).toEqual(pages);
  expect(await tidied({ "logseq/config.edn": "{}", ".vscode/foam.json": "{}", ...both })).toEqual(both);
  const after = await tidied({ "logseq/config.edn": "{}", ...both });
  expect(after["pages/rope work.md"]).toBe(`alias:: rope-work\n\n- ${KNOT}- ${USE}`);
  expect(after["pages/rope-work.md"]).toBeUndefined();
});

test("a note that only points to the other goes, and a title that a link leads to stays", async () => {
  const pointing = { "bow line.md": "See [[bowline]].\n", "bowline.md": `- Also [[bow line]]\n${KNOT}` };
  expect(await tidied(pointing)).toEqual({ "bowline.md": KNOT });
  const after = await tidied({
    ...VAULT,
    "rope work.md": `# Rope work\n\n${KNOT}`,
    "rope-work.md": `# Rope-work\n\n${USE}`,
    "log.md": "[[rope-work#Rope-work]]\n",
    [DAY]: "[[rope work]]\n",
  });
  expect(after["log.md"]).toBe("[[rope work#Rope-work]]\n");
  expect(after["rope work.md"]).toContain("# Rope-work\n");
});

test.each([false, true])(
  "merges are grouped by sureness, and apply in any order (reversed: %s)",
  async (isReversed) => {
    const brain = oldBrain({
      ...VAULT,
      ...{ "a one.md": KNOT, "a-one.md": KNOT, "b two.md": USE, "b-two.md": "" },
      ...{ "c three.md": KNOT, "c-three.md": "Not [[a-one]] or [[b-two]], but a hitch.\n" },
      [DAY]: "[[a one]] [[b two]] [[c three]]\n",
    });
    const items = await tidy(brain);
    expect(items).toHaveLength(3);
    for (const { id } of isReversed ? items.toReversed() : items)
      expect(await brain.engine.accept([id])).toMatchObject([{ status: "accepted" }]);
    expect(brain.read("c three.md")).toBe(`${KNOT}\nNot [[a one]] or [[b two]], but a hitch.\n`);
    expect(await tidy(brain)).toEqual([]);
  },
);

test.each([
  { "Rope work.md": KNOT, "rope work.md": USE, "old/Rope Work.md": "Whip the ends.\n" },
  { "rope work.md": KNOT, "rope work .md": USE, [DAY]: "[[rope work ]] [[rope work]]\n" },
])("names whose links Foam reads in its own way stay two: %j", async (files) => {
  expect(await tidied({ ".foam/.keep": "", ...files })).toEqual(files);
});
