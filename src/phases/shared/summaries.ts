/** Summaries of sessions: those that `backfill` keeps in the notebook, and those that come with a transcript. */

import * as z from "zod";
import type { SessionSummary, TranscriptFile } from "../../transcripts/transcript";
import { type PhaseContext, storedList } from "./phase";

const PAGE = "summaries";

/** A summary, as a model is asked for it and as it is stored. */
export const summarySchema = z.object({
  summary: z.string().describe("One or two sentences: what the person wanted, and where it ended."),
  outcome: z.enum(["success", "partial", "failure"]),
  accomplishments: z.array(z.string()).describe("What was finished, one short sentence each. At most 8."),
  friction: z.array(z.string()).describe("What went wrong or had to be corrected, one short sentence each. At most 8."),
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
