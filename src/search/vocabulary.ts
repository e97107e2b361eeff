import { ChunkTable } from "./chunk-table";
import type { NumberList } from "./number-list";
import { terms } from "./terms";

/** Numbers terms from zero, in the order met. Indexes that share one stem each word only once. */
export class Vocabulary {
  private readonly byTerm = new Map<string, number>();
  private readonly chunks = new ChunkTable((chunk) => terms(chunk).map((term) => this.numberOf(term)));

  get size(): number {
    return this.byTerm.size;
  }

  /** Adds the number of each term of a text to `found`, in order and with repeats. */
  read(text: string, found: NumberList): void {
    this.chunks.read(text, found);
  }

  private numberOf(term: string): number {
    const number = this.byTerm.get(term) ?? this.size;
    if (number === this.size) this.byTerm.set(term, number);
    return number;
  }
}
