import { expect, test } from "vitest";
import { OpenBrain } from "../../src/engine/open/open-brain";
import { readQueue } from "../../src/review/state/records";
import { daily, makeBrain, task } from "../support/brain";
import { cli } from "../support/cli";
import { many, run } from "./support";

const OLD = { created: "2026-07-01", modified: "2026-07-01" };
const stored = ({ root }) => [...readQueue(new OpenBrain({ root }).state).values()];

test.each([
  ["Publish the style guide", "- Goal for Friday: style guide published.", "question"],
  ["Publish the style guide", "## Goals\n\n- Style guide published.", "question"],
  ["Publish the style guide", "- By next week:\n  - Style guide published.", "question"],
  ["Publish the style guide", "- Style guide published. Or so Sam claims.", "question"],
  ["Submit the grant report", "- Sam claims he submitted the grant report but the portal shows nothing.", "question"],
  ["Replace the office router", "- Replaced the office router battery.", "question"],
  ["Replace the office router", "- [x] Replace the office router battery", "question"],
  ["Replace the office router", "- Replaced the office router: only the battery, so that is done.", "question"],
  ["Move the data from Oslo to Rome", "- Moved the data from Rome to Oslo.", "question"],
  ["Replace the office router", "- Replaced the office router: it came at noon, so that is finished.", "proposed"],
  ["Replace the office router", "- Finally replaced the office router today.", "obvious"],
  ["Publish the style guide", "## Log\n\n- Will call Sam.\n- The style guide is published.", "obvious"],
  ["Pay the quarterly office water bill", "- Paid the quarterly office water bill.", "obvious"],
])("“%s” after “%s” is: %s", async (title, text, expected) => {
  const brain = makeBrain({ ...task("t-1", title, OLD), ...daily("2026-08-01", text) });
  await run(brain, "verify-stale");
  const [{ kind, obvious, reason }] = stored(brain);
  expect(kind === "question" ? kind : obvious ? "obvious" : "proposed").toBe(expected);
  if (kind === "question") expect(reason).toContain("says “");
});

test("a lapsed deadline is never obvious", async () => {
  const brain = makeBrain(task("a", "Enter the fair", { ...OLD, due: "2026-08-01" }));
  await run(brain, "verify-stale");
  expect(stored(brain)).toMatchObject([{ kind: "question" }]);
});

const steps = (words) =>
  `Take a snapshot of the ${words} machine, drain its traffic, install new packages, reboot, check every service and dashboard, restore routing, then tell support that maintenance ended.`;
const twins = (a, b, fields = {}) =>
  makeBrain({ ...task("a", "Upgrade the server", {}, a), ...task("b", "Upgrade the server", fields, b) });

test.each([
  ["staging", "production", "question", "tasks/a.md has “staging”, while tasks/b.md has “production”"],
  ["red then blue", "blue then red", "question", "order of words"],
  ["big staging", "staging", "merge", "only tasks/a.md has “big”"],
  ["staging", "staging", "merge", "do not differ"],
])("bodies with “%s” and “%s” give a %s with a true reason", async (a, b, kind, reason) => {
  const { queue } = await run(twins(steps(a), steps(b)), "dedupe");
  expect(queue).toMatchObject([{ kind, reason: expect.stringContaining(reason) }]);
});

test.each([
  ["the loser's body", "b", (text) => `${text}\nAsk Sam first.\n`, true],
  ["the loser's title", "b", (text) => text.replace("the server", "the server room"), true],
  ["the survivor's body", "a", (text) => `${text}\nAsk Sam first.\n`, false],
  ["the loser's other keys", "b", (text) => text.replace("---\n", "---\nsize: 3\n"), false],
])("a pending merge after a change to %s", async (_, name, change, isOutdated) => {
  const brain = twins(steps("staging"), "");
  const [{ id }] = (await run(brain, "dedupe")).queue;
  brain.write(`tasks/${name}.md`, change(brain.read(`tasks/${name}.md`)));
  const [{ status }] = await brain.engine.accept([id]);
  expect(status).toBe(isOutdated ? "refused" : "accepted");
});

test("the survivor gains live state, but no identity, date or flag", async () => {
  const live = { status: "in_progress", assignee: ["sam"], url: "https://example.org/1" };
  const brain = twins(steps("staging"), "", { ...live, permalink: "bee", started: "2026-12-01", pinned: true });
  await run(brain, "dedupe");
  await brain.engine.accept("all");
  for (const line of [/status: in_progress/, /assignee:\s+[-[] ?sam/, /url: .?https:\/\/example.org\/1/])
    expect(brain.read("tasks/a.md")).toMatch(line);
  expect(brain.read("tasks/a.md")).not.toMatch(/permalink|started|pinned/);
});

test.each([
  ["decisions", []],
  ["documnets", ["question"]],
])("with no model, “%s” in place of “documents” gives %j", async (word, kinds) => {
  const readme = (id, folder) => task(id, `Improve ${folder} readme with generic example and reference`, {}, steps(""));
  expect((await run(makeBrain({ ...readme("a", "documents"), ...readme("b", word) }), "dedupe")).kinds).toEqual(kinds);
});

test("choices keep their numbers, and a note takes one answer at a time", async () => {
  const brain = makeBrain(many(3, (at) => task(`t${at}`, `Chore ${at}`, OLD)));
  const [{ id, choices }] = (await run(brain, "verify-stale")).queue;
  const first = await brain.engine.choose(id, 1);
  expect((await brain.engine.choose(id, 3)).title).toBe("Archive “Chore 1”");
  const after = (await brain.engine.show(id)).item.choices.map(({ title }) => title);
  expect(after).toHaveLength(choices.length);
  expect(after.slice(0, 2)).toEqual(["(Answered otherwise) Mark “Chore 0” done", "(Chosen) Archive “Chore 0”"]);
  for (const index of [0, 1]) await expect(brain.engine.choose(id, index)).rejects.toThrow(first.id);
  await brain.engine.reject([first.id]);
  expect((await brain.engine.choose(id, 0)).title).toBe("Mark “Chore 0” done");
  await brain.engine.choose(id, 4);
  await brain.engine.accept("all");
  expect(await brain.engine.queue()).toEqual([]);
});

test("a group's members are listed by `show`, and not by `queue`", async () => {
  const brain = makeBrain(task("b", "Oil the gate", OLD));
  const [{ id }] = (await run(brain, "verify-stale")).queue;
  expect((await cli(brain.root, ["show", id])).stdout).toMatch(/oldest first:\n {4}- “Oil the gate”/);
  expect((await cli(brain.root, ["queue"])).stdout).not.toContain("- “Oil the gate”");
}, 30_000);

test("a passed deadline alone is never accepted automatically", async () => {
  const overdue = task("tax", "File the tax return", {
    created: "2026-01-05",
    modified: "2026-01-05",
    due: "2026-03-01",
  });
  const { engine } = makeBrain(overdue, { automation: { mechanical: ["complete"] } });
  await engine.run({ only: ["verify-stale"] });
  expect(await engine.queue()).toMatchObject([{ kind: "question" }]);
});
