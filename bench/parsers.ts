/**
 * Times each parser on hostile text of two sizes. Linear work takes about 4 times as long on 4 times the text.
 * An argument picks the parsers whose names hold it.
 */

import { Refusal } from "../src/base/refusal";
import { readEntries, readFacet, readJournal, supersededEntry } from "../src/brain/layouts/ijfw-files";
import { logseq } from "../src/brain/layouts/logseq";
import { citedForm, paragraphs } from "../src/brain/layouts/memory";
import { plainLayout } from "../src/brain/layouts/plain";
import { indexLines } from "../src/brain/listings";
import type { ObservationForm } from "../src/brain/notes/observation";
import { parseNote } from "../src/brain/notes/parse-note";
import { outlineOf } from "../src/markdown/blocks";
import { readProperties } from "../src/markdown/frontmatter";
import { withoutLinks } from "../src/markdown/links";
import { findQuotation, widen } from "../src/markdown/quotation";
import { sectionsOf } from "../src/markdown/sections";
import { findByPattern } from "../src/model/secrets/redact";
import { excerpt } from "../src/phases/dream/request";
import { marksIn } from "../src/phases/knowledge/marks";
import { setField } from "../src/review/operations/field-edit";
import { spokenText } from "../src/transcripts/formats/injected";
import { speakerLine } from "../src/transcripts/formats/markdown-speakers";
import { withoutGatewayText } from "../src/transcripts/formats/openclaw";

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
  "|",
  "\n\n",
  "\r\n",
  "\n  a",
  "\n> a",
  "- [2026-03-02T09:00Z] a\n",
  "---\ntype: a\n",
  "---\ntype: a\n---\n",
  " (Source: ",
  "a\nSource: b\n",
  "a\nSource: b\n> c\n\n",
  "- a\n  source:: b\n",
  "> [!observation] a\n\n```\n```\n",
  "- [a](a.md)\n",
  "<think>",
  "User: a\n",
  "password=",
  "> # a\nb\n",
  "> # a\n    > b\n",
  "a\n# b\n",
  "a\n=\n",
  "a\n```\n```\n",
  "- > ",
  "#+BEGIN_SRC\n",
];

const ENTRY = "---\ntype: decision\nsummary: a\n---\n";
const blocks = logseq.open({ root: "", list: () => [], read: () => undefined }).observations;
const entriesOf = (text: string): unknown =>
  readEntries(text).map((entry) => [entry.says, supersededEntry(entry, "2026-03-02", "a")]);
const writtenAndRead = (form: ObservationForm, text: string): unknown => [
  form.read(text),
  form.read(form.write({ text: "Decision", source: "a", quote: `a${text}x` })),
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
  observations: (text) => writtenAndRead(plainLayout.observations, text),
  "Logseq blocks": (text) => writtenAndRead(blocks, text),
  "store memories": (text) => writtenAndRead(paragraphs, text),
  "store bullets": (text) => writtenAndRead(citedForm("- "), text),
  "store sections": (text) => sectionsOf(`## a\n${text}x`),
  "store index": (text) => indexLines(`- [a](a.md) ${text}x`),
  "store journal": (text) => [text, `- [2026-03-02] **a** [${text}x`].map(readJournal),
  "store entries": (text) => [text, `${ENTRY}a${text}x`, `${ENTRY}${text}x`, `---\ntags: ${text}x`].map(entriesOf),
  "store facets": (text) => readFacet(`a${text}x`),
  "spoken text": (text) => withoutGatewayText("user", spokenText("user", [`a${text}x`])),
  speakers: (text) => [`## ${text}x`, `**${text}x`, `a${text}x`].map(speakerLine),
  secrets: (text) => findByPattern(text),
  excerpt: (text) => excerpt(`a${text}x`, 500),
  quotation: (text) => widen(`${text} “x” y`, findQuotation(`${text} “x” y`, '"x"  y') ?? [0, 1]),
};

function milliseconds(parse: (text: string) => unknown, unit: string, size: number): number {
  const text = unit.repeat(size / unit.length);
  const start = performance.now();
  try {
    parse(text);
  } catch (error) {
    // A refusal is a result too.
    if (!(error instanceof Refusal)) throw error;
  }
  return performance.now() - start;
}

for (const [name, parse] of Object.entries(PARSERS)) {
  if (!name.includes(process.argv[2] ?? "")) continue;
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
