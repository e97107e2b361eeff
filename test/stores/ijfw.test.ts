import { createHash } from "node:crypto";
import { symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { storesOfProject } from "../../src/brain/layouts/project-stores";
import { rivalsIn } from "../support/answers";
import { brainAt, exampleBrain, makeBrain, scratchFolder } from "../support/brain";
import { cli } from "../support/cli";
import { acceptAll, answer, answering, inEveryRotation, memory, roundTrip, titles } from "./support";

const JOURNAL = ".ijfw/memory/project-journal.md";
const KNOWLEDGE = ".ijfw/memory/knowledge.md";
const RULE = "Build indexes concurrently in migrations so that the recipes table stays writable";
const numberOf = (prompt, words) => Number(new RegExp(`^(\\d+)\\. .*${words}`, "m").exec(prompt)?.[1] ?? 0);
const patterns = ({ prompt }) => [
  {
    entries: ["locked", "concurrently", "of its own", "no lock"].map((words) => numberOf(prompt, words)),
    rule: { entry: numberOf(prompt, "concurrently"), text: RULE },
    why: { entry: numberOf(prompt, "locked"), text: "A migration locked the recipes table for minutes." },
    how: { entry: numberOf(prompt, "of its own"), text: "Put each concurrent index in a migration of its own." },
  },
];
const contradictions = ({ prompt }) =>
  rivalsIn({ prompt }).flatMap(({ pair, text }) =>
    text.includes("object store") ? [{ pair, reason: "Two places for photos." }] : [],
  );
const line = (time, text, tags = "") => `- [${time}:00Z] **observation**${tags && ` [${tags}]`}: ${text}\n`;
const block = (day, text, tags = "misc", more = "") =>
  `---\ntype: decision\nsummary: ${text.slice(0, 80)}\nstored: ${day}T10:00:00Z\ntags: [${tags}]\n${more}---\n${text}\n`;

test("a cycle promotes, merges, archives and supersedes; repeats nothing; and is undone", async () => {
  const brain = exampleBrain("ijfw");
  const journal = brain.read(JOURNAL).split("\n");
  await roundTrip(brain, answering({ patterns, contradictions }), async () => {
    await answer(brain, /Which holds/, /^Keep/);
    const knowledge = brain.read(KNOWLEDGE);
    expect(knowledge).toMatch(
      new RegExp(
        `\n---\ntype: pattern\nsummary: ${RULE}\nstored: 2026-12-2\\dT[\\d:.]+Z\ntags: \\[migrations\\]\n---\n${RULE}\nSource: project-journal \\(2026-12-0\\d\\)\n> ${RULE}\n\n\\*\\*Why:\\*\\* A migration locked.*\nSource.*\n> .*\n\n\\*\\*How to apply:\\*\\* Put each`,
      ),
    );
    expect(knowledge).toMatch(
      /tags: \[photos\]\nsuperseded: true\nsuperseded_by_date: 2026-12-1\d\n---\nStore recipe photos on the local disk.\n\n.*\n\n\*\*Superseded:\*\* .*object store/,
    );
    expect(knowledge.match(/stored: 2026-(09-21|11-02).*/g)).toEqual(["stored: 2026-11-02T10:00:00.000Z"]);
    expect(knowledge).toContain("convert for display.\n\n**Why:** Cups differ");
    expect(brain.read(".ijfw/sessions/archive/knowledge-archive.md")).toContain("stored: 2026-09-21");
    expect(brain.read(".ijfw/sessions/archive/journal-2026-10.md")).toBe(
      ["# journal-2026-10", ...journal.slice(2, 5), ""].join("\n"),
    );
    expect(brain.read(JOURNAL)).toBe([...journal.slice(0, 2), ...journal.slice(7)].join("\n"));
  });
});

test("its proposals apply in any order, and after the journal has grown", async () => {
  const brain = exampleBrain("ijfw");
  await brain.engine.run({ model: answering({ patterns }) });
  brain.edit(JOURNAL, (text) => text + line("2026-12-25T09:00", "Renamed the settings page"));
  await inEveryRotation(brain);
});

describe("promotion", () => {
  const said = [
    "The cache must be flushed after a deploy",
    "Flushed the cache after the deploy again",
    "Stale cache after deploy, so flushed it",
  ];
  const asked = async (times, between = "", files = {}, options = {}) => {
    const journal = said
      .slice(0, times.length)
      .map((text, at) => line(`2026-12-${times[at]}`, text) + between.replace("$", times[at]));
    const model = answering();
    await makeBrain({ [JOURNAL]: journal.join(""), ...files }, options).engine.run({ model, mode: "nap" });
    return model.requests.length;
  };
  const DAYS = ["01T09:00", "02T09:00", "03T09:00"];
  const END = "- [2026-12-$:30Z] session-end: #1\n";

  test("takes three entries over two sessions, tagged or not", async () => {
    expect(await asked(DAYS)).toBe(1);
    expect(await asked(DAYS.slice(1))).toBe(0);
    expect(await asked(["01T09:00", "01T10:00", "01T11:00"])).toBe(0);
    expect(await asked(["01T09:00", "01T10:00", "01T11:00"], END)).toBe(1);
  });

  test("a marker after every reply does not make sessions", async () => {
    expect(await asked(["01T09:00", "01T09:02", "01T09:04"], END)).toBe(0);
  });

  test("leaves out what the knowledge file or the mirror holds", async () => {
    expect(await asked(DAYS, "", { [KNOWLEDGE]: block("2026-11-01", said[0]) })).toBe(0);
    expect(await asked(DAYS, "", {}, { connections: { mirror: scratchFolder(memory("cache", said[0])) } })).toBe(0);
  });

  test("self-ingestion: a consolidator's entries and the archive are no episodes", async () => {
    const days = said.map((text, at) => line(`2026-12-0${at + 1}T09:00`, text)).join("");
    const model = answering();
    const files = {
      [JOURNAL]: days.replaceAll("observation", "consolidation"),
      ".ijfw/sessions/archive/journal-2026-12.md": days,
    };
    await makeBrain(files).engine.run({ model });
    expect(model.requests).toEqual([]);
  });

  test("drops an invented detail, and a pattern that one entry bears out", async () => {
    const wrong = (request) => {
      const [good] = patterns(request);
      return [
        { ...good, rule: { ...good.rule, text: `${RULE} within 30 seconds` } },
        { ...good, entries: [] },
      ];
    };
    const report = await exampleBrain("ijfw").engine.run({
      model: answering({ patterns: wrong }),
      only: ["consolidate"],
    });
    expect(report.proposed).toBe(0);
    expect(report.leftOut.map(({ reason }) => reason)).toEqual([
      expect.stringContaining("30"),
      "too few entries or sessions bear it out",
    ]);
  });

  test("old entries that await a model, or were promoted, stay in the journal", async () => {
    const brain = exampleBrain("ijfw", { now: () => new Date("2027-06-01T12:00:00") });
    for (const model of [undefined, answering({ patterns })]) {
      await brain.engine.run({ model });
      await acceptAll(brain);
    }
    expect(brain.read(JOURNAL).match(/(?<=\*\* \[)\w+/g)).toEqual(Array(4).fill("migrations"));
  });
});

describe("pruning", () => {
  test("the last 30 days stay, a secret is not copied, and a journal's text cannot be edited", async () => {
    const kept =
      line("2026-11-25T12:00", "Thirty days old") +
      line("2026-11-01T12:00", "export API_KEY=sk-ant-api03-abcdefghijklmnopqrstuvwxyz0123456789");
    const brain = makeBrain({
      [JOURNAL]: `${line("2026-11-24T12:00", "One day older")}  and its second line\n${kept}`,
      ".gitignore": ".ijfw/\n",
    });
    await brain.engine.run();
    const [{ id }] = await brain.engine.queue();
    await expect(brain.engine.edit(id, JOURNAL, kept.replace("Thirty", "Forty"))).rejects.toThrow(/never edited/);
    await acceptAll(brain);
    expect(brain.read(JOURNAL)).toBe(kept);
    expect(brain.read(".ijfw/sessions/archive/journal-2026-11.md")).toContain("One day older\n  and its second line\n");
  });

  test("near-identical entries that differ are never merged unasked", async () => {
    const about = (words) => `The nightly backup job copies customer invoices and product photos ${words}`;
    const pair = async (a, b) => {
      const brain = makeBrain({ [KNOWLEDGE]: block("2026-01-01", about(a)) + block("2026-02-01", about(b)) });
      await brain.engine.run();
      return (await brain.engine.queue()).map(({ kind }) => kind);
    };
    expect(await pair("to Dublin.", "to  dublin")).toEqual(["merge"]);
    for (const [a, b] of [
      ["to Dublin", "to Dublin, encrypted"],
      ["to Dublin", "to Paris"],
      ["at 2", "at 3"],
      ["to Dublin", "not to Dublin"],
      ["to Dublin", "from Dublin"],
      ["from Paris to Dublin", "from Dublin to Paris"],
      ["if size < 5", "if size > 5"],
    ])
      expect(await pair(a, b)).toEqual(["question"]);
  });

  test.each([
    ["Prefer Postgres over Redis for the session store.", "Prefer Redis over Postgres for the session store."],
    ["Cache images on the edge server for all users except admins.", "Cache images on the edge server for all users."],
  ])("the question shows both texts and dates, and no reason changes sides: %s", async (older, newer) => {
    const brain = makeBrain({
      [KNOWLEDGE]: `${block("2026-10-05", older)}\n**Why:** It was safer.\n${block("2026-10-09", newer)}`,
    });
    await brain.engine.run();
    const [{ reason }] = await brain.engine.queue();
    expect(reason).toContain(`“${newer}” (2026-10-09) is much like “${older}” (2026-10-05)`);
    await answer(brain, /Which should stay/, /newer/);
    expect(brain.read(KNOWLEDGE)).toBe(block("2026-10-09", newer));
  });

  test("over its budget the oldest cluster is archived; within it, age moves nothing", async () => {
    const long = (word) =>
      Array.from({ length: 300 }, (_, at) => word + `${at}`.replace(/\d/g, (digit) => "bcdfghjkmp"[digit])).join(" ");
    const text = [
      ["2020-01-01", "a", "db"],
      ["2020-02-01", "b", "ui"],
      ["2020-03-01", "c", "ui"],
      ["2026-12-01", "d", "db"],
    ]
      .map(([day, word, tag]) => block(day, long(`${word}note`), tag))
      .join("");
    expect((await makeBrain({ [KNOWLEDGE]: text }, { settings: { entryTokens: 9000 } }).engine.run()).proposed).toBe(0);
    const brain = makeBrain({ [KNOWLEDGE]: text });
    await brain.engine.run();
    await acceptAll(brain);
    expect(brain.read(KNOWLEDGE).match(/(?<=tags: \[)\w+/g)).toEqual(["db", "db"]);
    expect(brain.read(".ijfw/sessions/archive/knowledge-archive.md")).toContain(long("cnote"));
  });
});

describe("the global store", () => {
  const namespaceOf = (root) => createHash("sha256").update(root).digest("hex").slice(0, 12);

  test("is neither read nor written without a grant, whatever the brain's config says", async () => {
    const home = makeBrain({ ".ijfw/memory/global-knowledge.md": "Concurrent index migrations lock zebras.\n" });
    const brain = exampleBrain("ijfw");
    brain.write(".sleep-cycle/config.json", JSON.stringify({ globalStore: join(home.root, ".ijfw/memory") }));
    const before = home.snapshot();
    const env = { HOME: home.root, USERPROFILE: home.root };
    expect((await cli(brain.root, ["run", "--json"], { env })).stdout).toContain("has not been granted");
    await cli(brain.root, ["accept", "--all"], { env });
    expect(home.snapshot()).toEqual(before);

    const granted = { env: { ...env, SLEEP_CYCLE_GLOBAL_STORE: join(home.root, ".ijfw/memory") } };
    await cli(brain.root, ["run"], granted);
    expect((await cli(brain.root, ["accept", "--all"], { env })).stdout + home.has(".ijfw/memory/global")).toMatch(
      /false$/,
    );
    await cli(brain.root, ["accept", "--all", "--global-store", join(home.root, ".ijfw/memory")], { env });
    expect(home.read(".ijfw/memory/global/lessons.md")).toBe(
      `<!-- ijfw-schema: v1 -->\n# lessons\n[ns:${namespaceOf(brain.root)}] Pin the time zone in tests that format dates. (Source: ${KNOWLEDGE})\n`,
    );
    expect((await cli(brain.root, ["run", "--json"], granted)).json.proposed).toBe(0);
    await cli(brain.root, ["undo", "--all"], granted);
    expect(home.snapshot()).toEqual(before);
  });

  test("takes a pattern of three projects, shows a model no other namespace, and sits out a nap", async () => {
    const text = "Never commit generated lock files by hand";
    const global = makeBrain({ "global/stack.md": `[ns:aaaaaaaaaaaa] ${text}, said Zebra\n` });
    const other = scratchFolder({ [KNOWLEDGE]: block("2026-01-01", text) });
    const brain = makeBrain({ [KNOWLEDGE]: block("2026-01-01", text) }, { connections: { globalStore: global.root } });
    const model = answering({ filed: () => [{ entry: 1, facet: "anti-patterns" }] });
    expect((await brain.engine.run({ model })).proposed).toBe(0);
    const engine = brain.open({ connections: { globalStore: global.root, repositories: [other] } });
    expect((await engine.run({ model, mode: "nap" })).proposed).toBe(0);
    await engine.run({ model });
    await acceptAll(brain);
    expect(global.read("global/anti-patterns.md")).toContain(`] ${text}`);
    expect(JSON.stringify(model.requests)).not.toContain("Zebra");
  });

  test("with no model the facet is asked", async () => {
    const global = makeBrain();
    const marked = block("2026-01-01", "Prefer short commit subjects", "git", "globalize: true\n");
    const brain = makeBrain({ [KNOWLEDGE]: marked }, { connections: { globalStore: global.root } });
    await brain.engine.run();
    await answer(brain, /Where in the global store/, /preferences/);
    expect(global.read("global/preferences.md")).toContain("Prefer short commit subjects");
  });

  test.skipIf(process.platform === "win32")("a link that leads out of it is not followed", async () => {
    const [global, elsewhere] = [makeBrain(), makeBrain()];
    const brain = exampleBrain("ijfw", { connections: { globalStore: global.root } });
    await brain.engine.run({ only: ["consolidate"] });
    expect(await titles(brain)).toEqual([expect.stringContaining("global lessons")]);
    symlinkSync(elsewhere.root, join(global.root, "global"));
    expect((await brain.engine.accept("all"))[0].reason).toMatch(/symbolic link/);
    expect(elsewhere.snapshot()).toEqual({});
  });
});

test("the flag makes one cycle due each time that it is raised, and is never edited", async () => {
  const brain = exampleBrain("ijfw", { settings: { minSessions: 99 } });
  const ran = async () => (await brain.engine.run({ ifDue: true })).ran;
  expect([await ran(), await ran()]).toEqual([true, false]);
  expect(brain.read(".ijfw/.startup-flags")).toBe("IJFW_NEEDS_CONSOLIDATE=1\n");
  brain.edit(JOURNAL, (text) => `${text}- [2026-12-24T10:30:00Z] session-end: #10\n`);
  expect(await ran()).toBe(false);
  utimesSync(join(brain.root, ".ijfw/.startup-flags"), 1000, 1000);
  expect([await ran(), await ran()]).toEqual([true, false]);
});

test("the visible store is written, and both journals are read", async () => {
  const old = (text) => line("2026-01-05T12:00", text);
  const brain = makeBrain({
    ".ijfw/.layout-version": "2\n",
    [JOURNAL]: old("From the hook"),
    "ijfw/memory/project-journal.md": old("From the server"),
    "docs/a.md": "# A\n",
  });
  expect((await brain.engine.health()).figures.notes).toBe(2);
  await brain.engine.run();
  await acceptAll(brain);
  expect(brain.read("ijfw/sessions/archive/journal-2026-01.md")).toMatch(/From the server\n.*From the hook\n$/);
});

test("a project's stores are listed, and each is detected when opened", async () => {
  const project = exampleBrain("ijfw");
  project.write(".git/HEAD", "");
  const worktree = scratchFolder({ ".git": `gitdir: ${join(project.root, ".git/worktrees/w")}\n` });
  const encoded = project.root.replace(/[^a-zA-Z0-9]/g, "-");
  const home = scratchFolder({
    [`.claude/projects/${encoded}/memory/MEMORY.md`]: "",
    ".openclaw/workspace/SOUL.md": "",
    ".openclaw/workspace/AGENTS.md": "",
  });
  const stores = storesOfProject({ workspace: project.root, home, env: {} });
  const layouts = await Promise.all(stores.map(async ({ folder }) => (await brainAt(folder).engine.health()).layout));
  expect(layouts).toEqual(["claude-memory", "ijfw", "openclaw"]);
  expect(storesOfProject({ workspace: worktree, home, env: {} })[0]).toEqual(stores[0]);
  expect(storesOfProject({ workspace: worktree, home: scratchFolder(), env: {} })).toEqual([]);
});

test("QA sees a pattern's quotations, and not the unrelated entries beside them", async () => {
  const model = answering({ patterns });
  await exampleBrain("ijfw").engine.run({ model });
  const { prompt } = model.requests.find((request) => request.system.startsWith("You check claims"));
  expect(prompt).toContain(RULE);
  expect(prompt).not.toContain("by aisle");
});

test("what a private knowledge file has archived stays private", async () => {
  const journal = ["01", "02", "03"].map((day) =>
    line(`2026-12-${day}T09:00`, `Flushed the cache on day ${day}`, "cache"),
  );
  const files = {
    [JOURNAL]: journal.join(""),
    [KNOWLEDGE]: block("2026-11-01", "Store every quantity in grams."),
    ".ijfw/sessions/archive/knowledge-archive.md": block("2026-01-01", "The cache belongs to Zebra."),
  };
  const prompts = async (settings) => {
    const model = answering();
    await makeBrain(files, { settings }).engine.run({ model, mode: "nap" });
    return model.requests.map(({ prompt }) => prompt.includes("Zebra"));
  };
  expect(await prompts({})).toEqual([true]);
  expect(await prompts({ private: ["knowledge.md"] })).toEqual([false]);
});

test("a folder of notes that holds a store is told that only the store is read", async () => {
  const files = { [KNOWLEDGE]: "", "a.md": "", "b.md": "", "notes/c.md": "" };
  const remarks = async (more, settings = {}) =>
    (await makeBrain({ ...files, ...more }, { settings }).engine.run({ only: ["health"] })).phases[0].remarks;
  expect(await remarks({})).toEqual([expect.stringMatching(/Only IJFW's store is read.*"plain"/)]);
  expect(await remarks({}, { layout: "ijfw" })).toEqual([]);
  expect(await remarks({ "package.json": "{}" })).toEqual([]);
  const { root } = makeBrain(files);
  expect(await cli(root, ["health", "--global-store", root])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Only IJFW's store is read"),
  });
});

test("a deep cycle says once that the store is over its budget", async () => {
  const brain = makeBrain({ [KNOWLEDGE]: block("2026-11-01", "Store grams.") }, { settings: { entryTokens: 1 } });
  expect((await brain.engine.run({ only: ["prune"], mode: "deep" })).phases[0].remarks).toHaveLength(1);
});
