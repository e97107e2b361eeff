/** Which tasks with one title are duplicates beyond doubt, and how the titles or bodies of the others differ. */

import { counted, fold, groupBy, memoized } from "../../base";
import type { Note } from "../../brain/notes/note";
import { redact } from "../../model/secrets/redact";
import { agreement, terms } from "../../search";
import { perCycle } from "../shared/phase";
import { differInFigures, isWorded, ownText, proseOf, titleKey, wordsOf } from "./bodies";
import type { TaskContext } from "./context";
import { areChained } from "./merge";

const NEGATION = /^(not|non|no|never|t|without|不|没)$/;
/** A larger group is compared in parts, which keeps the work linear. */
const LARGEST_GROUP = 50;

const WORDS_NAMED = 6;

export function titleGroups(tasks: readonly Note[]): Note[][] {
  const groups: Note[][] = [];
  const latest = new Map<string, Note[]>();
  for (const task of tasks) {
    const key = titleKey(task.title);
    const group = latest.get(key);
    if (group && group.length < LARGEST_GROUP) group.push(task);
    else if (isWorded(key) && key !== "untitled") latest.set(key, groups[groups.push([task]) - 1] as Note[]);
  }
  return groups.filter((group) => group.length > 1);
}

/** Sets within a group in which every two are the same task. One that could belong to two sets joins neither. */
export function obviousSets(group: readonly Note[], context: TaskContext): Note[][] {
  const fits = new Map(group.map((note) => [note, new Set([note])]));
  for (const [at, note] of group.entries()) {
    for (const other of group.slice(0, at)) {
      if (doubtAbout(note, other, context) !== undefined) continue;
      fits.get(note)?.add(other);
      fits.get(other)?.add(note);
    }
  }
  const sets = groupBy(group, (note) => group.map((other) => Number(fits.get(note)?.has(other))).join(""));
  return [...sets.values()].filter((set) => set.length > 1);
}

/** A clause on why two tasks with one title may still be two. `difference` says how their bodies differ. */
export function doubtAbout(a: Note, b: Note, context: TaskContext, difference?: string): string | undefined {
  const { brain, graph } = context;
  const [ours, theirs] = [a, b].map((note) => brain.parentOf(note.path)).map((note) => note && graph.successorOf(note));
  if (a.type !== b.type) return "one is an epic and the other a task";
  if (a.due && b.due && a.due !== b.due) return `one is due on ${a.due} and the other on ${b.due}`;
  if (ours && theirs && ours !== theirs) return "they have different parents, so the task may recur";
  if (a.fields.project && b.fields.project && String(a.fields.project) !== String(b.fields.project))
    return "they belong to different projects";
  if (bodiesDiffer(a, b, context)) return `their bodies differ${difference ? `: ${difference}` : ""}`;
  return areChained(a, b, context) ? "one leads to the other" : undefined;
}

/** A body's own words, and all its words with those of its template. */
const wordsFinder = perCycle((context) =>
  memoized((note: Note) => ({ own: wordsOf(ownText(note, context)), all: tokensOf(proseOf(note)) })),
);

function bodiesDiffer(a: Note, b: Note, context: TaskContext): boolean {
  const read = wordsFinder(context);
  const [ours, theirs] = [read(a), read(b)];
  // A line that many tasks share, such as a version, can still be all that tells two of them apart.
  if (differInFigures(ours.all, theirs.all)) return true;
  if (ours.own.length === 0 && theirs.own.length === 0) return !onlyAdds(ours.all, theirs.all);
  if (ours.own.length === 0 || theirs.own.length === 0) {
    const [blank, full] = ours.own.length === 0 ? [ours, theirs] : [theirs, ours];
    return hasMore(blank.all, full.all) && hasMore(full.all, [...full.own, ...blank.all]);
  }
  if (!onlyAdds(ours.all, theirs.all)) return true;
  const negations = (words: readonly string[]): number => words.filter((word) => NEGATION.test(word)).length;
  const shared = agreement(new Set(ours.own), new Set(theirs.own));
  return shared < context.settings.sameBody || negations(ours.own) !== negations(theirs.own);
}

function hasMore(words: readonly string[], than: readonly string[]): boolean {
  const known = new Set(than);
  return words.some((word) => !known.has(word));
}

/** Words, and the signs that change what a figure means. */
function tokensOf(text: string): string[] {
  return text.split(/([<>≤≥$€£¥%])/).flatMap((part, at) => (at % 2 ? [part] : wordsOf(part)));
}

/** Whether the longer is the shorter with words put in, and none replaced or moved. */
function onlyAdds(a: readonly string[], b: readonly string[]): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  let matched = 0;
  for (const word of long) if (word === short[matched]) matched++;
  return matched === short.length;
}

/** Whether one word stands in place of another, as in "docs readme" and "drafts readme", and is no typo. */
export function differInOneWord(a: string, b: string): boolean {
  if (prefixes(a, b) || prefixes(b, a)) return true;
  const read = (title: string): string[] => wordsOf(title).flatMap((word) => terms(word).join(" ") || []);
  const [ours, theirs] = [surplus(read(a), read(b)), surplus(read(b), read(a))];
  // In a script without spaces, a word is mostly two characters.
  const isWord = (words: string[]): boolean =>
    words.length === 1 || (words.length === 2 && words.every((word) => /^[^ -~]$/u.test(word)));
  return isWord(ours) && isWord(theirs) && !isTypo(ours.join(""), theirs.join(""));
}

/** Whether a title joins a word to one that the other has alone, as "after-dinner" does to "dinner". */
function prefixes(title: string, other: string): boolean {
  const words = wordsOf(other);
  const joined = [...fold(title).matchAll(/(\p{L}{2,})-(\p{L}+)/gu)];
  return joined.some(([, first = "", second = ""]) => words.includes(second) && !words.includes(first));
}

/** One letter added, dropped, changed or moved, in a word long enough to be known by the rest. */
function isTypo(a: string, b: string): boolean {
  if (Math.min(a.length, b.length) < 5 || Math.max(a.length, b.length) > 40) return false;
  const variants = (word: string): string[] => [word, ...withOneLetterDropped(word)];
  return variants(a).some((each) => variants(b).includes(each));
}

export function withOneLetterDropped(word: string): string[] {
  return Array.from(word, (_, at) => word.slice(0, at) + word.slice(at + 1));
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
