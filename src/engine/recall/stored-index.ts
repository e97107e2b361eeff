/**
 * Keeps the index of one sort of source in two files. The large shelf is seldom made again. The small one has what has
 * changed since, and says which of the large one's documents are dead and what state of the sources it all shows.
 * Each file is replaced whole, so no lock is needed: whatever does not fit together is made again.
 */
import { randomBytes } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { attempt, codeOf, hashOf } from "../../base";
import { replaceFile } from "../../review/state/disk";
import { RECALL_FOLDER, type State } from "../../review/state/state";
import { DamagedShelf, type ReadBytes, Shelf, ShelfBuilder } from "../../search";
import { type Indexable, type RecallShelf, shelve } from "./records";

/** What stands before the shelf in a file. */
interface Label {
  /** The same in two files that belong together. */
  readonly id: string;
  /** An index of another edition is not used at all. */
  readonly edition: string;
  readonly signature?: string;
  readonly dead?: readonly number[];
}

interface Opened {
  readonly label: Label;
  readonly read: ReadBytes;
  /** Where the shelf starts in the file. */
  readonly start: number;
}

/** The two shelves become one when so many passages, and this share of the large one's, are new or dead. */
const MERGE_AT = { passages: 2000, share: 0.1 };
/** A label's length, and its hash. */
const LABEL_HEAD = 20;

export class StoredIndex {
  shelves: RecallShelf[] = [];
  /** The state of the sources that the shelves show. */
  signature: string | undefined;
  private large: Opened | undefined;
  private readonly descriptors: number[] = [];

  constructor(
    private readonly state: State,
    private readonly name: string,
    readonly edition: string,
  ) {}

  /** Takes up what is stored. It throws a `DamagedShelf`, as any later use of the shelves may. */
  load(): void {
    const [large, small] = [this.opened("large"), this.opened("small")];
    if (!large) return;
    const changes = small?.label.id === large.label.id ? small : undefined;
    this.large = large;
    this.shelves = [new Shelf(large.read, new Set(changes?.label.dead))];
    if (changes) this.shelves.push(new Shelf(changes.read));
    this.signature = changes?.label.signature;
  }

  /** Makes the shelves hold exactly these sources. Only those with a new key are read. */
  async update(sources: readonly Indexable[], signature: string): Promise<void> {
    const missing = new Map(sources.map((source) => [source.key, source]));
    const [large, small] = this.shelves.map((shelf) => {
      const keys = shelf.keys();
      const kept = [...keys.keys()].filter((at) => !shelf.dead.has(at) && missing.delete(keys[at] as string));
      return { shelf, keys, kept };
    });
    const builder = new ShelfBuilder();
    const carryOver = ({ shelf, keys, kept }: NonNullable<typeof large>): void => {
      for (const at of kept) {
        const passages = shelf.passagesOf(at).map((passage) => shelf.passage(passage));
        shelve(builder, keys[at] as string, shelf.document(at), passages);
      }
    };
    if (small) carryOver(small);
    for (const { key, read } of missing.values()) {
      const records = await read();
      if (records) shelve(builder, key, ...records);
    }

    const kept = new Set(large?.kept);
    const dead = [...(large?.keys.keys() ?? [])].filter((at) => !kept.has(at));
    const changed = dead.reduce((sum, at) => sum + (large?.shelf.passagesOf(at).length ?? 0), builder.passageCount);
    if (large && this.large && changed < Math.max(MERGE_AT.passages, MERGE_AT.share * large.shelf.passageCount)) {
      const changes = this.saved("small", { ...this.large.label, signature, dead }, builder);
      this.erase(dead.flatMap((at) => (large.shelf.dead.has(at) ? [] : [large.shelf.bytesOf(at)])));
      this.shelves = [new Shelf(this.large.read, new Set(dead)), new Shelf(changes.read)];
    } else {
      if (large) carryOver(large);
      const label = { id: randomBytes(8).toString("hex"), edition: this.edition };
      this.large = this.saved("large", label, builder);
      this.saved("small", { ...label, signature }, new ShelfBuilder());
      this.shelves = [new Shelf(this.large.read)];
    }
    this.signature = signature;
  }

  close(): void {
    for (const descriptor of this.descriptors.splice(0)) closeSync(descriptor);
  }

  private file(size: string): string {
    return this.state.file(`${RECALL_FOLDER}/${this.name}.${size}`);
  }

  private opened(size: string): Opened | undefined {
    const descriptor = attempt(() => openSync(this.file(size), "r"));
    if (descriptor === undefined) return undefined;
    this.descriptors.push(descriptor);
    const stats = fstatSync(descriptor);
    const opened = labelled((offset, length) => {
      const bytes = Buffer.allocUnsafeSlow(stats.isFile() ? Math.max(0, Math.min(length, stats.size - offset)) : 0);
      return bytes.subarray(0, bytes.length && readSync(descriptor, bytes, 0, bytes.length, offset));
    });
    return opened.label.edition === this.edition ? opened : undefined;
  }

  /** The new shelf is used from memory, so a brain that cannot be written to can still be recalled from. */
  private saved(size: string, label: Label, builder: ShelfBuilder): Opened {
    const text = JSON.stringify(label);
    const length = Buffer.alloc(4);
    length.writeUInt32LE(Buffer.byteLength(text));
    const pieces = [length, Buffer.from(hashOf(text) + text), ...builder.finish()];
    try {
      this.state.prepare();
      replaceFile(this.file(size), pieces, { durable: false });
    } catch (error) {
      if (!codeOf(error)) throw error;
      this.state.notice(`The index for recall could not be saved (${codeOf(error)}), so it is made again each time.`);
    }
    return labelled(readerOf(pieces));
  }

  /** Overwrites the words of dead documents, which may have become private. */
  private erase(spans: readonly [number, number][]): void {
    const descriptor = spans.length > 0 ? attempt(() => openSync(this.file("large"), "r+")) : undefined;
    if (descriptor === undefined || !this.large) return;
    this.descriptors.push(descriptor);
    // Another process may have put another shelf there. Checksums would show that harm, and it would be made again.
    for (const [start, end] of spans)
      attempt(() => writeSync(descriptor, Buffer.alloc(end - start), 0, end - start, (this.large?.start ?? 0) + start));
  }
}

function labelled(read: ReadBytes): Opened {
  const head = read(0, LABEL_HEAD);
  const length = head.length === LABEL_HEAD ? head.readUInt32LE() : 0;
  const text = read(LABEL_HEAD, length).toString();
  if (hashOf(text) !== head.toString("latin1", 4)) throw new DamagedShelf();
  const start = LABEL_HEAD + length;
  return { label: JSON.parse(text), start, read: (offset, count) => read(start + offset, count) };
}

function readerOf(pieces: readonly Buffer[]): ReadBytes {
  return (offset: number, length: number): Buffer => {
    const bytes = Buffer.allocUnsafeSlow(length);
    let [start, filled] = [0, 0];
    for (const piece of pieces) {
      if (filled < length && offset + filled < start + piece.length)
        filled += piece.copy(bytes, filled, offset + filled - start);
      start += piece.length;
    }
    return bytes.subarray(0, filled);
  };
}
