import { expect, test } from "vitest";
import { makeBrain } from "../support/brain";
import { acceptAll, answer, memory } from "./support";

const described = (name, description, body, more = "") => ({
  [`${name}.md`]: `---\nname: ${name}\ndescription: ${description}\ntype: feedback\n${more}---\n${body}\n`,
});
const TABS = "Use tabs for indentation in all files.";

test("a merge keeps both descriptions, and names the hook that it does not carry over", async () => {
  const hook = "- [Tabs2](tabs2.md) — also: NEVER in YAML files";
  const brain = makeBrain({
    "MEMORY.md": `- [Tabs](tabs.md) — tabs\n${hook}\n`,
    ...described("tabs", "Use tabs", TABS),
    ...described("tabs2", "Tabs, except for Python", TABS),
  });
  await brain.engine.run();
  const [{ id, reason }] = await brain.engine.queue();
  expect(reason).not.toMatch(/says all|repoints/);
  expect(reason).toContain(`Not carried over: “${hook}”.`);
  expect(JSON.parse(brain.read(`.sleep-cycle/local/queue/${id}.json`))).toMatchObject({
    losses: ["name: tabs2", hook],
    obvious: false,
  });
  await acceptAll(brain);
  expect(brain.read("tabs.md")).toMatch(/^description: "?Use tabs; Tabs, except for Python"?$/m);
});

test.each([
  ["Use tabs.", "Not in YAML", "Use tabs; Not in YAML", false],
  ["Use tabs", "Use tabs in every file", "Use tabs in every file", false],
  ["Use tabs in every file", "use tabs", "Use tabs in every file", true],
  ["Use tabs", "Never use tabs", "Use tabs; Never use tabs", false],
])("the descriptions “%s” and “%s” merge as “%s”", async (own, other, merged, obvious) => {
  const brain = makeBrain({
    "MEMORY.md": `- [Tabs](tabs.md)\n- [Tabs2](tabs2.md) — ${other}\n`,
    ...described("tabs", own, TABS),
    ...described("tabs2", other, TABS),
  });
  await brain.engine.run();
  const [{ id }] = await brain.engine.queue();
  expect(JSON.parse(brain.read(`.sleep-cycle/local/queue/${id}.json`)).obvious).toBe(obvious);
  await acceptAll(brain);
  expect(/^description: "?(.*?)"?$/m.exec(brain.read("tabs.md"))[1]).toBe(merged);
});

test.each([
  ["private: true\n", {}],
  ['private: true\nbroken: "a "b"\n', {}],
  ["", { private: ["sec*.md"] }],
])("a private memory gets no line, even by a merge: %j", async (mark, settings) => {
  const files = { ...described("sec", "ZEBRA", TABS, mark), ...described("sec2", "ZEBRA", TABS, mark) };
  const brain = makeBrain({ "MEMORY.md": "- [Mine](sec2.md)\n", ...files, ...memory("vpn", "A token.") }, { settings });
  for (const _ of [1, 2]) {
    await brain.engine.run();
    await acceptAll(brain);
  }
  expect(brain.read("MEMORY.md")).toContain("(vpn.md)");
  expect(brain.read("MEMORY.md")).not.toMatch(/ZEBRA|sec\.md/);
});

test.each([
  ["  - the VPN is needed\n    - ask Sam\n  - and a key\n", "- the VPN is needed\n  - ask Sam\n- and a key\n"],
  ["  the VPN\n  is needed\n", "- the VPN\n  is needed\n"],
  ["\t- [Older](older.md)\n\t\t- the VPN is needed\n", "- the VPN is needed\n"],
])("what stood under a dead entry gets no other parent: %j", async (under, raised) => {
  const kept = "- [Db](db.md) — db\n  - its own\n";
  const brain = makeBrain({ "MEMORY.md": `${kept}- [Old](old.md) — gone\n${under}`, ...memory("db", "Postgres.") });
  await brain.engine.run();
  await acceptAll(brain);
  expect(brain.read("MEMORY.md")).toBe(kept + raised);
});

test("an entry that overflows takes its sub-items along", async () => {
  const names = Array.from({ length: 101 }, (_, at) => `m${at}`);
  const item = (name) => `- [${name}](${name}.md)\n  - under ${name}\n`;
  const files = Object.assign({}, ...names.map((name) => memory(name, `${name}.`)));
  const brain = makeBrain({ ...files, "MEMORY.md": names.map(item).join("") });
  await brain.engine.run();
  await acceptAll(brain);
  expect(brain.read("MEMORY-more.md")).toBe(`# More memories\n\n${item("m99")}${item("m100")}`);
});

test("a description and a hook stop repeating what is struck out, and keep the rest", async () => {
  const frozen = "Merges are frozen until 2026-03-05.";
  const brain = makeBrain({
    "MEMORY.md": "- [Freeze](freeze.md) — merges frozen; ask Sam about releases\n",
    ...described("freeze", frozen, `${frozen}\n\nSam decides on releases.`),
  });
  const before = brain.snapshot();
  await brain.engine.run();
  await answer(brain, /still hold/, /no longer/);
  expect(brain.read("freeze.md")).toMatch(/^description: "?~~Merges are frozen until 2026-03-05.~~ \(superseded\)"?$/m);
  expect(brain.read("MEMORY.md")).toBe(
    "- [Freeze](freeze.md) — ~~merges frozen~~ (superseded); ask Sam about releases\n",
  );
  expect((await brain.engine.run()).proposed).toBe(0);
  await brain.engine.undo("all");
  expect(brain.snapshot()).toEqual(before);
});
