import { expect, test } from "vitest";
import { readFrontmatter } from "../../src/markdown/frontmatter";
import { hasLinkOrHtml, linksAndHtmlIn, struckRanges, struckThrough, withoutComments } from "../../src/markdown/inline";
import { headingLevel, isHeading, titleOf, withoutBullet, withoutTitle } from "../../src/markdown/lines";
import {
  repointedMarkdownLink,
  repointedWikilink,
  spellMarkdownLink,
  spellWikilink,
  withoutWholeLinks,
} from "../../src/markdown/links";

test.each([
  ["a named language", "--- YAML \nA: 1\n---\nBody", "valid", { a: "1" }],
  ["YAML's end mark", "---\na: 1\n...\nBody", "valid", { a: "1" }],
  ["spaces after the fences", "\uFEFF\n--- \r\na: 1\r\n--- \r\nBody", "valid", { a: "1" }],
  ["nothing between the fences", "---\n---\nBody", "valid", {}],
  ["JavaScript", "---JS\n{ a: process.exit(1) }\n---\nBody", "invalid", {}],
  ["too many bytes", `---\na: ${"x".repeat(200_000)}\n---\nBody`, "invalid", {}],
  ["too many blank lines", `---\na: 1${"\n".repeat(200)}---\nBody`, "invalid", {}],
])("the body starts after frontmatter with %s", (_name, text, state, fields) => {
  const header = readFrontmatter(text);
  expect([header.state, header.fields, text.slice(header.bodyStart)]).toEqual([state, fields, "Body"]);
});

test("a line's marks are told from its words", () => {
  expect(["## a", "#tag", "####### a"].map(headingLevel)).toEqual([2, 0, 0]);
  expect(isHeading("# a")).toBe(true);
  expect(["\t- a", "12) a", "-a", "**a**"].map(withoutBullet)).toEqual(["a", "a", "-a", "**a**"]);
  expect([titleOf("\n# Kiln \r\nHot"), titleOf("## Kiln"), withoutTitle("# Kiln\nHot")]).toEqual([
    "Kiln",
    undefined,
    "\nHot",
  ]);
});

test("markup inside a phrase is found", () => {
  expect(withoutComments("a<!-- b\n-->c<!-- d")).toBe("ac");
  expect(struckRanges(`a ${struckThrough("b")} c`)).toEqual([[2, 7]]);
  expect(["1 < 2", "a <b>"].map(hasLinkOrHtml)).toEqual([false, true]);
  expect(linksAndHtmlIn("[[a]] and [b](c.md)")).toEqual(["[[a]]", "](c.md)"]);
  expect(withoutWholeLinks("[[a]] and ![b](c.png)")).toBe(" and ");
});

test("a link is spelled, and keeps its label and anchor when it is repointed", () => {
  expect(["Kiln", "C#"].map(spellWikilink)).toEqual(["[[Kiln]]", undefined]);
  expect(spellMarkdownLink("A [b]", "x/a (1).md", "y/z.md")).toBe("[A b](../x/a%20%281%29.md)");
  expect(repointedMarkdownLink("[a](<old one.md#The end>)", "x/new.md", "x/z.md")).toBe("[a](new.md#The%20end)");
  expect(repointedWikilink("[[old#h|old]]", "new", false)).toBe("[[new#h|old]]");
  expect(repointedWikilink("[[old|old]]", "new", true)).toBe("[[old|new]]");
});
