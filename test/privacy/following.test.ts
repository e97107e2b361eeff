// What was private stays so, and so does what was made from it, wherever its source goes.
import { describe, expect, test } from "vitest";
import { brainAt, makeBrain, note, scratchFolder, task } from "../support/brain";
import { commitAll, committedBrain } from "../unattended/support";
import { agentSees, config, MARK, move, wouldSend } from "./support";

const DAY = "daily/2026-10-05.md";
const SAID = "Decision: the lease on the walnut barn ends after the harvest.";
const BODY = `- ${SAID}\n`;
const ONLY = { only: ["consolidate"] };
const sees = async (brain) => /walnut/.test(await agentSees(brain, "lease barn harvest"));

/** A brain with knowledge that was made from a day while that was shared. */
async function consolidated(make = makeBrain, files = {}) {
  const brain = make({ [DAY]: BODY, ...files });
  await brain.engine.run(ONLY);
  expect(await brain.engine.accept("all")).toMatchObject([{ status: "accepted" }]);
  return brain;
}

function cloneOf(brain) {
  commitAll(brain);
  const clone = brainAt(scratchFolder());
  clone.git(["clone", "-q", brain.root, "."]);
  return clone;
}

describe("knowledge", () => {
  test.each<[string, (brain) => unknown]>([
    [
      "made private and renamed, with no look between",
      (brain) => [brain.remove(DAY), brain.write("a/b.md", MARK + BODY)],
    ],
    ["moved into a private folder", (brain) => move(brain, DAY, "sealed/barn.md")],
    ["moved into an excluded folder", (brain) => move(brain, DAY, "attic/barn.md")],
    ["ignored", (brain) => brain.write(".gitignore", "daily/\n")],
    ["commented out", (brain) => brain.write(DAY, `Rain.\n\n<!--\n${BODY}-->\n`)],
    [
      "made private, seen only by an agent, and deleted",
      async (brain) => [brain.write(DAY, MARK + BODY), await sees(brain), brain.remove(DAY)],
    ],
    [
      "made private, and replaced by another note of its name",
      async (brain) => [brain.write(DAY, MARK + BODY), await brain.engine.run(ONLY), brain.write(DAY, "Rain.\n")],
    ],
  ])("is withheld when its source is %s", async (_, change) => {
    const brain = await consolidated(makeBrain, config({ private: ["sealed/"], exclude: ["attic/"] }));
    expect(await sees(brain)).toBe(true);
    await change(brain);
    expect(await sees(brain)).toBe(false);
  });

  test("stays usable when a shared source is tidied away, in a clone too", async () => {
    const brain = await consolidated(committedBrain);
    brain.remove(DAY);
    expect([await sees(brain), await sees(cloneOf(brain))]).toEqual([true, true]);
  });

  test("is withheld in a clone that never saw the source private", async () => {
    const brain = await consolidated(committedBrain);
    brain.write(DAY, MARK + BODY);
    await brain.engine.run(ONLY);
    brain.remove(DAY);
    expect(await sees(cloneOf(brain))).toBe(false);
  });

  test("is withheld in a clone that lacks an ignored source", async () => {
    const brain = await consolidated();
    brain.git(["init", "-q"]);
    brain.write(".git/info/exclude", "daily/\n");
    expect(await sees(cloneOf(brain))).toBe(false);
  });

  test("is shared again once the owner takes the mark off its source", async () => {
    const brain = await consolidated();
    brain.write(DAY, MARK + BODY);
    await brain.engine.run(ONLY);
    brain.write(DAY, BODY);
    expect(await agentSees(brain, "lease barn harvest")).toMatch(/knowledge\//);
  });

  test("is withheld for a Superseded line that repeats a private note", async () => {
    const claim = "> [!observation] The lease runs for ten years.\n> Source: the agent's letter";
    const brain = makeBrain({
      [DAY]: MARK + BODY,
      "knowledge/lease.md": `# Lease\n\n${claim}\n> Superseded: 2026-10-09, by [[2026-10-05]]: “${SAID}”\n`,
    });
    expect(await sees(brain)).toBe(false);
    await brain.engine.run(ONLY);
    brain.remove(DAY);
    expect(await sees(brain)).toBe(false);
  });
});

describe("a note that was private by its folder", () => {
  const files = {
    ...config({ private: ["sealed/"] }),
    "sealed/barn.md": BODY,
    "open.md": "The barn has a tin roof.\n",
  };

  test("stays so when the folder is renamed and the note is written anew, until the owner says otherwise", async () => {
    const brain = makeBrain(files);
    await brain.engine.run(ONLY);
    move(brain, "sealed", "kept");
    expect(await agentSees(brain, "barn")).toMatch(/tin roof/);
    expect(await sees(brain)).toBe(false);
    brain.write("kept/barn.md", "A walnut barn, in other words.\n");
    expect(await sees(brain)).toBe(false);
    brain.write("kept/barn.md", note({ private: false }, BODY));
    expect(await sees(brain)).toBe(true);
  });

  test("is known from git where nothing has looked, and is freed with its pattern", async () => {
    const brain = committedBrain(files);
    move(brain, "sealed/barn.md", "2026-10-05.md");
    expect(await wouldSend(brain)).not.toMatch(/walnut/);
    expect(await sees(cloneOf(brain))).toBe(false);
    brain.write(".sleep-cycle/config.json", "{}");
    expect(await wouldSend(brain)).toMatch(/walnut/);
  });
});

test("a conflict copy of a private note is private, though it lacks the mark", async () => {
  const copy = "barn.sync-conflict-20261005-101500-ABCDEFG.md";
  const brain = makeBrain({ "barn.md": MARK + BODY, [copy]: BODY });
  expect(await sees(brain)).toBe(false);
  move(brain, "barn.md", "old/shed.md");
  expect(await sees(brain)).toBe(false);
});

test("private and shared claims get notes of their own", async () => {
  const open = "The barn roof is tin and needs paint.";
  const brain = makeBrain({ [DAY]: MARK + BODY, "roof.md": `${open}\n` });
  const claim = (source, quote) => ({ source, quote, text: quote });
  const propose = (...claims) => brain.engine.propose({ title: "Barn", consumer: "the farm", claims });
  await expect(propose(claim(DAY, SAID), claim("roof.md", open))).rejects.toThrow("a note of their own");
  const [hidden, shared] = [await propose(claim(DAY, SAID)), await propose(claim("roof.md", open))];
  await brain.engine.accept("all");
  expect(brain.read(hidden.files[0])).toMatch(/^private: true$/m);
  expect(brain.read(shared.files[0])).not.toMatch(/walnut|private/);
});

test("a merge takes nothing from a private task", async () => {
  const fields = { private: true, tags: ["walnut"], priority: 0, due: "2027-01-09", depends_on: ["walnut-deed"] };
  const brain = makeBrain({
    ...task("t1", "Renew the barn lease"),
    ...task("walnut-t2", "Renew the barn lease", fields),
  });
  await brain.engine.run({ only: ["dedupe"] });
  await brain.engine.accept("all");
  expect(brain.read("tasks/walnut-t2.md")).toMatch(/superseded_by/);
  expect(brain.read("tasks/t1.md")).not.toMatch(/walnut|2027|priority/);
});

test("a decision on a private proposal sticks here, and no typed reason goes into git", async () => {
  const other = { "daily/2026-11-05.md": "- Decision: the hedge is cut twice in every summer.\n" };
  const brain = committedBrain({ [DAY]: BODY, ...other }, { automation: { commit: true } });
  await brain.engine.run(ONLY);
  brain.write(DAY, MARK + BODY);
  await brain.engine.reject(
    (await brain.engine.queue()).map(({ id }) => id),
    "wrong: ask the notary",
  );
  const committed = brain.git(["log", "-p", "--", ".sleep-cycle/decisions"]);
  expect(committed).toMatch(/2026-11-05.*"wrong"|"wrong".*2026-11-05/s);
  expect(committed).not.toMatch(/2026-10-05|notary/);
  brain.write(DAY, BODY);
  expect((await brain.engine.run(ONLY)).proposed).toBe(0);
});
