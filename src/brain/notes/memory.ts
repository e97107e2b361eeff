/** The parts of a layout that an agent's memory needs: how entries are filed, what is loaded, and what is shared. */
import type { Observation } from "./observation";

/** Verified claims on one subject, to be written in the store's own form. */
export interface NewEntry {
  readonly path: string;
  readonly title: string;
  /** One of the `kinds` of its filing. */
  readonly kind: string;
  readonly date: string;
  /** One line that says what it holds. */
  readonly summary: string;
  readonly tags: readonly string[];
  readonly facts: readonly Observation[];
  /** As claims where a source gave them; else what code can say, if anything. */
  readonly why: Observation | string | undefined;
  readonly how: Observation | string;
  /** The two were written for this entry, and are not what code says for want of them. */
  readonly explained: boolean;
  /** For the global store: the project that it comes from. */
  readonly namespace?: string;
}

/** How a layout writes knowledge where each entry has a kind, and a place for its reason and its use. */
export interface Filing {
  /** The kinds of entry, each with what it is for. The first is the default. */
  readonly kinds: Readonly<Record<string, string>>;
  /** What a model is told of how subjects are divided here. */
  readonly advice: string;
  /** `text` is empty for a new file. */
  insert(text: string, entry: NewEntry): Insertion;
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

/** A startup file with one line for each note. The lines that do not fit go on in the file `overflow`. */
export interface NoteIndex extends Startup {
  readonly overflow: string;
  /** The file that lists finished memories. */
  readonly archive: string;
  /** The file that lists the memories on one subject. */
  hubFor(subject: string): string;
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

/** Stands for Claude's memory of a project, in the paths of that project's notes. */
export const MEMORY_ROOT = ".claude-memory/";

/** How full a startup file is, in percent of the nearest limit. It is over 100 exactly where the file overruns. */
export function loadOf(text: string, { lines, bytes, characters }: Startup): number {
  const percent = (used: number, limit: number | undefined): number => (limit ? Math.ceil((100 * used) / limit) : 0);
  return Math.max(
    percent(lineCount(text), lines),
    percent(Buffer.byteLength(text), bytes),
    percent(text.length, characters),
  );
}

/** Whether a startup file takes up more than four fifths of what the agent loads. */
export function isCrowded(text: string, startup: Startup): boolean {
  return loadOf(text, startup) > 80;
}

function lineCount(text: string): number {
  return text === "" ? 0 : text.replace(/\n$/, "").split("\n").length;
}

/** How a text overruns what the agent loads; nothing where it fits. */
export function overrun(text: string, { lines, bytes, characters }: Startup): string | undefined {
  const count = lineCount(text);
  if (lines && count > lines) return `has ${count} lines, and only the first ${lines} are loaded`;
  const size = Buffer.byteLength(text);
  if (bytes && size > bytes) return `has ${size} bytes, and only the first ${bytes} are loaded`;
  if (characters && text.length > characters)
    return `has ${text.length} characters, and only the first ${characters} are loaded`;
  return undefined;
}
