import { stemmer } from "stemmer";

/**
 * English words that carry grammar and no subject. The list is short on purpose: frequent words of any other
 * language lose their weight through their frequency in the index.
 */
const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are as at be because been before being between both but by can cannot
  could did do does doing during each for from had has have having he her here him his how i if in into is it its
  itself just may me might more most must my no nor not of on onto only or other our own same shall she should so some
  such than that the their them then there these they this those through to too until us very via was we were what when
  where whether which while who whom whose why will with would you your`.split(/\s+/),
);

/** A run of letters and digits, with the marks that join identifiers and versions or end "C++" and "C#". */
const WORD = /[\w\u0080-\uffff]+(?:[.'][\w\u0080-\uffff]+)*(?:\+\+(?![A-Za-z])|#(?!\w))?/g;
const UNSPACED =
  "\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");
const PLAIN_WORD = /^[a-z]{1,80}$/;
const ID = /^(?=.*\d{3})[a-z\d_]{1,80}$/;
const NON_ASCII = /[\u0080-\uffff]/;
const SEPARATORS = /[^\p{L}\p{N}\p{M}_.'+#]+/u;
/** Accents, and the optional vowel signs of Hebrew and Arabic. Marks that spell a word, as in Hindi or kana, stay. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|[\ufe00-\ufe0f]|\u0640|\p{Cf}/gu;
/** No language piles up marks like this, and normalising them takes quadratic time. */
const PILED_MARKS = /[\p{M}\uff9e\uff9f]{30,}/gu;
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};
const CONTRACTION = /^\w+n't$|'(?:s|re|ve|ll|d|m)$/i;
/** One part of an identifier: a version or number, an acronym (perhaps plural), or a word. */
const PART =
  /\p{N}+(?:\.\p{N}+)*|(?:\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+)(?:\+\+|#)?/gu;
const VERSION = /^v(?=\d+\.\d)/i;
/** Longer runs are hashes or encoded data. */
const LONGEST_WORD = 80;
const CACHE_SIZE = 50_000;

const cache = new Map<string, readonly string[]>();

/**
 * The terms of a text, in order and with repeats: lower-case stems without accents or stop words. An identifier gives
 * its parts and itself. Scripts written without spaces give overlapping pairs of characters. "C++" and "3.1" stay whole.
 */
export function terms(text: string): string[] {
  const found: string[] = [];
  for (const word of words(text)) for (const term of cachedTerms(word)) found.push(term);
  return found;
}

/** The terms, and then each Han character and Hangul syllable, since one of those may be a whole word. */
export function termsWithCharacters(text: string): string[] {
  const found = terms(text);
  return NON_ASCII.test(text) ? found.concat(text.match(/[\p{sc=Han}\p{sc=Hangul}]/gu) ?? []) : found;
}

export function termSet(text: string): Set<string> {
  return new Set(terms(text));
}

function words(text: string): readonly string[] {
  return text.match(WORD) ?? [];
}

function termsOfWord(word: string): string[] {
  if (PLAIN_WORD.test(word)) return STOP_WORDS.has(word) ? [] : [stemmer(word)];
  return NON_ASCII.test(word) ? unicodeTerms(word) : spacedTerms(word);
}

function cachedTerms(word: string): readonly string[] {
  let found = cache.get(word);
  if (found === undefined) {
    // Ids seldom come again, and would crowd out the words.
    if (ID.test(word)) return termsOfId(word);
    found = termsOfWord(word);
    if (cache.size >= CACHE_SIZE) cache.clear();
    if (word.length <= LONGEST_WORD) cache.set(word, found);
  }
  return found;
}

/** What `termsOfParts` gives, with the stems of the parts taken from the cache. */
function termsOfId(id: string): string[] {
  const parts = id.match(/\d+|[a-z]+/g) ?? [];
  const found = parts.flatMap((part) => (part < "a" ? part : cachedTerms(part)));
  return parts.length > 1 ? [...found, ...termsOfParts([parts.join("")])] : found;
}

function unicodeTerms(text: string): string[] {
  const folded = text
    .replace(PILED_MARKS, "")
    .normalize("NFKD")
    .replace(OPTIONAL_MARKS, "")
    .replaceAll("’", "'")
    .normalize("NFC");
  return folded
    .split(SEPARATORS)
    .flatMap((piece) =>
      piece.split(UNSPACED_RUN).flatMap((run, at) => (at % 2 ? bigrams(run) : words(run).flatMap(spacedTerms))),
    );
}

function bigrams(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
}

function spacedTerms(word: string): string[] {
  const bare = word.replace(CONTRACTION, "").replace(VERSION, "");
  const names = bare.split(/'|(?<!\d)\.|\.(?!\d)/).filter((name) => name.length <= LONGEST_WORD);
  return names.flatMap((name) => termsOfParts(name.match(PART) ?? []));
}

/** The whole name lets "GitHub" meet "github", and "max_size" meet "maxSize". */
function termsOfParts(parts: readonly string[]): string[] {
  const found: string[] = [];
  for (const part of parts.length > 1 ? [...parts, parts.join("")] : parts) {
    let lower = part.toLowerCase();
    if (NON_ASCII.test(lower)) lower = lower.replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
    if (!STOP_WORDS.has(lower)) found.push(/\d$/.test(lower) ? lower : stemmer(lower));
  }
  return found;
}
