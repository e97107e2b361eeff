// What whole cycles keep of a conversation that is written as meeting notes, and how many tokens they send for it.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { addDays } from "../../src/base";
import { type CycleReport, openEngine } from "../../src/engine";
import { estimateTokens } from "../../src/model/spend";
import { type Conversation, coverage } from "./locomo";
import { failuresIn, inScratch, MOST_CYCLES, metered, type Setup } from "./trial";

/** By then the last meeting is old enough to be read. */
const DAYS_LATER = 8;

/**
 * Runs cycles until every note is read, and scores the proposed notes. Then it accepts them, and goes on until a cycle
 * has nothing to ask the model, so that syntheses and every check for contradictions are paid for too.
 */
export function runMeetings(conversation: Conversation, { port, settings, signal, tell }: Setup) {
  return inScratch(async (root) => {
    for (const [path, text] of conversation.notes) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    const now = new Date(`${addDays(conversation.lastDay, DAYS_LATER)}T12:00:00`);
    const engine = openEngine({ root, now: () => now, settings, transcriptFolders: [] });
    const { model, onProgress, sentByPhase } = metered(port);
    const reports: CycleReport[] = [];
    const cycleWhile = async (goesOn: (report: CycleReport) => Promise<boolean>): Promise<void> => {
      for (let more = true; more && reports.length < MOST_CYCLES; ) {
        tell(`Cycle ${reports.length + 1}`);
        const report = await engine.run({ model, signal, onProgress });
        signal?.throwIfAborted();
        reports.push(report);
        more = failuresIn([report]).length === 0 && (await goesOn(report));
      }
    };

    await cycleWhile(async ({ read }) => read.length > 0 && (await engine.candidates()).length > 0);
    const notes = (await engine.queue()).filter(({ kind }) => kind === "note");
    const claims = notes.flatMap((note) => note.claims);
    const kept = coverage(
      conversation,
      claims.flatMap(({ evidence, also = [] }) => [evidence, ...also]),
    );
    await engine.accept(notes.map(({ id }) => id));
    await cycleWhile(async ({ usage }) => usage.calls > 0);
    return {
      ...kept,
      notes: notes.map(({ title, claims }) => ({ title, claims: claims.map(({ text }) => text) })),
      questions: (await engine.queue()).filter(({ kind }) => kind === "question").map(({ title }) => title),
      cycles: reports.length,
      tokensSaid: estimateTokens(conversation.turns.map(({ text }) => text).join("\n")),
      tokensSent: Object.values(sentByPhase).reduce((sum, tokens) => sum + tokens, 0),
      sentByPhase,
      leftOut: reports.flatMap(({ leftOut }) => leftOut),
      failures: failuresIn(reports),
    };
  });
}
