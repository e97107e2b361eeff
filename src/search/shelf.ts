/**
 * A shelf is an index of passages in one run of bytes, made once by `shelf-builder.ts`. A query reads only its head,
 * the lists of the query's terms, and the passages that it gives. Each of those has a checksum of its own.
 *
 *     sizes and checksum | head: the `Tables` | lists of places, by term | offsets of the records | records, as JSON
 */
import { hash } from "node:crypto";
import { firstAfter } from "../base";

/** Gives so many bytes from an offset, in a buffer of their own, or fewer at the end. */
export type ReadBytes = (offset: number, length: number) => Buffer;

/** The bytes are not those that were written. */
export class DamagedShelf extends Error {}

/** All that ranking needs to know without reading a record. */
export interface Tables {
  /** The `keyOf` each term, in order. */
  readonly terms: Float64Array;
  /** Where each term's list starts, counted in numbers. Like the next one, it has a last entry for the end. */
  readonly lists: Uint32Array;
  /** Each document's first passage. */
  readonly firsts: Uint32Array;
  /** How many terms each document has. */
  readonly documentLengths: Uint32Array;
  /** How many terms each passage has, up to 255. */
  readonly lengths: Uint8Array;
  /** Each passage's weight in tenths, with the two marks below. */
  readonly traits: Uint8Array;
}

/** Added to the trait of a passage that goes on from the one before, as a reply does. */
export const FOLLOWS = 16;
/** Added to the trait of one that ends in a question. */
export const ASKS = 32;
/** Added to a document's number in a list, where the term is in the words that are about the whole document. */
export const ABOUT = 2 ** 29;
/** The checksum, and the numbers of terms, documents and passages. */
export const SIZES_BYTES = 32;

/** Terms that open alike have keys within this of each other, so one range of the table holds a word's other forms. */
const FORMS = 2 ** 20;
const OPENING = /^(?:[a-z]{5}|[^\0-\x7f]{4}|\p{L}{5})(?=\p{L}*$)/u;

export function keyOf(term: string): number {
  return textHash(OPENING.exec(term)?.[0] ?? term) * FORMS + (textHash(term) % FORMS);
}

/** A label finds passages by an exact name. No word of a query is spelled like its term. */
export function labelTerm(label: string): string {
  return `\n${label}`;
}

/** Finds the passages that a query names: by one term of their speaker's name, or by all the terms of their title. */
export function nameTerm(...terms: string[]): string {
  return `\t${terms.join(" ")}`;
}

/** Of a list or a record, given its number. */
export function checksumOf(data: Uint8Array | Uint32Array, number: number): number {
  return (Number.parseInt(hash("sha1", data).slice(0, 8), 16) ^ number) >>> 0;
}

/** FNV-1a. It is stored, so a change to it needs a new edition of the index. */
function textHash(text: string): number {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum >>> 0;
}

export class Shelf<Document, Passage> {
  readonly tables: Tables;
  private readonly listsStart: number;
  private readonly offsetsStart: number;

  /** `dead` has the documents that no longer count. They weigh on no score. */
  constructor(
    private readonly read: ReadBytes,
    readonly dead: ReadonlySet<number> = new Set(),
  ) {
    const sizes = this.exactly(0, SIZES_BYTES);
    const [terms = 0, documents = 0, passages = 0] = [20, 24, 28].map((at) => sizes.readUInt32LE(at));
    const head = this.exactly(SIZES_BYTES, 12 * terms + 8 * documents + 2 * passages + 8);
    if (!hash("sha1", head, "buffer").equals(sizes.subarray(0, 20))) throw new DamagedShelf();
    const { buffer, byteOffset: start } = head;
    const [firsts, lengths] = [start + 12 * terms + 4, start + 12 * terms + 8 * documents + 8];
    this.tables = {
      terms: new Float64Array(buffer, start, terms),
      lists: new Uint32Array(buffer, start + 8 * terms, terms + 1),
      firsts: new Uint32Array(buffer, firsts, documents + 1),
      documentLengths: new Uint32Array(buffer, firsts + 4 * documents + 4, documents),
      lengths: new Uint8Array(buffer, lengths, passages),
      traits: new Uint8Array(buffer, lengths + passages, passages),
    };
    this.listsStart = SIZES_BYTES + head.length;
    this.offsetsStart = this.listsStart + 4 * (this.tables.lists[terms] as number);
  }

  get documentCount(): number {
    return this.tables.documentLengths.length;
  }

  get passageCount(): number {
    return this.tables.lengths.length;
  }

  /** Where the term stands, in order and with repeats, and the same for each other term that opens as it does. */
  placesOf(term: string): { readonly places: Uint32Array; readonly isExact: boolean }[] {
    const { terms, lists } = this.tables;
    const key = keyOf(term);
    const first = key - (key % FORMS);
    const found = [];
    for (let at = firstAfter(terms, Number, first - 1); (terms[at] ?? Number.NaN) < first + FORMS; at++) {
      const [start, end] = [lists[at] as number, lists[at + 1] as number];
      const bytes = this.exactly(this.listsStart + 4 * start, 4 * (end - start));
      const list = new Uint32Array(bytes.buffer, bytes.byteOffset, end - start);
      if (checksumOf(list.subarray(1), at) !== list[0]) throw new DamagedShelf();
      found.push({ places: list.subarray(1), isExact: terms[at] === key });
    }
    return found;
  }

  /** Like `placesOf`, for this very term. */
  exactPlacesOf(term: string): Uint32Array {
    return this.placesOf(term).find(({ isExact }) => isExact)?.places ?? new Uint32Array();
  }

  /** The passages that have this label, in documents that count. */
  labelled(label: string): number[] {
    const places = this.exactPlacesOf(labelTerm(label));
    return [...places].filter((passage) => !this.dead.has(this.documentOf(passage)));
  }

  documentOf(passage: number): number {
    return firstAfter(this.tables.firsts, Number, passage) - 1;
  }

  /** The numbers of a document's passages. */
  passagesOf(document: number): number[] {
    const [first = 0, end = 0] = this.tables.firsts.subarray(document, document + 2);
    return Array.from({ length: end - first }, (_, at) => first + at);
  }

  document(number: number): Document {
    return this.record(this.recordOf(number));
  }

  passage(number: number): Passage {
    return this.record(number + this.documentOf(number) + 1);
  }

  /** The key that each document was added with. */
  keys(): string[] {
    return this.record(this.recordOf(this.documentCount));
  }

  /** The bytes that hold a document's words. */
  bytesOf(document: number): [start: number, end: number] {
    return [this.spanOf(this.recordOf(document))[0], this.spanOf(this.recordOf(document + 1))[0]];
  }

  /** A document's record is followed by those of its passages, and the last by the keys. */
  private recordOf(document: number): number {
    return (this.tables.firsts[document] as number) + document;
  }

  private spanOf(record: number): [start: number, end: number] {
    const offsets = this.exactly(this.offsetsStart + 4 * record, 8);
    const recordsStart = this.offsetsStart + 4 * (this.documentCount + this.passageCount + 2);
    return [recordsStart + offsets.readUInt32LE(0), recordsStart + offsets.readUInt32LE(4)];
  }

  private record<Data>(number: number): Data {
    const [start, end] = this.spanOf(number);
    if (end - start <= 4) throw new DamagedShelf();
    const bytes = this.exactly(start, end - start);
    if (checksumOf(bytes.subarray(4), number) !== bytes.readUInt32LE(0)) throw new DamagedShelf();
    return JSON.parse(bytes.toString("utf8", 4));
  }

  private exactly(offset: number, length: number): Buffer {
    const bytes = this.read(offset, length);
    if (bytes.length !== length) throw new DamagedShelf();
    return bytes;
  }
}
