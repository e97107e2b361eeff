import fc from "fast-check";
import { expect, test } from "vitest";
import { Conflict } from "../../src/base/refusal";
import { plainLayout as layout } from "../../src/brain/layouts/plain";
import { changeList, setField, valuesAt } from "../../src/review/operations/field-edit";

const noteOf = (yaml) => ({ path: "a.md", text: `---\n${yaml}\n---\nBody\n`, layout });

test.each([
  ["a: 1\nk: old # why\nz: 2", "new", "a: 1\nk: new # why\nz: 2"],
  ["K: 'old'", "it's", "K: 'it''s'"],
  ["k:\nz: 2", "new", "k: new\nz: 2"],
  ["k:   # why", "new", "k: new   # why"],
  ["k: [[old]]", "[[new]]", 'k: "[[new]]"'],
  ["k:\n  - a\n  - b\n# next\nz: 2", "new", "k: new\n# next\nz: 2"],
  ["k: >-\n  long\n  text\nz: 2", "a: b", 'k: "a: b"\nz: 2'],
  ["a: 1\nk: true\nz: 2", null, "a: 1\nz: 2"],
  ["a: |\n  text", "0123", 'a: |\n  text\nk: "0123"'],
])("setting a key in %j", (before, value, after) => {
  expect(setField(noteOf(before), "k", value)).toBe(noteOf(after).text);
});

test.each([
  ["k: [ a,old ] # why", "k: [ a,new ] # why"],
  ["k:\n- 'old'\n- a # why\nz: 2", "k:\n- 'new'\n- a # why\nz: 2"],
  ["k: a, old", "k: a, new"],
  ["k: old", "k: [new]"],
  ["k: []", "k: [new]"],
  ["z: 2", "z: 2\nk:\n  - new"],
])("a list keeps its style in %j", (before, after) => {
  expect(changeList(noteOf(before), "k", ["new"], ["old"])).toBe(noteOf(after).text);
});

test("on any frontmatter, an edit is exact or refused", () => {
  const piece = fc.constantFrom(
    "k: ",
    "k:",
    "z: ",
    "\n",
    "\r\n",
    "  ",
    "- ",
    "[",
    "]",
    "{",
    "}",
    ", ",
    "'",
    '"',
    "# ",
    "&x ",
    "*x",
    "|",
    "word",
    "🔥",
    "---",
  );
  const yaml = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(""));
  const value = fc
    .string({ unit: "grapheme", minLength: 1, maxLength: 8 })
    .filter((text) => text.trim() === text && !text.includes(","));
  let edited = 0;
  fc.assert(
    fc.property(yaml, value, fc.boolean(), (keys, item, asList) => {
      const note = noteOf(keys);
      try {
        const text = asList ? changeList(note, "k", [item], []) : setField(note, "k", item);
        expect(valuesAt({ ...note, text }, "k")).toContain(item);
        expect(text.slice(layout.readHeader(text).bodyStart)).toBe(
          note.text.slice(layout.readHeader(note.text).bodyStart),
        );
        edited++;
      } catch (error) {
        if (!(error instanceof Conflict)) throw error;
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(edited).toBeGreaterThan(500);
});
