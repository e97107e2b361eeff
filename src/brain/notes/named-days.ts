/** The day, or the longer period, that a file is named for. Formats that an owner declares are in `date-formats.ts`. */
import { addDays, dayInPath, folderOf, parseDay, stemOf } from "../../base";

/** What a name says of when its note was written. */
export interface NamedDays {
  /** Absent where the name stands for several days, or could be read as either of two. */
  readonly day?: string;
  /** The last day that it may stand for. */
  readonly last: string;
  /** It stands for a week or more, so no one day is the day of all that the note says. */
  readonly isPeriod?: boolean;
  /** `whole` where the name says no more than this, and `titled` where it, or the folder's name, opens a title. */
  readonly form: "whole" | "titled";
}

/** A folder whose dated files are records of their days. */
export const LOG_FOLDER = /(^|\/)(journals?|diary|logs?|sessions)\//i;

const WEEKDAY = "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*";
const ONLY_A_DATE = new RegExp(`^[\\d_.年月日 -]+(?:[ _-](?:daily|journal|${WEEKDAY}))?$`, "i");
const NUMERIC_START = /^(?:(?:19|20)\d\d(?:[-_. 年]\d\d?[-_. 月]\d\d?|\d{4})|\d\d?([-.])\d\d?\1(?:19|20)\d\d)(?!\d)/;
const WORDED_START = new RegExp(
  `^(?:${WEEKDAY},? )?(?:\\d\\d?\\S{0,2}[ -][a-z]{3,9}\\.?,?[ -]|[a-z]{3,9}\\.? \\d\\d?[a-z]{0,2},? )\\d{4}\\b`,
  "i",
);
const WEEK = /(?<![\da-z])((?:19|20)\d\d)[-_./ ]?(?:[CK]?W|week[-_ ]?)(\d\d?)(?![\da-z])(?=[^/]*$)/i;
const DAY_FOLDER = /(?:^|\/)((?:19|20)\d\d([-_./]?)\d\d\2\d\d)(?![\da-z])([^/]*)\/(.*)/i;

/** The days of a name that begins with a date, names a week, or lies in a day's folder. */
export function daysNamedBy(path: string): NamedDays | undefined {
  if (!/(?:19|20)\d\d/.test(path)) return undefined;
  const stem = stemOf(path);
  const day = dayInPath(path);
  if (day && ONLY_A_DATE.test(stem)) return { day, last: day, form: "whole" };
  return leadingDay(stem) ?? namedWeek(path, stem) ?? (day ? undefined : folderDay(path));
}

/** A week by its number. Wherever weeks are counted otherwise than by ISO 8601, the same number ends no later. */
export function weekNumbered(year: number, week: number, form: NamedDays["form"]): NamedDays | undefined {
  if (week < 1 || week > 53) return undefined;
  // The first week is the one that holds the fourth of January.
  const fourth = `${year}-01-04`;
  const toSunday = (7 - new Date(fourth).getUTCDay()) % 7;
  return { last: addDays(fourth, toSunday + 7 * (week - 1)), isPeriod: true, form };
}

function leadingDay(stem: string): NamedDays | undefined {
  const numeric = NUMERIC_START.exec(stem)?.[0];
  const written = numeric ?? WORDED_START.exec(stem)?.[0];
  const day = written && parseDay(numeric?.replaceAll(" ", "-") ?? written);
  if (!day) return undefined;
  const form = written === stem ? "whole" : "titled";
  if (day !== "ambiguous") return { day, last: day, form };
  const [earlier, later] = written.split("-", 2).sort((a, b) => Number(a) - Number(b));
  return { last: parseDay(`${written.slice(-4)}-${later}-${earlier}`) ?? "", form };
}

function namedWeek(path: string, stem: string): NamedDays | undefined {
  const [written = "", year, week] = WEEK.exec(path) ?? [];
  return year ? weekNumbered(Number(year), Number(week), written.endsWith(stem) ? "whole" : "titled") : undefined;
}

/** Outside a log, a dated folder may be a backup or a project. So it must be named for the day alone, and hold the file itself. */
function folderDay(path: string): NamedDays | undefined {
  const [, written, , rest = "", below] = DAY_FOLDER.exec(folderOf(path)) ?? [];
  const day = written && dayInPath(written);
  if (!day) return undefined;
  const isDayFolder = LOG_FOLDER.test(path) || (below === "" && ONLY_A_DATE.test(day + rest));
  return isDayFolder ? { day, last: day, form: "titled" } : undefined;
}
