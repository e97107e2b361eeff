import fc from "fast-check";
import { expect, test } from "vitest";
import { outlineOf } from "../../src/markdown/blocks";
import { codeBlocks, mayHoldCodeBlock, parsedCodeBlocks } from "../../src/markdown/code";
import { sectionsOf } from "../../src/markdown/sections";

/** Each block as "kind words", with one dot for each block above it. */
function outline(text: string): string[] {
  const depthOf = (block) => (block.parent ? 1 + depthOf(block.parent) : 0);
  return outlineOf(text).map(
    (block) => `${".".repeat(depthOf(block))}${block.kind} ${text.slice(block.start, block.end).replaceAll("\r", "")}`,
  );
}

test.each([
  [
    "underlined headings",
    "Kiln\n====\nText\n\nGlaze\n---\n- a",
    ["heading Kiln", ".paragraph Text", ".heading Glaze", "..item a"],
  ],
  ["closing hashes", "## Kiln ##\n", ["heading Kiln"]],
  ["dashes after a sentence", "It cracked.\n---\nNext", ["paragraph It cracked.", "paragraph Next"]],
  ["dashes around keys", "Words\n---\ntype: a\n---\nMore", ["paragraph Words", "paragraph type: a", "paragraph More"]],
  ["tabs under a heading", "## Day\n\t- a\n\t\t\t- b\n\t- c", ["heading Day", ".item a", "..item b", ".item c"]],
  ["too little indentation", "1. a\n  - b\n3. c", ["item a", ".item b", "item c"]],
  ["an empty bullet under words", "- a\n\t-\n\t- b", ["item a", ".item b"]],
  ["a heading in a bullet", "- ## Day\n\t- a", ["heading Day", ".item a"]],
  ["block properties", "- a\n  id:: 1\n  more\n\t- b", ["item a", ".paragraph more", ".item b"]],
  [
    "Logseq's code",
    "- a\n  #+BEGIN_SRC\n  - x\n  #+END_SRC\n- b",
    ["item a", ".code #+BEGIN_SRC\n  - x\n  #+END_SRC", "item b"],
  ],
  ["code in a quotation", "> a\n> ```\n> x\n> ```\n> b", ["quote > a", "code > ```\n> x\n> ```", "quote > b"]],
  ["a fence that ends with its item", "- ```\n  x\n- b", ["code - ```\n  x", "item b"]],
  ["rows", "| a |\n|---|\nText", ["row | a |", "row |---|", "paragraph Text"]],
])("blocks are found with %s, whatever the line ends", (_name, text, blocks) => {
  expect(outline(text)).toEqual(blocks);
  expect(outline(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(blocks);
});

test("deep nesting loses neither a level nor what follows it", () => {
  const items = Array.from({ length: 1500 }, (_, depth) => `${"\t".repeat(depth)}- a\n`).join("");
  expect(outline(`${items}# End`).slice(-2)).toEqual([`${".".repeat(1499)}item a`, "heading End"]);
  for (const mark of ["> ", "- ", "- > "]) expect(outline(`${mark.repeat(9000)}a\n\n# End`).at(-1)).toBe("heading End");
});

test("a section may have an underlined heading, and frontmatter opens none", () => {
  const text = "---\n# a comment\ntitle: a\n  b\n---\nKiln\n----\nHot\n\n## Glaze\nBlue\n- ## Item\n";
  expect(sectionsOf(text).map(({ title, start, end }) => [title, text.slice(start, end)])).toEqual([
    ["Kiln", "Hot"],
    ["Glaze", "Blue\n- ## Item"],
  ]);
});

test("the cheap test never changes which code blocks are found", () => {
  const piece = fc.constantFrom(
    ...[
      "\n",
      "\n",
      "\n\n",
      "\r\n",
      "\r",
      "\uFEFF",
      "\u00a0",
      " ",
      "  ",
      "    ",
      "\t",
      "\t",
      "a",
      "a:: ",
      "# ",
      "`",
      "~",
    ],
    ...["- ", "- ", "-", "* ", "+", "1. ", "2)", ">", "> ", "---", "=", "```", "#+BEGIN_SRC"],
  );
  const seen = { spared: 0, code: 0 };
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14, size: "max" }), (pieces) => {
      const text = pieces.join("");
      const parsed = parsedCodeBlocks(text);
      expect(codeBlocks(text)).toEqual(parsed);
      if (parsed.length > 0) seen.code++;
      if (/\t| {4}/.test(text) && !mayHoldCodeBlock(text)) seen.spared++;
    }),
    { seed: 1, numRuns: 20_000 },
  );
  expect(Math.min(seen.spared, seen.code)).toBeGreaterThan(1000);
});
