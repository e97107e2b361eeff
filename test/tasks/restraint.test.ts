// Tasks that look as if they needed mending, and do not.
import { expect, test } from "vitest";
import { makeBrain, note, task } from "../support/brain";

const project = (id, title) => ({ [`projects/${id}.md`]: note({ id, title, type: "project", status: "active" }) });
const PROJECTS = { ...project("jetty", "New Jetty"), ...project("regatta", "Summer Regatta") };

async function titlesAfter(phase, files) {
  const brain = makeBrain(files);
  await brain.engine.run({ only: [phase] });
  return (await brain.engine.queue()).map(({ title }) => title);
}

test.each([
  [{}, ["Move “Order planks for the New Jetty” under “New Jetty”"]],
  [{ project: "jetty" }, []],
  [{ project: "regatta" }, []],
])("a task whose title names a project, with %j, gives %j", async (fields, titles) => {
  const placed = task("b", "Book the band", { parent: "regatta" });
  const files = { ...PROJECTS, ...placed, ...task("a", "Order planks for the New Jetty", fields) };
  expect(await titlesAfter("maintain", files)).toEqual(titles);
});

test("no task gets a parent where tasks only ever name their projects", async () => {
  const filed = {
    ...task("b", "Book the band", { project: "regatta" }),
    ...task("c", "Buy flags", { project: "regatta" }),
  };
  expect(
    await titlesAfter("maintain", { ...PROJECTS, ...filed, ...task("a", "Order planks for the New Jetty") }),
  ).toEqual([]);
});

test.each([
  ["No action required.", 1],
  ["No action required. We are waiting for the harbour master.", 0],
])("a task that says “%s” gives %i proposals", async (body, count) => {
  expect(await titlesAfter("misfiled", task("a", "Mooring licence", {}, body))).toHaveLength(count);
});

test("a word with a prefix makes another task", async () => {
  const files = { ...task("a", "Book the race dinner"), ...task("b", "Book the pre-race dinner") };
  expect(await titlesAfter("dedupe", files)).toEqual([]);
});
