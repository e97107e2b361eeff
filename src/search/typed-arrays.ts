/** Helpers for keeping numbers in typed arrays, which are compact and cost the garbage collector nothing. */
import { endianness } from "node:os";

/** A growing list of 32-bit integers. */
export class NumberList {
  /** The list is the first `length` of these. The rest is spare room. */
  items = new Int32Array(64);
  length = 0;

  push(number: number): void {
    if (this.length === this.items.length) this.items = copiedInto(new Int32Array(this.length * 2), this.items);
    this.items[this.length++] = number;
  }
}

export function copiedInto<List extends Uint8Array | Uint32Array | Int32Array>(larger: List, from?: List): List {
  if (from) larger.set(from);
  return larger;
}

/** The numbers that a list holds at least so many times. */
export function repeatedIn({ items, length }: NumberList, times: number): Set<number> {
  const sorted = items.slice(0, length).sort();
  const repeated = new Set<number>();
  for (let at = times - 1; at < length; at++)
    if (sorted[at] === sorted[at - times + 1]) repeated.add(sorted[at] as number);
  return repeated;
}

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
