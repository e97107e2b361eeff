import { expect, test } from "vitest";
import { daily, makeBrain, note } from "../support/brain";
import { acceptAll, answering, knowledge, observation, pairIds, pending, VAULT } from "./fixtures";

const only = ["prune"];
const SHARED = "Restic keeps encrypted snapshots of the studio laptop in the backup bucket.";
const CHECKLIST =
  "## Before a restore\n\n- [ ] Unlock the restic repository\n  - the key is in the safe\n- [ ] Mount the snapshot";
const CODE = "```sh\nrestic check\n\nrestic snapshots\n```";
const SEEN = "A restic restore of the studio laptop took forty minutes.";
const tools = {
  ...daily("2026-03-02", SEEN),
  ...knowledge("restic", "Restic backups", `${SHARED}\n\n${observation(SEEN, "2026-03-02")}`, {
    sources: ['"[[20260302-daily]]"'],
    tags: ["backup"],
    owner: "Jo",
  }),
  ...knowledge("restic-howto", "Restic backups howto", `${SHARED}\n\n${CHECKLIST}\n\n${CODE}`, {
    tags: ["laptop"],
    aliases: ["snapshots"],
    owner: "Sam",
    cost: 4,
  }),
};
/** Merges everything, prefers the weaker note, and offers a rewrite that leaves most of it out. */
const eager = () =>
  answering({
    merges: (request) => ({
      merges: pairIds(request).map((pair) => ({
        pair,
        keep: "a",
        reason: "Both are on restic.",
        text: "# Restic\n(rest unchanged)",
      })),
    }),
  });

test("a merge loses nothing, takes no text from the model, and can be undone", async () => {
  const index = note(
    { see: '"[[restic-howto]]"' },
    "[[restic-howto#Before a restore|steps]] [how](knowledge/restic-howto.md#x) `[[restic-howto]]`",
  );
  const brain = makeBrain({ ...tools, "tools.md": index }, VAULT);
  const start = brain.snapshot();
  await brain.engine.run({ only, model: eager() });
  expect((await pending(brain, "merge"))[0].losses).toEqual(["owner: Sam", "# Restic backups howto"]);
  await acceptAll(brain);
  const merged = brain.read("knowledge/restic.md");
  for (const kept of [CHECKLIST, CODE, SEEN, "tags: [backup, laptop]", "snapshots", "cost: 4", "owner: Jo"])
    expect(merged).toContain(kept);
  expect(merged.split(SHARED)).toHaveLength(2);
  expect(merged).not.toContain("unchanged");
  expect(brain.has("knowledge/restic-howto.md")).toBe(false);
  expect(brain.read("tools.md")).toBe(
    note({ see: '"[[restic]]"' }, "[[restic#Before a restore|steps]] [how](knowledge/restic.md#x) `[[restic-howto]]`"),
  );
  await brain.engine.undo("all");
  expect(brain.snapshot()).toEqual(start);
});

test("a note that an episode's body links to becomes a stub, and is not merged again", async () => {
  const day = daily("2026-04-01", "Followed [[restic-howto]] today.");
  const brain = makeBrain({ ...tools, ...day }, VAULT);
  const model = eager();
  await brain.engine.run({ only, model });
  await acceptAll(brain);
  expect(brain.read("knowledge/restic-howto.md")).toMatch(
    /superseded_by: "\[\[restic\]\]"\n---\n\n# Restic backups howto\n\nMerged into \[\[restic\]\]\.\n$/,
  );
  expect(brain.snapshot()).toMatchObject(day);
  expect((await brain.engine.run({ only, model })).proposed).toBe(0);
  expect(model.requests).toHaveLength(1);
});

test("an old preference that nothing mentions is never removed", async () => {
  const old = knowledge("tea", "Tea", "I prefer green tea without sugar.", {
    created: "2019-01-01",
    modified: "2019-01-01",
  });
  const brain = makeBrain({ ...tools, ...old }, VAULT);
  const model = answering({
    merges: () => ({ merges: ["p1", "p2", "knowledge/tea.md"].map((pair) => ({ pair, keep: "a", reason: "Stale." })) }),
  });
  await brain.engine.run({ only, model, mode: "deep" });
  await acceptAll(brain);
  expect(brain.snapshot()).toMatchObject(old);
  expect(brain.has("knowledge/restic-howto.md")).toBe(false);
});

test("a pair that the model keeps apart is paid for once, and a private note is not sent", async () => {
  const secret = knowledge("mine", "Restic backups hush", SHARED, { private: true });
  const brain = makeBrain({ ...tools, ...secret }, VAULT);
  const model = answering({});
  for (const _ of [1, 2]) await brain.engine.run({ only, model });
  expect(model.requests.map(({ prompt }) => prompt.includes("hush"))).toEqual([false]);
});

test("with no model, copies merge, one text under two titles is a question, and empty notes are left", async () => {
  const port = "Apply the patch and run the release checks.";
  const brain = makeBrain(
    {
      ...knowledge("restic", "Restic", SHARED),
      ...knowledge("restic-copy", "Restic copy", SHARED),
      ...knowledge("a", "Backport to 3.1", port),
      ...knowledge("b", "Backport to 3.2", port),
      ...knowledge("c", "Empty", ""),
      ...knowledge("d", "Empty", ""),
    },
    VAULT,
  );
  for (const _ of [1, 2]) await brain.engine.run({ only });
  expect((await brain.engine.queue()).map(({ title }) => title)).toEqual([
    "Merge “Restic copy” into “Restic”",
    "Are “Backport to 3.1” and “Backport to 3.2” one note?",
  ]);
  await brain.engine.choose((await pending(brain, "question"))[0].id, 0);
  await acceptAll(brain);
  expect(["restic", "restic-copy", "a", "b"].map((name) => brain.has(`knowledge/${name}.md`))).toEqual([
    true,
    false,
    true,
    false,
  ]);
});

test("two merges that repoint links in one line apply in either order", async () => {
  const kiln = "The kiln needs nine hours to cool.";
  for (const order of [
    [0, 1],
    [1, 0],
  ]) {
    const brain = makeBrain(
      {
        ...knowledge("r", "Restic", SHARED, { sources: ["x"] }),
        ...knowledge("r2", "Restic", SHARED),
        ...knowledge("k", "Kiln", kiln, { sources: ["x"] }),
        ...knowledge("k2", "Kiln", kiln),
        "all.md": "[[r2]] and [[k2]]\n",
      },
      VAULT,
    );
    await brain.engine.run({ only });
    const merges = await pending(brain, "merge");
    for (const index of order) await brain.engine.accept([merges[index].id]);
    expect(brain.read("all.md")).toBe("[[r]] and [[k]]\n");
  }
});

test("deep mode prunes what the first pass kept", async () => {
  const files = Object.assign(
    {},
    ...["a", "b", "c"].map((name) => knowledge(name, "Restic", SHARED, { tags: [name] })),
  );
  expect((await makeBrain(files, VAULT).engine.run({ only })).proposed).toBe(1);
  const brain = makeBrain(files, VAULT);
  await brain.engine.run({ only, mode: "deep" });
  const second = (await pending(brain, "merge")).find(({ requires }) => requires.length === 1);
  await brain.engine.accept([second.id]);
  expect(Object.keys(brain.snapshot())).toEqual(["knowledge", "knowledge/a.md"]);
  expect(brain.read("knowledge/a.md")).toContain("tags: [a, b, c]");
});

test("links and pictures that move to another folder still lead to their files", async () => {
  const brain = makeBrain({
    ...tools,
    "knowledge/restic-howto.md": "",
    "img/disk.png": "x",
    ...knowledge(
      "old/restic-howto",
      "Restic backups howto",
      `${SHARED}\n\n![disk](../../img/disk.png) [day](../../daily/20260302-daily.md)`,
    ),
  });
  await brain.engine.run({ only, model: eager() });
  await acceptAll(brain);
  expect(brain.read("knowledge/restic.md")).toContain("![disk](../img/disk.png) [day](../daily/20260302-daily.md)");
});

test("a secret is redacted before a long note is cut short for the model", async () => {
  const opening = `${SHARED}\n`.repeat(60).slice(0, 3965);
  const body = `${opening} AKIAQ7RZ4WX9TK2M5PLD and more words`;
  const model = answering({});
  const files = { "knowledge/a.md": `${"x ".repeat(8)}${body}`, "knowledge/b.md": `${body} again` };
  await makeBrain(files, VAULT).engine.run({ only, model });
  expect(model.requests.map(({ prompt }) => prompt.includes("AKIA"))).toEqual([false]);
});

test("a key that the survivor leaves blank takes the other's value", async () => {
  const brain = makeBrain({
    ...knowledge("a", "Restic", SHARED, { desc: '""' }),
    ...knowledge("a copy", "Restic", SHARED, { desc: "How the laptop is backed up" }),
  });
  await brain.engine.run({ only });
  await acceptAll(brain);
  expect(brain.read("knowledge/a.md")).toMatch(/^desc: "?How the laptop is backed up"?$/m);
});
