import { describe, expect, it } from "vitest";
import { parseNote } from "../../src/brain/notes/parse-note";
import { withGuidanceFile } from "../../src/engine/open/kept-layout";
import { OpenBrain } from "../../src/engine/open/open-brain";
import { emptyAnswer, qaReply } from "../support/answers";
import { daily, makeBrain, note } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { brainWithFacts, FACTS, propose, review } from "./support";

const tasksIn = async (brain) => (await brain.engine.queue()).filter(({ title }) => title.startsWith("New task"));

async function flagInThreeCycles(brain, source?) {
  for (const n of [0, 1, 2]) {
    expect(await tasksIn(brain)).toEqual([]);
    const { id } = await propose(brain, n, source);
    await review(brain, { flags: { [id]: "thin evidence: it rests on one line" } });
  }
}

describe("the feedback loop", () => {
  it("counts QA failures across fresh clones, and proposes one task, ever", async () => {
    const brain = brainWithFacts();
    const model = scriptedModel((request) => qaReply(request, () => ({ fault: "trivial" })));
    for (const n of [0, 1, 2]) {
      expect(await tasksIn(brain)).toEqual([]);
      if (n > 0) brain.remove(".sleep-cycle/local");
      await propose(brain, n);
      await review(brain, { model });
    }
    brain.remove(".sleep-cycle/local");
    await review(brain);
    const [{ id, files }] = await tasksIn(brain);
    await brain.engine.accept([id]);
    expect(brain.read(files[0])).toMatch(
      /\[\[20261101-daily\]\].*\[\[20261103-daily\]\].*sleep-cycle\/AGENTS\.md.*Keep only/s,
    );
    brain.remove(files[0]);
    await propose(brain, 3);
    await review(brain, { model });
    expect(await tasksIn(brain)).toEqual([]);
  });

  it("does not count one waiting proposal again, nor three in one cycle as three cycles", async () => {
    const brain = brainWithFacts();
    const flags = {};
    for (const n of [0, 1, 2]) flags[(await propose(brain, n)).id] = "thin evidence: one line";
    for (const _ of [0, 1, 2]) await review(brain, { flags });
    expect(await tasksIn(brain)).toEqual([]);
  });

  it("counts rejection reasons with no model, and links no private note", async () => {
    const brain = brainWithFacts();
    for (const n of [0, 1, 2]) {
      const { id } = await propose(brain, n);
      await brain.open({ now: () => new Date(2026, 11, 20 + n, 12) }).reject([id], n ? "Wrong" : "wrong: Oakfield");
    }
    await review(brain, { settings: { private: ["daily/20261101-daily.md"] } });
    const [{ id, reason }] = await tasksIn(brain);
    expect(reason).toContain("“wrong” was found in 3 proposals from 3 cycles.");
    expect((await brain.engine.show(id)).changes[0].after).not.toMatch(/20261101|Oakfield/);
    await brain.engine.reject([id]);
    await review(brain);
    expect(await tasksIn(brain)).toEqual([]);
  });

  it.each([
    ["plain", {}, /^tasks\/add-guidance/],
    ["obsidian", { "Work/Todo/a.md": note({ status: "inbox" }) }, /^Work\/Todo\/Add guidance/],
    ["logseq", {}, /^pages\/Add guidance/],
    ["dendron", {}, /^task\.add-guidance/],
    [
      "backlog",
      { "backlog/tasks/task-7 - Old.md": note({ id: "task-7", status: "To Do" }) },
      /^backlog\/tasks\/task-8 - /,
    ],
  ])("writes an open task with working links in the %s layout", async (layout, files, path) => {
    const brain = makeBrain({
      ...files,
      "facts.md": FACTS.join("\n\n"),
      ".sleep-cycle/config.json": JSON.stringify({ layout }),
    });
    await flagInThreeCycles(brain, "facts.md");
    const [task] = await tasksIn(brain);
    await brain.engine.accept([task.id]);
    expect(task.files[0]).toMatch(path);
    const written = new OpenBrain({ root: brain.root }).brain;
    expect(written.notes.get(task.files[0])).toMatchObject({ type: "task", status: "open", problems: [] });
    expect(written.edgesFrom(task.files[0]).map(({ to }) => to)).toContain("facts.md");
  });
});

describe("the end of a prompt", () => {
  async function promptOf(brain, settings = {}) {
    brain.write(...Object.entries(daily("2026-12-01", "A routine day."))[0]);
    const model = scriptedModel((request) => ({ answer: emptyAnswer(request) }));
    await brain.open({ settings }).run({ model, only: ["consolidate"] });
    return model.requests[0].prompt;
  }
  async function rejected(reasons, files = {}) {
    const brain = brainWithFacts(files);
    for (const [n, reason] of reasons.entries())
      await brain.open({ now: () => new Date(2026, 11, 20 + n) }).reject([(await propose(brain, n)).id], reason);
    return brain;
  }

  it("has the newest few rejection reasons, each once", async () => {
    const brain = await rejected(["too old", "trivial", "Gate times\nchange yearly", "Trivial"]);
    expect(await promptOf(brain, { rejectionReasons: 2 })).toContain(
      "<rejections>\n- note: trivial (2 times)\n- note: Gate times change yearly\n</rejections>",
    );
  });

  it("has no typed reason that may speak of a private note", async () => {
    const reasons = ["wrong: Oakfield", "private: my Oakfield visit", "see the clinic diary", "as biopsy is on Monday"];
    const brain = await rejected(reasons, {
      "p.md": note({ title: "Clinic diary", private: true }, "The biopsy is on Monday."),
    });
    expect(await promptOf(brain, { private: ["daily/20261101-daily.md"] })).toContain(
      "<rejections>\n- note: private\n- note: wrong\n</rejections>",
    );
  });

  it("has the start of the guidance file, which is no orphan, unless it is private", async () => {
    const files = { "sleep-cycle/AGENTS.md": "Never keep prices. Always keep part numbers." };
    const brain = brainWithFacts(files);
    expect(await promptOf(brain, { guidanceCharacters: 22 })).toContain("<guidance>\nNever keep prices.\n</guidance>");
    expect((await brain.engine.health()).findings.orphan_count.map(({ path }) => path)).toEqual(["tasks/t1.md"]);
    expect(await promptOf(brainWithFacts(files), { private: ["sleep-cycle/"] })).not.toContain("prices");
  });
});

it("reads a guidance file of any name as an index", () => {
  const path = "meetings/how-we-keep-notes.md";
  const { layout, settings } = new OpenBrain({ root: makeBrain().root, settings: { guidanceFile: `./${path}` } });
  const typeOf = (at) => parseNote(at, { text: "Be brief.", editable: true }, withGuidanceFile(layout, settings)).type;
  expect([typeOf(path), typeOf("meetings/other.md")]).toEqual(["index", "meeting"]);
});
