/** Where a vault keeps its daily and other periodic notes, by the settings of Obsidian and of two common plugins. */
import { attempt } from "../../base";
import { type Fields, firstText } from "../../markdown";
import type { Probe } from "../notes/layout";
import type { Calendar, Period } from "./date-formats";

const DAILY_NOTES = ".obsidian/daily-notes.json";
const PERIODIC_NOTES = ".obsidian/plugins/periodic-notes/data.json";
const CALENDAR = ".obsidian/plugins/calendar/data.json";
export const CALENDAR_FILES = [DAILY_NOTES, PERIODIC_NOTES, CALENDAR];

/** Each period, with its key in Periodic Notes before version 1, and the format that an empty setting stands for. */
const PERIODS: readonly (readonly [Period, string, string])[] = [
  ["day", "daily", "YYYY-MM-DD"],
  ["week", "weekly", "gggg-[W]ww"],
  ["month", "monthly", "YYYY-MM"],
  ["quarter", "quarterly", "YYYY-[Q]Q"],
  ["year", "yearly", "YYYY"],
];

export interface VaultCalendar extends Calendar {
  /** The path of the note that new ones are made from, with or without its extension. */
  readonly template: string | undefined;
}

/** One of the vault's settings files. Empty where it is missing or damaged. */
export function vaultSettings(probe: Probe, file: string): Fields {
  return fieldsOf(attempt((): unknown => JSON.parse(probe.read(file) ?? "{}")));
}

/** The `folder` of some settings, with a final `/`. Empty for the top of the vault. */
export function folderIn(settings: Fields): string {
  const folder = firstText(settings, "folder")?.replace(/^\/|\/$/g, "");
  return folder ? `${folder}/` : "";
}

export function vaultCalendars(probe: Probe): VaultCalendar[] {
  const periodic = vaultSettings(probe, PERIODIC_NOTES);
  const sets = [periodic, ...(Array.isArray(periodic.calendarSets) ? periodic.calendarSets.map(fieldsOf) : [])];
  const weeks = vaultSettings(probe, CALENDAR);
  const others: Partial<Record<Period, Fields>> = {
    day: vaultSettings(probe, DAILY_NOTES),
    week: { format: weeks.weeklyNoteFormat, folder: weeks.weeklyNoteFolder, template: weeks.weeklyNoteTemplate },
  };
  return PERIODS.flatMap(([period, olderKey, usualFormat]) => {
    const enabled = sets.map((set) => fieldsOf(set[period] ?? set[olderKey])).filter((each) => each.enabled === true);
    const other = others[period];
    return [...enabled, ...(other ? [other] : [])].map((settings) => ({
      period,
      folder: folderIn(settings),
      format: firstText(settings, "format") ?? usualFormat,
      template: firstText(settings, "template", "templatePath"),
    }));
  });
}

function fieldsOf(value: unknown): Fields {
  return value && typeof value === "object" ? (value as Fields) : {};
}
