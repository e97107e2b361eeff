/** Turns bytes into text, for notes, settings and transcripts alike. */
import { isUtf8 } from "node:buffer";
import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { libraries } from "./libraries";
import { codeOf, messageOf } from "./refusal";

/** Far above any real note. */
const LARGEST_NOTE_BYTES = 10_000_000;

/** The encodings that are read, by jschardet's names. The last is for bytes that it cannot place. */
export const UNICODE: readonly string[] = ["ascii", "utf-8-sig", "utf-16", "utf-16le", "utf-16be", "utf-8"];
export const ENCODINGS: readonly string[] = [...UNICODE, "windows-1252"];

/** Reused for every note. Nearly all fit, and are then read without asking for their size. */
const noteBuffer = Buffer.allocUnsafe(256 * 1024);

export interface Decoded {
  readonly text: string;
  /** Whether writing the text as UTF-8 gives the same bytes. */
  readonly editable: boolean;
  /** Why the file was not read, in which case the text is empty. */
  readonly problem?: string;
}

/** Takes a file's bytes in pieces, and gives its text without a BOM. */
export interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

/** A decoder for a file, chosen by a sample of its bytes.  */
export function decoderFor(sample: Buffer, encodings: readonly string[] = ENCODINGS): Decoder {
  // The detector takes a tenth of a second to load, and valid UTF-8 does not need it.
  if (isUtf8(sample) && !sample.includes(0)) return utf8Decoder();
  const detected = libraries
    .jschardet()
    .chardet.detect(sample, { includeEncodings: encodings, noMatchEncoding: "utf-8" });
  const encoding = detected.encoding ?? encodings.at(-1) ?? "utf-8";
  // "ascii" speaks only for the sample, and "UTF-8-SIG" is UTF-8 with a BOM.
  return /^(ascii|utf-8)/i.test(encoding) ? utf8Decoder() : libraries.iconv().getDecoder(encoding);
}

/** Node's own is the quicker for UTF-8, but some of its versions misread Windows-1252. */
function utf8Decoder(): Decoder {
  const decoder = new TextDecoder();
  return { write: (bytes: Buffer) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

/** Reads a note or a settings file, keeping a UTF-8 BOM. Gives nothing where there is no such file. */
export function readNoteFile(file: string): Decoded | undefined {
  try {
    const descriptor = openSync(file, "r");
    try {
      const length = readSync(descriptor, noteBuffer, 0, noteBuffer.length, 0);
      if (length < noteBuffer.length) return decode(noteBuffer, length);
      if (fstatSync(descriptor).size > LARGEST_NOTE_BYTES) return unread("it is larger than the limit of 10 MB");
      return decode(readFileSync(descriptor));
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    return ["ENOENT", "ENOTDIR", "EISDIR"].includes(codeOf(error) ?? "") ? undefined : unread(messageOf(error));
  }
}

/** The text of a whole file, whose bytes are those of `buffer` up to `end`. */
function decode(buffer: Buffer, end = buffer.length): Decoded {
  const utf8 = buffer.toString("utf8", 0, end);
  // Invalid bytes come out as U+FFFD, so only a text that holds one needs a second look.
  const isExact = !utf8.includes("\uFFFD") || isUtf8(buffer.subarray(0, end));
  if (isExact && !utf8.includes("\0")) return { text: utf8, editable: true };
  const bytes = Buffer.from(buffer.subarray(0, end));
  const decoder = decoderFor(bytes);
  const text = decoder.write(bytes) + (decoder.end() ?? "");
  return text.includes("\0") ? unread("it holds binary data") : { text, editable: false };
}

function unread(cause: string): Decoded {
  return { text: "", editable: false, problem: `Not read: ${cause}` };
}
