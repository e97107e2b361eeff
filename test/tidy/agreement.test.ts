import { expect, test } from "vitest";
import { makeBrain } from "../support/brain";

test("health counts the links that tidy mends, and the blank dailies that are not new", async () => {
  const brain = makeBrain({
    ".obsidian/app.json": "{}",
    "sail-plan.md": "# Rig\n\nTwo masts and a jib.\n",
    "boat.md": "# Boat\n\nSee the [[Sail plan]] and the [[Unwritten page]].\n",
    "daily/2025-03-01.md": "",
    "daily/2099-03-02.md": "",
  });
  expect((await brain.engine.health()).figures).toMatchObject({ dead_links: 1, empty_notes: 1 });
  await brain.engine.run({ only: ["tidy"] });
  await brain.engine.accept("all");
  expect((await brain.engine.health()).figures.dead_links).toBe(0);
});
