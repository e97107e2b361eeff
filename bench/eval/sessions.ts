// How many tokens whole cycles send for each token that was said in real coding sessions.
import { copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { addDays } from "../../src/base";
import { type CycleReport, openEngine } from "../../src/engine";
import { estimateTokens } from "../../src/model/spend";
import { readConversation } from "../../src/transcripts/read";
import type { Report } from "./report";
import { failuresIn, inScratch, MOST_CYCLES, metered, type Setup } from "./trial";

const SESSIONS = 96;

/**
 * Runs full cycles on an empty brain until one asks the model nothing. No proposal is decided, and no phase rests.
 * `folder` holds Claude Code sessions, of which the first by name are taken.
 */
export function sessionsReport(folder: string, { port, settings, signal, tell }: Setup): Promise<Report> {
  return inScratch(async (scratch) => {
    const [root, transcripts] = [join(scratch, "brain"), join(scratch, "sessions")];
    for (const each of [root, transcripts]) mkdirSync(each);
    const names = readdirSync(folder).sort().slice(0, SESSIONS);
    const said = new Map<string, number>();
    let lastDay = "";
    for (const name of names) {
      copyFileSync(join(folder, name), join(transcripts, name));
      for (const { key, text, time = "" } of (
        await readConversation({ file: join(folder, name), format: "claude-code" })
      ).turns) {
        said.set(key, estimateTokens(text));
        if (time.slice(0, 10) > lastDay) lastDay = time.slice(0, 10);
      }
    }

    const now = new Date(`${addDays(lastDay, 1)}T12:00:00`);
    const engine = openEngine({
      root,
      now: () => now,
      settings: { ...settings, waitingProposals: Number.MAX_SAFE_INTEGER },
      transcriptFolders: [transcripts],
    });
    const { model, onProgress, sentByPhase } = metered(port);
    const reports: CycleReport[] = [];
    while (reports.length < MOST_CYCLES && reports.at(-1)?.usage.calls !== 0 && failuresIn(reports).length === 0) {
      tell(`Cycle ${reports.length + 1}`);
      reports.push(await engine.run({ model, signal, onProgress }));
      signal?.throwIfAborted();
    }

    const sum = (numbers: Iterable<number>): number => [...numbers].reduce((total, each) => total + each, 0);
    const [tokensSaid, tokensSent] = [sum(said.values()), sum(Object.values(sentByPhase))];
    const requests = sum(reports.map(({ usage }) => usage.calls));
    const byPhase = Object.entries(sentByPhase).map(([name, tokens]) => `${name}: ${tokens}`);
    return {
      result: { sessions: names.length, cycles: reports.length, requests, tokensSaid, tokensSent, sentByPhase },
      failures: failuresIn(reports),
      rows: {
        [`Tokens sent for each token said, in ${names.length} coding sessions`]: `${(tokensSent / tokensSaid).toFixed(2)} (${tokensSent} for ${tokensSaid})`,
      },
      lists: { "Tokens sent for the coding sessions": byPhase },
    };
  });
}
