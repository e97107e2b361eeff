import { describe, expect, test } from "vitest";
import { emptyAnswer } from "../support/answers";
import { exampleBrain, makeBrain } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import {
  acceptAll,
  answer,
  answering,
  claim,
  inEveryRotation,
  memory,
  roundTrip,
  titles,
  transcriptOf,
} from "./support";

const RULE = "Never round a fare up to the next pound.";
const WHY = "The harbour office was fined for rounding fares.";
const TIDES = "The tide tables are also posted on the pier noticeboard.";
const claims = () => [
  claim("s1", RULE, "Exact fares", { kind: "feedback" }),
  claim("s1", WHY, "Exact fares", { kind: "feedback", part: "why" }),
  claim("s1", TIDES, "tide-tables", { kind: "reference" }),
  claim("s1", "Fares rise by nine per cent in May.", "Fare rise"),
];
const example = () => exampleBrain("claude-memory", { transcriptFolders: [transcriptOf(`${RULE} ${WHY}`, TIDES)] });
const lineCount = (text) => text.trimEnd().split("\n").length;

test("a cycle saves, updates, merges and indexes; repeats nothing; and is undone", async () => {
  const brain = example();
  await roundTrip(brain, answering({ claims }), () => {
    expect(brain.read("exact-fares.md")).toBe(`---
name: exact-fares
description: ${RULE}
metadata:
  type: feedback
---

${RULE}
Source: Session transcript s1 2026-03-02 (user)
> ${RULE}

**Why:** ${WHY}
Source: Session transcript s1 2026-03-02 (user)
> ${WHY}

**How to apply:** Keep it in mind for: later sessions.
`);
    expect(brain.read("tide-tables.md")).toContain(`shared folder Nautical.\n\n${TIDES}\nSource:`);
    expect(brain.has("fare-rise.md")).toBe(false);
    expect(brain.read("MEMORY.md")).toBe(`# Memory for the ferry timetable

The harbour office is the customer. Ask before changing anything that is printed.

## User
- [Background](user-background.md) — knows Go well, new to React

## Feedback
- [Local times](local-times.md) — never show UTC to passengers
- [Exact fares](exact-fares.md) — ${RULE}

## Project
- [Print freeze](print-freeze.md) — no layout changes for now

## Reference
- [Tide tables](tide-tables.md) — Where the tide tables are published
`);
  });
});

test("the index changes with its file, in any order", async () => {
  const brain = example();
  await brain.engine.run({ model: answering({ claims }) });
  const queue = await brain.engine.queue();
  const { changes } = await brain.engine.show(queue.find(({ title }) => title.includes("Exact fares")).id);
  expect(changes.map(({ path }) => path)).toEqual(["exact-fares.md", "MEMORY.md"]);
  await inEveryRotation(brain);
});

test("a nap only consolidates, prunes and indexes, and task phases never run", async () => {
  const ran = async (mode) =>
    (await example().engine.run({ mode, model: answering() })).phases.flatMap(({ name, status }) =>
      status === "skipped" ? [] : [name],
    );
  expect(await ran("nap")).toEqual(["health", "prune", "index", "sync"]);
  expect((await ran("full")).filter((name) => /dedupe|stale|misfiled|sweep|refile|maintain/.test(name))).toEqual([]);
});

test("an index in prose, with a BOM and CRLF, gains one line and keeps the rest", async () => {
  const index = "\uFEFF# Notes\r\n\r\nDeploys are in deploys.md, and see [[later]].\r\n```\r\n- [x](gone.md)\r\n```";
  const brain = makeBrain({
    "MEMORY.md": index,
    ...memory("deploys", "Deploy on Tuesdays only."),
    ...memory("vpn", "The VPN needs a token."),
  });
  await brain.engine.run();
  await acceptAll(brain);
  expect(brain.read("MEMORY.md")).toBe(`${index}\r\n\r\n- [Vpn](vpn.md) — About vpn\r\n`);
});

test("self-ingestion: a recited memory or index line is not saved again", async () => {
  const recited = ["The user has written Go for ten years and is new to React.", "never show UTC to passengers"];
  const brain = exampleBrain("claude-memory", { transcriptFolders: [transcriptOf(...recited)] });
  const model = answering({ claims: () => recited.map((quote) => claim("s1", quote, "Again")) });
  const { proposed, leftOut } = await brain.engine.run({ model, only: ["mine"] });
  expect(proposed).toBe(0);
  expect(leftOut.map(({ reason }) => reason)).toEqual([
    "it only echoes user-background.md",
    "it only echoes MEMORY.md",
  ]);
});

describe("silent deletion", () => {
  const store = (body, options = {}) =>
    makeBrain({ "MEMORY.md": "- [Old](old.md) — old\n", ...memory("old", body, "feedback") }, options);

  test.each([
    "Since 2019-01-05 the user prefers tabs to spaces.",
    "The office was closed until 2020-06-01.",
    "Keep the freeze until 2027-03-01.",
    "Read docs/never-existed.md before a release.",
  ])("age alone removes nothing: %s", async (body) => {
    const brain = store(body);
    await brain.engine.run({ model: answering(), mode: "deep" });
    expect(await titles(brain)).toEqual([]);
  });

  test("a date that has passed is a question, and removal takes the index line too", async () => {
    const brain = store("Merges are frozen until 2026-03-05.");
    await brain.engine.run();
    await brain.engine.accept("all");
    expect(brain.has("old.md")).toBe(true);
    await answer(brain, /still hold/, /Remove/);
    expect([brain.has("old.md"), brain.read("MEMORY.md")]).toEqual([false, ""]);
  });

  test("a file that is gone is cited by the commit that removed it", async () => {
    const project = makeBrain({ "scripts/deploy.sh": "true\n" });
    for (const args of ["init -q", "add .", "commit -qm Start", "rm -q scripts/deploy.sh", "commit -qm Retire"])
      project.git(args.split(" "));
    const brain = store("Always release with scripts/deploy.sh from a clean tree.", {
      connections: { repositories: [project.root] },
    });
    await brain.engine.run();
    expect((await brain.engine.queue())[0].evidence.at(-1)).toMatchObject({ quote: "Retire" });
    await answer(brain, /still hold/, /no longer/);
    expect(brain.read("old.md")).toMatch(/~~Always release.*~~ \(Superseded: .*scripts\/deploy.sh was removed/);
    expect((await brain.engine.run()).proposed).toBe(0);
  });

  test("a later episode that disagrees is a question with both quotations", async () => {
    const later = "The team now deploys the website on Fridays.";
    const brain = store("The team deploys the website on Tuesdays.", { transcriptFolders: [transcriptOf(later)] });
    const contradictions = () => [{ pair: "p1", reason: "Two days." }];
    await brain.engine.run({ model: answering({ claims: () => [claim("s1", later, "old")], contradictions }) });
    await answer(brain, /Which holds/, /Keep.*Fridays/);
    await acceptAll(brain);
    expect(brain.read("old.md")).toMatch(/~~The team deploys the website on Tuesdays.~~[\s\S]*\nThe team now deploys/);
  });
});

describe("index overflow", () => {
  const full = (count, hook = "a fact", options = {}) => {
    const names = Array.from({ length: count }, (_, at) => `m${at}`);
    const files = Object.assign({}, ...names.map((name) => memory(name, `${name}.`)));
    return makeBrain(
      { ...files, "MEMORY.md": `# Memory\n${names.map((name) => `- [${name}](${name}.md) — ${hook}\n`).join("")}` },
      options,
    );
  };

  test.each([
    [200, "a fact", /Warning: MEMORY.md has 201 lines/],
    [100, "é".repeat(130), /Warning: MEMORY.md has \d+ bytes/],
  ])("%i entries: a warning, and a proposal that fits it and drops none", async (count, hook, warning) => {
    const brain = full(count, hook);
    const before = brain.read("MEMORY.md");
    const { phases } = await brain.engine.run();
    expect(phases.find(({ name }) => name === "index").remarks.join()).toMatch(warning);
    await acceptAll(brain);
    const index = brain.read("MEMORY.md");
    expect(lineCount(index)).toBeLessThanOrEqual(200);
    expect(Buffer.byteLength(index)).toBeLessThanOrEqual(25_000);
    expect(index).toContain("(MEMORY-more.md)");
    expect(`${index}${brain.read("MEMORY-more.md")}`.split("\n")).toEqual(expect.arrayContaining(before.split("\n")));
    expect((await brain.engine.run()).proposed).toBe(0);
  });

  test.each([
    [/Make room/, "MEMORY.md"],
    [/List them/, "MEMORY-more.md"],
  ])("where an addition cannot fit, a question: %s", async (choice, listing) => {
    const brain = full(199, "a fact", { transcriptFolders: [transcriptOf(RULE)] });
    await brain.engine.run({ model: answering({ claims: () => [claim("s1", RULE, "Exact fares")] }) });
    await answer(brain, /no room for 1 entry/, choice);
    expect(lineCount(brain.read("MEMORY.md"))).toBeLessThanOrEqual(200);
    expect(brain.read(listing)).toContain("(exact-fares.md)");
    expect((await brain.engine.run()).proposed).toBe(0);
  });
});

test("a memory with no frontmatter is indexed, and one that the agent has listed meanwhile is not listed twice", async () => {
  const mangled = '---\nname: quotes\ndescription: "abc "def" ghi"\n---\nKeep the quotes.\n';
  const brain = makeBrain({
    "MEMORY.md": "# Memory\n",
    "quotes.md": mangled,
    "bare note.md": "No frontmatter here.\n",
  });
  await brain.engine.run();
  brain.edit("MEMORY.md", (text) => `${text}\n- [Mine](quotes.md) — my own words\n`);
  await acceptAll(brain);
  expect(brain.read("MEMORY.md")).toBe(
    "# Memory\n\n- [Mine](quotes.md) — my own words\n- [Bare note](bare%20note.md) — No frontmatter here.\n",
  );
  expect((await brain.engine.run()).proposed).toBe(0);
});

test("a rule from the dream pass is written as a feedback memory, with its line in the index", async () => {
  const said = "No, that is wrong. Never round a fare up to the next pound.";
  const folder = transcriptOf("Show me the fares for the spring timetable.", said);
  const brain = exampleBrain("claude-memory", { transcriptFolders: [folder] });
  const model = scriptedModel((request) => {
    const source = /<\w+ id="([^"]+)"[^<]*Never round/.exec(request.prompt)?.[1];
    const explained = { why: "A rounded fare is wrong.", how: "Show each fare as it is." };
    const lessons = [{ source, quote: RULE, title: "Exact fares", rule: RULE, ...explained, known: "" }];
    return { answer: { ...emptyAnswer(request), lessons } };
  });
  await brain.engine.run({ model, only: ["dream"] });
  await acceptAll(brain);
  expect(brain.read("exact-fares.md")).toMatch(
    /type: feedback\n[\s\S]*\n\*\*Why:\*\* A rounded fare is wrong.\n\n\*\*How to apply:\*\* Show each fare as it is.\n$/,
  );
  expect(brain.read("MEMORY.md")).toContain("(exact-fares.md)");
});
