/**
 * Whether two texts say the same. The first three measures give how much two sets of words have in common, from 0 to 1.
 */

import { addTo, once } from "../base";
import { comparable } from "../markdown";
import { termSet } from "./terms";

/** The share of `part` that is in `whole`. */
export function coverage(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  return countShared(part, whole) / (part.size || 1);
}

/** The share of all their words that both have (Jaccard). */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = countShared(a, b);
  return shared / (a.size + b.size - shared || 1);
}

/** The share of their mean size that both have (Dice). */
export function agreement(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return (2 * countShared(a, b)) / (a.size + b.size || 1);
}

function countShared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared;
}

const NEGATION = /n['’]t\b|\b(?:not?|never|without|avoid)\b/i;
const EXCEPTION = /\b(?:except|unless|excluding|apart from|other than)\b/i;
/** Words such as "before", around which the order of the other words matters. */
const RANKING = /\b(?:over|instead of|than|before|after)\b/i;

/** Whether two texts have the same words in the same order, whatever their case, spacing and closing punctuation. */
export function saysTheSame(a: string, b: string): boolean {
  const plain = (text: string): string => comparable(text.toLowerCase().replace(/[.,;:!](?=\s|$)/g, ""));
  return plain(a) === plain(b);
}

/**
 * Whether two alike texts could mean the same. They cannot if their numbers, rankings, denials or exceptions differ.
 */
export function mayAgree(a: string, b: string): boolean {
  const numbers = (text: string): Set<string> => new Set(text.match(/\d+(?:\.\d+)*/g));
  const [ours, theirs] = [numbers(a), numbers(b)];
  const within = (part: Set<string>, whole: Set<string>): boolean => [...part].every((each) => whole.has(each));
  const order = (text: string, other: Set<string>): string =>
    [...termSet(text)].filter((word) => other.has(word)).join();
  return (
    (within(ours, theirs) || within(theirs, ours)) &&
    [NEGATION, EXCEPTION].every((mark) => mark.test(a) === mark.test(b)) &&
    (!RANKING.test(a) || !RANKING.test(b) || order(a, termSet(b)) === order(b, termSet(a)))
  );
}

/** Gives a test of whether one of `statements` has at least this share of a text's words. */
export function coveredBy(statements: readonly string[], share: number): (text: string) => boolean {
  const holders = new Map<string, number[]>();
  for (const [at, statement] of statements.entries()) for (const word of termSet(statement)) addTo(holders, word, at);
  return (text: string): boolean => {
    const words = termSet(text);
    const shared = new Map<number, number>();
    for (const word of words) for (const at of holders.get(word) ?? []) shared.set(at, (shared.get(at) ?? 0) + 1);
    return [...shared.values()].some((count) => count / words.size >= share);
  };
}

/** Gives a test of whether a text stands in one of `texts`. It looks only at those that have its rarest inner word. */
export function partOfAny(texts: readonly string[]): (part: string) => boolean {
  const whole = new Set(texts);
  const holders = once(() => {
    const byWord = new Map<string, string[]>();
    for (const text of whole) for (const word of new Set(text.split(" "))) addTo(byWord, word, text);
    return byWord;
  });
  return (part: string): boolean => {
    if (whole.has(part)) return true;
    // The first and last word may be cut.
    const lists = part
      .split(" ")
      .slice(1, -1)
      .map((word): readonly string[] => holders().get(word) ?? []);
    return lists.reduce((a, b) => (b.length < a.length ? b : a), texts).some((text) => text.includes(part));
  };
}
