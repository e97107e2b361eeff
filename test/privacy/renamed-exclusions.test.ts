// An excluded folder stays unshared under a new name, for as long as its rule stands.
import { expect, test } from "vitest";
import { makeBrain } from "../support/brain";
import { agentSees, config, move } from "./support";

const ONLY = { only: ["tidy"] };
const SHARED = { "notes/brook.md": "The brook by the barn runs dry in August.\n" };
const many = Object.fromEntries(
  Array.from({ length: 20 }, (_, at) => [`vault/${at % 3}/n${at}.md`, `Entry ${at} has ${at * 7} walnut${at} barn.\n`]),
);

test.each([{ ".gitignore": "vault/\n" }, { ".gitignore": "/vault/*\n" }, config({ exclude: ["vault"] })])(
  "all its notes follow, and those written later: %j",
  async (rule) => {
    const brain = makeBrain({ ...SHARED, ...many, ...rule });
    await brain.engine.run(ONLY);
    move(brain, "vault", "notes/old vault");
    for (const _ of [1, 2]) {
      const seen = await agentSees(brain, "barn");
      expect(seen).toMatch(/brook/);
      expect(seen).not.toMatch(/walnut/);
      brain.write("notes/old vault/new.md", "A walnut fell on the barn.\n");
      brain.write("vault/0/n0.md", "Begun anew.\n");
    }
    brain.remove(Object.keys(rule)[0]);
    expect(await agentSees(brain, "barn")).toMatch(/walnut/);
  },
);

test("deleting an ignored copy of shared notes withholds nothing", async () => {
  const brain = makeBrain({ ...SHARED, ".gitignore": "site/\n", "site/brook.md": SHARED["notes/brook.md"] });
  await brain.engine.run(ONLY);
  brain.remove("site/brook.md");
  expect(await agentSees(brain, "barn")).toMatch(/August/);
});
