/**
 * The index answers two questions: what matches a
 * typed query (query-scores.ts), and what resembles this document (nearest.ts). To build it, a text is cut into terms
 * (terms.ts), each term gets a number (vocabulary.ts), and the numbers are counted (term-counts.ts). The counts lie in
 * flat typed arrays, since a large brain has millions of them. A document is known there by its place in key order.
 */
import { Best } from "./best";
import { Boilerplate } from "./boilerplate";
import { Nearest, type Reach, type Vector } from "./nearest";
import { QueryScores } from "./query-scores";
import { countTerms, holders, invert, type Postings, type TermCounts, type TextDocument } from "./term-counts";
import { rarity, unitWeights } from "./term-weights";
import { Vocabulary } from "./vocabulary";

export type { TextDocument };

export interface Ranked {
  readonly key: string;
  readonly score: number;
}

/** How much two documents created together gain; two created `CLOSE_DAYS` apart gain half of it. */
const TIME_WEIGHT = 0.5;
const CLOSE_DAYS = 30;
/** Up to this many results, keeping only the best so far is quicker than sorting all. */
const SHORT_LIST = 200;
const DAY = 86_400_000;

/** An unchanging index of documents by their terms. Results come best first, and ties in the order of their keys. */
export class TextIndex {
  private readonly documents: readonly TextDocument[];
  private readonly places: ReadonlyMap<string, number>;
  private readonly boilerplate: Boilerplate;
  private readonly counts: TermCounts;
  private readonly postings: Postings;
  private readonly rarities: Float32Array;
  private nearest?: Nearest;
  private queryScores?: QueryScores;

  /** @param vocabulary Gains the terms of the documents and of each query. What it holds changes no result. */
  constructor(
    documents: readonly TextDocument[],
    private readonly vocabulary = new Vocabulary(),
  ) {
    // In key order, no result depends on the order in which the documents were read.
    this.documents = documents.toSorted((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
    this.places = new Map(this.documents.map(({ key }, place) => [key, place]));
    this.boilerplate = new Boilerplate(this.documents);
    this.counts = countTerms(this.documents, this.boilerplate, vocabulary);
    this.postings = invert(this.counts, vocabulary.size);
    this.rarities = new Float32Array(vocabulary.size).map((_, term) =>
      rarity(holders(this.postings, term), documents.length),
    );
  }

  /** The best matches for a typed query, title matches first. Scores compare only within one query. */
  search(query: string, limit: number, keep?: (key: string) => boolean): Ranked[] {
    this.queryScores ??= new QueryScores(this.counts, this.postings);
    const scored: [place: number, score: number][] = [];
    const best = limit <= SHORT_LIST ? new Best(limit) : undefined;
    const { term } = countTerms([{ key: "", title: query, body: "" }], this.boilerplate, this.vocabulary);
    const { documents, scores } = this.queryScores.of(term);
    documents.forEach((place, at) => {
      const score = scores[at] as number;
      if (best?.admits(place, score) === false || keep?.(this.at(place).key) === false) return;
      best?.offer(place, score);
      scored.push([place, score]);
    });
    return this.ranked(scored, limit);
  }

  /**
   * The documents nearest to one, which need not be in the index; its own key is left out. Scores run from 0 to 1 (the
   * same terms) and compare across queries. Lines from a template do not count, and closeness in time adds a little.
   *
   * The work is bounded, so a document that shares only common terms can be missed. Where `keep` passes only a small
   * part of a large index, index that part instead.
   */
  similar(document: TextDocument, limit: number, keep?: (key: string) => boolean, reach: Reach = "related"): Ranked[] {
    this.nearest ??= new Nearest(this.counts, this.weigh(this.counts), this.postings);
    const own = this.places.get(document.key);
    const indexed = own !== undefined && sameText(this.at(own), document);
    const query = indexed ? this.nearest.vectorOf(own) : this.vectorOutside(document);
    const found = this.nearest.find(
      query,
      indexed,
      limit,
      (place) => place !== own && (keep?.(this.at(place).key) ?? true),
      reach,
    );
    return this.ranked(
      found.map(([place, cosine]) => [place, withTime(cosine, document.time, this.at(place).time)]),
      limit,
    );
  }

  private at(place: number): TextDocument {
    return this.documents[place] as TextDocument;
  }

  private vectorOutside(document: TextDocument): Vector {
    const counts = countTerms([document], this.boilerplate, this.vocabulary);
    return { terms: counts.term, weights: this.weigh(counts) };
  }

  private weigh(counts: TermCounts): Float32Array {
    const unseen = Math.fround(rarity(0, this.documents.length));
    return unitWeights(counts, this.rarities, unseen);
  }

  private ranked(scored: [place: number, score: number][], limit: number): Ranked[] {
    return scored
      .sort((a, b) => b[1] - a[1] || a[0] - b[0])
      .slice(0, Math.max(limit, 0))
      .map(([place, score]) => ({ key: this.at(place).key, score }));
  }
}

function sameText(a: TextDocument, b: TextDocument): boolean {
  return a.title === b.title && a.body === b.body && a.tags?.join(" ") === b.tags?.join(" ");
}

/** Raises the score of two documents that were created close together. A cosine of 0 or 1 stays as it is. */
function withTime(cosine: number, time: number | undefined, otherTime: number | undefined): number {
  const days = Math.abs((time ?? Number.NaN) - (otherTime ?? Number.NaN)) / DAY;
  if (Number.isNaN(days)) return cosine;
  return cosine + (TIME_WEIGHT * cosine * (1 - cosine)) / (1 + days / CLOSE_DAYS);
}
