import { parseDay } from "../base/dates";
import type { Passage } from "../review/claims/verify";
import type { Conversation, TranscriptFile } from "./transcript";

/** How a transcript is named as a source. */
export function sourceName({ id, date }: TranscriptFile): string {
  return `Session transcript ${id} ${date}`;
}

/** One passage for each turn, in order. */
export function transcriptPassages(transcript: TranscriptFile, { turns }: Conversation): Passage[] {
  return turns.map(({ speaker, text, time }, turn) => ({
    source: sourceName(transcript),
    origin: "transcript",
    session: transcript.id,
    date: (time && parseDay(time)) || transcript.date,
    turn,
    speaker,
    text,
    context: transcript.project,
  }));
}
