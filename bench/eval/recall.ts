// For how many of LoCoMo's questions a recall gives a turn that answers it.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openEngine } from "../../src/engine";
import type { Recalled } from "../../src/engine/types/recall";
import type { Conversation, Turn } from "./locomo";
import { type Report, share } from "./report";
import { inScratch } from "./trial";

export const TOKENS = 1000;

/** Needs no model. Each conversation is a brain of its own. */
export async function recallReport(conversations: readonly Conversation[]): Promise<Report> {
  const missed: string[] = [];
  let [asked, whole] = [0, 0];
  for (const { notes, questions } of conversations)
    await inScratch(async (root) => {
      for (const [path, text] of notes) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), text);
      }
      const engine = openEngine({ root, transcriptFolders: [] });
      for (const { question, turns } of questions) {
        const found = await engine.recall(question, TOKENS);
        const given = turns.filter((turn) => isGiven(turn, found));
        asked++;
        if (given.length === 0) missed.push(question);
        if (given.length === turns.length) whole++;
      }
    });
  const answered = { count: asked - missed.length, of: asked };
  const allTurns = { count: whole, of: asked };
  return {
    result: { answered, allTurns, missed },
    rows: {
      "Questions with an answering turn in 1,000 tokens": share(answered),
      "  With all of them": share(allTurns),
    },
    lists: {},
    failures: [],
  };
}

/** Only a whole turn counts. */
export function isGiven({ path, text }: Turn, found: readonly Recalled[]): boolean {
  return found.some((each) => each.source === path && each.text.includes(text));
}
