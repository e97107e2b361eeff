// That these parsers take linear time is measured by bench/parsers.ts.

import fc from "fast-check";
import { expect, test } from "vitest";
import { LAYOUT_NAMES, openLayout } from "../../src/brain/layouts";
import { readEntries, readFacet, readJournal, supersededEntry } from "../../src/brain/layouts/ijfw-files";
import { indexLines } from "../../src/brain/listings";
import { parseNote } from "../../src/brain/notes/parse-note";
import { outlineOf } from "../../src/markdown/blocks";
import { withoutCode } from "../../src/markdown/code";
import { anyFrontmatter, readFrontmatter } from "../../src/markdown/frontmatter";
import { comparable, findQuotation, widen } from "../../src/markdown/quotation";
import { sectionsOf } from "../../src/markdown/sections";
import { readSimpleYaml } from "../../src/markdown/simple-yaml";
import { marksIn } from "../../src/phases/knowledge/marks";
import { applyEdit, editBetween } from "../../src/review/merge-text";
import { scratchFolder } from "../support/brain";

const PIECES = [
  "[[",
  "]]",
  "[",
  "](",
  ")",
  "|",
  "#",
  "# ",
  "`",
  "```",
  "\n",
  "\r\n",
  "\n\n",
  "- ",
  "\t",
  "    ",
  "> ",
  "---\n",
  "a: ",
  "a:: ",
  "parent: ",
  "%",
  "\\",
  "“",
  "é",
  "e\u0301",
  "🔥",
  "word ",
  "Decision: ",
  "[!note] ",
  ". ",
];
const markdown = fc.array(fc.constantFrom(...PIECES), { maxLength: 40 }).map((pieces) => pieces.join(""));
const check = (property) => fc.assert(property, { seed: 1, numRuns: 1500 });

test("any text is read in every layout, and what is found lies within it", () => {
  const root = scratchFolder();
  const layouts = LAYOUT_NAMES.map((name) => openLayout(root, name));
  check(
    fc.property(markdown, fc.constantFrom(...layouts), (text, layout) => {
      const { references } = parseNote("a.md", { text, editable: true }, layout);
      for (const { start, end } of references.filter((each) => each.start !== undefined))
        expect(text.slice(start, end)).toMatch(/^!?\[/);
      expect(withoutCode(text)).toHaveLength(text.length);
      for (const { start, end } of [...outlineOf(text), ...marksIn(text, ""), ...layout.observations.read(text)]) {
        expect(0 <= start && start <= end && end <= text.length).toBe(true);
      }
    }),
  );
});

const STORE_PIECES = [
  ...["\n---\ntype: decision\nsummary: word\n---\n", "\r\n---\r\ntype: a\r\n---", "word\nSource: a\n> word"],
  ...["\n", "\r\n", "\n\n", " ", "  ", "word", "🔥", "|", "<!--", "-->", "&lt;", "]", "\n> "],
  ...[
    "\n- [2026-03-02T09:00:00Z] ",
    "- [2026-02-30] ",
    "\n- [2026-03-02 99:99] ",
    "**decision** [a, b]: ",
    "session-end",
  ],
  ...["\n---\ntype: decision\n", "---\n", "summary: ", "stored: 03/04/2026\n", "tags: [", "superseded: true\n"],
  ...["\nSource: ", " (Source: a)", "\nSuperseded: ", "**Why:** ", "[ns:0123456789ab] ", "\n## ", "\n- [a](a.md)"],
];
const storeText = fc
  .tuple(fc.constantFrom("", "\uFEFF"), fc.array(fc.constantFrom(...STORE_PIECES), { maxLength: 30, size: "max" }))
  .map((pieces) => pieces.flat().join(""));

test("any text is read as a store's file, and each entry stands where it is said to", () => {
  const root = scratchFolder();
  const forms = ["claude-memory", "openclaw"].map((name) => openLayout(root, name).observations);
  check(
    fc.property(storeText, (text) => {
      for (const entry of readJournal(text)) {
        expect(text.startsWith(entry.text, entry.start)).toBe(true);
        expect(text.startsWith(entry.says, entry.quotable.start)).toBe(true);
        expect(entry.date).toBe(new Date(entry.date).toISOString().slice(0, 10));
      }
      for (const entry of readEntries(text)) {
        const { text: quote, start } = entry.quotable;
        expect([text.startsWith(entry.text, entry.start), text.startsWith(quote, start)]).toEqual([true, true]);
        expect(readEntries(supersededEntry(entry, "2026-03-02", "why"))).toMatchObject([{ standing: "superseded" }]);
        expect(entry.says).toBe(entry.says.trim());
      }
      for (const line of readFacet(text)) expect(text).toContain(line.text);
      for (const { start, end } of [...sectionsOf(text), ...forms.flatMap((form) => form.read(text))])
        expect(0 <= start && start <= end && end <= text.length).toBe(true);
      expect(indexLines(text).reduce((all, line) => all + line.text, "")).toBe(text);
    }),
  );
});

test("any passage is found again in another Unicode form and spacing, and widening keeps its end", () => {
  check(
    fc.property(markdown, markdown, markdown, (before, passage, after) => {
      fc.pre(passage.trim() !== "");
      const text = before + passage + after;
      const found = findQuotation(text, passage.normalize("NFD").replace(/\s+/g, " "));
      expect(comparable(text.slice(...found))).toContain(comparable(passage));
      expect(widen(text, found)[1]).toBeGreaterThanOrEqual(found[1]);
    }),
  );
});

test("an edit made on its own base gives the edited text", () => {
  check(fc.property(markdown, markdown, (base, edited) => applyEdit(editBetween(base, edited), base) === edited));
});

test("the short way through simple frontmatter gives what the YAML parser gives", () => {
  const often = (usual, ...odd) =>
    fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 9 }, { arbitrary: fc.constantFrom(...odd), weight: 1 });
  const piece = often(
    ["a", "b", "0", " ", "-", ".", "true", "Null", "/", "é", "語"],
    ...", ",
    ", ",
    ": ",
    " #",
    " - ",
    "''",
    "---",
    "😀",
    ..."([]{}:#'\"\\&*!|>%@`~?\t\r\x7f\x85\xa0\u2028\uFEFF",
  );
  const scalar = fc
    .tuple(fc.array(piece, { maxLength: 4 }), fc.constantFrom("", "", "'", '"'))
    .map(([parts, quote]) => quote + parts.join("") + quote);
  const items = fc.array(fc.tuple(often([""], " ", "  "), scalar), { maxLength: 3 });
  const value = fc.oneof(
    scalar.map((written) => ` ${written}`),
    items.map((list) => ` [${list.map((item) => item.join("")).join(", ")}]`),
    fc
      .tuple(items, fc.constantFrom("", "  "))
      .map(([list, indent]) => list.map(([more, item]) => `\n${indent}${more}-${item && " "}${item}`).join("")),
  );
  const key = often(["a", "b_c", "d-1", "e", "f", "null", "true"], "constructor", "A", "__proto__", "---", "...");
  const note = fc
    .tuple(
      fc.array(fc.tuple(key, value, often([""], "\n# a: b", "\n#\n- a", "\n#\n  b", "\n # c")), { maxLength: 2 }),

      often(["\n---\nBody\n"], "\n  more\n---\n", "\n\n---\n", "\n...\n---\n", "\n----\n---\n", "\n---", "\n"),
      fc.constantFrom("\n", "\r\n"),
    )
    .map(([entries, end, eol]) =>
      `---${entries.map(([name, written, comment]) => `\n${name}:${written}${comment}`).join("")}${end}`.replaceAll(
        "\n",
        eol,
      ),
    );
  let simple = 0;
  fc.assert(
    fc.property(note, (text) => {
      const header = anyFrontmatter(text);
      expect(readFrontmatter(text)).toEqual(header);
      if (header.end > header.start && readSimpleYaml(text, header.start, header.end)) simple++;
    }),
    { seed: 1, numRuns: 5000 },
  );
  expect(simple).toBeGreaterThan(500);
});
