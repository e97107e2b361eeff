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

  test.each<[string, (brain) => unknown]>([
    ["in a plain folder", () => undefined],
    ["with the mark in the trash", (brain) => brain.write(".trash/2026-10-05.md", MARK + BODY)],
    ["with its words hidden in the trash", (brain) => brain.write(".trash/2026-10-05.md", `%%\n${BODY}%%\n`)],
    ["in git", (brain) => [brain.git(["init", "-q"]), brain.write(DAY, BODY), commitAll(brain)]],
  ])("is withheld when its source is deleted unseen, %s", async (_, prepare) => {
    const brain = await consolidated();
    prepare(brain);
    brain.remove(DAY);
    expect(await wouldSend(brain)).not.toMatch(/walnut/);
    expect(await sees(brain)).toBe(false);
  });

  test("that is withheld in doubt is named once, and its owner can share it", async () => {
    const brain = await consolidated();
    brain.remove(DAY);
    const notices: string[] = [];
    const engine = brain.open({ onNotice: (notice) => notices.push(notice) });
    for (const _ of [1, 2]) await engine.run(ONLY);
    expect(notices).toEqual([expect.stringMatching(/^Kept 1 note private since a source was deleted/)]);
    brain.edit(/knowledge\S+\.md/.exec(notices[0])[0], (text) => text.replace("---\n", "---\nprivate: false\n"));
    expect(await sees(brain)).toBe(true);
  });

  test.each([".trash/2026-10-05.md", "logseq/.recycle/journals_2026-10-05.md"])(
    "stays usable when its source lies unmarked at %s",
    async (path) => {
      const brain = await consolidated();
      move(brain, DAY, path);
      expect(await sees(brain)).toBe(true);
    },
  );

  test.each([
    [BODY, true],
    [MARK + BODY, false],
  ])("follows what the editor last saw of a deleted source: %j", async (text, isShared) => {
    const brain = await consolidated();
    const editor = brain.open({});
    await editor.health();
    for (const change of [() => brain.write(DAY, text), () => brain.remove(DAY)]) {
      change();
      await editor.filesChanged([DAY]);
      await editor.rememberPrivate();
    }
    expect(await sees(brain)).toBe(isShared);
  });

  test("is withheld when a commit removes its source unseen, in a clone too, until the owner shares it", async () => {
    const brain = await consolidated(committedBrain);
    brain.remove(DAY);
    const clone = cloneOf(brain);
    expect([await sees(brain), await sees(clone)]).toEqual([false, false]);
    for (const _ of [1, 2]) await brain.engine.run({ only: ["tidy"] });
    expect(await brain.engine.queue()).toMatchObject([{ title: "Share a note again whose source was deleted" }]);
    const [{ id, status }] = await brain.engine.accept("all");
    expect(status).toBe("skipped");
    await brain.engine.accept([id]);
    expect([await sees(brain), await sees(cloneOf(brain))]).toEqual([true, true]);
  });

  test("is not offered for sharing where its source is known to have been private", async () => {
    const brain = await consolidated(committedBrain);
    brain.write(DAY, MARK + BODY);
    await sees(brain);
    brain.remove(DAY);
    commitAll(brain);
    await brain.engine.run({ only: ["tidy"] });
    expect(await brain.engine.queue()).toEqual([]);
  });

  test("that was shared again is withheld for a source that turns private afterwards", async () => {
    const brain = await consolidated();
    const path = Object.keys(brain.snapshot()).find((each) => each.startsWith("knowledge/"));
    brain.edit(path, (text) => text.replace("---\n", "---\nprivate: false\n"));
    brain.write(DAY, MARK + BODY);
    await sees(brain);
    brain.remove(DAY);
    expect(await sees(brain)).toBe(false);
  });

  test("stays usable when a commit moves its source and rewords the quoted line", async () => {
    const rest = "\nWe mended the fence by the brook, and then drove the sheep up to the high meadow for the summer.\n";
    const brain = await consolidated(committedBrain, { [DAY]: BODY + rest });
    brain.remove(DAY);
    brain.write("old/fence.md", `- We give up the barn.\n${rest}`);
    commitAll(brain);
    expect(await sees(brain)).toBe(true);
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

describe("a private folder that is renamed", () => {
  const files = {
    ...config({ private: ["sealed/"] }),
    "sealed/barn.md": BODY,
    "sealed/old/well.md": "The well was dug by two brothers from the next valley.\n",
    "yard/roof.md": "The barn has a tin roof.\n",
  };
  const NEW = "The barn hides a quince press.\n";
  const found = async (brain) => [...new Set((await agentSees(brain, "barn")).match(/quince|tin roof/g))].sort();

  test.each([
    ["a cycle", makeBrain, "kept"],
    ["git", committedBrain, "kept"],
    ["a cycle", makeBrain, "yard/kept"],
  ])("keeps its new notes private, as %s knows", async (by, make, to) => {
    const brain = make(files);
    if (by !== "git") await brain.engine.run(ONLY);
    move(brain, "sealed", to);
    brain.write(`${to}/new/press.md`, NEW);
    expect(await found(brain)).toEqual(["tin roof"]);
    await brain.engine.run(ONLY);
    move(brain, to, "again");
    await brain.engine.run(ONLY);
    for (const old of ["barn.md", "old/well.md", "new/press.md"]) brain.remove(`again/${old}`);
    brain.write("again/later.md", "A quince tree grows behind the barn.\n");
    expect(await found(brain)).toEqual(["tin roof"]);
    if (by === "git") expect(await found(cloneOf(brain))).toEqual(["tin roof"]);
    brain.write(".sleep-cycle/config.json", "{}");
    expect(await found(brain)).toEqual(["quince", "tin roof"]);
  });

  test.each([makeBrain, committedBrain])("is not a folder that was there before", async (make) => {
    const brain = make(files);
    if (make === makeBrain) await brain.engine.run(ONLY);
    for (const path of ["barn.md", "old/well.md"]) move(brain, `sealed/${path}`, `yard/${path}`);
    brain.write("yard/press.md", NEW);
    expect([await found(brain), await sees(brain)]).toEqual([["quince", "tin roof"], false]);
  });
});

describe("a source that turns private beside a shared one", () => {
  const OPEN = "The barn roof is tin and needs paint.";
  async function proposed() {
    const brain = makeBrain({ [DAY]: BODY, "roof.md": `${OPEN}\n` });
    const claims = [
      { source: DAY, quote: SAID, text: SAID },
      { source: "roof.md", quote: OPEN, text: OPEN },
    ];
    return { brain, item: await brain.engine.propose({ title: "Walnut barn", consumer: "the farm", claims }) };
  }

  test("holds up a pending note, whose shared claims carry on", async () => {
    const { brain, item } = await proposed();
    brain.write(DAY, MARK + BODY);
    expect(await brain.open({}).accept([item.id])).toMatchObject([{ status: "refused" }]);
    await brain.engine.run({ only: ["health"] });
    await brain.engine.accept("all");
    expect(brain.read(item.files[0])).toContain(OPEN);
    expect(brain.read(item.files[0])).not.toContain("lease");
  });

  test("gets an accepted note parted, with no private word in the shared part", async () => {
    const { brain, item } = await proposed();
    await brain.engine.accept("all");
    brain.write(DAY, MARK + BODY);
    await brain.engine.run({ only: ["tidy"] });
    expect(await brain.engine.accept("all")).toMatchObject([{ status: "accepted" }]);
    expect(brain.read(item.files[0])).toContain(SAID);
    expect(brain.read(item.files[0])).not.toMatch(/roof/);
    const seen = await agentSees(brain, "barn");
    expect(seen).toMatch(/- The barn roof.* — Source: /);
    expect(seen).not.toMatch(/walnut/i);
    expect((await brain.engine.run({ only: ["tidy"] })).proposed).toBe(0);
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
  const other = { "daily/2026-11-05.md": "- Decision: [[Hedge]] is cut twice in every summer.\n" };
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
