import { terms } from "./terms";

export interface TextDocument {
  readonly key: string;
  readonly title: string;
  readonly body: string;
  readonly tags?: readonly string[];
  /** When it was created, in epoch milliseconds. */
  readonly time?: number;
}

export interface Ranked {
  readonly key: string;
  readonly score: number;
}

/** Ranks documents by weighted terms. */
export class TextIndex {
  private readonly postings = new Map<string, [string, number][]>();
  private readonly frequency = new Map<string, number>();
  private readonly size: number;

  constructor(documents: readonly TextDocument[]) {
    this.size = documents.length;
    for (const { title, body } of documents) {
      for (const term of new Set(terms(`${title} ${body}`)))
        this.frequency.set(term, (this.frequency.get(term) ?? 0) + 1);
    }
    for (const document of documents) {
      for (const [term, weight] of this.vector(document)) {
        const list = this.postings.get(term) ?? [];
        list.push([document.key, weight]);
        this.postings.set(term, list);
      }
    }
  }

  /** The best matches for a typed query. */
  search(query: string, limit: number, keep?: (key: string) => boolean): Ranked[] {
    return this.similar({ key: "", title: query, body: "" }, limit, keep);
  }

  /** The nearest other documents, scored from 0 to 1. */
  similar(document: TextDocument, limit: number, keep?: (key: string) => boolean): Ranked[] {
    const scores = new Map<string, number>();
    for (const [term, weight] of this.vector(document)) {
      for (const [key, other] of this.postings.get(term) ?? [])
        scores.set(key, (scores.get(key) ?? 0) + weight * other);
    }
    return [...scores]
      .filter(([key]) => key !== document.key && (keep?.(key) ?? true))
      .map(([key, score]) => ({ key, score }))
      .sort((a, b) => b.score - a.score || (a.key < b.key ? -1 : 1))
      .slice(0, limit);
  }

  private vector({ title, body }: TextDocument): [string, number][] {
    const counts = new Map<string, number>();
    for (const term of terms(`${title} ${title} ${title} ${body}`)) counts.set(term, (counts.get(term) ?? 0) + 1);
    const weights = [...counts].map(([term, count]): [string, number] => [
      term,
      (1 + Math.log(count)) * Math.log(1 + this.size / (this.frequency.get(term) ?? 1)),
    ]);
    const length = Math.sqrt(weights.reduce((sum, [, weight]) => sum + weight * weight, 0));
    return weights.map(([term, weight]) => [term, weight / length]);
  }
}
