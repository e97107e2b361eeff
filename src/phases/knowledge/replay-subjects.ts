/** The subjects of a set of texts, and how much each deserves to become knowledge. */

import { isHeading } from "../../markdown";
import { type Line, LineIndex, recurringPhrases, termSet, terms, type Vocabulary } from "../../search";

export interface RankedText {
  readonly id: string;
  readonly kind: "note" | "session" | "commits";
  readonly text: string;
  /** The pages and tags that it names. */
  readonly names: readonly string[];
}

export interface Subject {
  readonly name: string;
  readonly sources: readonly RankedText[];
  /** The sources that mention it in words of their own. */
  readonly independent: number;
  readonly mentions: number;
  /** Searches for it that found nothing. */
  readonly searches: number;
  readonly score: number;
}

/** Two words become a subject by chance more easily than a link does, so they need more sources and count half. */
const PHRASE_SOURCES = 3;
/** A subject in more sources than both of these is routine, like the command that ends every task. */
const ROUTINE = { sources: 15, share: 0.1 };
/** So is one in most of a few sources, like the link in a daily template. */
const EVERYWHERE = { sources: 6, share: 0.6 };
/** A word is a name if so many of the sources that use it link it, tag it or write it as a page's name. */
const NAMED_SHARE = 0.5;
/** Two words are one term if they stand together in so many of the lines that have the commoner of them. */
const BOUND_SHARE = 0.5;
/** Lines that open with the same words for this many characters have one form. */
const FORM_LENGTH = 32;
/** A search is a person's guess at the wording, so most of its terms are enough. */
const SEARCH_SHARE = 0.6;

/** The subjects, best first. Searches and independent sources count for far more than the number of mentions. */
export function subjectsOf(
  sources: readonly RankedText[],
  searches: readonly string[],
  vocabulary: Vocabulary,
): Subject[] {
  const lines = new LineIndex<RankedText>(vocabulary);
  // A line that a routine writes again and again, with other numbers, lends its phrases only once.
  const forms = new Set<string>();
  const isFirstOfItsForm = (line: string): boolean =>
    forms.size < forms.add(line.slice(0, FORM_LENGTH).replace(/\d+/g, "")).size;
  const texts = sources.map((source) => {
    const headingless = source.text.split("\n").filter((line) => !isHeading(line) || line.includes("["));
    for (const text of headingless) lines.add(text, source);
    for (const name of source.names) if (!source.text.includes(name)) lines.add(`${name} ${source.id}`, source);
    return headingless.filter(isFirstOfItsForm).join("\n");
  });

  const keyOf = (name: string): string => [...termSet(name)].sort().join(" ");
  const searched = searches.map(keyOf);
  const subjects = new Map<string, Subject | undefined>();
  const named = new Set([...searches, ...sources.flatMap(({ names }) => names)]);
  const keys = new Map(Array.from(named, (name) => [name, keyOf(name)]));
  const namings = new Map<string | undefined, number>();
  for (const { names } of sources)
    for (const key of new Set(names.map((name) => keys.get(name)))) namings.set(key, (namings.get(key) ?? 0) + 1);
  const uses = new Map<string, number>();
  const usesOf = (word: string): number => {
    if (!uses.has(word)) uses.set(word, lines.holding(word, 1).length);
    return uses.get(word) ?? 0;
  };
  const isWidespread = (spread: number): boolean =>
    [ROUTINE, EVERYWHERE].some((bound) => spread > Math.max(bound.sources, bound.share * sources.length));
  /** How words are spread tells a subject from a word such as "maybe", in any language. */
  const isTerm = ({ name, mentions, sources: { length: spread } }: Subject): boolean => {
    if (isWidespread(spread)) return false;
    const naming = namings.get(keyOf(name));
    if (naming) return naming >= NAMED_SHARE * spread || (terms(name).length > 1 && naming > 1);
    return name.split(" ").every((word) => mentions >= BOUND_SHARE * usesOf(word));
  };
  // Two words cannot stand together in more lines than the rarer of them has, which rules out most pairs at once.
  const mayBeBound = (phrase: string): boolean => {
    const counts = phrase.split(" ").map(usesOf);
    return Math.min(...counts) >= BOUND_SHARE * Math.max(...counts);
  };
  const recurring = recurringPhrases(texts, PHRASE_SOURCES).filter(
    (each) => mayBeBound(each) && terms(each).length === 2,
  );
  for (const name of [...named, ...recurring]) {
    const key = keys.get(name) ?? keyOf(name);
    if (key === "" || subjects.has(key)) continue;
    const count = searched.filter((each) => each === key).length;
    const subject = measured(name, lines.holding(name, count > 0 ? SEARCH_SHARE : 1), count);
    const deserves = count > 0 ? subject.mentions > 0 : subject.independent > 1 && isTerm(subject);
    const score = named.has(name) ? subject.score : subject.score / 2;
    subjects.set(key, deserves ? { ...subject, score } : undefined);
  }
  return [...subjects.values()]
    .flatMap((each) => each ?? [])
    .sort((a, b) => b.score - a.score || a.name.localeCompare(b.name));
}

function measured(name: string, lines: readonly Line<RankedText>[], searches: number): Subject {
  const sources: RankedText[] = [];
  let independent = 0;
  let lastCounted: RankedText | undefined;
  for (const { source, isRepeatedLater } of lines) {
    if (source !== sources[sources.length - 1]) sources.push(source);
    // A line that several sources repeat counts for one of them.
    if (isRepeatedLater || source === lastCounted) continue;
    lastCounted = source;
    independent++;
  }
  const score = 3 * Math.log2(Math.max(independent, 1)) + 8 * Math.log2(1 + searches) + Math.min(lines.length, 10) / 10;
  return { name, sources, independent, mentions: lines.length, searches, score };
}

/** Scores by source id. Each further subject weighs a third of the last, so that mere length does not win. */
export function scoresOf(subjects: readonly Subject[]): Map<string, number> {
  const scores = new Map<string, number>();
  const weights = new Map<string, number>();
  for (const { sources, score } of subjects) {
    for (const { id } of sources) {
      const weight = weights.get(id) ?? 1;
      scores.set(id, (scores.get(id) ?? 0) + weight * score);
      weights.set(id, weight / 3);
    }
  }
  return scores;
}
