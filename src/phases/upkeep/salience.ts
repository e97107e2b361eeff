/** Ranks subjects by how much they deserve to become knowledge, and sources by their subjects. */
import { terms } from "../../brain/ranking/terms";

export interface Source {
  readonly id: string;
  readonly kind: "note" | "session" | "commits";
  readonly text: string;
  /** The pages and tags that it names. */
  readonly names: readonly string[];
}

export interface Subject {
  readonly name: string;
  readonly sources: readonly Source[];
  /** The sources that mention it in words of their own. */
  readonly independent: number;
  readonly mentions: number;
  /** Searches for it that found nothing. */
  readonly searches: number;
  readonly score: number;
}

interface Line {
  /** Its place among all the lines. */
  readonly number: number;
  readonly source: Source;
  readonly words: string;
}

/** Two words become a subject by chance more easily than a link does, so they need more sources and count half. */
const PHRASE_SOURCES = 3;
/** A subject in more sources than both of these is routine, like the command that ends every task. */
const ROUTINE = { sources: 15, share: 0.1 };
const PHRASE = /(?<![\p{L}\p{N}'’-])(?=(\p{L}{3,} \p{L}{3,})(?![\p{L}\p{N}'’-]))/gu;

/** Best first. Being searched for and recurring in independent sources count for far more than frequency. */
export function subjectsOf(sources: readonly Source[], searches: readonly string[]): Subject[] {
  const linesByTerm = new Map<string, Line[]>();
  const phrases = new Map<string, number>();
  let number = 0;
  for (const source of sources) {
    const headingless = source.text.split("\n").filter((line) => !/^#{1,6} [^[]*$/.test(line));
    for (const text of [
      ...headingless,
      ...source.names.filter((name) => !source.text.includes(name)).map((name) => `${name} ${source.id}`),
    ]) {
      const found = terms(text);
      const line = { number: number++, source, words: found.join(" ") };
      for (const term of found) {
        const lines = linesByTerm.get(term);
        if (!lines) linesByTerm.set(term, [line]);
        else if (lines[lines.length - 1] !== line) lines.push(line);
      }
    }
    const matches = headingless.join("\n").toLowerCase().matchAll(PHRASE);
    for (const phrase of new Set(Array.from(matches, (match) => match[1] ?? "")))
      phrases.set(phrase, (phrases.get(phrase) ?? 0) + 1);
  }

  const recurring: string[] = [];
  phrases.forEach((count, phrase) => {
    if (count >= PHRASE_SOURCES && terms(phrase).length === 2) recurring.push(phrase);
  });
  const keyOf = (name: string): string => [...new Set(terms(name))].sort().join(" ");
  const searched = searches.map(keyOf);
  const subjects = new Map<string, Subject | undefined>();
  const named = new Set([...searches, ...sources.flatMap(({ names }) => names)]);
  for (const name of [...named, ...recurring]) {
    const key = keyOf(name);
    if (key === "" || subjects.has(key)) continue;
    const count = searched.filter((each) => each === key).length;
    const subject = measured(name, linesAbout(key.split(" "), count > 0, linesByTerm), count);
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

/** A search is a person's guess at the wording, so most of its terms are enough. */
function linesAbout(wanted: readonly string[], isSearch: boolean, linesByTerm: ReadonlyMap<string, Line[]>): Line[] {
  const lists = wanted.map((term) => linesByTerm.get(term) ?? []).sort((a, b) => a.length - b.length);
  if (!isSearch) return lists.reduce(common);
  const held = new Map<Line, number>();
  for (const line of lists.flat()) held.set(line, (held.get(line) ?? 0) + 1);
  return [...held].flatMap(([line, count]) => (count >= Math.ceil(wanted.length * 0.6) ? [line] : []));
}

/** Both lists are in order, and the first is the shorter. */
function common(few: readonly Line[], many: readonly Line[]): Line[] {
  let low = 0;
  return few.filter((line) => {
    for (let high = many.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((many[middle] as Line).number < line.number) low = middle + 1;
      else high = middle;
    }
    return many[low] === line;
  });
}

function measured(name: string, lines: readonly Line[], searches: number): Subject {
  // A line that several sources repeat counts for one of them.
  const independent = new Set(new Map(lines.map(({ words, source }) => [words, source])).values()).size;
  const score = 3 * Math.log2(Math.max(independent, 1)) + 8 * Math.log2(1 + searches) + Math.min(lines.length, 10) / 10;
  return {
    name,
    sources: [...new Set(lines.map(({ source }) => source))],
    independent,
    mentions: lines.length,
    searches,
    score,
  };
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
