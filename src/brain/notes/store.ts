/** What a layout adds when its brain is an agent's memory store. Phases ask for these parts, never for a name. */
import type { Observation, Probe } from "./layout";

/** Verified claims on one subject, to be written in the store's own form. */
export interface NewEntry {
  readonly path: string;
  readonly title: string;
  /** One of the store's `kinds`. */
  readonly kind: string;
  readonly date: string;
  /** One line that says what it holds. */
  readonly summary: string;
  readonly tags: readonly string[];
  readonly facts: readonly Observation[];
  /** As claims where a source gave them; else what code can say. */
  readonly why: Observation | string;
  readonly how: Observation | string;
  /** The two were written for this entry, and are not what code says for want of them. */
  readonly explained: boolean;
  /** For the global store: the project that it comes from. */
  readonly namespace?: string;
}

/** Text, with `\n` line ends, and the offset where it goes. */
export interface Insertion {
  readonly at: number;
  readonly text: string;
}

/** The file that the agent loads at the start of a session, and how much of it. */
export interface Startup {
  readonly path: string;
  readonly lines?: number;
  readonly bytes?: number;
  readonly characters?: number;
}

/** One block of a file that holds many entries. */
export interface Entry {
  /** The whole block, ending with its last line. */
  readonly text: string;
  readonly start: number;
  readonly summary: string;
  readonly body: string;
  readonly date: string | undefined;
  readonly tags: readonly string[];
  readonly superseded: boolean;
  /** The owner wants it in the global store. */
  readonly globalize: boolean;
}

export interface EntryFile {
  readonly path: string;
  readonly archive: string;
  read(text: string): Entry[];
  /** The block, marked as replaced on `date`, with a note on the transition. */
  superseded(entry: Entry, date: string, note: string): string;
}

export interface JournalEntry {
  /** All its lines, without the last line end. */
  readonly whole: string;
  /** What it says, and where that stands in the journal's text. */
  readonly text: string;
  readonly start: number;
  readonly time: number;
  readonly date: string;
  readonly tags: readonly string[];
  /** `bookkeeping` is what a hook or a consolidator wrote. Only a `record` is an episode. */
  readonly role: "record" | "session-end" | "bookkeeping";
}

/** Append-only files whose entries are the episodes. */
export interface Journal {
  readonly paths: readonly string[];
  read(text: string): JournalEntry[];
  /** Where an entry of this day goes when it is old. */
  archiveFor(day: string): string;
  isArchive(path: string): boolean;
  /** When a session ended, if this file is the marker of one. */
  markerTime(path: string): number | undefined;
}

/** The store that a user's projects share. Its paths start with `SECOND_ROOT`. */
export interface GlobalStore {
  /** The only files there that may be written. */
  readonly facets: readonly { readonly name: string; readonly holds: string; readonly path: string }[];
  /** Read, and never written. */
  readonly legacy: readonly string[];
  /** Where another project keeps its entries, from that project's folder. */
  readonly projectFiles: readonly string[];
  namespaceOf(projectFolder: string): string;
  read(text: string): { readonly namespace: string | undefined; readonly text: string }[];
}

/** Stands for the folder that the user granted, in a proposal's paths. No note lies there. */
export const SECOND_ROOT = ".global-store/";

export interface Store {
  /** The types of entry, each with what it is for. The first is the default. */
  readonly kinds: Readonly<Record<string, string>>;
  /** What a model is told of how this store divides its subjects. */
  readonly filing: string;
  /** `text` is empty for a new file. */
  insert(text: string, entry: NewEntry): Insertion;
  readonly startup?: Startup;
  /** The startup file has a line for each note. Lines that do not fit go on in `overflow`. */
  readonly index?: { readonly path: string; readonly overflow: string };
  /** The startup file holds knowledge under headings, and each heading is a topic. */
  readonly sections?: { readonly path: string };
  /** All knowledge is in this one file. */
  readonly entries?: EntryFile;
  readonly journal?: Journal;
  /** Files that hold what is in hand, not what lasts. */
  readonly workingMemory?: readonly string[];
  /** The project's folder, from the brain's, where the store lies inside its project. */
  readonly project?: string;
  readonly global?: GlobalStore;
  /** The tool's own request for a cycle, while it stands. `occasion` changes with each of the agent's sessions. */
  raisedFlag?(probe: Probe): { readonly file: string; readonly occasion: string } | undefined;
}

export function isArchive(store: Store | undefined, path: string): boolean {
  return store?.journal?.isArchive(path) === true || store?.entries?.archive === path;
}

/** The files whose passages a cycle moves to this one. */
export function originsOf({ journal, entries, index }: Store, path: string): readonly string[] {
  if (journal?.isArchive(path)) return journal.paths;
  if (entries?.archive === path) return [entries.path];
  return index?.overflow === path ? [index.path] : [];
}

/** How a text overruns what the agent loads; nothing where it fits. */
export function overrun(text: string, { lines, bytes, characters }: Startup): string | undefined {
  const count = text === "" ? 0 : text.replace(/\n$/, "").split("\n").length;
  if (lines && count > lines) return `has ${count} lines, and only the first ${lines} are loaded`;
  const size = Buffer.byteLength(text);
  if (bytes && size > bytes) return `has ${size} bytes, and only the first ${bytes} are loaded`;
  if (characters && text.length > characters)
    return `has ${text.length} characters, and only the first ${characters} are loaded`;
  return undefined;
}
