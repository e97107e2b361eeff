/**
 * `input/` streams a transcript's file, which may be hundreds of megabytes, without holding it in memory. This file
 * gives its text. `records.ts` gives its JSON records, and `json.ts` narrows their values.
 */
import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { Decompress } from "fzstd";
import { codeOf, type Decoder, decoderFor, ENCODINGS, messageOf, UNICODE } from "../../base";

/** Text in pieces of no particular size. */
export type Chunks = AsyncIterable<string> | Iterable<string>;

/** The start of a file's text. */
export interface Head {
  readonly text: string;
  /** The file holds nothing more. */
  readonly whole: boolean;
}

const PIECE_BYTES = 64 * 1024;
const ZSTD_MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
/** Four compressed bytes can stand for 128 KB, so the decompressor is fed sparingly. */
const ZSTD_SLICE = 256;

/** The kind of a file that is no text, by its first bytes. */
export async function binaryKindOf(file: string): Promise<"sqlite" | "zip" | undefined> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(16)).finally(() => handle.close());
  const start = buffer.toString("latin1");
  return start === "SQLite format 3\0" ? "sqlite" : start.startsWith("PK\x03\x04") ? "zip" : undefined;
}

/** A file's text, decompressed and decoded, without its BOM. */
export function readText(file: string, signal?: AbortSignal): AsyncGenerator<string> {
  return decoded(readBytes(file), signal);
}

/** The text of a stream of bytes, without its BOM. */
export async function* decoded(pieces: AsyncIterable<Buffer>, signal?: AbortSignal): AsyncGenerator<string> {
  let decoder: Decoder | undefined;
  for await (const bytes of pieces) {
    signal?.throwIfAborted();
    decoder ??= decoderOf(bytes);
    yield decoder.write(bytes);
  }
  if (decoder) yield decoder.end() ?? "";
}

function decoderOf(piece: Buffer): Decoder {
  // A piece may end inside a character, which would look like damage, so its sample is cut after an ASCII byte.
  const sample = piece.subarray(0, piece.findLastIndex((byte) => byte < 0x80) + 1);
  // JSON is always Unicode, so one damaged byte in a log must not make it pass for Windows-1252.
  if (/^(?:\[\s*)?\{/.test(piece.toString("latin1", 0, 16))) return decoderFor(sample, UNICODE);
  return decoderFor(piece.length < PIECE_BYTES ? piece : sample, ENCODINGS);
}

/** Reads until it has at least `length` characters. */
export async function readHead(file: string, length: number): Promise<Head> {
  let text = "";
  for await (const chunk of readText(file)) {
    text += chunk;
    if (text.length >= length) return { text, whole: false };
  }
  return { text, whole: true };
}

async function* readBytes(file: string): AsyncGenerator<Buffer> {
  const blocks: Buffer[] = [];
  const keep = (block: Uint8Array): unknown => block.length > 0 && blocks.push(Buffer.from(block));
  let zstd: Decompress | false | undefined;
  for await (const chunk of createReadStream(file, { highWaterMark: PIECE_BYTES }) as AsyncIterable<Buffer>) {
    zstd ??= chunk.subarray(0, 4).equals(ZSTD_MAGIC) && new Decompress(keep);
    if (!zstd) {
      yield chunk;
      continue;
    }
    for (let at = 0; at < chunk.length; at += ZSTD_SLICE) {
      decompress(zstd, chunk.subarray(at, at + ZSTD_SLICE), false);
      yield* blocks.splice(0);
    }
  }
  if (zstd) decompress(zstd, new Uint8Array(), true);
  yield* blocks;
}

function decompress(zstd: Decompress, bytes: Uint8Array, last: boolean): void {
  try {
    zstd.push(bytes, last);
  } catch (cause) {
    throw new Error("its Zstandard data is damaged or cut short", { cause });
  }
}

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "it does not exist",
  ENOTDIR: "it does not exist",
  EACCES: "permission to read it is denied",
  EPERM: "permission to read it is denied",
  EBUSY: "it is locked by another program",
  Z_DATA_ERROR: "its ZIP data is damaged; download it again",
  ELOOP: "it is a symbolic link to itself",
};

/** Why a file could not be read, to follow its name. */
export function causeOf(error: unknown): string {
  return CAUSES[codeOf(error) ?? ""] ?? messageOf(error);
}
