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
