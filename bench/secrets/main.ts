// node scripts/run-ts.mjs bench/secrets/main.ts          the secrets in shapes.ts that redaction misses
// node scripts/run-ts.mjs bench/secrets/main.ts FOLDER   all that it takes out of a folder's notes and transcripts
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findSecrets, redact } from "../../src/model/secrets/redact";
import { discoverTranscripts } from "../../src/transcripts/discover";
import { readConversation } from "../../src/transcripts/read";
import { shapesFor } from "./shapes";

const SEEDS = 20;

/** A secret is missed if any eight of its characters in a row are left, or all of a shorter one. */
async function isMissed(frame: string, secret: string): Promise<boolean> {
  const left = await redact(frame.replace("§", () => secret));
  const starts = Array.from({ length: Math.max(1, secret.length - 7) }, (_, at) => at);
  return starts.some((at) => left.includes(secret.slice(at, at + 8)));
}

async function countMisses(): Promise<void> {
  const draws = Array.from({ length: SEEDS }, (_, seed) => Object.values(shapesFor(seed)).flat());
  const shapes = draws[0] ?? [];
  const misses: number[] = [];
  for (const [at, [frame, example]] of shapes.entries()) {
    const results = await Promise.all(draws.map((draw) => isMissed(frame, draw[at]?.[1] ?? "")));
    const count = results.filter(Boolean).length;
    if (count === 0) continue;
    misses.push(count);
    console.log(`${count} of ${SEEDS}\t${JSON.stringify(frame)}\t${example.slice(0, 8)}…`);
  }
  const total = misses.reduce((sum, count) => sum + count, 0);
  console.log(`Missed ${total} of ${shapes.length * SEEDS} secrets, in ${misses.length} of ${shapes.length} shapes.`);
}

async function* textsIn(folder: string): AsyncGenerator<[name: string, text: string]> {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    if (entry.isFile() && /\.(?:md|csv)$/.test(file)) yield [entry.name, readFileSync(file, "utf8")];
  }
  for (const transcript of (await discoverTranscripts([folder])).transcripts) {
    if (transcript.format === "markdown") continue;
    const { turns } = await readConversation(transcript);
    yield [transcript.id, turns.map(({ text }) => text).join("\n\n")];
  }
}

/** Prints each hit in its context, for a person to judge. The output may therefore hold real secrets. */
async function listHits(folder: string): Promise<void> {
  let [texts, characters, hits, milliseconds] = [0, 0, 0, 0];
  for await (const [name, text] of textsIn(folder)) {
    const began = performance.now();
    const spans = await findSecrets(text);
    milliseconds += performance.now() - began;
    for (const [start, end] of spans) {
      const [before, after] = [text.slice(Math.max(0, start - 60), start), text.slice(end, end + 30)];
      console.log(`${name}\t${JSON.stringify(`${before}⟦${text.slice(start, end).slice(0, 60)}⟧${after}`)}`);
    }
    [texts, characters, hits] = [texts + 1, characters + text.length, hits + spans.length];
  }
  console.log(`${hits} hits in ${texts} texts of ${characters} characters, in ${Math.round(milliseconds)} ms.`);
}

const [folder] = process.argv.slice(2);
void (folder ? listHits(folder) : countMisses());
