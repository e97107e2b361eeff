/** Whether a claim's numbers, and their units, are its quotation's. Both may spell them in digits or in words. */

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const SCALES: Readonly<Record<string, number>> = {
  dozen: 12,
  hundred: 100,
  k: 1e3,
  thousand: 1e3,
  million: 1e6,
  billion: 1e9,
};
const NUMBER = new RegExp(
  `(?:(?<digits>(?:(?<![^\\s(])[-−]|\\bminus )?\\d+(?:[.,:]\\d+)*)|\\b(?:(?<tens>${TENS.join("|")})(?:[- ](?<unit>${SMALL.slice(1, 10).join("|")}))?|(?<small>${SMALL.join("|")})|a(?= (?:dozen|hundred|thousand|million|billion)))\\b)(?:(?<scale>k| (?:dozen|hundred|thousand|million|billion))\\b)?(?: ?(?<half>[ap])\\.?m\\b)?`,
  "g",
);

/** Each line is one unit's spellings. Units on different lines are never the same. */
const UNITS = [
  "ms|milliseconds?",
  "s|secs?|seconds?",
  "mins?|minutes?",
  "h|hrs?|hours?",
  "days?",
  "weeks?",
  "months?",
  "yrs?|years?",
  "%|per ?cent",
  "ki?b|kilobytes?",
  "mi?b|megabytes?",
  "gi?b|gigabytes?",
  "ti?b|terabytes?",
  "mg|milligrams?",
  "g|grams?",
  "kg|kilos?|kilograms?",
  "tonnes?|tons?",
  "ml|millilit(?:re|er)s?",
  "lit(?:re|er)s?",
  "mm|millimet(?:re|er)s?",
  "cm|centimet(?:re|er)s?",
  "met(?:re|er)s?",
  "km|kilomet(?:re|er)s?",
  "miles?",
  "° ?c|degrees celsius",
  "° ?f|degrees fahrenheit",
].map((spellings) => new RegExp(`^[ -]?(?:${spellings})(?![a-z])`));

/** Words that imply a number without spelling it. */
const IMPLIED: readonly [RegExp, ...number[]][] = [
  [/\b(once|single|an?|per|each|every)\b/, 1],
  [/\b(twice|both|couple|pair|doubled?|fortnight(ly)?)\b/, 2],
  [/\b(thrice|tripled?)\b/, 3],
  [/\b(a|one|every|per) week\b|\bweekly\b/, 7],
  [/\b(noon|midday|dozen)\b/, 12],
  [/\bfortnight/, 14],
  [/\bhalf an hour\b/, 30],
  [/\bhal(f|ved)\b/, 50, 0.5],
  [/\b(none|no)\b/, 0],
  ...ORDINALS.map((word, value): [RegExp, number] => [new RegExp(`\\b${word}\\b`), value]),
];

/** A list of names, which gives their number. */
const NAMES = /\p{Lu}\p{Ll}+(?:, \p{Lu}\p{Ll}+){0,20},? (?:and|&) \p{Lu}\p{Ll}+/gu;

interface Amount {
  readonly written: string;
  /** Its spellings in digits. The first is the plainest. */
  readonly values: readonly string[];
  readonly unit: { readonly kind: number; readonly written: string } | undefined;
}

/** In any language, the numbers up to this one are usually written in words. */
const USUALLY_SPELLED = 12;

/**
 * The first number of the claim that the quotation does not give, as a sentence. Numbers in `allowed` always pass. In a
 * foreign text, numbers in words cannot be read.
 */
export function unsupportedNumber(
  claim: string,
  quote: string,
  allowed: readonly string[],
  isForeign = false,
): string | undefined {
  const [ours, theirs] = [claim, quote].map(withoutSeparators) as [string, string];
  const fault = firstUnsupported(ours, theirs, allowed, isForeign);
  return fault && firstUnsupported(asContinental(ours), asContinental(theirs), allowed, isForeign) && fault;
}

/** Without the marks that can only group digits, as in 25_000, 25'000 and 2,50,000, and with the digits of any script as 0 to 9. */
function withoutSeparators(text: string): string {
  const digitOf = (code: number): number =>
    /\p{Nd}/u.test(String.fromCodePoint(code - 1)) ? digitOf(code - 1) + 1 : 0;
  return text
    .replace(/(?![0-9])\p{Nd}/gu, (digit) => String(digitOf(digit.codePointAt(0) ?? 0) % 10))
    .replace(/(?<![\w.])\d{1,3}(?:[_'’٬]\d{3})+(?!\d)|\b\d\d?(?:,\d\d)+,\d{3}\b/g, (number) =>
      number.replace(/\D/g, ""),
    );
}

/** The second reading, in which a space or a point groups digits, and a comma is a decimal point. */
function asContinental(text: string): string {
  return text
    .replace(/(?<![\d.,])[1-9]\d{0,2}(?:[ .]\d{3})+(?!\d|\.\d)/g, (number) => number.replace(/\D/g, ""))
    .replace(/(?<=\d),(?=\d\d?(?!\d))/g, ".");
}

function firstUnsupported(
  claim: string,
  quote: string,
  allowed: readonly string[],
  isForeign: boolean,
): string | undefined {
  const quoted = amountsIn(quote);
  const claimed = amountsIn(claim).filter(({ written }) => !isForeign || /\d/.test(written));
  const isClaimed = ({ values }: Amount): boolean =>
    claimed.some((each) => each.values.some((value) => values.includes(value)));
  const mayBeSpelled = (value: string): boolean =>
    isForeign && Number(value) <= USUALLY_SPELLED && quoted.every(isClaimed);
  const lower = quote.toLowerCase();
  const implied = new Set([
    ...allowed,
    ...IMPLIED.flatMap(([words, ...values]) => (words.test(lower) ? values.map(String) : [])),
    ...(/\b(noon|midday)\b/.test(lower) ? ["12:00"] : []),
  ]);
  const counts = Array.from(quote.matchAll(NAMES), ([list]) => String(list.split(/,? (?:and|&) |, /).length));
  for (const { written, values, unit } of claimed) {
    // "One" is as often a pronoun as a number.
    if (written === "one" && !unit) continue;
    const same = quoted.filter((each) => each.values.some((value) => values.includes(value)));
    if (same.length === 0) {
      const isImplied = values.some(
        (value) => implied.has(value) || mayBeSpelled(value) || (!unit && counts.includes(value)),
      );
      const hasOtherAmount = unit && quoted.some((each) => each.unit?.kind === unit.kind);
      if (!isImplied || hasOtherAmount) return `the number ${written} is not in its quotation`;
    } else if (unit && same.every((each) => each.unit && each.unit.kind !== unit.kind)) {
      return `its quotation gives ${written} in another unit than "${unit.written}"`;
    }
  }
  return undefined;
}

function amountsIn(text: string): Amount[] {
  const lower = text.toLowerCase();
  return Array.from(lower.matchAll(NUMBER), (match) => {
    const after = lower.slice(match.index + match[0].length, match.index + match[0].length + 24);
    const kind = UNITS.findIndex((unit) => unit.test(after));
    const written = UNITS[kind]?.exec(after)?.[0].replace(/^[ -]/, "");
    return { written: match[0], values: valuesOf(match.groups ?? {}), unit: written ? { kind, written } : undefined };
  });
}

function valuesOf({ digits, tens, unit, small, scale, half }: Record<string, string | undefined>): string[] {
  const spelled = tens ? 20 + 10 * TENS.indexOf(tens) + SMALL.indexOf(unit ?? "zero") : SMALL.indexOf(small ?? "one");
  // Zeros after a point stay, since 3.10 may be a version; a lone ".0" or ".00" does not.
  const plain = (digits ?? String(spelled))
    .replace(/^(−|minus )/, "-")
    .replace(/,(?=\d{3}(?!\d))/g, "")
    .replace(/^0+(?=\d)/, "")
    .replace(/^(-?\d+)\.0+$/, "$1");
  if (scale)
    return [String(Math.round(Number(plain.replace(",", ".")) * (SCALES[scale.trim()] ?? 1)) || plain + scale)];
  const [hour = "", minute = "00"] = plain.split(/[:.]/);
  if (half) return [`${(Number(hour) % 12) + (half === "p" ? 12 : 0)}:${minute}`, plain];
  return [plain];
}
