// Notes are not strict CommonMark. No reading of them may lose a person's words, or make a title of junk.
import { expect, test } from "vitest";
import { allLinksIn, codeBlocks, outlineOf } from "../../src/markdown";
import { agentOf } from "../privacy/support";
import { daily, makeBrain, note } from "../support/brain";

const SAID = "Prove the dough overnight";

async function proposalsFrom(body: string) {
  const brain = makeBrain(daily("2026-10-05", body));
  await brain.engine.run({ only: ["consolidate"] });
  return brain.engine.queue();
}

test.each([
  `> [!tip] ${SAID}\nIt rained all day.`,
  `- > [!tip] ${SAID}\n  It rained all day.`,
  `> [!tip]\n> ${SAID}\nIt rained all day.\n> So it did.`,
  `## Lessons\n\n${SAID}\n---\n`,
  `## Lessons\n${SAID}\n----------\n`,
  `Lessons\n-------\n\n- ${SAID}\n  ---\n`,
  `\`\`\`\nweigh\n    \`\`\`\n\nLearned: ${SAID}`,
  `**Learned:** ${SAID}\n===\n`,
  `1. Weigh\n   \`\`\`sh\nweigh --all\n   \`\`\`\n\nLearned: ${SAID}`,
])("the marked words are taken, and no others: %j", async (body) => {
  const texts = (await proposalsFrom(body)).flatMap(({ claims }) => claims.map(({ text }) => text));
  expect(texts).toEqual([expect.stringMatching(new RegExp(`^(Learned: )?${SAID}$`))]);
});

test("a marked heading is quoted with its closing hashes, as stored decisions have it", async () => {
  const [{ claims }] = await proposalsFrom(`## Learned: ${SAID} ##`);
  expect(JSON.stringify(claims)).toContain(`"quote":"Learned: ${SAID} ##"`);
});

test.each([
  "$$\na\n=\nb\n$$",
  "$$\na\n===\nb\n$$",
  "---\ntitle: Rye\n----",
  "---\n\nTitle: Rye\n----",
  "Two lines\nof words\n===",
  "面团要放在冰箱里过夜\n---",
])("an underline makes no heading in %j", (text) => {
  expect(outlineOf(text).filter(({ kind }) => kind === "heading")).toEqual([]);
});

test.each([
  "1. a\n   ```sh\nls\n   ```\n",
  "1. a\n   ```sh\nls\n```\n",
  "- a\n  ```\n  ls\n```\n",
  "- a\n\t- ```yaml\n- b\n\n# c\n\t  ```\n",
  "- a\n  ````\n```\nls\n```\n  ````\n",
  "- a\n  ~~~\nls\n  ~~~\n- b\n  ~~~\nls\n  ~~~\n",
  "> ```\nls\n```\n",
  "- ```\n  never closed\n- b\n",
])("what follows the code is no code: %j", (code) => {
  for (const later of ["", "```\nx\n```\n", "```js\nx\n```\n"]) {
    const text = `${code}\n<b>See</b> <a href="rye.md">rye</a>.\n\n${later}`;
    const at = text.indexOf("See");
    expect(codeBlocks(text).filter(([start, end]) => start <= at && at < end)).toEqual([]);
    expect(allLinksIn(text, false).map(({ target }) => target)).toEqual(["rye.md"]);
  }
});

test.each([
  "- [Quince sale][q]\n\n[q]: secret.md",
  "- [Quince sale][Q  1] to a cousin\n  [q 1]:\n    <./secret.md#terms>\n    'Quince'",
  "- [Quince sale]\n- [Quince sale][]\n\n[quince sale]: secret",
  "- [The sale of\n  the quince](secret.md)",
  "- [[secret]] is about\n  the quince",
])("an index loses the whole block that links to a private note: %j", async (lines) => {
  const brain = makeBrain({
    "secret.md": note({ private: true }, "Sold."),
    "pears.md": "Pruned.",
    "index.md": note({ type: "index" }, `[p]: pears.md\n\n- [Pears][p]\n${lines}\n`),
  });
  const shown = JSON.stringify(await agentOf(brain).read("index.md"));
  expect(shown).toContain("- [Pears][p]");
  expect(shown).not.toMatch(/quince|secret|sale|cousin/i);
  expect((await agentOf(brain).search("quince")).items).toEqual([]);
});
