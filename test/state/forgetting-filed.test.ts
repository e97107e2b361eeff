// Forgetting takes only a source's own words out of the owner's pages, and no stash or branch undoes it.
import { expect, test } from "vitest";
import { agentSees } from "../privacy/support";
import { makeBrain } from "../support/brain";
import { commit } from "../support/life";
import { forgotten } from "./support";

const DAY = "daily/2026-12-01.md";
const SAID = "Wax the [[Sledge]] runners at night since the quokka paste needs frost";
const CITED = `- ${SAID} — Source: [[2026-12-01]]`;
const FILES = { [DAY]: `- Lesson: ${SAID}\n  - Two thin coats\n`, "Sledge.md": "# Sledge\n\nIt is made of ash.\n" };
const TOP = "# Winter\n\n";

test.each([
  [`${CITED}\n  - Two thin coats\n  - Mine: buy a cork\n    - a big one\n`, "- Mine: buy a cork\n  - a big one\n"],
  [`${CITED} (not on ice)\n`, "- (not on ice)\n"],
  [`${CITED.replace("frost", "frost, says my aunt")}\n`, "- says my aunt\n"],
  [`- My own heading\n  ${CITED}\n`, "- My own heading\n"],
  [`${CITED}\r\n\t- Mine\r\n`, "- Mine\r\n"],
  ["- Rent it out in March — Source: [[2026-12-01]]\n", "- Rent it out in March — Source: [[2026-12-01]]\n"],
])("the owner's words stay, and the proposal says where: %j", async (before, after) => {
  const top = before.includes("\r") ? TOP.replaceAll("\n", "\r\n") : TOP;
  const brain = makeBrain({ ...FILES, "Winter.md": top + before });
  const { flags } = await forgotten(brain, DAY);
  expect(brain.read("Winter.md")).toBe(top + after);
  if (!before.startsWith("- My own")) expect(flags.join()).toMatch(/count as yours, and stay in Winter.md/);
  expect(await agentSees(brain, "winter")).toContain("Winter.md");
});

test.each([" - Source:", " – source:", " -- **Source:**"])("an item that cites by %j is known", async (cites) => {
  const page = `${TOP}- Mine\n${CITED.replace(" — Source:", cites)}\n`;
  const brain = makeBrain({ ...FILES, [DAY]: `#private\n\n${FILES[DAY]}`, "Winter.md": page });
  expect(await agentSees(brain, "paste frost")).not.toMatch(/quokka/);
  await forgotten(brain, DAY);
  expect(brain.read("Winter.md")).toBe(`${TOP}- Mine\n`);
});

test.each(["history", "git"])("the words of a deleted source are known from %s", async (from) => {
  const brain = makeBrain(from === "git" ? { ...FILES, "Sledge.md": `${TOP}${CITED}\n` } : FILES);
  if (from === "git") commit(brain);
  else {
    await brain.engine.run({ only: ["consolidate"] });
    await brain.engine.accept("all");
  }
  brain.edit("Sledge.md", (text) => `${text.trimEnd()}\n  - Mine\n`);
  expect(brain.read("Sledge.md")).toMatch(/quokka/);
  brain.remove(DAY);
  await forgotten(brain, DAY);
  expect(brain.read("Sledge.md")).toMatch(/^- Mine$/m);
  expect(brain.read("Sledge.md")).not.toMatch(/quokka|coats/);
});

test("a stash or an older branch brings back neither the source nor what cites it", async () => {
  const brain = makeBrain({ ...FILES, "Winter.md": `${TOP}${CITED}\n` });
  commit(brain);
  brain.git(["branch", "older"]);
  await forgotten(brain, DAY);
  brain.git(["stash", "-uq"]);
  expect(await agentSees(brain, "paste frost")).not.toMatch(/quokka/);
  brain.git(["checkout", "-q", "older"]);
  brain.remove(DAY);
  const notices: string[] = [];
  await brain.open({ onNotice: (notice) => notices.push(notice) }).run({ only: ["tidy"] });
  expect(notices.join()).not.toMatch(/was deleted/);
  expect(await agentSees(brain, "paste frost")).not.toMatch(/quokka/);
});

const STATED = "Apply quokka paste to the runners at night, in frost.";
const QUOTE = "runners at night since the quokka paste needs frost";

async function withStatedClaim(title: string) {
  const brain = makeBrain({ ...FILES, ".obsidian/app.json": "{}" });
  await brain.engine.propose({
    title,
    consumer: "Winter trips",
    claims: [{ text: STATED, source: DAY, quote: QUOTE }],
  });
  await brain.engine.accept("all");
  return brain;
}

test.each([
  ["", "", ""],
  ["Apply quokka", "Apply (says Ida, at night) quokka", "- (says Ida, at night)\n"],
  ["in frost.", "in frost. Ask Ida.", "- Ask Ida.\n"],
  ["needs frost", "needs frost\n  > Ida swears by it", "- > Ida swears by it\n"],
])("what the owner typed in a reworded claim stays: %j to %j", async (old, typed, kept) => {
  const brain = await withStatedClaim("Sledge");
  brain.edit("Sledge.md", (text) => text.replace(old, typed));
  const { flags } = await forgotten(brain, DAY);
  expect(
    brain
      .read("Sledge.md")
      .match(/^- .*\n/gm)
      ?.join("") ?? "",
  ).toBe(kept);
  expect(brain.read("Sledge.md")).not.toMatch(/quokka/);
  expect(flags.join()).not.toMatch(/go too/);
});

test.each([
  `- ${STATED} Ask Ida. — Source: [[2026-12-01]]\n  > ${QUOTE}\n`,
  `> [!observation] ${STATED} Ask Ida.\n> Source: [[2026-12-01]] (2026-12-01)\n`,
])("where nothing tells whose the words are, the proposal says that they go: %j", async (claim) => {
  const { flags } = await forgotten(makeBrain({ ...FILES, "Winter.md": TOP + claim }), DAY);
  expect(flags.join()).toMatch(/typed inside its claims in Winter.md go too/);
});
