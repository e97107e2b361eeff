/** What the index keeps of a source and of each of its passages, and how each is found. All of it is redacted. */
import { monthName } from "../../base";
import type { Findable, Shelf, ShelfBuilder } from "../../search";
import type { RecalledKind } from "../types/recall";

export interface SourceRecord {
  readonly name: string;
  readonly title: string;
  readonly date?: string;
  /** Other words that hold for all of it, such as its tags. */
  readonly tags?: string;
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

/** What has been reviewed comes before the raw record, and the person's words before an assistant's. */
const WEIGHTS: Readonly<Record<RecalledKind, number>> = {
  claim: 1,
  knowledge: 0.9,
  episode: 0.8,
  note: 0.8,
  transcript: 0.8,
};
const [OF_ASSISTANT, OF_LISTING] = [0.7, 0.6];

export function shelve(builder: ShelfBuilder, key: string, source: SourceRecord, passages: PassageRecord[]): void {
  const { title, date, tags = "" } = source;
  const day = date ? `${date} ${Number(date.slice(8))} ${monthName(date)}` : "";
  builder.add(key, { data: source, about: [title, tags, day].join("\n") }, passages, findable);
}

function findable({ text, kind, speaker, under, foundBy, quotes = [], isListing }: PassageRecord): Findable {
  const isAssistants = kind === "transcript" && speaker === "assistant";
  return {
    words: [text, under, foundBy].join("\n"),
    weight: isListing ? OF_LISTING : isAssistants ? OF_ASSISTANT : WEIGHTS[kind],
    speaker: kind === "claim" ? undefined : speaker,
    asks: /[?？؟]\W*$/.test(text),
    labels: [...new Set(quotes.map(({ source }) => source))],
  };
}
