/** Makes the bytes of a shelf. `shelf.ts` says how they are laid out. */
import { hash } from "node:crypto";
import { ABOUT, ASKS, checksumOf, FOLLOWS, keyOf, labelTerm, nameTerm, SIZES_BYTES } from "./shelf";
import { terms as termsOf, termsWithCharacters } from "./terms";
import { NumberList } from "./typed-arrays";

/** How a passage is found. */
export interface Findable {
  readonly words: string;
  /** Up to 1. It multiplies the passage's score. */
  readonly weight: number;
  /** In a talk, a turn may answer a query with which only the turn before shares a word. */
  readonly speaker: string | undefined;
  /** The title of the document that it opens. */
  readonly opens: string | undefined;
  /** It ends in a question. */
  readonly asks: boolean;
  readonly labels: readonly string[];
}

const BLOCK_BYTES = 1 << 20;

export class ShelfBuilder {
  private readonly numbers = new Map<string, number>();
  /** The number of each term that has been met, document after document. */
  private readonly terms = new NumberList();
  /** For each run of those, its place and where it ends. */
  private readonly runs = new NumberList();
  private readonly firsts = new NumberList();
  private readonly documentLengths = new NumberList();
  private readonly lengths = new NumberList();
  private readonly traits = new NumberList();
  private readonly offsets = new NumberList();
  private readonly keys: string[] = [];
  /** The records, packed into large buffers. `room` is what is left of the last. */
  private readonly blocks: Buffer[] = [];
  private room = Buffer.alloc(0);
  private recordBytes = 0;

  get passageCount(): number {
    return this.lengths.length;
  }

  /** `about` has the words that hold for all of its passages, such as its title. The data must fit JSON. */
  add<Passage>(
    key: string,
    document: { readonly data: unknown; readonly about: string },
    passages: readonly Passage[],
    describe: (passage: Passage) => Findable,
  ): void {
    const about = termsWithCharacters(document.about);
    this.place(ABOUT + this.keys.length, about);
    this.keys.push(key);
    this.firsts.push(this.passageCount);
    this.record(document.data);
    let length = about.length;
    for (const passage of passages) {
      const { words, weight, speaker, opens, asks, labels } = describe(passage);
      const terms = termsWithCharacters(words);
      const names = [...termsOf(speaker ?? "").map((term) => [term]), ...(opens ? [termsOf(opens)] : [])];
      this.place(this.passageCount, [...terms, ...labels.map(labelTerm), ...names.map((name) => nameTerm(...name))]);
      this.lengths.push(Math.min(terms.length, 255));
      this.traits.push(Math.round(10 * weight) + (speaker ? FOLLOWS : 0) + (asks ? ASKS : 0));
      this.record(passage);
      length += terms.length;
    }
    this.documentLengths.push(length);
  }

  /** The shelf's bytes, in pieces. Nothing may be added afterwards. */
  finish(): Buffer[] {
    this.firsts.push(this.passageCount);
    this.record(this.keys);
    this.offsets.push(this.recordBytes);
    this.closeBlock();
    const { terms, starts, lists } = this.inverted();
    const wide = ({ items, length }: NumberList): Buffer => bytesOf(items.subarray(0, length));
    const narrow = ({ items, length }: NumberList): Uint8Array => Uint8Array.from(items.subarray(0, length));
    const head = Buffer.concat([
      ...[terms, starts].map(bytesOf),
      ...[this.firsts, this.documentLengths].map(wide),
      ...[this.lengths, this.traits].map(narrow),
    ]);
    const counts = bytesOf(Uint32Array.of(terms.length, this.keys.length, this.passageCount));
    const sizes = Buffer.concat([hash("sha1", head, "buffer"), counts], SIZES_BYTES);
    return [sizes, head, bytesOf(lists), wide(this.offsets), ...this.blocks];
  }

  private place(place: number, terms: readonly string[]): void {
    for (const term of terms) {
      let number = this.numbers.get(term);
      if (number === undefined) {
        number = this.numbers.size;
        this.numbers.set(term, number);
      }
      this.terms.push(number);
    }
    this.runs.push(place);
    this.runs.push(this.terms.length);
  }

  private record(data: unknown): void {
    const json = JSON.stringify(data);
    const length = 4 + Buffer.byteLength(json);
    if (length > this.room.length) {
      this.closeBlock();
      this.room = Buffer.allocUnsafeSlow(Math.max(length, BLOCK_BYTES));
      this.blocks.push(this.room);
    }
    this.room.write(json, 4);
    this.room.writeUInt32LE(checksumOf(this.room.subarray(4, length), this.offsets.length));
    this.room = this.room.subarray(length);
    this.offsets.push(this.recordBytes);
    this.recordBytes += length;
  }

  private closeBlock(): void {
    const last = this.blocks.pop();
    if (last) this.blocks.push(last.subarray(0, last.length - this.room.length));
  }

  /** Sorts the places by their terms' keys, by counting. Each list opens with its checksum. */
  private inverted(): { terms: Float64Array; starts: Uint32Array; lists: Uint32Array } {
    const keys = Array.from(this.numbers.keys(), keyOf);
    const terms = Float64Array.from(new Set(keys)).sort();
    const ranks = new Map(Array.from(terms, (key, rank) => [key, rank]));
    const rankOf = Int32Array.from(keys, (key) => ranks.get(key) as number);
    const met = this.terms.items.subarray(0, this.terms.length);
    const starts = new Uint32Array(terms.length + 1).fill(1, 1);
    for (let at = 0; at < met.length; at++) {
      const rank = rankOf[met[at] as number] as number;
      met[at] = rank;
      starts[rank + 1] = (starts[rank + 1] as number) + 1;
    }
    for (let rank = 1; rank <= terms.length; rank++)
      starts[rank] = (starts[rank] as number) + (starts[rank - 1] as number);

    const lists = new Uint32Array(starts[terms.length] as number);
    const filled = starts.slice();
    const { items: runs, length } = this.runs;
    for (let run = 0, at = 0; run < length; run += 2)
      for (; at < (runs[run + 1] as number); at++) {
        const rank = met[at] as number;
        filled[rank] = (filled[rank] as number) + 1;
        lists[filled[rank] as number] = runs[run] as number;
      }
    for (let rank = 0; rank < terms.length; rank++) {
      const start = starts[rank] as number;
      lists[start] = checksumOf(lists.subarray(start + 1, starts[rank + 1]), rank);
    }
    return { terms, starts, lists };
  }
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
