/** What phases may read outside the brain. The engine supplies it, as far as the user has allowed. */

import type { Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import type { Commit } from "../../git/history";
import type { Elsewhere } from "../../review/known";
import type { Conversation, Discovery, TranscriptFile } from "../../transcripts/transcript";

/** A search of mail and calendar, between two days. */
export interface Enquiry {
  /** The task that the words are taken from. */
  readonly task: Shared<Note>;
  readonly words: string;
  readonly from: string;
  readonly to: string;
}

/** A message or an event. */
export interface MailItem {
  readonly origin: "mail" | "calendar";
  readonly text: string;
  readonly date: string | undefined;
}

/** What a search of mail and calendar found. */
export interface Correspondence {
  /** In the order of the enquiries. */
  readonly items: readonly (readonly MailItem[])[];
  /** A sentence for each server that could not be searched. */
  readonly unreachable: readonly string[];
}

export interface ListedRepository {
  readonly name: string;
  /** Nothing where it cannot be read. */
  readonly commits: readonly Commit[] | undefined;
}

/** A statement of the global store or of another project. One with no namespace applies to every project. */
interface SharedLine {
  readonly namespace: string | undefined;
  readonly text: string;
}

export interface GlobalKnowledge {
  /** The namespace of this project. */
  readonly namespace: string;
  readonly lines: readonly SharedLine[];
  /** From the memory stores of the repositories that the user listed. */
  readonly projects: readonly SharedLine[];
}

/** The world outside the brain, as far as the user has opened it. */
export interface Outside extends Elsewhere {
  /** Nothing where no folder is configured. */
  transcripts(): Promise<Discovery | undefined>;
  conversation(transcript: TranscriptFile): Promise<Conversation>;
  /** The brain's own commits, newest first. Nothing where it is in no repository. */
  commits(): readonly Commit[] | undefined;
  /** The lines that the brain's commits have taken out of one of its notes. */
  removedLines(path: string): string;
  /** The other repositories that the user listed. */
  repositories(): ListedRepository[];
  correspondence(enquiries: readonly Enquiry[]): Promise<Correspondence>;
  /** A vector of length 1 for each note, by its path. Absent where no endpoint is set. */
  readonly embed?: (notes: readonly Shared<Note>[]) => Promise<Map<string, Float32Array>>;
  /**
   * A vector for each text from the local model, to which nothing is sent. Nothing where that is off. It rejects, with
   * a reason for the report, where the model fails or is not ready. `texts` are all that this use has.
   */
  meanings(use: "statements", texts: readonly string[], dryRun?: boolean): Promise<Float32Array[] | undefined>;
  /** Nothing where the layout has none, or the user has not granted it. */
  globalStore(): GlobalKnowledge | undefined;
  /** The commit that removed a file from the project, where it is still gone. */
  removal(file: string): Commit | undefined;
  /** The paths of the files that git tracks in the project. */
  projectFiles(): readonly string[];
  /** The text of one of those. Empty where it cannot be read. */
  projectText(path: string): string;
  /** Whether a session was run in the brain's own folder. */
  ranInBrain(transcript: TranscriptFile): boolean;
  readonly ci: boolean;
}
