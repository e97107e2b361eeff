/** Checks that a claim says no more than its quotation, as far as code can tell. */
import * as chrono from "chrono-node/en";
import { addDays, localDay, monthName } from "../brain/dates";
import { terms } from "../brain/ranking/terms";

const UNITS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const NUMBER_WORD = new RegExp(
  `\\b(?:(${TENS.join("|")})(?:[- ](${UNITS.slice(1, 10).join("|")}))?|(${UNITS.join("|")}))\\b`,
  "gi",
);
const NUMBER = /\d+(?:[.,:]\d+)*/g;
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
const DATE = new RegExp(
  `\\b(?:\\d{4}-\\d\\d(?:-\\d\\d)?|\\d\\d?(?:st|nd|rd|th)? ${MONTH},? \\d{4}|${MONTH}(?: \\d\\d?(?:st|nd|rd|th)?,)? \\d{4})\\b`,
  "g",
);
const TIME_WORD =
  /\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|midnight|noon|January|February|April|June|July|September|October|November|December)\b/gi;
const CAUSE = /\b(?:because|due to|caused by|owing to|as a result of)\b([^.;]+)/i;

/**
 * What the claim has that its quotation lacks, as a sentence; nothing where it is supported.
 * `context` is the rest of the source, which may name the subject but supplies no number, date or identifier.
 */
export function unsupported(
  claim: string,
  quote: string,
  context: string,
  date: string | undefined,
): string | undefined {
  const quoted = quote.normalize("NFKC").toLowerCase();
  const days = daysIn(quote, date);
  let rest = claim.normalize("NFKC");

  for (const written of rest.match(DATE) ?? []) {
    const follows = quoted.includes(written.toLowerCase()) || days.some((day) => day.startsWith(asIso(written)));
    if (!follows) return `the date "${written}" is not in its quotation and does not follow from the source's date`;
    rest = rest.replace(written, " ");
  }
  const calendar = `${quoted} ${days.map(monthName).join(" ").toLowerCase()}`;
  const time = rest.match(TIME_WORD)?.find((word) => !new RegExp(`\\b${word.slice(0, 3)}`, "i").test(calendar));
  if (time) return `the time "${time}" is not in its quotation`;

  const identifier = identifiersIn(rest).find((name) => !quoted.includes(name.toLowerCase()));
  if (identifier) return `the identifier "${identifier}" is not in its quotation`;

  const known = new Set([...numbersIn(quoted), ...impliedNumbers(quoted), ...days.map((day) => day.slice(0, 4))]);
  // "One" is as often a pronoun as a number.
  const number = numbersIn(rest.replace(/\bone\b/gi, " ")).find((each) => !known.has(each));
  if (number) return `the number ${number} is not in its quotation`;

  const vocabulary = new Set(terms(`${quote}\n${context}`));
  const isForeign = (text: string, share: number): boolean => {
    const words = terms(text);
    return words.length > 0 && words.filter((word) => !vocabulary.has(word)).length > share * words.length;
  };
  const cause = CAUSE.exec(rest)?.[1];
  if (cause && isForeign(cause, 0.7)) return `its source does not give the cause "${cause.trim()}"`;
  return isForeign(rest, 0.6) ? "most of what it says is nowhere in its source" : undefined;
}

/** The source's day, and every day that the quotation names, read both backwards and forwards from it. */
function daysIn(quote: string, date: string | undefined): string[] {
  if (!date) return [];
  const reference = new Date(`${date}T12:00:00`);
  const results = [false, true].flatMap((forwardDate) => chrono.parse(quote, reference, { forwardDate }));
  const days = results.flatMap(({ start, end }) => {
    const named = [start, end].flatMap((part) => (part ? [localDay(part.date())] : []));
    return start.isCertain("weekday") ? [...named, ...named.map((day) => addDays(day, -7))] : named;
  });
  return [date, ...days];
}

/** YYYY-MM-DD, or YYYY-MM where no day is written. */
function asIso(written: string): string {
  const start = /^\d{4}/.test(written) ? undefined : chrono.parse(written)[0]?.start;
  return start ? localDay(start.date()).slice(0, start.isCertain("day") ? 10 : 7) : written;
}

/** Code spans, and words that no dictionary holds: snake_case, camelCase, a.b, --flag, ABC-12. */
function identifiersIn(text: string): string[] {
  const spans = Array.from(text.matchAll(/`([^`]+)`/g), (match) => match[1] ?? "");
  const words = (text.match(/(?:--)?[A-Za-z][\w./-]*\w/g) ?? []).filter((word) =>
    /^--|_|[a-z][A-Z]|[a-z]{2}\.[a-z]{2}|[A-Za-z]\d|^[A-Z]+-\d/.test(word),
  );
  // A hyphen or a plural may be the claim's own grammar.
  const parts = words.flatMap((word) =>
    /^--|^[A-Z]+-\d/.test(word) ? [word] : word.split(/[-/]/).filter((part) => /[_.\d]|[a-z][A-Z]/.test(part)),
  );
  return [...spans, ...parts.map((part) => part.replace(/(?<=[A-Za-z\d]{3})s$/, ""))];
}

function numbersIn(text: string): string[] {
  const digits = (text.match(NUMBER) ?? []).map((number) =>
    number.replace(/,(?=\d{3}(?!\d))/g, "").replace(/^0+(?=\d)/, ""),
  );
  const words = Array.from(text.toLowerCase().matchAll(NUMBER_WORD), ([, tens, unit, alone]) =>
    String((tens ? 20 + 10 * TENS.indexOf(tens) : 0) + UNITS.indexOf(unit ?? alone ?? "zero")),
  );
  return [...digits, ...words];
}

/** Other fair readings of what the quotation says. */
function impliedNumbers(quoted: string): string[] {
  const named: [RegExp, number][] = [
    [/\b(once|single)\b/, 1],
    [/\b(twice|both|couple|pair)\b/, 2],
    [/\bdozen\b/, 12],
    [/\bhalf\b/, 50],
    [/\bhundred\b/, 100],
    [/\bthousand\b/, 1000],
    ...ORDINALS.map((word, value): [RegExp, number] => [new RegExp(`\\b${word}\\b`), value]),
  ];
  const thousands = Array.from(quoted.matchAll(/(\d+(?:\.\d+)?)k\b/g), (match) => Number(match[1]) * 1000);
  return [...named.filter(([word]) => word.test(quoted)).map(([, value]) => value), ...thousands].map(String);
}
