/** Finds the notes that repeat a private note, wholly or nearly. Words that come from a template do not count. */
import { addTo, fold, memoized, stemOf } from "../base";
import { isHeading } from "../markdown";
import { PHRASE_WORDS, phrasesOf } from "../search";
import { bodyOf, isKnowledge, type Note } from "./notes/note";

/** A phrase that more different texts than this have comes from a template. */
export const MOST_HOLDERS = 3;
/** How much of its original a copy has. One that says other things in place of the rest must have more. */
const [MOST, NEARLY_ALL] = [0.8, 0.9];
/** A shorter text may turn up inside a longer one by chance. */
const FEWEST_WORDS_INSIDE = 10;
const SAMPLE = 24;

/** Headings, questions and labels are the frame that like notes share. A changed file becomes a new `Note`. */
const phrasesIn = memoized((note: Note): Int32Array => {
  const lines = bodyOf(note).split("\n");
  return Int32Array.from(
    phrasesOf(lines.filter((line) => !isHeading(line) && !/[?:][*_\s]{0,4}$/.test(line)).join("\n")),
  );
});

export interface Copy {
  readonly note: Note;
  readonly original: Note;
  /** Some of the phrases that it has from its original. */
  readonly phrases: readonly number[];
}

/** Whether a note still has most of the phrases by which it was known as a copy. */
export function stillHas(note: Note, phrases: readonly number[]): boolean {
  return phrases.filter((phrase) => phrasesIn(note).includes(phrase)).length * 2 > phrases.length;
}

/** Finds the copies among `others`. It reads each note once, and compares only those that have much in common. */
export function findCopies(originals: readonly Note[], others: readonly Note[]): Copy[] {
  if (originals.length === 0) return [];
  const holders = new Map<number, Note[]>();
  for (const note of originals) for (const phrase of new Set(phrasesIn(note))) addTo(holders, phrase, note);
  for (const note of others)
    for (const phrase of phrasesIn(note)) {
      const holding = holders.get(phrase);
      if (holding && holding.at(-1) !== note) holding.push(note);
    }
  const textOf = memoized((note: Note): number => phrasesIn(note).reduce((sum, phrase) => sum + phrase, 0));
  // Knowledge only repeats its sources.
  const framing = new Set<number>();
  for (const [phrase, holding] of holders)
    if (
      holding.length > 1 &&
      (holding.some(isTemplate) ||
        new Set(holding.filter((note) => !isKnowledge(note)).map(textOf)).size > MOST_HOLDERS)
    )
      framing.add(phrase);

  const isOther = new Set(others);
  return originals.flatMap((original) => {
    const telling = phrasesIn(original).filter((phrase) => !framing.has(phrase));
    const hits = new Map<Note, number>();
    for (const phrase of telling)
      for (const note of holders.get(phrase) ?? []) if (isOther.has(note)) hits.set(note, (hits.get(note) ?? 0) + 1);
    const repeating = [...hits]
      .filter(([note, count]) => count * 2 >= telling.length || isNamedAfter(note, original))
      .flatMap(([note]) => (repeats(note, original, framing) ? note : []));
    // Where several notes each add their own words to it, it is only the text that they all started from.
    const longer = repeating.filter((note) => wordsFound(note, original, framing).share < NEARLY_ALL);
    const isCommonStart = new Set(longer.map(textOf)).size > 1;
    return repeating
      .filter((note) => !isCommonStart || !longer.includes(note))
      .map((note) => {
        const held = new Set(phrasesIn(note));
        const phrases = [...new Set(telling.filter((each) => held.has(each)).sort())].slice(0, SAMPLE);
        return { note, original, phrases };
      });
  });
}

function repeats(note: Note, original: Note, framing: ReadonlySet<number>): boolean {
  const [ofOriginal, ofNote] = [wordsFound(original, note, framing), wordsFound(note, original, framing)];
  // An earlier version, such as a backup, lacks what the original has gained since.
  if (isNamedAfter(note, original) && ofNote.share >= MOST) return true;
  if (phrasesIn(original).length === 1) return false;
  if (ofOriginal.share < (ofNote.share === 1 ? MOST : NEARLY_ALL)) return false;
  return ofNote.share >= 0.5 || ofOriginal.count >= FEWEST_WORDS_INSIDE;
}

/** How many of one note's own words stand in another, in the same phrases, and what share of them that is. */
function wordsFound(note: Note, other: Note, framing: ReadonlySet<number>): { count: number; share: number } {
  const [phrases, theirs] = [phrasesIn(note), new Set(phrasesIn(other))];
  const [found, framed] = [0, 1].map(() => new Uint8Array(phrases.length + PHRASE_WORDS - 1)) as [
    Uint8Array,
    Uint8Array,
  ];
  for (const [at, phrase] of phrases.entries()) {
    if (framing.has(phrase)) framed.fill(1, at, at + PHRASE_WORDS);
    else if (theirs.has(phrase)) found.fill(1, at, at + PHRASE_WORDS);
  }
  const own = found.filter((_, at) => !framed[at]);
  const count = own.filter(Boolean).length;
  return { count, share: count / Math.max(1, own.length) };
}

/** As "Will copy" and "Will 2" are after "Will". */
function isNamedAfter(note: Note, original: Note): boolean {
  const [name, first] = [fold(stemOf(note.path)), fold(stemOf(original.path))];
  return name.startsWith(first) && !/^[\p{L}\p{N}]/u.test(name.slice(first.length));
}

function isTemplate({ type }: Note): boolean {
  return type === "template";
}
