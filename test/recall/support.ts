import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { claude, jsonl } from "../transcripts/fixtures";

export const INDEX = ".sleep-cycle/local/recall";

export async function texts(brain, query: string, tokens?: number): Promise<string[]> {
  return (await brain.engine.recall(query, tokens)).map(({ text }) => text);
}

/** A Claude Code session of 2 March 2026, in which the person and the assistant take turns. */
export function session(id: string, turns: string[], more = {}) {
  const records = turns.map((text, at) =>
    claude(at + 1, at % 2 ? "assistant" : "user", [{ type: "text", text }], { sessionId: id, ...more }),
  );
  return { [`${id}.jsonl`]: jsonl(...records) };
}

/** Every byte of the state, or of one of its folders. */
export function stateOf({ root }, folder = ""): string {
  return readdirSync(join(root, ".sleep-cycle", folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join("\n");
}

/** Accepts a knowledge note with one claim. */
export async function learn(brain, title: string, text: string, source: string, quote: string): Promise<void> {
  const { id } = await brain.engine.propose({ title, consumer: "the apiary", claims: [{ text, source, quote }] });
  await brain.engine.accept([id]);
}
