// Files as an editor, a formatter or their own tool saves them again.
import { expect, test } from "vitest";
import { makeBrain } from "../support/brain";
import { acceptAll } from "./support";

const SAID = "- Decision: the kiln cools for nine hours before it is opened\n";
const OPENCLAW = { "SOUL.md": "", "AGENTS.md": "", "memory/2026-03-02.md": SAID };
const LOGSEQ = { "journals/2026_03_02.md": SAID };
const hardBreaks = (text) => text.replace(/source::? .*/gi, "$&  ");

test.each([
  ["another bullet", OPENCLAW, (text) => text.replace("\n- ", "\n* ")],
  ["a hard line break in a store", OPENCLAW, hardBreaks],
  ["a hard line break in Logseq", LOGSEQ, hardBreaks],
  ["spaces for tabs in Logseq", LOGSEQ, (text) => text.replaceAll("\t", "    ")],
])("a claim keeps its source and quotation with %s", async (_, files, resave) => {
  const brain = makeBrain(files);
  await brain.engine.run({ only: ["consolidate"] });
  const [accepted] = await brain.engine.accept("all");
  const [path] = accepted.files;
  expect(resave(brain.read(path))).not.toBe(brain.read(path));
  brain.edit(path, resave);
  brain.remove(".sleep-cycle");
  expect((await brain.engine.run({ only: ["consolidate"] })).proposed).toBe(0);
});

test("an entry that follows a BOM is read", async () => {
  const entry = (day) => `---\ntype: decision\nstored: ${day}\n---\nStore every quantity in grams.\n`;
  const brain = makeBrain({ ".ijfw/memory/knowledge.md": `\uFEFF${entry("2026-11-02")}${entry("2026-09-21")}` });
  await brain.engine.run();
  await acceptAll(brain);
  expect(brain.read(".ijfw/memory/knowledge.md")).toBe(`\uFEFF${entry("2026-11-02")}`);
});

test("a journal entry that follows a BOM is archived, and the BOM stays", async () => {
  const [old, recent] = ["- [2026-03-02T09:00:00Z] Oiled the wheel\n", "- [2026-12-24T09:00:00Z] Swept up\n"];
  const brain = makeBrain({ ".ijfw/memory/project-journal.md": `\uFEFF${old}${recent}` });
  await brain.engine.run();
  await acceptAll(brain);
  expect(brain.read(".ijfw/memory/project-journal.md")).toBe(`\uFEFF${recent}`);
  expect(Object.values(brain.snapshot()).filter((text) => text.includes(old))).toHaveLength(1);
});
