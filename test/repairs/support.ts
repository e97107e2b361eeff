import { expect } from "vitest";
import { makeBrain } from "../support/brain";
import { run } from "../tasks/support";

export const OBSIDIAN = { ".obsidian/app.json": "{}" };
export const FOAM = { ".foam/.keep": "" };
export const LOGSEQ = { "logseq/config.edn": "{}" };
export const DENDRON = { "dendron.yml": "version: 5\n" };
export const BACKLOG = { "backlog/config.yml": 'project_name: "Boat"\ntask_prefix: "boat"\n' };

/** Runs `tidy` and accepts its repairs. A second run must find none. */
export async function repaired(files) {
  const brain = makeBrain(files);
  const repairs = async () => (await run(brain, "tidy")).queue.filter(({ kind }) => kind === "repair");
  const ids = (await repairs()).map(({ id }) => id);
  const outcomes = ids.length > 0 ? await brain.engine.accept(ids) : [];
  expect(outcomes.filter(({ status }) => status !== "accepted")).toEqual([]);
  if (ids.length > 0) expect(await repairs()).toEqual([]);
  return brain;
}
