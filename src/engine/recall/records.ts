/** What the index keeps of a source and of each of its passages, and how each is found. All of it is redacted. */
import { monthName } from "../../base";
import { withoutWholeLinks } from "../../markdown";
import { type Findable, type Shelf, type ShelfBuilder, spaced, termsWithCharacters } from "../../search";
import type { RecalledKind } from "../types/recall";

export interface SourceRecord {
  readonly name: string;
  readonly title: string;
  readonly date?: string;
  /** Other words that hold for all of it, such as its tags. */
  readonly tags?: string;
  /** Only in the document of `private-phrases.ts`. */
  readonly phrases?: readonly number[];
}

export interface PassageRecord {
  /** Empty for a superseded claim whose successor is not known. */
  readonly text: string;
  readonly kind: RecalledKind;
  readonly date?: string;
  readonly speaker?: string;
  readonly under?: string;
  readonly line?: number;
  readonly turn?: number;
  /** Words that find it though they are not shown, such as a claim's quotation. */
  readonly foundBy?: string;
  /** What a claim quotes. Where it `isSuperseded`, the words no longer hold, and this passage stands in their place. */
  readonly quotes?: readonly { readonly source: string; readonly quote: string; readonly isSuperseded?: true }[];
  /** It only lists other notes. */
  readonly isListing?: true;
}

/** A source as it is now. Its `key` changes with anything that would change its records. */
export interface Indexable {
  readonly key: string;
  /** Nothing if it cannot be read. */
  read(): Promise<readonly [SourceRecord, PassageRecord[]] | undefined>;
}

export type RecallShelf = Shelf<SourceRecord, PassageRecord>;

/** The shelves that a recall reads, by what they hold. */
export type Shelves = ReadonlyMap<"notes" | "sessions", readonly RecallShelf[]>;

/** What has been reviewed comes before the raw record, and the person's words before an assistant's. */
const WEIGHTS: Readonly<Record<RecalledKind, number>> = {
  claim: 1,
  knowledge: 0.9,
  episode: 0.8,
  note: 0.8,
  transcript: 0.8,
};
const [OF_ASSISTANT, OF_SLIGHT] = [0.7, 0.6];
const FEWEST_TERMS = 3;
/** So many passages open a note, and most likely say what its title means. */
const OPENING = 2;

export function shelve(builder: ShelfBuilder, key: string, source: SourceRecord, passages: PassageRecord[]): void {
  const { title, date, tags = "" } = source;
  const day = date ? `${date} ${Number(date.slice(8))} ${monthName(date)}` : "";
  builder.add(key, { data: source, about: [title, tags, day].join("\n") }, passages, (passage) =>
    findable(
      passage,
      passages.slice(0, OPENING).includes(passage) && passage.kind !== "transcript" ? title : undefined,
    ),
  );
}

/** Finds the claims that hold and say or quote these words. A claim is also labelled with each source that it quotes. */
export function statementLabel(words: string): string {
  return `/says${spaced(words)}`;
}

function findable(
  { text, kind, speaker, under, foundBy, quotes = [], isListing }: PassageRecord,
  opens: string | undefined,
): Findable {
  const holding = quotes.flatMap(({ quote, isSuperseded }) => (isSuperseded ? [] : quote));
  const statements = holding.length > 0 ? [text, ...holding] : [];
  const isAssistants = kind === "transcript" && speaker === "assistant";
  // A few words, or nothing but links, say little unless they are a reply.
  const isScrap = kind !== "claim" && !speaker && termsWithCharacters(withoutWholeLinks(text)).length < FEWEST_TERMS;
  return {
    words: [text, under, foundBy].join("\n"),
    weight: isListing || isScrap ? OF_SLIGHT : isAssistants ? OF_ASSISTANT : WEIGHTS[kind],
    opens,
    speaker: kind === "claim" ? undefined : speaker,
    asks: /[?？؟]\W*$/.test(text),
    labels: [...new Set([...quotes.map(({ source }) => source), ...statements.map(statementLabel)])],
  };
}
