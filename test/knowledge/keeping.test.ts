// What a model's claims become: their kinds, the page that takes them, one proposal for a subject, and how notes read.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { emptyAnswer } from "../support/answers";
import { brainAt, makeBrain, note } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { isReading, reader, script, sourcesIn } from "./reader";

const MARCH = "daily/2026-03-02.md";
const APRIL = "daily/2026-04-06.md";
const SWARM = "The east hive swarmed into the plum tree.";
const QUEEN = "I want to buy a new queen for the east hive.";
const HONEY = "The west hive gave 14 jars of honey.";
const CLAIMS = {
  [SWARM]: { kind: "event" },
  [QUEEN]: { kind: "plan", text: "The author wants to buy a new queen for the east hive." },
  [HONEY]: { kind: "fact" },
};

/** Claims each of these sentences that a source has, with no more fields than are required. */
const claiming =
  (topic, claims = CLAIMS) =>
  (request) =>
    sourcesIn(request).flatMap(({ id, text }) =>
      Object.entries(claims)
        .filter(([quote]) => text.includes(quote))
        .map(([quote, more]) => ({ source: id, quote, text: quote, topic, ...more })),
    );
const run = (brain, topic, claims?) =>
  brain.engine.run({ only: ["consolidate"], model: reader(claiming(topic, claims)) });
const notesIn = async (brain) => (await brain.engine.queue()).filter(({ kind }) => kind === "note");
const shown = async (brain, id) => (await brain.engine.show(id)).changes[0];

describe("a note", () => {
  test("lists statements by kind, and quotes only where the words differ", async () => {
    const brain = makeBrain({ [MARCH]: `${QUEEN}\n\n${SWARM}\n` });
    await run(brain, "Hives");
    await brain.engine.accept("all");
    const cites = " — Source: [2026-03-02](../daily/2026-03-02.md)";
    expect(brain.read("knowledge/hives.md").split("# Hives\n")[1]).toBe(
      `\n## Events\n\n- ${SWARM}${cites}\n\n## Plans\n\n- ${CLAIMS[QUEEN].text}${cites}\n  > ${QUEEN}\n`,
    );
    expect(brain.read("knowledge/hives.md")).toContain("consumer: Looking back on Hives");
  });

  test.each([
    [".obsidian/app.json", "knowledge/Hives.md", `> [!observation]- ${SWARM}`],
    ["logseq/config.edn", "pages/Hives.md", "  collapsed:: true\n\t- > The east"],
  ])("folds its evidence away beside %s", async (mark, path, written) => {
    const brain = makeBrain({ [mark]: "{}", [MARCH]: `${SWARM}\n` });
    await run(brain, "Hives");
    await brain.engine.accept("all");
    expect(brain.read(path)).toContain(written);
  });

  test("that has callouts gains callouts", async () => {
    const old = `> [!observation] ${HONEY}\n> Source: Session transcript s1 2026-01-05\n> > ${HONEY}\n`;
    const brain = makeBrain({ "knowledge/hives.md": note({ title: "Hives" }, old), [MARCH]: `${SWARM}\n` });
    await run(brain, "Hives");
    await brain.engine.accept("all");
    expect(brain.read("knowledge/hives.md")).toContain(`${old}\n> [!observation] ${SWARM}\n`);
  });

  test.each([
    ["as it was written", (text) => text],
    ["with CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["with blank lines from a formatter", (text) => text.replace(/\n( +>| +- Also)/g, "\n\n$1")],
  ])("loses a claim with all its passages when one source is forgotten, %s", async (_name, change) => {
    const page = "# Hives\n\nBehind the shed.\n";
    const brain = makeBrain({ "hives.md": page, [MARCH]: `${QUEEN}\n`, [APRIL]: `${SWARM}\n` });
    await run(brain, "Hives", { [QUEEN]: { ...CLAIMS[QUEEN], also: [{ source: APRIL, quote: SWARM }] } });
    await brain.engine.accept("all");
    expect(brain.read("hives.md")).toContain(`  - Also from: [2026-04-06](${APRIL}) (2026-04-06)\n    > ${SWARM}`);
    brain.write("hives.md", change(brain.read("hives.md")));
    await brain.engine.accept([(await brain.engine.forget(APRIL)).id]);
    expect(brain.read("hives.md")).toBe(change(page));
  });
});

describe("a topic", () => {
  test.each([
    ["Hive", "hives.md", "Behind the shed.", true],
    ["Hive boxes", "hives.md", "Behind the shed.", true],
    ["Bienenstöcke", "bienenstocke.md", "Hinter dem Schuppen.", true],
    ["East hive", "East hive and its queen.md", "", true],
    ["Apiary", "bees.md", "---\naliases: [Apiary]\n---\nBehind the shed.", true],
    ["Plum harvest", "plum.md", "We harvest in September.", true],
    ["Plum sauce", "plum.md", "A shade of purple.", false],
    ["Hive 2", "hive.md", "The east hive swarmed.", false],
    ["Organisation", "organ.md", "Pipes.", false],
    ["Hives", "hives.md", "---\npublish: true\n---\nBehind the shed.", false],
    ["Hives", "hives.md", "---\nprivate: true\n---\nBehind the shed.", false],
  ])("“%s” beside %s, which says %j, is added to it: %s", async (topic, path, text, isAdded) => {
    const brain = makeBrain({ [path]: `${text}\n`, [MARCH]: `${SWARM}\n` });
    await run(brain, topic);
    const change = await shown(brain, (await notesIn(brain))[0].id);
    expect(change.path === path).toBe(isAdded);
    if (isAdded) expect(change.after).toMatch(/## Worth remembering\n\n- The east hive swarmed.*\n+$/);
  });

  test("that is another proper name gets its own page", async () => {
    const said = "The Plum Tree Inn buys our honey.";
    const brain = makeBrain({ "plum tree.md": "Pruned in June.\n", [MARCH]: `${said}\n` });
    await run(brain, "Plum Tree Inn", { [said]: {} });
    expect((await notesIn(brain))[0].files[0]).toBe("knowledge/plum-tree-inn.md");
  });

  test("under two like names in one answer makes one note", async () => {
    const brain = makeBrain({ [MARCH]: `${SWARM}\n\n${HONEY}\n` });
    await run(brain, "Our hives", { [SWARM]: { topic: "Ida's hives" }, [HONEY]: { topic: "Ida's hives and honey" } });
    expect(await notesIn(brain)).toMatchObject([{ title: "New note “Ida's hives”", claims: [{}, {}] }]);
  });

  test("is chosen from the nearest pages, of which none is private", async () => {
    const brain = makeBrain({
      "hives.md": "The east hive is the older.\n",
      "plum.md": note({ private: true, title: "Plum secrets" }, "The east hive swarmed in the plum tree.\n"),
      "taxes.md": "Due in May.\n",
      [MARCH]: `${SWARM}\n`,
    });
    const model = reader();
    await brain.engine.run({ only: ["consolidate"], model });
    expect(model.requests[0].prompt).toContain("<topics>\n- hives\n</topics>");
  });
});

describe("a pending note that a later cycle adds to", () => {
  async function begun() {
    const brain = makeBrain({ [MARCH]: `${SWARM}\n\n${QUEEN}\n` });
    await run(brain, "Hives");
    brain.write(APRIL, `${HONEY}\n`);
    return { brain, first: (await notesIn(brain))[0] };
  }

  test("is one proposal under a new id, with what was typed and dropped, and is read once in every clone", async () => {
    const { brain, first } = await begun();
    await brain.engine.dropClaim(first.id, first.claims[1].key);
    const { path, after } = await shown(brain, first.id);
    await brain.engine.edit(
      first.id,
      path,
      after.replace("# Hives\n", "# Hives\n\nAsk Ida.\n").replace("plum", "old plum"),
    );
    const report = await run(brain, "Hives");
    const [grown, ...others] = await notesIn(brain);
    expect(others).toEqual([]);
    expect(grown).toMatchObject({ title: "New note “Hives”", dropped: 1, edited: true });
    expect(report.proposals.map(({ id }) => id)).toEqual([grown.id]);
    await expect(brain.engine.show(first.id)).rejects.toThrow();
    await brain.engine.accept([grown.id]);
    expect(brain.read(path)).toMatch(/Ask Ida.*14 jars.*old plum/s);
    expect(brain.read(path)).not.toContain("queen");

    const shared = Object.entries(brain.snapshot()).filter(([name]) => name.endsWith(".md"));
    expect(shared).toHaveLength(3);
    rmSync(join(brain.root, ".sleep-cycle/local"), { recursive: true });
    expect((await run(brainAt(brain.root), "Hives")).read).toEqual([]);
  });

  test("does not bring back what was rejected while the cycle ran", async () => {
    const { brain, first } = await begun();
    const model = scriptedModel(async (request) => {
      await brainAt(brain.root).engine.reject([first.id]);
      return script(claiming("Hives"))(request);
    });
    await brain.engine.run({ only: ["consolidate"], model });
    expect((await notesIn(brain)).flatMap(({ claims }) => claims.map(({ text }) => text))).toEqual([HONEY]);
  });

  test.each([
    ["plain Markdown", {}, "hives.md"],
    ["Obsidian", { ".obsidian/app.json": "{}" }, "Hives.md"],
    ["Logseq", { "logseq/config.edn": "{}" }, "pages/Hives.md"],
  ])("suggests the update of a claim in an ordinary page of %s", async (_, marks, path) => {
    const [was, now] = ["The hives stand in the orchard.", "The hives now stand on the roof."];
    const brain = makeBrain({ ...marks, [path]: "- I have kept bees since my school days.\n", [MARCH]: `${was}\n` });
    const claims = claiming("Hives", { [was]: { text: "The author's hives stand in the orchard." }, [now]: {} });
    const model = scriptedModel((request) => {
      if (isReading(request)) return { answer: { claims: claims(request) } };
      return { answer: { contradictions: [{ pair: "p1", reason: "They were moved.", updates: true }] } };
    });
    await brain.engine.run({ only: ["consolidate", "reconcile"], model });
    await brain.engine.accept("all");
    expect(brain.read(path)).toContain("orchard");
    brain.write(APRIL, `${now}\n`);
    await brain.engine.run({ only: ["consolidate", "reconcile"], model });
    const question = (await brain.engine.queue()).find(({ kind }) => kind === "question");
    expect(question.choices[0].title).toBe(`Keep “${now}” (2026-04-06), as suggested`);
    await brain.engine.choose(question.id, 0);
    await brain.engine.accept("all");
    expect(brain.read(path)).toMatch(/orchard.*\n\s*[Ss]uperseded:.*roof/);
  });

  test("takes along the question that builds on it, in which an update is the suggested answer", async () => {
    const [was, now] = ["The hives stand in the orchard.", "The hives now stand on the roof."];
    const brain = makeBrain({ [MARCH]: `${was}\n`, [APRIL]: `${now}\n` });
    const claims = claiming("Hives", { [was]: {}, [now]: {}, [HONEY]: {} });
    const model = scriptedModel((request) => {
      if (isReading(request)) return { answer: { claims: claims(request) } };
      const contradictions = [{ pair: "p1", reason: "They were moved.", updates: true }];
      return { answer: request.prompt.includes("<statement") ? { contradictions } : emptyAnswer(request) };
    });
    const question = async () => (await brain.engine.queue()).find(({ kind }) => kind === "question");
    await brain.engine.run({ only: ["consolidate", "reconcile"], model });
    const asked = await question();
    brain.write("daily/2026-05-04.md", `${HONEY}\n`);
    await brain.engine.run({ only: ["consolidate"], model });
    const carried = await question();
    expect(carried.id).not.toBe(asked.id);
    expect(carried.outdated).toBeUndefined();
    expect(carried.choices[0].title).toBe(`Keep “${now}” (2026-04-06), as suggested`);
    await brain.engine.choose(carried.id, 0);
    await brain.engine.accept("all");
    expect(brain.read("knowledge/hives.md")).toMatch(/orchard.*\n {2}Superseded: .*roof/);
  });
});

describe("one sentence with two facts", () => {
  const BOTH = "The east hive has 9 frames, and the shed has 3 shelves.";
  const FACTS = [
    ["Hives", "The east hive has 9 frames."],
    ["Shed", "The shed has 3 shelves."],
  ];
  const both = (request) =>
    sourcesIn(request).flatMap(({ id }) => FACTS.map(([topic, text]) => ({ source: id, quote: BOTH, text, topic })));

  test("gives each to its own page, and either can be rejected alone", async () => {
    const brain = makeBrain({ [MARCH]: `${BOTH}\n` });
    await brain.engine.run({ only: ["consolidate"], model: reader(both) });
    const notes = await notesIn(brain);
    await brain.engine.reject([notes.find(({ title }) => title.includes("Hives")).id]);
    await brain.engine.accept("all");
    expect(brain.read("knowledge/shed.md")).toContain(`- ${FACTS[1][1]}`);
    expect(brain.read("knowledge/shed.md")).not.toContain(`- ${FACTS[0][1]}`);
    expect((await brain.engine.run({ only: ["consolidate"], model: reader(both) })).proposed).toBe(0);
  });

  test("is asked about twice when a later statement undoes both", async () => {
    const SOLD = "I sold the east hive with its frames and the shed with its shelves.";
    const brain = makeBrain({ [MARCH]: `${BOTH}\n`, [APRIL]: `${SOLD}\n` });
    const claims = [
      ...FACTS.map(([, text]) => ({ source: MARCH, quote: BOTH, text })),
      { source: APRIL, quote: SOLD, text: SOLD },
    ];
    await brain.engine.propose({ title: "Yard", consumer: "Spring", claims });
    await brain.engine.accept("all");
    const contradictions = ["p1", "p2"].map((pair) => ({ pair, reason: "It was sold.", updates: true }));
    const model = scriptedModel(() => ({ answer: { contradictions } }));
    await brain.engine.run({ only: ["reconcile"], model });
    expect((await brain.engine.queue()).map(({ kind }) => kind)).toEqual(["question", "question"]);
    expect((await brain.engine.run({ only: ["reconcile"], model })).proposed).toBe(0);
  });

  test("gives a script both claims, and tells it of a rewording that it did not add", async () => {
    const brain = makeBrain({ [MARCH]: `${BOTH}\n` });
    for (const text of [...FACTS.map(([, fact]) => fact)])
      await brain.engine.propose({
        title: text.slice(4, 8),
        consumer: "Spring",
        claims: [{ source: MARCH, quote: BOTH, text }],
      });
    expect(await notesIn(brain)).toHaveLength(2);
    const text = "There are 9 frames in the east hive.";
    await brain.engine.propose({ title: "Yard", consumer: "Spring", claims: [{ source: MARCH, quote: BOTH, text }] });
    expect(brain.notices).toEqual([expect.stringContaining(`Left out: “${text}”`)]);
  });

  test.each([
    ["The shed has 3 shelves.", true],
    ["The shed has no shelves and a cellar.", false],
  ])("keeps what an update leaves true, if that is a part of it: %s", async (stillHolds, isKept) => {
    const MORE = "The east hive has 11 frames now.";
    const brain = makeBrain({ [MARCH]: `${BOTH}\n`, [APRIL]: `${MORE}\n` });
    const claims = [
      { source: MARCH, quote: BOTH, text: "The east hive has 9 frames, and the author's shed has 3 shelves." },
      { source: APRIL, quote: MORE, text: MORE },
    ];
    await brain.engine.propose({ title: "Yard", consumer: "Spring", claims });
    await brain.engine.accept("all");
    const contradictions = [{ pair: "p1", reason: "It has grown.", updates: true, stillHolds }];
    await brain.engine.run({ only: ["reconcile"], model: scriptedModel(() => ({ answer: { contradictions } })) });
    await brain.engine.choose((await brain.engine.queue())[0].id, 0);
    await brain.engine.accept("all");
    expect(brain.read("knowledge/yard.md")).toContain("Superseded");
    const [best] = await brain.engine.recall("shed shelves");
    expect(best.text === stillHolds).toBe(isKept);
  });
});
