// Nothing private is recalled, from the moment that it becomes so, though the index was made before.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { config, MARK, move } from "../privacy/support";
import { makeBrain, scratchFolder } from "../support/brain";
import { learn, session, stateOf, texts } from "./support";

const DAY = "daily/2026-04-10.md";
const SAID = "The neighbour Ottoline owes us for four nucleus colonies.";

async function indexed() {
  const brain = makeBrain({ [DAY]: `${SAID}\n`, "hives.md": "Two colonies came through the winter.\n" });
  await learn(brain, "Debts", "Ottoline owes for four nucleus colonies.", DAY, SAID);
  brain.git(["init", "-q", "-b", "main"]);
  brain.git(["add", "-A"]);
  brain.git(["commit", "-qm", "Start"]);
  expect((await texts(brain, "Ottoline colonies")).join()).toContain("Ottoline");
  return brain;
}

const set = (brain, files) => Object.entries(files).map(([path, text]) => brain.write(path, text));

describe.each<[string, (brain) => unknown]>([
  ["a mark", (brain) => brain.write(DAY, MARK + SAID)],
  ["a tag", (brain) => brain.write(DAY, `${SAID} #private`)],
  ["a comment around it", (brain) => brain.write(DAY, `%% ${SAID} %%`)],
  ["a private folder", (brain) => set(brain, config({ private: ["daily/"] }))],
  ["an excluded folder", (brain) => set(brain, config({ exclude: ["daily/"] }))],
  ["a .gitignore", (brain) => brain.write("daily/.gitignore", "*.md\n")],
  ["Obsidian's filter", (brain) => brain.write(".obsidian/app.json", '{"userIgnoreFilters":["daily/"]}')],
  ["its deletion, unseen", (brain) => brain.remove(DAY)],
  [
    "a mark on another branch",
    (brain) => {
      const other = join(scratchFolder(), "other");
      brain.git(["worktree", "add", "-q", other, "-b", "other"]);
      writeFileSync(join(other, DAY), MARK + SAID);
      brain.git(["-C", other, "commit", "-qam", "Mark"]);
    },
  ],
])("after %s", (_, change) => {
  test("neither a note nor the claim made of it is recalled or stays in the index", async () => {
    const brain = await indexed();
    change(brain);
    expect(await texts(brain, "Ottoline colonies")).toEqual(["Two colonies came through the winter."]);
    expect(stateOf(brain, "local/recall")).not.toContain("Ottoline");
  });
});

test("a note that only a recall saw in a private folder stays private when it is moved out", async () => {
  const brain = makeBrain({ [DAY]: SAID, ...config({ private: ["daily/"] }) });
  expect(await texts(brain, "Ottoline")).toEqual([]);
  move(brain, DAY, "loose.md");
  expect(await texts(brain, "Ottoline")).toEqual([]);
});

test("a mark that is lifted brings the note back", async () => {
  const brain = makeBrain({ "a.md": SAID });
  for (const text of [SAID, MARK + SAID, SAID]) {
    brain.write("a.md", text);
    expect(await texts(brain, "Ottoline")).toEqual(text === SAID ? [SAID] : []);
  }
});

test("the rules of a brain above hold in a folder of it", async () => {
  const outer = makeBrain({ [DAY]: SAID, ...config({}) });
  const inner = { engine: outer.open({ root: join(outer.root, "daily") }) };
  expect(await texts(inner, "Ottoline")).toEqual([SAID]);
  set(outer, config({ private: ["daily/"] }));
  expect(await texts(inner, "Ottoline")).toEqual([]);
});

test("an index loses its line on a note that turns private", async () => {
  const brain = makeBrain({
    "index.md": "---\ntype: index\n---\n- [[debts]]: what Ottoline owes\n- [[hives]]: what the winter left\n",
    "debts.md": "Sums.",
    "hives.md": "Counts.",
  });
  expect((await texts(brain, "Ottoline winter")).join()).toContain("Ottoline");
  brain.write("debts.md", `${MARK}Sums.`);
  expect(await texts(brain, "Ottoline winter")).toEqual(["[[hives]]: what the winter left"]);
});

test("so does a store's index lose a claim that cites one", async () => {
  const claim = `- Ottoline is in debt.\n  Source: [debts](debts.md) (2026-04-10)\n  > ${SAID}\n`;
  const brain = makeBrain(
    { "MEMORY.md": `# Memory\n\n${claim}`, "debts.md": SAID },
    { settings: { layout: "claude-memory" } },
  );
  expect((await texts(brain, "Ottoline")).join()).toContain("in debt");
  brain.write("debts.md", MARK + SAID);
  expect((await texts(brain, "Ottoline")).join()).not.toContain("nucleus");
});

test("a secret is in no result and nowhere in the state, and finds nothing", async () => {
  const [inNote, inTalk] = ["Zq7xT2mLp9vK", "Hn4rW8bQs3dY"];
  const brain = makeBrain(
    {
      "scale.md": `# Scale ${inNote}\n\nThe scale's password: ${inNote}\n\n## Again ${inNote}\n\nThe scale took ${inNote} at once.`,
    },
    {
      transcriptFolders: [
        scratchFolder(session("s1", [`export SCALE_API_KEY=${inTalk}`, `The scale accepts ${inTalk} now.`])),
      ],
    },
  );
  const found = await brain.engine.recall("scale");
  expect(found).toHaveLength(4);
  expect(await texts(brain, `password: ${inTalk}`)).toEqual([expect.stringContaining("password: [REDACTED]")]);
  expect(JSON.stringify(found) + stateOf(brain)).not.toMatch(new RegExp(`${inNote}|${inTalk}`));
});

describe("a session", () => {
  const withSessions = (files = {}) => {
    const folder = scratchFolder({
      ...session("s1", ["Who owes us for colonies?", `Your diary says: ${SAID}`]),
      ...session("s2", ["We sold the colonies in May."]),
    });
    return { folder, brain: makeBrain(files, { transcriptFolders: [folder] }) };
  };

  test("does not give away a private note that it repeats", async () => {
    const { brain } = withSessions({ "diary.md": `Rain.\n\n${SAID}` });
    expect((await texts(brain, "Ottoline")).join()).toContain("Your diary says");
    brain.edit("diary.md", (text) => MARK + text);
    expect((await texts(brain, "Ottoline colonies")).sort()).toEqual([
      "We sold the colonies in May.",
      "Who owes us for colonies?",
    ]);
  });

  test("keeps what was written as hidden", async () => {
    const folder = scratchFolder(session("s1", [`We sold two colonies. <!-- ${SAID} -->`]));
    expect(await texts(makeBrain({}, { transcriptFolders: [folder] }), "colonies")).toEqual(["We sold two colonies."]);
  });

  test("is not recalled once it is not given, is excluded or is deleted", async () => {
    const { brain, folder } = withSessions();
    const sources = async (options = {}) => [
      ...new Set((await brain.open(options).recall("colonies")).map(({ source }) => source.split(" ")[2]).sort()),
    ];
    expect(await sources()).toEqual(["s1", "s2"]);
    expect(await sources({ transcriptFolders: [] })).toEqual([]);
    expect(await sources({ settings: { excludeSessions: ["s1"] } })).toEqual(["s2"]);
    rmSync(join(folder, "s2.jsonl"));
    expect(await sources()).toEqual(["s1"]);
  });

  test.each(["s1", "diary.md"])("forgetting %s takes it out of the index at once, and for good", async (source) => {
    const { brain, folder } = withSessions(source === "s1" ? {} : { "diary.md": SAID });
    if (source !== "s1") rmSync(join(folder, "s1.jsonl"));
    expect((await texts(brain, "what does Ottoline owe")).join()).toContain("Ottoline");
    await brain.engine.accept([(await brain.engine.forget(source)).id]);
    expect(stateOf(brain)).not.toContain("Ottoline");
    expect(await texts(brain, "nucleus colonies")).toEqual(["We sold the colonies in May."]);
  });
});
