import type { Commit } from "../git/history";
import type { Conversation, Discovery, TranscriptFile } from "../transcripts/transcript";

/** The world outside the brain, as far as the user has opened it. */
export interface Outside {
  /** Nothing where no folder is configured. */
  transcripts(): Promise<Discovery | undefined>;
  conversation(transcript: TranscriptFile): Promise<Conversation>;
  /** The brain's own, newest first. Nothing where it is in no repository. */
  commits(): readonly Commit[] | undefined;
}
