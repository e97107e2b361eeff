/**
 * Ranks the passages of some shelves for a query. A passage scores by its own words (BM25), by those of the passages
 * around it, by those that are about its document, such as a title or a date, and by its whole document's score.
 */
import { Best } from "./best";
import { ABOUT, ASKS, FOLLOWS, type Shelf, speakerTerm } from "./shelf";
import { termSet, termsWithCharacters } from "./terms";

export interface RankedPassage<AnyShelf> {
  readonly shelf: AnyShelf;
  readonly passage: number;
  readonly score: number;
}

/**
 * A second opinion, such as one by meaning: for a shelf, a number for each of its passages. It is added to the score of
 * the passage's own words, where 1 counts as much as the words of the best passage do. Zero adds nothing.
 */
export type SecondRanking<AnyShelf> = (shelf: AnyShelf) => ArrayLike<number> | undefined;

/** BM25's two constants, for passages and for documents. */
const OF_PASSAGES = { saturation: 0.8, length: 0.3 };
const OF_DOCUMENTS = { saturation: 1.2, length: 0.6 };
/** What a term counts for in the passages after and before the one that has it, the nearest first. */
const AFTER = [0.6, 0.45];
const BEFORE = [0.4, 0.25];
/** What it counts for in each passage of a document that is about it. */
const IN_ABOUT = 0.8;
/** What another form of a word counts for, and a single character of a script without spaces. */
const OTHER_FORM = 0.5;
/** What a term of a question counts for in the passage after it. */
const IN_ANSWER = 0.9;
/** Multiplies the score of what was said by someone whom the query names. */
const OF_NAMED = 1.4;
/** How much of its whole document's score a passage gets. */
const DOCUMENT_SHARE = 0.6;

type AnyShelf = Shelf<unknown, unknown>;

/** The best passages, best first. */
export function rankPassages<Each extends AnyShelf>(
  shelves: readonly Each[],
  query: string,
  limit: number,
  second?: SecondRanking<Each>,
): RankedPassage<Each>[] {
  const tallies = shelves.map((shelf) => new Tally(shelf));
  const sum = (of: (tally: Tally<Each>) => number): number => tallies.reduce((all, each) => all + of(each), 0);
  const [passages, documents] = [sum((each) => each.live.passages), sum((each) => each.live.documents)];
  const terms = sum((each) => each.live.terms);
  const usual = { passage: terms / passages || 1, document: terms / documents || 1 };
  const words = termSet(query);
  for (const term of new Set(termsWithCharacters(query))) {
    for (const tally of tallies) tally.count(term);
    const weight = words.has(term) ? 1 : OTHER_FORM;
    const inPassages =
      weight *
      rarity(
        sum((each) => each.holding.length + each.about.length),
        passages + documents,
      );
    const inDocuments =
      weight *
      rarity(
        sum((each) => each.holdingDocuments.length),
        documents,
      );
    for (const tally of tallies) tally.score(inPassages, inDocuments, usual);
  }

  if (second) {
    const unit = Math.max(...tallies.map(({ scores }) => scores.reduce((a, b) => Math.max(a, b), 0))) || 1;
    for (const tally of tallies) tally.addSecond(second(tally.shelf) ?? [], unit);
  }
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
  about: number[] = [];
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
    const { counts, documentCounts, documents, shelf } = this;
    const [holding, about, holdingDocuments]: [number[], Set<number>, number[]] = [[], new Set(), []];
    for (const { places, isExact } of shelf.placesOf(term)) {
      const worth = isExact ? 1 : OTHER_FORM;
      for (let at = 0; at < places.length; at++) {
        const place = places[at] as number;
        const document = place >= ABOUT ? place - ABOUT : (documents[place] as number);
        if (document < 0 || (place >= ABOUT && shelf.dead.has(document))) continue;
        if (documentCounts[document] === 0) holdingDocuments.push(document);
        documentCounts[document] = (documentCounts[document] as number) + worth;
        if (place >= ABOUT) about.add(document);
        else {
          if (counts[place] === 0) holding.push(place);
          counts[place] = (counts[place] as number) + worth;
        }
      }
    }
    for (const passage of shelf.exactPlacesOf(speakerTerm(term))) this.isOfNamed[passage] = 1;
    [this.holding, this.about, this.holdingDocuments] = [holding, [...about], holdingDocuments];
  }

  /** Adds the term that was counted last, given its weight among passages and among documents. */
  score(inPassages: number, inDocuments: number, usual: { passage: number; document: number }): void {
    const { counts, nearCounts, documentCounts, documents, scores, documentScores } = this;
    const { lengths, traits, firsts, documentLengths } = this.shelf.tables;
    const reached: number[] = [];
    const reach = (passage: number, worth: number): void => {
      if (nearCounts[passage] === 0) reached.push(passage);
      nearCounts[passage] = Math.max(nearCounts[passage] as number, worth);
    };
    for (const passage of this.holding) {
      const worth = saturated(counts[passage] as number, (lengths[passage] as number) / usual.passage, OF_PASSAGES);
      counts[passage] = 0;
      this.isMatched[passage] = 1;
      reach(passage, worth);
      if ((traits[passage] as number) & ASKS && documents[passage + 1] === documents[passage])
        reach(passage + 1, worth * IN_ANSWER);
      for (let step = 1; step <= AFTER.length; step++) {
        if (documents[passage + step] === documents[passage])
          reach(passage + step, worth * (AFTER[step - 1] as number));
        if (documents[passage - step] === documents[passage])
          reach(passage - step, worth * (BEFORE[step - 1] as number));
      }
    }
    for (const document of this.about) {
      this.isAboutMatched[document] = 1;
      for (let passage = firsts[document] as number; passage < (firsts[document + 1] as number); passage++)
        reach(passage, IN_ABOUT);
    }
    for (const passage of reached) {
      scores[passage] = (scores[passage] as number) + inPassages * (nearCounts[passage] as number);
      nearCounts[passage] = 0;
    }
    for (const document of this.holdingDocuments) {
      const length = (documentLengths[document] as number) / usual.document;
      const worth = saturated(documentCounts[document] as number, length, OF_DOCUMENTS);
      documentScores[document] = (documentScores[document] as number) + inDocuments * worth;
      documentCounts[document] = 0;
    }
  }

  addSecond(opinions: ArrayLike<number>, unit: number): void {
    for (let passage = 0; passage < opinions.length; passage++) {
      const opinion = opinions[passage] as number;
      if (opinion <= 0 || this.documents[passage] === -1) continue;
      this.scores[passage] = (this.scores[passage] as number) + unit * opinion;
      this.isMatched[passage] = 1;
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
      best.offer(passage, score * weight);
    }
    return best.items.map((passage, at) => ({ shelf, passage, score: best.scores[at] as number }));
  }
}
