import { parseDay } from "../base";
import { type Passage, parseTranscriptName, transcriptName } from "../brain/sources";
import type { Conversation, Discovery, TranscriptFile } from "./transcript";

/** A transcript as a source of claims. */

/** One passage for each turn, in order. */
export function transcriptPassages(transcript: TranscriptFile, { turns }: Conversation): Passage[] {
  return turns.map(({ speaker, text, time }, turn) => ({
    source: transcriptName(transcript),
    origin: "transcript",
    session: transcript.id,
    date: (time && parseDay(time)) || transcript.date,
    turn,
    speaker,
    text,
    context: transcript.project,
  }));
}

/** By its id, or by its full name as a source. */
export function transcriptNamed(discovery: Discovery | undefined, name: string): TranscriptFile | undefined {
  const transcripts = discovery?.transcripts ?? [];
  const id = parseTranscriptName(name)?.id ?? name;
  return transcripts.find((each) => transcriptName(each) === name) ?? transcripts.find((each) => each.id === id);
}
