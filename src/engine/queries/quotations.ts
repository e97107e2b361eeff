/** From a quotation back to where it was written or said. */

import { parseTranscriptName, transcriptName } from "../../brain/sources";
import { findQuotation } from "../../markdown/quotation";
import { renderConversation } from "../../transcripts/render";
import { transcriptNamed } from "../../transcripts/source";
import type { Conversation, TranscriptFile } from "../../transcripts/transcript";
import { outsideOf } from "../connections/outside";
import { refuseMissing } from "../connections/sources";
import { noteAt, type OpenBrain } from "../open/open-brain";
import type { ConversationPage, Quoted, SourcePlace, TranscriptName } from "../types/queries";

export async function transcripts(open: OpenBrain): Promise<TranscriptName[]> {
  const found = await outsideOf(open).transcripts();
  return (found?.transcripts ?? []).map(({ id, date, format, project }) => ({ id, date, format, project }));
}

async function readTranscript(open: OpenBrain, source: string): Promise<[TranscriptFile, Conversation]> {
  const outside = outsideOf(open);
  const transcript =
    transcriptNamed(await outside.transcripts(), source) ??
    refuseMissing(parseTranscriptName(source) ? source : transcriptName({ id: source, date: "" }));
  return [transcript, await outside.conversation(transcript)];
}

export async function conversation(open: OpenBrain, source: string): Promise<ConversationPage> {
  const [transcript, said] = await readTranscript(open, source);
  return { source: transcriptName(transcript), text: renderConversation(transcript, said).text };
}

export async function locate(open: OpenBrain, { source, quote, start = 0, turn }: Quoted): Promise<SourcePlace> {
  const spanIn = (text: string, near: number): Pick<SourcePlace, "span"> => {
    const found = findQuotation(text, quote, near);
    return found ? { span: { start: found[0], end: found[1] } } : {};
  };
  if (!parseTranscriptName(source)) {
    const note = noteAt(open, source);
    return { origin: "note", path: note.path, ...spanIn(note.text, note.bodyStart + start) };
  }
  const [transcript, said] = await readTranscript(open, source);
  const { text, turnOffsets } = renderConversation(transcript, said);
  const near = (turnOffsets[turn ?? 0] ?? 0) + start;
  return { origin: "transcript", source: transcriptName(transcript), text, ...spanIn(text, near) };
}
