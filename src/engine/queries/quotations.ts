/** From a quotation back to where it was written or said. */

import { Refusal } from "../../base/refusal";
import type { Note } from "../../brain/notes/note";
import { findQuotation } from "../../markdown/quotation";
import { renderConversation } from "../../transcripts/render";
import { sourceName } from "../../transcripts/source";
import type { Conversation, TranscriptFile } from "../../transcripts/transcript";
import { isTranscript, transcriptId, transcriptNamed } from "../connections/named-sources";
import { outsideOf } from "../connections/outside";
import type { OpenBrain } from "../open/open-brain";
import type { ConversationPage, Quoted, SourcePlace, TranscriptName } from "../types/queries";

/** A note as it is on disk now. */
export function noteAt(open: OpenBrain, path: string): Note {
  if (open.brain.notes.has(path)) open.reload([path]);
  const note = open.brain.notes.get(path);
  if (!note) throw new Refusal(`${path} is not a note of this brain.`);
  return note;
}

export async function transcripts(open: OpenBrain): Promise<TranscriptName[]> {
  const found = await outsideOf(open).transcripts();
  return (found?.transcripts ?? []).map(({ id, date, format, project }) => ({ id, date, format, project }));
}

export async function readTranscript(open: OpenBrain, source: string): Promise<[TranscriptFile, Conversation]> {
  const outside = outsideOf(open);
  const transcript = await transcriptNamed(outside, source);
  if (!transcript)
    throw new Refusal(
      `The transcript ${transcriptId(source)} is in none of the transcript folders. It may have expired.`,
    );
  return [transcript, await outside.conversation(transcript)];
}

export async function conversation(open: OpenBrain, source: string): Promise<ConversationPage> {
  const [transcript, said] = await readTranscript(open, source);
  return { source: sourceName(transcript), text: renderConversation(transcript, said).text };
}

export async function locate(open: OpenBrain, { source, quote, start = 0, turn }: Quoted): Promise<SourcePlace> {
  const spanIn = (text: string, near: number): Pick<SourcePlace, "span"> => {
    const found = findQuotation(text, quote, near);
    return found ? { span: { start: found[0], end: found[1] } } : {};
  };
  if (!isTranscript(source)) {
    const note = noteAt(open, source);
    return { origin: "note", path: note.path, ...spanIn(note.text, note.bodyStart + start) };
  }
  const [transcript, said] = await readTranscript(open, source);
  const { text, turnOffsets } = renderConversation(transcript, said);
  const near = (turnOffsets[turn ?? 0] ?? 0) + start;
  return { origin: "transcript", source: sourceName(transcript), text, ...spanIn(text, near) };
}
