import fc from "fast-check";
import { expect, test } from "vitest";
import { makeBrain, note } from "../support/brain";

const name = fc.constantFrom("a", "b", "A b", "a-b", "sub/a", "tasks/c", "c", "sub");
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
    type: fc.constantFrom("task", "epic", "project"),
    status: fc.constantFrom("done", "ready"),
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
