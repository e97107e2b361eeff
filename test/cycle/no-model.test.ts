import { describe, expect, test } from "vitest";
import { daily, exampleBrain, makeBrain, note, task } from "../support/brain";

async function notesFrom(files, options = {}) {
  const brain = makeBrain(files, options);
  const report = await brain.engine.run({ only: ["consolidate"] });
  const items = (await brain.engine.queue()).filter(({ kind }) => kind === "note");
  return { brain, report, items, quotes: items.flatMap(({ evidence }) => evidence.map(({ quote }) => quote)) };
}

describe("what the writer marked", () => {
  test.each([
    [
      "- Decision: use cone six\n  for every glaze\n- Swept the floor today",
      "Decision: use cone six\n  for every glaze",
    ],
    [
      "Fired twice. **Learned:** the door seal leaks heat.\n\nWent home after that.",
      "**Learned:** the door seal leaks heat.",
    ],
    ["> [!warning]\n> The kiln trips the breaker\n\nOther words come here.", "The kiln trips the breaker"],
    [
      "## Lessons learned\n\n- Dry the ware first\n  - even small cups\n\n## Next\n\n- Buy more clay soon",
      "Dry the ware first\n  - even small cups",
    ],
    ["Key decisions:\n- Glaze on Tuesdays only\n\nMisc:\n- Buy more clay soon", "Glaze on Tuesdays only"],
    ["- Takeaways\n\t- Slow cooling prevents cracks\n- Lunch was good today", "Slow cooling prevents cracks"],
    ["Remember: the kiln is on its own fuse %% and a hidden aside %%", "Remember: the kiln is on its own fuse"],
    ["- Decision: 窑炉需要冷却九个小时", "Decision: 窑炉需要冷却九个小时"],
  ])("is taken whole and word for word: %j", async (body, quote) => {
    expect((await notesFrom(daily("2026-03-02", body))).quotes).toEqual([quote]);
  });

  test.each([
    "## Notes\n\nnpm run build",
    "## Decisions\n",
    "## Decisions\n\n- None today\n- [ ] Decide on the glaze\n- Which glaze is best?",
    "### Decisions Page\n\n- Add a filter to the list",
    "## Machine learning\n\n- Read two papers on it",
    "```\nDecision: this is only code\n```",
    "- Decision: should we move the sink?\n%% Decision: a comment that the writer hid %%",
    "- ~~Decision: use a gas hob in the kitchen~~",
    "> [!todo] Order more clay soon",
    "## Light Sleep\n\n- Decision: an echo of another consolidator",
    "<!-- sleep-cycle journal, version 1 -->\n# Sleep cycle\n\n- Decision: an echo of our own journal",
  ])("gives no junk: %j", async (body) => {
    expect((await notesFrom({ ...daily("2026-03-02", body), ...daily("2026-03-03", `${body} `) })).items).toEqual([]);
  });

  test("comes only from episodes older than 7 days that are unstamped, finished and not private", async () => {
    const said = (what) => `Decision: keep the ${what} as it is`;
    const { quotes, brain } = await notesFrom({
      ...daily("2026-12-17", said("older day")),
      ...daily("2026-12-18", said("newer day")),
      ...daily("2026-03-02", said("stamped day"), { consolidated: true }),
      ...daily("2026-03-03", said("private day"), { private: true }),
      "meetings/team.md": note({ date: "2026-03-04" }, said("meeting")),
      ...task("done", "Done", { status: "done", modified: "2026-03-05" }, said("finished task")),
      ...task("open", "Open", { modified: "2026-03-05" }, said("open task")),
      "notes/page.md": note({ created: "2026-03-05" }, said("page")),
    });
    expect(quotes.sort()).toEqual(["finished task", "meeting", "older day"].map(said));
    const outcomes = await brain.engine.accept("all");
    expect(outcomes.flatMap(({ files }) => files).filter((path) => !path.startsWith("knowledge/"))).toEqual([]);
  });

  test("is left out where it holds a secret", async () => {
    const { brain, report, quotes } = await notesFrom(
      daily(
        "2026-03-02",
        "- Decision: run export API_KEY=a8f3k29dj4Hs81kdPq07 first\n- Decision: rotate keys every month",
      ),
    );
    expect(quotes).toEqual(["Decision: rotate keys every month"]);
    expect(report.leftOut).toMatchObject([{ reason: "it holds a secret" }]);
    await brain.engine.accept("all");
    expect(Object.values(brain.snapshot({ state: true })).filter((text) => text.includes("a8f3k29"))).toHaveLength(1);
  });

  test("is bounded, and the next cycle goes on", async () => {
    const files = Object.assign(
      {},
      ...[1, 2, 3].map((n) =>
        task(
          `t${n}`,
          `Firing ${n}`,
          { status: "done", project: `Order ${n}`, modified: `2026-03-0${n}` },
          `Decision: fire load number ${n} slowly`,
        ),
      ),
    );
    const { brain, items } = await notesFrom(files, { settings: { markedNotes: 2 } });
    expect(items.map(({ evidence }) => evidence[0].source).sort()).toEqual(["tasks/t2.md", "tasks/t3.md"]);
    expect(items[0].title).toMatch(/decisions and lessons”$/);
    expect((await brain.engine.run({ only: ["consolidate"] })).proposed).toBe(1);
  });
});

test("a topic that three dailies link to gets a dated digest, which their links then find", async () => {
  const { brain, items } = await notesFrom({
    ...daily("2026-03-02", "- The [[Kiln door]] sticks when it is hot\n- [[Clay]] arrived in ten bags\n- [[Bare]]"),
    ...daily(
      "2026-03-03",
      "Quiet day. Oil does not free the [[kiln door]]. Went home.\n\n- [[Clay]] was stacked by noon\n- [[Bare]]",
    ),
    ...daily("2026-03-04", "- [[Kiln door]]\n\t- a new hinge fixed it\n- [[Bare]]"),
  });
  expect(items).toHaveLength(1);
  expect(items[0].evidence.map(({ date, quote }) => [date, quote])).toEqual([
    ["2026-03-02", "The [[Kiln door]] sticks when it is hot"],
    ["2026-03-03", "Oil does not free the [[kiln door]]."],
    ["2026-03-04", "[[Kiln door]]\n\t- a new hinge fixed it"],
  ]);
  await brain.engine.accept("all");
  expect((await brain.engine.health()).findings.broken_links.map(({ detail }) => detail)).not.toContain("Kiln door");
});

test("the example brain gives every core proposal, and health ends as projected", async () => {
  const brain = exampleBrain();
  const report = await brain.engine.run();
  expect(report.phases.filter(({ status }) => status === "failed")).toEqual([]);
  expect(report.proposals.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["note", "merge", "reparent"]));
  await brain.engine.accept("all");
  expect((await brain.engine.health()).figures).toEqual(report.projected);
  expect(report.projected.score).toBeGreaterThan(report.before.score);
});

test("a cancelled cycle keeps what it has proposed, and says what it skipped", async () => {
  const brain = exampleBrain();
  const cancel = new AbortController();
  const report = await brain.engine.run({
    signal: cancel.signal,
    onProgress: ({ phase }) => phase === "dedupe" && cancel.abort(),
  });
  expect(report.cancelled).toBe(true);
  expect(report.phases.find(({ name }) => name === "dedupe")).toMatchObject({
    status: "skipped",
    reason: "The cycle was cancelled.",
  });
  expect((await brain.engine.queue()).map(({ kind }) => kind)).toContain("note");
});
