/** The days that a text's dates and periods stand for, such as "last Tues" or "three years ago". The words are English. */

import type { ParsedResult } from "chrono-node";
import { addDays, daysBetween, libraries, localDay } from "../../base";

/** From one day to another, both included. */
export interface Period {
  readonly from: string;
  readonly to: string;
}

export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

const PAST = /\b(?:last|past|ago|yesterday)\b/i;
const UNIT = /\b(weekend|week|month|year)s?\b/i;
/** The date library gives these a number, which the writer did not. */
const VAGUE = /\b(?:few|couple|several|half)\b/i;

export function noonOf(day: string): Date {
  return new Date(`${day}T12:00:00`);
}

/** The text in the spellings that the date library reads. A weekday may be cut short anywhere, as "Tues" and "Weds" are. */
export function spelledOut(text: string): string {
  return text
    .replace(/(?<=\b(?:last|next|this|on) )\p{L}{4,8}\b|(?<=[\p{Ll},] )\p{Lu}\p{Ll}{3,7}\b/giu, (word) => {
      const start = word.toLowerCase().replace(/(?<=^wed)s$/, "");
      return WEEKDAYS.find((day) => day.toLowerCase().startsWith(start)) ?? word;
    })
    .replace(/\b(day|week|month|year)(s?) back\b/gi, "$1$2 ago")
    .replace(/\byr(s?)\b/gi, "year$1");
}

/** Every period that a text may mean by what it names, when it was written on `date`. A day is a period too. */
export function periodsIn(text: string, date: string): Period[] {
  const spelled = spelledOut(text);
  // The library counts in weeks, and not in weekends.
  const weekends = Array.from(spelled.matchAll(/\b(\S+) weekends ago\b/gi), ([, count]) => `${count} weeks ago`)
    .flatMap((each) => libraries.chrono().parseDate(each, noonOf(date)) ?? [])
    .flatMap((day) => [0, 7].map((later) => weekendBefore(addDays(localDay(day), later))));
  const named = [false, true].flatMap((forwardDate) =>
    libraries
      .chrono()
      .parse(spelled, noonOf(date), { forwardDate })
      .flatMap((result) => (forwardDate && PAST.test(result.text) ? [] : readingsOf(result, date))),
  );
  return [...named, ...weekends];
}

function readingsOf({ start, end, text }: ParsedResult, date: string): Period[] {
  const day = localDay(start.date());
  const unit = UNIT.exec(text)?.[1]?.toLowerCase();
  const isPast = PAST.test(text);
  const single = (each: string): Period => ({ from: each, to: each });
  if (unit === "weekend") {
    // Only "last weekend" has one meaning, and even that has two where it is said at a weekend.
    const shifts = isPast
      ? noonOf(date).getDay() % 6 === 0
        ? [0, 7]
        : [0]
      : /\bnext\b/i.test(text)
        ? [7, 14]
        : [0, 7];
    return shifts.map((shift) => weekendBefore(addDays(date, shift)));
  }
  if (end) {
    // The library may move a day to make a range of two, so each is also read by itself.
    const ends = Array.from(text.matchAll(RELATIVE)).flatMap(([, , words]) =>
      words && words !== text ? periodsIn(words, date) : [],
    );
    return [{ from: day, to: localDay(end.date()) }, ...ends];
  }
  if (start.isCertain("weekday") && !start.isCertain("day")) {
    // "Last Monday", said on a Friday, may be four days back or eleven. A bare weekday may lie either way.
    const [least, most] = isPast ? [-7 - noonOf(date).getDay(), -1] : /\bnext\b/i.test(text) ? [1, 13] : [-7, 7];
    const isNear = (each: string): boolean => daysBetween(date, each) >= least && daysBetween(date, each) <= most;
    return [day, addDays(day, -7)].filter(isNear).map(single);
  }
  if (!unit) {
    if (start.isCertain("day") || !start.isCertain("month")) return [single(day)];
    return [day, addDays(day, -365)].slice(0, start.isCertain("year") ? 1 : 2).map((each) => around(each, "month"));
  }
  const distance = daysBetween(date, day);
  // "For three years" may as well end now as begin now.
  const days = /^for\b/i.test(text) ? [day, addDays(date, -distance)] : [day];
  return days.flatMap((each) => {
    if (!VAGUE.test(text)) return [around(each, unit), ...(unit === "week" ? [single(each)] : [])];
    const [from = each, to = each] = [0.5, 1.7]
      .map((part) => addDays(date, Math.round(part * daysBetween(date, each))))
      .sort();
    return [{ from: around(from, unit).from, to: around(to, unit).to }];
  });
}

/** The last whole Saturday and Sunday before a day. */
function weekendBefore(day: string): Period {
  const to = addDays(day, -(noonOf(day).getDay() || 7));
  return { from: addDays(to, -1), to };
}

/** The week from Monday, the month or the year in which a day lies. */
function around(day: string, unit: string): Period {
  if (unit === "year") return { from: `${day.slice(0, 4)}-01-01`, to: `${day.slice(0, 4)}-12-31` };
  const from = unit === "month" ? `${day.slice(0, 7)}-01` : addDays(day, -((noonOf(day).getDay() + 6) % 7));
  return { from, to: unit === "month" ? addDays(`${addDays(from, 31).slice(0, 7)}-01`, -1) : addDays(from, 6) };
}

const WEEKDAY = `(?:${WEEKDAYS.join("|")})`;
const RELATIVE = new RegExp(
  String.raw`\x60[^\x60]*\x60|"[^"]*"|“[^”]*”|(\b(?:on|of|by|for|from|since|until|till|before|after) )?(?<![\w./-])` +
    `((?:^Y|y)esterday|(?:^T|t)o(?:day|morrow)|(?:^L|l)ast (?:${WEEKDAY}|weekend|week|month|year)(?! of)(?!(?<=day) in)|` +
    String.raw`(?:^N|n)ext (?:${WEEKDAY}|week|month|year)|\w+ (?:day|week|month|year)s? ago)(?![\w('’-]|\.\w)`,
  "g",
);

/** The claim with "yesterday" as a date, and "last month" or "three years ago" as a period, since it is read long after. */
export function withAbsoluteDates(claim: string, date: string | undefined): string {
  if (!date) return claim;
  const spelled = claim.replace(/\b(?:last|next) \p{Lu}\p{Ll}{2,5}\b/gu, (words) => spelledOut(words));
  let isChanged = false;
  const dated = spelled.replace(RELATIVE, (whole: string, preposition?: string, words?: string, at = 0): string => {
    const written = words && isMeantAsItStands(words, spelled.slice(0, at), preposition) && writtenPeriod(words, date);
    if (!written) return whole;
    isChanged = true;
    const opening = at === 0 ? written.opening.replace(/^./, (letter) => letter.toUpperCase()) : written.opening;
    return `${preposition ?? `${opening} `}${written.period}`;
  });
  return isChanged ? dated : claim;
}

/** "The last Friday" is no date, and neither is the end of "a few years ago" or of "more than twenty two years ago". */
function isMeantAsItStands(words: string, before: string, preposition: string | undefined): boolean {
  if (/\b(?:the|every|day) $/i.test(before) || /\b(?:['’]s|her|his|their|its|my|our) $/.test(before)) return false;
  if (!/ago$/.test(words)) return true;
  const isQualified = /(?:\d[.,]?|ty |\b(?:than|over|under|about|around|almost|nearly|least|or|to|a|an|half) )$/i.test(
    before,
  );
  return !VAGUE.test(`${before.slice(-10)}${words}`) && (preposition !== undefined || !isQualified);
}

function writtenPeriod(words: string, date: string): { opening: string; period: string } | undefined {
  const parsed = libraries.chrono().parseDate(words, noonOf(date));
  if (!parsed) return undefined;
  const day = localDay(parsed);
  const unit = UNIT.exec(words)?.[1];
  if (!unit) return { opening: "on", period: day };
  if (unit === "year" || unit === "month") return { opening: "in", period: day.slice(0, unit === "year" ? 4 : 7) };
  const { from, to } = unit === "weekend" ? weekendBefore(date) : around(day, unit);
  return { opening: "during", period: `${from} to ${to}` };
}
