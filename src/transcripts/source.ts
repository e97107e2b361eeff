/** A transcript as a source of claims: its name, its passages, and the text in which they are shown. */
import { parseDay } from "../base";
import { type Passage, parseTranscriptName, transcriptName } from "../brain/sources";
import type { Conversation, Discovery, TranscriptFile } from "./transcript";

const SPEAKERS = { user: "User", assistant: "Assistant" } as const;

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

/** The conversation as plain text. Each turn's text stands verbatim at its offset, in UTF-16 code units. */
export function renderConversation(
  transcript: TranscriptFile,
  conversation: Conversation,
): { text: string; turnOffsets: number[] } {
  let text = `${transcriptName(transcript)}\n`;
  if (transcript.project) text += `Project: ${transcript.project}\n`;
  const turnOffsets: number[] = [];
  for (const turn of conversation.turns) {
    text += `\n${SPEAKERS[turn.speaker]}${turn.time ? ` (${turn.time})` : ""}:\n`;
    turnOffsets.push(text.length);
    text += `${turn.text}\n`;
  }
  return { text, turnOffsets };
}
