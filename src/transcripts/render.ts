import { transcriptName } from "../brain/sources";
import type { Conversation, TranscriptFile } from "./transcript";

const SPEAKERS = { user: "User", assistant: "Assistant" } as const;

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
