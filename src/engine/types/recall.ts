/** What a recall takes and gives. */

/**
 * - `claim`: a statement that cites its source.
 * - `knowledge`: other text of a knowledge note or a memory.
 * - `episode`: from a daily note, a meeting or a task.
 * - `note`: from any other note.
 * - `transcript`: from a turn of a session.
 */
export type RecalledKind = "claim" | "knowledge" | "episode" | "note" | "transcript";

export interface Recalled {
  readonly text: string;
  /** A note's path, or a transcript's name. */
  readonly source: string;
  /** The day on which it was said, where that is known. */
  readonly date: string | null;
  /** "user", "assistant", or the name that labels a turn in a note. */
  readonly speaker: string | null;
  readonly kind: RecalledKind;
  readonly score: number;
  /** The note's title, or the session's project. */
  readonly title: string;
  /** The heading or the item that it stands under. */
  readonly under?: string;
  /** In a note, from 1. */
  readonly line?: number;
  /** In a transcript, from 0. */
  readonly turn?: number;
  /** The sources that a claim quotes. */
  readonly cites?: readonly string[];
}

export const DEFAULT_RECALL_TOKENS = 1000;

export interface MeaningUpdate {
  /** Makes the vectors now, and not in the background. */
  readonly wait?: boolean;
  /** Called as they are made, with how many there are so far and how many were missing. */
  readonly onMade?: (made: number, of: number) => void;
}
