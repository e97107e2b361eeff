import type { Json } from "../input/json";

export type TranscriptFormat = "claude-code" | "codex" | "gemini" | "openclaw" | "copilot" | "markdown";

export type Speaker = "user" | "assistant";

/** Something that the person or the assistant said. Never tool output or injected context. */
export interface Utterance {
  readonly speaker: Speaker;
  readonly text: string;
  /** ISO time, where the format records one. */
  readonly time?: string;
  /** What a copy of the session keeps and another session does not share: a time or an id. */
  readonly anchor?: string;
}

/** What the head of a transcript says about its session. */
export interface SessionHeader {
  readonly id?: string;
  /** ISO time. */
  readonly began?: string;
  readonly workingFolder?: string;
  /** It holds none of the person's conversation: a subagent's session, or bookkeeping alone. */
  readonly ignored?: boolean;
}

/** Takes one transcript's records in order. */
export interface RecordReader {
  add(record: Json): void;
  finish(): Utterance[];
}

/** A transcript format made of JSON records. */
export interface JsonFormat {
  readonly name: TranscriptFormat;
  /** Every field name that the format reads, at any depth. Others never reach memory. */
  readonly fields: ReadonlySet<string>;
  /** Undefined when the records are of another format. */
  recognise(head: readonly Json[], file: string): SessionHeader | undefined;
  reader(): RecordReader;
}

/** The field names in a space-separated list, with those that `textBlocks` reads. */
export function fieldNames(names: string): ReadonlySet<string> {
  return new Set([...names.split(/\s+/), "type", "text", "thought"]);
}
