/** Keeps the highest-scoring items offered, best first. Of two that tie, the lower number wins. */
export class Best {
  readonly items: number[] = [];
  readonly scores: number[] = [];
  /** Nothing below this is kept. */
  private least = Number.NEGATIVE_INFINITY;

  constructor(private readonly limit: number) {}

  /** Whether `offer` would keep the item: a cheap test to make before a costly one. */
  admits(item: number, score: number): boolean {
    if (score < this.least) return false;
    return this.items.length < this.limit || this.beats(item, score, this.items.length - 1);
  }

  offer(item: number, score: number): void {
    if (!this.admits(item, score)) return;
    let at = this.items.length < this.limit ? this.items.length : this.items.length - 1;
    for (; this.beats(item, score, at - 1); at--) {
      this.items[at] = this.items[at - 1] as number;
      this.scores[at] = this.scores[at - 1] as number;
    }
    this.items[at] = item;
    this.scores[at] = score;
    if (this.items.length === this.limit) this.least = this.scores[this.limit - 1] as number;
  }

  private beats(item: number, score: number, at: number): boolean {
    if (at < 0) return false;
    const held = this.scores[at] as number;
    return score > held || (score === held && item < (this.items[at] as number));
  }
}
