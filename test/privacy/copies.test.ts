// A copy of a private note is private, and a note that only shares a template or a quotation with one is not.
import { expect, test } from "vitest";
import { makeBrain, note } from "../support/brain";
import { agentOf, config, MARK } from "./support";

const WILL = `The walnut barn goes to my niece when the lease ends, and the lower meadow is to be sold at auction.
My brother gets nothing but the tractor, since he never repaid the loan of the wet year.
`;
const FORM = "Take ten minutes at dusk and write down, without judging any of it, how the day went on the farm.\n";

async function isShared(brain, path = "out.md") {
  return agentOf(brain)
    .read(path)
    .then(
      () => true,
      () => false,
    );
}

test.each([
  ["exact", WILL],
  ["with a BOM, CRLF and other wrapping", `\uFEFF${WILL.replaceAll(", ", ",\r\n")}`],
  ["with a title and a word changed", `# Plans\n\n${WILL.replace("tractor", "plough")}`],
  ["inside a longer note", `${"Rain again, and the ditch by the lane is full. ".repeat(9)}\n\n${WILL}`],
])("a copy is private: %s", async (_, text) => {
  expect(await isShared(makeBrain({ "will.md": MARK + WILL, "out.md": text }))).toBe(false);
  const placed = makeBrain({ ...config({ private: ["sealed/"] }), "sealed/will.md": WILL, "out.md": text });
  expect(await isShared(placed)).toBe(false);
});

test("so are many copies, a copy in Japanese, and an earlier version under a like name", async () => {
  const japanese = "くるみの納屋は契約が終わったら姪に譲ることに決めた。\n";
  const copies = Object.fromEntries([1, 2, 3, 4, 5].map((at) => [`${at}.md`, WILL]));
  const brain = makeBrain({ ...copies, "will.md": MARK + WILL, "j.md": MARK + japanese, "out.md": japanese });
  expect([await isShared(brain, "5.md"), await isShared(brain)]).toEqual([false, false]);
  const earlier = makeBrain({ "will.md": MARK + WILL, "old/will 2.md": WILL.split("\n")[0] });
  expect(await isShared(earlier, "old/will 2.md")).toBe(false);
});

test.each<[string, Record<string, string>]>([
  ["says private: false", { "will.md": MARK + WILL, "out.md": note({ private: false }, WILL) }],
  ["is quoted in a private one", { "will.md": MARK + FORM + WILL, "out.md": FORM }],
  [
    "has the few words of a private one",
    { "will.md": `${MARK}Ring the vet on Friday.\n`, "out.md": `${FORM}Ring the vet on Friday.\n` },
  ],
  [
    "has the same form, filled in otherwise",
    { "a.md": `${MARK + FORM}I wept in the barn.\n`, "out.md": `${FORM}Hay is in.\n` },
  ],
  ["has the same template", { "templates/day.md": FORM, "a.md": MARK + FORM, "out.md": `${FORM}Hay is in.\n` }],
  ["has a private template", { "templates/day.md": MARK + FORM, "out.md": `${FORM}Hay is in.\n` }],
  [
    "has words that many have",
    { "a.md": MARK + FORM, "b.md": `${FORM}Fog.`, "c.md": `${FORM}Sun.`, "out.md": `${FORM}Hay.` },
  ],
  [
    "has the same headings and questions",
    {
      "a.md": `${MARK}## The day in short\nWhat went well on the farm today?\n`,
      "out.md": "## The day in short\nWhat went well on the farm today?\n",
    },
  ],
])("a note is shared that %s", async (_, files) => {
  expect(await isShared(makeBrain(files))).toBe(true);
});

test("a copy is named once, follows its original's mark, and outlasts its original", async () => {
  const notices: string[] = [];
  const brain = makeBrain({ "will.md": MARK + WILL, "out.md": WILL }, { onNotice: (notice) => notices.push(notice) });
  for (const _ of [1, 2]) await brain.engine.run({ only: ["health"] });
  expect(notices).toEqual([
    'Kept 1 note private for repeating a private note: out.md. To share one, give it "private: false".',
  ]);
  brain.remove("will.md");
  expect(await isShared(brain)).toBe(false);
  brain.write("will.md", WILL);
  expect(await isShared(brain)).toBe(true);
});

test("a note is private whose mark has reached only its conflict copy", async () => {
  const brain = makeBrain({ "out.md": FORM, "out.sync-conflict-20261005-101500-ABCDEFG.md": MARK + WILL });
  expect(await isShared(brain)).toBe(false);
});
