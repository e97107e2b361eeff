/** Whether a claim gives to one person what another says of themselves. */

import { sentencesOf } from "../../markdown";
import { termSet } from "../../search";
import { type Pronoun, pronounReader } from "./language";
import { ROLES, type Setting } from "./setting";

/**
 * A claim is about the first speaker that it names. That person must say one of its passages, or be spoken of in a
 * sentence that the claim is nearest to: by name, or as the one who is addressed.
 */
export function wrongSpeaker(claim: string, settings: readonly Setting[]): string | undefined {
  const said = settings.flatMap(({ utterances }) => utterances);
  const [first] = said;
  if (!first || settings.some(({ utterances }) => utterances.length === 0)) return undefined;
  const speakers = [...new Set(settings.flatMap((each) => each.speakers))];
  const placeIn = (text: string, name: string): number => text.search(patternFor(name, speakers));
  const named = speakers
    .filter((name) => placeIn(claim, name) >= 0)
    .sort((a, b) => placeIn(claim, a) - placeIn(claim, b));
  const [subject] = named;
  if (subject === undefined) return undefined;
  const isSubject = (name: string): boolean => placeIn(claim, name) === placeIn(claim, subject);
  if (said.some(({ speaker }) => isSubject(speaker))) return undefined;
  // "User" and "assistant" are ordinary words too, unless they open the claim.
  if (ROLES.includes(subject) && !opens(claim, placeIn(claim, subject))) return undefined;
  const namesSpeaker = said.some(({ speaker }) => named.includes(speaker));
  if (namesSpeaker && !opens(claim, placeIn(claim, subject))) return undefined;

  const pronounsIn = pronounReader(settings.map(({ text }) => text).join("\n"));
  const pattern = patternFor(subject, speakers);
  const names = termSet(speakers.join(" "));
  const claimed = [...termSet(claim)].filter((term) => !names.has(term));
  const shared = (text: string): number => claimed.filter((term) => termSet(text).has(term)).length;
  const isAboutSubject = (sentence: string, earlier: string): boolean => {
    if (isSpokenOf(sentence, pattern)) return true;
    const pronouns = pronounsIn(sentence);
    // "He" or "she" may follow the name in an earlier sentence, and some languages say "you" in the verb alone.
    if (pronouns.length === 0) return isSpokenOf(earlier, pattern) || (!namesSpeaker && pattern.test(sentence));
    if (/[?？]\W*$/.test(sentence)) return false;
    const [own, addressed] = [saidOf("speaker", sentence, pronouns), saidOf("addressee", sentence, pronouns)];
    // Where both take part, as in "I sold it to you", only a model can tell who does what.
    if (namesSpeaker) return own !== "" && addressed !== "";
    return addressed !== "" && shared(addressed) >= shared(own);
  };

  const sentences = said.flatMap(({ words, earlier }) =>
    sentencesOf(words, [0, words.length]).map(([start, end]) => ({
      sentence: words.slice(start, end),
      earlier: earlier + words.slice(0, start),
    })),
  );
  const most = Math.max(...sentences.map(({ sentence }) => shared(sentence)));
  const nearest = sentences.filter(({ sentence }) => shared(sentence) >= Math.min(most, Math.max(2, most - 1)));
  if (nearest.some(({ sentence, earlier }) => isAboutSubject(sentence, earlier))) return undefined;
  return `its quotation is said by ${first.speaker}, and is not about ${subject}`;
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
