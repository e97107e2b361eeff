/**
 * An entry is one unit of a brain: an episode, or a piece of knowledge. Most are whole files. A layout may also
 * divide a file into sections or blocks, and then each of those is an entry.
 */

import { sectionsOf } from "../../markdown";
import { bodyOf, type Note } from "./note";

/** One entry as its layout reads it from a file's text. */
export interface Part {
  /** The whole entry as it is written, without the last line end. It alone holds hidden text, so that it moves whole. */
  readonly text: string;
  /** Where `text` starts in the file. */
  readonly start: number;
  /** A note's title, a section's heading or a block's summary. */
  readonly title: string;
  /** What it holds below its title and keys. */
  readonly body: string;
  /** What it asserts, without its sources and explanations. */
  readonly says: string;
  /** The words by which it is quoted, and where they start in the file. */
  readonly quotable: { readonly text: string; readonly start: number };
  /** Only a day that the entry itself states. */
  readonly date: string | undefined;
  /** In milliseconds, where it states a time as well. */
  readonly time?: number;
  readonly tags: readonly string[];
  /** `bookkeeping` is what a program wrote about its own work. It is neither an episode nor knowledge. */
  readonly standing: "holds" | "superseded" | "bookkeeping";
  /** The owner has marked it for the global store. */
  readonly isGlobal?: boolean;
}

export interface Entry extends Part {
  readonly form: "file" | Division["form"];
  readonly note: Note;
}

/** How a file divides into entries. */
export interface Division {
  /** A section holds many statements under a heading. A block holds one. */
  readonly form: "section" | "block";
  read(text: string): Part[];
  /** Entries are only ever added to the file, or moved whole to its archive. */
  readonly appendOnly?: boolean;
  /** Where an entry goes when it leaves the file. Absent in an archive itself. */
  archiveOf?(entry: Part): Archive;
  /** The entry's text, marked as replaced on `date`, with a note that says why. */
  superseded?(entry: Part, date: string, note: string): string;
}

export interface Archive {
  readonly path: string;
  /** The first lines of the file, if it has to be made. */
  readonly opening: string;
  /** What stands between two entries. */
  readonly gap: "\n" | "\n\n";
}

/** The part of a layout that knows which files hold several entries. */
export interface Dividing {
  /** Nothing for a file that is one entry. */
  divisionOf(path: string): Division | undefined;
  /** The files whose passages a cycle moves to this one. None for most. */
  originsOf(path: string): readonly string[];
}

/** A changed file becomes a new `Note`, so nothing here goes out of date. */
const known = new WeakMap<Note, readonly Entry[]>();

/** A note's entries, in order. */
export function entriesOf(note: Note, layout: Dividing): readonly Entry[] {
  const division = layout.divisionOf(note.path);
  if (!division) return [wholeFile(note)];
  const entries =
    known.get(note) ??
    division.read(note.text).map((part) => ({ ...part, text: asWritten(part, note), form: division.form, note }));
  known.set(note, entries);
  return entries;
}

/** A part with the hidden text that stands in it, or straight after it. */
function asWritten({ text, start }: Part, note: Note): string {
  if (note.text === note.written) return text;
  const end = start + text.length;
  if (text.endsWith("\n")) return note.written.slice(start, end);
  const blank = /[ \t\r\n]*/y;
  blank.lastIndex = end;
  blank.test(note.text);
  return note.written.slice(start, blank.lastIndex).trimEnd();
}

/** The entries that are neither superseded nor bookkeeping. */
export function standingEntries(note: Note, { layout }: { readonly layout: Dividing }): Entry[] {
  return entriesOf(note, layout).filter(({ standing }) => standing === "holds");
}

function wholeFile(note: Note): Entry {
  const { text, title, date, tags } = note;
  const body = bodyOf(note);
  const standing = "superseded_by" in note.fields ? "superseded" : "holds";
  const quotable = { text: body, start: note.bodyStart };
  return { form: "file", note, text, start: 0, title, body, says: body, quotable, date, tags, standing };
}

/** Whether the entries of this file are blocks. */
export function holdsBlocks(path: string, layout: Dividing): boolean {
  return layout.divisionOf(path)?.form === "block";
}

/** Whether this file holds the entries that have left another. */
export function isArchive(path: string, layout: Dividing): boolean {
  return holdsBlocks(path, layout) && layout.originsOf(path).length > 0;
}

/** Files that are divided into sections by their highest headings. */
export const bySections: Division = {
  form: "section",
  read: (text: string): Part[] =>
    sectionsOf(text).map(({ title, start, end }) => {
      const body = text.slice(start, end);
      const quotable = { text: body, start };
      return { ...quotable, title, body, says: body, quotable, date: undefined, tags: [], standing: "holds" };
    }),
};
