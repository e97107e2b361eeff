/** Summaries of sessions: those that `backfill` keeps in the notebook, and those that come with a transcript. */

import * as z from "zod";
import type { SessionSummary, TranscriptFile } from "../../transcripts/transcript";
import { type PhaseContext, storedList } from "./phase";

const PAGE = "summaries";

const summarySchema = z.object({
  summary: z.string(),
  outcome: z.enum(["success", "partial", "failure"]),
  accomplishments: z.array(z.string()),
  friction: z.array(z.string()),
});

const entrySchema = z.object({
  id: z.string(),
  /** The keys of the turns that it covers, separated by spaces. */
  keys: z.string(),
  summary: summarySchema,
});
export type SummaryEntry = z.infer<typeof entrySchema>;

/** By transcript id. A damaged entry counts as absent, and is made again. */
export function storedSummaries({ notebook }: Pick<PhaseContext, "notebook">): Map<string, SummaryEntry> {
  return new Map(storedList(notebook, PAGE, entrySchema).map((entry) => [entry.id, entry]));
}

/** Replaces the summaries in the notebook. */
export function storeSummaries({ notebook }: PhaseContext, entries: ReadonlyMap<string, SummaryEntry>): void {
  notebook.set(PAGE, [...entries.values()]);
}

/** Every transcript that has a summary, newest first. A summary is a model's words: it is never evidence. */
export async function summariesOf(
  context: Pick<PhaseContext, "notebook" | "outside">,
): Promise<{ transcript: TranscriptFile; summary: SessionSummary }[]> {
  const transcripts = (await context.outside.transcripts())?.transcripts ?? [];
  if (transcripts.length === 0) return [];
  const stored = storedSummaries(context);
  return transcripts.flatMap((transcript) => {
    const summary = transcript.summary ?? stored.get(transcript.id)?.summary;
    return summary ? [{ transcript, summary }] : [];
  });
}
