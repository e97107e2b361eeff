/** Times each parser on hostile text of two sizes. Linear work takes about 4 times as long on 4 times the text. */
import { readProperties } from "../src/brain/frontmatter";
import { plainLayout } from "../src/brain/layouts/plain";
import { withoutLinks } from "../src/brain/links";
import { outlineOf } from "../src/brain/outline";
import { parseNote } from "../src/brain/parse-note";
import { marksIn } from "../src/phases/knowledge/marks";
import { setField } from "../src/review/field-edit";
import { findQuotation, widen } from "../src/review/quotation";

const SMALL = 40_000;
const UNITS = [
  "[",
  "[[",
  "[[a",
  "[a](",
  "[a](b ",
  "](",
  "`",
  "` ``",
  "```\n",
  " ",
  "\t",
  "\n",
  "> ",
  "- ",
  "#",
  "# a\n",
  "a",
  "a. ",
  "a.",
  "---\n",
  "a: b\n",
  "a:: b\n",
  "[[a]] ",
  "Decision: ",
  "- Decision: a b c\n",
  "\t- a\n",
  "<!--",
  "> [!observation] a\n",
  "e\u0301",
  "'",
  "*",
  "1.",
];

const PARSERS: Readonly<Record<string, (text: string) => unknown>> = {
  note: (text) => parseNote("knowledge/a.md", { text: `a\n${text}x`, editable: true }, plainLayout),
  frontmatter: (text) => parseNote("a.md", { text: `---\ntags: ${text}x\n---\n`, editable: true }, plainLayout),
  properties: (text) => readProperties(text),
  "frontmatter edit": (text) =>
    setField(
      { path: "a.md", text: `---\na: |\n  ${text.replaceAll("\n", "\n  ")}\n---\n`, layout: plainLayout },
      "k",
      "v",
    ),
  links: (text) => withoutLinks(text),
  outline: (text) => outlineOf(`${text}x`),
  marks: (text) => marksIn(`## Decisions\n${text}x`, ""),
  observations: (text) => plainLayout.observations.read(text),
  quotation: (text) => widen(`${text} “x” y`, findQuotation(`${text} “x” y`, '"x"  y') ?? [0, 1]),
};

function milliseconds(parse: (text: string) => unknown, unit: string, size: number): number {
  const text = unit.repeat(size / unit.length);
  const start = performance.now();
  try {
    parse(text);
  } catch {
    // A refusal is a result too.
  }
  return performance.now() - start;
}

for (const [name, parse] of Object.entries(PARSERS)) {
  const best = (unit: string, size: number): number =>
    Math.min(milliseconds(parse, unit, size), milliseconds(parse, unit, size));
  const timings = UNITS.map((unit) => ({ unit, small: best(unit, SMALL), large: best(unit, 4 * SMALL) }));
  const [slowest] = timings.toSorted((a, b) => b.large - a.large);
  const steep = timings
    .filter(({ small, large }) => large > 100 && large > 10 * small)
    .map(({ unit }) => JSON.stringify(unit));
  console.log(
    `${name.padEnd(17)} slowest 160 kB: ${slowest?.large.toFixed(0)} ms (${JSON.stringify(slowest?.unit)}); steeper than linear: ${steep.join(" ") || "none"}`,
  );
  if (steep.length > 0) process.exitCode = 1;
}
