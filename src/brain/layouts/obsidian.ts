import { legalStem } from "../../base";
import { firstText, yamlHeader } from "../../markdown";
import type { Description, Layout, LayoutDefinition, NewNote, NoteFacts, Probe } from "../notes/layout";
import { daysNamedBy } from "../notes/named-days";
import { foldedCallouts } from "./callouts";
import { calendarReader, dayReader } from "./date-formats";
import { CALENDAR_FILES, vaultCalendars, vaultSettings } from "./obsidian-calendars";
import { usualType, wikilink } from "./plain";

const TEMPLATES = ".obsidian/templates.json";

export const obsidian: LayoutDefinition = {
  name: "obsidian",
  watchedFiles: [...CALENDAR_FILES, TEMPLATES],
  detect: (probe: Probe): boolean => probe.list("").includes(".obsidian"),

  open(probe: Probe): Partial<Layout> {
    const calendars = vaultCalendars(probe);
    const declaredDays = calendarReader(calendars);
    const daily = calendars.filter(({ period }) => period === "day");
    const templating = vaultSettings(probe, TEMPLATES);
    const dayFormats = [...daily.map(({ format }) => format), firstText(templating, "dateFormat") ?? ""];
    return {
      observations: foldedCallouts,
      describe(note: NoteFacts): Description {
        const { path } = note;
        const days = declaredDays(path) ?? daysNamedBy(path);
        const type = usualType(note, days);
        const isDaily = type === "note" && daily.some(({ folder }) => folder && path.startsWith(folder));
        return { type: isDaily ? "daily" : type, days };
      },
      readDay: dayReader(dayFormats.map((format) => format.slice(format.lastIndexOf("/") + 1)).concat(dayFormats)),
      reference: wikilink,
      link: wikilink,
      resolves: { names: [], paths: "named", ignoresCase: true },
      // Obsidian shows a file's name as its title.
      knowledgePath: ({ title }): string => `knowledge/${legalStem(title)}.md`,
      blankNote: ({ title, type }: NewNote): string => yamlHeader({ title, type }),
    };
  },
};
