/** How two titles, or the bodies of tasks with one title, differ. */

import { counted } from "../../base/wording";
import type { Note } from "../../brain/notes/note";
import { redact } from "../../model/secrets/redact";
import { terms } from "../../search/terms";
import { proseOf, wordsOf } from "./bodies";

const WORDS_NAMED = 6;

/** Words, and the signs that change what a figure means. */
export function tokensOf(text: string): string[] {
  return text.split(/([<>≤≥$€£¥%])/).flatMap((part, at) => (at % 2 ? [part] : wordsOf(part)));
}

/** Whether the longer is the shorter with words put in, and none replaced or moved. */
export function onlyAdds(a: readonly string[], b: readonly string[]): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  let matched = 0;
  for (const word of long) if (word === short[matched]) matched++;
  return matched === short.length;
}

/** Whether one telling word stands in place of another, as in "docs readme" and "drafts readme". A slip is no such word. */
export function areSiblings(a: string, b: string): boolean {
  const read = (title: string): string[] => wordsOf(title).flatMap((word) => terms(word).join(" ") || []);
  const [ours, theirs] = [surplus(read(a), read(b)), surplus(read(b), read(a))];
  // In a script without spaces, a word is mostly two characters.
  const isWord = (words: string[]): boolean =>
    words.length === 1 || (words.length === 2 && words.every((word) => /^[^ -~]$/u.test(word)));
  return isWord(ours) && isWord(theirs) && !isSlip(ours.join(""), theirs.join(""));
}

/** One letter added, dropped, changed or moved, in a word long enough to be known by the rest. */
function isSlip(a: string, b: string): boolean {
  const slips = (word: string): string[] => [
    word,
    ...Array.from(word, (_, at) => word.slice(0, at) + word.slice(at + 1)),
  ];
  const lengths = [a.length, b.length];
  return Math.min(...lengths) >= 5 && Math.max(...lengths) <= 40 && slips(a).some((each) => slips(b).includes(each));
}

/** A clause that names the words which only some of the bodies have. Nothing where all have the same, in one order. */
export async function bodyDifference(notes: readonly Note[]): Promise<string | undefined> {
  const plain = notes.map((note) => tokensOf(proseOf(note)).join(" "));
  if (new Set(plain).size === 1) return undefined;
  const bodies = await Promise.all(notes.map(async (note) => tokensOf(await redact(proseOf(note)))));
  const shared = bodies.reduce((common, words) => surplus(common, surplus(common, words)));
  const clauses = notes.flatMap(({ path }, at) => {
    const words = surplus(bodies[at] ?? [], shared);
    const more = words.length > WORDS_NAMED ? ` and ${counted(words.length - WORDS_NAMED, "more word")}` : "";
    return words.length > 0 ? [`${path} has “${words.slice(0, WORDS_NAMED).join(" ")}”${more}`] : [];
  });
  if (clauses.length === 0) return "they differ in the order of words, or in a secret";
  return clauses.length === 1 ? `only ${clauses[0]}` : clauses.join(", while ");
}

/** What is left of `words` once each of `taken` has cancelled one like it. */
function surplus(words: readonly string[], taken: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const word of taken) counts.set(word, (counts.get(word) ?? 0) + 1);
  return words.filter((word) => {
    const left = counts.get(word) ?? 0;
    counts.set(word, left - 1);
    return left <= 0;
  });
}
