/** Recognises a text by its runs of words, whatever its file is called and however it is wrapped or marked up. */
import { fold } from "../base";

/** How many words make a phrase. */
export const PHRASE_WORDS = 4;
const SAMPLE = 24;
const [FIRST_HASH, HASH_FACTOR] = [0x811c9dc5, 0x01000193];

/** Words with one space around each, so that `includes` matches whole words. Han and kana count singly. */
export function spaced(text: string): string {
  const words = fold(text)
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ")
    .match(/[\p{L}\p{N}\p{M}]+/gu);
  return ` ${words?.join(" ") ?? ""} `;
}

/** A hash of each run of four words. A shorter text is one run. They are stored, so the hash must not change. */
export function phrasesOf(text: string): number[] {
  const words = wordHashes(text);
  const count = words.length === 0 ? 0 : Math.max(1, words.length - PHRASE_WORDS + 1);
  const phrases: number[] = [];
  for (let at = 0; at < count; at++) {
    let hash = 0;
    for (let next = at; next < at + PHRASE_WORDS; next++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ (words[next] ?? 0), 0x9e3779b1);
    phrases.push(hash);
  }
  return phrases;
}

/** A few of a text's phrases, by which it can be known again. Taking the lowest hashes spreads them over the text. */
export function sampleOf(text: string): number[] {
  return [...new Set(Int32Array.from(phrasesOf(text)).sort())].slice(0, SAMPLE);
}

/** Gives a test of whether most of a passage stands in one of these texts. */
export function containedIn(texts: readonly string[]): (passage: string) => boolean {
  const phrases = new Set(texts.flatMap(phrasesOf));
  return (passage: string): boolean => {
    const own = phrasesOf(passage);
    if (own.length === 1) return texts.some((text) => spaced(text).includes(spaced(passage)));
    return own.filter((each) => phrases.has(each)).length * 2 > own.length;
  };
}

/** The hashes of the words that `spaced` gives. Only the stretches that are not ASCII need its slow patterns. */
function wordHashes(text: string): number[] {
  const hashes: number[] = [];
  let [stretch, before, hash, isInWord] = [0, 0, FIRST_HASH, false];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 32;
    const lower = code | 32;
    if (code > 127) {
      while (text.charCodeAt(at + 1) > 32) at++;
      hashes.length = before;
      for (const word of spaced(text.slice(stretch, at + 1)).split(" ")) if (word) hashes.push(hashOfWord(word));
    } else if ((lower >= 97 && lower <= 122) || (code >= 48 && code <= 57)) {
      hash = Math.imul(hash ^ lower, HASH_FACTOR);
      isInWord = true;
      continue;
    } else if (isInWord) hashes.push(hash);
    hash = FIRST_HASH;
    isInWord = false;
    if (code > 32) continue;
    stretch = at + 1;
    before = hashes.length;
  }
  return hashes;
}

function hashOfWord(word: string): number {
  let hash = FIRST_HASH;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), HASH_FACTOR);
  return hash;
}
