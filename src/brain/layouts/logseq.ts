import { attempt, legalStem, monthName } from "../../base";
import { bracketed, firstText, readProperties } from "../../markdown";
import type { Description, Layout, LayoutDefinition, Lookup, NewNote, NoteFacts, Probe } from "../notes/layout";
import { daysNamedBy, type NamedDays } from "../notes/named-days";
import type { Note } from "../notes/note";
import type { Observation, ObservationForm, PlacedObservation } from "../notes/observation";
import { ALSO, alsoLines, prefixed, readAlso, readSourceLine, sourceLine } from "./callouts";
import { type Calendar, calendarReader, dayReader, formatDay } from "./date-formats";
import { foam } from "./foam";
import { obsidian } from "./obsidian";
import { usualType, wikilink } from "./plain";

/** Logseq's default name for a journal page: "Mar 2nd, 2026". */
function journalTitle(day: string): string {
  const date = Number(day.slice(8));
  const suffix = date > 3 && date < 21 ? "th" : (["th", "st", "nd", "rd"][date % 10] ?? "th");
  return `${monthName(day).slice(0, 3)} ${date}${suffix}, ${day.slice(0, 4)}`;
}

function pageName(stem: string): string {
  const name = stem.replaceAll("___", "/");
  return attempt(() => decodeURIComponent(name)) ?? name;
}

const CONFIG = "logseq/config.edn";
/** Where Logseq's format strings differ from Moment's. */
const TOKENS: Readonly<Record<string, string>> = { do: "Do", E: "ddd", EE: "ddd", EEE: "ddd", EEEE: "dddd" };

/** How a graph keeps its journal. A format is absent where it is Logseq's default. */
interface Journals {
  readonly folder: string;
  readonly titleFormat: string | undefined;
  readonly formats: readonly string[];
  daysOf(path: string): NamedDays | undefined;
}

function journalsOf(probe: Probe): Journals {
  const config = (probe.read(CONFIG) ?? "").replace(/("(?:[^"\\]|\\.)*")|;.*/g, "$1");
  const setting = (key: string): string | undefined => new RegExp(`:${key}\\s+"([^"]+)"`).exec(config)?.[1];
  const inMoment = (format: string | undefined): string | undefined =>
    format?.replace(/'([^']*)'|do|d+|y+|E+/g, (token, literal?: string) =>
      literal === undefined ? (TOKENS[token] ?? token.toUpperCase()) : `[${literal}]`,
    );
  const folder = `${setting("journals-directory")?.replace(/^\.?\/|\/$/g, "") ?? "journals"}/`;
  const title = setting("journal/page-title-format") ?? setting("date-formatter");
  const titleFormat = title === "MMM do, yyyy" ? undefined : inMoment(title);
  const formats = [inMoment(setting("journal/file-name-format")), titleFormat].flatMap((format) => format ?? []);
  const calendars = formats.map((format): Calendar => ({ folder, format, period: "day" }));
  return { folder, titleFormat, formats, daysOf: calendarReader(calendars) };
}

function describe(note: NoteFacts, { folder, titleFormat, daysOf }: Journals): Description {
  const days = daysOf(note.path) ?? daysNamedBy(note.path);
  const day = note.path.startsWith(folder) && days?.form === "whole" ? days.day : undefined;
  const name = !day ? pageName(note.stem) : titleFormat ? formatDay(day, titleFormat) : journalTitle(day);
  const title = firstText(note.fields, "title") ?? name;
  // In Logseq `type:: [[Feature]]` says what a page is about; only a page with a status is work to be done.
  const usual = usualType(note, days);
  const isAbout = (usual === "task" || usual === "epic") && !("status" in note.fields);
  const namespace = !day && title.includes("/") ? [title.slice(0, title.lastIndexOf("/"))] : [];
  return {
    type: day ? "daily" : isAbout ? "note" : usual,
    days,
    title,
    identifiers: [title],
    aliases: day ? [...new Set([name, journalTitle(day), day])] : [name],
    implied: [...namespace, ...note.tags],
  };
}

function pageLink(to: Note, from: string, brain: Lookup): string {
  const isSpellable = !/[[\]|#]/.test(to.title);
  return isSpellable && brain.resolve(to.title, from) === to ? bracketed(to.title) : wikilink(to, from, brain);
}

/** Logseq writes a page again with the indentation that its owner has chosen: tabs or spaces. */
const CLAIM_BLOCK = new RegExp(
  String.raw`^- (.*)\r?\n {2}source:: (.*)((?:\r?\n {2}[\w-]+:: .*)*)((?:\r?\n[ \t]+(?:- )?>.*)*)` +
    String.raw`((?:\r?\n[ \t]+- ${ALSO}.*(?:\r?\n[ \t]+>.*)*)*)`,
  "gm",
);

/** A block for the claim, with its source as a property and the quotation as a child, which is folded away. */
const blocks: ObservationForm = {
  gap: "\n",

  write(observation: Observation): string {
    const lines = [`- ${observation.text}`, `  source:: ${sourceLine(observation)}`];
    if (observation.superseded) lines.push(`  superseded:: ${observation.superseded}`);
    if (observation.feedback)
      lines.push(`  why:: ${observation.feedback.why}`, `  how-to-apply:: ${observation.feedback.how}`);
    if (observation.quote && !observation.isLabelled) lines.push("  collapsed:: true");
    if (observation.quote) lines.push(`\t-${prefixed("\t  > ", observation.quote).slice(2)}`);
    for (const passage of observation.also ?? []) lines.push(`\t-${prefixed("\t  ", alsoLines(passage)).slice(2)}`);
    return lines.join("\n");
  },

  read(text: string): PlacedObservation[] {
    return Array.from(text.matchAll(CLAIM_BLOCK), (match) => ({
      text: (match[1] ?? "").trimEnd(),
      ...readSourceLine(match[2] ?? ""),
      superseded: /superseded:: (.*)/.exec(match[3] ?? "")?.[1],
      quote: match[4]?.replace(/\r?\n[ \t]+(?:- )?> ?/g, "\n").slice(1) || undefined,
      ...(match[5] ? readAlso(match[5].split(/\r?\n/)) : {}),
      start: match.index,
      end: match.index + match[0].length,
    }));
  },
};

export const logseq: LayoutDefinition = {
  name: "logseq",
  watchedFiles: [CONFIG],

  detect(probe: Probe): boolean {
    if (probe.list("logseq").includes("config.edn")) return true;
    return probe.list("journals").some((name) => /^\d{4}_\d\d_\d\d\.(md|org)$/.test(name));
  },

  open(probe: Probe): Partial<Layout> {
    const journals = journalsOf(probe);
    return {
      ignored: ["/logseq/"],
      // A graph that is also opened in another tool needs links that work there too.
      linksByAlias: !foam.detect(probe) && !obsidian.detect(probe),
      isOutline: true,
      showsLinkingBlocks: true,
      observations: blocks,
      readHeader: readProperties,
      describe: (note: NoteFacts): Description => describe(note, journals),
      readDay: dayReader(journals.formats),
      reference: pageLink,
      link: pageLink,
      resolves: { names: ["identifier", "alias", "title"], paths: "relative", hasNamespaces: true, assets: "assets/" },
      knowledgePath: ({ title }): string => `pages/${legalStem(title.replaceAll("/", "___"))}.md`,
      blankNote: ({ title, type }: NewNote): string => `title:: ${title}\ntype:: ${type}\n`,
    };
  },
};
