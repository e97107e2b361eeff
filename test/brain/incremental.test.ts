import fc from "fast-check";
import { expect, test } from "vitest";
import { Brain, type Snapshot } from "../../src/brain/brain";
import { measureHealth } from "../../src/brain/health/health";
import { plainLayout } from "../../src/brain/layouts/plain";
import { makeBrain, note } from "../support/brain";

const name = fc.constantFrom("a", "b", "A b", "a-b", "sub/a", "tasks/c", "c", "sub", "A_B", "./c", "../a");
const path = fc.constantFrom(
  "a.md",
  "b.md",
  "A b.md",
  "sub/a.md",
  "sub/index.md",
  "tasks/c.md",
  "tasks/b.md",
  "ignored/a.md",
);
const fields = fc.record(
  {
    id: name,
    title: name,
    aliases: name,
    parent: name,
    children: name,
    type: fc.constantFrom("task", "epic", "project", "goal", "template"),
    status: fc.constantFrom("done", "ready", "in_progress"),
  },
  { requiredKeys: [] },
);
const text = fc
  .tuple(fields, fc.array(name, { maxLength: 3 }))
  .map(([keys, links]) => note(keys, links.map((link) => `[[${link}]] [x](${link}.md)`).join(" ")));

test("health after any edits equals that of a brain read afresh", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(path, fc.option(text, { freq: 4 })), { minLength: 8, maxLength: 20 }),
      async (edits) => {
        const brain = makeBrain({ ".gitignore": "ignored/" }, { settings: { layout: "plain" } });
        const living = brain.open();
        await living.health();
        for (const [file, content] of edits) {
          // Removing a note in `sub` takes the folder with it, and only the folder is reported.
          const changed = content === null && file.startsWith("sub/") ? "sub" : file;
          if (content !== null) brain.write(file, content);
          else if (brain.has(changed)) brain.remove(changed);
          await living.filesChanged([changed]);
          expect(await living.health()).toEqual(await brain.engine.health());
        }
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test("edges and health equal those of a fresh brain after updates, and in and after trials", () => {
  const layout = { ...plainLayout, respell: (target: string) => target.replace(/^\.+\//, "") };
  const day = { created: "2026-01-01", modified: "2026-01-01" };
  const surroundings = { problems: [], committed: () => day, touched: () => 0, leadsSomewhere: () => false };
  const viewOf = (brain: Snapshot) => ({
    health: measureHealth(brain, "2026-03-01", 7),
    graph: [...brain.notes.keys()].sort().map((file) => ({
      from: brain.edgesFrom(file),
      to: brain
        .edgesTo(file)
        .map((edge) => JSON.stringify(edge))
        .sort(),
      parent: brain.parentOf(file)?.path,
      children: brain.childrenOf(file).map((child) => child.path),
    })),
  });
  const check = (brain: Snapshot) =>
    expect(viewOf(brain)).toEqual(viewOf(new Brain(layout, surroundings, brain.notes.values())));
  // Links that resolve to nothing would keep every note under watch, and so hide a missed change.
  const sparse = fields.map((keys) => note(keys, ""));
  const change = fc.array(fc.tuple(path, fc.option(fc.oneof(text, sparse, sparse), { nil: undefined })), {
    maxLength: 3,
  });
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.boolean(), change), { minLength: 25, maxLength: 40 }), (steps) => {
      const brain = new Brain(layout, surroundings, []);
      for (const [isTrial, texts] of steps) {
        if (isTrial) brain.trial(new Map(texts), check);
        else
          brain.update(
            new Map(texts.map(([file, content]) => [file, content ? { text: content, editable: true } : undefined])),
          );
        check(brain);
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});
