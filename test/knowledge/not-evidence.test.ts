// What a program or a drawing tool put into a note is neither sent nor quoted, and the lines around it are.
import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { openAgentEngine } from "../../src/engine";
import { emptyAnswer } from "../support/answers";
import { daily, makeBrain } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";

const [BEFORE, AFTER] = ["The north hive weighs forty kilos.", "The south hive needs a new queen."];
const DAILY = "daily/20261210-daily.md";
const bytes = createHash("shake256", { outputLength: 3000 }).update("hive").digest("base64");
const wrapped = bytes.replace(/.{76}/g, "$&\n");
const brainWith = (middle: string) => makeBrain(daily("2026-12-10", `${BEFORE}\n\n${middle}\n\n${AFTER}\n`));

async function cycle(middle: string) {
  const model = scriptedModel((request) => ({ answer: emptyAnswer(request) }));
  const brain = brainWith(middle);
  const report = JSON.stringify(await brain.engine.run({ model }));
  const sent = model.requests.map(({ prompt }) => prompt).join("\n");
  expect([sent.includes(BEFORE), sent.includes(AFTER)]).toEqual([true, true]);
  return { brain, sent, report };
}

it.each([
  "## Light Sleep\n\n<!-- openclaw:dreaming:light:start -->\n## Themes\n- Candidate: Zorb\n<!-- openclaw:dreaming:light:end -->",
  "<!-- openclaw:dreaming:deep:start -->\n## Deep Sleep\n- Zorb\n<!-- openclaw:dreaming:deep:end -->",
  "<!-- BEGIN GENERATED -->\r\nZorb is here.\r\n<!-- END GENERATED -->",
  "## REM Sleep\n<!-- openclaw:dreaming:rem:start -->\nZorb is here.\n## Evening",
  "user: <relevant-memories>\n- Zorb is here.\n</relevant-memories>",
  "<claude-mem-context>\n# Recent\nZorb is here.\n</claude-mem-context>",
  "<supermemory-context>\nZorb is here.\n## Evening",
])("leaves out and counts %j", async (block) => {
  const { sent, report } = await cycle(block);
  expect(sent).not.toContain("Zorb");
  expect(report).toContain("Left out generated blocks or recalled memories in 1 episode.");
});

it.each([
  "<!-- SECTION:NOTES:BEGIN -->\nZorb is here.\n<!-- SECTION:NOTES:END -->",
  "```\n<relevant-memories>\nZorb\n```",
  "Use an <svg> tag or a `data:image/png;base64,` address for Zorb.",
  `${Array.from({ length: 30 }, (_, n) => createHash("sha256").update(`${n}`).digest("hex")).join("\n")}\nZorb`,
])("keeps the writer's own text, case %#", async (text) => {
  const { sent } = await cycle(text);
  expect([sent.includes("Zorb"), sent.includes("[picture]")]).toEqual([true, false]);
});

it.each([
  ["an image", `![comb](data:image/jpeg;base64,${bytes})`],
  ["a wrapped image", `<img src="data:image/png;base64,${wrapped}">`],
  ["a definition", `[comb]: <data:application/pdf;name=a.pdf;base64,${bytes}>`],
  ["an SVG address", "![comb](data:image/svg+xml;utf8,%3Csvg%3EZorb%3C/svg%3E)"],
  ["nested SVG", '<svg viewBox="0 0 9 9">\n<svg><g/></svg>\n\n<text>Zorb</text></svg>'],
  ["Excalidraw", "```compressed-json\nN4Zorb\n\nKAkZorb\n```"],
  ["plain Excalidraw", '```json\n{\n\t"type": "excalidraw",\n\t"elements": ["Zorb"]\n}\n```'],
  ["a copied drawing", '{"type":"excalidraw/clipboard","elements":[{"text":"}"},{"id":"Zorb"}]}'],
  ["tldraw", '```json !!!_START_OF_TLDRAW_DATA__DO_NOT_CHANGE_THIS_PHRASE_!!!\n{"raw": "Zorb"}\n```'],
  ["bare base64", wrapped],
])("sends %s to no model and no agent", async (_, picture) => {
  const { brain, sent } = await cycle(picture);
  const { text } = await openAgentEngine({ root: brain.root }).read(DAILY);
  expect(text).toMatch(new RegExp(`^\\s*${BEFORE}\n\n.{0,12}\\[picture\\].{0,2}\n\n${AFTER}\\s*$`));
  for (const part of ["Zorb", bytes.slice(0, 20), bytes.slice(-20)]) expect(sent).not.toContain(part);
});

it("quotes the words beside a picture", async () => {
  const quote = "The comb is capped on both sides";
  const brain = brainWith(`- ${quote} ![comb](data:image/png;base64,${bytes})`);
  const claims = [{ text: quote, source: DAILY, quote }];
  await openAgentEngine({ root: brain.root }).proposeNote({ title: "Comb", consumer: "the harvest", claims });
  const queue = JSON.stringify(await brain.engine.queue());
  expect([queue.includes("Comb"), queue.includes("base64")]).toEqual([true, false]);
});
