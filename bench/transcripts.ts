// node scripts/run-ts.mjs bench/transcripts.ts          peak memory of reading 500 MB transcripts
// node scripts/run-ts.mjs bench/transcripts.ts FOLDER   files, turns and unreadable files in a folder
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { discoverTranscripts } from "../src/transcripts/discover";
import { readConversation } from "../src/transcripts/read";

const MB = 1_000_000;
const SIZE = 500 * MB;
const LIMIT = 300 * MB;
const CHILD = "--measure";
const OUTPUT = 'src/kiln.ts:12: "cone 6" → 1222 °C\n'.repeat(100);
const ESCAPED_OUTPUT = JSON.stringify(OUTPUT).slice(1, -1);
const TIME = "2026-03-02T09:00:00Z";

/** A file as a start, a part that repeats until the file is large, and an end. */
interface Shape {
  readonly name: string;
  readonly start: string;
  readonly repeat: (index: number) => string;
  readonly end: string;
}

const line = (record: object): string => `${JSON.stringify(record)}\n`;
const prose = (index: number): string => `Firing ${index}: ${"the glaze needs a slower ramp. ".repeat(12)}`;

let parentUuid: string | null = null;
function claude(type: string, content: unknown): string {
  const uuid = randomUUID();
  const text = line({ parentUuid, type, message: { id: uuid, content }, uuid, sessionId: "bench", timestamp: TIME });
  parentUuid = uuid;
  return text;
}

const SHAPES: readonly Shape[] = [
  {
    name: "Claude Code, ordinary lines",
    start: "",
    repeat: (index) =>
      index % 8 === 0
        ? claude(index % 80 === 0 ? "user" : "assistant", prose(index))
        : claude("user", [{ type: "tool_result", content: OUTPUT }]),
    end: "",
  },
  {
    name: "Claude Code, a million short lines",
    start: claude("user", prose(0)),
    repeat: () => claude("user", [{ type: "tool_result", content: OUTPUT.slice(0, 200) }]),
    end: "",
  },
  {
    name: "Claude Code, one huge line",
    start: `${claude("user", prose(0))}{"type":"user","message":{"content":[{"type":"tool_result","content":"`,
    repeat: () => ESCAPED_OUTPUT,
    end: `"}]}}\n${claude("assistant", prose(1))}`,
  },
  {
    name: "Gemini CLI, one JSON object",
    start: `{"sessionId":"bench","startTime":"${TIME}","messages":[{"type":"user","content":"Fire it"}`,
    repeat: (index) =>
      `,{"id":"m${index}","type":"gemini","content":"${prose(index)}","toolCalls":["${ESCAPED_OUTPUT.repeat(7)}"]}`,
    end: "]}",
  },
  {
    name: "Copilot Chat, mutation log",
    start: line({ kind: 0, v: { sessionId: "bench", creationDate: Date.parse(TIME), requests: [] } }),
    repeat: (index) => {
      const response = [{ kind: "thinking", value: OUTPUT.repeat(14) }, { value: prose(index) }];
      return line({ kind: 2, k: ["requests"], v: [{ message: { text: prose(index) }, response }] });
    },
    end: "",
  },
  {
    name: "Markdown",
    start: "## User\nFire it\n",
    repeat: (index) => `## Assistant\n${prose(index)}\n## Tool result\n${OUTPUT.repeat(7)}`,
    end: "",
  },
];

function generate(file: string, shape: Shape): void {
  const descriptor = openSync(file, "w");
  let bytes = writeSync(descriptor, shape.start);
  for (let index = 0; bytes < SIZE; index++) bytes += writeSync(descriptor, shape.repeat(index));
  writeSync(descriptor, shape.end);
  closeSync(descriptor);
}

async function measure(file: string): Promise<void> {
  const started = performance.now();
  const [transcript] = (await discoverTranscripts([file])).transcripts;
  if (!transcript) throw new Error(`${file} was not recognised`);
  const { turns, damagedLines } = await readConversation(transcript);
  const seconds = Math.round((performance.now() - started) / 100) / 10;
  const peakMB = Math.round((process.resourceUsage().maxRSS * 1024) / MB);
  console.log(JSON.stringify({ turns: turns.length, damagedLines, seconds, peakMB }));
}

function benchmark(): void {
  const folder = mkdtempSync(join(tmpdir(), "sleep-cycle-bench-"));
  const rows: Record<string, { peakMB: number }> = {};
  try {
    const file = join(folder, "transcript");
    for (const shape of SHAPES) {
      generate(file, shape);
      rows[shape.name] = JSON.parse(execFileSync(process.execPath, [__filename, CHILD, file], { encoding: "utf8" }));
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  console.log(`${SIZE / MB} MB each; ${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
  console.table(rows);
  if (Object.values(rows).some(({ peakMB }) => peakMB * MB >= LIMIT)) throw new Error(`Over ${LIMIT / MB} MB`);
}

async function survey(folder: string): Promise<void> {
  const { transcripts, unreadable } = await discoverTranscripts([folder]);
  const failures = unreadable.map(({ file, reason }) => `${file}: ${reason}`);
  const rows: Record<string, { files: number; turns: number; damagedLines: number; unreadable: number }> = {};
  for (const transcript of transcripts) {
    const row = rows[transcript.format] ?? { files: 0, turns: 0, damagedLines: 0, unreadable: 0 };
    rows[transcript.format] = row;
    row.files++;
    try {
      const { turns, damagedLines } = await readConversation(transcript);
      row.turns += turns.length;
      row.damagedLines += damagedLines;
    } catch (error) {
      row.unreadable++;
      failures.push(String(error));
    }
  }
  console.table(rows);
  console.log([`Unreadable: ${failures.length}`, ...failures].join("\n"));
}

async function main([first, second]: string[]): Promise<void> {
  if (first === CHILD && second) await measure(second);
  else if (first) await survey(first);
  else benchmark();
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(String(error));
  process.exitCode = 1;
});
