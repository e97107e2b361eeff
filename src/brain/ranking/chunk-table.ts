import { codeUnits } from "./code-units";
import { NumberList } from "./number-list";

const EMPTY = -1;
/** A slot holds the two halves of a hash, and where the chunk's numbers are. */
const SLOT = 3;

/**
 * Remembers the term numbers of each chunk of text between spaces. A chunk is known by a 64-bit hash of its characters,
 * so one that was met before is never cut out as a string: that and a `Map` would be most of the time to build an index.
 */
export class ChunkTable {
  private slots = new Int32Array(64 * SLOT).fill(EMPTY);
  private chunks = 0;
  /** For each chunk, how many numbers it has and then those numbers. */
  private readonly numbers = new NumberList();

  constructor(private readonly numbersOf: (chunk: string) => readonly number[]) {}

  /** Adds the number of each term of a text to `found`, in order and with repeats. */
  read(text: string, found: NumberList): void {
    const units = codeUnits(text);
    const { length } = text;
    for (let start = 0, end = 0; start < length; start = ++end) {
      let low = 0x811c9dc5 | 0;
      let high = 0;
      for (; end < length; end++) {
        const code = units[end] as number;
        if (code <= 32) break;
        low = Math.imul(low ^ code, 0x01000193);
        high = Math.imul(high + code, 0x5bd1e995);
        high ^= high >>> 15;
      }
      if (end === start) continue;
      let place = this.slots[this.slotOf(low, high) + 2] as number;
      if (place === EMPTY) place = this.learn(low, high, text.slice(start, end));
      const { items } = this.numbers;
      for (let at = place + 1, last = place + (items[place] as number); at <= last; at++)
        found.push(items[at] as number);
    }
  }

  /** The slot that holds a hash, or else the empty one where it belongs. */
  private slotOf(low: number, high: number): number {
    const { slots } = this;
    const mask = slots.length / SLOT - 1;
    for (let index = high & mask; ; index = (index + 1) & mask) {
      const slot = index * SLOT;
      if (slots[slot + 2] === EMPTY || (slots[slot] === low && slots[slot + 1] === high)) return slot;
    }
  }

  private learn(low: number, high: number, chunk: string): number {
    const place = this.numbers.length;
    const found = this.numbersOf(chunk);
    this.numbers.push(found.length);
    for (const number of found) this.numbers.push(number);
    if (++this.chunks * 2 * SLOT > this.slots.length) this.grow();
    this.put(low, high, place);
    return place;
  }

  private put(low: number, high: number, place: number): void {
    const slot = this.slotOf(low, high);
    this.slots[slot] = low;
    this.slots[slot + 1] = high;
    this.slots[slot + 2] = place;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2).fill(EMPTY);
    for (let slot = 0; slot < old.length; slot += SLOT) {
      if (old[slot + 2] !== EMPTY) this.put(old[slot] as number, old[slot + 1] as number, old[slot + 2] as number);
    }
  }
}
