/**
 * What a note is, once it has been read. This folder holds the plain data that the rest of the product shares: notes,
 * their entries and observations, and `Layout`, the questions that each tool's conventions answer.
 */

import { conflictOriginalOf, hashOf } from "../../base";
import type { Fields, Reference } from "../../markdown";

export type NoteType =
  | "task"
  | "epic"
  | "project"
  | "goal"
  | "daily"
  | "meeting"
  | "knowledge"
  | "synthesis"
  | "map"
  | "memory"
  | "index"
  | "template"
  | "note";

export type Status = "open" | "in-progress" | "done" | "cancelled";

export interface Note {
  /** Relative to the brain, with `/`. */
  readonly path: string;
  /**
   * The whole file, with its BOM and line ends. Merge conflicts are blanked, so that no reader takes a side. So is all
   * that the writer has hidden, such as comments, and the title, fields and tags are read without it.
   */
  readonly text: string;
  /** The file as it is, with its hidden text. It is for code that moves, removes or compares whole text, and is never sent. */
  readonly written: string;
  readonly bodyStart: number;
  readonly frontmatter: "none" | "valid" | "invalid";
  readonly fields: Fields;
  readonly title: string;
  readonly id: string | undefined;
  /** Names that are as good as the file's: id and permalink. */
  readonly identifiers: readonly string[];
  readonly aliases: readonly string[];
  readonly type: NoteType;
  readonly status: Status;
  readonly tags: readonly string[];
  readonly references: readonly Reference[];
  /** Days that the note itself states. `Brain.created` and its siblings fall back on git. */
  readonly created: string | undefined;
  readonly modified: string | undefined;
  /** The day that an episode is about. */
  readonly date: string | undefined;
  /** Where it is named for no one day, as a week's note is: the last day that it may be about. */
  readonly lastDay: string | undefined;
  readonly due: string | undefined;
  /** Present for a task that keeps its status or parent elsewhere than in frontmatter, where no edit can follow it. */
  readonly outside: KeptOutside | undefined;
  /** Why the note could not be read cleanly. */
  readonly problems: readonly string[];
  /** Where in its text the problem is, if it has a place. */
  readonly damagedAt: number | undefined;
  /** False where writing the text back would not give the same bytes. */
  readonly editable: boolean;
}

export interface KeptOutside {
  /** The status, as its body words it. */
  readonly status: string | undefined;
  readonly parent: "body" | "folder" | undefined;
}

export interface Problem {
  readonly path: string;
  readonly message: string;
}

export function bodyOf(note: Note): string {
  return note.text.slice(note.bodyStart);
}

/** With its hidden text, which a change must neither lose nor send. */
export function writtenBody(note: Note): string {
  return note.written.slice(note.bodyStart);
}

export function isOpen(note: Note): boolean {
  return note.status === "open" || note.status === "in-progress";
}

/** Tasks and epics. */
export function isWork(note: Note): boolean {
  return note.type === "task" || note.type === "epic";
}

/** Whether tasks can lie under it. */
export function canHoldWork(note: Note): boolean {
  return isWork(note) || note.type === "project" || note.type === "goal";
}

/** A record of what happened, whose body is never edited. */
export function isEpisode(note: Note): boolean {
  return note.type === "daily" || note.type === "meeting" || isWork(note);
}

/** A sync tool's second version of a note. Nothing is made from one, or put into one. Given the brain, it finds more. */
export function isConflictCopy({ path }: Note, brain?: { readonly notes: ReadonlyMap<string, Note> }): boolean {
  return conflictOriginalOf(path, (original) => brain?.notes.has(original) === true) !== undefined;
}

export function isKnowledge(note: Note): boolean {
  return note.type === "knowledge" || note.type === "synthesis";
}

/** Whether it can show that something was done. Knowledge only repeats its sources, and an open task states a wish. */
export function isRecord(note: Note): boolean {
  if (isWork(note)) return note.status === "done" && !note.fields.superseded_by && !note.fields.archive_reason;
  return !["template", "index", "knowledge", "synthesis", "map"].includes(note.type);
}

/** The same after a stamp, and on a checkout with other line ends. */
export function bodyHash(note: Note): string {
  return hashOf(writtenBody(note).replaceAll("\r\n", "\n").trim());
}

/** Whether a note lies in a folder for what is old, or not yet sorted. */
export function isSetAside({ path }: Note): boolean {
  return /(?:^|\/)[\W\d_]*(?:archived?|archives|old|backups?|trash|inbox|tmp|imports?|imported)\//i.test(path);
}
