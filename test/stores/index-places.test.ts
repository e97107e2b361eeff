import { expect, test } from "vitest";
import { makeBrain } from "../support/brain";
import { memory } from "./support";

const LISTED = {
  ...memory("howto_knots", "Use a bowline.", "reference"),
  ...memory("pier", "It is being rebuilt.", "project"),
};
const INDEX = "## Seamanship\n- [Knots](howto_knots.md) — bowline\n\n## Works\n- [Pier](pier.md) — rebuilt\n";

async function indexed(index: string, files: Record<string, string>): Promise<string> {
  const brain = makeBrain({ "MEMORY.md": index, ...LISTED, ...files });
  await brain.engine.run({ only: ["index"] });
  if ((await brain.engine.queue()).length > 0) await brain.engine.accept("all");
  return brain.read("MEMORY.md");
}

test.each([
  ["howto_flags", "project", "Howto flags"],
  ["charts", "reference", "Charts"],
])("%s is listed beside its like", async (name, type, label) => {
  expect(await indexed(INDEX, memory(name, "Look it up.", type))).toBe(
    INDEX.replace("bowline\n", `bowline\n- [${label}](${name}.md) — About ${name}\n`),
  );
});

test("memories with no like share a heading of their own", async () => {
  expect(
    await indexed(INDEX, { ...memory("ada", "A pilot.", "user"), ...memory("tone", "Be brief.", "feedback") }),
  ).toBe(`${INDEX}\n## More notes\n- [Ada](ada.md) — About ada\n- [Tone](tone.md) — About tone\n`);
});

test.each([".md", ""])("a label is the file's name where the others are: %j", async (ending) => {
  const index = `- [howto_knots${ending}](howto_knots.md) — bowline\n- [pier${ending}](pier.md) — rebuilt\n`;
  expect(await indexed(index, memory("sea_charts", "In the locker."))).toBe(
    `${index}- [sea_charts${ending}](sea_charts.md) — About sea_charts\n`,
  );
});

test("a running file is no memory", async () => {
  expect(await indexed(INDEX, { "NEXT_STEPS.md": "# Tuesday\n\nWe stopped at the fenders.\n" })).toBe(INDEX);
});

test("a passed date deep in a long memory raises no question", async () => {
  const body =
    "The pier is of oak. It has nine piles. Two are rotten through. The ladder is new. The permit expires 2026-01-05.";
  const brain = makeBrain({ "MEMORY.md": INDEX, ...LISTED, ...memory("pier", body, "project") });
  await brain.engine.run({ only: ["prune"] });
  expect(await brain.engine.queue()).toEqual([]);
});
