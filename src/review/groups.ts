/** A group is one proposal that holds many like changes, its parts. Each part stands, falls and is decided by itself. */

import type { Evidence } from "./claims/claim";
import type { Kind, Operation } from "./proposal";

/** One change that makes sense by itself, such as removing one note, or merging one pair with all its relinks. */
export interface PartDraft {
  /** The notes that it is about, and not those in which links merely follow. The first one names it. */
  readonly targets: readonly string[];
  /** What changes and why, in one line that names the note. */
  readonly line: string;
  readonly operations: readonly Operation[];
  /**
   * The words that it is about, such as a broken link's target. A rejection stands until these change. Without them it
   * stands until the words of one of its targets change.
   */
  readonly about?: string;
  readonly evidence?: readonly Evidence[];
  /** Lines of a removed note that are knowingly not carried over. */
  readonly losses?: readonly string[];
}

/** Like changes, as a phase states them. */
export interface GroupDraft {
  /** Names the sort of change, as "empty-notes" does. It is part of each part's identity, so it never changes. */
  readonly sort: string;
  readonly kind: Kind;
  /** The title for one part, and for several, where `#` stands for their number. Neither names a note. */
  readonly titles: readonly [one: string, several: string];
  /** What holds for every part. It names no note. */
  readonly reason: string;
  readonly parts: readonly PartDraft[];
  /** The most parts that a person can review at once. More become further proposals. The default is 50. */
  readonly most?: number;
  /** Code found each part beyond doubt. */
  readonly obvious?: boolean;
}

export function titleFor([one, several]: GroupDraft["titles"], count: number): string {
  return count === 1 ? one : several.replace("#", String(count));
}
