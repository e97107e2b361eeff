import type { Boilerplate } from "./boilerplate";
import { ChunkTable } from "./chunk-table";
import { terms } from "./terms";
import type { TextDocument } from "./text-document";

const HIGHEST_COUNT = 255;

/**
 * How often each term occurs in each of some documents. An entry is one term of one document; those of document `d` run
 * from `starts[d]` up to `starts[d + 1]`. Tags count as body. Both counts are zero for a term found only in boilerplate.
 */
export interface TermCounts {
  readonly starts: Uint32Array;
  readonly term: Uint32Array;
  readonly inTitle: Uint8Array;
  readonly inBody: Uint8Array;
}

/** Numbers terms from zero, in the order met. */
export class Vocabulary {
  private readonly byTerm = new Map<string, number>();
  private readonly chunks = new ChunkTable((chunk) => terms(chunk).map((term) => this.numberOf(term)));

  /** @param base Its terms keep their numbers, and it stays unchanged. */
  constructor(private readonly base?: Vocabulary) {}

  get size(): number {
    return (this.base?.size ?? 0) + this.byTerm.size;
  }

  /** Visits the number of each term of a text, in order and with repeats. */
  each(text: string, visit: (number: number) => void): void {
    this.chunks.each(text, visit);
  }

  private numberOf(term: string): number {
    const number = this.base?.byTerm.get(term) ?? this.byTerm.get(term) ?? this.size;
    if (number === this.size) this.byTerm.set(term, number);
    return number;
  }
}

type Field = "title" | "body" | "template";

/** Counts the terms of documents, adding new ones to the vocabulary. */
export class TermCounter {
  /** For each term, one more than its latest entry. */
  private latest = new Uint32Array(1024);
  private term = new Uint32Array(0);
  private inTitle = new Uint8Array(0);
  private inBody = new Uint8Array(0);
  private entries = 0;
  /** The first entry of the document being counted, and the part of it being read. */
  private start = 0;
  private field: Field = "title";

  constructor(private readonly boilerplate: Boilerplate) {}

  count(documents: readonly TextDocument[], vocabulary: Vocabulary): TermCounts {
    const starts = new Uint32Array(documents.length + 1);
    documents.forEach(({ title, body, tags = [] }, document) => {
      const { own, template } = this.boilerplate.split(body);
      this.start = this.entries;
      this.add(title, "title", vocabulary);
      this.add(own, "body", vocabulary);
      this.add(tags.join(" "), "body", vocabulary);
      this.add(template, "template", vocabulary);
      starts[document + 1] = this.entries;
    });
    this.resize(this.entries);
    const counts = { starts, term: this.term, inTitle: this.inTitle, inBody: this.inBody };
    this.clear();
    return counts;
  }

  private add(text: string, field: Field, vocabulary: Vocabulary): void {
    this.field = field;
    vocabulary.each(text, this.tally);
  }

  private readonly tally = (number: number): void => {
    if (number >= this.latest.length) this.latest = copied(this.latest, new Uint32Array(number * 2));
    let entry = (this.latest[number] as number) - 1;
    if (entry < this.start) {
      if (this.entries === this.term.length) this.resize(this.entries * 2 + 256);
      entry = this.entries++;
      this.term[entry] = number;
      this.latest[number] = this.entries;
    }
    if (this.field === "template") return;
    const counts = this.field === "title" ? this.inTitle : this.inBody;
    counts[entry] = Math.min((counts[entry] as number) + 1, HIGHEST_COUNT);
  };

  private resize(entries: number): void {
    this.term = copied(this.term, new Uint32Array(entries));
    this.inTitle = copied(this.inTitle, new Uint8Array(entries));
    this.inBody = copied(this.inBody, new Uint8Array(entries));
  }

  private clear(): void {
    // A query has far fewer entries than the vocabulary has terms, and an index far more.
    if (this.entries > this.latest.length) this.latest.fill(0);
    else for (const number of this.term) this.latest[number] = 0;
    this.entries = 0;
    this.resize(0);
  }
}

function copied<Numbers extends Uint8Array | Uint32Array>(from: Numbers, into: Numbers): Numbers {
  into.set(from.subarray(0, into.length));
  return into;
}
