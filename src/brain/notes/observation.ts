/** Claims as they are written in a note. Each layout has a form of its own for them. */

/** One passage that a written claim rests on. */
export interface Quotation {
  /** A link, or a transcript's name. */
  readonly source: string;
  readonly date?: string;
  readonly speaker?: string;
  readonly quote?: string;
}

/** A claim as it stands in a knowledge note, with its main passage. */
export interface Observation extends Quotation {
  readonly text: string;
  /** The other passages that it rests on. */
  readonly also?: readonly Quotation[];
  readonly inferred?: boolean;
  /** Its text is only a label, such as "Decision", or the words that lead in to its quotation. */
  readonly isLabelled?: boolean;
  /** It is an item of a list, whatever form its layout gives other claims. */
  readonly isItem?: boolean;
  /** Why it no longer holds. */
  readonly superseded?: string;
  /** For a rule drawn from a correction. */
  readonly feedback?: { readonly why: string; readonly how: string };
}

/** Every passage that a written claim rests on, the main one first. */
export function quotationsIn(observation: Observation): Quotation[] {
  return [observation, ...(observation.also ?? [])];
}

/** With where it stands in the note's text. */
export interface PlacedObservation extends Observation {
  readonly start: number;
  readonly end: number;
  /** For an item of an ordinary list: what follows its citation on that line, and the nested lines with which it ends. */
  readonly filed?: {
    readonly remark: string;
    readonly nested: string;
    /** Its words are a model's or an agent's, above the quotation that they rest on. */
    readonly isStated: boolean;
  };
}

export interface ObservationForm {
  /** With `\n` line ends and no final one. */
  write(observation: Observation): string;
  read(text: string): PlacedObservation[];
  /** In a new knowledge note, statements are items of lists, under a heading for each kind. */
  readonly prefersItems?: boolean;
  /** What stands between two of them. */
  readonly gap: string;
  /** Matches the start of a line that explains the statement above it, and is no statement itself. */
  readonly explanation?: RegExp;
}
