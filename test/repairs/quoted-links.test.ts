import { expect, test } from "vitest";
import { makeBrain, note } from "../support/brain";
import { repaired } from "./support";

const SOURCE = "log/2026/2026-12-01.md";
const FILES = { "log/2026/pics/bow (1).png": "x", "log/2026/survey.md": "The bow is sound.\n" };
const said = (link: string) => `We keep the bow as it is, see ${link} for why.`;

test.each([
  ["[it](survey.md#bow)", "[it](../log/2026/survey.md#bow)"],
  ["![](<pics/bow (1).png>)", "![](<../log/2026/pics/bow (1).png>)"],
  ['<img src="pics/bow (1).png">', '<img src="../log/2026/pics/bow (1).png">'],
  ["[[./survey|it]]", "[[../log/2026/survey|it]]"],
  ["[it](src/gone.ts) `[it](survey.md)`", "[it](src/gone.ts) `[it](survey.md)`"],
])("a quotation of %s leads where it did, and still verifies", async (link, written) => {
  const brain = makeBrain({ ...FILES, [SOURCE]: `${said(link)}\n` });
  const claims = [{ text: "We keep the bow as it is.", source: SOURCE, quote: said(link) }];
  await brain.engine.propose({ title: "Bow", consumer: "Refitting", claims });
  await brain.engine.accept("all");
  expect(brain.read("knowledge/bow.md")).toContain(`  > ${said(written)}\n`);
  expect(await brain.engine.faults()).toEqual([]);
  await expect(brain.engine.propose({ title: "Bow", consumer: "Refitting", claims })).rejects.toThrow();
});

test("a stored quotation's picture is mended by its source, whatever else has its name", async () => {
  const link = "![](<pics/bow (1).png>)";
  const claim = `> [!observation] The bow stays\n> Source: [Log](../${SOURCE})\n> > ${said(link)}`;
  const files = {
    ...FILES,
    "pics/bow (1).png": "y",
    [SOURCE]: `${said(link)}\n`,
    "knowledge/bow.md": note({ type: "knowledge" }, claim),
  };
  expect((await makeBrain(files).engine.health()).findings.broken_links).toMatchObject([{ path: "knowledge/bow.md" }]);
  const brain = await repaired(files);
  expect((await brain.engine.health()).findings.broken_links).toEqual([]);
  expect(brain.read("knowledge/bow.md")).toContain(said("![](<../log/2026/pics/bow (1).png>)"));
  expect(await brain.engine.faults()).toEqual([]);
});

test("a link keeps its name while a claim quotes it", async () => {
  const source = `${said("[[bow-survey]]")}\n`;
  const claim = `> [!observation] The bow stays\n> Source: [[refit]]\n> > ${source}`;
  const knowledge = { "knowledge/bow.md": note({ type: "knowledge" }, claim) };
  const brain = await repaired({ "bow survey.md": "Sound.\n", "refit.md": source, ...knowledge });
  expect(brain.snapshot()).toMatchObject({ "refit.md": source, ...knowledge });
});

test("words that merely end in a slash are no link's folder", async () => {
  const claim = `> [!observation] No refit\n> Source: [[refit]]\n> > [Ann]: we will not refit in May/June this year`;
  const knowledge = { "knowledge/bow.md": note({ type: "knowledge" }, claim) };
  const brain = makeBrain({ "refit.md": "[Ann]: we will refit in May/June this year\n", ...knowledge });
  expect(await brain.engine.faults()).toMatchObject([{ code: "quotation-gone" }]);
});
