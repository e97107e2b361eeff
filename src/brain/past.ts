/** What is known of the notes that are no longer where they were. The engine finds it in the state and in git. */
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
}

/** What was private when the brain was last looked at. It holds only hashes. */
export interface PrivacyMemory {
  readonly placed: readonly Placed[];
  /** Of each path at which a private note has stood. */
  readonly paths: readonly string[];
  /** Of the citations of private notes, and of the notes that have left a private place. These may go into git. */
  readonly marks: readonly string[];
}

/** A note that an accepted proposal quoted. */
export interface Quoted {
  readonly source: string;
  /** Known only on the machine that accepted it. */
  readonly quote?: string;
}

/** What other branches have made private or excluded since they parted from the checked-out commit. */
export interface Elsewhere {
  readonly rules: readonly PathPatterns[];
  /** The paths of the notes that got a mark. */
  readonly marked: ReadonlySet<string>;
}

/** Each part is read at first use, since most brains never need it. */
export interface Past {
  readonly memory: PrivacyMemory;
  readonly elsewhere: Elsewhere;
  /** The paths that git has known, and that have been deleted or renamed. */
  readonly removed: readonly string[];
  lastTexts(removed: readonly string[]): string[];
  /** By the `citedName` of the source. */
  readonly quoted: ReadonlyMap<string, readonly Quoted[]>;
  /** The notes on disk that the owner has excluded, with their texts. */
  readonly excluded: ReadonlyMap<string, string>;
}
