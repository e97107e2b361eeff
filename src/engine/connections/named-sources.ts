/** From the name that a person, a script or an agent gives a source to the source itself. */
import type { Snapshot } from "../../brain/brain";
import type { Note } from "../../brain/notes/note";
import type { Outside } from "../../phases/shared/outside";
import { partsOf } from "../../phases/shared/pieces";
import type { Passage } from "../../review/claims/verify";
import { sourceName } from "../../transcripts/source";
import type { TranscriptFile } from "../../transcripts/transcript";

const TRANSCRIPT = /^Session transcript (\S+)/;

export function isTranscript(source: string): boolean {
  return TRANSCRIPT.test(source);
}

export function transcriptId(name: string): string {
  return TRANSCRIPT.exec(name)?.[1] ?? name;
}

export function noteNamed(brain: Snapshot, name: string): Note | undefined {
  return brain.notes.get(name) ?? brain.resolve(name.replace(/^\[\[|\]\]$/g, "").replaceAll("\\", "/"), "");
}

/** By its id, or by its full name as a source. */
export async function transcriptNamed(outside: Outside, name: string): Promise<TranscriptFile | undefined> {
  const transcripts = (await outside.transcripts())?.transcripts ?? [];
  const id = transcriptId(name);
  return transcripts.find((each) => sourceName(each) === name) ?? transcripts.find((each) => each.id === id);
}

export function notePassage(brain: Snapshot, note: Note, text: string): Passage {
  return { source: note.path, origin: "note", date: brain.dateOf(note), text, context: note.title };
}

/** A transcript's turns, as `mine` verifies against them. */
export async function turnsOf(outside: Outside, name: string): Promise<Passage[] | undefined> {
  const transcript = await transcriptNamed(outside, name);
  const parts = transcript && (await partsOf(transcript, await outside.conversation(transcript)));
  return parts && [...new Set(parts.map(({ passage }) => passage))];
}
