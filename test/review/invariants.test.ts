// One group for each invariant in docs/architecture.md. Crashes are in faults.test.ts.
import { chmodSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hashOf } from "../../src/base/hash";
import { emptyAnswer } from "../support/answers";
import { daily, exampleBrain, makeBrain, note, scratchFolder, TODAY, task } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";

const CORE = { only: ["consolidate", "dedupe", "refile", "maintain"] };
const DAY = "daily/20260302-daily.md";
const FLAT = "tasks/flat.md";
const QUOTE = "The kiln needs nine hours to cool.";
const kiln = () => ({
  ...daily("2026-03-02", `${QUOTE}\n\n- Decision: glaze only on Tuesdays`),
  ...task("epic", "Kiln repair", { type: "epic", project: "studio" }),
  ...task("flat", "Kiln repair: order bricks", {}, "Forty bricks."),
});
const claiming = () =>
  scriptedModel((request) => ({
    answer: request.prompt.includes(`<source id="${DAY}"`)
      ? {
          claims: [
            { source: DAY, quote: QUOTE, text: QUOTE, topic: "Kiln cooling", consumer: "Firing days", inferred: false },
          ],
        }
      : emptyAnswer(request),
  }));

async function afterRun(files = kiln(), options = {}) {
  const brain = makeBrain(files);
  await brain.engine.run({ ...CORE, ...options });
  const queue = await brain.engine.queue();
  return { brain, id: (kind) => queue.find((item) => item.kind === kind).id };
}

/** Writes a queue file by hand, as a script or a cloned repository might. */
function plant(brain, id, change) {
  const empty = { title: id, reason: "", phase: "", cycle: "", basis: {} };
  const lists = Object.fromEntries(
    ["evidence", "targets", "holds", "requires", "choices", "flags", "dropped", "edits"].map((key) => [key, []]),
  );
  brain.write(
    `.sleep-cycle/local/queue/${id}.json`,
    JSON.stringify({ version: 1, id, kind: id.split("-")[0], ...empty, ...lists, ...change }),
  );
}

async function refusal(brain, operations, more = {}) {
  const before = brain.snapshot();
  plant(brain, "link-00000000", { operations, ...more });
  const [outcome] = await brain.engine.accept(["link-00000000"]);
  expect(outcome.status).toBe("refused");
  expect(brain.snapshot()).toEqual(before);
  return outcome.reason;
}

describe("1. nothing is written before it is accepted", () => {
  test("reading and a dry run write nothing at all, and a cycle only its state", async () => {
    const brain = exampleBrain();
    const before = brain.snapshot({ state: true });
    const { engine } = brain;
    await Promise.all([
      engine.health(),
      engine.search("logger"),
      engine.queue(),
      engine.candidates(),
      engine.accept("all"),
      engine.undo("all"),
    ]);
    expect((await engine.run({ dryRun: true })).proposed).toBeGreaterThan(0);
    expect(brain.snapshot({ state: true })).toEqual(before);
    await engine.run();
    expect(brain.snapshot()).toEqual(before);
  });

  test("git is offered no state that quotes a source", async () => {
    const { brain } = await afterRun(kiln(), { model: claiming() });
    await brain.engine.accept("all");
    brain.git(["init"]);
    const shared = brain.git(["ls-files", "--others", "--exclude-standard", ".sleep-cycle"]).trim().split("\n");
    expect(shared.some((path) => path.includes("decisions/"))).toBe(true);
    expect(shared.filter((path) => /nine hours|order bricks/.test(brain.read(path)))).toEqual([]);
  });
});

describe("2. what was shown is what is written", () => {
  test("a BOM, CRLF, comments, quoting and the file's mode stay", async () => {
    const text =
      "\uFEFF---\r\n# mine\r\ntitle:   'Kiln repair: order bricks'  # 🔥\r\ntags: [ a,b ]\r\n---\r\nBody\nmixed";
    const { brain, id } = await afterRun({ ...kiln(), [FLAT]: text });
    chmodSync(join(brain.root, FLAT), 0o640);
    const mode = statSync(join(brain.root, FLAT)).mode;
    const { changes } = await brain.engine.show(id("reparent"));
    await brain.engine.accept([id("reparent")]);
    expect(brain.read(FLAT)).toBe(text.replace("]\r\n", "]\r\nparent: epic\r\n"));
    expect(brain.read(FLAT)).toBe(changes[0].after);
    expect(statSync(join(brain.root, FLAT)).mode).toBe(mode);
  });

  test("a revision that was not shown, and a file with unsaved changes, are refused", async () => {
    const { brain, id } = await afterRun();
    const ids = [id("reparent")];
    const { revision } = await brain.engine.show(ids[0]);
    expect(await brain.engine.accept(ids, { unsaved: [FLAT] })).toMatchObject([
      { status: "refused", reason: expect.stringContaining("unsaved") },
    ]);
    brain.edit(FLAT, (text) => `${text}More.\n`);
    expect(await brain.engine.accept(ids, { revisions: { [ids[0]]: revision } })).toMatchObject([
      { status: "refused" },
    ]);
    expect(brain.read(FLAT)).not.toContain("parent");
  });

  test.each([
    ["invalid YAML", '---\ndescription: "abc "def" ghi"\n---\n', "Invalid YAML"],
    ["Latin-1", Buffer.from("---\ntitle: Café\n---\n", "latin1"), "not UTF-8"],
    ["a value that another key shares", "---\nparent: &p x\nother: *p\n---\n", "without disturbing"],
  ])("an edit to a note with %s is refused", async (_name, content, cause) => {
    const was = content.includes("&p") ? ["x"] : [];
    expect(
      await refusal(makeBrain({ "a.md": content }), [
        { op: "set", path: "a.md", key: "parent", value: null, was },
        { op: "list", path: "a.md", key: "tags", add: ["t"], remove: [] },
      ]),
    ).toContain(cause);
  });
});

describe("3. every claim quotes its source", () => {
  test("a proposal is outdated once its quotation is gone, and the next cycle makes it afresh", async () => {
    const { brain, id } = await afterRun();
    brain.edit(DAY, (text) => text.replace("Tuesdays", "Fridays"));
    expect(await brain.engine.accept([id("note")])).toMatchObject([
      { status: "refused", reason: expect.stringContaining("no longer says") },
    ]);
    await brain.engine.run(CORE);
    expect((await brain.engine.queue()).filter(({ kind }) => kind === "note")).toMatchObject([
      { evidence: [{ quote: "Decision: glaze only on Fridays" }] },
    ]);
  });

  test("a queue file cannot invent a quotation", async () => {
    const evidence = [{ source: DAY, origin: "transcript", quote: "Never said at all", start: 0 }];
    expect(await refusal(makeBrain(kiln()), [{ op: "create", path: "new.md", text: "x" }], { evidence })).toContain(
      "no longer says",
    );
  });

  test("what the person types is exempt, and survives an unrelated edit", async () => {
    const { brain, id } = await afterRun();
    const [{ path, after }] = (await brain.engine.show(id("note"))).changes;
    expect((await brain.engine.edit(id("note"), path, `${after}\nMy own words.\n`)).item.edited).toBe(true);
    await brain.engine.accept([id("note")]);
    expect(brain.read(path)).toBe(`${after}\nMy own words.\n`);
  });
});

describe("4. an episode's body is never edited", () => {
  test.each([DAY, FLAT])("not in %s", async (path) => {
    const brain = makeBrain(kiln());
    expect(await refusal(brain, [{ op: "append", path, text: "More\n" }])).toContain("never edited");
    expect(await refusal(brain, [{ op: "delete", path, hash: hashOf(brain.read(path)) }])).toContain("never edited");
  });

  test.each([
    ["academicops", `${QUOTE}\n`, `---\nconsolidated: ${TODAY}\n---\n${QUOTE}\n`],
    ["obsidian", `${QUOTE}\n`, `${QUOTE}\n`],
    ["obsidian", `---\na: b\n---\n${QUOTE}`, `---\na: b\nconsolidated: ${TODAY}\n---\n${QUOTE}`],
    ["academicops", `---\na: b: c\n---\n${QUOTE}`, `---\na: b: c\n---\n${QUOTE}`],
    ["logseq", `tags:: kiln\n\n- ${QUOTE}`, `tags:: kiln\nconsolidated:: ${TODAY}\n\n- ${QUOTE}`],
  ])("a model's note stamps a source in %s only where it can: %j", async (layout, before, after) => {
    const brain = makeBrain({ [DAY]: before }, { settings: { layout } });
    const model = claiming();
    await brain.engine.run({ only: ["consolidate"], model });
    await brain.engine.accept("all");
    expect(brain.read(DAY)).toBe(after);
    model.requests.length = 0;
    await brain.engine.run({ only: ["consolidate"], model });
    expect(model.requests).toEqual([]);
  });
});

describe("5. nothing is lost", () => {
  const files = {
    "a.md": "Shared line\n- [ ] my own checklist\n",
    "b.md": "Shared line\n",
    "c.md": note({ aliases: ["nick"] }, "[[b]] [[nick]]"),
  };
  const removal = (path) => ({ op: "delete", path, hash: hashOf(files[path]) });

  test("a removal must account for every line", async () => {
    expect(
      await refusal(makeBrain(files), [removal("a.md"), { op: "append", path: "b.md", text: "Else\n" }]),
    ).toContain("my own checklist");
  });

  test("no link that resolved may break, or be taken by a new note", async () => {
    expect(await refusal(makeBrain(files), [removal("b.md")], { losses: ["Shared line"] })).toContain(
      'break the link to "b"',
    );
    expect(await refusal(makeBrain(files), [{ op: "create", path: "nick.md", text: "x" }])).toContain("away from c.md");
  });

  test("no parent cycle may be made", async () => {
    const brain = makeBrain({ ...task("a", "A"), ...task("b", "B", { parent: "a" }) });
    expect(await refusal(brain, [{ op: "set", path: "tasks/a.md", key: "parent", value: "b", was: [] }])).toContain(
      "its own ancestor",
    );
  });
});

describe("6. writes stay inside the brain", () => {
  test.each([
    "../out.md",
    "/tmp/out.md",
    "a/../../out.md",
    "a\\..\\out.md",
    ".git/x.md",
    ".obsidian/x.md",
    ".sleep-cycle/x.md",
    "run.sh",
  ])("not at %s", async (path) => {
    expect(await refusal(makeBrain(kiln()), [{ op: "create", path, text: "x" }])).toContain(path);
  });

  test.skipIf(process.platform === "win32")("nor through a symbolic link", async () => {
    const outside = scratchFolder();
    const brain = makeBrain({ ...kiln(), ".git/config": "" });
    symlinkSync(outside, join(brain.root, "knowledge"));
    symlinkSync(".git", join(brain.root, "inner"));
    symlinkSync(join(outside, "new.md"), join(brain.root, "dangling.md"));
    for (const path of ["knowledge/x.md", "inner/x.md", "dangling.md"])
      await refusal(brain, [{ op: "create", path, text: "x" }]);
    const report = await brain.engine.run({ only: ["consolidate"] });
    expect(report.phases[0].remarks.join()).toContain("leads outside the brain");
    expect(readdirSync(outside)).toEqual([]);
  });

  test.skipIf(process.platform === "win32")("and a linked queue file is not read", async () => {
    const { brain, id } = await afterRun();
    const name = `.sleep-cycle/local/queue/${id("note")}.json`;
    const outside = scratchFolder({ "moved.json": brain.read(name) });
    brain.remove(name);
    symlinkSync(join(outside, "moved.json"), join(brain.root, name));
    await expect(brain.engine.queue()).rejects.toThrow("leads outside the brain");
  });

  test("nor by way of a planted journal", async () => {
    const brain = makeBrain({
      ".git/config": "safe",
      ".sleep-cycle/local/transaction.json": JSON.stringify({
        version: 1,
        writes: [{ path: ".git/config", before: "evil", after: "safe" }],
      }),
    });
    await brain.engine.queue();
    expect(brain.read(".git/config")).toBe("safe");
    expect(brain.notices.join()).toContain("set aside");
  });
});

describe("7. a proposal can be undone", () => {
  test("to the same bytes and folders, and it returns to the queue", async () => {
    const brain = exampleBrain();
    const before = brain.snapshot();
    await brain.engine.run();
    const queue = await brain.engine.queue();
    await brain.engine.accept("all");
    expect(brain.snapshot()).not.toEqual(before);
    await brain.engine.undo("all");
    expect(brain.snapshot()).toEqual(before);
    expect(await brain.engine.queue()).toEqual(queue);
  });

  test("keeping a later edit, even to the next line", async () => {
    const { brain, id } = await afterRun();
    await brain.engine.accept([id("reparent")]);
    brain.edit(FLAT, (text) => text.replace("parent: epic\n", "parent: epic\ndue: 2027-01-01\n"));
    await brain.engine.undo("last");
    expect(brain.read(FLAT)).toBe(kiln()[FLAT].replace("\n---", "\ndue: 2027-01-01\n---"));
  });

  test("but not over an edit to the same line; which holds back nothing else of its cycle", async () => {
    const { brain } = await afterRun();
    const before = brain.snapshot();
    await brain.engine.accept("all");
    brain.edit(FLAT, (text) => text.replace("parent: epic", "parent: other"));
    const edited = brain.read(FLAT);
    const [{ cycle }] = await brain.engine.history();
    expect((await brain.engine.undo({ cycle })).filter(({ status }) => status !== "undone")).toMatchObject([
      { status: "refused", reason: expect.stringContaining("same lines") },
    ]);
    expect(brain.snapshot()).toEqual({ ...before, [FLAT]: edited });
  });
});

describe("8. the queue stays valid", () => {
  test("a proposal is rendered again after an unrelated edit, and outdated by a conflicting one", async () => {
    const { brain, id } = await afterRun();
    brain.edit(FLAT, (text) => text.replace("Forty", "Fifty").replace("status: ready", "status: blocked"));
    expect((await brain.engine.show(id("reparent"))).changes[0].after).toMatch(/blocked.*parent: epic.*Fifty/s);
    brain.edit(FLAT, (text) => text.replace("status:", "parent: other\nstatus:"));
    expect((await brain.engine.show(id("reparent"))).item.outdated).toBe(
      `"parent" in ${FLAT} has changed from nothing to "other"`,
    );
  });

  test("what a proposal requires is shown and applied with it; rejecting that outdates it", async () => {
    const brain = makeBrain(kiln());
    plant(brain, "link-0000000a", { operations: [{ op: "create", path: "a.md", text: "A\n" }] });
    plant(brain, "link-0000000b", {
      operations: [{ op: "append", path: "a.md", text: "B\n" }],
      requires: ["link-0000000a"],
    });
    expect((await brain.engine.show("link-0000000b")).changes).toEqual([
      { path: "a.md", before: undefined, after: "A\nB\n" },
    ]);
    expect(await brain.engine.accept(["link-0000000b"])).toMatchObject([
      { id: "link-0000000a" },
      { id: "link-0000000b" },
    ]);
    expect(await brain.engine.undo({ ids: ["link-0000000a"] })).toMatchObject([{ status: "refused" }]);
    await brain.engine.undo("all");
    await brain.engine.reject(["link-0000000a"]);
    expect(await brain.engine.queue()).toMatchObject([{ outdated: expect.stringContaining("not accepted") }]);
  });

  test("a damaged file is set aside, and a newer format is refused untouched", async () => {
    const { brain, id } = await afterRun();
    brain.write(`.sleep-cycle/local/queue/${id("note")}.json`, "{ half");
    expect((await brain.engine.queue()).map((item) => item.id)).toEqual([id("reparent")]);
    expect(brain.notices).toEqual([expect.stringMatching(/note-.* is damaged .* set aside/)]);
    brain.edit(`.sleep-cycle/local/queue/${id("reparent")}.json`, (text) =>
      text.replace('"version": 1', '"version": 99'),
    );
    const before = brain.snapshot({ state: true });
    await expect(brain.engine.run()).rejects.toThrow("version 99");
    await expect(brain.engine.accept("all")).rejects.toThrow("version 99");
    expect(brain.snapshot({ state: true })).toEqual(before);
  });
});

describe("9. a second run repeats nothing", () => {
  test("whether its proposals are pending or accepted", async () => {
    const { brain } = await afterRun();
    const queue = await brain.engine.queue();
    expect((await brain.engine.run(CORE)).proposed).toBe(0);
    expect(await brain.engine.queue()).toEqual(queue);
    await brain.engine.accept("all");
    expect((await brain.engine.run(CORE)).proposed).toBe(0);
  });

  test("a rejection sticks, on a fresh clone too, until the words that it quoted change", async () => {
    const { brain, id } = await afterRun();
    await brain.engine.reject([id("note"), id("reparent")], "trivial");
    brain.remove(".sleep-cycle/local");
    brain.edit(DAY, (text) => text.replace("type: daily", "type: daily\nmood: fine"));
    await brain.engine.run(CORE);
    expect((await brain.engine.queue()).filter(({ kind }) => kind !== "question")).toEqual([]);
    brain.edit(DAY, (text) => `${text}\nIt matters after all.\n`);
    expect((await brain.engine.run(CORE)).proposals).toEqual([]);
    brain.edit(DAY, (text) => text.replace("Decision: ", "Decision: from now on "));
    expect((await brain.engine.run(CORE)).proposals).toMatchObject([{ kind: "note" }]);
  });

  test("a fresh clone reads again a source whose proposals were never decided", async () => {
    const { brain, id } = await afterRun(kiln(), { model: claiming() });
    brain.remove(".sleep-cycle/local");
    expect((await brain.engine.run({ ...CORE, model: claiming() })).proposals.map((each) => each.id)).toContain(
      id("note"),
    );
  });

  test("a dropped claim takes its source with it, and stays away", async () => {
    const { brain, id } = await afterRun({ ...kiln(), ...daily("2026-03-03", "- Decision: fire only on Fridays") });
    const { claims } = (await brain.engine.show(id("note"))).item;
    const { changes, item } = await brain.engine.dropClaim(id("note"), claims[1].key);
    expect(item.reason).toMatch(/^1 claim from 1 source,/);
    expect(changes[0].after).toContain("maturity: seedling");
    expect(changes[0].after).not.toContain("20260303");
    expect((await brain.engine.restoreClaims(id("note"))).item).toMatchObject({ claims, dropped: 0 });
    await brain.engine.dropClaim(id("note"), claims[1].key);
    await brain.engine.accept("all");
    expect((await brain.engine.run(CORE)).proposed).toBe(0);
  });
});

describe("10. failures are visible", () => {
  test("a failed phase gives its reason, and the others still run", async () => {
    const model = scriptedModel(() => ({ status: 401, message: "The key was refused." }));
    const report = await makeBrain(kiln()).engine.run({ ...CORE, model });
    expect(report.phases[0]).toMatchObject({
      name: "consolidate",
      status: "failed",
      reason: expect.stringContaining("key was refused"),
    });
    expect(report.proposals.map(({ kind }) => kind)).toContain("reparent");
  });
});
