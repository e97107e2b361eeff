import { dayInPath, legalStem, slug, stemOf, withoutExtension } from "../../base";
import { firstText, readFrontmatter, spellMarkdownLink, spellWikilink, yamlHeader } from "../../markdown";
import type { Description, Layout, LayoutDefinition, Lookup, NewNote, NoteFacts } from "../notes/layout";
import type { Note, NoteType } from "../notes/note";
import { statusNamed, taskStatusNamed, typeNamed } from "../notes/vocabulary";
import { callouts } from "./callouts";

const MEETING = /(?:^|[/ ._-])(?:meetings?|minutes|stand-?ups?|retros?|1-?on-?1s?|office-hours)(?:$|[/ ._-])/i;
const INDEX = /^(_?index|readme|contents|summary|changelog|license|contributing|memory|claude|agents|axioms|skills?)$/i;

/** A note's type by the conventions that most brains share: its `type`, else its folder, name and keys. */
export function usualType({ path, stem, fields, tags }: NoteFacts): NoteType {
  if (/(^|\/)[_\d -]*templates?\//i.test(path)) return "template";
  const stated = typeNamed(firstText(fields, "type"));
  if (stated) return stated;
  if (INDEX.test(stem)) return "index";
  if (/(^|\/)(tasks|todos?)\//i.test(path)) return "task";
  if (/(^|\/)epics\//i.test(path)) return "epic";
  if (/(^|\/)knowledge\//i.test(path)) return "knowledge";
  const dated = dayInPath(path) !== undefined;
  const isMeeting = tags.some((tag) => /^meetings?$/i.test(tag)) || (MEETING.test(path) && (dated || "date" in fields));
  if (isMeeting || /(^|\/)meetings?( notes)?\//i.test(path)) return "meeting";
  const onlyDate = /^[\d_.-]+(?:[ _-](?:daily|journal|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*))?$/i.test(stem);
  if (/(^|\/)(daily|dailies|daily[ -]notes)\//i.test(path)) return "daily";
  if (dated && (onlyDate || /(^|\/)(journals?|diary|logs?|sessions)\//i.test(path))) return "daily";
  if (statusNamed(firstText(fields, "status")) === undefined) return "note";
  if (/(^|\/)projects\/[^/]+$/i.test(path)) return "project";
  return "parent" in fields || "due" in fields || "priority" in fields ? "task" : "note";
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
  keys: { parent: "parent", dependencies: "depends_on", tags: "tags" },
  closing: { done: "done", dropped: "cancelled" },
  observations: callouts,
  lacks: {},
  isFastMoving: false,
  workingMemory: [],
  divisionOf: (): undefined => undefined,
  originsOf: (): string[] => [],
  readHeader: readFrontmatter,
  describe: (note: NoteFacts): Description => ({ type: usualType(note) }),
  statusOf: taskStatusNamed,
  respell: (): undefined => undefined,
  reference: bareReference,
  link: markdownLink,
  knowledgePath: ({ title, wanted }): string => `knowledge/${legalStem(wanted ? title : slug(title))}.md`,
  blankNote: ({ title, type }: NewNote): string => `${yamlHeader({ title, type })}\n# ${title}\n`,
};

export const plain: LayoutDefinition = { name: "plain", detect: (): boolean => true, open: (): Layout => plainLayout };
