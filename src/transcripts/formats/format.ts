import type { Json } from "../input/json";

export const exportFormatNames = ["chatgpt", "claude-ai", "opencode"] as const;

export type TranscriptFormat =
  | "claude-code"
  | "codex"
  | "gemini"
  | "openclaw"
  | "copilot"
  | "copilot-cli"
  | "cursor"
  | "cursor-text"
  | "markdown"
  | (typeof exportFormatNames)[number];

export type Speaker = "user" | "assistant";

/** Something that the person or the assistant said. Never tool output or injected context. */
export interface Utterance {
  readonly speaker: Speaker;
  readonly text: string;
  /** ISO time, where the format records one. */
  readonly time?: string;
  /** What a copy of the session keeps and another session does not share: a time or an id. */
  readonly anchor?: string;
  /** It stands outside the run of prompts and replies, as an answer to a question does, and no other key depends on it. */
  readonly aside?: boolean;
  /** The assistant went on to call a tool, so this did not end its reply. */
  readonly isStep?: boolean;
  /** A prompt that a program sent. The replies to it are not said to the person. */
  readonly byProgram?: boolean;
  /** Editor context or recalled memories were taken out of its text. */
  readonly hadAdditions?: boolean;
}

/** What the head of a transcript says about its session. */
export interface SessionHeader {
  readonly id?: string;
  /** ISO time. */
  readonly began?: string;
  readonly workingFolder?: string;
  /** The SHA-256 of that folder's path, which is all that Gemini CLI records of it. */
  readonly folderHash?: string;
  /** Why it holds none of the person's conversation: a program ran it, or it is bookkeeping alone. */
  readonly ignored?: "program" | "bookkeeping";
  /** Where this matches in the rest of an ignored file, the person may have taken the session over. */
  readonly unless?: RegExp;
}

/** One of the many sessions in a database or an export. Its size and time change only when it does. */
export interface HeldSession extends SessionHeader {
  readonly id: string;
  readonly format: TranscriptFormat;
  readonly bytes: number;
  readonly modifiedMs: number;
}

/** The sessions in a database or an export. */
export interface Listing {
  readonly sessions: readonly HeldSession[];
  /** Why the file may hold more sessions than these. */
  readonly fault?: string;
}

/** What was said in a session, and how many of its records could not be parsed. */
export interface Reading {
  readonly said: readonly Utterance[];
  readonly damagedLines: number;
}

/** Takes one transcript's records in order. */
export interface RecordReader {
  add(record: Json): void;
  finish(): Utterance[];
}

/** A transcript format made of JSON records. */
export interface JsonFormat {
  readonly name: TranscriptFormat;
  /** Every field name that the format reads, at any depth, as `JsonPruner` takes them. Others never reach memory. */
  readonly fields: ReadonlySet<string>;
  /** Undefined when the records are of another format. */
  recognise(head: readonly Json[], file: string): SessionHeader | undefined;
  reader(file: string): RecordReader;
}

/** The field names in a space-separated list, with those that `textBlocks` reads. */
export function fieldNames(names: string): ReadonlySet<string> {
  return new Set([...names.split(/\s+/), "type", "text", "thought"]);
}
