import { codeUnits, NumberList } from "./typed-arrays";

const EMPTY = -1;
/**
 * A slot is three integers: the two halves of a chunk's hash, then a value. Most chunks have one term, and the value is
 * its number. For any other chunk the value is `LISTED` minus the place of its list in `numbers`.
 */
const SLOT = 3;
const LISTED = -2;

let scratch = new Int32Array(4096);

/**
 * A hash table from each chunk of text between spaces to the numbers of its terms. It does the job of a
 * `Map<string, number[]>`, but knows a chunk by a 64-bit hash, so a chunk that was met before is never cut out as a
 * string. Making those strings and looking them up would be most of the time that it takes to build an index.
 */
export class ChunkTable {
  private slots = new Int32Array(64 * SLOT).fill(EMPTY);
  private mask = 63;
  private chunks = 0;
  /** The lists of the chunks with no term or several. Each is its length, followed by its numbers. */
  private readonly numbers = new NumberList();

  constructor(private readonly numbersOf: (chunk: string) => readonly number[]) {}

  /** Adds the number of each term of a text to `found`, in order and with repeats. */
  read(text: string, found: NumberList): void {
    if (2 * text.length + 2 > scratch.length) scratch = new Int32Array(2 * text.length + 2);
    const chunks = scratch;
    const filled = hashChunks(codeUnits(text), text.length, chunks);
    for (let at = 0; at < filled; at += 4) {
      const low = chunks[at] as number;
      const high = chunks[at + 1] as number;
      const { slots } = this;
      // Most chunks lie in the first slot that is tried, which saves the call.
      const first = (high & this.mask) * SLOT;
      let value = slots[
        (slots[first] === low && slots[first + 1] === high ? first : this.slotOf(low, high)) + 2
      ] as number;
      if (value === EMPTY) value = this.learn(low, high, text.slice(chunks[at + 2], chunks[at + 3]));
      if (value >= 0) found.push(value);
      else this.readList(LISTED - value, found);
    }
  }

  private readList(place: number, found: NumberList): void {
    const { items } = this.numbers;
    for (let at = place + 1, last = place + (items[place] as number); at <= last; at++) found.push(items[at] as number);
  }

  /** The slot that holds a hash, or else the empty one where it belongs. */
  private slotOf(low: number, high: number): number {
    const { slots, mask } = this;
    for (let index = high & mask; ; index = (index + 1) & mask) {
      const slot = index * SLOT;
      if (slots[slot + 2] === EMPTY || (slots[slot] === low && slots[slot + 1] === high)) return slot;
    }
  }

  private learn(low: number, high: number, chunk: string): number {
    const found = this.numbersOf(chunk);
    const value = found.length === 1 ? (found[0] as number) : LISTED - this.numbers.length;
    if (value < 0) for (const number of [found.length, ...found]) this.numbers.push(number);
    if (++this.chunks * 2 * SLOT > this.slots.length) this.grow();
    this.put(low, high, value);
    return value;
  }

  private put(low: number, high: number, value: number): void {
    const slot = this.slotOf(low, high);
    this.slots[slot] = low;
    this.slots[slot + 1] = high;
    this.slots[slot + 2] = value;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2).fill(EMPTY);
    this.mask = this.mask * 2 + 1;
    for (let slot = 0; slot < old.length; slot += SLOT) {
      if (old[slot + 2] !== EMPTY) this.put(old[slot] as number, old[slot + 1] as number, old[slot + 2] as number);
    }
  }
}

/**
 * Writes four numbers for each chunk: the two halves of its hash, its start and its end. This is the hottest loop of
 * indexing. It stands alone, with no rare branch, so that V8 optimises it early.
 */
function hashChunks(units: Uint16Array, length: number, into: Int32Array): number {
  let filled = 0;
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
    into[filled++] = low;
    into[filled++] = high;
    into[filled++] = start;
    into[filled++] = end;
  }
  return filled;
}
