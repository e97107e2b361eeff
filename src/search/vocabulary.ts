import { ChunkTable } from "./chunk-table";
import { terms } from "./terms";
import type { NumberList } from "./typed-arrays";

/** Gives each term a number, from zero up. Indexes can share a vocabulary, so that each word is stemmed only once. */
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
