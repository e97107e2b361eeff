import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { openAgentEngine } from "../../src/engine";
import { claim, reader, sent, session, sourcesIn, withTranscripts } from "../knowledge/reader";
import { brainAt, makeBrain, note, scratchFolder, task } from "../support/brain";
import { commit, move } from "../support/life";
import { claimFrom, forgotten, holding, on } from "./support";

const SECRET = "The wombat ledger hides a quokka under the marzipan shelf.";
const HIVE = "Smoke the hive before lifting any frame.";
const [A, B] = ["daily/2026-12-01.md", "daily/2026-12-02.md"];
const CANARY = /wombat|quokka|marzipan/i;
const FILES = { [A]: `${SECRET}\n`, [B]: `${HIVE}\n` };

async function known(brain, sources: string | string[], title: string) {
  const { id } = await brain.engine.propose(claimFrom(brain, sources, title));
  expect(await brain.engine.accept([id])).toMatchObject([{ status: "accepted" }]);
  return id;
}

test("it says what cannot be taken back, waits for its own id, and commits none of the words", async () => {
  const brain = makeBrain(FILES, { automation: { commit: true, trust: 4 } });
  commit(brain);
  await known(brain, A, "Wombat ledger");
  const holder = brain.git(["log", "-1", "--format=%h"]).trim();
  const item = await brain.engine.forget(A);
  expect(item).toMatchObject({ kind: "forget", files: ["knowledge/wombat-ledger.md"] });
  expect(item.flags.join(" ")).toMatch(
    new RegExp(`cannot be undone.*knowledge/wombat-ledger.md.*${holder}.*pull requests`),
  );
  expect((await brain.engine.forget(A)).id).toBe(item.id);
  await brain.engine.run();
  expect(await brain.engine.accept("all")).toContainEqual(expect.objectContaining({ id: item.id, status: "skipped" }));

  await brain.engine.accept([item.id]);
  expect(holding(brain, CANARY)).toEqual([A]);
  expect(brain.git(["log", "-1", "--format=%B"])).toBe(
    `Accept 1 Sleep Cycle proposal\n\n- Forget a source (${item.id})\n\n`,
  );
  expect(brain.git(["status", "--porcelain"])).toBe("");
  expect(await brain.engine.undo("last")).toMatchObject([{ id: item.id, status: "refused" }]);
});

test("a note named for the source is renamed, what was accepted meanwhile goes too, and links follow", async () => {
  const brain = makeBrain({
    ...FILES,
    "maps/bees.md": note({ type: "moc" }, "- [Wombat ledger](../knowledge/wombat-ledger.md) — a quokka"),
  });
  const { id } = await brain.engine.forget(A);
  await known(brain, [A, B], "Wombat ledger");
  await brain.engine.accept([id]);
  expect(holding(brain, CANARY)).toEqual([A]);
  expect(brain.read("knowledge/smoke-the-hive-before-lifting.md")).toContain("# Smoke the hive before lifting\n");
  expect(brain.read("maps/bees.md")).toContain(
    "- [Smoke the hive before lifting](../knowledge/smoke-the-hive-before-lifting.md)\n",
  );
});

test("a pending forgetting follows its source when that moves", async () => {
  const brain = makeBrain(FILES);
  await known(brain, A, "Wombat ledger");
  const { id } = await brain.engine.forget(A);
  move(brain, A, "old/first.md");
  await brain.engine.accept([id]);
  expect(await brain.engine.search("quokka")).toEqual([]);
  expect(holding(brain, CANARY)).toEqual(["old/first.md"]);
});

test("the owner's own words and links stay, and the proposal says where they repeat the source", async () => {
  const own = note({ type: "knowledge", title: "Shelves" }, "I built these myself.");
  const brain = makeBrain({
    ...FILES,
    "knowledge/shelves.md": own,
    "copy.md": `${SECRET}\n`,
    "plan.md": "Ask about [[stores]] soon, and see [[2026-12-01]].\n",
  });
  await known(brain, A, "Shelves");
  brain.write(
    "knowledge/stores.md",
    brain.read("knowledge/shelves.md").replace("I built these myself.\n\n", "").replace("Shelves", "Stores"),
  );
  const item = await forgotten(brain, A);
  expect(item.flags.at(-1)).toContain("copy.md");
  expect(brain.read("knowledge/shelves.md")).toMatch(/---\n\nI built these myself.\n$/);
  expect(brain.has("knowledge/stores.md")).toBe(true);
  expect(holding(brain, CANARY)).toEqual(["copy.md", A]);
  expect((await brain.engine.faults()).flatMap((each) => JSON.stringify(each).match(/2026-12-01/) ?? [])).toEqual([]);
});

test("a statement that the source superseded stands again, and a synthesis loses what rested on it", async () => {
  const cite = (text, source) => `> [!observation] ${text}\n> Source: [[${source}]] (${source})\n> > ${text}`;
  const [secret, hive] = [cite(SECRET, "2026-12-01"), cite(HIVE, "2026-12-02")];
  const remark = `2026-12-20, by [[2026-12-01]]: “${SECRET}”`;
  const kept = note({ type: "knowledge" }, `${hive}\n\nFeed in March.`);
  const brain = makeBrain({
    ...FILES,
    "hives.md": kept
      .replace("\n> >", `\n> Superseded: ${remark}\n> >`)
      .replace("Feed in March.", `~~Feed in March.~~ (Superseded: ${remark})`),
    "both.md": note(
      { type: "synthesis" },
      `# Both\n\n## A quokka fears smoke\n\n${secret}\n\n${hive}\n\n## Smoke calms\n\n${hive}`,
    ),
  });
  await forgotten(brain, A);
  expect(brain.read("hives.md")).toBe(kept);
  expect(brain.read("both.md")).toBe(note({ type: "synthesis" }, `# Both\n\n## Smoke calms\n\n${hive}`));
});

test("it is not found again after it moves and is rewritten bit by bit, here or on another clone", async () => {
  const brain = makeBrain(FILES);
  await known(brain, A, "Wombat ledger");
  commit(brain);
  const other = brainAt(scratchFolder());
  other.git(["clone", "-q", brain.root, "."]);
  await other.engine.propose(claimFrom(other, [A, B], "Marzipan"));
  const [kept, agent] = [other.engine, openAgentEngine({ root: other.root })];
  expect(await kept.search("quokka")).not.toEqual([]);
  expect(JSON.stringify(await agent.search("quokka", {}))).toMatch(/marzipan/);

  await forgotten(brain, A);
  const later = "Nobody told the wombat that its burrow had been sold to the council.\n";
  move(brain, A, "daily/2026-12-09.md");
  brain.edit("daily/2026-12-09.md", (text) => text + later.repeat(2));
  await brain.engine.run();
  commit(brain);
  other.git(["pull", "-q"]);
  move(other, "daily/2026-12-09.md", "daily/2026-12-10.md");
  other.write("daily/2026-12-10.md", later);

  const model = reader();
  expect((await kept.queue()).flatMap(({ claims }) => claims.map(({ text }) => text))).toEqual([HIVE]);
  expect(await kept.search("wombat")).toEqual([]);
  expect(JSON.stringify(await agent.search("burrow", {}))).not.toMatch(CANARY);
  await expect(kept.propose(claimFrom(other, "daily/2026-12-10.md", "Burrows"))).rejects.toThrow(/no such source/);
  await other.engine.run({ model });
  expect(sent(model)).toContain(HIVE);
  expect(sent(model)).not.toMatch(CANARY);
  expect(holding(other, CANARY)).toEqual(["daily/2026-12-10.md"]);
});

test("a note from the same template is not taken for a forgotten one that has been deleted", async () => {
  const template = "## What went well today\n\n## What I would do differently next time around\n\n";
  const brain = makeBrain({ [A]: `${template}A wombat.\n`, [B]: `${template}${HIVE}\n` });
  await forgotten(brain, A);
  brain.remove(A);
  brain.write("daily/2026-12-03.md", `${template}Smoke again.\n`);
  expect(await brain.engine.search("smoke")).toHaveLength(2);
});

test.each([["there"], ["expired"]])("a transcript that is %s is forgotten, with its forks", async (state) => {
  const turns = [SECRET, "Noted.", HIVE, "Noted."];
  const { brain, folder } = withTranscripts(session("first-session", "2026-12-20", turns));
  const sessions = brainAt(folder);
  const claims = (request) =>
    sourcesIn(request).flatMap(({ id, text }) =>
      text.includes(SECRET) ? claim(id, SECRET, { topic: "Wombat ledger" }) : [],
    );
  await brain.engine.run({ model: reader(claims) });
  await brain.engine.accept("all");
  expect(holding(brain, CANARY)).toContain("knowledge/wombat-ledger.md");
  if (state === "expired") sessions.remove("first-session.jsonl");

  await forgotten(brain, "first-session");
  const fork = session("forked-session", "2026-12-20", [...turns, "Feed syrup in March.", "Noted."], "first-session");
  const files = {
    ...session("first-session", "2026-12-20", [...turns, "The quokka again."]),
    ...(state === "there" && fork),
  };
  for (const [name, text] of Object.entries(files)) sessions.write(name, text);
  const model = reader(claims);
  await brain.engine.run({ model });
  expect(sent(model)).not.toMatch(CANARY);
  expect(sent(model).includes("Feed syrup")).toBe(state === "there");
  expect(holding(brain, CANARY)).toEqual([]);
});

test("a task that was closed on the source's word loses that reason, and stays closed", async () => {
  const closed = { status: "done", completion_reason: JSON.stringify(`The log says "${SECRET}"`) };
  const brain = makeBrain({ ...FILES, ...task("t1", "Find the ledger", closed) });
  await forgotten(brain, A);
  expect(holding(brain, CANARY)).toEqual([A]);
  expect(brain.read("tasks/t1.md")).toContain("status: done");
});

test("an item that was filed into the owner's page goes with the words that led in to it", async () => {
  const page = `# Bees\n\n## Lessons\n\n- My own line\n- ${HIVE} — Source: [[2026-12-02]]\n`;
  const filed = `- On the marzipan:\n  - ${SECRET} — Source: [[2026-12-01]]\n    - and a second quokka\n`;
  const day = `- On the marzipan:\n  - ${SECRET}\n    - and a second quokka\n`;
  const brain = makeBrain({ ...FILES, [A]: day, "bees.md": page + filed });
  await forgotten(brain, A);
  expect(brain.read("bees.md")).toBe(page);
});

test("a write that fails at any step leaves the source remembered whole, or forgotten whole", async () => {
  const { interceptWrites } = createRequire(import.meta.url)("../support/fault.cjs");
  const start = makeBrain(FILES);
  await known(start, [A, B], "Wombat ledger");
  const { id } = await start.engine.forget(A);
  const before = holding(start, CANARY);
  for (let step = 1, isStruck = true; isStruck; step += 3) {
    const brain = brainAt(scratchFolder());
    cpSync(start.root, brain.root, { recursive: true });
    isStruck = false;
    const restore = interceptWrites((at) => {
      if (at < step) return;
      isStruck = true;
      throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
    });
    await brain.engine
      .accept([id])
      .catch(() => undefined)
      .finally(restore);
    const isPending = (await brain.engine.queue()).length > 0;
    expect(holding(brain, CANARY), `step ${step}`).toEqual(isPending ? before : [A]);
    expect((await brain.engine.search("quokka")).length > 0).toBe(isPending);
  }
}, 180_000);

test("packed records lose the words too", async () => {
  const brain = makeBrain({ ...FILES, "meetings/wombat.md": "The quokka resigned over the marzipan.\n" });
  for (const [day, title] of ["Wombat one", "Wombat two", "Wombat three", "Wombat four"].entries()) {
    await brain.open(on(day)).run();
    brain.edit("meetings/wombat.md", (text) => `${text}A quokka took ${day + 2} marzipan bars home.\n`);
    await known(brain, "meetings/wombat.md", title);
  }
  brain.remove(A);
  await brain.open(on(60)).run();
  await forgotten(brain, "meetings/wombat.md");
  expect(holding(brain, CANARY)).toEqual(["meetings/wombat.md"]);
  expect(await brain.engine.cycles()).toHaveLength(5);
});

test("an unknown source is refused, and nothing is written", async () => {
  const brain = makeBrain(FILES);
  for (const name of ["daily/1999-01-01.md", "no-such-session", "../outside.md", ""])
    await expect(brain.engine.forget(name)).rejects.toThrow(/no note and no transcript/);
  expect(brain.has(".sleep-cycle")).toBe(false);
});

test("the note for items with no subject keeps its name, and no later cycle records the source's title", async () => {
  const brain = makeBrain({ [A]: `# Wombat day\n\nDecision: ${SECRET}\n`, [B]: `Lesson: ${HIVE}\n` });
  commit(brain);
  await brain.engine.run();
  await brain.engine.accept("all");
  await brain.engine.run();
  await brain.engine.accept([(await brain.engine.forget(A)).id]);
  await brain.engine.run();
  expect(holding(brain, CANARY)).toEqual([A]);
  expect(brain.read("knowledge/decisions-and-lessons.md")).toContain(HIVE);
});

test("a note that was merged into another is refused, with the way to forget it", async () => {
  const brain = makeBrain({
    "hive notes.md": `${HIVE}\n${HIVE.replace("Smoke", "Check")}\n`,
    "hive-notes.md": `${SECRET}\n`,
  });
  await brain.engine.run({ only: ["tidy"] });
  const [{ id }] = await brain.engine.accept("all");
  await expect(brain.engine.forget("hive-notes.md")).rejects.toThrow(
    `merged into hive notes.md, which now holds its text. Undo that merge (${id})`,
  );
});
