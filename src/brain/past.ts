/** What is known of the notes that are no longer where they were. The engine finds it in the state and in git. */

import type { Forgotten } from "./forgotten";
import type { Layout } from "./notes/layout";
import type { Note } from "./notes/note";
import { parseNote } from "./notes/parse-note";
import type { PathPatterns } from "./path-patterns";

/** A note that a rule made private by its place, as hashes. */
export interface Placed {
  readonly path: string;
  /** The file's name, which a folder's renaming leaves as it is. */
  readonly name: string;
  readonly rule: string;
  readonly phrases: readonly number[];
  /** It said `private: false` even there, as a template may, so that key lifts nothing. */
  readonly waived?: boolean;
  /** The private folders that held it, the nearest first. */
  readonly folders?: readonly string[];
}

/** One of the few notes by which an excluded folder is known. */
export interface ExcludedSample {
  readonly folder: string;
  readonly path: string;
  readonly placed: Placed;
  /** It has gone, though another note may have its path by now. */
  readonly isLost?: boolean;
}

/** What was private when the brain was last looked at. It holds only hashes, and the paths of the samples. */
export interface PrivacyMemory {
  readonly placed: readonly Placed[];
  /** Of each path at which a private note has stood. */
  readonly paths: readonly string[];
  /** Of the citations of private notes, and of the notes that have left a private place. These may go into git. */
  readonly marks: readonly string[];
  /** The copies of private notes. The `rule` of each is the hash of its original's path. */
  readonly copies: readonly Placed[];
  /** Of the folders that held a shared note, where there is a rule. None of them is a private folder renamed. */
  readonly sharedFolders: readonly string[];
  /** Of the paths of the notes that were seen to go while they had no mark. */
  readonly leftUnmarked: readonly string[];
  /** Those of the marks that were made only because a source went unseen. */
  readonly doubted: readonly string[];
  readonly excluded: readonly ExcludedSample[];
}

/** A note that an accepted proposal quoted. */
export interface Quoted {
  readonly source: string;
  /** Known only on the machine that accepted it. */
  readonly quote?: string;
}

/** What other branches and stashes have made private or excluded, and the checked-out commit lacks. */
export interface Elsewhere {
  readonly rules: readonly Pick<PathPatterns, "rules" | "ruleFor">[];
  /** The notes that got a mark or a hidden passage, as they are there, by each of their paths. */
  readonly marked: ReadonlyMap<string, Note>;
}

/** Each part is read at first use, since most brains never need it. */
export interface Past {
  readonly memory: PrivacyMemory;
  readonly elsewhere: Elsewhere;
  readonly forgotten: Forgotten;
  /** The paths that git has known, and that have been deleted or renamed. */
  readonly removed: readonly string[];
  lastTexts(removed: readonly string[]): string[];
  /** Whether git had this folder just before that note was removed. */
  hadFolder(folder: string, removed: string): boolean;
  /** The texts of the notes in a note tool's own trash, by their `citedName`. */
  readonly trashed: ReadonlyMap<string, readonly string[]>;
  /** By the `citedName` of the source. */
  readonly quoted: ReadonlyMap<string, readonly Quoted[]>;
  /** The notes on disk that the owner has excluded, with their texts. */
  readonly excluded: ReadonlyMap<string, string>;
  /** A few notes of each excluded folder that is on disk. */
  readonly samples: readonly ExcludedSample[];
}

/** The notes at these paths, as git last had them. */
export function lastVersions(past: Past, layout: Layout, paths: readonly string[]): Note[] {
  const texts = paths.length > 0 ? past.lastTexts(paths) : [];
  return texts.map((text, at) => parseNote(paths[at] ?? "", { text, editable: true }, layout));
}
