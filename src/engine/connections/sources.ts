/** From the name that a person, a script or an agent gives a source to the source itself. */

import { Refusal } from "../../base";
import { noteNamed, noteSource, parseTranscriptName, type Source, transcriptName } from "../../brain/sources";
import { partsOf, type TurnPart, turnsIn } from "../../phases/shared/pieces";
import { transcriptNamed } from "../../transcripts/source";
import type { OpenBrain } from "../open/open-brain";
import { outsideOf } from "./outside";

/** A note by its path or name, or a transcript by its id or name. */
export async function sourceNamed(open: OpenBrain, name: string): Promise<Source | undefined> {
  const note = noteNamed(open.brain, name);
  return note ? noteSource(note, open.brain) : (await transcriptSource(open, name))?.source;
}

/** A transcript as `mine` reads it, with the parts in which a model would be shown it. */
export async function transcriptSource(
  open: OpenBrain,
  name: string,
): Promise<{ source: Source; parts: TurnPart[] } | undefined> {
  const outside = outsideOf(open);
  const transcript = transcriptNamed(await outside.transcripts(), name);
  if (!transcript) return undefined;
  const parts = await partsOf(transcript, await outside.conversation(transcript), open.shared);
  const { project = "", date } = transcript;
  return { source: { name: transcriptName(transcript), title: project, date, passages: turnsIn(parts) }, parts };
}

export function refuseMissing(source: string): never {
  const id = parseTranscriptName(source)?.id;
  throw new Refusal(
    id
      ? `The transcript ${id} is in none of the transcript folders. It may have expired.`
      : `${source} is not a note of this brain.`,
  );
}
