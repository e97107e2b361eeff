import fc from "fast-check";
import { expect, test } from "vitest";
import { changesBetween, withChanges } from "../../src/server/health-changes";
import { makeBrain, task } from "../support/brain";

const wire = (value) => JSON.parse(JSON.stringify(value));

test("a save sends only the findings that it changed", async () => {
  const brain = makeBrain({ ...task("a", "Fire"), ...task("b", "Glaze"), ...task("c", "Trim") });
  const { engine } = brain;
  const before = { edition: "1", report: await engine.health() };
  brain.edit("tasks/b.md", (text) => text.replace("Glaze", "Wedge"));
  await engine.filesChanged(["tasks/b.md"]);
  const after = { edition: "2", report: await engine.health() };
  const changes = wire(changesBetween(before, after));
  expect(changes.splices.flat_tasks).toMatchObject({ start: 1, end: 2, added: [{ title: "Wedge" }] });
  expect(withChanges(before, changes)).toEqual(after);
});

test("changes give the new report, also from a server that has forgotten the old one", async () => {
  const empty = await makeBrain().engine.health();
  const edition = (name, broken_links) => ({
    edition: name,
    report: { ...empty, findings: { ...empty.findings, broken_links } },
  });
  const value = fc.constantFrom("a", "b");
  const number = fc.integer({ min: 0, max: 1 });
  const finding = fc.record(
    { path: value, title: value, detail: value, start: number, end: number, normal: fc.boolean() },
    { requiredKeys: ["path", "title"] },
  );
  const findings = fc.array(finding, { maxLength: 2 });
  fc.assert(
    fc.property(findings, findings, findings, findings, fc.boolean(), (head, old, fresh, tail, remembers) => {
      const [before, after] = [edition("1", [...head, ...old, ...tail]), edition("2", [...head, ...fresh, ...tail])];
      expect(withChanges(before, wire(changesBetween(remembers ? before : undefined, after)))).toEqual(after);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
