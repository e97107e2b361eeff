/** Ranks subjects by how much they deserve to become knowledge, and sources by their subjects. */

import { type Line, LineIndex } from "../../search/line-index";
import { recurringPhrases } from "../../search/phrases";
import { termSet, terms } from "../../search/terms";
import type { Vocabulary } from "../../search/vocabulary";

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
/** A search is a person's guess at the wording, so most of its terms are enough. */
const SEARCH_SHARE = 0.6;

/** Best first. Being searched for and recurring in independent sources count for far more than frequency. */
export function subjectsOf(
  sources: readonly RankedText[],
  searches: readonly string[],
  vocabulary: Vocabulary,
): Subject[] {
  const lines = new LineIndex<RankedText>(vocabulary);
  const texts = sources.map((source) => {
    const headingless = source.text.split("\n").filter((line) => !/^#{1,6} [^[]*$/.test(line));
    for (const text of headingless) lines.add(text, source);
    for (const name of source.names) if (!source.text.includes(name)) lines.add(`${name} ${source.id}`, source);
    return headingless.join("\n");
  });
  const recurring = recurringPhrases(texts, PHRASE_SOURCES).filter((phrase) => terms(phrase).length === 2);
  const keyOf = (name: string): string => [...termSet(name)].sort().join(" ");
  const searched = searches.map(keyOf);
  const subjects = new Map<string, Subject | undefined>();
  const named = new Set([...searches, ...sources.flatMap(({ names }) => names)]);
  for (const name of [...named, ...recurring]) {
    const key = keyOf(name);
    if (key === "" || subjects.has(key)) continue;
    const count = searched.filter((each) => each === key).length;
    const subject = measured(name, lines.holding(name, count > 0 ? SEARCH_SHARE : 1), count);
    const isRoutine = subject.sources.length > Math.max(ROUTINE.sources, ROUTINE.share * sources.length);
    const deserves = count > 0 ? subject.mentions > 0 : subject.independent > 1 && !isRoutine;
    subjects.set(
      key,
      deserves ? { ...subject, score: named.has(name) ? subject.score : subject.score / 2 } : undefined,
    );
  }
  return [...subjects.values()]
    .flatMap((each) => each ?? [])
    .sort((a, b) => b.score - a.score || a.name.localeCompare(b.name));
}

function measured(name: string, lines: readonly Line<RankedText>[], searches: number): Subject {
  const sources: RankedText[] = [];
  let independent = 0;
  let counted: RankedText | undefined;
  for (const { source, isRepeatedLater } of lines) {
    if (source !== sources.at(-1)) sources.push(source);
    // A line that several sources repeat counts for one of them.
    if (isRepeatedLater || source === counted) continue;
    counted = source;
    independent++;
  }
  const score = 3 * Math.log2(Math.max(independent, 1)) + 8 * Math.log2(1 + searches) + Math.min(lines.length, 10) / 10;
  return { name, sources, independent, mentions: lines.length, searches, score };
}

/** By source id. Each further subject adds a third as much as the one before, so length alone wins nothing. */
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
