import { expect, test } from "vitest";
import { conflictOriginalOf } from "../../src/base/names";

test.each([
  ".sync-conflict-20260301-101500-ABCDEF7",
  ".sync-conflict-20260301-101500-ABCDEF7.sync-conflict-20260302-090000-ZZZZZZ2",
  "_conflict-20260301-101500",
  " (Ana's conflicted copy 2026-03-01)",
  " (Ana's MacBook (2)'s conflicted copy 2026-03-01 (1))",
  " (conflicted copy 2026-03-01 101500)",
  " (Conflicted copy Pixel 8 202603011015)",
  " (In Konflikt stehende Kopie von Ana 2026-03-01)",
  " (SFConflict ana@example.org 2026-03-01-10-15-00)",
  " (Case Conflict)",
  " [conflicted]",
  "_Ana-PC_Mar-01-101500-2026_Conflict",
  "_Ana-PC_Mar-01-1015-2026_CaseConflict_1",
  "[Conflict]",
  "-DESKTOP-4F7K2QX",
  "-Ana’s MacBook Pro",
  ".Conflict2",
])("the mark %s names a conflict copy", (mark) => {
  expect(conflictOriginalOf(`garden/seed_list (old)${mark}.md`)).toBe("garden/seed_list (old).md");
});

test.each(["merge_conflict.md", "Sudan (conflict).md", "team.conflict.md", "Chapter 2.md", "my-laptop-settings.md"])(
  "%s is an ordinary name",
  (path) => expect(conflictOriginalOf(path, () => true)).toBeUndefined(),
);

test("a file in a folder's conflict copy is a copy", () => {
  expect(conflictOriginalOf("garden (conflicted copy 2026-03-01 101500)/seeds.md")).toBe("garden/seeds.md");
});

test("a bare number marks a copy only beside its original", () => {
  expect(conflictOriginalOf("seeds (1).md", (path) => path === "seeds.md")).toBe("seeds.md");
  expect(conflictOriginalOf("seeds (1).md", () => false)).toBeUndefined();
});
