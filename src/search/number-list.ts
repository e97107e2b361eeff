/** A growing list of 32-bit integers, which the garbage collector never has to look through. */
export class NumberList {
  /** Only the first `length` count. */
  items = new Int32Array(64);
  length = 0;

  push(number: number): void {
    if (this.length === this.items.length) {
      const larger = new Int32Array(this.length * 2);
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = number;
  }
}

/** The numbers that a list holds at least so many times. */
export function repeatedIn({ items, length }: NumberList, times: number): Set<number> {
  const sorted = items.slice(0, length).sort();
  const repeated = new Set<number>();
  for (let at = times - 1; at < length; at++)
    if (sorted[at] === sorted[at - times + 1]) repeated.add(sorted[at] as number);
  return repeated;
}
