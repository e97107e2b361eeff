import type { Fields } from "../../markdown/fields";
import type { Header } from "../../markdown/frontmatter";
import type { Note, NoteType, Status } from "./note";
import type { Store } from "./store";

/** What a layout is shown of a note that is being read. */
export interface NoteFacts {
  readonly path: string;
  readonly stem: string;
  readonly fields: Fields;
  readonly body: string;
  readonly tags: readonly string[];
}

/** What a layout knows of a note beyond its frontmatter. */
export interface Description {
  readonly type: NoteType;
  readonly status?: Status;
  readonly title?: string;
  /** The tool dates every change, so a note with no such date has had none. */
  readonly unchangedSinceCreated?: boolean;
  readonly identifiers?: readonly string[];
  readonly aliases?: readonly string[];
  /** Names of notes that it is tied to without a link. */
  readonly implied?: readonly string[];
}

/** A claim as it stands in a knowledge note. */
export interface Observation {
  readonly text: string;
  /** A link, or a transcript's name. */
  readonly source: string;
  readonly date?: string;
  readonly speaker?: string;
  readonly quote?: string;
  readonly inferred?: boolean;
  /** Why it no longer holds. */
  readonly superseded?: string;
  /** For a rule drawn from a correction. */
  readonly feedback?: { readonly why: string; readonly how: string };
}

/** With where it stands in the note's text. */
export interface PlacedObservation extends Observation {
  readonly start: number;
  readonly end: number;
}

export interface ObservationForm {
  /** With `\n` line ends and no final one. */
  write(observation: Observation): string;
  read(text: string): PlacedObservation[];
  /** What stands between two of them. */
  readonly gap: string;
}

export interface NewNote {
  readonly path: string;
  readonly title: string;
  readonly type: "knowledge" | "synthesis" | "moc";
  readonly date: string;
}

/** What a layout needs to know of the brain to spell a link. */
export interface Lookup {
  resolve(target: string, from: string): Note | undefined;
}

/** One tool's conventions for a brain. */
export interface Layout {
  readonly name: string;
  /** The dot-folders that hold its notes. */
  readonly dotFolders: readonly string[];
  /** Gitignore patterns for what the tool keeps for itself. */
  readonly ignored: readonly string[];
  /** Whether a wikilink to an unwritten page is normal. */
  readonly wantedPages: boolean;
  /** `[[label|note]]` rather than `[[note|label]]`. */
  readonly labelFirst: boolean;
  /** Whether a source with no frontmatter is given some, to be stamped. */
  readonly stampsEverySource: boolean;
  /** The keys that it writes. */
  readonly keys: { readonly parent: string; readonly dependencies: string; readonly tags: string };
  /** The status words that it writes. */
  readonly statusWords: { readonly done: string; readonly superseded: string };
  readonly observations: ObservationForm;
  /** Present where the brain is an agent's memory store. */
  readonly store?: Store;
  /** Its notes are usually kept out of git, so `.gitignore` does not hide them. */
  readonly readsGitIgnored?: boolean;
  /** What the person should know where detection may have chosen wrongly. */
  readonly caveat?: string;

  readHeader(text: string): Header;
  describe(note: NoteFacts): Description;
  /** Another spelling to try for a name that resolves to nothing. */
  respell(target: string): string | undefined;
  /** How frontmatter names a note, as in `parent:`. */
  reference(to: Note, from: string, brain: Lookup): string;
  /** How a body links to a note. */
  link(to: Note, from: string, brain: Lookup): string;
  /** Where a new knowledge note goes. `wanted` means that links already await a page of this very title. */
  knowledgePath(note: { readonly title: string; readonly topic: string; readonly wanted: boolean }): string;
  /** A new note with its title and nothing else. */
  blankNote(note: NewNote): string;
}

/** A folder, as seen by detection. Paths are relative to it. */
export interface Probe {
  /** The folder's own path. */
  readonly root: string;
  /** The names in a folder; none where it is missing. */
  list(folder: string): readonly string[];
  read(file: string): string | undefined;
}

export interface LayoutDefinition {
  readonly name: string;
  /** The files that `detect` and `open` read. When one of them changes, the brain is read afresh. */
  readonly watchedFiles?: readonly string[];
  detect(probe: Probe): boolean;
  open(probe: Probe): Layout;
}
