import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { makeBrain } from "../support/brain";

/** Gives every file a time long before the tests' today. */
export function aged<Brain extends { root: string }>(brain: Brain): Brain {
  const then = new Date("2024-02-01T12:00:00");
  for (const name of readdirSync(brain.root, { recursive: true }))
    utimesSync(join(brain.root, String(name)), then, then);
  return brain;
}

export function oldBrain(files: Record<string, string>, options = {}) {
  return aged(makeBrain({ "harbour.md": "The tide table hangs by the door.\n", ...files }, options));
}

export async function tidy(brain) {
  await brain.engine.run({ only: ["tidy"] });
  return brain.engine.queue();
}

/** Accepts all that `tidy` proposes, and proves that undoing it restores every byte. Gives the files in between. */
export async function tidied(files) {
  const brain = oldBrain(files);
  const start = brain.snapshot();
  await tidy(brain);
  for (const { status } of await brain.engine.accept("all")) expect(status).toBe("accepted");
  const notes = Object.keys(brain.snapshot()).filter((path) => path.endsWith(".md") && path !== "harbour.md");
  const after = Object.fromEntries(notes.map((path) => [path, brain.read(path)]));
  await brain.engine.undo("all").catch(() => {});
  expect(brain.snapshot()).toEqual(start);
  return after;
}
