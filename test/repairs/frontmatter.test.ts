import { expect, test } from "vitest";
import { makeBrain } from "../support/brain";
import { run } from "../tasks/support";
import { repaired } from "./support";

const framed = (yaml: string) => `---\n# Mine\nfirst: 'a'\n${yaml}\nlast: 007\n---\nThe mast is spruce.\n`;

const PLAIN = [
  ["title: Masts: a guide", 'title: "Masts: a guide"'],
  ["title: Masts: part #2", 'title: "Masts: part #2"'],
  ["título: Mástil: guía", 'título: "Mástil: guía"'],
  ["title: Masts: a guide\n  to spruce", "title: 'Masts: a guide\n  to spruce'"],
  ["by:\n  - @ann\n  - bo\n  - *cy", 'by:\n  - "@ann"\n  - bo\n  - "*cy"'],
  ["meta:\n  by: `ann` wrote", 'meta:\n  by: "`ann` wrote"'],
  ["by: [@ann, 'bo', cy]", `by: ["@ann", 'bo', cy]`],
  ["title: **Bold** move", 'title: "**Bold** move"'],
  ["title: [WIP] Mast", 'title: "[WIP] Mast"'],
  ["up: [[a]], [[b, c]]", 'up: ["[[a]]", "[[b, c]]"]'],
  ["up: [[a]] and more", 'up: "[[a]] and more"'],
  ["tags: [#rig, #wood]", 'tags: ["#rig", "#wood"]'],
  ["tags: #rig #wood", 'tags: ["#rig", "#wood"]'],
  ["tags:\n  - #rig\n  - wood", 'tags:\n  - "#rig"\n  - wood'],
  ["meta:\n\tby: ann\n\tto:\n\t\t- bo", "meta:\n  by: ann\n  to:\n    - bo"],
  ['title: "The mast', 'title: "The mast"'],
  [`up: "[[rig|Ann's rig]]`, `up: "[[rig|Ann's rig]]"`],
  ["kind:spar", "kind: spar"],
  ['title: "The "long" mast"', `title: 'The "long" mast'`],
  ['title: "Fore" and "aft"', `title: '"Fore" and "aft"'`],
  ["title: 'Ann's mast'", `title: "Ann's mast"`],
  ['file: "C:\\Users\\ann"', "file: 'C:\\Users\\ann'"],
  ["kind: spar\nsize: 2\nkind: spar", "kind: spar\nsize: 2"],
  ['kind: spar\nkind: "spar"', "kind: spar"],
  ["aliases: Pole\n- ", "aliases: Pole"],
  ["aliases: Pole\n- Spar", "aliases:\n- Pole\n- Spar"],
];

const DOUBTFUL = [
  "kind: spar\nkind: pole",
  "title: Masts: a guide # or not",
  'title: "The mast,',
  "title: 'Tis a mast",
  "by: [ann, bo",
  'by: "ann", "bo"',
  "title: {{title}}: notes",
  'week: "[[<% tp.date("W") %>]]"',
  "title: Masts: a guide\nloose words",
  "title: Masts: a guide\n  by: ann",
  "tags: #unsorted\n  - rig",
  "tags: # none yet",
];

test.each(["\n", "\r\n"])("frontmatter with one plain reading is mended, and no other", async (eol) => {
  const saved = (yaml: string) => (eol === "\n" ? framed(yaml) : `\uFEFF${framed(yaml).replaceAll("\n", eol)}`);
  const cases = [...PLAIN, ...DOUBTFUL.map((yaml) => [yaml, yaml])];
  const files = cases.map(([before], at) => [`n${at}.md`, `${saved(before)}${at}`]);
  const brain = await repaired(Object.fromEntries(files));
  expect(cases.map((_, at) => brain.read(`n${at}.md`))).toEqual(cases.map(([, after], at) => `${saved(after)}${at}`));
});

test("a task's frontmatter is mended, and a template's is not", async () => {
  const brain = await repaired({ "tasks/a.md": framed("by: @ann"), "templates/b.md": framed("by: @ann") });
  expect([brain.read("tasks/a.md"), brain.read("templates/b.md")]).toEqual([framed('by: "@ann"'), framed("by: @ann")]);
});

test("an edit to another key is kept", async () => {
  const brain = makeBrain({ "a.md": framed("by: @ann") });
  await run(brain, "tidy");
  brain.edit("a.md", (text) => text.replace("007", "008"));
  await brain.engine.accept("all");
  expect(brain.read("a.md")).toBe(framed('by: "@ann"').replace("007", "008"));
});

const KEYS = "---\nkind: spar\ntags:\n  - rig\n";

test.each(["\n", "\r\n"])("a closing fence is mended where the keys plainly end, in daily notes too", async (eol) => {
  const cases = [
    ["\u0002\n\nSpruce.\n", "---\n\nSpruce.\n"],
    ["--\nSpruce.\n", "---\nSpruce.\n"],
    ["—\nSpruce.\n", "---\nSpruce.\n"],
    ["-----\nSpruce.\n", "---\nSpruce.\n"],
    ["---## Wood\nSpruce.\n", "---\n## Wood\nSpruce.\n"],
    ["\nSpruce.\n", "---\n\nSpruce.\n"],
    ["# Wood\n\nSpruce.\n\n---\n\nOak.\n", "---\n# Wood\n\nSpruce.\n\n---\n\nOak.\n"],
    ["\nsize: 2\n\nSpruce.\n"],
    ["\n- spruce\n"],
    ["Spruce.\n"],
  ].map((pair) => pair.map((rest) => (KEYS + rest).replaceAll("\n", eol)));
  const path = (at: number) => `daily/2026-03-${10 + at}.md`;
  const brain = await repaired(Object.fromEntries(cases.map(([before], at) => [path(at), before])));
  expect(cases.map((_, at) => brain.read(path(at)))).toEqual(cases.map((pair) => pair.at(-1)));
});

test("a value that opens with a quoted word gains quotes, though a letter follows that word", async () => {
  const brain = await repaired({ "a.md": '---\ndescription: "돛"이라고 부른다\n---\nOak.\n' });
  expect(brain.read("a.md")).toContain(`description: '"돛"이라고 부른다'`);
});
