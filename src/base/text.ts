import { isUtf8 } from "node:buffer";
import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { codeOf, messageOf } from "./refusal";

/** Far above any real note. */
const LARGEST_NOTE_BYTES = 10_000_000;

/** Nearly every note fits, and is then read without asking for its size. */
const usual = Buffer.allocUnsafe(256 * 1024);

export interface Decoded {
  readonly text: string;
  /** Whether writing the text as UTF-8 gives the same bytes. */
  readonly editable: boolean;
  readonly problem?: string;
}

/** Reads a note, keeping its BOM. Gives nothing where there is no such file. */
export function readNoteFile(file: string): Decoded | undefined {
  try {
    const descriptor = openSync(file, "r");
    try {
      const length = readSync(descriptor, usual, 0, usual.length, 0);
      if (length < usual.length) return decode(usual, 0, length);
      if (fstatSync(descriptor).size > LARGEST_NOTE_BYTES) return unread("it is larger than the limit of 10 MB");
      return decodeAny(readFileSync(descriptor));
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    return ["ENOENT", "ENOTDIR", "EISDIR"].includes(codeOf(error) ?? "") ? undefined : unread(messageOf(error));
  }
}

export function decode(bytes: Buffer, start: number, end: number): Decoded {
  const text = bytes.toString("utf8", start, end);
  return text.includes("\uFFFD") || text.includes("\0")
    ? decodeAny(Buffer.from(bytes.subarray(start, end)))
    : { text, editable: true };
}

function decodeAny(bytes: Buffer): Decoded {
  const wide = utf16Order(bytes);
  if (wide) return { text: new TextDecoder(wide).decode(bytes), editable: false };
  if (bytes.includes(0)) return unread("it holds binary data");
  if (isUtf8(bytes)) return { text: bytes.toString("utf8"), editable: true };
  const lossy = bytes.toString("utf8");
  // A few damaged bytes among good UTF-8 are not Latin-1.
  const mostlyUtf8 = /[^\0-\x7f\uFFFD]/.test(lossy);
  return { text: mostlyUtf8 ? lossy : Array.from(bytes, windows1252).join(""), editable: false };
}

function utf16Order(bytes: Buffer): "utf-16le" | "utf-16be" | undefined {
  const [a, b, c, d] = bytes;
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return "utf-16le";
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return "utf-16be";
  return undefined;
}

/** Some Node versions decode this encoding as plain Latin-1, which loses curly quotes and dashes. */
function windows1252(byte: number): string {
  return (byte >= 0x80 && "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ"[byte - 0x80]) || String.fromCharCode(byte);
}

function unread(cause: string): Decoded {
  return { text: "", editable: false, problem: `Not read: ${cause}` };
}
