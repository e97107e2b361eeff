/** The ways in which a claim may write a date or a range. Each is brought into one form, so that one check serves all. */

import { addDays, monthName } from "../../base";

export const MONTH =
  "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)";
export const DAY = "\\d\\d?(?:st|nd|rd|th)?";
const YEAR = "(?:19|20)\\d\\d";

/** One end of a range. It may leave its month and its year to the other end. */
const END = `(?:(?:${DAY} (?:of )?)?${MONTH}(?: ${DAY}(?!\\d))?|${DAY})(?:,? ${YEAR})?`;
const WORDED_RANGE = new RegExp(
  `(?<![\\w-])(${END})(?: (?:to|and|until|through) | ?[–—-] ?)(${END})(?![\\w-]|[.:,]\\d)`,
  "g",
);
const NUMERIC = new RegExp(
  `(?<![\\w./-])(?:${YEAR}(?:[/.]\\d\\d?){2}|(?:\\d\\d?[/.]){2}${YEAR}|\\d\\d?/${YEAR}|${YEAR}/\\d\\d)(?![\\w/-]|\\.\\d)`,
  "g",
);
const WEEK = new RegExp(`(?<![\\w-])(${YEAR})-W(\\d\\d)(?![\\w-])`, "g");

/**
 * The claim with its ranges and its numeric dates as `YYYY-MM-DD` or `YYYY-MM`. `follows` says whether such a date or
 * range follows from the source. One that does not stays as it is written, and so does one that has no such reading.
 * `years` are those that a range with no year may lie in.
 */
export function withPlainDates(
  claim: string,
  years: readonly string[],
  follows: (from: string, to?: string) => boolean,
): string {
  const range = (readings: readonly (readonly string[])[]): string | undefined =>
    readings.find(([from = "", to]) => follows(from, to))?.join(" to ");
  return claim
    .replace(
      new RegExp(`\\b(${MONTH})(?:(?<=\\b\\w{3,4})\\.|,| of)(?= ${YEAR}\\b)|\\b(${MONTH})\\.(?= ${DAY}\\b)`, "g"),
      "$1$2",
    )
    .replace(WEEK, (whole, year: string, week: string) => range([weekOf(year, Number(week))]) ?? whole)
    .replace(NUMERIC, (whole) => range(readingsOf(whole).map((date) => [date])) ?? whole)
    .replace(WORDED_RANGE, (whole, from: string, to: string) => range(rangesOf(from, to, years)) ?? whole);
}

function iso(...parts: readonly (string | number | undefined)[]): string {
  return parts.flatMap((part) => (part === undefined ? [] : String(part).padStart(2, "0"))).join("-");
}

/** The day may stand before the month or after it. */
function readingsOf(numeric: string): string[] {
  const parts = numeric.split(/[/.]/);
  if (parts[0]?.length === 4) return [iso(...parts)];
  const [year, ...rest] = parts.toReversed();
  return [iso(year, ...rest), iso(year, ...rest.toReversed())];
}

/** Monday and Sunday. The first week of a year is the one with 4 January. */
function weekOf(year: string, week: number): string[] {
  const fourth = `${year}-01-04`;
  const monday = addDays(fourth, 7 * (week - 1) - ((new Date(fourth).getUTCDay() + 6) % 7));
  return [monday, addDays(monday, 6)];
}

function partsOf(end: string): { year?: string; month?: number; day?: string } {
  const name = new RegExp(MONTH).exec(end)?.[0];
  const months = Array.from({ length: 12 }, (_, at) => at + 1);
  const month = name ? months.find((each) => monthName(iso(2000, each, 1)).startsWith(name)) : undefined;
  return { year: /\d{4}/.exec(end)?.[0], month, day: /(?<!\d)\d\d?(?!\d)/.exec(end)?.[0] };
}

function rangesOf(start: string, end: string, years: readonly string[]): string[][] {
  const [from, to] = [partsOf(start), partsOf(end)];
  const [first, last] = [from.month ?? to.month, to.month ?? from.month];
  if (!first || !last || !from.day !== !to.day) return [];
  const turn = first > last ? 1 : 0;
  const endYears = to.year ? [Number(to.year)] : from.year ? [Number(from.year) + turn] : years.map(Number);
  return endYears.map((year) => [iso(from.year ?? year - turn, first, from.day), iso(year, last, to.day)]);
}
