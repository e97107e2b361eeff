/** Recognises a text by its runs of words, whatever its file is called and however it is wrapped or marked up. */
import { fold } from "../base";

const RUN = 4;
const SAMPLE = 24;

/** Words with one space around each, so that `includes` matches whole words. Han and kana count singly. */
export function spaced(text: string): string {
  const words = fold(text)
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ")
    .match(/[\p{L}\p{N}\p{M}]+/gu);
  return ` ${words?.join(" ") ?? ""} `;
}

/** A hash of each run of four words. A shorter text is one run. They are stored, so the hash must not change. */
export function phrasesOf(text: string): number[] {
  const words = spaced(text).split(" ").filter(Boolean).map(hashOfWord);
  const count = words.length === 0 ? 0 : Math.max(1, words.length - RUN + 1);
  const phrases: number[] = [];
  for (let at = 0; at < count; at++) {
    let hash = 0;
    for (let next = at; next < at + RUN; next++)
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

function hashOfWord(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}
