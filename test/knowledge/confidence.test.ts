import { expect, test } from "vitest";
import { daily, makeBrain, note } from "../support/brain";

const SAME = [
  "The sourdough needs twelve hours to prove.",
  "Proving the sourdough took twelve hours again.",
  "Twelve hours is how long our sourdough proves.",
];
const UNRELATED = ["The van is serviced in March.", "Ines keeps the spare keys.", "Flour comes from the valley mill."];

/** The note that is written from one claim of each text, each from a day of its own. */
async function gradesOf(texts: string[], files = {}) {
  const days = texts.map((text, at) => daily(`2026-10-0${at + 1}`, text));
  const brain = makeBrain(Object.assign({}, files, ...days));
  const claims = texts.map((text, at) => ({ text, quote: text, source: Object.keys(days[at])[0] }));
  await brain.engine.propose({ title: "Bakery", consumer: "Planning", claims });
  await brain.engine.accept("all");
  const text = Object.values(brain.snapshot()).find((each) => each.includes("[!observation]"));
  return ["confidence", "maturity"].map((key) => new RegExp(`^${key}: (.*)`, "m").exec(text)[1]).join(" ");
}

test.each([
  ["one statement from three sources", SAME, "established budding"],
  ["that, and an aside", [...SAME, UNRELATED[0]], "established budding"],
  ["that, among more that nobody repeats", [...SAME, ...UNRELATED, "Rye sells best."], "provisional seedling"],
  ["two sources", SAME.slice(0, 2), "provisional budding"],
  ["unrelated statements", UNRELATED, "provisional seedling"],
  ["another number", [SAME[0], SAME[1].replace("twelve", "six")], "provisional seedling"],
  ["a denial", [SAME[0], "Proving the sourdough never took twelve hours."], "provisional seedling"],
  [
    "one frame",
    ["rye", "spelt", "wheat"].map((each) => `We bake ${each} loaves on dry Fridays.`),
    "provisional seedling",
  ],
])("%s", async (_, texts, grades) => expect(await gradesOf(texts)).toBe(grades));

test.each([
  ["assistant", "provisional budding"],
  ["user", "established budding"],
])("what the %s said in two sessions, and a day's note", async (speaker, grades) => {
  const said = SAME.slice(1).map(
    (text, at) => `> [!observation] ${text}\n> Source: Session transcript s${at} 2026-09-01 (${speaker})\n> > ${text}`,
  );
  const files = { "knowledge/bakery.md": note({ title: "Bakery", type: "knowledge" }, said.join("\n\n")) };
  expect(await gradesOf([SAME[0]], files)).toBe(grades);
});

test("a grade that a note has already is not lowered", async () => {
  const fields = { title: "Bakery", type: "knowledge", confidence: "established", maturity: "budding" };
  expect(await gradesOf(UNRELATED, { "knowledge/bakery.md": note(fields, "Ours.") })).toBe("established budding");
});
