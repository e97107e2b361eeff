import { expect, test } from "vitest";
import { hashOf } from "../../src/base";
import { makeBrain, note, task } from "../support/brain";

const OVEN = note(
  { title: "Oven", type: "knowledge" },
  "The bread oven takes two hours to reach its heat each morning.",
);
const COPY = "knowledge/oven-copy.md";
/** The original is the better linked, so it is the one that stays. */
const twins = {
  ".gitignore": "drafts/\n",
  "knowledge/oven.md": OVEN,
  [COPY]: OVEN,
  "start.md": "[[oven]], [[oven]] and [[oven]].\n",
};
const canvas = (node) => JSON.stringify({ nodes: [{ id: "a", ...node }], edges: [] });

const LINKERS = [
  ["a definition in a quotation", "a.md", `> See [it][1].\n>\n> [1]: ${COPY}\n`],
  ["a definition on two lines, with no extension", "a.md", "See [it].\n\n  [it]:\n    knowledge/oven-copy 'Oven'\n"],
  ["a title in brackets", "a.md", `See [it]( <${COPY}> (The oven) ).\n`],
  ["an escape", "a.md", "See [it](knowledge/oven\\-copy.md).\n"],
  ["an entity", "a.md", "See [it](knowledge/oven&#45;copy.md).\n"],
  ["an embed", "a.md", `![](${COPY})\n`],
  ["an HTML anchor", "a.md", `<p><a class=x HREF='${COPY}#heat'>Oven</a></p>\n`],
  ["an anchor beside a link that is rewritten", "a.md", `[One](${COPY}) <a href="${COPY}">two</a>\n`],
  ["a fence in an HTML block", "a.md", `<pre>\n\`\`\`\n</pre>\n\nSee [it](${COPY}).\n`],
  ["escaped backticks", "a.md", "A \\` then [[oven-copy]] and a \\`.\n"],
  ["frontmatter", "a.md", note({ see: `"[it](${COPY})"` }, "Words.")],
  ["an ignored file", "drafts/a.md", `See [it](../${COPY}).\n`],
  ["a dot-folder", ".github/CONTRIBUTING.md", `See [it](../${COPY}).\n`],
  ["a file that is not UTF-8", "a.md", Buffer.from("\uFEFFSee [[oven-copy]].\n", "utf16le")],
  ["a canvas's file", "Plan.canvas", canvas({ type: "file", file: COPY })],
  ["a canvas's card", "Plan.canvas", canvas({ type: "text", text: "See [[oven-copy]]" })],
];

test.each(LINKERS)("a merge leaves a stub for a link in %s", async (_, path, text) => {
  const brain = makeBrain({ ...twins, [path]: text });
  await brain.engine.run({ only: ["prune"] });
  expect((await brain.engine.accept("all")).map(({ status }) => status)).toEqual(["accepted"]);
  expect(brain.read(COPY)).toContain("Merged into");
});

test.each(LINKERS)("a link in %s that comes after the proposal stops the removal", async (_, path, text) => {
  const brain = makeBrain(twins);
  const { engine } = brain;
  await engine.run({ only: ["prune"] });
  const [{ id }] = await engine.queue();
  brain.write(path, text);
  // A running engine is told of changes to notes, and of no others.
  const accepting = /^drafts|^\.|canvas$/.test(path) ? engine : brain.engine;
  expect((await accepting.accept([id]))[0].reason).toMatch(/would break/);
  expect(brain.read(COPY)).toBe(OVEN);
});

test("what only looks like a link, or lies in the trash, needs no stub", async () => {
  const trashed = { ".trash/a.md": "[[oven-copy]]\n" };
  const brain = makeBrain({ ...twins, ...trashed, "a.md": `\`<a href="${COPY}">\`\n\n~~~\n[it](${COPY})\n~~~\n` });
  await brain.engine.run({ only: ["prune"] });
  await brain.engine.accept("all");
  expect(brain.has(COPY)).toBe(false);
});

/** Accepts a hand-written proposal, and gives why it was refused. */
async function refusalOf(brain, operation, more = {}) {
  await brain.engine.run({ only: ["prune"] });
  const [{ id }] = await brain.engine.queue();
  brain.edit(`.sleep-cycle/local/queue/${id}.json`, (text) =>
    JSON.stringify({ ...JSON.parse(text), kind: "reclassify", operations: [operation], ...more }),
  );
  return (await brain.engine.accept([id]))[0].reason;
}
const MOVE = { op: "move", path: "tasks/t1.md", to: "old/tasks/t1.md" };

test.each([
  ["a.md", "[Flour](tasks/t1.md)\n"],
  ["tasks/a.md", "[Flour](t1.md)\n"],
  ["Plan.canvas", canvas({ type: "file", file: "tasks/t1.md" })],
])("a note does not move from under a path in %s", async (path, text) => {
  const brain = makeBrain({ ...twins, ...task("t1", "Order flour"), [path]: text });
  expect(await refusalOf(brain, MOVE)).toMatch(/would break/);
});

test("a note that is linked by name moves, and its own links follow", async () => {
  const body = (up) =>
    `[A](${up}start.md) ![](<${up}my pics/a.png>) <img src="${up}b.png"> [C](oven.md) [D][d]\n\n[d]: ${up}start.md "D"`;
  const brain = makeBrain({
    ...twins,
    "x/t1.md": body("../"),
    "drafts/a.md": "[[t1]]\n",
    "my pics/a.png": "",
    "b.png": "",
  });
  expect(await refusalOf(brain, { ...MOVE, path: "x/t1.md" })).toBeUndefined();
  expect(brain.read(MOVE.to)).toBe(body("../../"));
});

test("a removal does not hand its links to a namesake", async () => {
  const brain = makeBrain({ ...twins, "rye.md": "", "other/rye.md": "A field.\n", "a.md": "[[rye]]\n" });
  expect(await refusalOf(brain, { op: "delete", path: "rye.md", hash: hashOf("") })).toMatch(/would break/);
});
