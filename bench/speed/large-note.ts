/** `npm run bench:note -- [MEGABYTES]… [--shape NAME]…`: how the commands grow with the size of one note. */
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { measure } from "./processes";

const DAY = "daily/2026-11-02.md";
const header = (keys: string): string => `---\n${keys}\n---\n\n`;
/** A word of its own for each line, so that no line repeats another. */
const word = (at: number): string => (at + 20_000).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[+digit] ?? "");
const fact = (at: number): string => `Shelf ${at} holds the ${word(at)} glaze from now on, beside those of that week.`;

/** The large note of each shape: its path, how it opens, and its many pieces. */
const SHAPES: Readonly<Record<string, readonly [path: string, opening: string, piece: (at: number) => string]>> = {
  marks: [DAY, "", (at) => `- Decision: ${fact(at)}\n`],
  links: [DAY, "", (at) => `- [[Glazes]]: ${fact(at)}\n`],
  "marked links": [DAY, "## Decisions\n\n", (at) => `- [[Kiln]]: ${fact(at)}\n`],
  paragraph: [DAY, "", (at) => `${at % 9 ? "" : "Decision: "}${fact(at)} See [[Glazes]]. `],
  knowledge: [
    "knowledge/kiln.md",
    header("title: Kiln\ntype: knowledge"),
    (at) => `> [!observation] ${fact(at)}\n> Source: [[2026-11-0${3 + (at % 2)}]]\n> > ${fact(at)}\n\n${fact(-at)}\n\n`,
  ],
  task: [
    "tasks/shelves.md",
    `${header("title: Sort the shelves\ntype: task\nstatus: ready\ncreated: 2026-05-01")}`,
    (at) => `- [${at % 2 ? "x" : " "}] ${fact(at)}\n`,
  ],
};

const SMALL_NOTES: Readonly<Record<string, string>> = {
  ".obsidian/app.json": "{}",
  "daily/2026-11-03.md": "- Decision: the [[Kiln]] is fired only on dry days.\n- The [[Glazes]] came from the mill.\n",
  "daily/2026-11-04.md": "- Sorted the shelves, and sieved all the [[Glazes]] twice.\n",
  "knowledge/kiln.md": `${header("title: Kiln\ntype: knowledge")}The kiln cools for nine hours.\n`,
  "knowledge/wheel.md": `${header("title: Wheel\ntype: knowledge")}The wheel needs oil each month.\n`,
  "tasks/clay.md": `${header("title: Order clay\ntype: task\nstatus: ready\ncreated: 2026-05-01")}Twenty bags.\n`,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { shape: { type: "string", multiple: true } },
});
const scratch = mkdtempSync(join(tmpdir(), "sleep-cycle-bench-"));

/** The processor's seconds for each command, one after the other, on a brain with one large note. */
function timesOf([path, opening, piece]: (typeof SHAPES)[string], megabytes: number): string[] {
  const root = mkdtempSync(join(scratch, "brain-"));
  let text = opening;
  for (let at = 0; text.length < megabytes * 1e6; at++) text += piece(at);
  for (const [name, content] of Object.entries({ ...SMALL_NOTES, [path]: text })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  const seconds = (...args: string[]): number =>
    measure([resolve("dist/cli.js"), "--now", "2026-12-25T12:00:00Z", ...args], root, scratch).processorSeconds;
  const times = [seconds("run", "--dry-run", "--model", "x"), seconds("run", "--model", "none"), seconds("queue")];
  const ids = readdirSync(join(root, ".sleep-cycle/local/queue")).map((name) => name.replace(/\.json$/, ""));
  times.push(Math.max(0, ...ids.map((id) => seconds("show", id))));
  times.push(seconds("accept", "--all"), seconds("run", "--model", "none"));
  return times.map((time) => time.toFixed(1));
}

try {
  console.log("| Shape | MB | Dry run | Cycle | `queue` | Slowest `show` | `accept --all` | Next cycle |");
  console.log("|-|-|-|-|-|-|-|-|");
  for (const [name, shape] of Object.entries(SHAPES).filter(([each]) => values.shape?.includes(each) ?? true))
    for (const megabytes of positionals.length > 0 ? positionals.map(Number) : [1, 5])
      console.log(`| ${[name, megabytes, ...timesOf(shape, megabytes)].join(" | ")} |`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
