/**
 * Checks that a claim says no more than its quotation, as far as code can tell. The words that it knows are English,
 * and what it cannot read in another language is left to a model.
 */

import { codeIn } from "../../markdown";
import { termSet, terms } from "../../search";
import { isForeign } from "./language";
import { checkDates, type Dated } from "./support-dates";
import { unsupportedNumber } from "./support-numbers";

/** What a claim is held against. */
interface Grounds {
  readonly quote: string;
  /** The source's title, which may name the subject. */
  readonly title: string;
  /** The rest of the source. It may name the subject, but supplies no number, date, identifier or cause. */
  readonly context: string;
  readonly date: string | undefined;
  /** Where `quote` is several passages: each with its own date. */
  readonly passages?: readonly Dated[];
  /** The headings and items that the quotation stands under. They may name the subject, with its number. */
  readonly above?: string;
  /** The turn that the quotation answers. It may name the subject, which the answer calls "it". */
  readonly answers?: string;
  /** Who speaks in the source. A claim may name them in place of "I" and "you". */
  readonly speakers?: readonly string[];
  /** The claim is marked as an inference. */
  readonly inferred: boolean;
  /** The text explains the quotation in words of its own. Its numbers, dates, identifiers and causes are still checked. */
  readonly isExplanation?: boolean;
}

const TIME_OF_DAY = /\b(?:morning|afternoon|evening|midnight|noon|weekend)(?=s?\b)/gi;
const CAUSE_AFTER =
  /\b(?:because|due to|caused by|owing to|thanks to|as a result of|in order to|so that|to (?:avoid|prevent))\b|, (?:since|as(?! of| well))\b/i;
const CAUSE_BEFORE =
  /^(.+?)(?:\b(?:caus(?:ed|es)(?! by)|l(?:ed|eads) to|result(?:ed|s) in|which is why|therefore)|, so(?! that))\b/i;
/** Any wording that could state a cause. It is wide on purpose: a claim fails only if its quotation has none. */
const LINKING =
  /[:;—–(→]|\s-\s|[-=]>|\b(?:because|cause[sd]?|causing|due|owing|thanks|since|as|so|for|to|from|by|with|without|when(?:ever)?|if|unless|once|after|until|given|why|reason|hence|thus|therefore|otherwise|or|which|means?|meant|ma[dk]es?|explains?|trigger\w*|culprit|result\w*|br(?:oke|eaks?)|fix(?:e[sd])?|turn(?:s|ed) out)\b|, \w+ing\b/i;
const DENIAL =
  /(?:\b(?:not(?! only| just)|never|cannot|no longer)|n['’]t)\b((?:(?!\b(?:because|since|but|so|and)\b)[^.,;:!?—])+)/gi;
/** Words that deny the whole clause after them. "I can't believe that" is not among them, since it affirms. */
const DENYING_FRAME =
  /(?:\bnot|n['’]t) (?:true|correct|the case) that\b|\b(?:do|does|did)(?: not|n['’]t) (?:really |actually )?(?:think|believe|suppose|reckon)\b(?! (?:of|about|in|to)\b)|\b(?:is|was|it['’]s) (?:false|untrue|a myth) that\b|\b(?:I|we) doubt\b/gi;
const NEGATIVE =
  /n['’]t\b|\b(?:not?|never|cannot|non\w*|nor|neither|nothing|nobody|without|instead|rather|against|only|except|avoid\w*|lack\w*|fail\w*|refus\w*|reject\w*|declin\w*|forb[ia]d\w*|prohibit\w*|prevent\w*|ban\w*|block\w*|stop\w*|skip\w*|drop\w*|remov\w*|miss\w*|ignor\w*|exclu\w*|omit\w*|rul\w+ out|off|too|false|myth|doubt\w*|s[ck]eptic\w*|wrong\w*|broken?|absent|un(?!der|it|i[vqo])\w{4,}|dis\w{4,}|i[nm](?:compat|valid|possib|suffic|correct)\w*)\b/i;
const OPPOSITES = [
  ["over|above|more|higher|longer|larger|at least", "under|below|less|fewer|lower|shorter|smaller|at most"],
  ["before|earlier", "after|later"],
  ["maximum|max", "minimum|min"],
  ["faster", "slower"],
  ["increases?|increased|raises?|raised", "decreases?|decreased|reduces?|reduced|lowers?|lowered"],
  ["enables?|enabled", "disables?|disabled"],
  ["always", "never"],
] as const;
/** How a claim speaks of the source's "I". */
const NARRATOR = "user assistant author writer person";
const STEM_LETTERS = 4;
const LANGUAGE_SAMPLE = 4000;

/** What the claim has that its quotation lacks, as a sentence; nothing where it is supported. */
export function unsupported(claim: string, grounds: Grounds): string | undefined {
  const quote = withApostrophes(grounds.quote.normalize("NFKC"));
  const { answers = "", speakers = [] } = grounds;
  const above = grounds.above?.normalize("NFKC") ?? "";
  const foreign =
    isForeign(`${claim}\n${quote}`) &&
    (/[^\P{L}a-z]/iu.test(quote) || isForeign(grounds.context.slice(0, LANGUAGE_SAMPLE) || quote));
  const passages = (grounds.passages ?? [grounds]).map((each) => ({
    date: each.date,
    quote: each.quote.normalize("NFKC"),
  }));
  // "Did you go last week?" dates the answer to it.
  const asked = answers ? [{ quote: answers, date: grounds.date }] : [];
  const dates = checkDates(withApostrophes(claim.normalize("NFKC")), [...passages, ...asked], foreign);
  if ("fault" in dates) return dates.fault;
  const { rest, years } = dates;
  const source = `${quote}\n${grounds.title}\n${grounds.context}`.toLowerCase();

  const time = rest.match(TIME_OF_DAY)?.find((word) => !new RegExp(`\\b${word}`, "i").test(source));
  if (time) return `the time "${time}" is not in its quotation`;
  // In a talk, a name such as "YouTube" is said once and meant from then on.
  const naming = answers ? `${grounds.title}\n${grounds.context}` : grounds.title;
  const identifier = identifiersIn(rest).find(
    (name) => !mentions(`${quote}\n${above}`, name) && !(/^[A-Za-z]+$/.test(name) && mentions(naming, name)),
  );
  if (identifier) return `the identifier "${identifier}" is not in its quotation`;

  const quoted = termSet(quote);
  const vocabulary = termSet(`${quote}\n${grounds.title}\n${grounds.context}\n${NARRATOR}`);
  const fault =
    unsupportedNumber(withoutNamesIn(above, rest), quote, years, foreign) ??
    (foreign ? undefined : inventedCause(rest, quote, termSet([quote, answers, ...speakers].join("\n")), grounds)) ??
    (grounds.isExplanation ? undefined : reversal(rest, quote)) ??
    opposite(rest, quote);
  if (fault) return fault;

  if (foreign) return unrelated(rest, quoted, vocabulary, grounds.isExplanation);

  // Five letters are enough to know a name again in another grammatical form.
  const name = withoutSpelledOut(rest, quote)
    .match(/(?<=[\p{Ll},] )\p{Lu}[\p{L}]+/gu)
    ?.filter((word) => !/day$|days$|uary$|ber$|^(March|April|May|June|July|August)$/.test(word))
    .find(
      (word) =>
        !terms(word).some((term) => vocabulary.has(term)) &&
        terms(word).length > 0 &&
        !source.includes(word.slice(0, 5).toLowerCase()),
    );
  if (name) return `the name "${name}" is nowhere in its source`;
  if (shareIn(vocabulary, rest) < 0.4) return "most of what it says is nowhere in its source";
  const subjects = termSet([above, ...speakers].join("\n"));
  const said = terms(rest).filter((term) => quoted.has(term) || !subjects.has(term));
  // What is said in a talk is retold in far more words of one's own than what is written in a note.
  const least = answers ? 0.1 : 0.2;
  const isRelated = grounds.isExplanation || shareOf(termSet(`${quote}\n${answers}`), said) >= least;
  return isRelated ? undefined : "its quotation is about something else";
}

/** People type "havent" and "don´t", which deny as much as the printed spellings do. */
function withApostrophes(text: string): string {
  return text.replace(
    /\b(ha(?:ve|s|d)|do(?:es)?|did|is|are|was|were|[cw]ould|should|must|ca|wo|ai)n(?:[‘`ʼ]| \u0301)?t\b/gi,
    "$1n't",
  );
}

/** A claim without the numbered names, such as "K9" or "Room 12", that it takes from the headings and items above. */
function withoutNamesIn(above: string, claim: string): string {
  const names = above.match(/\p{L}+-?\d[\p{L}\d.]*(?<!\.)|\p{Lu}\p{L}* #?\d+(?:\.\d+)*/gu) ?? [];
  return claim.replace(/\p{L}+-?\d[\p{L}\d.]*(?<!\.)|\p{L}+ #?\d+(?:\.\d+)*/gu, (name) =>
    names.some((each) => each.toLowerCase() === name.toLowerCase()) ? name.replace(/[\d.]+/g, "") : name,
  );
}

/** A claim without the names that the quotation gives by their initials, as "NYC" gives "New York City". */
function withoutSpelledOut(claim: string, quote: string): string {
  const short = new Set(quote.match(/\b\p{Lu}\p{L}*\p{Lu}\b/gu)?.map((letters) => letters.toLowerCase()));
  if (short.size === 0) return claim;
  return claim.replace(/(?<=[\p{Ll},] )\p{Lu}\p{L}+(?: (?:\p{Ll}{2} )?\p{Lu}\p{L}+)+/gu, (name) => {
    const initials = name.split(" ").map((word) => word.charAt(0));
    const spellings = [initials.join(""), initials.join("").replace(/\p{Ll}/gu, "")];
    return spellings.some((each) => short.has(each.toLowerCase())) ? "" : name;
  });
}

/** The last check in another language. There a capital need not mark a name, and the small words count as any other. */
function unrelated(
  claim: string,
  quoted: Set<string>,
  vocabulary: Set<string>,
  isExplanation = false,
): string | undefined {
  if (shareIn(vocabulary, claim) < 0.25) return "most of what it says is nowhere in its source";
  return !isExplanation && shareIn(quoted, claim) < 0.1 ? "its quotation is about something else" : undefined;
}

/** The share of a text's terms that are among the known ones. Numbers have a check of their own. */
function shareIn(known: ReadonlySet<string>, text: string): number {
  return shareOf(known, terms(text));
}

/** A term's first letters are enough to know it again in another form, as "allergies" in "allergic". */
function shareOf(known: ReadonlySet<string>, own: readonly string[]): number {
  const starts = new Set(Array.from(known, (term) => term.slice(0, STEM_LETTERS)));
  const words = own.filter((word) => /\p{L}/u.test(word));
  return words.length === 0 ? 1 : words.filter((word) => starts.has(word.slice(0, STEM_LETTERS))).length / words.length;
}

function inventedCause(claim: string, quote: string, quoted: Set<string>, { inferred }: Grounds): string | undefined {
  const [, ...after] = claim.split(CAUSE_AFTER).map((rest) => rest.split(/[.;,](?:\s|$)/)[0] ?? "");
  const causes = [...after, ...(CAUSE_BEFORE.exec(claim)?.slice(1) ?? [])].map((cause) => cause.trim());
  const foreign = causes.find((cause) => shareIn(quoted, cause) < 0.3);
  if (foreign) return `its quotation does not give the cause "${foreign}"`;
  const isStated = causes.length === 0 || inferred || LINKING.test(quote) || CAUSE_BEFORE.test(quote);
  return isStated ? undefined : `its quotation does not say that "${causes[0]}" is a cause`;
}

/** One of the two denies what the other states, in the same words and with no negative of its own. */
function reversal(claim: string, quote: string): string | undefined {
  const denies = (denier: string, other: string): boolean => {
    if (hasOwnNegative(other, denier)) return false;
    const stated = termSet(other.replace(DENIAL, " "));
    const affirmed = termSet(denier.replace(DENIAL, " "));
    return Array.from(denier.matchAll(DENIAL), (match) => terms(match[1] ?? "").slice(0, 3)).some(
      (denied) => denied.every((word) => stated.has(word)) && denied.some((word) => !affirmed.has(word)),
    );
  };
  const plain = (text: string): string => text.replace(DENYING_FRAME, " not");
  if (denies(quote, claim) || denies(plain(quote), plain(claim))) return "it states what its quotation denies";
  return denies(claim, quote) ? "it denies what its quotation states" : undefined;
}

/** Whether a text has a negative word that `denier` does not have in the same place, and that may stand for its denial. */
function hasOwnNegative(text: string, denier: string): boolean {
  const negativesIn = (said: string): { word: string; next: string | undefined }[] =>
    Array.from(said.matchAll(new RegExp(NEGATIVE, "gi")), ({ 0: word, index }) => ({
      word: /^(?:n['’]t|not|never|cannot)$/i.test(word) ? "not" : word.slice(0, 4).toLowerCase(),
      next: terms(said.slice(index + word.length).split(/[.,;:!?—]/, 1)[0] ?? "")[0],
    }));
  const theirs = negativesIn(denier);
  return negativesIn(text).some(({ word, next }) => !theirs.some((each) => each.word === word && each.next === next));
}

/** "Over 2 bar" for "under 2 bar": an opposite before the same word, with no denial that would make it fair. */
function opposite(claim: string, quote: string): string | undefined {
  const denied = (text: string): boolean => /\b(?:not?|cannot)\b|n['’]t\b/i.test(text);
  if (denied(claim) !== denied(quote)) return undefined;
  const following = (words: string, text: string): string[] =>
    Array.from(
      text.toLowerCase().matchAll(new RegExp(`\\b(?:${words}) (?:than )?(?:the )?([\\p{L}\\p{N}]+)`, "gu")),
      (match) => match[1] ?? "",
    );
  for (const [ours, theirs] of OPPOSITES.flatMap(([a, b]) => [[a, b] as const, [b, a] as const])) {
    const flipped = following(ours, claim).some(
      (word) => following(theirs, quote).includes(word) && !following(ours, quote).includes(word),
    );
    if (flipped) return "it says the opposite of its quotation";
  }
  return undefined;
}

/** As a whole word, perhaps in the plural: `max_size` is not in `max_size_bytes`, nor v1 in v12. */
function mentions(text: string, name: string): boolean {
  const escaped = name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+");
  const [before, after] = [
    /^\w/.test(name) ? "(?<![a-z\\d]|[a-z\\d]_)" : "",
    /\w$/.test(name) ? "s?(?![a-z\\d]|_[a-z\\d])" : "",
  ];
  return new RegExp(before + escaped + after, "i").test(text);
}

/** Code spans, and words that no dictionary holds: snake_case, camelCase, a.b, --flag, ABC-12, /a/path, C++. */
function identifiersIn(text: string): string[] {
  const spans = codeIn(text).flatMap((code) => (/^[\d_,]+$/.test(code) ? [] : code.replace(/\(\)$/, "")));
  const whole =
    text.match(/(?<![\w/.:-])(?:--[a-z][\w-]*\w|~?\/[\w.-]+\/[\w./-]*\w|[A-Z]+-\d+\b|[A-Z](?:\+\+|#))/g) ?? [];
  // A hyphen or a plural may be the claim's own grammar.
  const parts = (text.match(/(?<!\w)(?:[A-Za-z][\w.]*\w|\d[\da-f]{6,}\b)/g) ?? []).filter((word) =>
    /_|[a-z][A-Z]|[a-z]{2}\.[a-z]{2}|[A-Za-z]\d/.test(word),
  );
  return [...spans, ...whole, ...parts.map((part) => part.replace(/(?<=[A-Za-z\d]{3})s$/, ""))];
}
