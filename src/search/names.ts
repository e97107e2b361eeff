/** Whether two titles name one subject, as "Prime numbers" and "primes" do. */

import { fold } from "../base";
import { coverage } from "./sameness";
import { termSet } from "./terms";

/** A title, and what is said under it. */
export interface Named {
  readonly name: string;
  text(): string;
}

/** The share of its words that a text must have in common with another to be about the same thing. */
const RELATED = 1 / 3;

/**
 * How surely new text under one name belongs under another that exists, from 0 to 1. One name must have all the words
 * of the other, and at most twice as many. A name of one word may be part of many subjects, so the texts must agree.
 */
export function nameLikeness(fresh: Named, held: Named): number {
  const [short, long] = termSet(fresh.name).size <= termSet(held.name).size ? [fresh, held] : [held, fresh];
  const [few, many] = [termSet(short.name), termSet(long.name)];
  const extra = [...many].filter((term) => !few.has(term));
  if (coverage(few, many) < 1 || extra.length > few.size) return 0;
  const likeness = few.size / many.size;
  // Stems run together words such as "organ" and "organisation", so an ending of more than two letters is no inflection.
  if (extra.length === 0) return few.size > 1 || Math.abs(short.name.length - long.name.length) <= 2 ? likeness : 0;
  if (extra.some((term) => /\d/.test(term)) || isProperName(long, extra)) return 0;
  if (few.size > 1 || isShortFor(short.name, long.name)) return likeness;
  if (coverage(new Set(extra), termSet(short.text())) === 1) return likeness;
  const besidesName = new Set([...termSet(fresh.text())].filter((term) => !many.has(term)));
  return short === held && coverage(besidesName, termSet(held.text())) >= RELATED ? likeness : 0;
}

/** Whether the further words make another name, as in "the New York Times": the text gives them a capital. */
function isProperName({ name, text }: Named, extra: readonly string[]): boolean {
  const words = name.split(/\s+/);
  const capitalised = words.map((word) => word.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase())).join(" ");
  const isFurther = (word: string): boolean => /^\p{LC}/u.test(word) && extra.some((term) => termSet(word).has(term));
  return words.slice(1).some(isFurther) && text().includes(capitalised);
}

/** Whether a word stands for a phrase by taking the ending of its last word: "primes" for "prime numbers". */
function isShortFor(word: string, phrase: string): boolean {
  const [first = "", ...rest] = fold(phrase).split(/\s+/);
  const ending = fold(word).startsWith(first) ? fold(word).slice(first.length) : "";
  return ending !== "" && rest.at(-1)?.endsWith(ending) === true;
}
