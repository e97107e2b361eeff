import { expect, test } from "vitest";
import { session, withTranscripts } from "../knowledge/reader";
import { makeBrain } from "../support/brain";
import { dreamer, ONLY } from "./support";

const [FIRST, SECOND] = ["Mugs cracked after rushed cooling", "Bowls cracked when the cooling was rushed"];
const record = (day, text) => `- [2026-12-${day}T12:00:00Z] **observation** [kiln]: ${text}\n`;
const entry = (summary, body) =>
  `---\ntype: pattern\nsummary: ${summary}\nstored: 2026-11-01T12:00:00Z\n---\n${body}\n`;
const KNOWLEDGE = ".ijfw/memory/knowledge.md";
const IJFW = {
  ".ijfw/memory/project-journal.md": [
    "<!-- ijfw-schema: v1 -->\n# project-journal\n",
    ...Array.from({ length: 20 }, (_, n) =>
      record(`0${1 + (n % 9)}`, `Test tile ${n} came out glossy on the middle shelf at cone 6`),
    ),
    record("10", FIRST),
    "- [2026-12-10T13:00:00Z] session-end: #7\n",
    record("12", "The controller takes API_KEY=abcd1234efgh5678ijkl"),
    record("20", SECOND),
  ].join(""),
  [KNOWLEDGE]: entry("Cool slowly", "Fast cooling cracks pots.") + entry("Glaze fit", "A tight glaze crazes."),
  ".ijfw/memory/handoff.md": "# Handoff\n\nRebuilt the kiln door.\n\nNext: order new kiln shelves\n",
};
const pattern = (id, known) => ({
  title: "Rushed cooling",
  statement: "Pots cracked when the cooling was rushed.",
  known,
  cites: [FIRST, SECOND].map((quote) => ({ source: id(quote), quote })),
});

test("a small IJFW store takes a lean request, without bookkeeping or secrets", async () => {
  const { planned } = await makeBrain(IJFW).engine.run({ only: ONLY, model: dreamer(), dryRun: true });
  expect(planned).toHaveLength(1);
  expect(planned[0].estimatedTokens).toBeLessThan(2500);
  for (const words of [FIRST, "Cool slowly", "order new kiln shelves"]) expect(planned[0].text).toContain(words);
  expect(planned[0].text).not.toMatch(/session-end|abcd1234/);
});

test.each([
  ["a new pattern is an entry", () => "", /type: pattern\nsummary: .*(cooling)[\s\S]*Bowls cracked/i],
  [
    "a known one is linked",
    (id) => id("Cool slowly"),
    /cracks pots\.\n\n- Related: .*2026-12-10.*2026-12-20\)\n---\ntype/,
  ],
])("in IJFW, %s, and the handoff is cleared", async (_, known, written) => {
  const brain = makeBrain(IJFW);
  const before = brain.snapshot();
  const model = dreamer((id) => ({
    patterns: [pattern(id, known(id))],
    links: [{ from: id("Glaze fit"), to: id("Cool slowly"), why: "Cooling decides crazing." }],
    finished: [id("Rebuilt")],
  }));
  expect((await brain.engine.run({ only: ONLY, model })).proposed).toBe(3);
  expect((await brain.engine.accept("all")).map(({ status }) => status)).toEqual(Array(3).fill("accepted"));
  expect(brain.read(KNOWLEDGE)).toMatch(written);
  expect(brain.read(KNOWLEDGE)).toContain("crazes.\n\n- Related: “Cool slowly”");
  expect(brain.read(".ijfw/memory/handoff.md")).toBe("# Handoff\n\n## Open loops\n\nNext: order new kiln shelves\n");
  expect(await brain.engine.run({ only: ONLY, model })).toMatchObject({ proposed: 0, usage: { calls: 0 } });
  await brain.engine.undo("all");
  expect(brain.snapshot()).toEqual(before);
});

test.each([
  ["Claude's memory", { "MEMORY.md": "# Memory\n" }, /type: feedback/],
  ["OpenClaw", { "SOUL.md": "Be kind.\n", "MEMORY.md": "# Memory\n" }, /^- Log kiln/m],
  ["IJFW", IJFW, /type: preference/],
])("a feedback rule is written in the form of %s", async (_, files, form) => {
  const quote = "No, log the kiln temperatures in Celsius.";
  const { brain } = withTranscripts(session("s1", "2026-12-24", ["Log it.", "Logged in Fahrenheit.", quote]), files);
  const rule = {
    title: "Kiln units",
    rule: "Log kiln temperatures in Celsius.",
    why: "Fahrenheit was used.",
    how: "Convert first.",
  };
  const model = dreamer((id) => ({ lessons: [{ source: id(quote), quote, known: "", ...rule }] }));
  expect((await brain.engine.run({ only: ONLY, model })).proposed).toBe(1);
  const [outcome] = await brain.engine.accept("all");
  const text = outcome.files.map(brain.read).join("\n");
  for (const expected of [form, /Why:\W+Fahrenheit was used/, /How to apply:\W+Convert first/])
    expect(text).toMatch(expected);
  expect((await brain.engine.run({ only: ONLY, model })).usage.calls).toBe(0);
});
