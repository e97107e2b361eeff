/**
 * `transcripts/` finds the session logs of coding agents and reads what was said in them. `places.ts` knows the usual
 * folders, `discover.ts` lists the transcripts in a folder from the head of each file, and `read.ts` streams one into
 * a conversation. This file has the types that they give to the rest of the code.
 */

import type { RoughDay } from "../base";
import type { TranscriptFormat, Utterance } from "./formats/format";

/** One thing that was said in a conversation. */
export interface Turn extends Pick<Utterance, "speaker" | "text" | "time" | "isStep"> {
  /** The same in every transcript that repeats this turn, as a resumed or forked session does. */
  readonly key: string;
}

/** The kinds of file that hold many sessions. */
export type HolderName = "database" | "export";

/** A transcript found on disk and not yet read. */
export interface TranscriptFile {
  /** Absolute. */
  readonly file: string;
  /** Where the file holds many sessions: what kind of file it is, and this session's own id in it. */
  readonly held?: { readonly in: HolderName; readonly as: string };
  readonly format: TranscriptFormat;
  /** The session's id, the same on every machine. */
  readonly id: string;
  /** The local day on which it began, YYYY-MM-DD, where its records or its name say so. */
  readonly date: string | undefined;
  /** That day, or else the day on which the file last changed. */
  readonly began: RoughDay;
  /** The last part of the session's working folder. */
  readonly project?: string;
  /** That folder as the session states it, which may be on another machine. */
  readonly workingFolder?: string;
  /** The SHA-256 of its path, where the session states only that. */
  readonly folderHash?: string;
  /** With `modifiedMs`, it tells whether the session has changed. Both are the session's own where a file holds many. */
  readonly bytes: number;
  readonly modifiedMs: number;
  /** Another tool has mined it, by a `.mined` marker or `mined_transcripts.json`. */
  readonly minedElsewhere: boolean;
  /** From an academicOps session summary. */
  readonly summary?: SessionSummary;
}

export interface SessionSummary {
  readonly summary: string;
  readonly outcome: "success" | "partial" | "failure";
  readonly accomplishments: readonly string[];
  readonly friction: readonly string[];
}

export interface Discovery {
  /** Newest first. */
  readonly transcripts: readonly TranscriptFile[];
  /** Files and folders that could not be read, each with the cause. */
  readonly unreadable: readonly { readonly file: string; readonly reason: string }[];
  /** How many sessions are not the person's: a program ran them, or they were deleted. */
  readonly leftOut: Readonly<Record<"program" | "deleted", number>>;
  /** The sessions that the person has excluded. They are not among `transcripts`. */
  readonly excluded?: readonly TranscriptFile[];
  /** For each session that is left out as another project's, the folder in which it ran. */
  readonly elsewhere?: readonly string[];
}

export interface Conversation {
  readonly turns: readonly Turn[];
  /** Lines that could not be parsed and were passed over. */
  readonly damagedLines: number;
  /** How many prompts a program sent, and how many turns had editor context or recalled memories added to them. */
  readonly leftOut: Readonly<Record<"programPrompts" | "additions", number>>;
}
