import { expect, test } from "vitest";
import { daily, makeBrain } from "../support/brain";

const STARTUP = "# Memory\n\n## People\n\n- Ines runs the bakery.\n\n## Lessons\n\n- Ask before ordering flour.\n";
/** Two more logs with the heading, which makes it a field of a form. */
const FORM = {
  "memory/2026-09-01.md": "## Lessons Learned\n\n- A quiet shift went by as usual\n",
  "memory/2026-09-02.md": "## Lessons Learned\n\n- Planning ahead really pays off\n",
};

async function proposedIn(files: Record<string, string>) {
  const brain = makeBrain(files);
  await brain.engine.run({ only: ["consolidate"] });
  const quotes = (await brain.engine.queue()).flatMap(({ claims }) => claims.map(({ evidence }) => evidence.quote));
  return { brain, quotes };
}

const workspace = (log: string, more = {}) =>
  proposedIn({ "SOUL.md": "Be kind.\n", "MEMORY.md": STARTUP, ...FORM, "memory/2026-10-05.md": log, ...more });

test.each([
  "Use `till export --day` for the takings",
  "Never feed the label printer an unbounded batch of orders",
  "The label printer on the Zebra driver cannot rotate barcodes",
  "`ofenctl` kennt nur Celsius und rundet jede Temperatur ab",
])("a heading that every log has still gives a lesson that teaches: %s", async (lesson) => {
  const log = `## 09:10 Till\n\nIt hung.\n\n### Lessons Learned\n\n- Teamwork makes all the difference\n- ${lesson}\n`;
  expect((await workspace(log)).quotes).toEqual([lesson]);
});

test.each([
  "Always have a plan",
  "The export returned `total` where the sheet expected gross takings",
  "Use `till export` for now",
  "Must use the `slow` flag",
  "Check `till` against https://example.org/till",
  "Use `till` well\n  - and much else besides",
])("but not %j", async (item) => {
  expect((await workspace(`## Lessons Learned\n\n- ${item}\n`)).quotes).toEqual([]);
});

test.each(["\n", "\r\n"])("lessons on tools get a page, to which the startup file leads: %j", async (eol) => {
  const startup = STARTUP.replaceAll("\n", eol);
  const log = "## Till fix\n\nIt hung for an hour.\n\n**Lesson:** Avoid `till sync` twice at once.\n";
  const { brain } = await workspace(log, { "MEMORY.md": startup });
  await brain.engine.accept("all");
  const pointer = "\n## More notes\n- [Decisions and lessons](memory/topics/decisions-and-lessons.md)\n";
  expect(brain.read("MEMORY.md")).toBe(startup + pointer.replaceAll("\n", eol));
  expect(brain.read("memory/topics/decisions-and-lessons.md")).toContain("Avoid `till sync` twice at once.");
  expect((await brain.engine.run({ only: ["consolidate"] })).proposed).toBe(0);
  await brain.engine.undo("all");
  expect(brain.read("MEMORY.md")).toBe(startup);
});

test("an agent's decision to wait is over with its day", async () => {
  expect((await workspace("Decision: wait for the vendor rather than patch it\n")).quotes).toEqual([]);
});

test.each([
  ["a title that says more than a label", "# Lessons from the fair\n\n- The stall by the gate sells most\n"],
  ["a heading for two kinds of item", "## Notes and decisions\n\n- The stall by the gate sells most\n"],
  ["a heading for two kinds of item", "## Decisions / action items\n\n- The stall by the gate sells most\n"],
  ["a word that qualifies another", "## A decision-led review\n\n- The stall by the gate sells most\n"],
  ["a word that qualifies another", "## Decision criteria\n\n- The stall by the gate sells most\n"],
  ["a lesson of a course", "Lesson: Unit 4 - Ordering in a Bakery\n"],
  ["jotted lines", "## Lessons\n\nBring more change\nAsk for the gate stall\nRye sells out first\n"],
  ["an item under jotted lines", "## Lessons\n\nBring change\nBook early\n- the gate stall sells most\n"],
  ["a question with an answer under it", "## Lessons\n\n- Which stall sells most?\n  - The one by the gate\n"],
])("nothing is marked by %s", async (_, body) => {
  expect((await proposedIn(daily("2026-10-05", body))).quotes).toEqual([]);
});

test.each([
  ["Decision: close on Mondays\nRing the miller about rye\n", "Decision: close on Mondays"],
  ["Decision: close on Mondays\nReason: nobody comes\n", "Decision: close on Mondays\nReason: nobody comes"],
  ["## Decisions and rationale\n\n- Close on Mondays from now\n", "Close on Mondays from now"],
  ["## Decisions on salt and pepper\n\n- Buy both by the sack\n", "Buy both by the sack"],
])("%j gives one statement", async (body, quote) => {
  expect((await proposedIn(daily("2026-10-05", body))).quotes).toEqual([quote]);
});

test("a new page joins the startup file's list of pages, and leaves it when its source is forgotten", async () => {
  const pages = "## Pages\n- `memory/topics/flour.md`\n- `memory/topics/staff.md`\n";
  const startup = `# Memory\n\n${pages}\n## People\n\n- Ines runs the bakery.\n`;
  const { brain } = await workspace("Lesson: avoid `till sync` during a sale\n", { "MEMORY.md": startup });
  await brain.engine.accept("all");
  expect(brain.read("MEMORY.md")).toContain(`${pages}- [Decisions and lessons](`);
  await brain.engine.accept([(await brain.engine.forget("memory/2026-10-05.md")).id]);
  expect(brain.read("MEMORY.md")).toBe(startup);
});

test("a lesson that teaches is kept at the end of a diary's story", async () => {
  const lesson = "Gotcha: pass `--raw` to the label printer";
  expect((await proposedIn(daily("2026-10-05", `## Printer\n\nIt jammed all morning.\n\n${lesson}\n`))).quotes).toEqual(
    [lesson],
  );
});

test("the log of one subject takes no lesson on another", async () => {
  const files = {
    "ovens/lessons.md": "# Deck oven lessons\n\n- Steam it.\n",
    ...daily("2026-10-05", "Lesson: count the float twice\n"),
  };
  const [item] = await (await proposedIn(files)).brain.engine.queue();
  expect(item.files).toEqual([expect.stringMatching(/decisions-and-lessons\.md$/)]);
});

test("a workspace with folders for tasks and projects is still an agent's", async () => {
  const { brain } = await workspace("A quiet shift.\n", {
    "tasks/todo.md": "Sweep.\n",
    "projects/van.md": "Buy one.\n",
  });
  expect((await brain.engine.health()).layout).toBe("openclaw");
});

test("no page is begun beside a log of lessons that the startup file names outside the brain", async () => {
  const log = "Lesson: use `till export --day` for the takings.\n";
  const startup = { "MEMORY.md": "# Memory\n\nRules are in `learnings/LEARNINGS.md`.\n" };
  expect((await workspace(log, startup)).quotes).toHaveLength(1);
  expect((await workspace(log, { ...startup, "learnings/LEARNINGS.md": "- Ask first.\n" })).quotes).toEqual([]);
});

test("a lesson goes to the end of the owner's one log, whatever word qualifies its title", async () => {
  const path = "work/Technical Lessons Learned.md";
  const page = "# Technical Lessons Learned\n\n## Ovens\n\nThey cool slowly.\n";
  const { brain } = await proposedIn({
    [path]: page,
    "daily/2026-10-05.md": "- Lesson: never wash the peel in suds.\n",
  });
  await brain.engine.accept("all");
  expect(brain.read(path)).toMatch(/cool slowly\.\n\n## Lessons\n+- .*never wash the peel/);
});

test("one item from far back begins no page until a second joins it", async () => {
  const later = Array.from({ length: 10 }, (_, at) => [`daily/2026-11-1${at}.md`, "Baked.\n"]);
  const files = { ...Object.fromEntries(later), "daily/2026-10-05.md": "- Decision: we close on Mondays.\n" };
  expect((await proposedIn(files)).quotes).toEqual([]);
  const second = { "daily/2026-10-06.md": "- Decision: we buy rye from the mill.\n" };
  expect((await proposedIn({ ...files, ...second })).quotes).toHaveLength(2);
});

test.each([
  ["2026-10-05", 1],
  ["2026-10-05-monday-notes", 1],
  ["2026-10-05-oven-repair", 0],
])("a decision with no subject in %s gives %i claims, since a write-up is itself its page", async (name, count) => {
  const { quotes } = await proposedIn({ [`daily/${name}.md`]: "- Decision: we close on Mondays.\n" });
  expect(quotes).toHaveLength(count);
});

test("a callout around a quotation is no lesson", async () => {
  const text = "> [!tip] For the day\n> > [!quote] Never trust an oven that you have not fired yourself.\n";
  expect((await proposedIn({ "daily/2026-10-05.md": text })).quotes).toEqual([]);
});

test.each([
  ["a word in an address", "- [Book](https://learning.example/book)\n  - Rye needs more water than wheat does\n"],
  [
    "most of its list left out",
    "## Lessons\n\n- The till hung at noon\n- It was the cable\n- Never pull `till0` while it prints\n",
  ],
])("an item with %s is not proposed", async (_, log) => {
  expect((await workspace(log)).quotes).toEqual([]);
});

test("lessons do not go under a heading of one dated entry", async () => {
  const page =
    "# Lessons\n\n## 2026-03-01 The outage\n\n### Lesson\n\nKeep a torch.\n\n## 2026-04-01 The flood\n\nWet.\n";
  const { brain } = await proposedIn({
    "Lessons.md": page,
    "daily/2026-10-05.md": "- Lesson: never wash the peel in suds.\n",
  });
  await brain.engine.accept("all");
  expect(brain.read("Lessons.md")).toContain(page.slice(page.indexOf("## 2026")));
  expect(brain.read("Lessons.md")).toContain("never wash");
});

test("an agent's archived log gives no lesson", async () => {
  const archived = { "memory/archive/2026-03-02.md": "Lesson: never restart the printer during a job.\n" };
  expect((await workspace("Quiet.\n", archived)).quotes).toEqual([]);
});
