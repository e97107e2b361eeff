/**
 * `meaning/` keeps the vectors of texts, and has those made that are missing. This file is their cache: one folder for
 * each embedder and use, in which a vector is found by the hash of its text. A file there never changes, so processes
 * add to the folder without a lock. Each holds a checksum, the vectors' size, and then the records:
 *
 *     hash of the text (8 bytes) | scale (4 bytes) | one signed byte for each dimension
 */
import { hash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, hashOf } from "../../base";
import { removeFile, replaceFile } from "../../review/state/disk";

/** Within the state folder. */
export const VECTORS_FOLDER = "local/embeddings";

const ENDING = ".vectors";
const [CHECKSUM, HEAD] = [20, 24];
const [KEY, BEFORE_VALUES] = [8, 12];
const LARGEST_BYTE = 127;
/** The files are made into one beyond this many, or once a fifth of the vectors is of texts that are gone. */
const MOST_FILES = 32;
const MOST_UNWANTED = 0.2;

export class VectorCache {
  /** By the hash of its text, each record. */
  private readonly records = new Map<string, Buffer>();
  private files: string[] = [];
  private isDamaged = false;
  /** The hashes that have been asked for. */
  private readonly wanted = new Set<string>();

  constructor(readonly folder: string) {}

  /** Takes up what is stored. A damaged file is passed over, so its vectors are made again. */
  load(): this {
    const names = (attempt(() => readdirSync(this.folder)) ?? []).filter((name) => name.endsWith(ENDING));
    this.files = names.sort().map((name) => join(this.folder, name));
    for (const file of this.files) {
      const bytes = attempt(() => readFileSync(file));
      if (!bytes) continue;
      if (!checksumOf(bytes.subarray(CHECKSUM)).equals(bytes.subarray(0, CHECKSUM))) {
        this.isDamaged = true;
        continue;
      }
      const size = bytes.readUInt32LE(CHECKSUM);
      for (let at = HEAD; at < bytes.length; at += size)
        this.records.set(bytes.toString("hex", at, at + KEY), bytes.subarray(at, at + size));
    }
    return this;
  }

  /** Each of these texts that has no vector, once. */
  missing(texts: Iterable<string>): string[] {
    return [...new Set(texts)].filter((text) => !this.recordOf(text));
  }

  vectorOf(text: string): Float32Array | undefined {
    const record = this.recordOf(text);
    if (!record) return undefined;
    const scale = record.readFloatLE(KEY);
    return new Float32Array(valuesOf(record)).map((value) => value * scale);
  }

  /** With a unit vector. It is not a number where the text has no vector, or one of zeros. */
  cosineOf(text: string, other: Float32Array): number {
    const record = this.recordOf(text);
    if (!record) return Number.NaN;
    const values = valuesOf(record);
    let sum = 0;
    for (let at = 0; at < values.length; at++) sum += (values[at] as number) * (other[at] as number);
    return sum * (record.readFloatLE(KEY) || Number.NaN);
  }

  /** Takes in vectors by the hashes of their texts, and gives the function that stores them. */
  add(vectors: ReadonlyMap<string, Float32Array>): () => string {
    const records = Array.from(vectors, ([key, vector]) => {
      const record = recordFor(key, vector);
      this.records.set(key, record);
      return record;
    });
    return (): string => this.write(records);
  }

  /** Call it once every text that is in use has been asked for. The vectors of `spare` other texts are kept too. */
  tidy(spare: number = 0): void {
    let room = spare;
    const kept = [...this.records].flatMap(([key, record]) => (this.wanted.has(key) || room-- > 0 ? [record] : []));
    const isLean = this.files.length <= MOST_FILES && kept.length >= (1 - MOST_UNWANTED) * this.records.size;
    if (isLean && !this.isDamaged) return;
    const old = this.files.splice(0);
    if (kept.length > 0) this.write(kept);
    for (const file of old) removeFile(file);
  }

  private recordOf(text: string): Buffer | undefined {
    const key = hashOf(text);
    this.wanted.add(key);
    return this.records.get(key);
  }

  private write(records: readonly Buffer[]): string {
    const size = records[0]?.length ?? 0;
    if (records.some(({ length }) => length !== size)) throw new Error("The embeddings differ in size.");
    const bytes = Buffer.concat([Buffer.alloc(HEAD), ...records]);
    bytes.writeUInt32LE(size, CHECKSUM);
    checksumOf(bytes.subarray(CHECKSUM)).copy(bytes);
    const file = join(this.folder, randomBytes(8).toString("hex") + ENDING);
    replaceFile(file, [bytes], { durable: false });
    this.files.push(file);
    return file;
  }
}

function recordFor(key: string, vector: Float32Array): Buffer {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const values = Int8Array.from(vector, (value) => Math.round((value / largest) * LARGEST_BYTE));
  const record = Buffer.concat([
    Buffer.from(key, "hex"),
    Buffer.alloc(BEFORE_VALUES - KEY),
    Buffer.from(values.buffer),
  ]);
  record.writeFloatLE(largest > 0 ? 1 / Math.hypot(...values) : 0, KEY);
  return record;
}

function valuesOf({ buffer, byteOffset, length }: Buffer): Int8Array {
  return new Int8Array(buffer, byteOffset + BEFORE_VALUES, length - BEFORE_VALUES);
}

function checksumOf(bytes: Buffer): Buffer {
  return hash("sha1", bytes, "buffer");
}
