import { expect, test } from "vitest";
import { rowNames } from "../../src/views/row-names";

test.each([
  ["New note “Kiln firing”", "Kiln firing", "New note …"],
  ["Move “Fix the “warm” shelf” under “Kiln”", "Fix the “warm” shelf", "Move … under “Kiln”"],
  ["Archive “釉薬: $& テスト”", "釉薬: $& テスト", "Archive …"],
  ["Feedback rule: Never say “done” untested", "Never say “done” untested", "Feedback rule: …"],
  ["Rule: Wedge the clay (twice) first. (14 sessions)", "14× Wedge the clay (twice) first.", "Rule: … (14 sessions)"],
  ["MEMORY.md: add 2 lines", "MEMORY.md: add 2 lines", undefined],
  ["Mend 3 broken links", "Mend 3 broken links", undefined],
  ["Archive “An “open quote”", "Archive “An “open quote”", undefined],
])("the row of %s leads with %s", (title, subject, rest) => {
  expect(rowNames([{ title, files: [] }])).toEqual([{ subject, rest }]);
});

test("rows about one subject lead with what differs", () => {
  const titles = [
    "Which “a.png” does “Glaze” link to?",
    "Which “a.png” does “Slip” link to?",
    "Which “b.png” does “Kiln” link to?",
  ];
  expect(rowNames(titles.map((title) => ({ title, files: [] }))).map(({ subject }) => subject)).toEqual([
    "Glaze",
    "Slip",
    "b.png",
  ]);
});

test("batches with one title lead with their files", () => {
  const title = "Merge the spellings of 24 pages";
  const batches = [["ash.md", "Ash.md", "clay/ball.md", "cone.md", "frit.md"], ["slip.md"]];
  expect(rowNames(batches.map((files) => ({ title, files })))).toEqual([
    { subject: "Ash, ball, cone…", rest: title },
    { subject: "slip", rest: title },
  ]);
});
