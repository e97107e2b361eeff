/** Claims as they are written in a note. Each layout has a form of its own for them. */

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
  /** For an item of an ordinary list: what follows its citation on that line, and the nested lines with which it ends. */
  readonly filed?: { readonly remark: string; readonly nested: string };
}

export interface ObservationForm {
  /** With `\n` line ends and no final one. */
  write(observation: Observation): string;
  read(text: string): PlacedObservation[];
  /** What stands between two of them. */
  readonly gap: string;
  /** Matches the start of a line that explains the statement above it, and is no statement itself. */
  readonly explanation?: RegExp;
}
