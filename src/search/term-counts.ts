import type { Boilerplate } from "./boilerplate";
import { NumberList } from "./number-list";
import type { TextDocument } from "./text-document";
import type { Vocabulary } from "./vocabulary";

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

/** Counts the terms of documents, adding new ones to the vocabulary. */
export class TermCounter {
  /** For each term, one more than its latest entry. */
  private latest = new Uint32Array(1024);
  private term = new Uint32Array(0);
  private inTitle = new Uint8Array(0);
  private inBody = new Uint8Array(0);
  private entries = 0;
  private readonly found = new NumberList();

  constructor(
    private readonly boilerplate: Boilerplate,
    private readonly vocabulary: Vocabulary,
  ) {}

  count(documents: readonly TextDocument[]): TermCounts {
    const { found, vocabulary } = this;
    const starts = new Uint32Array(documents.length + 1);
    // Seldom too few, and memory that is never written costs nothing.
    this.resize(documents.reduce((sum, { body }) => sum + (body.length >> 3), 0));
    documents.forEach(({ title, body, tags = [] }, document) => {
      const { own, template } = this.boilerplate.split(body);
      found.length = 0;
      vocabulary.read(title, found);
      const titleEnd = found.length;
      vocabulary.read(own, found);
      for (const tag of tags) vocabulary.read(tag, found);
      const bodyEnd = found.length;
      if (template !== "") vocabulary.read(template, found);
      this.tally(titleEnd, bodyEnd, vocabulary.size);
      starts[document + 1] = this.entries;
    });
    const { entries, term, inTitle, inBody } = this;
    const counts = {
      starts,
      term: term.subarray(0, entries),
      inTitle: inTitle.subarray(0, entries),
      inBody: inBody.subarray(0, entries),
    };
    this.clear();
    return counts;
  }

  /** Makes entries of one document's terms: those of its title, then of its body, then of its template. */
  private tally(titleEnd: number, bodyEnd: number, vocabularySize: number): void {
    const { items, length } = this.found;
    const start = this.entries;
    if (vocabularySize > this.latest.length) this.latest = copied(this.latest, new Uint32Array(vocabularySize * 2));
    if (start + length > this.term.length) this.resize((start + length) * 2);
    const { latest, term, inTitle, inBody } = this;
    let entries = start;
    for (let at = 0; at < length; at++) {
      const number = items[at] as number;
      let entry = (latest[number] as number) - 1;
      if (entry < start) {
        entry = entries++;
        term[entry] = number;
        latest[number] = entries;
      }
      const counts = at < titleEnd ? inTitle : inBody;
      if (at < bodyEnd && (counts[entry] as number) < HIGHEST_COUNT) counts[entry] = (counts[entry] as number) + 1;
    }
    this.entries = entries;
  }

  private resize(entries: number): void {
    this.term = copied(this.term, new Uint32Array(entries));
    this.inTitle = copied(this.inTitle, new Uint8Array(entries));
    this.inBody = copied(this.inBody, new Uint8Array(entries));
  }

  private clear(): void {
    // A query has far fewer entries than the vocabulary has terms, and an index far more.
    if (this.entries > this.latest.length) this.latest.fill(0);
    else for (const number of this.term.subarray(0, this.entries)) this.latest[number] = 0;
    this.entries = 0;
    this.resize(0);
  }
}

function copied<Numbers extends Uint8Array | Uint32Array>(from: Numbers, into: Numbers): Numbers {
  into.set(from.subarray(0, into.length));
  return into;
}
