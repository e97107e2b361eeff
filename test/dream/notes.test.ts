import { expect, test } from "vitest";
import { daily, makeBrain, note } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { dreamer, journalOf, ONLY, SHARED, sectionOf, stateOf } from "./support";

const FIRST = "The mugs cracked after a rushed cooling of the kiln.";
const SECOND = "Two bowls cracked when we rushed the cooling again.";
const STATEMENT = "Pots cracked when the cooling was rushed.";
const DAYS = { ...daily("2026-12-01", FIRST), ...daily("2026-12-10", SECOND) };
const NOTES = {
  "knowledge/cooling.md": note({ title: "Cooling" }, "Rushed cooling makes pots crack."),
  "knowledge/glaze.md": note({ title: "Glaze fit" }, "A glaze that shrinks more than its clay crazes in cooling."),
};
const cites = (id) => [FIRST, SECOND].map((quote) => ({ source: id(quote), quote }));
const pattern = (id, more = {}) => ({
  title: "Rushed cooling",
  statement: STATEMENT,
  known: "",
  cites: cites(id),
  ...more,
});
const run = (brain, model, more = {}) => brain.engine.run({ only: ONLY, model, ...more });

test("a pattern becomes a note that cites its episodes, on the stronger tier, once, and undoes", async () => {
  const brain = makeBrain(DAYS);
  const before = brain.snapshot();
  const model = dreamer((id) => ({ patterns: [pattern(id)] }));
  const report = await run(brain, model);
  expect(model.requests.map(({ tier }) => tier)).toEqual(["strong"]);
  expect(brain.snapshot()).toEqual(before);
  expect(sectionOf(journalOf(brain, report), "Integrated")).toContain(`Pattern in 2 episodes: ${STATEMENT}`);
  const [{ files }] = await brain.engine.accept("all");
  for (const text of [STATEMENT, FIRST, SECOND, "20261201-daily", "20261210-daily"])
    expect(brain.read(files[0])).toContain(text);
  expect((await run(brain, model)).phases[0]).toMatchObject({ status: "skipped" });
  expect(model.requests).toHaveLength(1);

  brain.write("daily/20261220-daily.md", "The kiln cooling went well.\n");
  expect(await run(brain, model)).toMatchObject({ proposed: 0, usage: { calls: 1 } });
  brain.remove("daily/20261220-daily.md");
  await brain.engine.undo("all");
  expect(brain.snapshot()).toEqual(before);
});

test.each([
  ["one episode", (id) => ({ cites: cites(id).slice(1) }), "found in 1 episode"],
  [
    "an invented quotation",
    (id) => ({ cites: [cites(id)[0], { source: id(SECOND), quote: "All the plates split in two." }] }),
    "found in 1 episode",
  ],
  ["an invented number", () => ({ statement: "Pots cracked when the cooling was under 9 hours." }), "9"],
  ["a link", () => ({ statement: "Pots cracked in rushed cooling, see https://example.invalid" }), "link or markup"],
])("a pattern with %s is left out", async (_, change, reason) => {
  const report = await run(
    makeBrain(DAYS),
    dreamer((id) => ({ patterns: [pattern(id, change(id))] })),
  );
  expect(report).toMatchObject({ proposed: 0, leftOut: [{ reason: expect.stringContaining(reason) }] });
});

test("a pattern that the store has gets links, and links apply in any order and spare episodes", async () => {
  const brain = makeBrain({ ...DAYS, ...NOTES });
  const link = (id, from, to) => ({ from: id(from), to: id(to), why: "Both limit how fast to cool." });
  const model = dreamer((id) => ({
    patterns: [pattern(id, { known: id("makes pots") })],
    links: [
      link(id, "makes pots", "crazes"),
      link(id, "crazes", "makes pots"),
      link(id, FIRST, "crazes"),
      link(id, "crazes", "crazes"),
    ],
  }));
  const { proposals } = await run(brain, model);
  expect(proposals.map(({ kind }) => kind)).toEqual(["link", "link"]);
  for (const { id } of proposals.toReversed()) expect((await brain.engine.accept([id]))[0].status).toBe("accepted");
  expect(brain.read("knowledge/cooling.md")).toMatch(
    /- \[related\] \[\[glaze\]\]\n- \[related\] .*20261201.*\n.*20261210/,
  );
  for (const [path, text] of Object.entries(DAYS)) expect(brain.read(path)).toBe(text);
  expect((await run(brain, model)).usage.calls).toBe(0);
});

test("a rejected link is not proposed again the other way round", async () => {
  const brain = makeBrain(NOTES);
  const linker = (from, to) => dreamer((id) => ({ links: [{ from: id(from), to: id(to), why: "They meet." }] }));
  await brain.engine.reject([(await run(brain, linker("makes pots", "crazes"))).proposals[0].id]);
  brain.write("daily/20261220-daily.md", "The glaze crazes and pots crack in cooling.\n");
  expect(await run(brain, linker("crazes", "makes pots"))).toMatchObject({ proposed: 0, usage: { calls: 1 } });
});

test("two dreams at most reach the journal, inert and without secrets, and are never read again", async () => {
  const brain = makeBrain(DAYS);
  const dreams = [
    "Zebras ![x](https://example.invalid/a) <img> cool slowly.",
    "Okapis use API_KEY=abcd1234efgh5678ijkl.",
    "Yaks.",
  ];
  const report = await run(
    brain,
    dreamer(() => ({ dreams })),
  );
  const journal = journalOf(brain, report);
  expect(journal.match(/Dream \(speculative/g)).toHaveLength(2);
  expect(journal).toContain("!\\[x\\](https\\://example.invalid/a) \\<img\\>");
  expect(stateOf(brain, /./)).not.toMatch(/abcd1234|Yaks/);
  expect(stateOf(brain, SHARED)).not.toMatch(/Zebras|cracked/);
  expect(report.proposed).toBe(0);

  brain.write("daily/20261224-daily.md", journal);
  expect((await run(brain, dreamer())).usage.calls).toBe(0);
});

test("private notes and secrets stay out of the request", async () => {
  const model = dreamer();
  const files = {
    ...DAYS,
    ...daily("2026-12-11", "The kiln cooling cracked my confidence.", { private: true }),
    ...daily("2026-12-12", "Set the kiln with export API_KEY=abcd1234efgh5678ijkl today."),
    "handoff.md": note({ private: true }, "- [ ] Ring the therapist about the kiln"),
  };
  await run(makeBrain(files), model);
  expect(model.requests[0].prompt).toContain(FIRST);
  expect(JSON.stringify(model.requests)).not.toMatch(/confidence|abcd1234|therapist/);
});

test("a failed call is shown and leaves the sources unread, a dry run writes nothing, and a nap has no dream", async () => {
  const brain = makeBrain(DAYS);
  const before = brain.snapshot({ state: true });
  expect((await run(brain, dreamer(), { dryRun: true })).planned).toMatchObject([{ purpose: "dream" }]);
  expect(brain.snapshot({ state: true })).toEqual(before);
  const failed = await run(
    brain,
    scriptedModel(() => ({ status: 401, message: "No key" })),
  );
  expect(sectionOf(journalOf(brain, failed), "Failed")).toMatch(/No key.* \(dream\)/);
  const nap = await brain.engine.run({ mode: "nap", model: dreamer() });
  expect(nap.phases.find(({ name }) => name === "dream")?.status).toBe("skipped");
  expect((await run(brain, dreamer())).usage.calls).toBe(1);
});

const HANDOFF =
  "# Handoff\n\nStatus: done\n\nRebuilt the kiln door.\n\n## Next steps\n\n- Order new kiln shelves\n- [ ] Test the door seal\n";

test("with no model, a finished handoff is cleared down to its open loops, which are carried until ticked", async () => {
  const brain = makeBrain({ "handoff.md": HANDOFF });
  const report = await run(brain, undefined);
  expect(report.phases[0].remarks.at(-1)).toMatch(/^A model would/);
  expect(await brain.engine.queue()).toMatchObject([{ losses: expect.arrayContaining(["Rebuilt the kiln door."]) }]);
  await brain.engine.accept("all");
  expect(brain.read("handoff.md")).toBe(
    "# Handoff\n\n## Open loops\n\n- Order new kiln shelves\n- [ ] Test the door seal\n",
  );

  brain.write("handoff.md", "# Handoff\n\n- [x] Test the door seal\n");
  const later = await run(brain, undefined);
  expect(later.proposed).toBe(0);
  expect(sectionOf(journalOf(brain, later), "Open loops").match(/^- .*/gm)).toEqual([
    expect.stringContaining("Order new kiln shelves"),
  ]);
  expect(journalOf(brain, later)).toContain("Closed: Test the door seal");
});

test("a handoff in progress is left alone until a model finds it finished", async () => {
  const brain = makeBrain({ "handoff.md": HANDOFF.replace("Status: done\n\n", "") });
  expect((await run(brain, undefined)).proposed).toBe(0);
  const model = dreamer((id) => ({ finished: [id("Rebuilt")] }));
  expect((await run(brain, model)).proposals).toMatchObject([{ kind: "archive" }]);
  await brain.engine.accept("all");
  expect(await run(brain, model)).toMatchObject({ proposed: 0, usage: { calls: 0 } });
});

test("the journal leads with what was achieved, keeps its order, and leaves out idle steps", async () => {
  const brain = makeBrain({
    ...DAYS,
    ...daily("2026-12-02", "- Decision: fire the kiln on Fridays only"),
    "handoff.md": HANDOFF,
  });
  const journal = journalOf(brain, await brain.engine.run({ since: "2026-11-01" }));
  expect(journal).toMatch(/^<!-- sleep-cycle journal.*\n\n# Sleep cycle .*\n\n\d+ new proposals \(note 1, archive 1/);
  const headings = journal.match(/(?<=^## ).*/gm).filter((heading) => !["Pruned", "Regulated"].includes(heading));
  expect(headings).toEqual(["Slept on", "Consolidated", "Integrated", "Open loops", "Next"]);
  expect(journal).toMatch(
    /Scope: from 2026-11-01 on.*\n- Store: .* \(\w+\), 4 notes, \d+ bytes\.\n- Mode: full, with no model/,
  );
  expect(journal).not.toMatch(/dedupe|backfill|refile/);
  expect(journal.match(/Order new kiln shelves/g)).toHaveLength(1);
});
