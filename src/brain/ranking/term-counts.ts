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

/** Counts the terms of documents, adding new ones to the vocabulary. */
export class TermCounter {
  /** For each term, one more than its latest entry. */
  private latest = new Uint32Array(1024);

  constructor(private readonly boilerplate: Boilerplate) {}

  count(documents: readonly TextDocument[], vocabulary: Vocabulary): TermCounts {
    const starts = new Uint32Array(documents.length + 1);
    let term = new Uint32Array(256);
    let inTitle = new Uint8Array(256);
    let inBody = new Uint8Array(256);
    let entries = 0;
    let start = 0;
    let field: "title" | "body" | "template";

    const tally = (number: number): void => {
      if (number >= this.latest.length) this.latest = grown(this.latest, new Uint32Array(number * 2));
      let entry = (this.latest[number] as number) - 1;
      if (entry < start) {
        if (entries === term.length) {
          term = grown(term, new Uint32Array(entries * 2));
          inTitle = grown(inTitle, new Uint8Array(entries * 2));
          inBody = grown(inBody, new Uint8Array(entries * 2));
        }
        entry = entries++;
        term[entry] = number;
        this.latest[number] = entries;
      }
      if (field === "template") return;
      const counts = field === "title" ? inTitle : inBody;
      counts[entry] = Math.min((counts[entry] as number) + 1, HIGHEST_COUNT);
    };
    const add = (text: string, to: typeof field): void => {
      field = to;
      vocabulary.each(text, tally);
    };

    documents.forEach(({ title, body, tags = [] }, document) => {
      const { own, template } = this.boilerplate.split(body);
      add(title, "title");
      add(own, "body");
      add(tags.join(" "), "body");
      add(template, "template");
      start = entries;
      starts[document + 1] = entries;
    });
    for (let entry = 0; entry < entries; entry++) this.latest[term[entry] as number] = 0;
    return {
      starts,
      term: term.slice(0, entries),
      inTitle: inTitle.slice(0, entries),
      inBody: inBody.slice(0, entries),
    };
  }
}

function grown<Numbers extends Uint8Array | Uint32Array>(from: Numbers, into: Numbers): Numbers {
  into.set(from);
  return into;
}
