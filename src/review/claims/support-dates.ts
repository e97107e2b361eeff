/** Whether a claim's dates are in its quotation or follow from the source's date. */
import { addDays, daysBetween, monthName } from "../../base";
import { noonOf, type Period, periodsIn, spelledOut, WEEKDAYS } from "./periods";
import { DAY, MONTH, withPlainDates } from "./written-dates";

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
const RANGE =
  /(?<![\w-])(\d{4}-\d\d(?:-\d\d)?) ?(?:to|and|until|through|[–—/]|\.\.|(?<= )-) ?(\d{4}-\d\d(?:-\d\d)?)(?![\w-])/g;
/** A week may start on Sunday or on Monday, or be the seven days up to the source's date. */
const SLACK_DAYS = 6;
/** How far "last summer" may reach. The date library knows no seasons. */
const SEASON_DAYS = 550;

/** A quotation, with the day on which it was written. */
export interface Dated {
  readonly quote: string;
  readonly date?: string | undefined;
}

type DateCheck = { readonly fault: string } | { readonly rest: string; readonly years: readonly string[] };

/**
 * Gives the claim without its dates, and the years that it may name. Where the quotations are in a language whose words
 * for times are not known, a date that is worked out from them is left to a model.
 */
export function checkDates(claim: string, quotations: readonly Dated[], isForeign = false): DateCheck {
  const quote = spelledOut(quotations.map((each) => each.quote).join("\n"));
  const own = quotations.flatMap(({ date }) => (date ? [{ from: date, to: date }] : []));
  const named = quotations.flatMap(({ quote, date }) => (date ? periodsIn(quote, date) : []));
  const periods = [...own, ...named];
  const seasons = quotations.flatMap(({ quote, date }) => (date ? seasonsIn(quote, date) : []));
  const isOpen = isForeign && own.length > 0 && !/\d{4}-\d\d/.test(quote);
  const ownYears = [...new Set([...periods, ...seasons].flatMap(yearsOf))];
  const failed = (written: string): DateCheck => ({
    fault: `the date "${written}" is not in its quotation and does not follow from the source's date`,
  });

  // A day in the middle of "last month" would say more than the source does.
  const daysToName = (isDay: boolean): string[] =>
    isDay ? periods.flatMap(statedDays) : [...periods.filter(isNoYear), ...seasons].flatMap(daysOf);
  const isNamed = (from: string, to: string): boolean =>
    [...named, ...seasons].some((each) => isMuchAs({ from, to }, each));
  const isStated = (date: string): boolean => daysToName(date.length > 7).some((day) => day.startsWith(date));
  const plain = withPlainDates(claim, ownYears, (from, to) => (to ? isNamed(from, to) : isStated(from)));
  const unranged = plain.replace(RANGE, (whole, from: string, to: string) => (isNamed(from, to) ? " " : whole));
  const stated: string[] = [];
  for (const written of unranged.match(DATE) ?? []) {
    const matches = matcherOf(written);
    const isDay = /^\d{4}-\d\d-|(?<![\d-])\d\d?(?![\d-])/.test(written);
    const matching = daysToName(isDay).filter(matches);
    const isQuoted = new RegExp(`(?<!\\d)${written}(?!\\d)`, "i").test(quote);
    if (!isQuoted && !isOpen && matching.length === 0) return failed(written);
    if (isDay) stated.push(...matching);
  }
  const rest = unranged.replace(DATE, " ");
  const months = periods.filter(isNoYear).flatMap(({ from, to }) => [from, to].map(monthName));
  const follows = new Set([...months, ...stated.map((day) => WEEKDAYS[noonOf(day).getDay()])]);
  const lower = quote.toLowerCase();
  // In lower case, "may", "march", "sat" and "sun" are other words.
  const isQuoted = (word: string): boolean =>
    (!/^Ma/.test(word) && lower.includes(word.toLowerCase())) ||
    new RegExp(`\\b(?:${word}|${word.toUpperCase()}|${word.slice(0, 3)}(?:s|t|rs?)?)\\b`).test(quote);
  const word = isOpen ? undefined : rest.match(CALENDAR_WORD)?.find((each) => !follows.has(each) && !isQuoted(each));
  if (word) return { fault: `the time "${word}" is not in its quotation` };
  const years = isOpen && !/\d{4}/.test(quote) ? (rest.match(/\b(?:19|20)\d\d\b/g) ?? []) : [];
  return { rest, years: [...years, ...ownYears] };
}

/** The time that "last" or "next" may reach where the date library cannot read the word after it. */
function seasonsIn(quote: string, date: string): Period[] {
  return Array.from(quote.matchAll(/\b(?:(last)|next) \p{L}+/giu)).flatMap(([words, isPast]) => {
    if (periodsIn(words, date).length > 0) return [];
    return [isPast ? { from: addDays(date, -SEASON_DAYS), to: date } : { from: date, to: addDays(date, SEASON_DAYS) }];
  });
}

/** Whether a claim's range is a named period, give or take where a week starts. Its ends may be months. */
function isMuchAs({ from, to }: Period, named: Period): boolean {
  const length = daysBetween(named.from, named.to);
  const slack = length < SLACK_DAYS ? Math.min(length, 1) : SLACK_DAYS;
  const [first, last] = [addDays(named.from, -slack), addDays(named.to, slack)];
  const isInside = from >= first.slice(0, from.length) && to <= last.slice(0, to.length);
  return from <= to && isInside && from <= named.to && to >= named.from.slice(0, to.length);
}

/** The days that a claim may name for a period: its ends, as in "the week of 2 March". A week may start on Sunday. */
function statedDays({ from, to }: Period): string[] {
  const ends = [from, to];
  return daysBetween(from, to) === 6 ? [...ends, ...ends.map((day) => addDays(day, -1))] : ends;
}

function isNoYear({ from, to }: Period): boolean {
  return daysBetween(from, to) < 364;
}

function daysOf({ from, to }: Period): string[] {
  return Array.from({ length: daysBetween(from, to) + 1 }, (_, later) => addDays(from, later));
}

function yearsOf({ from, to }: Period): string[] {
  const [first = 0, last = 0] = [from, to].map((day) => Number(day.slice(0, 4)));
  return Array.from({ length: last - first + 1 }, (_, later) => String(first + later));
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
