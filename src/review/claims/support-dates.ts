/** Whether a claim's dates are in its quotation or follow from the source's date. */
import { addDays, daysBetween, libraries, localDay, monthName } from "../../base";

const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const MONTH =
  "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)";
const DAY = "\\d\\d?(?:st|nd|rd|th)?";
/** A colon may follow a date, but in "May 3:30" the 3 is an hour. */
const DATE = new RegExp(
  `(?<![\\w-])(?:(?:19|20)\\d\\d-(?:0\\d|1[0-2])(?:-\\d\\d)?|${DAY} (?:of )?${MONTH}(?:,? \\d{4})?|${MONTH} \\d{4}|${MONTH} ${DAY}(?:,? \\d{4})?)(?![\\w-]|(?<= \\d\\d?):\\d)`,
  "g",
);
/** At the start of a sentence, three months are also ordinary words. */
const CALENDAR_WORD = new RegExp(
  `\\b(?:${WEEKDAYS.join("|")}|January|February|April|June|July|September|October|November|December|(?<=\\w )(?:March|May|August))(?=s?\\b)`,
  "g",
);
const RELATIVE = new RegExp(
  `\`[^\`]*\`|"[^"]*"|“[^”]*”|(\\b(?:on|of|by|for|from|since|until|till|before|after) )?(?<![\\w./-])((?:^Y|y)esterday|(?:^T|t)o(?:day|morrow)|(?:^L|l)ast (?:${WEEKDAYS.join("|")})(?! of| in)|(?:^N|n)ext (?:${WEEKDAYS.join("|")}))(?![\\w('’-]|\\.\\w)`,
  "g",
);

/** The claim with "yesterday" or "last Friday" as a date, since it will be read long after. */
export function withAbsoluteDates(claim: string, date: string | undefined): string {
  if (!date) return claim;
  return claim.replace(RELATIVE, (whole: string, preposition?: string, words?: string, at = 0): string => {
    const isIdiom = /\b(?:the|every|day) $/i.test(claim.slice(0, at));
    const day = words && !isIdiom && libraries.chrono().parseDate(words, noonOf(date));
    return day ? `${preposition ?? (at === 0 ? "On " : "on ")}${localDay(day)}` : whole;
  });
}

type DateCheck = { readonly fault: string } | { readonly rest: string; readonly years: readonly string[] };

/** Gives the claim without its dates, and the years that it may name. */
export function checkDates(claim: string, quote: string, date: string | undefined): DateCheck {
  const days = daysIn(quote, date);
  const lower = quote.toLowerCase();
  const stated: string[] = [];
  for (const written of claim.match(DATE) ?? []) {
    const matching = days.filter(matcherOf(written));
    const isQuoted = new RegExp(`(?<!\\d)${written}(?!\\d)`, "i").test(quote);
    if (!isQuoted && matching.length === 0)
      return { fault: `the date "${written}" is not in its quotation and does not follow from the source's date` };
    stated.push(...matching);
  }
  const rest = claim.replace(DATE, " ");
  const follows = new Set([...days.map(monthName), ...stated.map((day) => WEEKDAYS[noonOf(day).getDay()])]);
  // In lower case, "may", "march", "sat" and "sun" are other words.
  const isQuoted = (word: string): boolean =>
    (!/^Ma/.test(word) && lower.includes(word.toLowerCase())) ||
    new RegExp(`\\b(?:${word}|${word.toUpperCase()}|${word.slice(0, 3)}(?:s|t|rs?)?)\\b`).test(quote);
  const word = rest.match(CALENDAR_WORD)?.find((each) => !follows.has(each) && !isQuoted(each));
  return word
    ? { fault: `the time "${word}" is not in its quotation` }
    : { rest, years: days.map((day) => day.slice(0, 4)) };
}

function noonOf(day: string): Date {
  return new Date(`${day}T12:00:00`);
}

/** The source's day, and every day that the quotation may mean by what it names. */
function daysIn(quote: string, date: string | undefined): string[] {
  if (!date) return [];
  const results = [false, true].flatMap((forwardDate) =>
    libraries
      .chrono()
      .parse(quote, noonOf(date), { forwardDate })
      .map((result) => ({ result, forwardDate })),
  );
  const days = results.flatMap(({ result: { start, end, text }, forwardDate }) => {
    const named = [start, end].flatMap((part) => (part ? [localDay(part.date())] : []));
    const isPast = /\b(last|past|ago|yesterday)\b/i.test(text);
    if (isPast && forwardDate) return [];
    if (!start.isCertain("weekday") || start.isCertain("day")) return named;
    // "Last Monday", said on a Friday, may be four days back or eleven. A bare weekday may lie either way.
    const [least, most] = isPast ? [-7 - noonOf(date).getDay(), -1] : /\bnext\b/i.test(text) ? [1, 13] : [-7, 7];
    return named
      .flatMap((day) => [day, addDays(day, -7)])
      .filter((day) => daysBetween(date, day) >= least && daysBetween(date, day) <= most);
  });
  // A claim that keeps the quotation's "yesterday" has had it turned into a date by the same rule.
  const resolved = withAbsoluteDates(quote, date).match(/\d{4}-\d\d-\d\d/g) ?? [];
  return [date, ...days, ...resolved.filter((day) => !quote.includes(day))];
}

/** A test of whether a day agrees with as much of a date as is written. */
function matcherOf(written: string): (day: string) => boolean {
  if (/^\d{4}-/.test(written)) return (day) => day.startsWith(written);
  const month = new RegExp(MONTH).exec(written)?.[0] ?? "";
  const year = /\d{4}/.exec(written)?.[0] ?? "";
  const number = /(?<!\d)\d\d?(?!\d)/.exec(written)?.[0];
  return (day) =>
    day.startsWith(year) && monthName(day).startsWith(month) && (!number || Number(day.slice(8)) === Number(number));
}
