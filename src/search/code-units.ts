import { endianness } from "node:os";

const IS_BIG_ENDIAN = endianness() === "BE";

let units = new Uint16Array(4096);
let bytes = Buffer.from(units.buffer);

/**
 * An array that starts with a text's UTF-16 code units, and is overwritten by the next call. A body is a slice of its
 * file's text, and `charCodeAt` on a slice is slower than this copy and a loop over it.
 */
export function codeUnits(text: string): Uint16Array {
  if (text.length > units.length) {
    units = new Uint16Array(text.length * 2);
    bytes = Buffer.from(units.buffer);
  }
  const length = bytes.write(text, "utf16le");
  if (IS_BIG_ENDIAN) bytes.subarray(0, length).swap16();
  return units;
}
