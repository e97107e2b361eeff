/** Secrets made of plain words: a wallet's recovery phrase, or a passphrase. */
import type { Range } from "../../markdown";
import { isPlaceholder } from "./values";

const NAME =
  /(?<chosen>pass[ _-]?phrase)|(?:seed|recovery|mnemonic|backup|secret|wallet)[ _-]?(?:phrase|words)|mnemonic|(?<![a-z])seed(?![a-z])/gi;
/** No more characters than these are read after a name, which keeps the search linear. */
const REACH = 700;
/** What leads from a name to its value: a sign or a verb, perhaps after "for the laptop", or else only space. */
const JOINT =
  /^(?:(?:[^\n.:=|]|\.(?=\w)){0,40}?(?<tie>[:：=|—–]| - | (?:is|was|are)\b:?)|(?=[\s*]))(?:```\w*\r?\n|[\s*_>]|- |\\n)*(?<quote>\\?["'`“‘])?/;
/** A wallet makes twelve or more short words. People copy them in a row, in a list or with numbers. */
const WALLET_WORDS =
  /^\[?"?(?:\d\d?[.):]? ?)?[a-z]{3,8}\b(?:(?:(?:[ \t,|"-]|\r?\n(?!\r?\n)[>*]?){1,12})(?:\d\d?[.):]? ?)?[a-z]{3,8}\b(?!:)){11,32}/i;
/** Hardly any sentence goes twelve words without one of these, and no wallet's list of words has them. */
const NOT_IN_A_WALLET = /\b(?:the|and|for|with|was|are|not|but|from|your|our|its|has|should|which|were|been)\b/i;
const NEXT_SENTENCE = /\n(?:- )?[A-Z][a-z]+ [a-z]+(?: [a-z]+){0,8}$/;
const QUOTED_WORDS = /^[^\s"`”]+(?: [^\s"`”]+?){1,19}?(?=\\?["'`”’](?!\w))/;
const BARE_WORDS = /^[\p{L}\d][\p{L}\d'’!@$%&]*(?:[ -][\p{L}\d][\p{L}\d'’!@$%&]*){1,19}(?=[*_ ]*(?:[\r\n.,;(|#]|$))/u;
/** How a remark opens that says where a passphrase is or what it is like, as in "kept in the safe". */
const REMARK =
  /^(?:in|on|at|see|ask|same|not?|none|never|only|use|must|should|what|an?|the (?:same|one|usual)|(?:\w+ed|kept|written|set|sent|held) (?:in|on|at|by|to|with|for|from|every|when|if|last))\b/i;
/** What shows that the words after "is" go on with the sentence. */
const GRAMMAR =
  /^\w+(?:ed|ly)\b|\b(?:an?|the|and|or|of|to|in|on|at|by|for|with|from|than|that|it|is|not|too|very|now|still|when|you|we|enough)\b/i;

export function findPhrases(text: string): Range[] {
  const spans: Range[] = [];
  for (const { 0: name, index, groups } of text.matchAll(NAME)) {
    const end = index + name.length;
    const ahead = text.slice(end, end + REACH);
    const joint = JOINT.exec(ahead);
    if (!joint) continue;
    const rest = ahead.slice(joint[0].length);
    const { tie, quote } = joint.groups ?? {};
    // In "Passphrase rules: …" the sign belongs to another word.
    const isGiven = groups?.chosen && tie && !/^s?\s+(?!(?:for|of|to|on|is|was)\b)\p{L}/u.test(ahead);
    const value = walletWords(rest) ?? (isGiven ? chosenWords(rest, tie, quote) : undefined);
    const start = end + joint[0].length;
    if (value) spans.push([start, start + value.length]);
  }
  return spans;
}

function walletWords(text: string): string | undefined {
  const run = WALLET_WORDS.exec(text)?.[0] ?? "";
  const before = (end: RegExp, words: string): string | undefined =>
    WALLET_WORDS.exec(words.split(end, 1)[0] ?? "")?.[0];
  const words = before(NOT_IN_A_WALLET, run);
  return words && (before(NEXT_SENTENCE, words) ?? words);
}

/** A passphrase may be any words, so the less clearly they are given as one, the less they may read as a sentence. */
function chosenWords(text: string, tie: string, quote: string | undefined): string | undefined {
  const words = (quote ? QUOTED_WORDS : BARE_WORDS).exec(text)?.[0];
  if (!words || isPlaceholder(words)) return undefined;
  if (quote) return words;
  const count = words.split(/[ -]/).length;
  if (count < 3 || REMARK.test(words)) return undefined;
  return /[:：=]$/.test(tie) || (count >= 4 && !GRAMMAR.test(words)) ? words : undefined;
}

/** The words up to the end of a clause, unless they read as a sentence or a remark. */
export function wordsInARow(text: string): string | undefined {
  const words = BARE_WORDS.exec(text)?.[0];
  return words && !REMARK.test(words) && !GRAMMAR.test(words) ? words : undefined;
}
