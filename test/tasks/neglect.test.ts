// Which old tasks a whole cycle asks about. The tests' today is in December 2026.
import { expect, test } from "vitest";
import { makeBrain, note, task } from "../support/brain";
import { many, pick } from "./support";

const BODY = "Ask the harbour office for the form, fill in the boat's length, and post it with the fee.";
const since = (day: string, more = {}) => ({ created: day, modified: day, ...more });
const workedOn = (day: string) => ({ "log.md": note({ modified: day }, "The tide table hangs by the door.") });

async function question(brain) {
  await brain.engine.run();
  return (await brain.engine.queue()).find(({ title }) => /still wanted/.test(title));
}

test.each([
  ["passed over for ten months", since("2026-02-01"), "2026-11-01", true],
  ["filed just before the brain fell still", since("2026-02-01"), "2026-02-20", false],
  ["left for over a year, with all the rest", since("2025-10-01"), "2025-10-02", true],
  ["half a year old", since("2026-06-01"), "2026-12-01", false],
  ["in progress", since("2025-10-01", { status: "in-progress" }), "2026-12-01", false],
  ["for some day", since("2025-10-01", { status: "someday" }), "2026-12-01", false],
  ["a draft", since("2025-10-01", { status: "draft" }), "2026-12-01", false],
  ["tagged as on hold", since("2025-10-01", { tags: ["state/on-hold"] }), "2026-12-01", false],
  ["due next year", since("2025-10-01", { due: "2027-05-01" }), "2026-12-01", false],
])("a task that is %s", async (_, fields, last, isAsked) => {
  const brain = makeBrain({ ...task("a", "Renew the mooring", fields, BODY), ...workedOn(last) });
  expect((await question(brain)) !== undefined).toBe(isAsked);
});

test.each([
  ["**Deferred:** until the quay is rebuilt.", false],
  ["SHELVED by the committee.", false],
  ["Parked cars block the slip.", true],
])("a task that says “%s”", async (line, isAsked) => {
  const brain = makeBrain(task("a", "Renew the mooring", since("2025-10-01"), `${BODY}\n\n${line}`));
  expect((await question(brain)) !== undefined).toBe(isAsked);
});

test("each question takes the oldest that are left", async () => {
  const day = (at: number) => `2025-03-${String(28 - at).padStart(2, "0")}`;
  const brain = makeBrain(
    many(12, (at) => task(`t${at}`, `Paint buoy ${at}`, since(day(at)), BODY)),
    { settings: { oldTasks: 6 } },
  );
  const listed = ({ reason }) => [...reason.matchAll(/tasks\/t(\d+)/g)].map(([, at]) => Number(at));
  const first = await question(brain);
  expect(listed(first)).toEqual([11, 10, 9, 8, 7]);
  expect(first.reason).toContain("7 more follow");
  await pick(brain, first, /Mark “/);
  await pick(brain, first, /Leave/);
  expect(listed(await question(brain))).toEqual([6, 5, 4, 3, 2]);
});

test("checklists in a folder of tasks are not merged", async () => {
  const list = "# Today\n\n- [ ] Bail the dinghy\n- [ ] Coil the lines\n";
  const brain = makeBrain({ "tasks/monday.md": list, "tasks/tuesday.md": list });
  await brain.engine.run({ only: ["dedupe"] });
  expect(await brain.engine.queue()).toEqual([]);
});

test.each([
  ["has not been begun", "ready", false],
  ["went on without them", "done", true],
])("old tasks of an epic that %s", async (_, status, isAsked) => {
  const child = (at: number) => since("2025-10-01", { parent: "refit", status: at === 0 ? status : "ready" });
  const brain = makeBrain({
    ...task("refit", "Refit", since("2025-10-01", { type: "epic" })),
    ...many(3, (at) => task(`t${at}`, `Paint buoy ${at}`, child(at), BODY)),
  });
  expect((await question(brain)) !== undefined).toBe(isAsked);
});
