import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { TextDecoder } from "node:util";
import { Decompress } from "fzstd";

/** Text in pieces of no particular size. */
export type Chunks = AsyncIterable<string> | Iterable<string>;

/** The start of a file's text. */
export interface Head {
  readonly text: string;
  /** The file holds nothing more. */
  readonly whole: boolean;
}

const ZSTD_MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
/** Four compressed bytes can stand for 128 KB, so the decompressor is fed sparingly. */
const ZSTD_SLICE = 256;

/** A file's text, decompressed and decoded, without its BOM. */
export async function* readText(file: string, signal?: AbortSignal): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const bytes of readBytes(file)) {
    signal?.throwIfAborted();
    decoder ??= new TextDecoder(encodingOf(bytes));
    yield decoder.decode(bytes, { stream: true });
  }
  if (decoder) yield decoder.decode();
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

async function* readBytes(file: string): AsyncGenerator<Uint8Array> {
  const blocks: Uint8Array[] = [];
  let zstd: Decompress | false | undefined;
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    zstd ??= chunk.subarray(0, 4).equals(ZSTD_MAGIC) && new Decompress((block) => block.length && blocks.push(block));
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

function encodingOf(bytes: Uint8Array): string {
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && fourth === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second && third === 0)) return "utf-16be";
  // The last bytes may be half a character, and one damaged byte does not make UTF-8 a legacy encoding.
  if (isUtf8(bytes.subarray(0, -3))) return "utf-8";
  return /[^\p{ASCII}\ufffd]/u.test(Buffer.from(bytes).toString()) || first === 0x7b ? "utf-8" : "windows-1252";
}
