import { describe, expect, test } from "vitest";
import { daily, exampleBrain, makeBrain, note, scratchFolder, task } from "../support/brain";

const DAY = "daily/20260302-daily.md";
const WATER = "Decision: Water the seedlings from below, because wet leaves rot.";
const MULCH = "Decision: Mulch the north bed with straw before the first frost.";
const UNMARKED = "The stream does not flood in summer.";
const GARDEN = {
  ".sleep-cycle/config.json": '{ "layout": "academicops" }\n',
  "projects/garden.md": note({ id: "garden", title: "Garden", type: "project", status: "active" }),
  ...task("fence", "Fence", { type: "epic", parent: "garden" }),
  ...task("pond", "Pond", { type: "epic", parent: "garden" }),
  ...task("posts", "Order oak posts", { parent: "fence" }),
  ...task("stain", "Stain the oak posts"),
  ...daily("2026-03-02", `Walked round. ${UNMARKED}\n\n- ${WATER} [[garden]]\n- ${MULCH} [[garden]]`),
};
const SESSION = "96a03f98-5720-45bc-a83d-ef8bc196d051";
const SAID = "We keep the pump running through the winter.";

async function consolidated(files = {}) {
  const brain = makeBrain({ ...GARDEN, ...files });
  const report = await brain.engine.run({ only: ["consolidate"] });
  const [item] = await brain.engine.queue();
  expect(item.claims).toHaveLength(2);
  return { brain, item, report, path: item.files[0] };
}

function withTranscript() {
  const record = (type: string, content: string, uuid: string, parentUuid: string | null) =>
    JSON.stringify({
      type,
      uuid,
      parentUuid,
      sessionId: SESSION,
      timestamp: "2026-03-04T12:00:00Z",
      message: { role: type, content },
    });
  const lines = [record("user", `${SAID} Agreed?`, "a", null), record("assistant", `Yes. ${SAID}`, "b", "a")];
  return makeBrain(GARDEN, { transcriptFolders: [scratchFolder({ [`${SESSION}.jsonl`]: `${lines.join("\n")}\n` })] });
}

describe("finding a quotation", () => {
  test("in a note, after an edit above it, and not once it is gone", async () => {
    const { brain, item } = await consolidated();
    const { evidence } = item.claims[0];
    brain.edit(DAY, (text) => text.replace("Walked", "Rain all day.\n\nWalked"));
    const { span } = await brain.engine.locate(evidence);
    expect(brain.read(DAY).slice(span.start, span.end)).toBe(evidence.quote);
    brain.edit(DAY, (text) => text.replace(evidence.quote, "Nothing."));
    expect(await brain.engine.locate(evidence)).toEqual({ origin: "note", path: DAY });
    await expect(brain.engine.locate({ source: "../x.md", quote: "x" })).rejects.toThrow("not a note of this brain");
  });

  test("in the right turn of a transcript, which reads as a conversation", async () => {
    const { engine } = withTranscript();
    expect((await engine.transcripts()).map(({ id }) => id)).toEqual([SESSION]);
    const { source, text } = await engine.conversation(SESSION);
    expect(text).not.toContain("{");
    const { span } = await engine.locate({ source, quote: SAID, turn: 1, start: 5 });
    expect(span).toEqual({ start: text.lastIndexOf(SAID), end: text.lastIndexOf(SAID) + SAID.length });
    await expect(engine.conversation("other")).rejects.toThrow("may have expired");
  });
});

describe("a draft", () => {
  test("has its claims placed, even reworded", async () => {
    const { brain, item } = await consolidated();
    const text = (await brain.engine.show(item.id)).changes[0].after.replace("] Decision", "] Our rule");
    const placed = await brain.engine.claimsIn(item.id, text);
    expect(placed.map(({ key }) => key)).toEqual(item.claims.map(({ key }) => key));
    for (const { start, end, evidence } of placed) expect(text.slice(start, end)).toContain(evidence.quote);
  });

  test("has a misquotation only where typing leaves words that the source does not hold", async () => {
    const { brain, item, path } = await consolidated();
    const { after } = (await brain.engine.show(item.id)).changes[0];
    const typing = async (old: string, typed: string) => {
      await brain.engine.edit(item.id, path, after.replace(old, typed));
      return brain.engine.misquotations(item.id);
    };
    expect(await typing("] Decision", "] Our rule")).toEqual([]);
    expect(await typing("Decision: Water", "Water")).toEqual([]);
    expect(await typing(`${WATER} [[garden]]`, UNMARKED)).toEqual([]);
    expect(await typing("from below", "from above")).toEqual([
      { id: item.id, source: DAY, quote: expect.stringContaining("from above") },
    ]);
    const altered = after.replace("from below", "from above");
    const placed = await brain.engine.claimsIn(item.id, altered);
    expect(placed.map(({ restatement }) => altered.slice(restatement.start, restatement.end))).toEqual([
      "Decision",
      "Decision",
    ]);
  });

  test.each([
    ["under a label", {}],
    [
      "as an item of the owner's page",
      {
        ".sleep-cycle/config.json": '{ "layout": "obsidian" }',
        "projects/garden.md": "# Garden\r\n\r\nSix beds.\r\n\r\n## Decisions\r\n\r\n- No peat.\r\n",
      },
    ],
  ])("gives a claim that only quotes, %s, a sentence to reword", async (_, files) => {
    const { brain, item, path } = await consolidated(files);
    expect(item.claims.map(({ leadIn }) => leadIn)).toEqual(["Decision: ", "Decision: "]);
    const { after } = (await brain.engine.show(item.id)).changes[0];
    const [{ wording, restatement }] = await brain.engine.claimsIn(item.id, after);
    const replaced = (within: string, { start, end, text }) => within.slice(0, start) + text + within.slice(end);
    const restated = replaced(after, restatement);
    expect(restated.slice(wording.start, wording.end)).toMatch(/^Water the seedlings from below, .* rot\./);

    const typed = replaced(restated, { ...wording, text: "Keep the leaves dry." });
    const revised = await brain.engine.edit(item.id, path, typed);
    expect(revised.item.claims[0].text).toBe("Keep the leaves dry.");
    expect(await brain.engine.misquotations(item.id)).toEqual([]);
    const [again] = await brain.engine.claimsIn(item.id, typed);
    expect([typed.slice(again.wording.start, again.wording.end), again.restatement]).toEqual([
      "Keep the leaves dry.",
      undefined,
    ]);
  });

  test("of an episode takes typing in its frontmatter only", async () => {
    const path = "tasks/stain.md";
    const { engine } = makeBrain(GARDEN);
    const { id } = await engine.fix({ action: "reparent", path, parent: "tasks/fence.md" });
    const from = (await engine.show(id)).changes[0].after;
    const edits = (text: string) => engine.editsEpisode(id, path, { from, text });
    expect(await edits(from.replace("ready", "blocked").replaceAll("\n", "\r\n"))).toBe(false);
    expect(await edits(`${from}More.`)).toBe(true);
  });

  test("is refused where it leaves the frontmatter unreadable", async () => {
    const path = "tasks/stain.md";
    const brain = makeBrain(GARDEN);
    const { id } = await brain.engine.fix({ action: "reparent", path, parent: "tasks/fence.md" });
    const from = (await brain.engine.show(id)).changes[0].after;
    const text = from.replace(/^parent: .*/m, "parent: fence: [x");
    await expect(brain.engine.keepTyped(id, path, { from, text })).rejects.toThrow(
      /"parent" needs quotes.*, in tasks\/stain.md/,
    );
    await brain.engine.accept([id]);
    expect(brain.read(path)).toBe(from);
  });

  test("is refused where it turns the frontmatter into body text, which may be taken away whole", async () => {
    const brain = makeBrain(daily("2026-03-02", "Decision: the glaze rests overnight in its bucket."));
    const [{ id }] = (await brain.engine.run({ only: ["consolidate"] })).proposals;
    const { path, after: from } = (await brain.engine.show(id)).changes.find(({ before }) => before === undefined);
    for (const text of [`x${from}`, from.slice(1)])
      await expect(brain.engine.keepTyped(id, path, { from, text })).rejects.toThrow(
        "no longer starts on the first line",
      );
    const text = from.replace(/^---.*?---\n/s, "");
    await brain.engine.keepTyped(id, path, { from, text });
    await brain.engine.accept([id]);
    expect(brain.read(path)).toBe(text);
  });

  test("keeps the BOM and line ends that an editor hides, and an edit made meanwhile", async () => {
    const path = "tasks/stain.md";
    const body = "One.\r\nTwo.\nThree.\r\n\nFour.\n\nFive.\n";
    const brain = makeBrain({ ...GARDEN, [path]: `\uFEFF${GARDEN[path]}${body}` });
    const { id } = await brain.engine.fix({ action: "reparent", path, parent: "tasks/fence.md" });
    const from = (await brain.engine.show(id)).changes[0].after;
    brain.edit(path, (text) => `${text}Six.\n`);
    const text = from.slice(1).replaceAll("\r\n", "\n").replace("ready", "blocked");
    expect((await brain.engine.keepTyped(id, path, { from, text })).item.edited).toBe(true);
    await brain.engine.accept([id]);
    expect(brain.read(path)).toBe(`${from.replace("ready", "blocked")}Six.\n`);
  });
});

describe("parents", () => {
  test("are offered likeliest first, never the present one nor one beneath", async () => {
    const { engine } = makeBrain(GARDEN);
    expect((await engine.parentsFor("tasks/stain.md"))[0]).toMatchObject({
      title: "Fence",
      alike: ["Order oak posts"],
    });
    expect((await engine.parentsFor("tasks/fence.md")).map(({ title }) => title)).toEqual(["Pond"]);
  });

  test("a reparent pointed elsewhere is replaced, even by one that was rejected before", async () => {
    const brain = makeBrain(GARDEN);
    const move = (parent: string) => brain.engine.fix({ action: "reparent", path: "tasks/stain.md", parent });
    await brain.engine.reject([(await move("tasks/pond.md")).id]);
    const item = await brain.engine.repoint((await move("tasks/fence.md")).id, "tasks/pond.md");
    expect((await brain.engine.queue()).map(({ id }) => id)).toEqual([item.id]);
    expect(brain.read("tasks/stain.md")).toBe(GARDEN["tasks/stain.md"]);
    await brain.engine.accept([item.id]);
    expect(brain.read("tasks/stain.md")).toMatch(/^parent: .*pond/m);
  });

  test("a cycle's own reparent can be pointed elsewhere", async () => {
    const { engine } = exampleBrain();
    await engine.run({ only: ["refile", "maintain"] });
    const moves = (await engine.queue()).filter(({ kind }) => kind === "reparent");
    expect(moves.length).toBeGreaterThan(1);
    for (const { id, files } of moves) {
      const [first, , other] = await engine.parentsFor(files[0]);
      expect(first.type).toBe("epic");
      expect((await engine.repoint(id, other.path)).title).toContain(other.title);
    }
  });

  test("a move takes the task off its former parent's list, and keeps the key that it uses", async () => {
    const brain = makeBrain({
      ...GARDEN,
      ...task("fence", "Fence", { type: "epic", parent: "garden", children: ["posts", "stain"] }),
      ...task("posts", "Order oak posts", { parent_task_id: "fence" }),
    });
    const { id } = await brain.engine.fix({ action: "reparent", path: "tasks/posts.md", parent: "tasks/pond.md" });
    await brain.engine.accept([id]);
    expect(brain.read("tasks/posts.md").match(/^parent.*/gm)).toEqual([
      expect.stringMatching(/^parent_task_id: .*pond/),
    ]);
    expect(brain.read("tasks/fence.md")).toContain("children: [stain]");
  });

  test("a move under a parent that has been merged away is outdated, and cannot be made again", async () => {
    const brain = makeBrain(GARDEN);
    const move = { action: "reparent", path: "tasks/stain.md", parent: "tasks/pond.md" };
    const { id } = await brain.engine.fix(move);
    brain.edit("tasks/pond.md", (text) => text.replace("status: ready", "status: done\nsuperseded_by: fence"));
    expect((await brain.engine.show(id)).item.outdated).toContain("superseded_by");
    await expect(brain.engine.remake(id)).rejects.toThrow("cannot be made again");
    await expect(brain.engine.fix(move)).rejects.toThrow("Choose an open parent");
  });

  test("a loop is refused", async () => {
    const loop = { action: "reparent", path: "tasks/fence.md", parent: "tasks/posts.md" };
    await expect(makeBrain(GARDEN).engine.fix(loop)).rejects.toThrow("its own ancestor");
  });
});

describe("making an outdated proposal again", () => {
  test("leaves out the claim whose quotation is gone", async () => {
    const { brain, item } = await consolidated();
    brain.edit(DAY, (text) => text.replace("straw", "bark"));
    expect((await brain.engine.queue())[0].outdated).toContain("no longer says");
    const remade = (await brain.engine.remake(item.id)).item;
    expect(remade.claims.map(({ evidence }) => evidence.quote)).toEqual([expect.stringContaining(WATER)]);
    expect(await brain.engine.accept([item.id])).toMatchObject([{ status: "accepted" }]);
  });

  test("gives the cycle to run where nothing of it stands", async () => {
    const { brain, item } = await consolidated();
    brain.edit(DAY, (text) => text.replace("straw", "bark").replace("below", "a tray"));
    await brain.engine.run((await brain.engine.remake(item.id)).scope);
    const [fresh, ...others] = await brain.engine.queue();
    expect([fresh.outdated, fresh.claims.length, others]).toEqual([undefined, 2, []]);
  });

  test("moves a task from the parent that it has by now, and says why it cannot once it is gone", async () => {
    const brain = makeBrain(GARDEN);
    const { id } = await brain.engine.fix({ action: "reparent", path: "tasks/posts.md", parent: "tasks/pond.md" });
    brain.edit("tasks/posts.md", (text) => text.replace("parent: fence", "parent: garden"));
    expect((await brain.engine.remake(id)).item.outdated).toBeUndefined();
    brain.remove("tasks/posts.md");
    await expect(brain.engine.remake(id)).rejects.toThrow(/cannot be made again.*posts\.md is gone/);
  });
});

describe("promoting", () => {
  test("queues the whole sentence of a passage, so that a clipped “not” shows", async () => {
    const { brain, item, path } = await consolidated();
    await brain.engine.accept([item.id]);
    expect((await brain.engine.topicsFor("seedlings")).map((each) => each.path)).toEqual([path]);
    const promoted = await brain.engine.promote({ source: DAY, quote: "flood" }, path);
    expect(brain.read(path)).not.toContain(UNMARKED);
    await brain.engine.accept([promoted.id]);
    expect(brain.read(path)).toContain(UNMARKED);
  });

  test("takes a passage of a transcript with its speaker, and refuses words that nobody said", async () => {
    const { engine } = withTranscript();
    const { source } = await engine.conversation(SESSION);
    const { evidence } = await engine.promote({ source, quote: SAID }, "Pump");
    expect(evidence).toMatchObject([{ quote: SAID, speaker: "user", session: SESSION }]);
    await expect(engine.promote({ source, quote: "We drain the pump yearly" }, "Pump")).rejects.toThrow(
      "not in the source",
    );
    await expect(engine.promote({ source, quote: SAID }, " # ")).rejects.toThrow("needs a title");
  });
});

test("a cycle accounts for what it used and what was dropped, and keeps its journal", async () => {
  const { brain, item, report } = await consolidated();
  await brain.engine.dropClaim(item.id, item.claims[1].key);
  await brain.engine.accept([item.id]);
  expect(await brain.engine.accountOf(report.id)).toMatchObject([
    {
      source: DAY,
      used: [{ state: "accepted" }],
      leftOut: [{ text: item.claims[1].evidence.quote, reason: "you dropped it" }],
    },
  ]);
  expect(await brain.engine.lastRun()).toEqual({ id: report.id, model: null });
  expect(brain.has((await brain.engine.cycles())[0].journal)).toBe(true);
  await expect(brain.engine.accountOf("../../config")).rejects.toThrow("no journal");
});

test("a claim leads back to its source, and an episode on to its claims", async () => {
  const { brain, item, path } = await consolidated();
  expect(await brain.engine.yieldOf(DAY)).toMatchObject({ isEpisode: true, claims: [], pending: [{ id: item.id }] });
  await brain.engine.accept([item.id]);
  expect(await brain.engine.yieldOf(DAY)).toMatchObject({ claims: [{ path }, { path }], pending: [] });
  const text = brain.read(path);
  const line =
    brain
      .read(DAY)
      .split("\n")
      .findIndex((each) => each.includes(MULCH)) + 1;
  expect(await brain.engine.provenance(path, text, text.indexOf("Mulch"))).toMatchObject({
    note: { path: DAY, line },
    date: "2026-03-02",
    standing: "found",
  });
  expect(await brain.engine.provenance(path, text, 0)).toBeUndefined();
});

describe("faults", () => {
  const BROKEN = {
    ...task("lost", "Paint the oak posts", { parent: "nowhere" }),
    ...task("hen", "Hen", { parent: "egg" }),
    ...task("egg", "Egg", { parent: "hen" }),
    "tasks/colon.md": "---\ntitle: Pond: dig it\ntype: task\n---\n\nDeep.\n",
  };

  test("are each mended by a fix that goes through the queue", async () => {
    const { brain, item } = await consolidated(BROKEN);
    await brain.engine.accept([item.id]);
    brain.edit(DAY, (text) => text.replace("straw", "bark"));
    const faults = await brain.engine.faults();
    expect(faults.map(({ code, path, start, end }) => [code, brain.read(path).slice(start, end)]).sort()).toEqual([
      ["invalid-frontmatter", "title: Pond: dig it"],
      ["parent-cycle", "parent: egg"],
      ["parent-cycle", "parent: hen"],
      ["quotation-gone", "> [!observation] Decision"],
      ["unresolved-parent", "parent: nowhere"],
    ]);
    const before = brain.snapshot();
    for (const fault of faults.slice(0, -1)) {
      const offers = await brain.engine.fixesFor(fault);
      await brain.engine.fix(offers.at(fault.code === "parent-cycle" ? -1 : 0).fix);
    }
    expect(brain.snapshot()).toEqual(before);
    await brain.engine.accept("all");
    expect(await brain.engine.faults()).toEqual([]);
    expect(brain.read("tasks/colon.md")).toBe('---\ntitle: "Pond: dig it"\ntype: task\n---\n\nDeep.\n');
  });

  test("leave out what is normal in a vault", async () => {
    const { engine } = makeBrain({
      ".obsidian/app.json": "{}",
      "Idea.md": note({ parent: '"[[Unwritten]]"' }, "See [[Nothing yet]]."),
      "Snippets/Day.md": "---\ndate: {{date}}: <% tp.x %>\n---\n",
      ...task("old", "Old", { parent: "gone", status: "done" }),
      ...task("older", "Older", { assignee: "@me", status: "done" }),
    });
    expect(await engine.faults()).toEqual([]);
  });

  test("are marked in the dashboard's tree, which holds every open task once", async () => {
    const { brain, item, report } = await consolidated(BROKEN);
    await brain.engine.accept([item.id]);
    const { tasks, funnel, cycles, figures } = await brain.engine.dashboard();
    const rows = Object.fromEntries(tasks.map(({ title, parent, marks }) => [title, [tasks[parent]?.title, ...marks]]));
    expect(rows).toMatchObject({
      Garden: [undefined],
      "Order oak posts": ["Fence"],
      Egg: [undefined, "in a loop"],
      Hen: ["Egg", "in a loop"],
      "Paint the oak posts": [undefined, "flat", "parent missing"],
    });
    expect(new Set(tasks.map(({ path }) => path)).size).toBe(tasks.length);
    expect(funnel.map(({ count }) => count)).toEqual([1, 1, 2, 0, 0]);
    expect(cycles).toMatchObject([{ id: report.id, before: report.before, projected: report.projected }]);
    expect(figures).toEqual((await brain.engine.health()).figures);
  });
});
