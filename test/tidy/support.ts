import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { makeBrain } from "../support/brain";

/** Gives every file a time long before the tests' today. */
export function aged<Brain extends { root: string }>(brain: Brain): Brain {
  const then = new Date("2026-02-01T12:00:00");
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
