import { describe, expect, it } from "vitest";
import { openAgentEngine } from "../../src/engine";
import { daily, makeBrain, note, TODAY, task } from "../support/brain";

const FACT = "The ridge loggers stop recording below minus thirty degrees.";
const DAILY = "daily/20261101-daily.md";
const KEY = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const stated = (source = DAILY, quote = FACT) => ({
  title: "Logger limits",
  consumer: "winter field work",
  claims: [{ text: quote, source, quote }],
});

function setUp(files, options = {}) {
  const brain = makeBrain({ ...task("t0", "Order compost"), ...daily("2026-11-01", FACT), ...files });
  const open = () => openAgentEngine({ root: brain.root, now: () => new Date(`${TODAY}T12:00:00`), ...options });
  return { brain, open, agent: open() };
}
const paths = (page) => page.items.map((item) => item.path ?? item.source);

describe("a long-lived agent engine", () => {
  it("sees notes that were made, edited, hidden and removed since its last call", async () => {
    const { brain, agent } = setUp({ "a.md": "Pika counts." });
    const found = async () => paths(await agent.search("marmot")).sort();
    expect(await found()).toEqual([]);
    brain.write("a.md", "Marmot nest.");
    brain.write("new/b.md", "A marmot burrow.");
    brain.write("c.md", "One more marmot.");
    brain.write("d.md", "The last marmot.");
    expect(await found()).toEqual(["a.md", "c.md", "d.md", "new/b.md"]);
    brain.write(".gitignore", "new/\n");
    expect(await found()).toEqual(["a.md", "c.md", "d.md"]);
    brain.write(".sleep-cycle/config.json", '{"private":["c.md"]}');
    expect(await found()).toEqual(["a.md", "d.md"]);
    brain.edit("a.md", (text) => note({ private: true }, text));
    brain.remove("d.md");
    expect(await found()).toEqual([]);
  });

  it("pages lists and long notes without losing anything", async () => {
    const long = Array.from({ length: 1500 }, (_, n) => `Line ${n} of a long note on voles.`).join("\n");
    const many = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`n${n}.md`, `Marmot ${n}.`]));
    const { agent } = setUp({ ...many, "long.md": long });
    const first = await agent.search("marmot", { limit: 500 });
    const second = await agent.search("marmot", { offset: first.nextOffset });
    expect([first.items.length, first.total, second.nextOffset]).toEqual([50, 60, undefined]);
    expect(new Set([...paths(first), ...paths(second)]).size).toBe(60);
    const pages = await Promise.all([1, 2, 3].map((page) => agent.read("long.md", page)));
    expect(pages.map(({ text }) => text).join("")).toBe(long);
    await expect(agent.read("long.md", 4)).rejects.toThrow("long.md has 3 pages");
  });

  it("remembers a bounded list of searches that found nothing", async () => {
    const { brain, agent } = setUp({});
    const remembered = () => JSON.parse(brain.read(".sleep-cycle/local/notebook/searches.json")).value;
    for (const query of ["loggers", "Walrus", "walrus", `yak ${KEY}`]) await agent.search(query);
    expect(remembered()).toEqual(["walrus", "yak [REDACTED]"].map((query) => ({ query, day: TODAY })));
    for (let n = 0; n < 100; n++) await agent.search(`zz${n}`);
    expect([remembered().length, remembered()[0].query]).toEqual([100, "zz0"]);
  });
});

describe("privacy", () => {
  const files = {
    ...daily("2026-11-02", "Decision: the biopsy is booked at the Oakfield clinic.", { private: true }),
    ...task("e1", "Oakfield treatment", { type: "epic", private: true }),
    ...task("t1", "Renew the permit", { parent: "e1" }),
    ...task("t2", "Renew the permit", { private: true }, "Oakfield."),
    ...task("t3", "Renew the permit"),
    ...task("t4", "Oakfield forms", { private: true, depends_on: ["t1", "t3"] }),
    "knowledge/logger-limits.md": note({ title: "Logger limits", private: true }, "Oakfield."),
  };

  it("shows nothing of a private note through any call", async () => {
    const { brain, agent } = setUp(files);
    await brain.engine.propose({ ...stated("daily/20261102-daily.md", "the biopsy is booked"), title: "Oakfield" });
    const results = [
      await agent.stats(),
      await agent.search("Oakfield permit biopsy"),
      await agent.read("t1"),
      await agent.findings("flat_tasks"),
      await agent.findings("orphan_count"),
      await agent.duplicates(),
      await agent.duplicates("t1"),
      await agent.candidates(),
      await agent.pending(),
      await agent.proposeNote(stated()),
      await agent.proposeMerge(["t1", "t3"], "One permit"),
      await agent.pending(),
    ];
    expect(JSON.stringify(results)).not.toMatch(/oakfield|biopsy|20261102|tasks\/(e1|t2|t4)|logger-limits\.md/i);
    expect(results[0].notes).toBe(4);
    expect(results[5].items.map(({ notes }) => notes.map(({ path }) => path))).toEqual([
      ["tasks/t1.md", "tasks/t3.md"],
    ]);
  });

  it("refuses a private note in the same words as a missing one", async () => {
    const { agent } = setUp(files);
    for (const call of [
      (name) => agent.read(name),
      (name) => agent.duplicates(name),
      (name) => agent.finish([name]),
      (name) => agent.proposeNote(stated(name)),
      (name) => agent.proposeMerge(["t1", name], "Same"),
      (name) => agent.proposeReparent("t3", name, "Fits"),
    ]) {
      const refusal = (name) => call(name).catch((error) => error.message.replace(name, "NAME"));
      expect(await refusal("t2")).toContain("NAME");
      expect(await refusal("t2")).toBe(await refusal("t9"));
    }
  });

  it("redacts secrets in titles, snippets, pages and refusals", async () => {
    const { agent } = setUp({ "keys.md": `# Deploy ${KEY}\n\nThe deploy token is ${KEY} for now.` });
    const refusal = await agent.proposeNote(stated("keys.md", `The deploy token is ${KEY}`)).catch(String);
    for (const result of [await agent.search("deploy"), await agent.read("keys.md"), refusal]) {
      expect(JSON.stringify(result)).toContain("[REDACTED]");
      expect(JSON.stringify(result)).not.toContain("a1B2");
    }
  });
});

describe("proposing", () => {
  it("stamps a due episode on acceptance, and not one that is unread or still being written", async () => {
    const fresh = "The valley loggers drift by two minutes a month.";
    const unread = "The spare logger leaks at the seal.";
    const { brain, agent } = setUp({ ...daily(TODAY, fresh), ...daily("2026-11-02", unread) });
    for (const path of [DAILY, "daily/20261225-daily.md"]) await agent.read(path);
    const before = brain.snapshot();
    const claims = [...stated().claims, ...stated("daily/20261225-daily.md", fresh).claims];
    claims.push(...stated("daily/20261102-daily.md", unread).claims);
    const { id } = await agent.proposeNote({ ...stated(), claims });
    expect(brain.snapshot()).toEqual(before);
    await brain.engine.accept([id]);
    expect(brain.read(DAILY)).toContain("consolidated:");
    expect(brain.read("daily/20261102-daily.md")).not.toContain("consolidated:");
    expect(brain.read("daily/20261225-daily.md")).not.toContain("consolidated:");
  });

  it("does not take a rejected quotation under another title", async () => {
    const { brain, agent } = setUp({});
    await brain.engine.reject([(await agent.proposeNote(stated())).id], "trivial");
    await expect(agent.proposeNote({ ...stated(), title: "Cold" })).rejects.toThrow(/Claim 1 .* rejected already/);
  });

  it("says what is wrong with a merge or a reparent, and keeps the queue applicable", async () => {
    const { brain, agent } = setUp({
      ...task("e1", "Field season", { type: "epic" }),
      ...task("e2", "Lab move", { type: "epic" }),
      ...task("a", "Renew the permit"),
      ...task("b", "Get the permit renewed"),
      ...task("c", "Book the bus", { parent: "e1" }),
      ...task("d", "Old job", { status: "done" }),
    });
    await expect(agent.proposeMerge(["a", "tasks/a.md"], "Same")).rejects.toThrow("two different tasks");
    await expect(agent.proposeMerge(["a", "d"], "Same")).rejects.toThrow("tasks/d.md is done");
    await expect(agent.proposeMerge(["a", DAILY], "Same")).rejects.toThrow("has the type daily");
    await expect(agent.proposeReparent("e1", "c", "Fits")).rejects.toThrow("its own ancestor");
    await expect(agent.proposeReparent("c", "e1", "Fits")).rejects.toThrow("already");
    const merge = await agent.proposeMerge(["a", "b"], "One permit");
    expect(await agent.proposeMerge(["b", "a"], "Again")).toEqual(merge);
    await expect(agent.proposeReparent("a", "e1", "Fits")).rejects.toThrow("already merges");
    await agent.proposeReparent("t0", "e1", "It is for the season");
    await expect(agent.proposeReparent("t0", "e2", "Or this")).rejects.toThrow("already merges, moves");
    expect((await brain.engine.accept("all")).map(({ status }) => status)).toEqual(["accepted", "accepted"]);
    expect(brain.read("tasks/t0.md")).toContain("parent: e1");
  });
});

describe("finishing a source", () => {
  it("takes one that held nothing off the candidates, until it is edited", async () => {
    const { brain, agent, open } = setUp({});
    await expect(agent.finish([DAILY])).rejects.toThrow(`Read ${DAILY} first`);
    await agent.read(DAILY);
    brain.edit(DAILY, (text) => `${text}More.\n`);
    await expect(agent.finish([DAILY])).rejects.toThrow("has changed");
    await agent.read(DAILY);
    await agent.finish([DAILY]);
    expect(paths(await open().candidates())).toEqual([]);
    expect(await brain.engine.candidates()).toEqual([]);
    brain.edit(DAILY, (text) => `${text}Still more.\n`);
    expect(paths(await agent.candidates())).toEqual([DAILY]);
  });

  it("needs every page, and lapses when its proposal is lost undecided", async () => {
    const { brain, agent } = setUp(daily("2026-11-01", `${FACT}\n\n${"Routine work today.\n\n".repeat(1500)}`));
    await agent.read(DAILY);
    await expect(agent.finish([DAILY])).rejects.toThrow("Read page 2");
    await agent.read(DAILY, 2);
    await agent.proposeNote(stated());
    await agent.finish([DAILY]);
    expect(paths(await agent.candidates())).toEqual([]);
    brain.remove(".sleep-cycle/local");
    expect(paths(await agent.candidates())).toEqual([DAILY]);
  });
});
