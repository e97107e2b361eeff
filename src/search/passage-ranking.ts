/**
 * Ranks the passages of some shelves for a query. A passage scores by its own words (BM25), by those of the passages
 * around it, by those that are about its document, such as a title or a date, and by its whole document's score.
 * With the local model, its meaning adds to that.
 */
import { Best } from "./best";
import { ABOUT, ASKS, FOLLOWS, nameTerm, type Shelf } from "./shelf";
import { termSet, termsWithCharacters } from "./terms";

export interface RankedPassage<AnyShelf> {
  readonly shelf: AnyShelf;
  readonly passage: number;
  readonly score: number;
}

/** For each of a shelf's passages, its cosine with the query. It is not a number where that is not known. */
export type Cosines<AnyShelf> = (shelf: AnyShelf) => ArrayLike<number> | undefined;

/** BM25's two constants, for passages and for documents. */
const OF_PASSAGES = { saturation: 0.8, length: 0.3 };
const OF_DOCUMENTS = { saturation: 1.2, length: 0.6 };
/** What a term counts for in the two passages before the one that has it, in that one, and in the two after. */
const NEAR = Float32Array.of(0.25, 0.4, 1, 0.6, 0.45);
/** What it counts for in each passage of a document that is about it. */
const IN_ABOUT = 0.8;
/** What another form of a word counts for, and a single character of a script without spaces. */
const OTHER_FORM = 0.5;
/** What a term of a question counts for in the passage after it. */
const IN_ANSWER = 0.9;
/** Multiplies the score of what was said by someone whom the query names, or opens a document that it names. */
const OF_NAMED = 1.4;
/** How much of its whole document's score a passage gets. */
const DOCUMENT_SHARE = 0.6;
/** The cosine that unrelated texts reach, and the one from which a passage is given with none of the query's words. */
const COSINE = { ofChance: 0.2, enough: 0.4 };

type AnyShelf = Shelf<unknown, unknown>;

/** The best passages, best first. */
export function rankPassages<Each extends AnyShelf>(
  shelves: readonly Each[],
  query: string,
  limit: number,
  cosines?: Cosines<Each>,
): RankedPassage<Each>[] {
  const tallies = shelves.map((shelf) => new Tally(shelf));
  const sum = (of: (tally: Tally<Each>) => number): number => tallies.reduce((all, each) => all + of(each), 0);
  const [passages, documents] = [sum((each) => each.live.passages), sum((each) => each.live.documents)];
  const terms = sum((each) => each.live.terms);
  const usual = { passage: terms / passages || 1, document: terms / documents || 1 };
  const words = termSet(query);
  const names = new Set([nameTerm(...words), ...Array.from(words, (word) => nameTerm(word))]);
  for (const tally of tallies) for (const name of names) tally.markNamed(name);
  let whole = 0;
  for (const term of new Set(termsWithCharacters(query))) {
    for (const tally of tallies) tally.count(term);
    const weight = words.has(term) ? 1 : OTHER_FORM;
    const inPassages =
      weight *
      rarity(
        sum((each) => each.holding.length + each.about.size),
        passages + documents,
      );
    const inDocuments =
      weight *
      rarity(
        sum((each) => each.holdingDocuments.length),
        documents,
      );
    whole += inPassages;
    for (const tally of tallies) tally.score(inPassages, inDocuments, usual);
  }

  if (cosines) for (const tally of tallies) tally.addMeaning(cosines(tally.shelf) ?? [], whole || 1);
  return tallies
    .flatMap((tally) => tally.best(limit))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}

function rarity(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}

function saturated(count: number, relativeLength: number, { saturation, length }: typeof OF_PASSAGES): number {
  return (count * (saturation + 1)) / (count + saturation * (1 - length + length * relativeLength));
}

/** One shelf's scores, which grow term by term. */
class Tally<Each extends AnyShelf> {
  readonly live = { passages: 0, documents: 0, terms: 0 };
  readonly scores: Float32Array;
  /** The passages that have the present term, the documents that are about it, and those that have it anywhere. */
  holding: number[] = [];
  about = new Set<number>();
  holdingDocuments: number[] = [];
  /** Each passage's document, or -1 where that is dead. */
  private readonly documents: Int32Array;
  private readonly documentScores: Float32Array;
  private readonly isMatched: Uint8Array;
  private readonly isOfNamed: Uint8Array;
  private readonly isAboutMatched: Uint8Array;
  private readonly counts: Float32Array;
  private readonly nearCounts: Float32Array;
  private readonly documentCounts: Float32Array;

  constructor(readonly shelf: Each) {
    const { passageCount, documentCount, tables, dead } = shelf;
    this.documents = new Int32Array(passageCount);
    this.scores = new Float32Array(passageCount);
    this.counts = new Float32Array(passageCount);
    this.nearCounts = new Float32Array(passageCount);
    this.isMatched = new Uint8Array(passageCount);
    this.isOfNamed = new Uint8Array(passageCount);
    this.documentScores = new Float32Array(documentCount);
    this.documentCounts = new Float32Array(documentCount);
    this.isAboutMatched = new Uint8Array(documentCount);
    for (let document = 0; document < documentCount; document++) {
      const first = tables.firsts[document] as number;
      const end = tables.firsts[document + 1] as number;
      const isDead = dead.has(document);
      this.documents.fill(isDead ? -1 : document, first, end);
      if (isDead) continue;
      this.live.documents++;
      this.live.passages += end - first;
      this.live.terms += tables.documentLengths[document] as number;
    }
  }

  count(term: string): void {
    [this.holding, this.about, this.holdingDocuments] = [[], new Set(), []];
    for (const { places, isExact } of this.shelf.placesOf(term)) this.countAt(places, isExact ? 1 : OTHER_FORM);
  }

  markNamed(name: string): void {
    for (const passage of this.shelf.exactPlacesOf(name)) this.isOfNamed[passage] = 1;
  }

  private countAt(places: Uint32Array, worth: number): void {
    const { counts, documentCounts, documents, holding, holdingDocuments, about } = this;
    const { dead } = this.shelf;
    for (let at = 0; at < places.length; at++) {
      const place = places[at] as number;
      const document = place >= ABOUT ? place - ABOUT : (documents[place] as number);
      if (document < 0 || (place >= ABOUT && dead.has(document))) continue;
      if (documentCounts[document] === 0) holdingDocuments.push(document);
      documentCounts[document] = (documentCounts[document] as number) + worth;
      if (place >= ABOUT) about.add(document);
      else {
        if (counts[place] === 0) holding.push(place);
        counts[place] = (counts[place] as number) + worth;
      }
    }
  }

  /** Adds the term that was counted last, given its weight among passages and among documents. */
  score(inPassages: number, inDocuments: number, usual: { passage: number; document: number }): void {
    const { nearCounts, documentCounts, scores, documentScores } = this;
    const { firsts, documentLengths } = this.shelf.tables;
    this.spread(inPassages, usual.passage);
    for (const document of this.about) {
      this.isAboutMatched[document] = 1;
      for (let at = firsts[document] as number; at < (firsts[document + 1] as number); at++)
        scores[at] = (scores[at] as number) + inPassages * Math.max(0, IN_ABOUT - (nearCounts[at] as number));
    }
    for (const document of this.holdingDocuments) {
      const length = (documentLengths[document] as number) / usual.document;
      const worth = saturated(documentCounts[document] as number, length, OF_DOCUMENTS);
      documentScores[document] = (documentScores[document] as number) + inDocuments * worth;
    }
    for (const counts of [this.counts, nearCounts, documentCounts]) counts.fill(0);
  }

  /** A passage gets the most that the term is worth to it, in its own words or in a neighbour's. */
  private spread(weight: number, usualLength: number): void {
    const { holding, counts, nearCounts, documents, scores, isMatched } = this;
    const { lengths, traits, firsts } = this.shelf.tables;
    for (let at = 0; at < holding.length; at++) {
      const passage = holding[at] as number;
      const document = documents[passage] as number;
      const own = saturated(counts[passage] as number, (lengths[passage] as number) / usualLength, OF_PASSAGES);
      const answer = (traits[passage] as number) & ASKS ? passage + 1 : -1;
      const end = Math.min(passage + 3, firsts[document + 1] as number);
      isMatched[passage] = 1;
      for (let near = Math.max(passage - 2, firsts[document] as number); near < end; near++) {
        const worth = own * (near === answer ? IN_ANSWER : (NEAR[near - passage + 2] as number));
        const gain = worth - (nearCounts[near] as number);
        if (gain <= 0) continue;
        scores[near] = (scores[near] as number) + weight * gain;
        nearCounts[near] = worth;
      }
    }
  }

  /** `whole` is the score of a passage that has each term of the query, so meaning decides where the words match poorly. */
  addMeaning(cosines: ArrayLike<number>, whole: number): void {
    const { scores } = this;
    for (let passage = 0; passage < cosines.length; passage++) {
      const [cosine, score] = [cosines[passage] as number, scores[passage] as number];
      if (cosine >= COSINE.enough) this.isMatched[passage] = 1;
      else if (score === 0) continue;
      // A passage that the model has yet to read must not fall behind for that, so its words count twice.
      scores[passage] = score + (Number.isNaN(cosine) ? score : whole * Math.max(cosine - COSINE.ofChance, 0));
    }
  }

  best(limit: number): RankedPassage<Each>[] {
    const { shelf, scores, documents } = this;
    const { traits } = shelf.tables;
    const best = new Best(limit);
    for (let passage = 0; passage < scores.length; passage++) {
      if (scores[passage] === 0) continue;
      const [document, trait] = [documents[passage] as number, traits[passage] as number];
      if (!this.isMatched[passage] && !this.isAboutMatched[document] && !(trait & FOLLOWS)) continue;
      const score = (scores[passage] as number) + DOCUMENT_SHARE * (this.documentScores[document] as number);
      const weight = ((trait % FOLLOWS) / 10) * (this.isOfNamed[passage] ? OF_NAMED : 1);
      if (score * weight > best.least) best.offer(passage, score * weight);
    }
    return best.items.map((passage, at) => ({ shelf, passage, score: best.scores[at] as number }));
  }
}
