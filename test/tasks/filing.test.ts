import { expect, test } from "vitest";
import { makeBrain, note, task } from "../support/brain";
import { deciding, many, pick, run } from "./support";

const from = (day: string) => ({ created: day, modified: day });

test("misfiled: old emails and sparse tasks are archived, and a fact becomes a memory", async () => {
  const brain = makeBrain({
    ...task("mail", "Email: Re: lunch", from("2026-10-01")),
    ...task("fresh", "Email: Re: dinner", from("2026-11-01")),
    ...task("parent", "Email: the contract", from("2026-01-01")),
    ...task("child", "Sign it", { parent: "parent" }),
    ...task("sparse", "Shelves", from("2026-01-01")),
    ...task("due", "Pay the tax", { ...from("2026-01-01"), due: "2027-01-31" }),
    ...task("fyi", "Gate code", {}, "The gate code is on the fridge. No action needed."),
    ...task("fact", "Sam's glaze", {}, "Sam prefers the celadon."),
    ...task("bug", "Login page", {}, "The button is broken."),
  });
  const { queue } = await run(brain, "misfiled");
  expect(queue.map(({ kind, files }) => `${kind} ${files[0]}`)).toEqual([
    "archive tasks/mail.md",
    "archive tasks/sparse.md",
    "reclassify tasks/fyi.md",
    "question tasks/fact.md",
  ]);
  await brain.engine.accept("all");
  expect(brain.read("memories/fyi.md")).toContain("type: memory");
  expect(brain.read("tasks/mail.md")).toContain("archive_reason:");
  expect((await run(brain, "misfiled")).report.proposed).toBe(0);
});

test("misfiled: a task that is private by its folder stays in it as a memory", async () => {
  const [text] = Object.values(task("fyi", "Gate code", {}, "The gate code is on the fridge. No action needed."));
  const brain = makeBrain({ "tasks/home/fyi.md": text }, { settings: { private: ["tasks/home/"] } });
  await run(brain, "misfiled");
  await brain.engine.accept("all");
  expect(brain.read("tasks/home/fyi.md")).toContain("type: memory");
});

test("misfiled: the model can keep a sparse task, and is asked once", async () => {
  const brain = makeBrain(task("a", "Put up the shelves", from("2026-01-01")));
  const model = deciding(() => ({ verdict: "task" }));
  await run(brain, "misfiled", { model });
  expect((await run(brain, "misfiled", { model })).queue).toEqual([]);
  expect(model.requests).toHaveLength(1);
});

test("sweep: each kind is one item, which does not come back when its members shift", async () => {
  const brain = makeBrain({
    ...many(100, (at) => ({ [`notes/n${at}.md`]: `Note ${at}` })),
    "knowledge/old.md": note({ modified: "2026-01-01" }, "See [[epic_1a2b3c4d]]."),
    ...task("epic_1a2b3c4d", "Build the kiln", { type: "epic" }),
    ...task("lost", "Buy the bricks", { parent: "task-1a2b3c4d", depends_on: ["x"] }),
    ...task("x", "Dig the hole", { parent: "y" }),
    ...task("y", "Fill the hole", { parent: "x" }),
    ...task("vague", "Stuff", { parent: "epic_1a2b3c4d" }),
    ...task("twin", "Mix the mortar", { id: "vague", parent: "epic_1a2b3c4d" }),
  });
  const { queue, kinds } = await run(brain, "sweep");
  expect(kinds).toEqual(Array(3).fill("question"));
  const about = (words: RegExp) => queue.find(({ title }) => words.test(title));
  await pick(brain, about(/parent that/), /Build the kiln/);
  await pick(brain, about(/loop/), /Take/);
  await pick(brain, about(/vague/), /Leave/);
  await brain.engine.accept("all");
  expect(brain.read("tasks/lost.md")).toContain("parent: epic_1a2b3c4d");
  expect((await brain.engine.health()).figures.parent_cycles).toBe(0);
  brain.remove("notes/n0.md");
  expect((await run(brain, "sweep")).report.proposed).toBe(0);
});

test("index: regions, skills and listed folders are regenerated, and governance is only flagged", async () => {
  const region = "<!-- sleep-cycle:index notes -->\r\n- stale\r\n<!-- /sleep-cycle:index -->";
  const brain = makeBrain(
    {
      "home.md": `Mine.\r\n\r\n${region}\r\n\r\nAlso mine.\r\n`,
      "howto.md": `\`\`\`\n${region}\n\`\`\`\n`,
      "broken.md": "<!-- sleep-cycle:index -->\nMine.",
      "CLAUDE.md": region,
      "SKILLS.md": "# Skills\n",
      "skills/glaze/SKILL.md": note({ name: "glazing", description: "Mixes glazes" }),
      "notes/a.md": "# Alpha",
      "notes/p.md": note({ title: "Zebra", private: true }),
    },
    { settings: { folderIndexes: ["notes"] } },
  );
  const { kinds, said } = await run(brain, "index");
  expect(kinds).toEqual(["index", "index", "index"]);
  expect(said).toContain("CLAUDE.md is a governance file");
  expect(said).toContain("broken.md");
  await brain.engine.accept("all");
  expect(brain.read("home.md")).toBe(
    `Mine.\r\n\r\n${region.replace("stale", "[Alpha](notes/a.md)")}\r\n\r\nAlso mine.\r\n`,
  );
  expect(brain.read("SKILLS.md")).toContain("- [glazing](skills/glaze/SKILL.md): Mixes glazes");
  expect(brain.read("notes/index.md")).toContain("[Alpha](a.md)");
  expect(brain.read("CLAUDE.md")).toBe(region);
  expect((await run(brain, "index")).report.proposed).toBe(0);
});

test("a SKILLS.md in another folder is kept up only if it names one of the skills", async () => {
  const brain = makeBrain({
    "kit/SKILLS.md": "# Skills\n\nList your own here.\n",
    "lists/SKILLS.md": "# Skills\n\n- glazing\n",
    "skills/glaze/SKILL.md": note({ name: "glazing", description: "Mixes glazes" }),
  });
  await run(brain, "index");
  expect((await brain.engine.queue()).flatMap(({ files }) => files)).toEqual(["lists/SKILLS.md"]);
});
