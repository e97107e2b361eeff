/** Keeps the highest-scoring items offered, best first. Of two that tie, the lower number wins. */
export class Best {
  readonly items: number[] = [];
  readonly scores: number[] = [];
  /** The last score, once the list is full. No lower one is kept. */
  least = Number.NEGATIVE_INFINITY;

  constructor(private readonly limit: number) {}

  /** Whether `offer` would keep the item: a cheap test to make before a costly one. */
  admits(item: number, score: number): boolean {
    if (score !== this.least) return score > this.least && this.limit > 0;
    return item < (this.items[this.limit - 1] as number);
  }

  offer(item: number, score: number): void {
    if (!this.admits(item, score)) return;
    const { items, scores } = this;
    let at = Math.min(items.length, this.limit - 1);
    for (; at > 0; at--) {
      const held = scores[at - 1] as number;
      if (score < held || (score === held && item >= (items[at - 1] as number))) break;
      items[at] = items[at - 1] as number;
      scores[at] = held;
    }
    items[at] = item;
    scores[at] = score;
    if (this.items.length === this.limit) this.least = this.scores[this.limit - 1] as number;
  }
}
