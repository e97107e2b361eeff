/** Whether a claim gives to one person what another says of themselves. */

import { sentencesOf } from "../../markdown";
import { termSet, terms } from "../../search";
import { type Pronoun, pronounReader } from "./language";
import { ROLES, type Setting } from "./setting";

/** One shared term may be chance. */
const FEWEST_AGREEING = 2;

/** A sentence of a quotation, with what its speaker said before it in that turn. */
interface Sentence {
  readonly text: string;
  readonly earlier: string;
  readonly pronouns: readonly Pronoun[];
  readonly isQuestion: boolean;
  /** Who speaks next. */
  readonly repliedBy?: string;
}

/** A claim's terms, by whether the last name before them is its subject's or another speaker's. */
interface Attributed {
  readonly toSubject: readonly string[];
  readonly toOthers: readonly string[];
}

/**
 * A claim is about the first speaker that it names. That person must say one of its passages, or else be what they are
 * about: by name, or as the one who is addressed.
 */
export function wrongSpeaker(claim: string, settings: readonly Setting[]): string | undefined {
  const said = settings.flatMap(({ utterances }) => utterances);
  const [first] = said;
  if (!first || settings.some(({ utterances }) => utterances.length === 0)) return undefined;
  const speakers = [...new Set(settings.flatMap((each) => each.speakers))];
  const mentions = speakers
    .flatMap((name) => {
      const pattern = patternFor(name, speakers);
      return Array.from(claim.matchAll(new RegExp(pattern, `g${pattern.flags}`)), ({ index }) => ({ name, index }));
    })
    .sort((a, b) => a.index - b.index);
  if (!mentions[0]) return undefined;
  const { name: subject, index: place } = mentions[0];
  // "Omar" and "Omar Haddad" may label the same person.
  const isSubject = (speaker?: string): boolean =>
    mentions.some(({ name, index }) => name === speaker && index === place);
  if (said.some(({ speaker }) => isSubject(speaker))) return undefined;
  const namesSpeaker = said.some(({ speaker }) => mentions.some(({ name }) => name === speaker));
  // "User" and "assistant" are ordinary words too, unless they open the claim.
  if ((namesSpeaker || ROLES.includes(subject)) && !opens(claim, place)) return undefined;
  const fault = `its quotation is said by ${first.speaker}, and is not about ${subject}`;
  // An assistant knows of the person only what it was told. The rest is its own advice or guess.
  if (subject === "user" && said.every(({ speaker }) => speaker === "assistant"))
    return "its quotation is said by assistant, and only the user's own words tell of the user";

  const names = termSet(speakers.join(" "));
  const termsAfter = (ofSubject: boolean): string[] => {
    const own = mentions.flatMap(({ name, index }, at) =>
      isSubject(name) === ofSubject ? terms(claim.slice(index, mentions[at + 1]?.index)) : [],
    );
    return [...new Set(own)].filter((term) => !names.has(term));
  };
  const claimed = { toSubject: termsAfter(true), toOthers: termsAfter(false) };
  const pronounsIn = pronounReader(settings.map(({ text }) => text).join("\n"));
  const sentences = said.flatMap(({ words, earlier, repliedBy }) =>
    sentencesOf(words, [0, words.length]).map(([start, end]): Sentence => {
      const text = words.slice(start, end);
      const isQuestion = /[?？]\W*$/.test(text);
      return { text, earlier: earlier + words.slice(0, start), pronouns: pronounsIn(text), isQuestion, repliedBy };
    }),
  );
  const nearest = nearestTo([...claimed.toSubject, ...claimed.toOthers], sentences);
  const isAboutSubject =
    nearest.some((each) => isNamedIn(each, patternFor(subject, speakers), namesSpeaker)) ||
    isAddressed(claimed, sentences, isSubject) ||
    (namesSpeaker && nearest.some((each) => isToldFromOtherSide(claimed, each)));
  return isAboutSubject ? undefined : fault;
}

function countIn(wanted: readonly string[], texts: readonly string[]): number {
  const found = termSet(texts.join("\n"));
  return wanted.filter((term) => found.has(term)).length;
}

/** The sentences that have the most of these terms, or nearly. */
function nearestTo(wanted: readonly string[], sentences: readonly Sentence[]): Sentence[] {
  const counts = sentences.map(({ text }) => countIn(wanted, [text]));
  const most = Math.max(...counts);
  return sentences.filter((_, at) => (counts[at] ?? 0) >= Math.min(most, Math.max(FEWEST_AGREEING, most - 1)));
}

/** "He" or "she" may follow the name in an earlier sentence, and some languages say "you" in the verb alone. */
function isNamedIn({ text, earlier, pronouns }: Sentence, name: RegExp, namesSpeaker: boolean): boolean {
  if (isSpokenOf(text, name)) return true;
  return pronouns.length === 0 && (isSpokenOf(earlier, name) || (!namesSpeaker && name.test(text)));
}

/**
 * Whether the claim gives its subject what the quotation says of "you", and the speaker what it says of "I", rather
 * than the other way round. A question is about the one who replies to it.
 */
function isAddressed(
  { toSubject, toOthers }: Attributed,
  sentences: readonly Sentence[],
  isSubject: (speaker?: string) => boolean,
): boolean {
  const statements = sentences.filter(({ isQuestion }) => !isQuestion);
  const asked = sentences.flatMap(({ text, isQuestion, repliedBy }) =>
    isQuestion && isSubject(repliedBy) ? text : [],
  );
  const own = statements.map(({ text, pronouns }) => saidOf("speaker", text, pronouns));
  const addressed = statements.map(({ text, pronouns }) => saidOf("addressee", text, pronouns));
  const impersonal = statements.map(({ text, pronouns }) => text.slice(0, pronouns[0]?.at));
  // What the subject does comes first in a claim, and the speaker must not be the one who does it.
  if (countIn(toSubject.slice(0, 1), [...own, ...impersonal]) > countIn(toSubject.slice(0, 1), addressed)) return false;
  const agreeing = countIn(toSubject, [...addressed, ...asked]) + countIn(toOthers, own);
  const crossed = countIn(toSubject, own) + countIn(toOthers, addressed);
  return agreeing >= Math.max(1, crossed, Math.min(FEWEST_AGREEING, toSubject.length));
}

/** "I lent you my press" may be told as "Ines borrowed Omar's press". Only a model can tell whether the new verb is fair. */
function isToldFromOtherSide({ toSubject }: Attributed, { text, pronouns, isQuestion }: Sentence): boolean {
  const isBetweenThem = pronouns[0]?.means === "speaker" && pronouns.some(({ means }) => means === "addressee");
  const isOnlyObject = terms(saidOf("addressee", text, pronouns)).length === 0;
  return !isQuestion && isBetweenThem && isOnlyObject && countIn(toSubject.slice(0, 1), [text]) === 0;
}

/** The words of a sentence from each pronoun for one person up to the next pronoun. */
function saidOf(person: Pronoun["means"], sentence: string, pronouns: readonly Pronoun[]): string {
  return pronouns
    .flatMap(({ at, means }, index) => (means === person ? sentence.slice(at, pronouns[index + 1]?.at) : []))
    .join(" ");
}

/** Matches a name as a whole word, or any part of it that no other speaker has. An ending of its grammar may follow. */
function patternFor(name: string, speakers: readonly string[]): RegExp {
  const others = speakers.filter((each) => each !== name).flatMap((each) => each.split(" "));
  const parts = name.split(" ").filter((part) => !others.includes(part) && /^[\p{Lu}\p{Lo}].*[^.]$/u.test(part));
  const spellings = [name, ...parts].map((each) => each.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|");
  if (/\p{Lo}/u.test(name)) return new RegExp(spellings, "u");
  const flags = ROLES.includes(name) ? "iu" : "u";
  return new RegExp(`(?<![\\p{L}\\p{N}])(?:${spellings})s?(?![\\p{L}\\p{N}-])`, flags);
}

/** Whether at most an article, and a date before that, stand before this place. */
function opens(claim: string, at: number): boolean {
  return /^(?:[^,]*\d,? )?(?:\p{L}{1,3} |\[\[)?$/u.test(claim.slice(0, at));
}

/** Whether a name is part of what is said. One that stands before a stop or a comma is only called, as in "Thanks, Bo!". */
function isSpokenOf(text: string, name: RegExp): boolean {
  return new RegExp(`(?:${name.source})(?![*_\\]]*\\s*(?:[,.!?:;…，。！？：(–—-]|$))`, name.flags).test(text);
}
