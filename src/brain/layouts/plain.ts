import { dayInPath, legalStem, parseDay, slug, stemOf, withoutExtension } from "../../base";
import { type Fields, firstText, readFrontmatter, spellMarkdownLink, spellWikilink, yamlHeader } from "../../markdown";
import type { Description, Layout, LayoutDefinition, Lookup, NewNote, NoteFacts } from "../notes/layout";
import { daysNamedBy, LOG_FOLDER, type NamedDays } from "../notes/named-days";
import type { Note, NoteType } from "../notes/note";
import { dayMeantBy } from "../notes/stated-days";
import { isInTemplateFolder } from "../notes/templates";
import { statusNamed, taskStatusNamed, typeNamed } from "../notes/vocabulary";
import { callouts } from "./callouts";
import { usualIds } from "./ids";

const MEETING = /(?:^|[/ ._-])(?:meetings?|minutes|stand-?ups?|retros?|1-?on-?1s?|office-hours)(?:$|[/ ._-])/i;
const INDEX = /^(_?index|readme|contents|summary|changelog|license|contributing|memory|claude|agents|axioms|skills?)$/i;

/** Folders, tags and Dendron's hierarchies for what carries a date but is no record of that day. */
const DOCUMENT =
  /(?:^|[/.])[_\d -]*(?:adrs?|decisions?|decision[-_ ]records?|rfcs?|specs?|plans?|proposals?|posts?|blog|drafts?|articles?|clippings|changelog|releases?)[/.]|(?:^|\/)projects\/[^/]+$/i;
/** Keys of work, and of pages that are published or clipped. */
const DOCUMENT_KEYS = ["status", "due", "deciders", "layout", "slug", "draft", "published", "excalidraw-plugin"];
/** How a decision record with no frontmatter gives its status. */
const RECORD_STATUS = /^\W{0,8}status\W{1,12}(?:proposed|accepted|rejected|deprecated|superseded)\b/im;

/** Whether a note whose title follows a date is something other than a record of that day. */
function isDocument({ path, fields, tags, body }: NoteFacts): boolean {
  const kinds = [firstText(fields, "type") ?? "", ...tags].map((kind) => `${kind}/`);
  return (
    DOCUMENT_KEYS.some((key) => key in fields) ||
    [withoutExtension(path), ...kinds].some((name) => DOCUMENT.test(name)) ||
    tags.some((tag) => /^(task|template)$/i.test(tag)) ||
    RECORD_STATUS.test(body)
  );
}

/** A note's type by the conventions that most brains share: its `type`, else its folder, name and keys. */
export function usualType(note: NoteFacts, declared?: NamedDays): NoteType {
  const { path, stem, fields, tags } = note;
  if (isInTemplateFolder(path)) return "template";
  const stated = typeNamed(firstText(fields, "type"));
  if (stated) return stated;
  const days = declared ?? daysNamedBy(path);
  const isRecord = days !== undefined && (days.form === "whole" || !isDocument(note));
  if (INDEX.test(stem) && !isRecord) return "index";
  if (/(^|\/)(tasks|todos?)\//i.test(path)) return "task";
  if (/(^|\/)epics\//i.test(path)) return "epic";
  if (/(^|\/)knowledge\//i.test(path)) return "knowledge";
  const dated = isRecord || dayInPath(path) !== undefined;
  const isMeeting = tags.some((tag) => /^meetings?$/i.test(tag)) || (MEETING.test(path) && (dated || hasDay(fields)));
  if (isMeeting || /(^|\/)meetings?( notes)?\//i.test(path)) return "meeting";
  if (isRecord || /(^|\/)(daily|dailies|daily[ -]notes)\//i.test(path)) return "daily";
  if (dated && LOG_FOLDER.test(path)) return "daily";
  if (statusNamed(firstText(fields, "status")) === undefined) return "note";
  if (/(^|\/)projects\/[^/]+$/i.test(path)) return "project";
  return "parent" in fields || "due" in fields || "priority" in fields ? "task" : "note";
}

function hasDay(fields: Fields): boolean {
  return Object.keys(fields).some((key) => dayMeantBy(key) === "date");
}

export function markdownLink(to: Note, from: string): string {
  return spellMarkdownLink(to.title, to.path, from);
}

/** By the shortest name that is this note's alone; as a Markdown link where a wikilink cannot spell it. */
export function wikilink(to: Note, from: string, brain: Lookup): string {
  const name = [stemOf(to.path), withoutExtension(to.path)].find(
    (each) => spellWikilink(each) && brain.resolve(each, from) === to,
  );
  return (name && spellWikilink(name)) || markdownLink(to, from);
}

/** A note's id where that finds it, else its name. */
export function bareReference(to: Note, from: string, brain: Lookup): string {
  const names = [to.id, stemOf(to.path)];
  return (
    names.find((name) => name && !name.includes(",") && brain.resolve(name, from) === to) ?? withoutExtension(to.path)
  );
}

/** Any folder of Markdown. The other layouts state how they differ from it. */
export const plainLayout: Layout = {
  name: "plain",
  dotFolders: [],
  ignored: [],
  wantedPages: true,
  labelFirst: false,
  stampsEverySource: false,
  keys: { parent: "parent", dependencies: "depends_on", softDependencies: "soft_depends_on", tags: "tags" },
  related: { lead: "- Related: ", isOneToALine: false },
  resolves: { names: ["identifier", "alias", "title"], paths: "relative", isGuess: true },
  ids: usualIds,
  closing: { done: "done", dropped: "cancelled" },
  observations: { ...callouts, prefersItems: true },
  lacks: {},
  isFastMoving: false,
  workingMemory: [],
  divisionOf: (): undefined => undefined,
  originsOf: (): string[] => [],
  readHeader: readFrontmatter,
  describe: (note: NoteFacts): Description => ({ type: usualType(note) }),
  declaresTemplate: (): boolean => false,
  readDay: parseDay,
  statusOf: taskStatusNamed,
  respell: (): undefined => undefined,
  reference: bareReference,
  link: markdownLink,
  knowledgePath: ({ title, wanted }): string => `knowledge/${legalStem(wanted ? title : slug(title))}.md`,
  blankNote: ({ title, type }: NewNote): string => `${yamlHeader({ title, type })}\n# ${title}\n`,
};

export const plain: LayoutDefinition = { name: "plain", detect: (): boolean => true, open: (): Layout => plainLayout };
