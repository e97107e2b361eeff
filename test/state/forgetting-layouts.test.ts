// Random lives of a brain in each layout, after which one source is forgotten. Its words are canaries.
import fc from "fast-check";
import { expect, test } from "vitest";
import { makeBrain } from "../support/brain";
import { move } from "../support/life";
import { forgotten, holding } from "./support";

const CANARY = /wombat|quokka|marzipan|zeppelin|narwhal/i;
const SECRETS = [
  "The wombat ledger hides a quokka.",
  "Marzipan is kept inside the zeppelin.",
  "A narwhal signs each wombat cheque.",
];
const OPEN = [
  "Smoke the hive before lifting any frame.",
  "Syrup ferments above twenty degrees.",
  "Drones leave the colony in autumn.",
];
const TITLES = ["Wombat ledger", "Beekeeping", "Zeppelin and hive"];

/** The files that make a folder this layout's, and where its two sources lie. */
const LAYOUTS = {
  plain: [{}, "daily/2026-12-0#.md"],
  obsidian: [{ ".obsidian/app.json": "{}" }, "Journal/2026-12-0#.md"],
  foam: [{ ".foam/templates/new.md": "# New\n" }, "journal/2026-12-0#.md"],
  logseq: [{ "logseq/config.edn": "{}" }, "journals/2026_12_0#.md"],
  dendron: [{ "dendron.yml": "version: 5\n" }, "daily.journal.2026.12.0#.md"],
  academicops: [{}, "daily/2026120#-daily.md"],
  openclaw: [{ "SOUL.md": "Be kind.\n", "MEMORY.md": "# Memory\n" }, "memory/2026-12-0#.md"],
  "claude-memory": [{ "MEMORY.md": "# Memory\n" }, "log-#.md"],
  ijfw: [{ ".ijfw/memory/knowledge.md": "# Knowledge Base\n" }, ".ijfw/memory/notes-#.md"],
} as const;

const life = fc.record({
  steps: fc.array(
    fc.record({
      title: fc.constantFrom(...TITLES),
      claims: fc.shuffledSubarray([...SECRETS, ...OPEN], { minLength: 1, maxLength: 3 }),
      verdict: fc.constantFrom("accept", "accept", "accept", "reject", "drop", "wait"),
    }),
    { minLength: 3, maxLength: 6 },
  ),
  eol: fc.constantFrom("\n", "\r\n"),
  fate: fc.constantFrom("stays", "stays", "deleted", "moved"),
});

test.each(Object.keys(LAYOUTS))(
  "no word of a forgotten source is left in %s, and all else is",
  async (layout) => {
    const [marks, pattern] = LAYOUTS[layout];
    const [secret, open, moved] = ["1", "2", "3"].map((day) => pattern.replace("#", day));
    const holds = fc.asyncProperty(life, async ({ steps, eol, fate }) => {
      const textOf = (lines) => lines.map((line) => `- ${line}${eol}`).join("");
      const brain = makeBrain({ ...marks, [secret]: textOf(SECRETS), [open]: textOf(OPEN) }, { settings: { layout } });
      const original = brain.snapshot();
      for (const { title, claims, verdict } of steps) {
        // A title has a canary only where a claim of the source gave it one.
        const named = claims.some((each) => SECRETS.includes(each)) ? title : "Beekeeping";
        const stated = claims.map((quote) => ({ text: quote, quote, source: SECRETS.includes(quote) ? secret : open }));
        const item = await brain.engine
          .propose({ title: named, consumer: `Work on ${named}`, claims: stated })
          .catch(() => undefined);
        if (item && verdict === "accept") await brain.engine.accept([item.id]);
        if (item && verdict === "reject") await brain.engine.reject([item.id], `wrong: ${claims[0]}`);
        if (item?.claims.length > 1 && verdict === "drop") await brain.engine.dropClaim(item.id, item.claims[0].key);
      }
      await brain.engine.run();
      const stating = async () => {
        const notes = Object.entries(brain.snapshot()).filter(([path]) => path !== open);
        const pending = (await brain.engine.queue())
          .filter(({ kind }) => kind === "note")
          .flatMap(({ claims }) => claims);
        return [notes, pending].map((all) => OPEN.filter((each) => JSON.stringify(all).includes(each)));
      };
      const before = await stating();
      const { broken_links: broken } = (await brain.engine.health()).figures;
      if (fate === "deleted") brain.remove(secret);
      if (fate === "moved") move(brain, secret, moved);
      const own = { stays: [secret], deleted: [], moved: [moved] }[fate];

      await forgotten(brain, own[0] ?? secret);
      expect(holding(brain, CANARY)).toEqual(own);
      expect(await stating()).toEqual(before);
      expect((await brain.engine.health()).figures.broken_links).toBeLessThanOrEqual(broken);
      await brain.engine.run();
      expect((await brain.engine.undo("all")).filter(({ status }) => status === "refused" && fate === "stays")).toEqual(
        [],
      );
      expect(holding(brain, CANARY)).toEqual(own);
      const files = (all) => Object.entries(all).filter(([path]) => path.endsWith(".md"));
      if (fate === "stays")
        expect(Object.fromEntries(files(brain.snapshot()))).toEqual(Object.fromEntries(files(original)));
      expect(brain.notices).toEqual([]);
    });
    await fc.assert(holds, { seed: 14 + layout.length, numRuns: 4, endOnFailure: true });
  },
  180_000,
);
