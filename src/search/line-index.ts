import { NumberList } from "./typed-arrays";
import type { Vocabulary } from "./vocabulary";

export interface Line<Source> {
  readonly source: Source;
  /** Whether a later line has the very same terms. */
  isRepeatedLater: boolean;
}

/** Finds the lines of text that mention a name. */
export class LineIndex<Source> {
  private readonly lines: Line<Source>[] = [];
  /** For each term, the places of its lines, in order. */
  private readonly places: number[][] = [];
  private readonly latestByHash = new Map<number, Line<Source>>();
  private readonly found = new NumberList();

  constructor(private readonly vocabulary: Vocabulary) {}

  add(text: string, source: Source): void {
    const { items, length } = this.termsOf(text);
    if (length === 0) return;
    const place = this.lines.length;
    let hash = length;
    for (let at = 0; at < length; at++) {
      const term = items[at] as number;
      const places = this.places[term];
      if (!places) this.places[term] = [place];
      else if (places[places.length - 1] !== place) places.push(place);
      hash = Math.imul(hash ^ term, 0x5bd1e995);
      hash ^= hash >>> 15;
    }
    const line = { source, isRepeatedLater: false };
    const earlier = this.latestByHash.get(hash);
    if (earlier) earlier.isRepeatedLater = true;
    this.latestByHash.set(hash, line);
    this.lines.push(line);
  }

  /** The lines with at least this share of a name's terms, in the order in which they were added. */
  holding(name: string, share: number): Line<Source>[] {
    const { items, length } = this.termsOf(name);
    const lists = Array.from(new Set(items.subarray(0, length)), (term) => this.places[term] ?? []);
    const places = share < 1 ? inSome(lists, Math.ceil(lists.length * share)) : inAll(lists);
    return places.map((place) => this.lines[place] as Line<Source>);
  }

  private termsOf(text: string): NumberList {
    this.found.length = 0;
    this.vocabulary.read(text, this.found);
    return this.found;
  }
}

function inSome(lists: readonly number[][], fewest: number): number[] {
  const held = new Map<number, number>();
  for (const place of lists.flat()) held.set(place, (held.get(place) ?? 0) + 1);
  return [...held].flatMap(([place, count]) => (count >= fewest ? [place] : [])).sort((a, b) => a - b);
}

function inAll(lists: readonly number[][]): number[] {
  const [shortest = [], ...others] = lists.toSorted((a, b) => a.length - b.length);
  return others.reduce(common, shortest);
}

/** The places in both lists, by binary search in the longer. Both must be in order. */
function common(few: readonly number[], many: readonly number[]): number[] {
  const both: number[] = [];
  let low = 0;
  for (const place of few) {
    for (let high = many.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((many[middle] as number) < place) low = middle + 1;
      else high = middle;
    }
    if (many[low] === place) both.push(place);
  }
  return both;
}
