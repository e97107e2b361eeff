/** Whether two instructions say the same. Finding repeats, knowing a written rule and following one up all ask here. */

import { addTo, bestFirst, once } from "../../base";
import { coverage, mayAgree, termSet, terms } from "../../search";
import { ALWAYS, DENIAL, ERRAND, MAKING, PASSING, STEERING, SYNONYMS } from "./cues";

/** A text says an instruction if it has this share of the weight of its words. */
const SAME = 0.7;
/** It says little else if this share of its own words are the instruction's. */
const LITTLE_ELSE = 0.4;
/** Two texts are about one thing, and nothing else, if each has this share of the other's words. */
const ONE_THING = 0.75;
/** The verb that opens an order is the word that people vary most: "open", "create" or "raise" a ticket. */
const VERB_WEIGHT = 0.4;
const STEERING_WEIGHT = 0.5;
const MOST_REMEMBERED = 50_000;

const steeringTerms = once(() => termSet(STEERING));
const usualTerms = once(
  () => new Map(SYNONYMS.map(terms).flatMap((same) => same.map((each) => [each, same[0] ?? each]))),
);
const DENIALS = new RegExp(DENIAL.source, "giu");
const EMPHASIS = new RegExp(`${ALWAYS.source}|${DENIAL.source}|^important:|\\b(?:make sure|instead|rather)\\b`, "giu");
const remembered = new Map<string, ReadonlySet<string>>();

/** The words that carry an instruction. "Always" and "never" do not: they are compared apart. */
export function wordsOf(text: string): ReadonlySet<string> {
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  const words =
    remembered.get(text) ?? new Set(terms(text.replace(EMPHASIS, " ")).map((term) => usualTerms().get(term) ?? term));
  remembered.set(text, words);
  return words;
}

/** Those of its words that name a subject, and do not merely steer a session. */
export function subjectOf(text: string): string[] {
  return [...wordsOf(text)].filter((word) => !steeringTerms().has(word));
}

/** Texts among which to look for an instruction. A word counts for less the more of them have it. */
export class Likeness<Item extends { readonly text: string }> {
  private readonly holders = new Map<string, Item[]>();

  constructor(private readonly items: readonly Item[]) {
    for (const item of items) for (const word of wordsOf(item.text)) addTo(this.holders, word, item);
  }

  /** The items that say what `instruction` says, and perhaps more. The nearest come first. */
  saying(instruction: string): Item[] {
    return this.about(instruction).filter(({ text }) => agree(instruction, text));
  }

  /** Those of them that say little else. */
  repeating(instruction: string): Item[] {
    const words = wordsOf(instruction);
    const near = this.about(instruction).filter(({ text }) => coverage(wordsOf(text), words) >= LITTLE_ELSE);
    return near.filter(({ text }) => agree(instruction, text));
  }

  /** Those of them that can be quoted for it: they have what it is about, and ask for the same to be done to that. */
  restating(instruction: string): Item[] {
    const [verb = "", ...rest] = wordsOf(instruction);
    const subject = subjectOf(instruction);
    const needed = new Set(rest.filter((word) => word === "first" || subject.includes(word)));
    return this.repeating(instruction).filter(({ text }) => {
      const own = wordsOf(text);
      if (needed.size > 0 && coverage(needed, own) < ONE_THING) return false;
      if (own.has(verb) || (MAKING.test(instruction) && MAKING.test(text))) return true;
      // With another verb, it may bring in nothing else, and must not be an errand or an order for the moment.
      return (
        !ERRAND.test(text) &&
        !PASSING.test(text) &&
        subjectOf(text).filter((word) => !subject.includes(word)).length <= 1
      );
    });
  }

  /** The items that have all its words and hardly another. */
  echoing(instruction: string): Item[] {
    const words = wordsOf(instruction);
    return this.repeating(instruction).filter(
      ({ text }) => coverage(words, wordsOf(text)) === 1 && coverage(wordsOf(text), words) >= ONE_THING,
    );
  }

  /** The items that say the opposite: they deny it, or turn its preference around. */
  opposing(instruction: string): Item[] {
    const words = wordsOf(instruction);
    return this.about(instruction, ONE_THING).filter(
      ({ text }) =>
        coverage(wordsOf(text), words) >= ONE_THING && !agree(withoutException(instruction), withoutException(text)),
    );
  }

  /** The items that have its words, whether they agree with it or not. */
  about(instruction: string, least = SAME): Item[] {
    const words = [...wordsOf(instruction)];
    const verbMayVary = words.length > 2 && words.slice(1).some((word) => !steeringTerms().has(word));
    const weights = words.map((word, at) => this.weightOf(word, at === 0 && verbMayVary));
    const whole = weights.reduce((sum, weight) => sum + weight, 0);
    // A text that lacks all the weightiest words cannot reach the share, so those with only common ones are not visited.
    const candidates = new Set<Item>();
    let rest = whole;
    for (const at of bestFirst([...words.keys()], (each) => weights[each] ?? 0)) {
      for (const item of this.holders.get(words[at] ?? "") ?? []) candidates.add(item);
      rest -= weights[at] ?? 0;
      if (rest < least * whole) break;
    }
    const near = [...candidates].flatMap((item) => {
      const own = wordsOf(item.text);
      const shared = weights.filter((_, at) => own.has(words[at] ?? ""));
      const weight = shared.reduce((sum, each) => sum + each, 0);
      return weight >= least * whole && shared.length >= Math.min(words.length, 2) ? [{ item, weight }] : [];
    });
    return bestFirst(near, ({ weight }) => weight).map(({ item }) => item);
  }

  private weightOf(word: string, isVerb: boolean): number {
    // The constant keeps the weights level among a few texts, where a word's rarity says nothing.
    const rarity = Math.log((this.items.length + 100) / ((this.holders.get(word)?.length ?? 0) + 2));
    return rarity * (isVerb ? VERB_WEIGHT : steeringTerms().has(word) ? STEERING_WEIGHT : 1);
  }
}

/** A rule with an exception is not the opposite of the rule. */
function withoutException(text: string): string {
  return text.replace(/\b(?:unless|except)\b.*/i, "");
}

/** Whether two texts with the same words point the same way: in their denials, numbers and order of preference. */
function agree(a: string, b: string): boolean {
  const [ours, theirs] = [stanceOf(a), stanceOf(b)];
  if (ours.isDouble || theirs.isDouble) return ours.denies === theirs.denies;
  return ours.denies === theirs.denies && mayAgree(ours.rest, theirs.rest);
}

/** "Never push without the tests" denies twice, and so asks for the tests. "Tabs, not spaces" prefers, and denies nothing. */
function stanceOf(text: string): { denies: boolean; isDouble: boolean; rest: string } {
  const plain = text.replace(/, (?:and )?(?:not|never)\b| and not\b| rather than\b/gi, " instead of");
  const isDouble = DENIAL.test(plain) && /\b(?:without|until|before)\b/i.test(plain);
  // In "before you push, run the tests" the order of the words ranks nothing.
  const rest = plain.replace(DENIALS, "").replace(/^\W*(?:before|after)\b/i, "");
  return { denies: DENIAL.test(plain) && !isDouble, isDouble, rest };
}
