/** Reads names and values in the date formats that a brain's owner has declared. The formats are Moment's. */
import type { Moment } from "moment";
import { libraries, parseDay, stemOf, withoutExtension } from "../../base";
import { unbracketed } from "../../markdown";
import type { Layout } from "../notes/layout";
import { type NamedDays, weekNumbered } from "../notes/named-days";

export type Period = "day" | "week" | "month" | "quarter" | "year";

/** Where a tool puts the note for each period, and how it names it. */
export interface Calendar {
  /** Empty, or ending in `/`. */
  readonly folder: string;
  /** It may hold folders, as `YYYY/MM/DD` does. */
  readonly format: string;
  readonly period: Period;
}

const ISO_DAY = "YYYY-MM-DD";
/** Formats that are read without being declared, and so need no library. */
const USUAL = /^(?:YYYY([-_./]?)MM\1DD|(?:gggg|GGGG|YYYY)-\[W\](?:ww|WW))$/;
const LITERAL = /\[[^\]]*\]/g;

/** Gives a way to find the days that a path is named for by one of these calendars. */
export function calendarReader(calendars: readonly Calendar[]): (path: string) => NamedDays | undefined {
  const readers = calendars.filter(({ format }) => !USUAL.test(format)).map(pathReader);
  return (path: string): NamedDays | undefined => {
    let titled: NamedDays | undefined;
    for (const read of readers) {
      const found = read(path);
      if (found?.form === "whole") return found;
      titled ??= found;
    }
    return titled;
  };
}

/** Gives a way to read a day in the usual spellings, and where those fail or leave doubt, in these formats. */
export function dayReader(formats: readonly string[]): Layout["readDay"] {
  const readers = formats.filter((format) => !USUAL.test(format) && isComplete(format, "day")).map(dayParser);
  return (written: string): ReturnType<typeof parseDay> => {
    const usual = parseDay(written);
    if (usual && usual !== "ambiguous") return usual;
    for (const read of readers) {
      const day = atStart(unbracketed(written), read)?.day;
      if (day) return day;
    }
    return usual;
  };
}

export function formatDay(day: string, format: string): string {
  return format === ISO_DAY ? day : libraries.moment().utc(day).format(format);
}

type Parser = (text: string) => NamedDays | undefined;

/** A note of a day or a week that has been moved out of its folder is still known by its name, as Obsidian knows it. */
function pathReader({ folder, format, period }: Calendar): Parser {
  const parser = (of: string): Parser | undefined => (isComplete(of, period) ? periodParser(of, period) : undefined);
  const isShort = period === "day" || period === "week";
  const inFolder = parser(format);
  const byName = isShort ? parser(format.slice(format.lastIndexOf("/") + 1)) : undefined;
  return (path: string): NamedDays | undefined => {
    if (!/\d\d/.test(path)) return undefined;
    const below = path.startsWith(folder) ? withoutExtension(path).slice(folder.length) : undefined;
    const found = inFolder && below && (isShort ? atStart(below, inFolder) : inFolder(below));
    if (found || !byName) return found || undefined;
    // Elsewhere, a name of digits alone is as likely to be an id.
    const moved = below !== undefined || /\D/.test(stemOf(path)) ? atStart(stemOf(path), byName) : undefined;
    if (below !== undefined || !moved) return moved;
    return /YYYY|gggg/i.test(format) ? { ...moved, form: "titled" } : undefined;
  };
}

/** Reads the whole text, or else the words that it begins with. */
function atStart(text: string, parse: Parser): NamedDays | undefined {
  const whole = parse(text);
  if (whole) return whole;
  for (const { index } of text.matchAll(/(?<=\S)[ _T]|-(?=\D)/g)) {
    const start = parse(text.slice(0, index));
    if (start) return { ...start, form: "titled" };
  }
  return undefined;
}

/** Whether a format names its period in full. Moment would fill in what is missing from today's date. */
function isComplete(format: string, period: Period): boolean {
  const tokens = format.replace(LITERAL, "");
  const day = /DDD|M.*D|D.*M|w.*[de]|[de].*w|W.*[dE]|[dE].*W/;
  const needed = { day, week: /[wW]|M.*D|D.*M/, month: /M/, quarter: /Q/, year: /./ }[period];
  return /^(?:L{1,2}|l{1,2})$/.test(tokens) || (/YY|gg|GG/.test(tokens) && needed.test(tokens));
}

function periodParser(format: string, period: Period): Parser {
  if (period === "day") return dayParser(format);
  if (period === "week" && /w/i.test(format.replace(LITERAL, ""))) {
    // Moment passes over a week's number when a month stands beside it, so the number is read as if it were minutes.
    const asMinutes = (token: string): string =>
      token.startsWith("[") ? token : token.replace(/g/gi, "Y").replace(/w/gi, "m");
    const parse = momentParser(format.replace(/\[[^\]]*\]|[gw]+/gi, asMinutes));
    return (text) => parse(text).map((time) => weekNumbered(time.year(), time.minute(), "whole"))[0];
  }
  const parse = momentParser(format);
  const endOf = (first: Moment): string => first.add(1, `${period}s`).subtract(1, "day").locale("en").format(ISO_DAY);
  return (text) => {
    const last = parse(text).map(endOf).sort().at(-1);
    return last ? { last, isPeriod: true, form: "whole" } : undefined;
  };
}

function dayParser(format: string): Parser {
  const parse = momentParser(format);
  return (text) => {
    const days = parse(text).map((time) => time.toISOString().slice(0, 10));
    const last = days.sort().at(-1);
    // One word can be different months in two languages.
    return last ? { day: last === days[0] ? last : undefined, last, form: "whole" } : undefined;
  };
}

/**
 * Gives every reading of a text. A tool writes months and weekdays in its owner's language, which the brain does not
 * record. So where English fails, the languages that fitted last are tried, and then all of them.
 */
function momentParser(format: string): (text: string) => Moment[] {
  const hasWords = /MMM|dd|Do|LL|ll/.test(format.replace(LITERAL, ""));
  let shape: string | undefined;
  let languages: string[] = [];
  return (text: string): Moment[] => {
    shape ??= shapeOf(formatDay("2000-10-20", format));
    if (shapeOf(text) !== shape) return [];
    const english = libraries.moment().utc(text, format, "en", true);
    if (english.isValid()) return [english];
    if (!hasWords) return [];
    const moment = libraries.momentWithLocales();
    const inEach = (names: readonly string[]): Moment[] =>
      names.map((name) => moment.utc(text, format, name, true)).filter((time) => time.isValid());
    let readings = inEach(languages);
    if (readings.length === 0) readings = inEach(moment.locales());
    if (readings.length > 0) languages = readings.map((time) => time.locale());
    return readings;
  };
}

/** The numbers and folders in a text, which are the same for every date in one format. It is a cheap first test. */
function shapeOf(text: string): string {
  return text.replace(/\d+|[^\d/]+/g, (run) => (/^\d{4}/.test(run) ? "Y" : /^\d/.test(run) ? "N" : ""));
}
