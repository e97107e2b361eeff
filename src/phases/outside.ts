import type { Commit } from "../git/history";
import type { Conversation, Discovery, TranscriptFile } from "../transcripts/transcript";

/** A search of mail and calendar, between two days. */
export interface Enquiry {
  readonly words: string;
  readonly from: string;
  readonly to: string;
}

/** A message or an event. */
export interface Item {
  readonly origin: "mail" | "calendar";
  readonly text: string;
  readonly date: string | undefined;
}

export interface Correspondence {
  /** In the order of the enquiries. */
  readonly items: readonly (readonly Item[])[];
  /** A sentence for each server that could not be searched. */
  readonly unreachable: readonly string[];
}

export interface Repository {
  readonly name: string;
  /** Nothing where it cannot be read. */
  readonly commits: readonly Commit[] | undefined;
}

/** The world outside the brain, as far as the user has opened it. */
export interface Outside {
  /** Nothing where no folder is configured. */
  transcripts(): Promise<Discovery | undefined>;
  conversation(transcript: TranscriptFile): Promise<Conversation>;
  /** The brain's own, newest first. Nothing where it is in no repository. */
  commits(): readonly Commit[] | undefined;
  /** Those that the user listed. */
  repositories(): Repository[];
  correspondence(enquiries: readonly Enquiry[]): Promise<Correspondence>;
  /** A vector of length 1 for each key's text. Absent where no endpoint is set. */
  readonly embed?: (texts: ReadonlyMap<string, string>) => Promise<Map<string, Float32Array>>;
  readonly ci: boolean;
}
