/** Days are strings, YYYY-MM-DD, in the user's own time zone. */

const MONTHS = "January February March April May June July August September October November December".split(" ");
/** `20260302`, with or without a time. No Unix timestamp between 1977 and 2030 can be mistaken for one. */
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:(?:\d\d){0,3}|[T _-]\d\d.*)$/;
const DAY_MS = 86_400_000;

export function localDay(time: Date): string {
  return format(time.getFullYear(), time.getMonth() + 1, time.getDate());
}

declare const rough: unique symbol;

/**
 * A day that may be only a guess, such as a file's modification time. It can decide what is due or comes first. It is a
 * count of days and not text, so it does not fit anywhere that a date is cited or shown.
 */
export type RoughDay = number & { readonly [rough]: true };

/** A brain has far fewer days than notes, and parsing one is slow. */
const roughDays = new Map<string, RoughDay>();

export function roughly(day: string): RoughDay {
  let count = roughDays.get(day);
  if (count === undefined) {
    count = Math.round(Date.parse(day) / DAY_MS) as RoughDay;
    roughDays.set(day, count);
  }
  return count;
}

export function daysBetween(earlier: string | RoughDay, later: string | RoughDay): number {
  const count = (day: string | RoughDay): number => (typeof day === "string" ? roughly(day) : day);
  return count(later) - count(earlier);
}

/** Whether a day is `since` or later. Every day is, where there is no such limit. */
export function isSince(day: string | RoughDay, since: string | RoughDay | undefined): boolean {
  return since === undefined || since === "" || daysBetween(since, day) >= 0;
}

/** How a date that is not known is shown in a sentence or a citation. */
export const DATE_UNKNOWN = "date unknown";

/** The value for a field or an attribute that is named "date". */
export function dayOrUnknown(day: string | undefined): string {
  return day ?? "unknown";
}

/** For sorting, earliest first. No day counts as earliest. */
export function compareDays(a = "", b = ""): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

export function monthName(day: string): string {
  return MONTHS[Number(day.slice(5, 7)) - 1] ?? "";
}

/** Reads the usual spellings. `03/04/2026` could be either of two days, and gives "ambiguous". */
export function parseDay(written: string): string | "ambiguous" | undefined {
  if (/^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])$/.test(written)) return written;
  // Every spelling has a year, or a longer number.
  if (!/\d{4}/.test(written)) return undefined;
  const text = written.trim().replace(/^\[\[|\]\]$/g, "");
  const iso = /^(\d{4})[-/._年] ?(\d\d?)[-/._月] ?(\d\d?)(?!\d)/.exec(text) ?? COMPACT.exec(text);
  if (iso) {
    const day = calendarDay(Number(iso[1]), Number(iso[2]), Number(iso[3]));
    const zoned = text.length > 16 && /:\d\d(\.\d+)? ?(Z|[+-]\d\d:?\d\d)$/.test(text) ? new Date(text) : undefined;
    return day && zoned && !Number.isNaN(zoned.getTime()) ? localDay(zoned) : day;
  }
  if (/^\d{12,13}$/.test(text)) return localDay(new Date(Number(text)));
  if (/^\d{10}$/.test(text)) return localDay(new Date(Number(text) * 1000));
  const numeric = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)/.exec(text);
  if (numeric) {
    const dayFirst = calendarDay(Number(numeric[4]), Number(numeric[3]), Number(numeric[1]));
    const monthFirst =
      numeric[2] === "." ? undefined : calendarDay(Number(numeric[4]), Number(numeric[1]), Number(numeric[3]));
    return dayFirst && monthFirst && dayFirst !== monthFirst ? "ambiguous" : (dayFirst ?? monthFirst);
  }
  return wordedDay(text);
}

/** The day in a file's name or folders: `20260302-daily`, `2026_03_02`, `2026/03/02`, `journal.2026.03.02`. */
export function dayInPath(path: string): string | undefined {
  const match = /(?<![0-9a-z])((?:19|20)\d\d)([-_./]?)(\d\d)\2(\d\d)(?![0-9a-z])[^/]*$/i.exec(path);
  return match ? calendarDay(Number(match[1]), Number(match[3]), Number(match[4])) : undefined;
}

/** The day of a name that starts with a day and a time, as a Zettelkasten's do: `202603021030 Glaze`. */
export function dayOfStamp(stem: string): string | undefined {
  const match = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:[01]\d|2[0-3])(?:[0-5]\d){1,2}(?![0-9a-z])/i.exec(stem);
  return match ? calendarDay(Number(match[1]), Number(match[2]), Number(match[3])) : undefined;
}

function wordedDay(text: string): string | undefined {
  const match =
    /^(?:[a-z]{3,9},? )?(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?<month>[a-z]{3,9})\.?,?[ -](?<year>\d{4})\b/i.exec(
      text,
    ) ?? /^(?:[a-z]{3,9},? )?(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})\b/i.exec(text);
  const { day, month = "?", year } = match?.groups ?? {};
  const index = MONTHS.findIndex((name) => name.toLowerCase().startsWith(month.toLowerCase()));
  return index < 0 ? undefined : calendarDay(Number(year), index + 1, Number(day));
}

function calendarDay(year: number, month: number, day: number): string | undefined {
  const exists = month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= new Date(year, month, 0).getDate());
  return exists ? format(year, month, day) : undefined;
}

function format(year: number, month: number, day: number): string {
  return `${String(year).padStart(4, "0")}-${String(month).padStart(2, "0")}-${String(day).padStart(2, "0")}`;
}
